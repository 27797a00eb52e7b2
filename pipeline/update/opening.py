"""This module opens the build directory and the game."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from pipeline import layout
from pipeline.engine import requests_file
from pipeline.engine.build import Build, is_half_published
from pipeline.engine.inventory import Inventory
from pipeline.engine.locking import locked
from pipeline.engine.storage import writing
from pipeline.findings import BuildError, misread
from pipeline.io.sources import Reader, Source
from pipeline.phrases import Phrase, lines, phrase
from pipeline.requests import asking, choosing, lasting, maps
from pipeline.requests.asking import Words
from pipeline.requests.kinds import OUTPUT_ROOTS
from pipeline.settings.loading import Config
from pipeline.steps.inputs import Inputs
from pipeline.update import format_1
from pipeline.update.guards import keep_out_of_the_game


def read_inventory(folder: str) -> Inventory:
    return requests_file.read_inventory(folder) or format_1.read_inventory(folder) or Inventory()


def with_remembered(typed: Config) -> Config:
    return lasting.with_remembered(typed, read_inventory(typed.settings.build))


@contextmanager
def opened(
    typed: Config, on_wait: Callable[[str], None] | None = None, words: Words | None = None, needs_game: bool = True
) -> Iterator[Inputs]:
    """Yields a command's inputs.

    With `on_wait`, the directory is locked and may be changed. `words` are the tasks that will be built, if any.
    """
    if needs_game and typed.variables.keys().isdisjoint(lasting.OF_THE_GAME) and _is_new(typed.settings.build):
        lasting.refuse_an_unclear_game(typed, read_inventory(typed.file.settings.build))
    while True:
        known = read_inventory(typed.settings.build)
        config = lasting.with_remembered(typed, known)
        if needs_game:
            require_sources(config)
        with _build_directory(config, on_wait) as build:
            if (build.inventory.settings, build.inventory.raw) != (known.settings, known.raw):
                continue  # Another command has changed what is remembered, while this one waited.
            try:
                yield Inputs(config, build, _maps_for(config, build, words))
            except BuildError as error:
                raise _with_settings_in_use(error, config) from None
            return


def _is_new(folder: str) -> bool:
    return not any(os.path.exists(f"{folder}/{name}") for name in (layout.STATE, layout.REQUESTS))


@contextmanager
def _build_directory(config: Config, on_wait: Callable[[str], None] | None) -> Iterator[Build]:
    """Opens the build directory. Without `on_wait`, it changes nothing but to finish an interrupted publication."""
    settings, folder = config.settings, os.path.abspath(config.settings.build)
    with closing(Reader({"raw": os.path.abspath(settings.raw), "build": folder})) as reader, ExitStack() as stack:
        if on_wait or is_half_published(folder):
            keep_out_of_the_game(config, "build", settings.build, (*OUTPUT_ROOTS, layout.STATE, layout.RESCUED))
            if settings.cache:
                keep_out_of_the_game(config, "cache", settings.cache)
            stack.enter_context(locked(folder, lambda: on_wait(settings.build) if on_wait else None))
            cache = settings.cache and os.path.abspath(settings.cache)
            with writing(folder):
                build = Build(reader, OUTPUT_ROOTS, read_inventory(folder), cache, writable=True)
            stack.callback(format_1.remove_state, folder)
            stack.enter_context(closing(build))
        if not on_wait:
            stack.close()
            build = Build(reader, OUTPUT_ROOTS, read_inventory(folder))
        yield build


def _with_settings_in_use(error: BuildError, config: Config) -> BuildError:
    found = error.finding
    parts = [found.message, *(lasting.in_use(config) if config.remembered else ())]
    return BuildError(lines(parts), found.file, found.line)


def require_sources(config: Config) -> None:
    def missing(name: str, folder: str, remedy: Phrase) -> BuildError:
        remedy = lasting.origin(config.settings.build, name) if name in config.remembered else remedy
        return BuildError(phrase("There is no such folder. {remedy}", remedy=remedy), folder)

    raw = config.settings.raw
    if os.path.isfile(raw):
        raise BuildError(phrase("This is a file. Point raw= at the game's folder."), raw)
    if not os.path.isdir(raw):
        if "raw" not in config.lasting and not os.path.exists(config.file.path):
            raise BuildError(
                phrase(
                    "This folder has no {path}. Go to your workspace, or point raw= at the game.", path=config.file.path
                )
            )
        raise missing("raw", raw, misread(raw) or phrase("Point raw= at the game."))
    for folder in config.settings.mod:
        if not os.path.isdir(folder):
            raise missing("mod", folder, phrase("Point mod= at a folder that is laid out like the game's."))
    maps.require_usable(config)


def _maps_for(config: Config, build: Build, words: Words | None) -> dict[str, Source]:
    """Returns the map that is typed now, and the maps that earlier outputs were made from."""
    typed = maps.as_stages(maps.typed(config))
    remembered = maps.as_stages(maps.remembered(build.inventory, build.folder))
    if remembered and words is not None:
        if config.variables.get("map") == "" and words.choices_go_to_all:
            return {}
        # A map may stand in for one of the game's own levels, but not when that level is named without it.
        plain = Inputs(config, build, typed)
        for word in words.named:
            with suppress(BuildError):
                for request in asking.requests_of(plain, word):
                    remembered.pop(choosing.stage_of(plain, request), None)
    return remembered | typed
