"""Writing the game's formats: the inverse of ../formats, for the sample game and for tests."""

import io
import struct
import zipfile
from collections.abc import Iterable

from msgspec.structs import astuple

from pipeline.games.meteor.formats import amb, bnc, des, ef, gmb, res, skc, wp
from pipeline.games.meteor.formats.mesh import MeshFile
from pipeline.scene.arrays import Array

_ENCODING = "gb18030"


def _string(data: bytes) -> bytes:
    return struct.pack("<i", len(data)) + data


def _numbers(values: Iterable[float], digits: int = 3) -> str:
    return " ".join(f"{round(float(value), digits) + 0.0:.{digits}f}" for value in values)


def lines(rows: Iterable[str]) -> bytes:
    return "".join(row + "\r\n" for row in rows).encode(_ENCODING)


def write_gmb(meshes: MeshFile) -> bytes:
    parts = [gmb.MAGIC, struct.pack("<i", len(meshes.textures))]
    parts += [_string(name.encode(_ENCODING)) for name in meshes.textures]
    parts.append(struct.pack("<i", len(meshes.shaders)))
    for shader in meshes.shaders:
        parts += [struct.pack("<i", shader.texture), _string(shader.mode.encode()), bytes([shader.two_sided])]
        parts += [_string(shader.blend.encode()), struct.pack("<f", 1)]
    totals = (sum(len(mesh.vertices) for mesh in meshes.objects), sum(len(mesh.faces) for mesh in meshes.objects))
    parts.append(struct.pack("<4i", len(meshes.objects), 0, *totals))
    for mesh in meshes.objects:
        parts += [_string(mesh.name.encode(_ENCODING)), struct.pack("<2i", len(mesh.vertices), len(mesh.faces))]
        parts += [mesh.vertices.tobytes(), mesh.faces.tobytes()]
    return b"".join(parts)


def write_gmc(meshes: MeshFile) -> bytes:
    rows = [
        "# Geometry, as text",
        f"Textures {len(meshes.textures)}",
        "{",
        *(f"  {name}" for name in meshes.textures),
        "}",
    ]
    rows.append(f"Shaders {len(meshes.shaders)}")
    for number, shader in enumerate(meshes.shaders):
        rows += [
            f"shader {number}",
            "{",
            f"  Texture {shader.texture} {shader.mode}",
            f"  TwoSide {shader.two_sided:d}",
        ]
        rows += [f"  Blend {shader.blend}", "  Opaque 1.000", "}"]
    rows += [f"SceneObjects {len(meshes.objects)} DummeyObjects 0", "Vertices 0 Faces 0"]
    for mesh in meshes.objects:
        rows += [f"Object {mesh.name}", "{", f"  Vertices {len(mesh.vertices)} Faces {len(mesh.faces)}"]
        for position, normal, colour, uv in mesh.vertices:
            rows.append(f"  v {_numbers(position)} n {_numbers(normal)} c {_numbers(colour, 0)} t {_numbers(uv)}")
        rows += [f"  f {shader} {_numbers(corners, 0)} {_numbers(normal)}" for shader, corners, normal in mesh.faces]
        rows.append("}")
    return lines(rows)


def write_des(meshes: list[des.Entry], dummies: list[des.Entry]) -> bytes:
    rows = ["# Pivots and keys", f"SceneObjects {len(meshes)} DummeyObjects {len(dummies)}"]
    for entry in meshes + dummies:
        rows += [f"Object {entry.name}", "{", f"  Position: {_numbers(entry.position)}"]
        rows.append(f"  Quaternion: {_numbers(entry.rotation)}")
        rows += [f"  TextureAnimation: {bool(entry.scroll):d} {_numbers(entry.scroll or (0, 0))}", "  Custom:", "  {"]
        for key, value in entry.custom.items():
            rows.append(f'    {key}="{value}"' if key in ("name", "model", "effect") else f"    {key}={value}")
        rows += ["  }", "}"]
    return lines(rows)


def write_fmc(poses: Array) -> bytes:
    """`poses` is (frames, meshes, 7)."""
    rows = [f"SceneObjects {poses.shape[1]} DummeyObjects 0", f"FPS 30 Frames {len(poses)} Mode: RIGID"]
    for number, frame in enumerate(poses):
        rows += [
            f"frame {number}",
            "{",
            *(f"  t {_numbers(pose[:3])} q {_numbers(pose[3:], 5)}" for pose in frame),
            "}",
        ]
    return lines(rows)


def write_pos(*clips: tuple[int, int]) -> bytes:
    return lines(row for start, end in clips for row in ("pose", "{", f"\tstart {start}", f"\tend {end}", "}"))


def write_ef(elements: list[ef.Element]) -> bytes:
    def names(*texts: str) -> bytes:
        return b"".join(_string(text.encode("big5")) for text in texts)

    parts = [ef.MAGIC, struct.pack("<i", len(elements))]
    for element in elements:
        parts += [element.kind.encode().ljust(16, b"\0"), names(element.name)]
        parts.append(struct.pack("<4i", element.base, element.is_curved, 0, element.relative))
        parts += [names(element.at, element.turn, element.texture), bytes(ef.STILL_MATERIAL_BYTES)]
        parts.append(struct.pack("<2i2f3i", element.two_sided, element.hidden, *element.scroll, *element.blend))
        parts += [struct.pack("<i", len(element.keys)), element.keys.tobytes()]
        if own := element.particles:
            parts.append(
                _string(struct.pack("<2i5f", bool(own.tumble), own.triangle, *own.tumble or (0, 0), *own.jitter))
            )
            ranges = (*own.size, 0, 0, own.steer, *own.life, *own.speed, *own.interval, *own.directions)
            parts.append(struct.pack("<i17f2i", own.count, *ranges, own.once, own.slow))
            parts += [struct.pack("<if", fade is not None, fade or 0) for fade in (own.fade_in, own.fade_out)]
            parts.append(names(own.source, own.target, ""))
        else:
            parts += [
                _string(b""),
                struct.pack(f"<{len(element.size)}f", *element.size.values()),
                names(*element.edges),
            ]
            parts.append(names(element.file) * (element.kind in ("MODEL", "AUDIO")))
            parts.append(struct.pack("<i", element.loops) * (element.kind == "AUDIO"))
    return b"".join(parts)


def write_bnc(skeleton: bnc.Skeleton) -> bytes:
    rows = [f"Bones: {len(skeleton.bones)} Dummey: {len(skeleton.dummies)}"]
    for word, joints in (("bone", skeleton.bones), ("Dummey", skeleton.dummies)):
        for joint in joints:
            rows += [f"{word} {joint.name}", "{", f"  parent {joint.parent}", f"  pivot {_numbers(joint.position)}"]
            rows += [f"  quaternion {_numbers(joint.rotation, 5)}", "}"]
    return lines(rows)


def write_skc(skin: skc.Skin) -> bytes:
    rows = ["Static Skins: 1 Dynamic Skins: 0", f"Static Skin {skin.name}", "{", f"  Materials: {len(skin.materials)}"]
    for material in skin.materials:
        rows += ["  Material", f"    Texture {material.texture or 'NULL'}"]
        rows += [f"    Option {'ALPHA' if material.has_alpha else 'NONE'}", f"    TwoSide {material.two_sided}".upper()]
    rows.append(f"  Vertices: {len(skin.vertices)}")
    for vertex, weights in zip(skin.vertices, skin.weights, strict=True):
        pairs = " ".join(f"{bone} {weight:.5f}" for bone, weight in weights.items())
        rows.append(f"    v {_numbers(vertex[:3])} vt {_numbers(vertex[3:])} Bones {len(weights)} {pairs}")
    rows += [f"  Triangles: {len(skin.faces)}", *(f"    f 3 {_numbers(face, 0)}" for face in skin.faces), "}"]
    return lines(rows)


def write_amb(frames: amb.Frames) -> bytes:
    counts = struct.pack("<4i", frames.bones, frames.dummies, len(frames.frames), frames.fps)
    return amb.MAGIC + counts + frames.frames.tobytes()


def write_wp(points: list[wp.Point]) -> bytes:
    rows = [f"WayPoints {len(points)}"]
    for point in points:
        rows += [f"Pos {_numbers(point.position)}", f"Size {point.size:g}", f"Link {len(point.links)}"]
        rows += [f"{link.target} {link.kind} {link.length:.3f}" for link in point.links]
    return lines(rows)


def write_res(resources: list[res.Resource]) -> bytes:
    parts = [(res.MAGIC + b" Version 1.0").ljust(52, b"\0"), struct.pack("<H6x", len(resources))]
    for resource in resources:
        title = resource.title.encode("big5" if resource.category in (res.WEAPON, res.MOVE) else _ENCODING)
        parts.append(struct.pack("<2i", resource.category, resource.id))
        parts += [_string(text + b"\0") for text in (title, resource.model.encode(), b"")]
        parts.append(struct.pack("<i", len(resource.values)))
        parts += [*(struct.pack("<3i", key, value, 0) for key, value in resource.values.items())]
        parts.append(struct.pack("<i", len(resource.effects)))
        parts += (struct.pack(f"<{res.EFFECT_LAYOUT}", *astuple(effect)) for effect in resource.effects)
    return b"".join(parts)


def write_table(levels: list[tuple[int, str, str]]) -> bytes:
    """Of (id, name, stage), as Excel saves it."""
    rows = ["编号\t名称\t地图\t音乐", "FuBenID\tName\tgoodList\tBgmName"]
    rows += [f"{number}\t{name}\t{stage}\tS1" for number, name, stage in levels]
    return "\r\n".join([*rows, "\t\t\t", ""]).encode("utf-8-sig")


def write_pak(folder: str, files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as pak:
        for name, data in files.items():
            pak.writestr(zipfile.ZipInfo(f"{folder}/{name}", (2002, 8, 1, 0, 0, 0)), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
