"""A forecast says what a build would do, without building anything."""

from typing import Literal

from msgspec import Struct

from pipeline.engine.build import Build
from pipeline.engine.steps import Done, Record, Step
from pipeline.findings import BuildError
from pipeline.phrases import Phrase, listed, phrase


class Forecast(Struct):
    verdict: Literal["fresh", "will run", "may run", "will fail"] = "fresh"
    causes: list[Phrase] = []


def forecast(build: Build, goals: list[Step], known: dict[Step, Forecast] | None = None) -> dict[Step, Forecast]:
    """Returns a forecast for every step that the goals are known to need. Each step comes after its needs.

    Plans are given the values from the last build.
    """
    forecasts = {} if known is None else known

    written_by: dict[str, Step] = {}

    def visit(step: Step) -> None:
        if step in forecasts:
            return
        try:
            while (needs := step.advance()) is not None:
                for need in needs:
                    visit(need)
                if any(need.done is None for need in needs):
                    break
        except BuildError as error:
            forecasts[step] = Forecast("will fail", [error.finding.words])
            return
        sources = step.work.sources.values() if step.work else ()
        writers = (written_by[source.path] for source in sources if source.digest and source.path in written_by)
        before = dict.fromkeys([*step.needs, *writers])
        stored: dict[str, str] = {}
        forecasts[step] = _judge(build, step, [need for need in before if forecasts[need].verdict != "fresh"], stored)
        record = build.journal.records.get(step.name)
        if step.plan is None and step.work is None:
            step.done = Done(Record(step.name))  # A group has nothing to remember.
        elif step.plan is None and record and build.is_current(record):
            # A value from another converter may no longer have the shape that plans expect.
            step.done = Done(record, stored)
            written_by.update(dict.fromkeys(record.outputs, step))

    for goal in goals:
        visit(goal)
    return forecasts


def _worded(kind: str, name: str) -> Phrase:
    wordings = {
        "new": phrase("it has not been built"),
        "converter": phrase("the converter changed"),
        "added": phrase("it now reads {file}", file=name),
        "argument": phrase("its {argument} changed", argument=name),
        "deleted": phrase("{file} is missing", file=name),
        "damaged": phrase("{file} is not what was written", file=name),
    }
    return wordings.get(kind) or phrase("{file} changed", file=name)


def _judge(build: Build, step: Step, stale_needs: list[Step], stored: dict[str, str]) -> Forecast:
    record = build.journal.records.get(step.name)
    if step.work:
        # A stale need may write the same bytes again, so a changed output of a need is not yet a cause.
        causes = [cause for cause in build.causes(step, stored) if not (stale_needs and cause[0] == "built")]
    elif step.plan and not step.is_group:
        causes = [("new", "")] if record is None else [] if build.is_current(record) else [("converter", "")]
    else:
        causes = []
    if any(kind == "added" for kind, _ in causes):
        causes = [cause for cause in causes if cause[0] != "argument"]
    if causes:
        return Forecast("will run", [_worded(kind, name) for kind, name in causes])
    if stale_needs:
        return Forecast("may run", [phrase("it follows {steps}", steps=listed((need.name for need in stale_needs), 3))])
    return Forecast()
