"""`doit nightly`: everything from nothing, checked, and compared with the incremental build."""

import filecmp
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from msgspec import structs

from pipeline import layout
from pipeline.commands import console, driver, progress
from pipeline.commands.base import FAILED, PipelineCommand
from pipeline.commands.run import WORKERS, run_options
from pipeline.engine.build import Build
from pipeline.engine.inventory import Inventory, Product
from pipeline.engine.storage import write_whole, writing
from pipeline.export import references
from pipeline.findings import counted
from pipeline.settings.loading import Config
from pipeline.tasks import guards, opening, workspace
from pipeline.tasks.kinds import KINDS
from pipeline.tasks.requests import request_for
from pipeline.tasks.update import Update

_EVERYTHING = ("report", *KINDS["report"].includes)


@dataclass
class _Case:
    suite: str
    name: str
    failure: str = ""


class Nightly(PipelineCommand):
    doc_purpose = "build every level and model from nothing, check the result, and write a JUnit report"
    doc_usage = "[junit=FILE]"
    cmd_options = (WORKERS,)

    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        self.refuse_words(words)
        results, options = os.path.join(config.settings.build, layout.NIGHTLY), run_options(params)
        junit = config.variable("junit", str, os.path.join(results, "junit.xml"))
        guards.keep_out_of_the_game(config, "junit", junit)
        # The lock keeps the incremental build still while it is compared.
        with (
            opening.opened(config, on_wait=lambda: driver.announce_wait(config), words=["report"]) as ws,
            tempfile.TemporaryDirectory(prefix="meteor-pipeline-") as scratch,
        ):
            guards.guard_raw(ws)
            clean = structs.replace(config, settings=structs.replace(config.settings, build=scratch, cache=None))
            with opening.build_directory(clean, lambda: None) as empty:  # So that its index has the same maps.
                maps = {
                    name: Product(p.request)
                    for name, p in ws.build.inventory.products.items()
                    if "map" in p.request.choices
                }
                empty.publish(Inventory(maps), {})
            result = driver.build(clean, ["report"], options, progress.reporter())
            driver.summarise(result, options)
            built = sorted(path.relative_to(scratch).as_posix() for path in Path(scratch).rglob("*") if path.is_file())
            built = [path for path in built if not layout.is_state(path)]
            cases = [*_tasks(result), *_references(Path(scratch), built), *_comparison(ws, Path(scratch), built)]
            files = {"junit.xml": _junit(cases, [str(warning) for warning in result.warnings])}
            if "junit" in config.variables:
                with writing(junit):
                    write_whole(junit, files.pop("junit.xml"))
            if layout.REPORT in built:
                files["report.html"] = Path(scratch, layout.REPORT).read_bytes()
            _publish(ws.build, files)
            for note in driver.rescue_notes(ws.build, config):
                console.say(note)
        failures = [case for case in cases if case.failure]
        for case in failures:
            if case.suite != "build":
                console.complain(f"error: {case.name}: {case.failure}")
        console.say(f"Nightly: {counted(len(cases), 'check')}, {len(failures)} failed. The JUnit report is {junit}.")
        return FAILED if failures else 0


def _publish(build: Build, files: dict[str, bytes]) -> None:
    """In place of last night's."""
    old, stored = build.inventory, {}
    owned = {path: digest for path, digest in old.owned.items() if not path.startswith(f"{layout.NIGHTLY}/")}
    for name, data in files.items():
        with writing(build.folder):
            output = build.worker.store(data)
        owned[f"{layout.NIGHTLY}/{name}"], stored[f"{layout.NIGHTLY}/{name}"] = output.digest, output.file
    products = old.products | {layout.NIGHTLY: Product(request_for(layout.NIGHTLY, "", {}), list(stored))}
    build.publish(structs.replace(old, products=products, owned=owned), stored)


def _tasks(result: driver.Result) -> Iterator[_Case]:
    tally = result.tally
    failures = {name: str(error) for name, error in zip(tally.failed, tally.errors, strict=True)}
    failures |= {step.name: "Something that it needs has failed." for step in tally.blocked}
    for step in sorted(tally.visited, key=lambda step: step.name):
        if step.name in tally.failed or step.kind in (*_EVERYTHING, "index"):
            yield _Case("build", step.name, failures.get(step.name, ""))
    if result.strict:
        yield _Case("build", "strict", "\n".join(map(str, result.warnings)))


def _references(scratch: Path, built: list[str]) -> Iterator[_Case]:
    for path in built:
        if path.endswith((".gltf", ".json")):
            yield _Case("references", path, "; ".join(references.broken(scratch / path)))


def _comparison(ws: workspace.Workspace, scratch: Path, built: list[str]) -> Iterator[_Case]:
    """Of the files that the incremental build has written: it may hold only some levels."""
    incremental, journal = Path(ws.build.folder), ws.build.journal
    owned = ws.build.inventory.owned
    forecasts = Update(ws, ["report"]).forecast() if owned else {}
    verdicts = {
        path: f
        for step, f in forecasts.items()
        if step.name in journal.records
        for path in journal.records[step.name].outputs
    }
    for path in built:
        own = incremental / path
        if path in owned:
            case = _Case("incremental", path)
            if not own.is_file() or not filecmp.cmp(scratch / path, own, shallow=False):
                causes = "; ".join(verdicts[path].causes) if path in verdicts else "it is not on record"
                reason = (
                    f"It is out of date, since {causes}. Run `doit report`."
                    if causes
                    else "It is wrongly recorded as up to date: please report this."
                )
                case.failure = f"The incremental build differs from a clean one. {reason}"
            yield case


def _junit(cases: list[_Case], warnings: list[str]) -> bytes:
    def counts(among: list[_Case]) -> dict[str, str]:
        return {"tests": str(len(among)), "failures": str(sum(bool(case.failure) for case in among))}

    root = ElementTree.Element("testsuites", counts(cases), name="nightly")
    for name in dict.fromkeys(case.suite for case in cases):
        members = [case for case in cases if case.suite == name]
        suite = ElementTree.SubElement(root, "testsuite", counts(members), name=name)
        for case in members:
            element = ElementTree.SubElement(suite, "testcase", classname=name, name=console.plain(case.name))
            if case.failure:
                ElementTree.SubElement(element, "failure", message=console.plain(case.failure))
        if name == "build":
            ElementTree.SubElement(suite, "system-out").text = console.plain("\n".join(warnings))
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return document
