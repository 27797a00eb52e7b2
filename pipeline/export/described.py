"""This module describes a level's scene as the data of level.json."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from msgspec import to_builtins
from msgspec.structs import asdict, replace

from pipeline.export.extras import of_speaker
from pipeline.export.manifest import Json
from pipeline.scene import extent, transforms
from pipeline.scene.arrays import Array
from pipeline.scene.effects import Emitter
from pipeline.scene.nodes import Box
from pipeline.scene.pieces import UNMOVED
from pipeline.scene.snow import flakes
from pipeline.scene.sounds import MUSIC_VOLUME
from pipeline.scene.tree import Instance, Modes, Scene, Trigger


def described(scene: Scene) -> Json:
    root, stage = scene.root, scene.root.asset.as_stage
    placed = [list(own) for _, own in groupby(root.instances, lambda it: it.node.entry)]
    present = (it for it in root.instances if not it.is_removed and (it.modes is None or scene.mode in it.modes))
    copies = Counter(model for it in present if (model := it.node.places.model))
    return {
        "mode": scene.mode,
        "modes": scene.modes,
        "sun": scene.sun,
        "shadow_strength": scene.shadow_strength,
        "weather": scene.weather,
        "snow": _snow(flakes(scene.weather, scene.eye_height)) if scene.weather else None,
        **stage.data,
        "bounds": _box(scene.bounds),
        "play_area": _box(extent.play_area(scene)),
        "fall_limit": extent.fall_limit(scene),
        "music_volume": MUSIC_VOLUME,
        "sounds": [sound for it in root.instances for sound in _sounds(scene, it)],
        "placements": [_placement(scene, *own) for own in placed if own[0].node.role != "static"],
        "undrawn": [_undrawn(scene, it) for it in root.instances if it.is_undrawn],
        "spawns": [_spawn(scene, it) for it in root.instances if it.node.role == "spawn"],
        "volumes": [_volume(scene, it, trigger) for it in root.instances for trigger in it.volumes],
        "floors": [_floor(scene, it) for it in root.instances if it.collider and it.collider.floor],
        "triggers": [trigger for it in root.instances for trigger in _triggers(scene, it)],
        "players": [{"model": it.asset.name, **asdict(it.asset.player)} for it in scene.players if it.asset.player],
        "waypoints": to_builtins(stage.waypoints),
        "load": replace(stage.load, pools=dict(copies)) if stage.load.pools is None else stage.load,
        "effects": sorted({it.effect.asset.name for it in root.instances if it.effect and it.effect.instances}),
    }


def _snow(emitter: Emitter) -> Json:
    assert emitter.source
    return {"flakes": emitter.count, "side": emitter.source.size["width"]}


def _place(scene: Scene, instance: Instance, modes: Modes = None) -> Json:
    pose, modes = scene.root.pose_of(instance), instance.modes if modes is None else modes
    return {
        "entry": instance.node.entry,
        **scene.naming(instance.node),
        "modes": scene.modes if modes is None else modes,
        "position": pose.position,
        "rotation": pose.rotation,
        "scale": pose.scale,
    }


def _spawn(scene: Scene, spawn: Instance) -> Json:
    return _place(scene, spawn) | {"team": spawn.node.rules.team, "ground": spawn.ground}


def _undrawn(scene: Scene, mesh: Instance) -> Json:
    bounds = _box(transforms.moved_box(scene.root.matrices[mesh.node.entry], mesh.box))
    state = {"blocks": bool(mesh.collider), "removed": mesh.is_removed, "bounds": bounds}
    return _place(scene, mesh) | state | {"properties": mesh.node.origin.properties}


def _placement(scene: Scene, first: Instance, *others: Instance) -> Json:
    """Describes one placement. `others` are the same prop or spawn as other modes start it."""
    node = first.node
    placed = _place(scene, first) | {"role": node.role} | ({"model": node.places.model} if node.places.model else {})
    if others:
        placed["modes"] = [mode for mode in scene.modes if any(mode in (it.modes or ()) for it in (first, *others))]
        placed["by_mode"] = {mode: _differences(first, it) for it in others for mode in it.modes or ()}
    optional = {
        "container": node.places.container,
        "effect": node.places.effect,
        "team": node.rules.team,
        "billboard": node.look.billboard,
    }
    placed |= _state(first) | {key: value for key, value in optional.items() if value is not None}
    return placed | node.origin.data | {"properties": node.origin.properties}


def _differences(first: Instance, other: Instance) -> Json:
    """Returns the keys in which another start differs from the first. A key that the other start lacks is null."""
    usual, own = (_state(it) | {"effect": it.node.places.effect} for it in (first, other))
    return {key: own.get(key) for key in usual | own if own.get(key) != usual.get(key)}


def _state(instance: Instance) -> Json:
    if not (state := instance.state):
        return {}
    rules = instance.node.rules
    keys: Json = {"hidden": rules.hidden, "blocks": rules.blocks, "active": state.active, "pickup": bool(state.pickup)}
    keys |= {key: getattr(state, key) for key in ("clip", "loops", "frame", "damage")}
    keys |= {"breakable": bool(state.breaks)} | (asdict(state.breaks) if state.breaks else {})
    return keys | ({"box": _box(instance.box), "motion": state.pickup} if state.pickup else {})


def _volume(scene: Scene, instance: Instance, trigger: Trigger) -> Json:
    volume, matrix = trigger.volume, scene.root.matrices[instance.node.entry]
    assert volume
    data = _place(scene, instance, trigger.modes) | {"kind": volume.kind, "damage": volume.damage, "team": volume.team}
    data |= {"box": _box(trigger.box), "bounds": _box(transforms.moved_box(matrix, trigger.box))}
    if instance.model and trigger not in instance.triggers:
        parts = (
            (it, own) for it in instance.model.instances for own in it.triggers if own.volume and own.volume.damage
        )
        data["parts"] = [{"part": it.node.entry, "box": _box(own.box)} for it, own in parts]
    return data


def _floor(scene: Scene, instance: Instance) -> Json:
    assert instance.node.physics.floor
    return {"entry": instance.node.entry, **scene.naming(instance.node), **asdict(instance.node.physics.floor)}


def _triggers(scene: Scene, instance: Instance) -> Iterator[Json]:
    """Yields the triggers of an instance or its model."""
    node, model = instance.node, instance.model if instance.is_active else None
    parts = [(part, model.matrices[part.entry]) for part in model.nodes] if model else [(node, UNMOVED)]
    for part, to_model in parts:
        if sensor := part.physics.trigger:
            matrix = scene.root.matrices[node.entry] @ to_model
            yield {
                "kind": sensor.kind,
                "entry": node.entry,
                **scene.naming(node),
                "sector": node.rules.sector,
                "position": transforms.vector(matrix[:3, 3]),
                "radius": sensor.radius,
                "bounds": _box(transforms.moved_box(matrix, sensor.box)),
                "changes_to": sensor.changes_to,
            }


def _sounds(scene: Scene, instance: Instance) -> Iterator[Json]:
    def with_effects() -> Iterator[tuple[Instance, Array]]:
        yield instance, (matrix := scene.root.matrices[instance.node.entry])
        if (model := instance.model) and instance.is_active:
            playing = (it for it in model.instances if it.effect and not it.is_waiting)
            yield from ((it, matrix @ model.matrices[it.node.entry]) for it in playing)

    for holder, matrix in with_effects() if instance.effect or instance.model else ():
        if effect := holder.effect:
            for it, speaker in ((it, it.speaker) for it in effect.instances if it.speaker):
                place, sound = transforms.vector((matrix @ effect.matrices[it.node.entry])[:3, 3]), speaker.sound
                timing = {"start": sound.start, "end": sound.end, "loops": sound.loops, "period": effect.period}
                names = {"position": place, "effect": effect.asset.name, "sound": sound.name}
                yield _place(scene, instance) | names | timing | of_speaker(speaker)


def _box(box: Box | None) -> Json | None:
    return {"min": box[0], "max": box[1]} if box else None
