"""level: a group of scene (level.gltf), collision (collision.gltf) and manifest (level.json). And index."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import msgspec

from pipeline import layout
from pipeline.engine.steps import Job, Plan, Step, Work
from pipeline.export.manifest import Contents, manifest
from pipeline.games.base import Game, ReadOptions
from pipeline.io.sources import Source
from pipeline.names import uri
from pipeline.scene.catalogue import Level
from pipeline.scene.options import Look
from pipeline.tasks import assets, packs, probes
from pipeline.tasks.cast import Cast, Parts, cast
from pipeline.tasks.choices import choices

if TYPE_CHECKING:
    from pipeline.tasks.workspace import Workspace


def write_scene(job: Job, parts: Parts, settings: Look, path: str) -> None:
    from pipeline.export.gltf import writer
    from pipeline.export.gltf.document import Document

    document = Document(path)
    level, stage, models = parts.load(job, settings)
    writer.write_level(document, level, stage, models)
    job.outputs |= document.as_gltf(level.stage.name)


def write_collision(job: Job, parts: Parts, mode: str | None, scale: float, path: str) -> None:
    from pipeline.export.gltf import collision
    from pipeline.export.gltf.document import Document

    document = Document(path)
    level, _, _ = parts.load(job, Look(mode))
    collision.write(document, level, scale)
    job.outputs |= document.as_gltf(f"{level.stage.name} collision")


def write_manifest(
    job: Job,
    game: type[Game],
    options: ReadOptions,
    eye_height: float,
    level: Level,
    parts: Parts,
    settings: Look,
    titles: dict[str, str],
    waypoints: Source | None,
    contents: Contents,
) -> None:
    graph = game.read_waypoints(waypoints, job.read, options) if waypoints else []
    arranged, _, _ = parts.load(job, settings)
    content = manifest(game.name, options.scale, eye_height, level, arranged, titles, graph, contents)
    job.write(layout.level(level.id, "level.json"), _readable(content))


def write_index(job: Job, game: str, levels: list[tuple[str, str, str]]) -> None:
    def paths(level_id: str) -> dict[str, str]:
        names = {"gltf": "level.gltf", "collision": "collision.gltf", "json": "level.json"}
        return {key: uri(layout.level(level_id, name), layout.INDEX) for key, name in names.items()}

    listed = [
        {"id": level_id, "name": name, "stage": stage, "paths": paths(level_id)} for level_id, name, stage in levels
    ]
    job.write(layout.INDEX, _readable({"format": layout.FORMAT, "game": game, "levels": listed}))


def _readable(content: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(content), indent=1) + b"\n"


def scene_step(ws: Workspace, level: Level) -> Step:
    def plan() -> Plan:
        members = yield from cast(ws, level)
        parts = yield from members.dress()
        # Only now, and the stage last: while anything above fails, the old level.gltf keeps the buffers that fit it.
        yield [assets.gltf_step(ws, files) for files in members.props.values()]
        yield [assets.gltf_step(ws, members.stage)]
        parts.stage.buffer = assets.shared_buffer(ws, members.stage)
        for name, files in members.props.items():
            parts.models[name].buffer = assets.shared_buffer(ws, files)
        return Work(write_scene, parts=parts, settings=members.look, path=layout.level(level.id, "level.gltf"))

    return ws.step(f"scene:{level.id}", plan)


def collision_step(ws: Workspace, level: Level) -> Step:
    def plan() -> Plan:
        members = yield from cast(ws, level)
        parts = yield from members.bare(members.props)
        path = layout.level(level.id, "collision.gltf")
        return Work(write_collision, parts=parts, mode=members.look.mode, scale=ws.game.options.scale, path=path)

    return ws.step(f"collision:{level.id}", plan)


def _probes(ws: Workspace, level: Level) -> dict[str, Step]:
    return {name: probes.probe_step(ws, level, name) for name in choices(ws, level).probes}


def manifest_step(ws: Workspace, level: Level) -> Step:
    def plan() -> Plan:
        members = yield from cast(ws, level)
        surroundings = [*_probes(ws, level).values(), *filter(None, [members.sky])]
        models = [assets.gltf_step(ws, files) for files in members.models.values()]
        yield [scene_step(ws, level), collision_step(ws, level), *surroundings]
        yield models  # After the scene, for the reason given there.
        volumes = {placement.model for placement in members.summary.placements if placement.is_volume}
        parts = yield from members.bare({name: files for name, files in members.models.items() if name in volumes})
        placed, titles = [placement.model for placement in members.summary.placements], ws.game.catalogue.titles
        return Work(
            write_manifest,
            game=type(ws.game),
            options=ws.game.options,
            eye_height=ws.eye_height,
            level=level,
            parts=parts,
            settings=Look(members.look.mode, members.look.hide),
            titles={model: titles[model] for model in placed if model in titles},
            waypoints=ws.game.find_waypoints(members.stage),
            contents=contents(ws, level, members),
        )

    return ws.step(f"manifest:{level.id}", plan)


def contents(ws: Workspace, level: Level, members: Cast) -> Contents:
    """Once all of them have been waited for."""
    baked, sky = _probes(ws, level), members.sky.sizes if members.sky else {}
    faces = {
        face: step.sizes[face] for name, step in baked.items() for face in layout.faces(layout.probe(level.id, name))
    }
    held = {
        "level": scene_step(ws, level).sizes | dict(filter(None, [assets.shared_buffer(ws, members.stage)])),
        "textures": members.textures(members.stage).sizes,
        "collision": collision_step(ws, level).sizes,
        "surroundings": sky | faces,
    }
    models = {
        name: assets.gltf_step(ws, files).sizes | assets.textures(ws, files).sizes
        for name, files in members.models.items()
    }
    for name, files in members.props.items():  # The level's settings may have asked for other bakes.
        models[name] |= members.textures(files).sizes
    return Contents(held, models, {name: step.value(dict[str, Any]) for name, step in baked.items()}, list(sky))


def level_step(ws: Workspace, level: Level) -> Step:
    def plan() -> Plan:
        own = [scene_step(ws, level), collision_step(ws, level), manifest_step(ws, level)]
        yield own + probes.existing(ws, level) + packs.existing(ws, level)
        return None

    return ws.step(f"level:{level.id}", plan, f"level/{level.id}")


def index_step(ws: Workspace) -> Step:
    def plan() -> Plan:
        yield []  # Inside a plan, a damaged catalogue fails this step and not the whole build.
        levels = [(level.id, level.name, level.stage) for level in ws.present_levels]
        return Work(write_index, game=ws.game.name, levels=levels)

    return ws.step("index", plan)
