"""From the words on the command line to steps."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from fnmatch import fnmatchcase

from msgspec import Struct

from pipeline.engine.steps import Step
from pipeline.findings import BuildError, listed, unknown
from pipeline.games.base import AssetFiles
from pipeline.scene.catalogue import Level
from pipeline.tasks import assets, level_settings, levels, packs, probes, textures
from pipeline.tasks.level_settings import not_offered
from pipeline.tasks.workspace import Workspace

KINDS = {
    "level": "A level: level.gltf, collision.gltf and level.json. By id, stage or name.",
    "stage": "A stage's static geometry.",
    "model": "A prop or weapon, with its clips.",
    "texture": "An image, by its name or as PAK/NAME.",
    "pack": "A level as one GLB. With object=NAME,NAME only those objects.",
    "probe": "A level's reflection cubemaps.",
    "report": "report/index.html: previews, figures and warnings.",
    "index": "index.json.",
}
_PARTS_OF_LEVELS = {"scene": levels.scene_step, "collision": levels.collision_step, "manifest": levels.manifest_step}


class Goals(Struct):
    index: Step
    asked: list[Step] = []
    kept: list[Step] = []
    """Those that plain `doit` would not build, and must not prune."""
    named: list[Level] = []
    """The levels that were asked for one by one."""
    notes: list[str] = []

    @property
    def steps(self) -> list[Step]:
        """Every build writes the index."""
        return [*self.asked, self.index]


def split(word: str) -> tuple[str, str]:
    """A word's kind and name. doit takes a word with `=` for a variable, so names spell it %3D."""
    kind, colon, name = word.replace("：", ":").replace("%3D", "=").lower().partition(":")
    if colon and not name.strip():
        raise BuildError(f'"{word}" needs a name after the colon.')
    return kind, name.strip()


def resolve(ws: Workspace, words: list[str]) -> Goals:
    goals, named = Goals(levels.index_step(ws)), [split(word) for word in words or ["level"]]
    if "object" in ws.config.variables and not any(kind == "pack" and name for kind, name in named):
        raise BuildError("object= goes with one level's pack, as in: doit pack:14 object=NAME")
    for kind, name in named:
        steps = _steps(ws, kind, name, goals)
        goals.asked += steps
        if kind in ("stage", "model", "texture", "report") or ws.game.extra_map:
            goals.kept += steps
    return goals


def _steps(ws: Workspace, kind: str, name: str, goals: Goals) -> list[Step]:
    def of_levels(step: Callable[[Workspace, Level], Step]) -> list[Step]:
        return [step(ws, level) for level in _levels(ws, name, goals)]

    match kind:
        case "level":
            return of_levels(levels.level_step)
        case "probe":
            return of_levels(probes.all_probes)
        case "pack":
            return of_levels(lambda ws, level: packs.pack_step(ws, level, _objects(ws)))
        case "stage":
            return [assets.gltf_step(ws, files) for files in _assets(kind, name, ws.game.stages)]
        case "model":
            return [assets.gltf_step(ws, files) for files in _assets(kind, name, ws.game.models)]
        case "texture":
            return _textures(ws, name)
        case "report" if not name:
            from pipeline.tasks.report import report_step

            return [report_step(ws, _levels(ws, "", goals))]
        case "index" if not name:
            return [goals.index]
    if kind in _PARTS_OF_LEVELS:
        return of_levels(_PARTS_OF_LEVELS[kind])
    if ws.levels_called(kind):
        raise BuildError(f'There is no task "{kind}". Did you mean "level:{kind}"?')
    raise unknown("task", f"{kind}:{name}" if kind in KINDS else kind, [*KINDS, "check"])


def find_levels(ws: Workspace, name: str) -> list[Level]:
    """Those that `name` means and whose files are there. No name means all."""
    _ = ws.level_settings  # A mistake in them is an error whichever level is built.
    if not name:
        return ws.present_levels
    found = ws.levels_called(name) or [
        level
        for level in ws.present_levels
        if any(fnmatchcase(own.lower(), name) for own in (level.id, level.stage, level.name))
    ]
    if not found:
        raise ws.unknown_level(name)
    for level in found:
        if level.stage not in ws.game.stages:
            lacking = ws.game.catalogue.missing[level.stage]
            raise BuildError(f"Level {level.id} ({level.name}) has no files in {ws.settings.raw}. It needs {lacking}.")
    return found


def _levels(ws: Workspace, name: str, goals: Goals) -> list[Level]:
    found = find_levels(ws, name)
    if name and "*" not in name:
        goals.named += found
        for level in found:
            if refused := level_settings.resolve(ws, level).refused_mode:
                raise not_offered(level, refused, *ws.config.place("mode"))
        return found
    if absent := [level.id for level in ws.game.catalogue.levels if level.stage not in ws.game.stages]:
        goals.notes.append(f"Levels without files, left out: {listed(absent, 30)}.")
    ws.warnings += ws.game.catalogue.findings
    refusing = []
    for level in found:
        with suppress(BuildError):  # That fails the one level, when it is planned.
            refusing += [level.id] if level_settings.resolve(ws, level).refused_mode else []
    if refusing:
        mode = ws.settings.mode
        goals.notes.append(f"Levels that do not offer {mode}, built in their default mode: {listed(refusing, 30)}.")
    return found


def _objects(ws: Workspace) -> list[str]:
    typed = ws.config.variables.get("object")
    objects = [name.strip() for name in (typed or "").replace("，", ",").split(",") if name.strip()]
    if typed is not None and not objects:
        raise BuildError("object= needs a name.")
    return objects


def _matching(kind: str, name: str, names: Iterable[str]) -> list[str]:
    names = list(names)
    found = [name] if name in names else [other for other in names if not name or fnmatchcase(other, name)]
    if name and not found:
        raise unknown(kind, name, names)
    return found


def _assets(kind: str, name: str, known: dict[str, AssetFiles]) -> list[AssetFiles]:
    return [known[found] for found in _matching(kind, name, known)]


def _textures(ws: Workspace, name: str) -> list[Step]:
    known, name = ws.once("images", ws.game.images), name.replace("\\", "/")
    if name in known:
        paths = [name]
    elif (unlisted := f"{name.partition('/')[0]}/*") in known:
        paths = [unlisted]
    elif "/" in name:
        paths = _matching("texture", name, known)
    else:
        wanted = set(_matching("texture", name, {path.rpartition("/")[2] for path in known}))
        paths = [path for path in known if path.rpartition("/")[2] in wanted]
    return [step for path in paths for step in textures.steps_for_image(ws, path, known[path])]
