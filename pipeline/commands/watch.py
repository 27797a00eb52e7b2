"""`doit watch` and `doit view`."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from msgspec import Meta

from pipeline.commands import console, driver
from pipeline.commands.base import PipelineCommand
from pipeline.commands.run import WORKERS, run_options
from pipeline.commands.runner import RunOptions
from pipeline.findings import BuildError, said_once
from pipeline.settings import loading as configuration
from pipeline.settings.loading import Config
from pipeline.tasks import goals, opening
from pipeline.tasks.kinds import OUTPUT_ROOTS
from pipeline.viewer import server

_QUIET_MILLISECONDS = 120
"""An editor saves in several writes. A build starts once they have paused for this long."""


def _sources(config: Config) -> tuple[Path, ...]:
    paths = (config.settings.raw, config.file, config.variables.get("map"))
    return tuple(Path(path).resolve() for path in paths if path)


def _changes(sources: tuple[Path, ...]) -> Iterator[None]:
    """Yields once it is watching, so that no edit during the first build is missed, and then after each change."""
    import watchfiles

    game, *files = sources

    def matters(_: object, changed: str) -> bool:
        path = Path(changed)
        return path in files or (path.is_relative_to(game) and path.suffix != ".meta")

    # Editors replace a file as they save it, so its folder is watched.
    folders = {game, *(file.parent for file in files if file.parent.is_dir())}
    batches = watchfiles.watch(
        *folders,
        watch_filter=matters,
        step=_QUIET_MILLISECONDS,
        rust_timeout=_QUIET_MILLISECONDS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for number, changes in enumerate(batches):
        if changes or number == 0:
            yield


def keep_building(config: Config, words: list[str], options: RunOptions, status: server.Status) -> Iterator[None]:
    """Builds now and after every change, and yields after each build. Only the first may refuse to go on."""
    with opening.opened(config) as ws:
        _ = ws.game
    while True:
        watched = _sources(config)
        for _change in _changes(watched):
            status.building = True
            try:
                config = configuration.load(config.variables)
                result = driver.run(config, words, options)
                changed = bool(result.tally.ran or result.tally.restored or result.removed)
                status.errors = [console.plain(str(error)) for error in said_once(result.tally.errors)]
            except BuildError as error:
                if not status.generation:
                    raise
                console.complain(f"error: {error}")
                changed, status.errors = False, [str(error)]
            status.generation += changed or not status.generation
            status.building = False
            console.say("Watching for changes. Ctrl-C stops.")
            yield
            if _sources(config) != watched and os.path.isdir(config.settings.raw):
                break


class Watch(PipelineCommand):
    doc_purpose = "build, and build again whenever the game's files or the settings change"
    doc_usage = "[TASK ...]"
    cmd_options = (WORKERS,)

    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        for _ in keep_building(config, words, run_options(params), server.Status()):
            pass
        return 0


class View(PipelineCommand):
    doc_purpose = "build, watch, and show the levels in a browser"
    doc_usage = "[level:15] [port=N] [browser=0] [three=FOLDER]"
    cmd_options = (WORKERS,)

    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        import webbrowser

        port = config.variable("port", Annotated[int, Meta(ge=0, le=65535)], 0)
        browser, status = config.variable("browser", bool, True), server.Status()
        with opening.opened(config) as ws:
            named = [
                request.subject for request in goals.requests_for(ws, words) if words and request.subject in ws.levels
            ]
            named += [level.id for level in ws.map_levels]
        # The server keeps to this folder, whatever the settings come to say.
        config.variables["build"] = config.settings.build
        with server.serving(
            config.settings.build, OUTPUT_ROOTS, server.local_three(config.settings.three), status, port
        ) as address:
            address += f"#level={quote(named[0])}" if named else ""
            for number, _ in enumerate(keep_building(config, words, run_options(params), status)):
                if number == 0:
                    console.say(f"The viewer is at {address}")
                    if browser:
                        webbrowser.open(address)
        return 0
