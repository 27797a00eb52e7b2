"""This module reads a stage's or a model's files as one neutral asset."""

import numpy as np
from msgspec.structs import replace

from pipeline import limits
from pipeline.findings import BuildError, Finding
from pipeline.games.base import AssetFiles, ReadOptions
from pipeline.games.meteor import axes, entries, lint, shaders, waypoints
from pipeline.games.meteor.contents import Contents
from pipeline.games.meteor.formats import des, fmc, gmb, gmc, pos, wp
from pipeline.games.meteor.formats.mesh import FACE, VERTEX, MeshFile, MeshObject
from pipeline.games.meteor.glb import reading as glb
from pipeline.io import text
from pipeline.io.sources import Read
from pipeline.phrases import Phrase, phrase
from pipeline.scene import geometry, transforms
from pipeline.scene.animation import Animation, Clip
from pipeline.scene.arrays import Array
from pipeline.scene.asset import Asset, StageData
from pipeline.scene.catalogue import LoadPlan, LoadStep
from pipeline.scene.nodes import UNDRAWN, Node, Pose, give_labels


class _Parts:
    """This class parses an asset's files on demand."""

    def __init__(self, files: AssetFiles, read: Read, encoding: str | None) -> None:
        self._files, self._read, self._encoding = files, read, encoding

    def label(self, part: str) -> str:
        return self._files.parts.get(part, self._files.main).label

    def text(self, part: str) -> tuple[str, str]:
        return text.decode(self._read(self._files.parts[part]), self.label(part), self._encoding), self.label(part)

    def meshes(self) -> MeshFile:
        if "gmc" in self._files.parts:
            return gmc.read(*self.text("gmc"))
        return gmb.read(self._read(self._files.main), self.label("gmb"), self._encoding)


def read_asset(files: AssetFiles, read: Read, options: ReadOptions) -> Asset:
    return asset_of(read_contents(files, read, options.encoding), files, read, options)


def read_contents(files: AssetFiles, read: Read, encoding: str | None) -> Contents:
    if "glb" in files.parts:
        return glb.read(read(files.main), files.main.label, files.name)
    parts = _Parts(files, read, encoding)
    meshes = parts.meshes()
    plain = _plain_entries(meshes)
    described = des.read(*parts.text("des")) if "des" in files.parts else des.Description(len(plain), len(plain), plain)
    findings = lint.of_names((*(entry.name for entry in plain), *meshes.textures), files.main.label, encoding)
    if "des" in files.parts:
        findings += lint.of_names((entry.name for entry in described.entries), parts.label("des"), encoding)
    if len(described.entries) < described.announced:
        message = phrase(
            "It announces {announced} entries but has {count}.",
            announced=described.announced,
            count=len(described.entries),
        )
        consequence, remedy = (
            phrase("If it was cut short, placements are missing."),
            phrase("Restore it, or correct DummeyObjects."),
        )
        findings.append(Finding("warning", "des-count", parts.label("des"), 1, message, consequence, remedy))
    return Contents(meshes, described, wp.read(*parts.text("wp")) if "wp" in files.parts else [], findings)


def _plain_entries(meshes: MeshFile) -> list[des.Entry]:
    return [des.Entry(mesh.name, None) for mesh in meshes.objects]


def asset_of(contents: Contents, files: AssetFiles, read: Read, options: ReadOptions) -> Asset:
    parts, findings = _Parts(files, read, options.encoding), list(contents.findings)
    meshes, described, plain = contents.meshes, contents.described, _plain_entries(contents.meshes)
    nodes = _nodes(described, plain, files, options.scale)
    for node in nodes:
        if alias := files.arguments.get("aliases", {}).get(node.places.model):
            node.places = replace(node.places, model=alias)
    # Names repeat within a stage, so the game pairs poses with meshes by position.
    owners = [node for node in nodes if node.role == "static"]
    joined = _joined(meshes, [node.pose for node in owners[: len(plain)]], options.scale, files.main.label)
    built, primitives = geometry.assemble(joined, len(plain))
    for node, of_node in zip(owners, primitives, strict=False):
        node.primitives = of_node
    for node in owners[len(plain) :]:
        node.role, node.rules = "marker", replace(node.rules, blocks=False)

    materials = [shaders.material(shader, meshes.textures) for shader in meshes.shaders]
    asset = Asset(
        files.kind, files.name, nodes, materials, built, parts.label("des"), findings, embedded=contents.images
    )
    if files.kind == "stage" or "des" in files.parts:
        asset.lint = lint.of_des(files, described, [mesh.name for mesh in meshes.objects])
    if files.kind == "stage":  # A mismatch scrambles a stage's pivots, so a build warns of it too.
        findings += [replace(found, severity="warning") for found in asset.lint if found.code == "des-mismatch"]
    for number in sorted({primitive.material for node in nodes for primitive in node.drawn}):
        if (texture := meshes.shaders[number].texture) >= len(meshes.textures):
            message = phrase(
                "Shader {number} uses texture {texture}, but the list has {count}.",
                number=number,
                texture=texture,
                count=len(meshes.textures),
            )
            words = message, phrase("Its faces show their vertex colour alone."), phrase("Textures count from 0.")
            findings.append(Finding("warning", "missing-texture", files.main.label, None, *words))
    if "fmc" in files.parts:
        asset.animation = _animation(parts, "pos" in files.parts, described, options.scale, findings)
    if files.kind == "stage":
        asset.as_stage = StageData(waypoints.graph(contents.waypoints, options.scale), LoadPlan(_load_steps(nodes)))
    return asset


def _nodes(described: des.Description, plain: list[des.Entry], files: AssetFiles, scale: float) -> list[Node]:
    # A mesh that the DES omits is still drawn. It goes last, so that every entry keeps its number.
    every = described.entries + plain[described.mesh_count :]
    positions = np.round(axes.vectors(np.array([entry.position for entry in every]).reshape(-1, 3)) * scale, 7) + 0.0
    rotations = np.round(axes.rotations(np.array([entry.rotation for entry in every]).reshape(-1, 4)), 8) + 0.0
    dummies = range(described.mesh_count, len(described.entries))
    nodes = []
    for index, (entry, position, rotation) in enumerate(
        zip(every, positions.tolist(), rotations.tolist(), strict=True)
    ):
        pose = Pose(tuple(position), tuple(rotation))
        nodes.append(entries.to_node(entry, index, pose, index not in dummies, files.kind, scale))
    give_labels(nodes)
    entries.find_loot(nodes[dummies.start : dummies.stop])
    return nodes


def _joined(meshes: MeshFile, pivots: list[Pose], scale: float, file: str) -> geometry.SourceMeshes:
    vertex_counts = np.array([len(mesh.vertices) for mesh in meshes.objects], int)
    face_counts = np.array([len(mesh.faces) for mesh in meshes.objects], int)
    limits.require(vertex_counts.sum(), limits.ELEMENTS, phrase("vertices"), file)
    limits.require(face_counts.sum(), limits.ELEMENTS, phrase("faces"), file)
    # The records are joined as bytes, since numpy is slow to concatenate arrays of records.
    vertices = np.frombuffer(b"".join([mesh.vertices.tobytes() for mesh in meshes.objects]), VERTEX)
    faces = np.frombuffer(b"".join([mesh.faces.tobytes() for mesh in meshes.objects]), FACE)
    face_meshes = np.repeat(np.arange(len(face_counts)), face_counts)
    stops = np.cumsum(vertex_counts)
    starts = stops - vertex_counts

    with np.errstate(all="ignore"):
        positions, normals = vertices["position"].astype(float), vertices["normal"].astype(float)
        if (astray := (faces["vertices"] < 0) | (faces["vertices"] >= vertex_counts[face_meshes, None])).any():
            mesh = meshes.objects[face_meshes[astray.any(axis=1).argmax()]]
            raise _damaged(mesh, phrase("a face that names a vertex which it lacks"), file)
        if not (sane := np.abs(positions) <= limits.COORDINATE).all():
            mesh = meshes.objects[np.searchsorted(stops, sane.all(axis=1).argmin(), "right")]
            raise _damaged(
                mesh,
                phrase("a vertex that is not a number within ±{limit:,.0f}", limit=limits.COORDINATE),
                file,
            )

        # The file's vertices are already in place. The DES pose is only the pivot: local = inverse(pose) × vertex.
        matrices = transforms.matrices(pivots)
        turns, origins = axes.TO_SCENE.T @ matrices[:, :3, :3], matrices[:, :3, 3] @ axes.TO_SCENE
        positions = positions * scale - np.repeat(origins, vertex_counts, axis=0)
        for start, stop, turn in zip(starts.tolist(), stops.tolist(), turns, strict=True):
            positions[start:stop] = positions[start:stop] @ turn
            normals[start:stop] = normals[start:stop] @ turn
        uvs = vertices["uv"].copy()
        uvs[:, 1] = 1 - uvs[:, 1]
    drawn = (faces["shader"] >= 0) & (faces["shader"] < len(meshes.shaders))
    indices = faces["vertices"] + starts[face_meshes, None]
    materials = np.where(drawn, faces["shader"], UNDRAWN)
    attributes = {"position": positions, "normal": normals, "uv": uvs, "colour": vertices["colour"]}
    return geometry.SourceMeshes(attributes, indices, face_meshes, materials)


def _damaged(mesh: MeshObject, fault: Phrase, file: str) -> BuildError:
    message = phrase('"{mesh}" has {fault}. Export it again.', mesh=mesh.name, fault=fault)
    if mesh.offset is not None:
        message = phrase("At offset {start}: {message}", start=mesh.offset, message=message)
    return BuildError(message, file, mesh.line)


def _animation(
    parts: _Parts, has_clips: bool, described: des.Description, scale: float, findings: list[Finding]
) -> Animation | None:
    def warn(code: str, part: str, line: int, message: Phrase, consequence: Phrase, remedy: Phrase) -> None:
        findings.append(Finding("warning", code, parts.label(part), line, message, consequence, remedy))

    frames = fmc.read(*parts.text("fmc"))
    if frames.mesh_count != described.mesh_count or frames.entry_count != described.announced:
        message = phrase(
            "It moves {meshes} meshes and {dummies} dummies, but the model has {own_meshes} and {own_dummies}.",
            meshes=frames.mesh_count,
            dummies=frames.entry_count - frames.mesh_count,
            own_meshes=described.mesh_count,
            own_dummies=described.announced - described.mesh_count,
        )
        warn(
            "fmc-mismatch",
            "fmc",
            1,
            message,
            phrase("It is ignored, as in the game."),
            phrase("Export both from one scene."),
        )
        return None
    last = len(frames.poses) - 1
    spans = pos.read(*parts.text("pos"), findings) if has_clips else []
    if not spans:
        if has_clips:
            remedy = phrase('Write clips as "pose {{ start 0 end 60 }}".')
            warn(
                "missing-pos", "pos", 1, phrase("This POS is empty."), phrase("All the frames become one clip."), remedy
            )
        else:
            warn(
                "missing-pos",
                "fmc",
                1,
                phrase("No POS lists its clips."),
                phrase("All its frames become one clip."),
                phrase("Add a POS."),
            )
        spans = [pos.Span(1, 0, last)]
    clips = []
    for number, span in enumerate(spans):
        end = span.start if span.end is None else span.end
        if not span.start <= end <= last:
            message = phrase(
                "Clip {number} runs from frame {start} to {end}, and the FMC from 0 to {last}.",
                number=number,
                start=span.start,
                end=end,
                last=last,
            )
            warn(
                "clip-range",
                "pos",
                span.line,
                message,
                phrase("The clip is cut to fit."),
                phrase("Correct start and end."),
            )
        start = min(span.start, last)
        clips.append(Clip(f"clip{number}", start, min(max(end, start), last), loops=number == 0))
    limits.require(len(clips) * frames.entry_count, limits.TRACKS, phrase("clips times parts"), parts.label("pos"))
    played = sum(clip.last_frame - clip.first_frame + 1 for clip in clips) * frames.entry_count
    limits.require(played, limits.ELEMENTS, phrase("poses in clips"), parts.label("pos"))
    poses: Array = frames.poses[:, : len(described.entries)]
    positions, rotations = axes.vectors(poses[..., :3]) * scale, axes.rotations(poses[..., 3:])
    return Animation(
        frames.fps, list(range(poses.shape[1])), positions.astype(np.float32), rotations.astype(np.float32), clips
    )


def _load_steps(nodes: list[Node]) -> list[LoadStep]:
    def models(role: str) -> list[str]:
        return sorted({node.places.model for node in nodes if node.places.model and node.role == role})

    return [
        LoadStep("stage", ["level"]),
        LoadStep("textures", ["textures", "surroundings"]),
        LoadStep("props", models=models("prop")),
        LoadStep("loot", models=models("loot")),
        LoadStep("effects", ["effects"]),
        LoadStep("sounds", ["sounds"]),
        LoadStep("collision", ["collision"]),
    ]
