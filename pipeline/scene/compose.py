"""`compose` makes the finished scene from assets, starts and settings. Each rule about a level is decided here."""

from functools import partial

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from pipeline.scene import ground, hierarchy, rigid, transforms
from pipeline.scene.animation import Clip, Playing
from pipeline.scene.asset import Asset
from pipeline.scene.nodes import Box, Node, Volume
from pipeline.scene.options import ByObject, Mirror, SceneOptions
from pipeline.scene.physics import NO_PHYSICS
from pipeline.scene.pieces import Piece, positions_of
from pipeline.scene.snow import flakes, snow
from pipeline.scene.sounds import speaker
from pipeline.scene.start import PropState, Starts, state_in
from pipeline.scene.tree import Collider, Copy, Instance, Mesh, Modes, Scene, Trigger


class Assets(Struct):
    root: Asset
    models: dict[str, Asset] = {}
    """These are the models that any mode places, except for missing ones."""
    effects: dict[str, Asset] = {}
    sounds: dict[str, str] = {}
    """Each sound's name maps to the path of its file."""
    flake: str | None = None
    """This is the path of a snowflake's image, for a writer that draws snow."""


class _Use(Struct, frozen=True):
    """A use says how one copy of an asset differs from the asset."""

    shown: bool = True
    blocks: bool = False
    damage: int | None = None
    """With None, each part keeps the damage that its own source gives it."""
    mirror: Mirror | None = None
    with_effects: bool = True
    start: tuple[int, int | None, bool] | None = None
    """The start holds the number of the copy's first clip, the first frame, and whether the clip loops."""
    breaks: bool = False


def compose(assets: Assets, options: SceneOptions | None = None, starts: Starts | None = None) -> Scene:
    options, starts = options or SceneOptions(), starts or {}
    composer = _Composer(assets, options, starts)
    root = composer.stage() if assets.root.kind == "stage" else composer.alone()
    start = starts.get(options.mode or "") or starts.get("")
    is_lit = any(used.emissive for asset in (assets.root, *assets.models.values()) for used in asset.materials)
    sun, weather = options.sun if is_lit else None, start.weather if start else None
    bounds = _bounds(root) if root.asset.kind == "stage" and not options.only_drawn else None
    scene = Scene(root, options.mode, options.modes, sun, weather, bounds)
    scene.shadow_strength, scene.eye_height, scene.floats = options.shadow_strength, options.eye_height, options.floats
    if weather and assets.flake:
        scene.snow = compose(Assets(snow(flakes(weather, options.eye_height), assets.flake))).root
    names = {name for it in root.instances if it.breaks for name in (it.breaks.hit_effect, it.breaks.break_effect)}
    scene.spare_effects = list(filter(None, map(composer.effect, sorted(filter(None, names)))))
    players = (assets.models[name] for name in options.players if name in assets.models)
    scene.players = [compose(Assets(model), options).root for model in players if model.player]
    return scene


def each_alone(assets: Assets, options: SceneOptions) -> list[Scene]:
    """Returns a scene for each model that the root places or the player can be, and for each effect."""
    placed = {node.places.model for node in assets.root.nodes}
    models = [replace(assets, root=model) for name, model in assets.models.items() if name in placed or model.player]
    effects = [replace(assets, root=effect, effects={}) for effect in assets.effects.values()]
    return [compose(own, options) for own in (*models, *effects)]


class _Composer:
    def __init__(self, assets: Assets, options: SceneOptions, starts: Starts) -> None:
        self._root, self._sounds = _with_shadows(assets.root, options), assets.sounds
        self._models, self._effects, self._options = assets.models, assets.effects, options
        self._modes, self._mode, self._starts = options.modes, options.mode, starts
        self._hide, self._remove = ByObject.of_names(options.hide), ByObject.of_names(options.remove)
        self._activate, self._mirrors = ByObject.of_names(options.activate), ByObject(options.mirrors)
        self._clips, self._frames = ByObject(options.clips), ByObject(options.frames)
        self._copies: dict[tuple[str, _Use], Copy] = {}
        self._damages: dict[str, int] = {}
        self._loot: dict[int | None, list[int]] = {}
        for node in (node for node in self._root.nodes if not self._remove.get(node.label)):
            self._loot.setdefault(node.places.container, []).append(node.entry)

    def alone(self) -> Copy:
        """Returns the root asset on its own. A model blocks and plays its first clip. A weapon has only triggers."""
        blocks = not (self._root.is_weapon or self._options.only_drawn)
        copy, animation = self._copy(self._root, _Use(blocks=blocks)), self._root.animation
        for instance in (it for it in copy.instances if self._root.is_weapon and it.mesh and not it.triggers):
            instance.triggers = (Trigger("reach", instance.box),)
        moves = animation and animation.clips and not self._root.skin and animation.moves_in(animation.clips[0])
        return replace(copy, playing=animation.clips[0].whole()) if animation and moves else copy

    def stage(self) -> Copy:
        instances: list[Instance] = []
        for node in map(self._as_set, self._root.nodes):
            if node.places.model:
                instances += (self._prop(node, state, modes) for state, modes in self._states(node))
            else:
                instances.append(self._entry(node))
        stage = Copy(self._root, instances)
        if not self._options.only_drawn:
            stage.instances = ground.with_grounds(stage, self._options)
        return stage

    def _as_set(self, node: Node) -> Node:
        is_removed = self._remove.get(node.label)
        if is_removed or self._hide.get(node.label):
            rules = replace(node.rules, blocks=False, volume=None) if is_removed else node.rules
            physics, places = NO_PHYSICS if is_removed else node.physics, replace(node.places, effect=None)
            return replace(node, rules=replace(rules, hidden=True), places=places, physics=physics)
        return node

    def _offered(self, node: Node) -> Modes:
        modes = tuple(filter(node.rules.is_for, self._modes))
        return None if modes == self._modes else modes

    def _entry(self, node: Node) -> Instance:
        """Returns the instance of a node that places no model. A mesh is in every mode, but its volume may not be."""
        instance = self._part(self._root, node, _Use(mirror=self._mirrors.get(node.label)))
        instance.is_removed, is_static = bool(self._remove.get(node.label)), node.role == "static"
        instance.modes = None if is_static else self._offered(node)
        if (node.rules.blocks or node.physics.floor) and node.primitives:
            instance.collider = Collider(self._root, [Piece(node.primitives)], node.label, node.physics.floor)
        if volume := node.rules.volume:
            instance.triggers = (Trigger("volume", instance.box, volume, self._offered(node) if is_static else None),)
        return instance

    def _states(self, node: Node) -> list[tuple[PropState, Modes]]:
        """Returns each different start of a prop with its modes. The start of the mode that is on comes first."""
        states = self._options.by_mode(node.rules.is_for, partial(self._state, node))
        if len(states) < 2:
            return [(states[0][0] if states else self._state(node, self._mode), self._offered(node))]
        return [*states]

    def _state(self, node: Node, mode: str | None) -> PropState:
        model = self._models.get(node.places.model or "")
        loops = bool(model and model.clips and model.clips[0].loops)
        state = state_in(self._starts, mode, node.entry) or PropState(
            blocks=node.rules.blocks, loops=loops, volume=node.rules.volume, effect=node.places.effect
        )
        if (clip := self._clips.get(node.label)) is not None:
            state = replace(state, clip=clip, loops=True, frame=state.frame if clip == state.clip else None)
        if (frame := self._frames.get(node.label)) is not None:
            state = replace(state, frame=frame)
        if state.breaks:
            state = replace(state, breaks=replace(state.breaks, loot=tuple(self._loot.get(node.entry, ()))))
        if self._activate.get(node.label):
            state = replace(state, active=True, visible=True)
        if self._remove.get(node.label):
            return replace(state, active=False, volume=None, effect=None)
        return replace(state, effect=None) if self._hide.get(node.label) else state

    def _prop(self, node: Node, state: PropState, modes: Modes) -> Instance:
        shown, volume = state.visible and not node.rules.hidden, state.volume
        rules = replace(node.rules, hidden=not (shown and state.active), blocks=state.active and state.blocks)
        node = replace(node, rules=rules, places=replace(node.places, effect=state.effect))
        instance = Instance(node, effect=self.effect(node.places.effect), state=state, modes=modes)
        instance.is_removed = bool(self._remove.get(node.label))
        if model := self._models.get(node.places.model or ""):
            start = None if state.pickup else (state.clip, state.frame, state.loops)
            mirror = self._mirrors.get(node.label)
            use = _Use(shown, state.blocks, state.damage or None, mirror, shown, start, bool(state.breaks))
            instance.model = self._copy(model, use)
            instance.state = replace(state, damage=state.damage or self._own_damage(model))
        if state.pickup:
            instance.triggers += (Trigger("pickup", instance.box),)
        if volume and volume.kind != "damage":  # Whether a prop hurts is a part of its start.
            instance.triggers += (Trigger("volume", instance.box, volume),)
        return instance

    def _own_damage(self, model: Asset) -> int:
        """A prop whose start gives it no damage still hurts with the parts that its model marks for that."""
        if model.name not in self._damages:
            self._damages[model.name] = max((own.damage or 0 for _, own in _volumes(model.nodes, None)), default=0)
        return self._damages[model.name]

    def effect(self, name: str | None) -> Copy | None:
        effect = self._effects.get(name.lower()) if name else None
        return self._copy(effect, _Use(with_effects=False)) if effect else None

    def _copy(self, asset: Asset, use: _Use) -> Copy:
        if (asset.key, use) not in self._copies:
            asset = _with_shadows(asset, self._options)
            nodes, playing, animation = asset.nodes, _playing(asset, use), asset.animation
            if animation and playing:
                nodes = animation.posed(nodes, playing.frame)
            instances = {node.entry: self._part(asset, node, use) for node in nodes}
            for node, volume in _volumes(nodes, use.damage):
                instances[node.entry].triggers = (Trigger("volume", transforms.local_box(node.primitives), volume),)
            for entry in (entry for node in nodes if node.physics.sensor for entry in node.physics.sensor.switches_on):
                instances[entry].is_waiting = True
            if use.blocks:
                _add_colliders(asset, instances, [playing.clip] if playing and use.breaks else asset.clips)
            moves = animation and playing and animation.moves_in(playing.clip)
            self._copies[asset.key, use] = Copy(
                asset, list(instances.values()), playing if moves else None, playing.clip if playing else None
            )
        return self._copies[asset.key, use]

    def _part(self, asset: Asset, node: Node, use: _Use) -> Instance:
        instance = Instance(
            node, Mesh(asset, drawn, node.look, use.mirror, use.shown) if (drawn := node.drawn) else None
        )
        if model := self._models.get(node.places.model or ""):
            instance.model = self._copy(model, _Use(damage=0, with_effects=use.with_effects))
        if use.with_effects and node.places.effect:
            instance.effect = self.effect(node.places.effect)
        if (sound := node.in_effect.sound) and asset.timeline and (file := self._sounds.get(sound.name)):
            instance.speaker = speaker(sound, file, asset.timeline.duration, self._options.eye_height)
        return instance


def _with_shadows(asset: Asset, options: SceneOptions) -> Asset:
    shadows = {key: surface for key, surface in asset.surfaces.items() if surface.material.blend == "shadow"}
    lighter = {key: replace(surface, strength=options.shadow_strength) for key, surface in shadows.items()}
    return replace(asset, surfaces=asset.surfaces | lighter)


def _playing(model: Asset, use: _Use) -> Playing | None:
    if not (model.animation and use.start) or use.start[0] >= len(model.animation.clips):
        return None
    (number, frame, loops), clips = use.start, model.animation.clips
    return Playing(clip := clips[number], min(max(frame or 0, clip.first_frame), clip.last_frame), loops)


def _volumes(nodes: list[Node], damage: int | None) -> list[tuple[Node, Volume]]:
    """Returns the volumes of a copy's parts.

    A copy with a `damage` hurts with the parts that are marked as damage volumes. If there are none, it hurts with
    every part that has no other volume.
    """
    meshes = [node for node in nodes if node.primitives]
    marked = [(node, node.rules.volume) for node in meshes if node.rules.volume]
    if damage is None:
        return marked
    others = [(node, volume) for node, volume in marked if volume.kind != "damage"]
    hurting = [node for node, volume in marked if volume.kind == "damage"] or [n for n in meshes if not n.rules.volume]
    return others + [(node, Volume("damage", damage)) for node in hurting if damage]


def _add_colliders(model: Asset, instances: dict[int, Instance], clips: list[Clip]) -> None:
    """Gives one collider to each group of parts that never move apart in `clips`. The group's first part carries it."""
    nodes = model.animation.posed(model.nodes, clips[0].first_frame) if model.animation and clips else model.nodes
    blocking = [node for node in nodes if node.rules.blocks and node.primitives and not node.physics.body]
    matrices = hierarchy.matrices(nodes)
    for first, *others in rigid.groups(nodes, blocking, model.animation, clips):
        to_first = np.linalg.pinv(matrices[first.entry])
        pieces = [Piece(first.primitives), *(Piece(n.primitives, to_first @ matrices[n.entry]) for n in others)]
        name = f"{first.label} and {len(others)} more in {' '.join(clip.name for clip in clips)}".removesuffix(" in ")
        instances[first.entry].collider = Collider(model, pieces, name if others else first.label)


def _bounds(stage: Copy) -> Box | None:
    """Returns the box around the meshes that are marked as the level's bounds, or else around the blocking meshes."""
    stated = [node for node in stage.nodes if node.rules.is_bounds and node.primitives]
    nodes = stated or [node for node in stage.nodes if node.rules.blocks and node.primitives]
    pieces = [Piece(node.primitives, stage.matrices[node.entry]) for node in nodes]
    return transforms.box_of(positions_of(stage.asset.geometry, pieces)[0])
