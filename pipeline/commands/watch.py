"""`doit watch` and `doit view`."""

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
from pipeline.io.watching import Watched, changes
from pipeline.settings import loading as configuration
from pipeline.settings.loading import Config
from pipeline.tasks import goals, opening
from pipeline.tasks.kinds import OUTPUT_ROOTS
from pipeline.viewer import server


def _sources(config: Config) -> Watched:
    with opening.build_directory(config) as build:
        files = (
            config.file,
            config.settings.table,
            config.variables.get("map"),
            *opening.remembered_maps(build.inventory),
        )
    trees = tuple(Path(folder).resolve() for folder in (config.settings.raw, *config.settings.mod))
    return Watched(
        trees, frozenset(Path(path).resolve() for path in files if path), Path(config.settings.build).resolve()
    )


def keep_building(config: Config, words: list[str], options: RunOptions, status: server.Status) -> Iterator[None]:
    """Builds now and after every change, and yields after each build. Only the first may refuse to go on."""
    with opening.opened(config) as ws:
        _ = ws.game
    while True:
        watched = _sources(config)
        for _change in changes(watched):
            status.building = True
            try:
                config = configuration.load(config.variables)
                result = driver.run(config, words, options)
                changed = result.published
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
            if _sources(config) != watched:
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
            named += [level.id for level in ws.default_levels if level.stage in ws.maps]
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
