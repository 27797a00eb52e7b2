"""This module runs `doit edit:sn14 to=MyMod`. The GLB is a source, so nothing refreshes or cleans it."""

import os
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from pipeline import layout
from pipeline.commands import console, driver, progress
from pipeline.commands.runner import Runner, RunOptions
from pipeline.engine.pool import Pool
from pipeline.engine.steps import Step, reachable
from pipeline.engine.storage import write_whole, writing
from pipeline.findings import BuildError
from pipeline.phrases import phrase
from pipeline.requests import lasting, paths
from pipeline.requests.subjects import EDITABLE
from pipeline.settings.loading import Config
from pipeline.settings.values import as_path
from pipeline.steps import editable, palette
from pipeline.steps.graph import Graph
from pipeline.steps.inputs import Inputs
from pipeline.update import guards, opening


def edit(config: Config, names: list[str], options: RunOptions) -> bool:
    """Writes the named stages into a mod: all of them, or none after an error. An empty name means every stage."""
    if not config.variables.get("to"):
        raise BuildError(phrase("edit needs the folder of your mod, as in: edit:sn14 to=MyMod"))
    folder = as_path(config.variables["to"])
    with opening.opened(config, driver.announce_wait) as inputs:
        stages = [inputs.game.stages[stage] for name in names for stage in EDITABLE.find(inputs, name)]
        guards.refuse_a_folder_too_deep(inputs)
        guards.require_place_for_a_mod(inputs, folder)
        graph = Graph(inputs, {}, ())
        steps = {_free_path(folder, inputs.editor.path_in_mod(it)): editable.step(graph, it) for it in stages}
        models = palette.step(graph)
        with closing(Pool(inputs.build.setup, options.workers, use_cache=not options.always)) as pool:
            Runner(inputs.build, pool, progress.reporter(), options).run([*steps.values(), models])
        needed = reachable(list(steps.values()))
        errors = [step.error for step in (*needed, models) if step.error]
        console.show(graph.warnings(needed) + errors)
        if errors:
            return False
        if not os.path.lexists(at_the_top := Path(folder, layout.PALETTE)):
            _copy_out(inputs, models, at_the_top)
        for path, step in steps.items():
            _copy_out(inputs, step, path)
            console.say(
                phrase("Wrote {path}. Open it in Blender with File > Import > Meteor stage to edit.", path=path)
            )
        _remember(inputs, folder)
    return True


def _free_path(folder: str, inside: str) -> Path:
    """Returns the path for a new file, or refuses if the file exists. Names in a mod ignore case on every system."""
    path = Path(folder)
    for part in inside.split("/"):
        with writing(folder):
            known = {name.lower(): name for name in os.listdir(path)} if path.is_dir() else {}
        path /= known.get(part, part)
    if os.path.lexists(path):
        raise BuildError(
            phrase("It is there already, and edit overwrites nothing. Open it, or choose another to=."), str(path)
        )
    return path


def _copy_out(inputs: Inputs, step: Step, path: Path) -> None:
    assert step.done and step.done.only_source
    with writing(str(path)):
        write_whole(str(path), inputs.build.worker.reader.read(step.done.only_source))


def _remember(inputs: Inputs, folder: str) -> None:
    config, old = lasting.with_last_mod(inputs.config, folder), inputs.build.inventory
    raw = paths.stored(config.settings.raw, config.settings.build)
    inputs.build.publish(replace(old, raw=raw, settings=lasting.to_remember(config, old)), {})
    console.say(phrase("{folder} is now the last of your mods, so every build uses it.", folder=folder))
    for line in (*lasting.in_use(config), *lasting.dropped(config, old)):
        console.say(line)
