"""`clean` and `forget`, on our records. And doit's commands that would let a build go stale."""

import os
from typing import Any

from doit import cmd_clean, cmd_forget
from msgspec.structs import replace

from pipeline.commands import console, driver
from pipeline.commands.base import PipelineCommand
from pipeline.engine.build import Build
from pipeline.engine.inventory import Inventory, Request
from pipeline.engine.steps import reachable
from pipeline.findings import BuildError, counted, listed
from pipeline.settings.loading import PACK_CHOICES, Config
from pipeline.tasks import goals, opening
from pipeline.tasks.kinds import KINDS
from pipeline.tasks.requests import request_for, split
from pipeline.tasks.update import Update


def _requests(config: Config, build: Build, words: list[str]) -> list[Request]:
    """The game need not be there for a product that is named exactly, or for a whole kind."""
    products, requests = build.inventory.products, []
    ws = opening.workspace_for(config, build)
    for word in words:
        kind, name = split(word)
        if kind in KINDS and not name:
            requests += [product.request for product in products.values() if product.request.kind == kind]
        elif f"{kind}:{name}" in products and config.variables.keys().isdisjoint(PACK_CHOICES):
            requests.append(products[f"{kind}:{name}"].request)
        else:
            opening.require_sources(config)
            requests += [request for request in goals.requests_of(ws, kind, name) if request.kind == kind]
    return requests


def _without(old: Inventory, requests: list[Request], with_shared: bool) -> tuple[Inventory, list[str]]:
    """The inventory less those products, and which of their own files must stay for others."""
    names = {request.name for request in requests}
    names |= {request_for("probe", request.subject, {}).name for request in requests if request.kind == "level"}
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


class Clean(PipelineCommand):
    doc_purpose = "remove what the pipeline wrote, and nothing else"
    doc_usage = "[TASK ...]"
    cmd_options = (
        cmd_clean.opt_clean_cleandep,
        cmd_clean.opt_clean_cleanall,
        cmd_clean.opt_clean_dryrun,
        cmd_clean.opt_clean_forget,
    )

    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        ours = self.without_user_tasks(cmd_clean.Clean, words, params["cleanall"])
        if ours is None:
            return 0
        if not os.path.isdir(config.settings.build):
            console.say("Nothing to remove.")
            return 0
        with opening.build_directory(config, lambda: driver.announce_wait(config)) as build:
            old = build.inventory
            new, kept = _without(old, _requests(config, build, ours), params["cleandep"]) if ours else (Inventory(), [])
            if params["dryrun"]:
                console.say("\n".join(f"would remove {path}" for path in sorted(old.owned.keys() - new.owned.keys())))
                return 0
            build.publish(new, {})
            removed = old.owned.keys() - new.owned.keys()
            records = build.journal.records.items()
            build.forget({name for name, record in records if not ours or not removed.isdisjoint(record.outputs)})
        for note in driver.rescue_notes(build, config):
            console.say(note)
        if kept:
            console.say(f"These files were kept, because other outputs refer to them: {listed(kept)}.")
        console.say(f"Removed {counted(len(build.publisher.removed), 'file')}.")
        return 0


def _steps_of(config: Config, build: Build, word: str, with_needs: bool) -> list[str]:
    """The steps that write a task's own files. A step's name, as a build prints it, means that step."""
    kind, name = split(word)
    if kind not in KINDS and f"{kind}:{name}" in build.journal.records:
        return [f"{kind}:{name}"]
    opening.require_sources(config)
    update = Update(opening.workspace_for(config, build), [word])
    update.forecast()
    return [
        step.name
        for request, goal in zip(update.asked, update.asked_steps, strict=True)
        for step in reachable([goal])
        if (record := build.journal.records.get(step.name))
        and (with_needs or any(KINDS[request.kind].owns(request.subject, path) for path in record.outputs))
    ]


class Forget(PipelineCommand):
    doc_purpose = "make tasks run again at the next build"
    doc_usage = "[TASK ...]"
    cmd_options = (cmd_forget.opt_forget_taskdep, cmd_forget.opt_forget_all)

    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        ours = self.without_user_tasks(cmd_forget.Forget, words, params["forget_all"])
        if ours is None:
            return 0
        if not os.path.isdir(config.settings.build):
            raise BuildError("Nothing has been built here.", config.settings.build)
        with opening.build_directory(config, lambda: driver.announce_wait(config)) as build:
            records = build.journal.records
            names = {name for word in ours for name in _steps_of(config, build, word, params["forget_sub"])}
            names = names & records.keys() if ours else set(records)
            build.forget(names)
        console.say(f"Forgot {counted(len(names), 'task')}.")
        return 0


class Unavailable(PipelineCommand):
    doc_purpose = "not available: freshness is kept in the pipeline's own records"

    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        raise BuildError(
            "This command works on doit's database, which the pipeline does not use. See `why` and `forget`."
        )
