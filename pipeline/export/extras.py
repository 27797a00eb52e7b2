"""This module turns what the scene says of an object into its node's extras. See schemas/extras.schema.json."""

from typing import Any

from msgspec.structs import asdict

from pipeline.scene.nodes import Node
from pipeline.scene.physics import NO_PHYSICS, Physics
from pipeline.scene.sounds import Speaker
from pipeline.scene.takes import Take
from pipeline.scene.tree import Instance

Json = dict[str, Any]


def numbered(key: str, node: Node) -> Json:
    """Returns the node's entry under `key`. A node that a pass has made is in no source, and has no entry to give."""
    return {key: node.entry} if node.entry >= 0 else {}


def in_a_level(instance: Instance) -> Json:
    node, state = instance.node, instance.state
    extras: Json = {"role": node.role} | ({"hidden": True} if node.rules.hidden else {})
    extras |= {"pickup": state.pickup} if state and state.pickup else {}
    extras |= asdict(instance.breaks) if instance.breaks else {}
    return extras | ({"ground": instance.ground} if node.role == "spawn" else {})


def of_physics(physics: Physics) -> Json:
    if physics == NO_PHYSICS:
        return {}
    parts = ((name, getattr(physics, name)) for name in physics.__struct_fields__)
    return {"trigger" if name == "sensor" else name: part for name, part in parts if part}


def anywhere(instance: Instance) -> Json:
    node, volumes = instance.node, instance.volumes
    extras: Json = {
        "model": node.places.model,
        "container": node.places.container,
        "effect": node.places.effect,
        "team": node.rules.team,
        "volume": volumes[0].volume if volumes else None,
        "billboard": "free" if node.look.billboard == "screen" else node.look.billboard,
        "faces_screen": node.look.billboard == "screen" or None,
        "wave": node.look.wave,
        "element": node.in_effect.element,
        "effect_duration": instance.effect.period if instance.effect else None,
        "follows_camera": node.look.follows_camera or None,
        "waiting": instance.is_waiting or None,
        "properties": node.origin.properties or None,
        "sector": node.rules.sector,
        **of_physics(node.physics),
    }
    return {key: value for key, value in extras.items() if value is not None}


def of_speaker(speaker: Speaker) -> Json:
    return {"window": speaker.window, "full_volume_within": speaker.full_volume_within}


def of_take(take: Take) -> Json:
    """Returns what a game needs to know of a take. Times count from the take's own start."""

    def shifted(windows: list[Json]) -> list[Json]:
        moved = (window | {key: take.time_of(window[key]) for key in ("start", "end")} for window in windows)
        return [window for window in moved if window["start"] < window["end"]]

    data = {key: shifted(value) if isinstance(value, list) else value for key, value in take.clip.data.items()}
    return {"name": take.name, "title": take.clip.title, "length": take.length, "loops": take.loops} | data
