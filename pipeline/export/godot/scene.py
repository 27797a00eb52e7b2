"""The text of a level's .tscn."""

import json
from urllib.parse import unquote

import numpy as np
from msgspec import Struct

from pipeline.names import uri
from pipeline.scene import transforms
from pipeline.scene.materials import Sun

_HALF = -6.0
"""Decibels."""
_COLOUR, _SKY = 1, 2
"""Environment.BGMode."""
_SMALLEST = 0
"""Sky.RadianceSize. The level itself takes no light from the sky."""
_QUARTER_TURN = "Vector3(0, 1.5707964, 0)"
"""Godot has +Z in the middle of a panorama, and we have +X."""


class Scene(Struct):
    """Files go by their paths in the build directory."""

    script: str
    shader: str
    stage: str
    modes: dict[str, str]
    """The objects of each mode. A level without modes has one, with an empty name."""
    mode: str
    files: list[str]
    """The images and sounds that extras name."""
    music: str | None
    panorama: str | None
    sun: Sun | None
    eye_height: float


def text(scene: Scene, path: str) -> bytes:
    """Every path in it is relative, so the build directory may lie anywhere in a project."""
    resources: list[str] = []

    def resource(kind: str, file: str) -> str:
        relative = _quoted(unquote(uri(file, path)))
        resources.append(f'[ext_resource type="{kind}" path={relative} id="{len(resources) + 1}"]\n')
        return f'ExtResource("{len(resources)}")'

    root = {
        "script": resource("Script", scene.script),
        "surface": resource("Shader", scene.shader),
        "stage": resource("PackedScene", scene.stage),
        "modes": _dictionary({mode: resource("PackedScene", file) for mode, file in scene.modes.items()}),
        "files": _dictionary({uri(file, scene.stage): resource("Resource", file) for file in scene.files}),
        "eye_height": round(scene.eye_height, 6),
        "mode": _quoted(scene.mode),
    }
    if sun := scene.sun:
        root |= {"to_sun": f"Vector3{sun.direction}", "sunlight": f"Vector4{(*sun.light, sun.ambient)}"}
    sections = _environment(scene.panorama and resource("Texture2D", scene.panorama))
    sections += [
        _section('node name="Level" type="Node3D"', **root),
        _child("Environment", "WorldEnvironment", environment='SubResource("Environment")'),
    ]
    if scene.sun:
        sections.append(_child("Sun", "DirectionalLight3D", transform=_towards(scene.sun)))
    if scene.music:
        music = resource("AudioStream", scene.music)
        sections.append(_child("Music", "AudioStreamPlayer", stream=music, volume_db=_HALF, autoplay="true"))
        sections.append(_section('connection signal="finished" from="Music" to="Music" method="play"'))
    return "\n".join(["[gd_scene format=3]\n", "".join(resources), *sections]).encode()


def _towards(sun: Sun) -> str:
    """Returns a transform whose +Z points to the sun."""
    right = transforms.unit(np.cross((0, 1, 0), sun.direction), (1, 0, 0))
    basis = np.column_stack([right, np.cross(sun.direction, right), sun.direction]).round(6) + 0.0
    return f"Transform3D{(*basis.ravel().tolist(), 0, 0, 0)}"


def _environment(panorama: str | None) -> list[str]:
    """Without one, the editor would show the level through its own tone mapping and glow."""
    heading = 'sub_resource type="{0}" id="{0}"'.format
    if not panorama:
        return [_section(heading("Environment"), background_mode=_COLOUR)]
    return [
        _section(heading("PanoramaSkyMaterial"), panorama=panorama),
        _section(heading("Sky"), sky_material='SubResource("PanoramaSkyMaterial")', radiance_size=_SMALLEST),
        _section(heading("Environment"), background_mode=_SKY, sky='SubResource("Sky")', sky_rotation=_QUARTER_TURN),
    ]


def _child(name: str, kind: str, **properties: object) -> str:
    return _section(f'node name="{name}" type="{kind}" parent="."', **properties)


def _section(heading: str, **properties: object) -> str:
    return f"[{heading}]\n" + "".join(f"{key} = {value}\n" for key, value in properties.items())


def _dictionary(items: dict[str, str]) -> str:
    return "{\n" + ",\n".join(f"{_quoted(key)}: {value}" for key, value in items.items()) + "\n}"


def _quoted(string: str) -> str:
    return json.dumps(string, ensure_ascii=False)
