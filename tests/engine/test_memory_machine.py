"""Random commands against a small model of the rule: what you do not say again stays as it was.

The machine uses only the command line, so it can be run on any release.
"""

import json
import shutil
import struct
import tempfile
from dataclasses import dataclass, field
from functools import cache

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from support import stages
from support.project import Project, tree

from pipeline.games.meteor.sample import writers

pytestmark = pytest.mark.slow

TABLES = [{"1": "sn01", "2": "sn02"}, {"2": "sn01", "3": "sn02"}, {"1": "sn02", "2": "sn01"}]
MODES = ["siege", "escort"]
OUTPUTS = st.tuples(st.sampled_from(["level", "pack"]), st.sampled_from(["1", "2", "3", "sn01", "sn02", "Peak sn02"]))


def variable(name, *values):
    return st.sampled_from([{}, {}, *({name: value} for value in ("", *values))])


VARIABLES = st.builds(
    lambda *parts: dict(pair for part in parts for pair in part.items()),
    variable("scale", "1", "2"),
    variable("mod", "hd"),
    variable("mode", *MODES),
)


@cache
def stage_files(name, marker):
    """The names of a level's objects tell its stage, its mode and whether the mod was used."""
    studio = stages.unlit()
    studio.add("Floor", (0, 0, 0), [(stages.square(), stages.Paint(None))])
    studio.dummy(f"D_{name}_{marker}", (100, 0, 0))
    for mode, ticket in (("escort", 2), ("siege", 3), ("story", 6)):
        studio.dummy(f"D_{mode}", (0, 0, 0), ticket=str(ticket))
    return studio.files(f"{name}/{name}")


@dataclass
class Output:
    """What the model knows of one request."""

    word: str
    mode: str | None = None
    file_s_mode: str | None = None
    holds: tuple | None = None
    """The stage, the mode, the scale and the mod that its file must show. None means that it has no file."""


@dataclass
class Model:
    table: dict = field(default_factory=lambda: TABLES[0])
    file: dict = field(default_factory=dict)
    typed: dict = field(default_factory=dict)
    """Each setting's typed value, with what the file said then."""
    outputs: dict = field(default_factory=dict)

    def id_of(self, word):
        ids = {stage: number for number, stage in self.table.items()}
        return word if word.isdigit() else ids[word[-4:]]

    def build(self, named, variables):
        self.typed = {name: pair for name, pair in self.typed.items() if pair[1] == self.file.get(name)}
        self.typed |= {name: (variables[name], self.file.get(name)) for name in variables.keys() - {"mode"}}
        self.typed = {name: pair for name, pair in self.typed.items() if pair[0]}
        staying = {key: output for key, output in self.outputs.items() if self.id_of(output.word) == key[1]}
        moving = {
            (kind, self.id_of(o.word)): o for (kind, old), o in self.outputs.items() if (kind, old) not in staying
        }
        self.outputs = staying | moving
        for kind, word in named:
            self.outputs[kind, self.id_of(word)] = Output(word)
        for number, stage in () if named else self.table.items():
            self.outputs.setdefault(("level", number), Output(stage))
        keys = {(kind, self.id_of(word)) for kind, word in named}
        for key, output in self.outputs.items():
            if key[1] in self.table and output.file_s_mode != self.file.get("mode"):
                output.mode = None
            if "mode" in variables and (key in keys or not named):
                output.mode = variables["mode"]
            if key[1] in self.table:
                output.file_s_mode = self.file.get("mode")
        return moving.keys() | keys

    def now(self, key):
        values = self.file | {name: value for name, (value, _) in self.typed.items()}
        mode = self.outputs[key].mode or values.get("mode", "story")
        return self.table[key[1]], mode, float(values.get("scale", 0.05)), values.get("mod", "plain")


class Commands(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.project, self.model = Project(tempfile.mkdtemp()), Model()
        for name in TABLES[0].values():
            for marker, folder in (("plain", "."), ("hd", "../hd")):
                for path, data in stage_files(name, marker).items():
                    self.project.write(f"{folder}/{path}", data)
        self.shift_the_ids(TABLES[0])

    def teardown(self):
        shutil.rmtree(self.project.root)

    def command(self, *words, variables):
        return self.project.attempt(*words, *map("=".join, variables.items()))

    @rule(table=st.sampled_from(TABLES))
    def shift_the_ids(self, table):
        self.model.table = table
        rows = [(int(number), f"Peak {stage}", stage) for number, stage in table.items()]
        self.project.write("FubenBase.txt", writers.write_table(rows))

    @rule(scale=variable("scale", "3", "4"), mode=variable("mode", *MODES))
    def edit_the_settings(self, scale, mode):
        self.model.file = {name: value for name, value in (scale | mode).items() if value}
        self.project.settings.write_text("".join(f"{name}: {value}\n" for name, value in self.model.file.items()))

    @rule()
    def lose_the_state(self):
        shutil.rmtree(self.project.out / ".state", ignore_errors=True)

    @rule(words=st.sampled_from([["check"], ["levels"], ["why"], ["level:9"]]), variables=VARIABLES)
    def look(self, words, variables):
        self.command(*words, variables=variables)

    @rule(named=st.lists(OUTPUTS, max_size=1), variables=VARIABLES)
    def build(self, named, variables):
        model = self.model
        code, said = self.command(*map(":".join, named), variables=variables)
        if any(model.id_of(word) not in model.table for _, word in named):
            assert code == 3, said
            return
        if named and code == 1 and "is gone" in said:
            # A level that the ids left behind needs a shared file as it is. The model does not know of files.
            shutil.rmtree(self.project.out)
            self.model = Model(model.table, model.file)
            return
        assert code == 0, said
        model.build(named, variables)
        assert all(f"{name}={value}" in said for name, (value, _) in model.typed.items()), said
        for key, output in model.outputs.items():
            if key[1] not in model.table:
                output.holds = output.holds if named else None
            elif not named or output.holds or key == (named[0][0], model.id_of(named[0][1])):
                # An edit of the settings' mode reaches an output that is not named only in a plain build.
                old = output.holds
                output.holds = model.now(key)
                if named and old and not output.mode and self.shown(*key) == old != output.holds:
                    assert (old[0], *old[2:]) == (output.holds[0], *output.holds[2:]), said
                    assert key != (named[0][0], model.id_of(named[0][1])), said
                    output.holds = old
        for entry in self.project.json("index.json")["levels"]:
            assert (self.shown("level", entry["id"]) or [entry["stage"]])[0] == entry["stage"]

    def shown(self, kind, number):
        path = self.project.out / (f"levels/{number}/level.gltf" if kind == "level" else f"packs/{number}.glb")
        if not path.exists():
            return None
        data = path.read_bytes()
        nodes = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]] if kind == "pack" else data)["nodes"]
        marker, mode = (node for node in nodes if node["name"].startswith("D_"))
        _, stage, mod = marker["name"].split("_")
        return stage, mode["name"][2:], round(abs(marker["translation"][0]) / 100, 6), mod

    @invariant()
    def every_output_holds_what_the_model_says(self):
        for key in ((kind, number) for kind in ("level", "pack") for number in "123"):
            assert self.shown(*key) == (self.model.outputs[key].holds if key in self.model.outputs else None), key
        assert not tree(self.project.out / ".rescued")


def test_what_is_not_said_again_stays_as_it_was():
    run_state_machine_as_test(
        Commands, settings=settings(max_examples=settings().max_examples // 3, stateful_step_count=12)
    )
