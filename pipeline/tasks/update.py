"""One command's change to the build directory. Afterwards each product is wholly the old one or wholly the new one."""

import os
from contextlib import suppress
from functools import cache

from xxhash import xxh3_64_hexdigest

from pipeline import layout
from pipeline.engine.forecast import Forecast, forecast
from pipeline.engine.holding import Candidate, held_back
from pipeline.engine.inventory import Inventory, Product, Request, escaped
from pipeline.engine.steps import Plan, Step, reachable
from pipeline.findings import BuildError
from pipeline.io.sources import Source
from pipeline.settings.schema import Settings
from pipeline.tasks import goals
from pipeline.tasks.guards import guard_raw
from pipeline.tasks.kinds import KINDS, is_of_level
from pipeline.tasks.requests import request_for
from pipeline.tasks.workspace import Workspace


class Update:
    def __init__(self, ws: Workspace, words: list[str]) -> None:
        self._ws, self._is_full = ws, not words
        self._old = ws.build.inventory
        self._basis = _basis(ws.settings)
        self._offered = cache(lambda kind: KINDS[kind].subjects.offered(ws))
        self._waiting = {name: p for name, p in self._old.products.items() if p.request.kind in KINDS}
        """The products that this command has not touched so far."""
        self._scheduled: dict[str, tuple[Request, Step]] = {}
        self._candidates: dict[str, Candidate] = {}
        self._gone: set[str] = set()
        """The products whose source is away."""
        guard_raw(ws)
        self.asked = goals.requests_for(ws, words)
        self.held: dict[str, tuple[str, str]] = {}
        """Each product that was built but not published, with a file that it shares and the product that needs it."""
        ws.asked = {request.name for request in self.asked}
        known = (*(product.request for product in self._waiting.values()), *self.asked)
        for kind in ("probe", "level"):  # Until a level is built, its probes' choices stand for its own.
            ws.level_choices |= {request.subject: request.choices for request in known if request.kind == kind}

    def step(self) -> Step:
        """Builds what was asked for, and then whatever refers to a file that this has changed."""

        def plan() -> Plan:
            first = self.first_steps()
            steps = [step for step in first if step.kind != "report"]
            while steps:
                yield steps
                steps = self._refresh_users_of(self._changed_files())
            if reports := [step for step in first if step.kind == "report"]:  # It says what became of all the others.
                others = {name: step for name, (_, step) in self._scheduled.items() if step not in reports}
                self._ws.unfinished = {name: step for name, step in others.items() if step.record is None}
                self._ws.held = self._outcome()[2]
                yield reports
            return None

        return Step("build", plan(), tolerates_failures=True)

    def first_steps(self) -> list[Step]:
        steps = self._schedule([*self.asked, request_for("index", "", {})])
        outdated = [p for p in self._waiting.values() if self._is_full or (p.files and p.basis != self._basis)]
        return steps + self._refresh(outdated)

    def forecast(self, known: dict[Step, Forecast] | None = None) -> dict[Step, Forecast]:
        forecasts = {} if known is None else known
        steps = self.first_steps()
        while steps:
            forecast(self._ws.build, steps, forecasts)
            stale = [step for step, expected in forecasts.items() if expected.verdict != "fresh"]
            records = (self._ws.build.journal.records.get(step.name) for step in stale)
            may_change = {path for record in records if record for path in record.outputs}
            for name, (request, step) in self._scheduled.items():
                if forecasts[step].verdict == "fresh" and not self._is_in_place(name, self._candidate(request, step)):
                    forecasts[step] = Forecast("will run", ["its files are built, but not yet in place"])
            steps = self._refresh_users_of(may_change | self._changed_files())
        return forecasts

    def publish(self, prune: bool) -> None:
        """`prune` removes the products whose source is away. Otherwise they stay for as long as they are whole."""
        old, (built, gone, self.held) = self._old, self._outcome()
        products, owned = dict(old.products), dict(old.owned)
        files: dict[str, str] = {}
        for name, new in built.items():
            if name not in self.held:
                products[name] = Product(self._scheduled[name][0], list(new.digests), self._basis)
                owned |= new.digests
                files |= new.stored
        for name in gone & old.products.keys():
            product = old.products[name]
            if prune or product.basis != self._basis or any(owned.get(f) != old.owned.get(f) for f in product.files):
                products[name] = Product(product.request)
        in_use = {path for product in products.values() for path in product.files}
        raw, typed = escaped(os.path.realpath(self._ws.settings.raw)), "raw" in self._ws.config.variables
        owned = {path: digest for path, digest in owned.items() if path in in_use}
        self._ws.build.publish(Inventory(products, owned, raw, typed), files)

    @property
    def asked_steps(self) -> list[Step]:
        return [self._scheduled[request.name][1] for request in self.asked]

    @property
    def unfinished(self) -> list[str]:
        return [name for name, (_, step) in self._scheduled.items() if step.record is None]

    def _outcome(self) -> tuple[dict[str, Candidate], set[str], dict[str, tuple[str, str]]]:
        """The products that are built, those that no longer have files, and those that must be held back."""
        built = {name: new for name, new in self._finished().items() if new.digests}
        gone = self._gone | (self._finished().keys() - built.keys())
        staying = {name: product.files for name, product in self._old.products.items() if name not in gone}
        return built, gone, held_back(built, staying, self._published_digest)

    def _schedule(self, requests: list[Request]) -> list[Step]:
        """A level brings along its other products, such as its packs and probes."""
        steps = []
        for request in requests:
            self._waiting.pop(request.name, None)
            if request.name not in self._scheduled:
                self._ws.choices[request.name] = request.choices
                steps.append(KINDS[request.kind].step(self._ws, request))
                self._scheduled[request.name] = (request, steps[-1])
        levels = {request.subject for request in requests if request.kind == "level"}
        others = [p for p in self._waiting.values() if p.request.subject in levels and is_of_level(p.request)]
        return steps + self._refresh(others) if others else steps

    def _refresh(self, products: list[Product]) -> list[Step]:
        """Each with the choices that it was made with."""
        requests, ws = [], self._ws
        for request in (product.request for product in products):
            del self._waiting[request.name]
            with suppress(BuildError):  # With a damaged level table it stays as it is, and the index says why.
                if request.subject in self._offered(request.kind):
                    requests.append(goals.with_map(ws, request))
                else:
                    self._gone.add(request.name)
        for kind in dict.fromkeys(other for request in requests for other in KINDS[request.kind].includes):
            with suppress(BuildError):
                requests += [request_for(kind, subject, {}) for subject in KINDS[kind].subjects.default(ws)]
        return self._schedule(requests)

    def _refresh_users_of(self, paths: set[str]) -> list[Step]:
        return self._refresh([product for product in self._waiting.values() if not paths.isdisjoint(product.files)])

    def _changed_files(self) -> set[str]:
        if not self._waiting:
            return set()
        digests = (pair for new in self._finished().values() for pair in new.digests.items())
        return {path for path, digest in digests if digest != self._published_digest(path)}

    def _published_digest(self, path: str) -> str:
        return self._old.owned.get(path) or self._ws.build.digests.of(Source("build", path))

    def _is_in_place(self, name: str, new: Candidate) -> bool:
        return not new.stored and (name in self._old.products or not new.digests)

    def _finished(self) -> dict[str, Candidate]:
        return {
            name: self._candidate(request, step) for name, (request, step) in self._scheduled.items() if step.record
        }

    def _candidate(self, request: Request, goal: Step) -> Candidate:
        if request.name not in self._candidates:
            kind, new = KINDS[request.kind], Candidate()
            for step in reachable([goal]):
                for path, output in step.outputs.items() if step.record else ():
                    if kind.owns(request.subject, path) if kind.self_contained else not layout.is_state(path):
                        new.digests[path] = output.digest
                        if path in step.stored:
                            new.stored[path] = output.file
            self._candidates[request.name] = new
        return self._candidates[request.name]


def _basis(settings: Settings) -> str:
    """A change to any of these makes every product out of date at once."""
    whole = (
        [*map(os.path.realpath, (settings.raw, *settings.mod))],
        settings.table,
        settings.scale,
        settings.encoding,
        settings.max_sectors,
    )
    return xxh3_64_hexdigest(ascii(whole).encode())
