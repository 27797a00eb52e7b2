"""A build has a result, which this module puts into words."""

import os
from collections.abc import Iterator

from msgspec import Struct

from pipeline import layout
from pipeline.commands import console
from pipeline.commands.runner import RunOptions, Tally
from pipeline.engine.build import Build
from pipeline.findings import Finding
from pipeline.phrases import NOTHING, Phrase, counted, listed, phrase, sentences, verbatim
from pipeline.requests import remarks
from pipeline.requests.kinds import KINDS
from pipeline.settings.loading import Config
from pipeline.steps.inputs import Inputs
from pipeline.update.update import Outcome, Update

_MOST_FILES_POINTED_OUT = 30
_MOST_RESCUES_LISTED = 8


class Result(Struct):
    tally: Tally
    strict: bool
    warnings: list[Finding] = []
    notes: list[Phrase] = []
    in_use: list[Phrase] = []
    """This list holds the line that names the typed settings, if any were typed."""
    unchanged: list[Phrase] = []
    """These lines say why some products stay as they were, and what the user can do about that."""
    removed: list[str] = []
    published: bool = False
    """This is true if any file changed."""
    asked: list[str] = []
    """These are the names of the requests."""
    seconds: float = 0

    @property
    def succeeded(self) -> bool:
        return not (self.tally.errors or self.unchanged or (self.strict and self.warnings))


def reasons_for_old_files(update: Update, outcome: Outcome) -> list[Phrase]:
    reasons = []
    if outcome.failed:
        reasons.append(
            phrase(
                "These could not be built, so their files were not changed: {failed}.", failed=listed(outcome.failed)
            )
        )
    waiting: dict[tuple[str, str], list[str]] = {}
    for name, reason in outcome.held.items():
        waiting.setdefault(reason, []).append(name)
    for (path, holder), names in waiting.items():
        reasons.append(
            phrase(
                "These were kept as they were, since {holder} needs the old {path}: {names}.",
                holder=holder,
                path=path,
                names=listed(names),
            )
        )
        if holder in outcome.away:
            reasons.append(
                phrase(
                    "The source of {holder} is gone. A build with no task removes it, as does `clean {holder}`.",
                    holder=holder,
                )
            )
    return [*reasons, *remarks.on_failures(update.graph.inputs, update.asked, outcome.failed)]


def files_to_open(update: Update, outcome: Outcome, inputs: Inputs) -> Iterator[Phrase]:
    found: dict[str, dict[str, str]] = {}
    for request in update.asked.requests:
        endings, built = KINDS[request.kind].file_to_open, outcome.accepted.get(request.name)
        if built and (paths := [path for path in built.digests if path.endswith(endings)]):
            path = os.path.normpath(f"{inputs.settings.build}/{min(paths, key=len)}")
            found.setdefault(request.kind, {})[request.name] = path
        if built and (advice := KINDS[request.kind].advice):
            yield advice(inputs, request.subject, list(built.digests))
    for kind, files in found.items():
        if len(files) > _MOST_FILES_POINTED_OUT:
            yield phrase(
                "{count:,} outputs of {kind} are in {folder}.",
                count=len(files),
                kind=kind,
                folder=os.path.commonpath(list(files.values())),
            )
        else:
            yield from (phrase("{name} is in {path}.", name=name, path=path) for name, path in files.items())


def rescue_notes(build: Build, config: Config) -> list[Phrase]:
    folder, rescued = config.settings.build, build.publisher.rescued
    if len(rescued) > _MOST_RESCUES_LISTED:
        where = os.path.join(folder, layout.RESCUED)
        return [
            phrase(
                "{count:,} files were not as the pipeline wrote them, and were moved to {where}: {rescued}.",
                count=len(rescued),
                where=where,
                rescued=listed(rescued),
            )
        ]
    return [
        phrase(
            "{path} was not as the pipeline wrote it, and was moved to {place}.",
            path=path,
            place=os.path.normpath(f"{folder}/{place}"),
        )
        for path, place in rescued.items()
    ]


def summarise(result: Result, options: RunOptions) -> None:
    tally = result.tally
    for note in dict.fromkeys([*result.in_use, *result.notes]):
        console.say(note)
    for traceback in tally.tracebacks if options.verbose else ():
        console.complain(verbatim(traceback))
    console.show(result.warnings + tally.errors)
    for reason in result.unchanged:
        console.complain(reason)
    if result.strict and result.warnings:
        console.complain(
            phrase(
                "error: There are warnings, and strict=1. Correct them, or list their [labels] in the setting `accept`."
            )
        )
    counts = [
        phrase("{count:,} ran", count=len(tally.ran)),
        phrase("{count:,} came from the cache", count=len(tally.restored)) if tally.restored else NOTHING,
        phrase("{count:,} up to date", count=tally.fresh) if tally.fresh else NOTHING,
        phrase("{count:,} failed", count=len(tally.failed)) if tally.failed else NOTHING,
    ]
    tasks = phrase("Tasks: {counts}, in {seconds:.2f} s.", counts=listed(filter(None, counts)), seconds=result.seconds)
    warnings = counted(len(result.warnings), "{count:,} warning.", "{count:,} warnings.")
    removed = counted(len(result.removed), "Removed {count:,} old file.", "Removed {count:,} old files.")
    console.say(sentences(tasks, warnings if result.warnings else NOTHING, removed if result.removed else NOTHING))
