"""An update is one command's change to the build directory. It leaves each product wholly old or wholly new."""

from msgspec import Struct
from msgspec.structs import replace

from pipeline.engine.forecast import Forecast, forecast
from pipeline.engine.holding import Candidate, held_back
from pipeline.engine.inventory import BuiltLevel, Inventory, Product, Request
from pipeline.engine.steps import Plan, Step
from pipeline.io.sources import Source
from pipeline.phrases import phrase
from pipeline.requests import asking, lasting, paths, remarks
from pipeline.requests.asking import Words
from pipeline.requests.kinds import KINDS, own_choices, type_of
from pipeline.steps.graph import Graph, Others
from pipeline.steps.inputs import Inputs
from pipeline.update.guards import refuse_a_folder_too_deep
from pipeline.update.schedule import Schedule


class Outcome(Struct):
    """An outcome says what has become of each product, by the product's name."""

    accepted: dict[str, Candidate]
    held: dict[str, tuple[str, str]]
    """These products were built but must wait.

    Each has the file it would change, and the product that needs that file.
    """
    failed: list[str]
    away: set[str]
    """The sources of these products are gone."""
    removable: set[str]
    """The command may remove these products, which are among those in `away`."""


class Update:
    def __init__(self, inputs: Inputs, words: Words) -> None:
        refuse_a_folder_too_deep(inputs)
        self._inputs, self._old, self._basis = inputs, inputs.build.inventory, lasting.basis(inputs.config)
        self.asked = asked = asking.ask(inputs, words)
        self.notes, self.warnings = remarks.on_requests(inputs, asked)
        self.graph = Graph(inputs, own_choices(asked.wanted.values()), asked.named, asked.wanted.values())
        self._schedule = Schedule(self.graph, asked, self._basis)

    def step(self) -> Step:
        """Returns the step that builds what was asked for, and then whatever refers to a file that has changed."""

        def plan() -> Plan:
            steps = self._schedule.first()
            while steps := steps or self._next_steps(set()):
                yield steps
                steps = []
            return None

        return Step("build", plan(), tolerates_failures=True)

    def forecast(self, known: dict[Step, Forecast] | None = None) -> dict[Step, Forecast]:
        forecasts, build = {} if known is None else known, self._inputs.build
        steps, may_change = self._schedule.first(), set[str]()
        while steps := steps or self._next_steps(may_change):
            forecast(build, steps, forecasts)
            stale = [step for step, expected in forecasts.items() if expected.verdict != "fresh"]
            records = (build.journal.records.get(step.name) for step in stale)
            steps, may_change = [], {path for record in records if record for path in record.outputs}
        for name, new in self._schedule.finished().items():
            step, is_in_place = self._schedule.steps[name][1], name in self._old.products or not new.digests
            if forecasts[step].verdict == "fresh" and (new.stored or not is_in_place):
                forecasts[step] = Forecast("will run", [phrase("its files are built, but not yet in place")])
        return forecasts

    @property
    def asked_steps(self) -> list[Step]:
        return [self._schedule.steps[request.name][1] for request in self.asked.requests]

    def outcome(self) -> Outcome:
        """Returns what has become of the products.

        A product whose source is gone may be removed only by a command with no task, or by a command that names the
        product. Any other command must keep its files.
        """
        finished, asked = self._schedule.finished(), self.asked
        built = {name: new for name, new in finished.items() if new.digests}
        away = self._schedule.away | (finished.keys() - built.keys())
        removable = away & asked.named if asked.words else away
        staying = {name: product.files for name, product in asked.earlier.items() if name not in removable}
        held = held_back(built, staying, self._published_digest)
        failed = [name for name, (_, step) in self._schedule.steps.items() if not step.done]
        return Outcome({name: new for name, new in built.items() if name not in held}, held, failed, away, removable)

    def next_inventory(self, outcome: Outcome, prune: bool) -> Inventory | None:
        """Returns None if new settings were typed and nothing was built with them, so that they are not remembered.

        Without `prune`, a product whose source is away stays for as long as it is whole.
        """
        old, config, asked = self._old, self._inputs.config, self.asked
        settings, raw = lasting.to_remember(config, old), paths.stored(config.settings.raw, config.settings.build)
        requests = {name: self._schedule.steps[name][0] for name in outcome.accepted}
        has_built = any(not KINDS[request.kind].is_implied for request in requests.values())
        if settings != old.settings and (outcome.failed or outcome.held) and not has_built:
            return None
        products, owned = dict(asked.earlier), dict(old.owned)
        for name, new in outcome.accepted.items():
            products[name] = Product(requests[name], list(new.digests), self._basis, self._level_of(requests[name]))
            owned |= new.digests
        for name in outcome.away & asked.earlier.keys():
            products[name] = product = replace(products[name], request=asked.wanted[name])
            is_whole = product.basis == self._basis and all(owned.get(f) == old.owned.get(f) for f in product.files)
            if name in outcome.removable and (prune or not is_whole):
                products[name] = Product(product.request, level=product.level)
        in_use = {path for product in products.values() for path in product.files}
        return Inventory(products, {path: digest for path, digest in owned.items() if path in in_use}, raw, settings)

    def _next_steps(self, may_change: set[str]) -> list[Step]:
        schedule = self._schedule
        if schedule.has_untouched:
            digests = (pair for new in schedule.finished().values() for pair in new.digests.items())
            changed = {path for path, digest in digests if digest != self._published_digest(path)}
            if steps := schedule.users_of(may_change | changed):
                return steps
        outcome = self.outcome()
        kept = {name: old for name, old in self.asked.earlier.items() if old.files and name not in outcome.accepted}
        return schedule.next_of_the_last(Others(dict(schedule.steps), outcome.held, kept))

    def _level_of(self, request: Request) -> BuiltLevel | None:
        if type_of(request) != "level":
            return None
        level = self._inputs.levels.present[request.subject]
        return BuiltLevel(level.id, level.stage, level.name)

    def _published_digest(self, path: str) -> str:
        return self._old.owned.get(path) or self._inputs.build.digests.of(Source("build", path))
