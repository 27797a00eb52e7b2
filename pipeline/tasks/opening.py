"""Opening a workspace, after making sure that nothing will be written into the game."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pipeline import layout
from pipeline.engine.build import Build, locked
from pipeline.findings import BuildError
from pipeline.io.sources import Reader, Roots
from pipeline.settings.loading import Config
from pipeline.tasks.kinds import OUTPUT_ROOTS
from pipeline.tasks.workspace import Workspace


@contextmanager
def opened(config: Config, on_wait: Callable[[], None] | None = None) -> Iterator[Workspace]:
    """With `on_wait`, the build directory is locked and may be changed. Without, nothing is written."""
    settings = config.settings
    if not os.path.isdir(settings.raw):
        raise BuildError("There is no such folder. Point raw= at the game.", settings.raw)
    roots: Roots = {"raw": os.path.abspath(settings.raw), "build": os.path.abspath(settings.build)}
    if extra := config.variables.get("map"):
        if not os.path.isfile(extra):
            raise BuildError("There is no such file. Point map= at a map.", extra)
        roots["map"] = os.path.dirname(os.path.abspath(extra))
    with closing(Reader(roots)) as reader:
        if on_wait is None:
            yield Workspace(config, reader, Build(reader, OUTPUT_ROOTS))
            return
        keep_out_of_the_game(config, "build", settings.build, (*OUTPUT_ROOTS, layout.STATE))
        if settings.cache:
            keep_out_of_the_game(config, "cache", settings.cache)
        with locked(reader, OUTPUT_ROOTS, settings.cache and os.path.abspath(settings.cache), on_wait) as build:
            yield Workspace(config, reader, build)


def keep_out_of_the_game(config: Config, variable: str, path: str, folders: Iterable[str] = ()) -> None:
    """Refuse a place to write that is under raw=, or that has raw= under one of its `folders`."""
    if os.path.realpath(path) == os.path.realpath(config.file):
        raise BuildError(f"{variable}={path} would overwrite the settings. Choose another.")
    game, target = Path(os.path.realpath(config.settings.raw)), Path(os.path.realpath(path))
    written = [Path(os.path.realpath(target / folder)) for folder in folders]
    if any(is_within(place, game) for place in (target, *written)) or any(is_within(game, f) for f in written):
        raise BuildError(
            f"{variable}={path} would write into the game's files in {config.settings.raw}. Choose another."
        )


def is_within(path: Path, folder: Path) -> bool:
    """By identity, not by spelling: most users' disks are case-blind."""
    return folder.exists() and any(place.exists() and place.samefile(folder) for place in (path, *path.parents))
