"""The scene's particle systems become ParticleSystem components."""

from functools import cache
from importlib.resources import files
from typing import Any

import msgspec
import numpy as np

from pipeline.export.unity import components, importers, meshes, text
from pipeline.export.unity.components import PARTICLE_RENDERER, Component
from pipeline.export.unity.curves import Curve
from pipeline.export.unity.folders import Folder
from pipeline.export.unity.mesh_files import NORMAL, POSITION
from pipeline.export.unity.text import Reference
from pipeline.scene import particles
from pipeline.scene.effects import Range
from pipeline.scene.particles import Colour, Particles

_CONSTANT, _CURVE, _TWO_CONSTANTS = 0, 1, 3
_WHITE, _GRADIENT_KEYS, _GRADIENT_END = (1.0, 1.0, 1.0, 1.0), 8, 65535
_NO_CURVE = {"serializedVersion": 2, "m_Curve": [], "m_PreInfinity": 2, "m_PostInfinity": 2, "m_RotationOrder": 4}
_NOT_FLAT = np.eye(3) / 1000
"""Unity refuses a shape without any area, so each triangle's corners are moved apart by a millimetre."""
_RENDERER = """\
  m_RenderMode: 0
  m_SortMode: 0
  m_MinParticleSize: 0
  m_MaxParticleSize: 10
  m_CameraVelocityScale: 0
  m_VelocityScale: 0
  m_LengthScale: 2
  m_SortingFudge: 0
  m_NormalDirection: 1
  m_ShadowBias: 0
  m_RenderAlignment: 0
  m_Pivot: {x: 0, y: 0, z: 0}
  m_Flip: {x: 0, y: 0, z: 0}
  m_UseCustomVertexStreams: 0
  m_EnableGPUInstancing: 0
  m_ApplyActiveColorSpace: 0
  m_AllowRoll: 1
  m_VertexStreams: 00010304
  m_Mesh: {fileID: 0}
  m_Mesh1: {fileID: 0}
  m_Mesh2: {fileID: 0}
  m_Mesh3: {fileID: 0}
  m_MaskInteraction: 0
"""


def components_of(folder: Folder, system: Particles, material: Reference) -> list[Component]:
    shape = (folder / "Meshes").add(system.name, importers.MESH, lambda name: _shape(name, system))
    own = {path: _line(path, value) for path, value in _values(system, shape).items()}
    fields = "".join((_default_lines() | own).values())
    renderer = components.renderer_fields([material]) + _RENDERER
    return [
        Component(198, "ParticleSystem", fields),
        Component(PARTICLE_RENDERER, "ParticleSystemRenderer", renderer, 6),
    ]


def _shape(name: str, system: Particles) -> bytes:
    triangles = np.arange(len(system.points) // 3 * 3).reshape(-1, 3)
    points = (system.points[triangles] + _NOT_FLAT).reshape(-1, 3)
    return meshes.plain_file(name, {POSITION: points, NORMAL: system.directions[: len(points)]}, triangles)


def _values(system: Particles, shape: Reference) -> dict[str, Any]:
    """Returns the fields that differ from the defaults, by their paths."""
    start, end = system.window or (0, system.life[1])
    values = {
        "lengthInSec": end - start,
        "looping": system.window is None,
        "InitialModule/startLifetime": _between(system.life),
        "InitialModule/startSpeed": _between(system.speed),
        "InitialModule/startColor": _colours(system.colour),
        "InitialModule/startSize": _between(system.size),
        "InitialModule/maxNumParticles": system.count,
        "ShapeModule/m_Mesh": shape,
        "EmissionModule/rateOverTime": _constant(system.rate),
    }
    if system.is_warm:
        values |= {"prewarm": 1}
    else:
        burst = {"serializedVersion": 2, "time": 0, "countCurve": _constant(system.count), "cycleCount": 1}
        burst |= {"repeatInterval": 0.01, "probability": 1}
        values |= {"EmissionModule/m_BurstCount": 1, "EmissionModule/m_Bursts": [burst]}
    if any(factor != 1 for _, factor in system.sizes):
        values |= {"SizeModule/enabled": 1, "SizeModule/curve": _over_life(system.sizes)}
    if any(factor != 1 for _, factor in system.opacities):
        values |= {"ColorModule/enabled": 1, "ColorModule/gradient": _colours(_WHITE, system.opacities)}
    if system.slows:
        values |= {"VelocityModule/enabled": 1, "VelocityModule/speedModifier": _over_life([(0, 1), (1, 0)])}
    if system.spin:
        values |= {"RotationModule/enabled": 1, "RotationModule/curve": _between(system.spin)}
    return values


def _number(state: int, most: float, least: float, curve: object = _NO_CURVE) -> dict[str, object]:
    ends = {"scalar": most, "minScalar": least, "maxCurve": curve, "minCurve": _NO_CURVE}
    return {"serializedVersion": 2, "minMaxState": state, **ends}


def _constant(value: float) -> dict[str, object]:
    return _number(_CONSTANT, value, value)


def _between(ends: Range) -> dict[str, object]:
    return _number(_TWO_CONSTANTS, max(ends), min(ends))


def _over_life(keys: particles.Curve) -> dict[str, object]:
    """Returns a curve over a particle's life. Its values lie from 0 to 1, and its scalar is the greatest factor."""
    shares, factors = np.array(keys, float).T
    most = factors.max() or 1
    return _number(_CURVE, most, most, Curve(shares, factors[:, None] / most).written(" " * 8))


def _colours(colour: Colour, opacities: particles.Curve | None = None) -> dict[str, object]:
    plain, state = text.COLOUR % colour, {"serializedVersion": 2, "minMaxState": opacities is not None}
    return state | {
        "minColor": plain,
        "maxColor": plain,
        "maxGradient": _gradient(*opacities or ()),
        "minGradient": _gradient(),
    }


@cache
def _gradient(*opacities: tuple[float, float]) -> str:
    """Returns the text of a white gradient, indented to go inside a field of a module."""
    keys = list(opacities or ((0, 1), (1, 1)))
    rows = list(enumerate(keys + [(0, 1)] * (_GRADIENT_KEYS - len(keys))))
    values: dict[str, object] = {"serializedVersion": 2}
    values |= {f"key{number}": text.COLOUR % (1, 1, 1, opacity) for number, (_, opacity) in rows}
    values |= {f"ctime{number}": _GRADIENT_END * (number == 1) for number, _ in rows}
    values |= {f"atime{number}": round(_GRADIENT_END * share) for number, (share, _) in rows}
    return "\n" + text.fields(values | {"m_Mode": 0, "m_NumColorKeys": 2, "m_NumAlphaKeys": len(keys)}, " " * 8)[:-1]


@cache
def _default_lines() -> dict[str, str]:
    """Returns the text of each field of the system and of its modules, by its path, in their order."""

    def expanded(value: Any) -> Any:
        match value:
            case dict():
                return {key: expanded(own) for key, own in value.items()}
            case [int() as number]:
                return _constant(number)
            case _:
                return _colours(_WHITE) if value == "white" else value

    lines = {}
    for name, value in expanded(
        msgspec.yaml.decode((files(__package__) / "particle_defaults.yaml").read_bytes())
    ).items():
        if name.endswith("Module"):
            lines[name] = f"  {name}:\n"
            lines |= {f"{name}/{key}": _line(f"{name}/{key}", own) for key, own in value.items()}
        else:
            lines[name] = _line(name, value)
    return lines


def _line(path: str, value: object) -> str:
    return text.fields({path.rpartition("/")[2]: value}, "    " if "/" in path else "  ")
