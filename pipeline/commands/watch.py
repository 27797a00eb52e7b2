"""`doit watch` and `doit view`."""

from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode

from msgspec import Meta, structs

from pipeline.commands import console, driver
from pipeline.commands.base import PipelineCommand
from pipeline.commands.run import WORKERS, run_options
from pipeline.commands.runner import RunOptions
from pipeline.engine.kept_pool import KeptPool
from pipeline.findings import BuildError, said_once
from pipeline.io.watching import Watched, changes
from pipeline.names import map_name
from pipeline.requests import asking, maps
from pipeline.requests.asking import Words
from pipeline.requests.kinds import OUTPUT_ROOTS, type_of
from pipeline.settings import loading as configuration
from pipeline.settings.loading import Config
from pipeline.update import opening
from pipeline.viewer.status import SHOWN_KINDS, Status


def _sources(config: Config) -> Watched:
    with opening.opened(config, needs_game=False) as inputs:
        earlier, config = maps.remembered(inputs.build.inventory, inputs.build.folder), inputs.config
    files = config.file.path, config.settings.table, *maps.typed(config), *earlier
    trees = tuple(Path(folder).resolve() for folder in (config.settings.raw, *config.settings.mod))
    return Watched(
        trees, frozenset(Path(path).resolve() for path in files if path), Path(config.settings.build).resolve()
    )


def keep_building(config: Config, words: Words, options: RunOptions, status: Status) -> Iterator[None]:
    """Builds now and after every change, and yields after each build. Only the first may refuse to go on."""
    with opening.opened(config) as inputs:
        _ = inputs.game
    options = structs.replace(options, visits_every_step=True)  # The viewer offers what the steps have built.
    with closing(KeptPool("pipeline.steps.preload")) as workers:
        watched = _sources(config)
        while True:
            for _change in changes(watched):
                status.building = True
                try:
                    config = configuration.load(config.variables)
                    result = driver.build(config, words, options, pool_for=workers.lend)
                    driver.summarise(result, options)
                    _note(result, status, is_everything=not words)
                except BuildError as error:
                    if not status.generation:
                        raise
                    console.complain(f"error: {error}")
                    status.findings, status.kept, status.failed = [error.finding], [], True
                status.building = False
                console.say("Watching for changes. Ctrl-C stops.")
                yield
                before = watched
                with suppress(BuildError):  # The build has just reported the same error.
                    watched = _sources(config)
                if watched != before:
                    break


def _note(result: driver.Result, status: Status, is_everything: bool) -> None:
    offered = [step.name for step in result.tally.visited] if is_everything else result.asked
    status.findings = said_once(result.tally.errors + result.warnings)
    status.kept, status.failed, status.offered = result.unchanged, not result.succeeded, offered
    status.generation += result.published or not status.generation


class Watch(PipelineCommand):
    doc_purpose = "build, and build again whenever the game's files or the settings change"
    doc_usage = "[TASK ...]"
    cmd_options = (WORKERS,)

    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        for _ in keep_building(config, Words(words), run_options(params), Status()):
            pass
        return 0


class View(PipelineCommand):
    doc_purpose = "build, watch, and show levels, fighters, models or effects in a browser"
    doc_usage = "[TASK ...] [port=N] [browser=0] [three=FOLDER|ARCHIVE|ADDRESS]"
    cmd_options = (WORKERS,)

    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        import webbrowser

        from pipeline.viewer import server, three

        port = config.variable("port", Annotated[int, Meta(ge=0, le=65535)], 0)
        browser, status = config.variable("browser", bool, True), Status()
        shown, first = _what_to_show(config, words)
        # The server keeps to this folder, whatever the settings come to say.
        config.variables["build"] = config.settings.build
        with server.serving(
            config.settings.build,
            OUTPUT_ROOTS,
            three.locate(opening.with_remembered(config).settings.three),
            status,
            port,
        ) as address:
            address += f"#{urlencode(first)}" if first else ""
            for number, _ in enumerate(keep_building(config, shown, run_options(params), status)):
                if number == 0:
                    console.say(f"The viewer is at {address}")
                    if browser:
                        webbrowser.open(address)
        return 0


def _what_to_show(config: Config, words: list[str]) -> tuple[Words, dict[str, str]]:
    """Returns the tasks to build, and the kind and name of what the page opens with, if the command names one."""
    with opening.opened(config) as inputs:
        requests = asking.ask(inputs, Words(words)).requests if words else []
        of_map = [level.id for path in maps.typed(config) for level in inputs.levels.called(map_name(path))]
    # A pack or a probe is seen through its level.
    levels = [request.subject for request in requests if type_of(request) == "level"]
    named = [{request.kind: request.subject} for request in requests if request.kind in SHOWN_KINDS]
    implied = ([f"level:{level}" for level in levels] or ["level"]) if words and not named else []
    return Words(words, implied), next(iter([*named, *({"level": level} for level in levels + of_map)]), {})
