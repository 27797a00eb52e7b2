"""This module reads an effect's file as a neutral asset."""

import math
from posixpath import splitext

import numpy as np

from pipeline.findings import Finding
from pipeline.games.base import AssetFiles, ReadOptions
from pipeline.games.meteor import axes
from pipeline.games.meteor.effects.motion import Rig, is_drawn, key_times
from pipeline.games.meteor.effects.shapes import shape_of
from pipeline.games.meteor.formats import ef
from pipeline.games.meteor.shaders import texture_name
from pipeline.games.shapes import joined
from pipeline.io.sources import Read
from pipeline.names import base_name
from pipeline.phrases import phrase
from pipeline.scene import geometry, transforms
from pipeline.scene.arrays import Array
from pipeline.scene.asset import Asset
from pipeline.scene.effects import EffectPart, Element, Emitter, Region, Sound
from pipeline.scene.geometry import Geometry
from pipeline.scene.materials import Material
from pipeline.scene.nodes import Look, Node, Places, give_labels

_BLENDS = {1: ("src-color", "one"), 2: ("zero", "one-minus-src-color"), 3: ("src-alpha", "one-minus-src-alpha")}
_BY_FACTORS = 4
_FACTORS = (
    *("one", "zero", "src-color", "one-minus-src-color", "src-alpha", "one-minus-src-alpha"),
    *("dst-color", "one-minus-dst-color", "dst-alpha", "one-minus-dst-alpha"),
)
_SPHERE_SCROLL = 0.4


def read_effect(files: AssetFiles, read: Read, options: ReadOptions) -> Asset:
    file = files.main.label
    elements = ef.read(read(files.main), file, options.encoding)
    rig, findings = Rig(elements, file, options.scale), []
    materials: list[Material] = []
    shaped: list[Node] = []
    for element, node in zip(elements, rig.nodes[: len(elements)], strict=True):
        start, end = (round(time, 6) for time in key_times(element)[[0, -1]].tolist())
        size = _size(element, options.scale)
        described = Element(
            element.kind.lower(),
            start,
            end,
            element.hidden,
            size,
            element.base,
            element.at,
            element.turn,
            element.edges,
        )
        node.in_effect = EffectPart(described)
        if element.is_curved:
            words = (
                phrase('"{element}" asks for a spline or a wobble.', element=element.name),
                phrase("It moves in straight lines."),
                phrase("Add more keys."),
            )
            findings.append(Finding("warning", "effect-motion", file, None, *words))
        if element.hidden:
            continue
        if element.kind == "AUDIO" and element.file:
            node.in_effect = EffectPart(described, sound=Sound(base_name(element.file), start, end, element.loops))
        elif element.kind == "MODEL":
            name = splitext(element.file.replace("\\", "/").rpartition("/")[2])[0]
            node.places = Places(name, name.lower() or None)
        elif element.particles:
            emitter = _emitter(element, element.particles, rig, len(materials), options.scale)
            node.in_effect = EffectPart(described, emitter)
            materials.append(_material(element, f"{files.name} {element.name}"))
        elif is_drawn(element):
            shaped.append(node)
    built = _geometry(shaped, elements, len(materials), options.scale)
    materials += [_material(elements[node.entry], f"{files.name} {node.name}") for node in shaped]
    timeline = rig.finish()
    give_labels(rig.nodes)
    return Asset("effect", files.name, rig.nodes, materials, built, file, findings, timeline=timeline)


def _geometry(nodes: list[Node], elements: list[ef.Element], first_material: int, scale: float) -> Geometry:
    """Gives each node its shape, with a material of its own, and returns the geometry of all the shapes."""
    if not nodes:
        return geometry.EMPTY
    shapes = [shape_of(elements[node.entry]) for node in nodes]
    whole, owners = joined(*shapes), np.repeat(np.arange(len(shapes)), [len(shape.faces) for shape in shapes])
    attributes: dict[str, Array] = {
        "position": axes.vectors(whole.positions) * scale + 0.0,
        "normal": axes.vectors(whole.normals).round(6) + 0.0,
        "uv": whole.uvs * (1, -1) + (0, 1),
        "colour": np.full((len(whole.uvs), 4), 255, np.uint8),
    }
    built, primitives = geometry.assemble(
        geometry.SourceMeshes(attributes, whole.faces, owners, owners + first_material), len(nodes)
    )
    for node, own in zip(nodes, primitives, strict=True):
        element = elements[node.entry]
        node.role, node.primitives = "static", own
        u, v = element.scroll
        scroll = (round(u * (_SPHERE_SCROLL if element.kind == "SPHERE" else 1), 6), 0.0 - v) if u or v else None
        node.look = Look(scroll, billboard="screen" if element.kind == "BILLBOARD" else None)
    return built


def _material(element: ef.Element, name: str) -> Material:
    kind, *chosen = element.blend
    source, destination = (_FACTORS[number] if 0 <= number < len(_FACTORS) else "one" for number in chosen)
    rows = np.column_stack([key_times(element), element.keys["colour"].clip(0, 1), element.keys["opacity"].clip(0, 1)])
    keys = tuple(map(tuple, (rows.astype(float).round(6) + 0.0).tolist()))
    return Material(
        name,
        texture=texture_name(element.texture) or None,
        two_sided=element.two_sided,
        factors=(source, destination) if kind == _BY_FACTORS else _BLENDS.get(kind),
        colour=keys[0][1:],
        colour_keys=keys,
    )


def _size(element: ef.Element, scale: float) -> dict[str, float]:
    return {
        key: value if key.endswith(("angle", "seconds")) else round(value * scale, 7)
        for key, value in element.size.items()
    }


def _region(rig: Rig, name: str, scale: float) -> Region | None:
    found = rig.carrier(name)
    return found and Region(found[0], found[1].kind.lower(), _size(found[1], scale), found[1].base)


def _emitter(element: ef.Element, particles: ef.Particles, rig: Rig, material: int, scale: float) -> Emitter:
    def metres(units: ef.Range) -> ef.Range:
        return round(units[0] * scale, 7), round(units[1] * scale, 7)

    times, tumble = key_times(element).astype(float).round(6).tolist(), particles.tumble
    corners = axes.vectors(np.reshape(particles.directions, (2, 3)))
    return Emitter(
        count=particles.count,
        start=times[0],
        end=times[-1],
        material=material,
        source=_region(rig, particles.source, scale),
        target=_region(rig, particles.target, scale),
        size=metres(particles.size),
        scales=list(zip(times, element.keys["scale"][:, 0].astype(float).round(6).tolist(), strict=True)),
        life=particles.life,
        speed=metres(particles.speed),
        directions=(transforms.vector(corners.min(axis=0)), transforms.vector(corners.max(axis=0))),
        interval=particles.interval,
        jitter=transforms.vector(np.abs(axes.vectors(np.array(particles.jitter)))),
        steer=particles.steer,
        once=particles.once,
        slow=particles.slow,
        fade_in=particles.fade_in,
        fade_out=particles.fade_out if particles.fade_out is not None and particles.fade_out < 1 else None,
        tumble=tumble and (round(math.radians(tumble[0]), 6), round(math.radians(tumble[1]), 6)),
        triangle=particles.triangle,
    )
