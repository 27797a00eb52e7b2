"""level: a group of scene (level.gltf), collision (collision.gltf) and manifest (level.json). And index."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import msgspec

from pipeline import layout
from pipeline.catalogue import Level, ReadOptions
from pipeline.engine.steps import Job, Plan, Step, Work
from pipeline.games.base import Game
from pipeline.look import Look
from pipeline.names import uri
from pipeline.sources import Source
from pipeline.tasks import assets, packs, probes
from pipeline.tasks.cast import Parts, cast
from pipeline.tasks.choices import choices

if TYPE_CHECKING:
    from pipeline.tasks.workspace import Workspace

Sizes = dict[str, int]


def write_scene(job: Job, assets: Parts, settings: Look, path: str) -> None:
    from pipeline.export import gltf
    from pipeline.export.document import Document

    document = Document(path)
    level, stage, models = assets.load(job, settings)
    gltf.write_level(document, level, stage, models)
    job.outputs |= document.as_gltf(level.stage.name)


def write_collision(job: Job, assets: Parts, mode: str | None, scale: float, path: str) -> None:
    from pipeline.export import collision
    from pipeline.export.document import Document

    document = Document(path)
    level, _, _ = assets.load(job, Look(mode))
    collision.write(document, level, scale)
    job.outputs |= document.as_gltf(f"{level.stage.name} collision")


def write_manifest(
    job: Job,
    game: type[Game],
    options: ReadOptions,
    level: Level,
    assets: Parts,
    settings: Look,
    titles: dict[str, str],
    waypoints: Source | None,
    file_sizes: tuple[dict[str, Sizes], dict[str, Sizes]],
    surroundings: tuple[dict[str, dict[str, Any]], list[str]],
) -> None:
    from pipeline.export.manifest import Contents, manifest

    graph = game.read_waypoints(waypoints, job.read, options) if waypoints else []
    arranged, _, _ = assets.load(job, settings)
    content = manifest(game.name, options.scale, level, arranged, titles, graph, Contents(*file_sizes, *surroundings))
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


def sizes(*steps: Step) -> Sizes:
    return {path: output.size for step in steps for path, output in step.outputs.items()}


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
        return Work(write_scene, assets=parts, settings=members.look, path=layout.level(level.id, "level.gltf"))

    return ws.step(f"scene:{level.id}", plan)


def collision_step(ws: Workspace, level: Level) -> Step:
    def plan() -> Plan:
        members = yield from cast(ws, level)
        parts = yield from members.bare(members.props)
        path = layout.level(level.id, "collision.gltf")
        return Work(write_collision, assets=parts, mode=members.look.mode, scale=ws.game.options.scale, path=path)

    return ws.step(f"collision:{level.id}", plan)


def manifest_step(ws: Workspace, level: Level) -> Step:
    def plan() -> Plan:
        members = yield from cast(ws, level)
        scene, collision = scene_step(ws, level), collision_step(ws, level)
        baked = {name: probes.probe_step(ws, level, name) for name in choices(ws, level).probes}
        sky = [members.sky] if members.sky else []
        yield [scene, collision, *baked.values(), *sky]
        models = {name: assets.gltf_step(ws, files) for name, files in members.models.items()}
        yield list(models.values())
        parts = yield from members.bare(members.models)
        held = {
            "level": sizes(scene) | dict(filter(None, [assets.shared_buffer(ws, members.stage)])),
            "textures": members.textures(members.stage).sizes,
            "collision": sizes(collision),
            "surroundings": {
                path: size for path, size in sizes(*sky, *baked.values()).items() if path.endswith(_CUBE_FACES)
            },
        }
        of_models = {
            name: sizes(models[name]) | assets.textures(ws, files).sizes for name, files in members.models.items()
        }
        for name, files in members.props.items():
            of_models[name] |= members.textures(files).sizes
        titles = ws.game.catalogue.titles
        return Work(
            write_manifest,
            game=type(ws.game),
            options=ws.game.options,
            level=level,
            assets=parts,
            settings=Look(members.look.mode, members.look.hide),
            titles={
                placed.model: titles[placed.model] for placed in members.summary.placements if placed.model in titles
            },
            waypoints=ws.game.find_waypoints(members.stage),
            file_sizes=(held, of_models),
            surroundings=({name: step.value(dict[str, Any]) for name, step in baked.items()}, list(sizes(*sky))),
        )

    return ws.step(f"manifest:{level.id}", plan)


_CUBE_FACES = tuple(layout.faces(""))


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
