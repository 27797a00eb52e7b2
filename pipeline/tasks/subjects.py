"""What can stand after the colon of a task: levels, assets and images, found from the name that was typed."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase

import msgspec
from msgspec import Struct

from pipeline import layout
from pipeline.findings import BuildError, counted, listed, unknown
from pipeline.games.base import AssetFiles
from pipeline.names import file_name
from pipeline.scene.catalogue import Kind as AssetKind
from pipeline.scene.catalogue import Level
from pipeline.tasks import level_settings
from pipeline.tasks.level_settings import not_offered
from pipeline.tasks.workspace import Workspace


class Subjects(Struct, frozen=True):
    offered: Callable[[Workspace], Mapping[str, str]]
    """Every name, with a title for `doit list`."""
    find: Callable[[Workspace, str], list[str]]
    """The names that a typed one means. An empty one means all."""
    stage: Callable[[Workspace, str], str] = lambda ws, subject: ""
    """The stage that a subject is made from, if any."""
    file_name: Callable[[str], str] = file_name
    """A subject as a part of a path."""
    has_levels: bool = False

    def default(self, ws: Workspace) -> list[str]:
        """All of them. Only levels must be there."""
        return self.find(ws, "") if self.has_levels else list(self.offered(ws))


def find_levels(ws: Workspace, name: str) -> list[Level]:
    """Those that `name` means and whose files are there. No name means all."""
    _ = ws.level_settings  # A mistake in them is an error whichever level is built.
    if not name:
        if not ws.default_levels:
            raise _no_levels(ws)
        return ws.default_levels
    found = ws.levels_called(name) or [
        level
        for level in ws.levels.values()
        if any(fnmatchcase(own.lower(), name) for own in (level.id, level.stage, level.name))
    ]
    if not found:
        raise ws.unknown_level(name)
    for level in found:
        if level.stage not in ws.game.stages:
            lacking = ws.game.catalogue.missing[level.stage]
            raise BuildError(f"Level {level.id} ({level.name}) cannot be built from {ws.settings.raw}. {lacking}")
    return found


def _no_levels(ws: Workspace) -> BuildError:
    catalogue = ws.game.catalogue
    found = [counted(len(ws.game.models), "model")]
    if catalogue.levels:
        found.append(f"{counted(len(catalogue.levels), 'level')} whose files are not all there")
    message = f"There is no level to build. Looked for {ws.game.level_files}. Found {', and '.join(found)}."
    # Of a stage that is partly there, the words are longer and say more.
    examples = [
        f"For {stage}: {words}"
        for stage, words in sorted(catalogue.missing.items(), key=lambda pair: -len(pair[1]))[:1]
    ]
    return BuildError(" ".join([message, *examples]), ws.settings.raw)


def _level_ids(ws: Workspace, name: str) -> list[str]:
    found = find_levels(ws, name)
    if name and "*" not in name:
        for level in found:
            settings = level_settings.resolve(ws, level, ws.config.variables)
            if settings.refused_mode:
                raise not_offered(level, settings.refused_mode, *ws.config.place("mode"))
            about = ", ".join(filter(None, [level.stage, settings.options.mode]))
            ws.notes.append(f"Level {level.id} is {level.name} ({about}).")
    else:
        _note_levels_left_out(ws, found)
    return [level.id for level in found]


def _note_levels_left_out(ws: Workspace, found: list[Level]) -> None:
    if absent := [level.id for level in ws.game.catalogue.levels if level.stage not in ws.game.stages]:
        ws.notes.append(f"Levels without files, left out: {listed(absent, 30)}.")
    ws.warnings += ws.game.catalogue.findings
    refusing = []
    for level in found:
        with suppress(BuildError):  # That fails the one level, when it is planned.
            refusing += [level.id] if level_settings.resolve(ws, level, ws.config.variables).refused_mode else []
    if refusing:
        mode = ws.config.variables.get("mode") or ws.settings.mode
        ws.notes.append(f"Levels that do not offer {mode}, built in their default mode: {listed(refusing, 30)}.")


def _matching(kind: str, name: str, names: Iterable[str]) -> list[str]:
    names = list(names)
    found = [name] if name in names else [other for other in names if not name or fnmatchcase(other, name)]
    if not name and not found:
        raise BuildError(f"The game has no {kind}s.")
    if not found:
        raise unknown(kind, name, names)
    return found


def _image_paths(ws: Workspace, name: str) -> list[str]:
    known, name = ws.images, name.replace("\\", "/")
    if name in known:
        return [name]
    if (unlisted := f"{name.partition('/')[0]}/*") in known:
        return [unlisted]
    if "/" in name:
        return _matching("texture", name, known)
    wanted = set(_matching("texture", name, {path.rpartition("/")[2] for path in known}))
    return [path for path in known if path.rpartition("/")[2] in wanted]


def packed_asset(ws: Workspace, subject: str) -> AssetFiles | None:
    """For a subject such as model/bbox01."""
    kind, _, name = subject.partition("/")
    return ws.game.assets(msgspec.convert(kind, AssetKind)).get(name) if kind in layout.PACKED_ASSETS else None


def _packable(ws: Workspace) -> dict[str, str]:
    kinds = msgspec.convert(layout.PACKED_ASSETS, list[AssetKind])
    return {**LEVELS.offered(ws), **{f"{kind}/{name}": "" for kind in kinds for name in ws.game.assets(kind)}}


def _pack_subjects(ws: Workspace, name: str) -> list[str]:
    kind, slash, rest = name.replace("\\", "/").partition("/")
    if slash and (kind := kind.removesuffix("s")) in layout.PACKED_ASSETS:
        return [f"{kind}/{found}" for found in _matching(kind, rest, ws.game.assets(msgspec.convert(kind, AssetKind)))]
    for kind in layout.PACKED_ASSETS if name and not ws.levels_called(name) else ():
        if packed_asset(ws, f"{kind}/{name}"):
            raise BuildError(f'There is no level "{name}". Did you mean "pack:{kind}/{name}"?')
    return _level_ids(ws, name)


def _stage_of_level(ws: Workspace, subject: str) -> str:
    return ws.levels[subject].stage if subject in ws.levels else ""


def _only_one(ws: Workspace, name: str) -> list[str]:
    if name:
        raise BuildError(f'This task takes no name. Leave out ":{name}".')
    return [""]


def assets_of(kind: AssetKind) -> Subjects:
    return Subjects(
        lambda ws: dict.fromkeys(ws.game.assets(kind), ""),
        lambda ws, name: _matching(kind, name, ws.game.assets(kind)),
        lambda ws, name: name if kind == "stage" else "",
    )


LEVELS = Subjects(
    lambda ws: {level.id: level.name for level in ws.levels.values()}, _level_ids, _stage_of_level, has_levels=True
)
PACKABLE = Subjects(
    _packable, _pack_subjects, _stage_of_level, lambda subject: layout.pack(subject).partition("/")[2], True
)
IMAGES = Subjects(
    lambda ws: dict.fromkeys(ws.images, ""),
    _image_paths,
    file_name=lambda path: "/".join(map(file_name, path.split("/"))),
)
ONLY_ONE = Subjects(lambda ws: {"": ""}, _only_one)
