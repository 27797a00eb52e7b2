"""This module writes a stage's GMB, DES, COB, WP and script."""

from dataclasses import replace

import numpy as np

from pipeline import layout
from pipeline.engine.steps import Job
from pipeline.findings import BuildError
from pipeline.games.base import ReadOptions
from pipeline.games.meteor import assets, shaders
from pipeline.games.meteor.contents import Contents
from pipeline.games.meteor.formats import cob, des, gmb, res, wp
from pipeline.games.meteor.formats.mesh import MeshFile, MeshObject
from pipeline.games.meteor.install import collision, names, records, script
from pipeline.games.meteor.install.game_stage import GameStage
from pipeline.games.meteor.start import retail
from pipeline.games.meteor.start.state import read_starts
from pipeline.names import UniqueNames, base_name
from pipeline.phrases import phrase
from pipeline.scene import geometry, transforms
from pipeline.scene.arrays import Array
from pipeline.scene.asset import Asset


def write_stage(job: Job, stage: GameStage, options: ReadOptions) -> res.Resource:
    """Writes a stage's files, and returns the record that the stage needs in Meteor.res if it is new."""
    files, encoding, name = stage.files, options.encoding, stage.files.name
    if not names.fits(name, names.code_page_to_write(encoding)):
        raise BuildError(
            phrase('The game cannot load a stage called "{name}". Use a name such as sn50.', name=name),
            files.main.label,
        )
    contents = assets.read_contents(files, job.read, encoding)
    asset = assets.asset_of(contents, files, job.read, options)
    entries, mesh_count = contents.described.entries, contents.described.mesh_count
    job.findings += names.fit_names(entries, names.code_page_to_write(encoding), asset.placed_in)
    names.require_usable_keys(entries, names.code_page_to_write(encoding), asset.placed_in)

    written = {f"{name}/{file}": job.read(source) for file, source in stage.scripts.items()}
    if stage.needs_script:
        written[f"{name}/{name}.pst"] = _script(job, asset, entries, stage.pickups, options)
    meshes = _as_the_game_needs(contents, stage.texture_names)
    written[f"{name}/{name}.gmb"] = gmb.write(meshes, len(entries) - mesh_count, encoding)
    written[f"{name}/{name}.des"] = des.write(entries[:mesh_count], entries[mesh_count:], encoding)
    written[f"{name}/{name}.cob"] = _collision(contents, asset)
    if contents.waypoints or stage.replaces_waypoints:
        written[f"Level/{name}.wp"] = wp.write(contents.waypoints)
    job.outputs |= {layout.game_file(path): data for path, data in written.items()}
    return records.record_of(name, contents.title or stage.title, asset.nodes)


def _as_the_game_needs(contents: Contents, texture_names: dict[str, str]) -> MeshFile:
    """Our readers forgive numbers that are out of range, and faces without a normal. The game may not."""
    source, textures, fitted = contents.meshes, dict[str, int](), []
    for shader in source.shaders:
        name = shaders.material(shader, source.textures).texture
        written = source.textures[shader.texture] if name else ""
        new = texture_names.get(name or "", base_name(written))
        new = written if written.lower() == new else new
        switch, _, factors = shader.blend.strip().partition(" ")
        texture = textures.setdefault(new, len(textures)) if name else -1
        fitted.append(replace(shader, texture=texture, mode=shader.mode.upper(), blend=f"{switch.upper()} {factors}"))
    objects = []
    for mesh, entry in zip(source.objects, contents.described.entries, strict=False):
        vertices, faces = mesh.vertices.copy(), mesh.faces.copy()
        vertices["uv"], vertices["normal"] = geometry.usable_uvs(vertices["uv"]), np.nan_to_num(vertices["normal"])
        faces["shader"][(faces["shader"] < 0) | (faces["shader"] >= len(fitted))] = -1
        faces["normal"] = transforms.face_normals(_triangles(mesh), (0, 0, 1))
        objects.append(MeshObject(entry.name, vertices, faces))
    return MeshFile(list(textures), fitted, objects)


def _triangles(mesh: MeshObject) -> Array:
    result: Array = mesh.vertices["position"][mesh.faces["vertices"]].astype(float)
    return result


def _collision(contents: Contents, asset: Asset) -> bytes:
    objects, file = contents.meshes.objects, asset.placed_in
    triangles = np.concatenate([np.zeros((0, 3, 3)), *map(_triangles, objects)])
    owners = np.repeat(np.arange(len(objects)), [len(mesh.faces) for mesh in objects])
    blocking = np.flatnonzero(np.array([node.rules.blocks for node in asset.nodes])[owners])
    camerabox = triangles[np.array([node.rules.is_bounds for node in asset.nodes])[owners]]
    dummies = np.array([entry.position for entry in contents.described.entries[len(objects) :]])
    grid = collision.grid_for(camerabox.reshape(-1, 3), triangles[blocking].reshape(-1, 3), dummies, file)
    cells, faces = collision.references(grid, triangles[blocking], file)
    return cob.write(grid, cells, blocking[faces])


def _script(job: Job, asset: Asset, entries: list[des.Entry], pickups: list[str] | None, options: ReadOptions) -> bytes:
    """A script reaches only the first prop with a given name, so each solid prop gets a unique name."""
    (start,) = read_starts(job, asset, {}, [], {}, pickups, options).values()
    unique, solid = UniqueNames(), []
    for number, state in start.props.items():
        prop = entries[number]
        name = unique.claim(prop.name)
        if state.blocks and not retail.container_called(prop.name):
            prop.name = name
            solid.append(name)
    return script.write([entries[number].name for number in start.props], solid, options.encoding)
