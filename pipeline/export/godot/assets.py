"""This module writes the scenes of models and effects. A level has a scene for each different copy that it places."""

from math import inf

import numpy as np
from msgspec import Struct

from pipeline import layout
from pipeline.export.extras import numbered
from pipeline.export.godot import clips, particles, physics
from pipeline.export.godot.materials import Materials
from pipeline.export.godot.nodes import Node, safe_name
from pipeline.export.godot.parts import Parts, add_areas, physics_extras, set_extras
from pipeline.export.godot.values import File, Resource
from pipeline.scene.animation import Motion, Playing
from pipeline.scene.materials import Material
from pipeline.scene.nodes import Look
from pipeline.scene.particles import particles_of
from pipeline.scene.physics import NO_PHYSICS, Player
from pipeline.scene.tree import Copy, Instance

_MOST_CONTACTS = 4


class AssetScene(Struct):
    file: File
    root: Node


class AssetScenes:
    def __init__(self, parts: Parts) -> None:
        self._parts, self._output = parts, parts.output
        self._placed: dict[Copy, AssetScene] = {}

    def placed(self, copy: Copy) -> AssetScene:
        """Returns the scene of a copy that another scene places."""
        if copy not in self._placed:
            root = self.tree(copy)
            self._placed[copy] = AssetScene(self._output.add_part(root, copy.asset.name), root)
        return self._placed[copy]

    def tree(self, copy: Copy) -> Node:
        root, materials = Node(safe_name(copy.asset.name), "Node3D"), Materials(self._output, self._parts.sun)
        if player := copy.asset.player:
            return self._as_ball(root, copy.instances[0], player, materials)
        nodes = self._parts.add_copy(root, copy, materials)
        for instance in copy.instances:
            for inner in filter(None, (instance.model, instance.effect)):
                nodes[instance.node.entry].add(inner.asset.name, self.placed(inner).file)
        if copy.asset.kind == "effect":
            root.properties |= {"script": self._output.script("effect")} | self._as_effect(root, copy, nodes, materials)
        elif self._as_model(root, copy, nodes) or materials.timed or _is_mechanism(copy):
            script = self._output.script("mechanism" if _is_mechanism(copy) else "model")
            root.properties |= {"script": script, "start_clip": _name(copy.playing)}
        root.properties |= {"timed_materials": materials.timed} if materials.timed else {}
        return root

    def _as_ball(self, root: Node, part: Instance, player: Player, materials: Materials) -> Node:
        """Makes the scene's root a ball's body, since a game expects its player's body to be the root."""
        assert part.node.physics.body
        self._parts.with_mesh(physics.make_body(root, part.node.physics.body), part, materials)
        set_extras(root, {"name": part.node.name} | physics_extras(part))
        root.properties |= {"continuous_cd": True, "contact_monitor": True, "max_contacts_reported": _MOST_CONTACTS}
        root.properties |= {"script": self._output.script("ball"), "kind": player.kind, "push": float(player.push)}
        for speaker, key, files in (
            ("Rolling", "roll_sounds", player.roll_sounds),
            ("Hit", "hit_sounds", player.hit_sounds),
        ):
            root.add(speaker, "AudioStreamPlayer")
            root.properties[key] = {
                surface: stream for surface, name in files.items() if (stream := self._output.sound(layout.sound(name)))
            }
        return root

    def _as_model(self, root: Node, model: Copy, nodes: dict[int, Node]) -> bool:
        """Adds the bodies, areas and clips. Returns whether a clip plays from the start."""
        for instance in model.instances:
            node, part = nodes[instance.node.entry], numbered("part", instance.node) | {"name": instance.node.name}
            self._parts.add_body(node, instance.collider, model.colliders_move)
            add_areas(node, instance.triggers, part)
            set_extras(node, part | physics_extras(instance))
        if model.asset.animation and model.asset.clips and nodes:
            motion, paths = Motion(model.asset.animation, model.asset.nodes), {n: it.path for n, it in nodes.items()}
            played = {_name(it): it for it in (*(clip.whole() for clip in model.asset.clips), model.playing) if it}
            clips.add_player(root, {name: self._clip(model, name, it, motion, paths) for name, it in played.items()})
        return model.playing is not None

    def _clip(self, model: Copy, name: str, playing: Playing, motion: Motion, paths: dict[int, str]) -> Resource:
        tracks = motion.tracks(playing)
        switches = [clips.visibility(paths[entry], shown) for entry, shown in model.shown_in(playing.clip).items()]
        return clips.animation(name, clips.of_tracks(tracks, paths) + switches, tracks[0].times[-1], playing.loops)

    def _as_effect(self, root: Node, effect: Copy, nodes: dict[int, Node], materials: Materials) -> dict[str, object]:
        """Adds the sounds, the particles and the clip. Returns the script's properties."""
        timeline, paths = effect.asset.timeline, {entry: node.path for entry, node in nodes.items()}
        channels, colours = clips.of_tracks(timeline.tracks if timeline else (), paths), dict[Resource, Material]()
        speakers, windows = dict[str, object](), dict[str, object]()
        for instance in effect.instances:
            speaker, mesh = instance.speaker, instance.mesh
            if speaker and (stream := self._output.sound(speaker.file)):
                node, sound = nodes[instance.node.entry].add("Sound", "AudioStreamPlayer3D"), speaker.sound
                node.properties |= {"stream": stream, "unit_size": float(speaker.full_volume_within), "max_db": 0.0}
                once = sound.start, sound.end if sound.loops else inf
                node.groups, speakers[node.path] = ["sounds"], [speaker.window or (0, inf), once, sound.loops]
                set_extras(node, {"name": instance.node.name, "sound": sound})
            for surface in map(mesh.surface_of, mesh.primitives) if mesh else ():
                colours[materials.of(surface, instance.node.look)] = surface.material
        for system in particles_of(effect):
            colours[material := materials.of(system.surface, Look(), of_particles=True)] = system.surface.material
            for node, window in particles.add_system(root, system, material):
                channels += clips.of_tracks([system.motion], {0: node.path}) if system.motion else []
                windows[node.path] = window
        if channels:
            clips.add_player(root, {"turn": clips.animation("turn", channels, effect.period, loops=True)})
        changing = {material: np.ravel(own.colour_keys) for material, own in colours.items() if own.changes_colour}
        timing = {"period": float(effect.period), "speakers": speakers, "windows": windows}
        return timing | {"coloured": list(changing), "colour_keys": list(changing.values())}


def _is_mechanism(model: Copy) -> bool:
    return any(node.physics != NO_PHYSICS for node in model.nodes)


def _name(playing: Playing | None) -> str:
    return playing.name if playing else ""
