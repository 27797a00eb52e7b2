"""The schedule decides what a command builds: its own requests, and the products that would no longer match them."""

from collections.abc import Collection
from contextlib import suppress
from functools import cache

from pipeline import layout
from pipeline.engine.holding import Candidate
from pipeline.engine.inventory import Product, Request
from pipeline.engine.steps import Step, reachable
from pipeline.findings import BuildError
from pipeline.requests import asking, choosing
from pipeline.requests.asking import Asked
from pipeline.requests.kinds import KINDS, AfterOthers, type_of
from pipeline.requests.words import request_for
from pipeline.steps.graph import Graph, Others


class Schedule:
    def __init__(self, graph: Graph, asked: Asked, basis: str) -> None:
        self._graph, self._asked, self._basis = graph, asked, basis
        self._offered = cache(lambda kind: KINDS[kind].subjects.offered(graph.inputs))
        self._waiting = {name: product for name, product in asked.earlier.items() if name in asked.wanted}
        """The command has not touched these products so far."""
        self._last: dict[str, Request] = {}
        """The steps of these requests are made after all other steps have ended."""
        self._candidates: dict[str, Candidate] = {}
        self.steps: dict[str, tuple[Request, Step]] = {}
        self.away: set[str] = set()
        """The sources of these products are gone."""

    def first(self) -> list[Step]:
        implied = [request_for(kind.name, "", {}) for kind in KINDS.values() if kind.is_implied]
        steps = self._add([*self._asked.requests, *implied])
        return steps + self._refresh([name for name, product in self._waiting.items() if self._is_outdated(product)])

    def users_of(self, paths: set[str]) -> list[Step]:
        """Returns the steps of the products, untouched so far, that refer to any of `paths`."""
        return self._refresh([name for name, product in self._waiting.items() if not paths.isdisjoint(product.files)])

    @property
    def has_untouched(self) -> bool:
        return bool(self._waiting)

    def next_of_the_last(self, others: Others) -> list[Step]:
        for kind in KINDS.values():
            if isinstance(kind.step, AfterOthers) and (request := self._last.pop(kind.name, None)):
                self.steps[request.name] = request, kind.step.step(self._graph, request, others)
                return [self.steps[request.name][1]]
        return []

    def finished(self) -> dict[str, Candidate]:
        for name, (request, goal) in self.steps.items():
            if goal.done and name not in self._candidates:
                self._candidates[name] = _candidate(request, goal)
        return self._candidates

    def _is_outdated(self, product: Product) -> bool:
        wanted = self._asked.wanted[product.request.name]
        if not self._asked.words or not product.files:
            return not self._asked.words
        with suppress(BuildError):
            now = wanted.subject, choosing.stage_of(self._graph.inputs, wanted)
            if product.level and (product.level.id, product.level.stage) != now:
                return True
        return product.basis != self._basis or product.request != wanted

    def _add(self, requests: list[Request]) -> list[Step]:
        steps, led = [], set()
        for request in requests:
            kind = KINDS[request.kind]
            self._waiting.pop(request.name, None)
            if isinstance(kind.step, AfterOthers):
                self._last[kind.name] = request
            elif request.name not in self.steps:
                steps.append(kind.step(self._graph, request))
                self.steps[request.name] = request, steps[-1]
                led |= {(type_of(request), request.subject)} if kind.leads_its_subject else set()
        others = [name for name, p in self._waiting.items() if (type_of(p.request), p.request.subject) in led]
        return steps + self._refresh(others) if others else steps

    def _refresh(self, names: Collection[str]) -> list[Step]:
        requests, wanted = [], self._asked.wanted
        for name in names:
            del self._waiting[name]
            with suppress(BuildError):  # With a damaged level table the product stays, and the index says why.
                if name in self._asked.lost or wanted[name].subject not in self._offered(wanted[name].kind):
                    self.away.add(name)
                else:
                    requests.append(wanted[name])
        included = asking.included_in(self._graph.inputs, requests)
        return self._add(requests + [wanted.get(it.name, it) for it in included if it.name not in self._asked.lost])


def _candidate(request: Request, goal: Step) -> Candidate:
    kind, new = KINDS[request.kind], Candidate()
    for done in filter(None, (step.done for step in reachable([goal]))):
        for path, output in done.record.outputs.items():
            if kind.owns(request.subject, path) if kind.self_contained else not layout.is_state(path):
                new.digests[path] = output.digest
                if path in done.stored:
                    new.stored[path] = output.file
    return new
