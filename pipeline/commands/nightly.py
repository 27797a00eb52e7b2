"""`doit nightly` makes a clean build of everything, checks it, and compares it with the incremental build."""

import filecmp
import os
import tempfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from pipeline import layout
from pipeline.commands import console, driver, progress, results
from pipeline.commands.base import FAILED, PipelineCommand
from pipeline.commands.junit import Case, as_junit
from pipeline.commands.run import WORKERS, run_options
from pipeline.commands.runner import RunOptions
from pipeline.engine.build import Build
from pipeline.engine.inventory import Inventory, Product
from pipeline.engine.storage import read_or_nothing, write_whole, writing
from pipeline.export import references
from pipeline.export.report.cards import Night, Report
from pipeline.findings import BuildError
from pipeline.phrases import NOTHING, Phrase, clauses, counted, lines, phrase, sentences
from pipeline.program import program
from pipeline.requests import lasting, paths
from pipeline.requests.asking import Words
from pipeline.requests.kinds import KINDS
from pipeline.requests.words import request_for
from pipeline.settings import loading
from pipeline.settings.loading import Config
from pipeline.steps.inputs import Inputs
from pipeline.update import guards, opening
from pipeline.update.update import Update

_REPORT = Words(["report"])
_EVERYTHING = ("report", *KINDS["report"].includes)


class _Result(Struct):
    cases: list[Case] = []
    warnings: list[str] = []
    page: str = ""
    """The page is the clean build's report. It is empty if that build did not write a report."""


class Nightly(PipelineCommand):
    doc_usage = "[junit=FILE]"
    cmd_options = (WORKERS,)

    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        self.refuse_words(words)
        folder, options = os.path.join(config.settings.build, layout.NIGHTLY), run_options(params)
        junit = config.variable("junit", str, os.path.join(folder, "junit.xml"))
        # The lock keeps the incremental build from changing while it is compared.
        with opening.opened(config, driver.announce_wait, _REPORT, needs_game=False) as inputs:
            config, build = inputs.config, inputs.build
            guards.keep_out_of_the_game(config, "junit", junit)
            driver.show_remembered(config)
            try:
                result = _check(inputs, options)
            except BuildError as error:  # The last run's report of success must be replaced.
                _write(config, build, junit, _Result([Case("build", "start", error.finding.words)]))
                raise
            _write(config, build, junit, result)
        failures = [case for case in result.cases if case.failure]
        for case in failures:
            if case.suite != "build":
                console.complain(console.as_error(phrase("{place}: {text}", place=case.name, text=case.failure)))
        console.say(phrase("The report is {names}.", names=os.path.join(folder, "report.html")))
        console.say(
            phrase(
                "Nightly: {checks}, {count} failed. The JUnit report is {junit}.",
                checks=counted(len(result.cases), "{count:,} check", "{count:,} checks"),
                count=len(failures),
                junit=junit,
            )
        )
        return FAILED if failures else 0


def _check(inputs: Inputs, options: RunOptions) -> _Result:
    opening.require_sources(inputs.config)
    guards.refuse_a_folder_too_deep(inputs)
    inputs.levels.find("")
    with tempfile.TemporaryDirectory(prefix="meteor-pipeline-") as scratch:
        clean = loading.load(inputs.config.variables | {"build": scratch, "cache": ""})
        with opening.opened(clean, driver.announce_wait, needs_game=False) as empty:
            empty.build.publish(_remembered_for(scratch, inputs), {})
        result = driver.build(clean, _REPORT, options, progress.reporter())
        # The scratch folder is about to be deleted, and it had no old files to keep.
        result.notes, result.unchanged = [note for note in result.notes if scratch not in str(note)], []
        results.summarise(result, options)
        built = _outputs(Path(scratch))
        cases = [*_tasks(result), *_references(Path(scratch), built), *_comparison(inputs, Path(scratch), built)]
        page = read_or_nothing(os.path.join(scratch, layout.REPORT)).decode()
    return _Result(cases, [str(warning) for warning in result.warnings], page)


def _remembered_for(scratch: str, inputs: Inputs) -> Inventory:
    """Returns an inventory that gives the scratch directory the typed settings and the choices of the user's own."""
    config, products = inputs.config, {}
    for name, product in inputs.build.inventory.products.items():
        choices = dict(product.request.choices)
        if "map" in choices:
            choices["map"] = paths.stored(paths.restored(choices["map"], config.settings.build), scratch)
        if "map" in choices or product.request.kind in _EVERYTHING:
            products[name] = Product(structs.replace(product.request, choices=choices), level=product.level)
    elsewhere = structs.replace(config, settings=structs.replace(config.settings, build=scratch))
    return Inventory(products, settings=lasting.to_remember(elsewhere, Inventory()))


def _outputs(folder: Path) -> list[str]:
    tops = (top for top in folder.iterdir() if top.name not in (layout.STATE, layout.REQUESTS))
    files = (path for top in tops for path in (top, *top.rglob("*")) if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in files)


def _write(config: Config, build: Build, junit: str, result: _Result) -> None:
    from pipeline.export.report.page import page, with_night

    date = datetime.now().astimezone().isoformat(" ", "minutes")
    failures = [(console.plain(case.name), case.failure) for case in result.cases if case.failure]
    html = with_night(
        result.page or page(Report(""), build.worker.reader.read), Night(date, len(result.cases), failures)
    )
    files = {"report.html": html.encode(errors="replace"), "junit.xml": as_junit(result.cases, result.warnings)}
    if "junit" in config.variables:
        with writing(junit):
            write_whole(junit, files.pop("junit.xml"))
    _publish(build, files)
    for note in results.rescue_notes(build, config):
        console.say(note)


def _publish(build: Build, files: dict[str, bytes]) -> None:
    """Publishes the files in place of those of the last nightly run."""
    old, stored = build.inventory, {}
    owned = {path: digest for path, digest in old.owned.items() if not path.startswith(f"{layout.NIGHTLY}/")}
    for name, data in files.items():
        with writing(build.folder):
            output = build.worker.store(data)
        owned[f"{layout.NIGHTLY}/{name}"], stored[f"{layout.NIGHTLY}/{name}"] = output.digest, output.file
    products = old.products | {layout.NIGHTLY: Product(request_for(layout.NIGHTLY, "", {}), list(stored))}
    build.publish(structs.replace(old, products=products, owned=owned), stored)


def _tasks(result: results.Result) -> Iterator[Case]:
    tally = result.tally
    failures = {name: error.words for name, error in zip(tally.failed, tally.errors, strict=True)}
    failures |= {step.name: phrase("Something that it needs has failed.") for step in tally.blocked}
    for step in sorted(tally.visited, key=lambda step: step.name):
        if step.name in tally.failed or step.kind in (*_EVERYTHING, "index"):
            yield Case("build", step.name, failures.get(step.name, NOTHING))
    if result.strict:
        yield Case("build", "strict", lines(warning.words for warning in result.warnings))


def _references(scratch: Path, built: list[str]) -> Iterator[Case]:
    for path in built:
        if path.endswith((".gltf", ".json")):
            yield Case("references", path, clauses(references.broken(scratch / path)))


def _comparison(inputs: Inputs, scratch: Path, built: list[str]) -> Iterator[Case]:
    """Compares only the files that the incremental build has written, since that build may hold only some levels."""
    owned = [path for path in built if path in inputs.build.inventory.owned]
    _, differing, missing = filecmp.cmpfiles(scratch, inputs.build.folder, owned, shallow=False)
    reasons = _reasons(inputs, [*differing, *missing]) if differing or missing else {}
    return (Case("incremental", path, reasons.get(path, NOTHING)) for path in owned)


def _reasons(inputs: Inputs, files: list[str]) -> dict[str, Phrase]:
    """Returns the reason why each of `files` differs from the clean build's file."""
    records, forecasts = inputs.build.journal.records, Update(inputs, _REPORT).forecast()
    recorded = ((records[step.name], forecast) for step, forecast in forecasts.items() if step.name in records)
    causes = {path: clauses(forecast.causes) for record, forecast in recorded for path in record.outputs}

    def reason(cause: Phrase) -> Phrase:
        if cause:
            return phrase("It is out of date, since {cause}. Run `{program} report`.", cause=cause, program=program())
        return phrase("It is wrongly recorded as up to date: please report this.")

    differs = phrase("The incremental build differs from a clean one.")
    return {path: sentences(differs, reason(causes.get(path, phrase("it is not on record")))) for path in files}
