"""Opening the build directory and the game."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from pipeline import layout
from pipeline.engine.build import Build, is_half_published, locked
from pipeline.engine.inventory import Inventory, unescaped
from pipeline.findings import BuildError, misread
from pipeline.io.sources import Reader, Roots, Source
from pipeline.settings.loading import Config
from pipeline.tasks import goals, recovery
from pipeline.tasks.guards import keep_out_of_the_game
from pipeline.tasks.kinds import KINDS, OUTPUT_ROOTS
from pipeline.tasks.requests import split
from pipeline.tasks.workspace import Workspace, map_name


@contextmanager
def build_directory(config: Config, on_wait: Callable[[], None] | None = None) -> Iterator[Build]:
    """With `on_wait`, it is locked and may be changed. Without, only a publication that was cut short is finished."""
    settings = config.settings
    roots: Roots = {"raw": os.path.abspath(settings.raw), "build": os.path.abspath(settings.build)}
    with closing(Reader(roots)) as reader, ExitStack() as stack:
        if on_wait or is_half_published(roots["build"]):
            keep_out_of_the_game(config, "build", settings.build, (*OUTPUT_ROOTS, layout.STATE, layout.RESCUED))
            if settings.cache:
                keep_out_of_the_game(config, "cache", settings.cache)
            cache = settings.cache and os.path.abspath(settings.cache)
            build = stack.enter_context(locked(reader, OUTPUT_ROOTS, cache, on_wait or (lambda: None)))
        if not on_wait:
            stack.close()
            build = Build(reader, OUTPUT_ROOTS)
        recovery.recover(build, save=on_wait is not None)
        yield build


@contextmanager
def opened(
    config: Config, on_wait: Callable[[], None] | None = None, words: list[str] | None = None
) -> Iterator[Workspace]:
    """`words` are the tasks that will be built, if any."""
    require_sources(config)
    with build_directory(config, on_wait) as build:
        yield workspace_for(config, build, words)


def require_sources(config: Config) -> None:
    raw = config.settings.raw
    if os.path.isfile(raw):
        raise BuildError("This is a file. Point raw= at the game's folder.", raw)
    if not os.path.isdir(raw):
        if "raw" not in config.variables and not os.path.exists(config.file):
            raise BuildError(f"This folder has no {config.file}. Go to your workspace, or point raw= at the game.")
        raise BuildError(f"There is no such folder. {misread(raw) or 'Point raw= at the game.'}", raw)
    for folder in config.settings.mod:
        if not os.path.isdir(folder):
            raise BuildError(
                "There is no such folder. Point mod= at a folder that is laid out like the game's.", folder
            )
    if path := config.variables.get("map"):
        if not os.path.isfile(path):
            raise BuildError("There is no such file. Point map= at a map.", path)
        if map_name(path).isdigit():
            raise BuildError("A map builds under its file's name, and a number means a level. Rename it.", path)


def workspace_for(config: Config, build: Build, words: list[str] | None = None) -> Workspace:
    """The game has the map that is named now, and those that earlier outputs were made from."""
    typed = _maps(filter(None, [config.variables.get("map")]))
    remembered = _maps(remembered_maps(build.inventory))
    if remembered and words is not None:
        # A map may stand in for one of the game's own levels, but not when that level is asked for without it.
        plain = Workspace(config, build, typed)
        for word in words or ["level"]:
            with suppress(BuildError):
                for request in goals.requests_of(plain, *split(word)):
                    remembered.pop(KINDS[request.kind].subjects.stage(plain, request.subject), None)
    return Workspace(config, build, remembered | typed)


def remembered_maps(known: Inventory) -> list[str]:
    choices = (product.request.choices for product in known.products.values())
    return [unescaped(own["map"]) for own in choices if "map" in own]


def _maps(paths: Iterable[str]) -> dict[str, Source]:
    return {
        map_name(path): Source("map", os.path.basename(path), stored_at=os.path.abspath(path))
        for path in paths
        if os.path.isfile(path)
    }
