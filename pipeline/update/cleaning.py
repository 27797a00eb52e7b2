"""This module decides which files `clean` removes, and which steps `forget` forgets."""

from msgspec.structs import replace

from pipeline.engine.inventory import Inventory, Request
from pipeline.engine.steps import reachable
from pipeline.requests import asking
from pipeline.requests.asking import Words
from pipeline.requests.kinds import KINDS
from pipeline.requests.words import request_for, split
from pipeline.settings.choices import CHOICES
from pipeline.steps.inputs import Inputs
from pipeline.update.opening import require_sources
from pipeline.update.update import Update


def without(inputs: Inputs, words: list[str], with_shared: bool) -> tuple[Inventory, list[str]]:
    """Returns the inventory without the named products, and their own files that stay because others need them."""
    old, requests = inputs.build.inventory, _requests(inputs, words)
    parts = ((kind.name, it.subject) for it in requests for kind in KINDS.values() if kind.part_of == it.kind)
    names = {request.name for request in requests} | {request_for(*part, {}).name for part in parts}
    products = {name: product for name, product in old.products.items() if name not in names}
    doomed = {
        path
        for product in map(old.products.__getitem__, names & old.products.keys())
        for path in product.files
        if with_shared or KINDS[product.request.kind].owns(product.request.subject, path)
    }
    in_use = {path for product in products.values() for path in product.files}
    shared = [request for request in requests if not KINDS[request.kind].self_contained]
    kept = sorted(path for path in in_use if any(KINDS[request.kind].owns(request.subject, path) for request in shared))
    owned = {path: digest for path, digest in old.owned.items() if path in in_use or path not in doomed}
    return replace(old, products=products, owned=owned), kept


def _requests(inputs: Inputs, words: list[str]) -> list[Request]:
    """Returns the requests that words name. A whole kind, or a product's name as it was built, needs no game."""
    known, requests = [product.request for product in inputs.build.inventory.products.values()], []
    variables = inputs.config.variables
    naming = {name: variables[name] for name, choice in CHOICES.items() if choice.names_an_output and name in variables}
    for word in words:
        kind, name = split(word)
        of_kind = [request for request in known if request.kind == kind and kind in KINDS]
        called = (it for it in of_kind if name in (it.subject, it.word))
        if kind in KINDS and not name:
            requests += of_kind
        elif found := [it for it in called if it.name == request_for(kind, it.subject, naming).name]:
            requests += found
        else:
            require_sources(inputs.config)
            requests += asking.requests_of(inputs, word)
    return requests


def steps_of(inputs: Inputs, word: str, with_needs: bool) -> list[str]:
    """Returns the steps that write a task's own files. A step's name, as a build prints it, means that step."""
    (kind, name), records = split(word), inputs.build.journal.records
    if kind not in KINDS and f"{kind}:{name}" in records:
        return [f"{kind}:{name}"]
    require_sources(inputs.config)
    update = Update(inputs, Words(implied=[word]))
    update.forecast()
    return [
        step.name
        for request, goal in zip(update.asked.requests, update.asked_steps, strict=True)
        for step in reachable([goal])
        if (record := records.get(step.name))
        and (with_needs or any(KINDS[request.kind].owns(request.subject, path) for path in record.outputs))
    ]
