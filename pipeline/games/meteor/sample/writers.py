"""This module writes the formats that only the sample game and tests need. Other writers are beside their readers."""

import struct

from pipeline.games.meteor.formats import amb, bnc, ef, skc
from pipeline.games.meteor.formats.mesh import MeshFile
from pipeline.games.meteor.formats.syntax import encoded, written
from pipeline.io.stream import sized
from pipeline.scene.arrays import Array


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
            rows.append(f"  v {written(position)} n {written(normal)} c {written(colour, 0)} t {written(uv)}")
        rows += [f"  f {shader} {written(corners, 0)} {written(normal)}" for shader, corners, normal in mesh.faces]
        rows.append("}")
    return encoded(rows)


def write_fmc(poses: Array) -> bytes:
    """`poses` is (frames, meshes, 7)."""
    rows = [f"SceneObjects {poses.shape[1]} DummeyObjects 0", f"FPS 30 Frames {len(poses)} Mode: RIGID"]
    for number, frame in enumerate(poses):
        rows += [
            f"frame {number}",
            "{",
            *(f"  t {written(pose[:3])} q {written(pose[3:], 5)}" for pose in frame),
            "}",
        ]
    return encoded(rows)


def write_pos(*clips: tuple[int, int]) -> bytes:
    return encoded(row for start, end in clips for row in ("pose", "{", f"\tstart {start}", f"\tend {end}", "}"))


def write_ef(elements: list[ef.Element]) -> bytes:
    def names(*texts: str) -> bytes:
        return b"".join(sized(text.encode("big5")) for text in texts)

    parts = [ef.MAGIC, struct.pack("<i", len(elements))]
    for element in elements:
        parts += [element.kind.encode().ljust(16, b"\0"), names(element.name)]
        parts.append(struct.pack("<4i", element.base, element.is_curved, 0, element.relative))
        parts += [names(element.at, element.turn, element.texture), bytes(ef.STILL_MATERIAL_BYTES)]
        parts.append(struct.pack("<2i2f3i", element.two_sided, element.hidden, *element.scroll, *element.blend))
        parts += [struct.pack("<i", len(element.keys)), element.keys.tobytes()]
        if own := element.particles:
            parts.append(
                sized(struct.pack("<2i5f", bool(own.tumble), own.triangle, *own.tumble or (0, 0), *own.jitter))
            )
            ranges = (*own.size, 0, 0, own.steer, *own.life, *own.speed, *own.interval, *own.directions)
            parts.append(struct.pack("<i17f2i", own.count, *ranges, own.once, own.slow))
            parts += [struct.pack("<if", fade is not None, fade or 0) for fade in (own.fade_in, own.fade_out)]
            parts.append(names(own.source, own.target, ""))
        else:
            parts += [
                sized(b""),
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
            rows += [f"{word} {joint.name}", "{", f"  parent {joint.parent}", f"  pivot {written(joint.position)}"]
            rows += [f"  quaternion {written(joint.rotation, 5)}", "}"]
    return encoded(rows)


def write_skc(skin: skc.Skin) -> bytes:
    rows = ["Static Skins: 1 Dynamic Skins: 0", f"Static Skin {skin.name}", "{", f"  Materials: {len(skin.materials)}"]
    for material in skin.materials:
        rows += ["  Material", f"    Texture {material.texture or 'NULL'}"]
        rows += [f"    Option {'ALPHA' if material.has_alpha else 'NONE'}", f"    TwoSide {material.two_sided}".upper()]
    rows.append(f"  Vertices: {len(skin.vertices)}")
    for vertex, weights in zip(skin.vertices, skin.weights, strict=True):
        pairs = " ".join(f"{bone} {weight:.5f}" for bone, weight in weights.items())
        rows.append(f"    v {written(vertex[:3])} vt {written(vertex[3:])} Bones {len(weights)} {pairs}")
    rows += [f"  Triangles: {len(skin.faces)}", *(f"    f 3 {written(face, 0)}" for face in skin.faces), "}"]
    return encoded(rows)


def write_amb(frames: amb.Frames) -> bytes:
    counts = struct.pack("<4i", frames.bones, frames.dummies, len(frames.frames), frames.fps)
    return amb.MAGIC + counts + frames.frames.tobytes()


def write_table(levels: list[tuple[int, str, str]]) -> bytes:
    """Returns a level table as Excel saves it. Each level is (id, name, stage)."""
    rows = ["编号\t名称\t地图\t音乐", "FuBenID\tName\tgoodList\tBgmName"]
    rows += [f"{number}\t{name}\t{stage}\tS1" for number, name, stage in levels]
    return "\r\n".join([*rows, "\t\t\t", ""]).encode("utf-8-sig")
