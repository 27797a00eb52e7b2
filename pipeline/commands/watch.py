"""This module runs `doit watch` and `doit view`."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode

from msgspec import Meta, structs

from pipeline.commands import console, driver, results
from pipeline.commands.base import PipelineCommand
from pipeline.commands.run import WORKERS, run_options
from pipeline.commands.viewing import Viewing
from pipeline.engine.kept_pool import KeptPool
from pipeline.findings import BuildError
from pipeline.io.watching import Watched, changes
from pipeline.names import map_name
from pipeline.phrases import phrase
from pipeline.requests import asking, maps
from pipeline.requests.asking import Words
from pipeline.requests.kinds import OUTPUT_ROOTS, type_of
from pipeline.settings import loading as configuration
from pipeline.settings.loading import Config
from pipeline.update import opening
from pipeline.viewer.contents import SHOWN_KINDS

_PRELOAD = "pipeline.steps.preload"


def _sources(config: Config) -> Watched:
    with opening.opened(config, needs_game=False) as inputs:
        earlier, config = maps.remembered(inputs.build.inventory, inputs.build.folder), inputs.config
    files = config.file.path, config.settings.table, *maps.typed(config), *earlier
    trees = tuple(Path(folder).resolve() for folder in (config.settings.raw, *config.settings.mod))
    return Watched(
        trees, frozenset(Path(path).resolve() for path in files if path), Path(config.settings.build).resolve()
    )


def _keep_building(
    config: Config, build: Callable[[Config], None], on_refusal: Callable[[BuildError], None] = lambda error: None
) -> Iterator[Config]:
    """Builds now and after every change, and yields the settings each time.

    A refusal ends the command only if it comes from the first build.
    """
    with opening.opened(config) as inputs:
        _ = inputs.game
    watched, is_first = _sources(config), True
    while True:
        for _change in changes(watched):
            try:
                config = configuration.load(config.variables)
                build(config)
            except BuildError as error:
                if is_first:
                    raise
                console.show([error.finding])
                on_refusal(error)
            console.say(phrase("Watching for changes. Ctrl-C stops."))
            yield config
            before, is_first = watched, False
            with suppress(BuildError):  # The build has just reported the same error.
                watched = _sources(config)
            if watched != before:
                break


class Watch(PipelineCommand):
    doc_usage = "[TASK ...]"
    cmd_options = (WORKERS,)

    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        def build(config: Config) -> None:
            results.summarise(driver.build(config, Words(words), options, pool_for=workers.lend), options)

        options = structs.replace(run_options(params), visits_every_step=True)
        with closing(KeptPool(_PRELOAD)) as workers:
            for _ in _keep_building(config, build):
                pass
        return 0


class View(PipelineCommand):
    doc_usage = "[TASK ...] [port=N] [browser=0] [three=FOLDER|ARCHIVE|ADDRESS]"
    cmd_options = (WORKERS,)

    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        import webbrowser

        from pipeline.viewer import server, three

        port = config.variable("port", Annotated[int, Meta(ge=0, le=65535)], 0)
        browser, (shown, first) = config.variable("browser", bool, True), what_to_show(config, words)
        # The server serves this folder, even if the settings later name another.
        config.variables["build"] = folder = config.settings.build
        library, workers = three.locate(opening.with_remembered(config).settings.three), KeptPool(_PRELOAD)
        viewing = Viewing(shown, run_options(params), workers.lend)
        with closing(workers), server.serving(folder, OUTPUT_ROOTS, library, viewing.status, port) as address:
            address += f"#{urlencode(first)}" if first else ""
            for number, latest in enumerate(_keep_building(config, viewing.build, viewing.refuse)):
                if number == 0:
                    console.say(phrase("The viewer is at {address}", address=address))
                    if browser:
                        webbrowser.open(address)
                viewing.check(latest)
        return 0


def what_to_show(config: Config, words: list[str]) -> tuple[Words, dict[str, str]]:
    """Returns the tasks to build, and the kind and name of what the page opens with, if the command names one."""
    with opening.opened(config) as inputs:
        requests = asking.ask(inputs, Words(words)).requests if words else []
        of_map = [level.id for path in maps.typed(config) for level in inputs.levels.called(map_name(path))]
    # A pack or a probe is seen through its level.
    levels = [request.subject for request in requests if type_of(request) == "level"]
    named = [{request.kind: request.subject} for request in requests if request.kind in SHOWN_KINDS]
    implied = ([f"level:{level}" for level in levels] or ["level"]) if words and not named else []
    return Words(words, implied), next(iter([*named, *({"level": level} for level in levels + of_map)]), {})
