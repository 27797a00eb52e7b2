"""A project is a game with its settings and a build directory. Tests edit and build it as a user would."""

import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from pipeline.commands import console, driver, main, progress, run
from pipeline.commands.runner import RunOptions
from pipeline.games.meteor.formats.pak import write_pak
from pipeline.io import images
from pipeline.requests.asking import Words
from pipeline.settings import loading

CHECKOUT = Path(__file__).parents[2]


lacking = []
"""This list says why parts of the running test were left out. If the rest passes, the test counts as skipped."""


def need(condition, reason):
    """Skips the test if a tool or data is missing. In CI, the test fails instead."""
    if not condition:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def image(colour, kind="JPEG", size=(8, 8), mode="RGB"):
    return images.encode(Image.new(mode, size, colour), kind)


def pixels(path):
    return np.asarray(Image.open(path).convert("RGBA")).astype(int)


def tree(folder, hidden=False):
    """Returns every output's bytes, by path."""
    paths = {path.relative_to(folder).as_posix(): path for path in Path(folder).rglob("*") if path.is_file()}
    left_out = () if hidden else (".state", ".rescued", ".requests.json")
    return {name: path.read_bytes() for name, path in sorted(paths.items()) if not name.startswith(left_out)}


def differing(one, other):
    return sorted(name for name in one.keys() | other.keys() if one.get(name) != other.get(name))


class Project:
    SAMPLE_SETTINGS = (CHECKOUT / "config/pipeline.yaml").read_text("utf-8")

    def __init__(self, root, files=None, settings="", raw=None):
        self.root = Path(root)
        self.raw = raw or self.root / "raw"
        self.out = self.root / "build"
        self.settings = self.root / "config/pipeline.yaml"
        self.settings.parent.mkdir(parents=True, exist_ok=True)
        self.settings.write_text(settings, "utf-8")
        for path, data in (files or {}).items():
            self.write(path, data)

    def write(self, path, data):
        (self.raw / path).parent.mkdir(parents=True, exist_ok=True)
        (self.raw / path).write_bytes(data.encode() if isinstance(data, str) else data)

    def replace(self, path, old, new):
        data = (self.raw / path).read_bytes()
        assert old.encode() in data
        self.write(path, data.replace(old.encode(), new.encode(), 1))

    def unpak(self, pak):
        with zipfile.ZipFile(io.BytesIO((self.raw / f"{pak}.pak").read_bytes())) as archive:
            return {name.rpartition("/")[2]: archive.read(name) for name in archive.namelist()}

    def repak(self, pak, changes):
        """Writes a pak again with changed entries. A value of None removes an entry."""
        entries = {name: data for name, data in (self.unpak(pak) | changes).items() if data is not None}
        self.write(f"{pak}.pak", write_pak(pak, entries))

    def config(self, **variables):
        places = {"raw": self.raw, "build": self.out, "config": self.settings}
        return loading.load({name: str(value) for name, value in (places | variables).items()})

    def build(self, *words, workers=0, reporter=None, **variables):
        """Builds in this process. Returns the result, with its notes in English."""
        result = driver.build(
            self.config(**variables), Words(list(words)), RunOptions(workers), reporter or progress.Silent()
        )
        for name in ("notes", "in_use", "unchanged"):
            setattr(result, name, list(map(str, getattr(result, name))))
        return result

    def must_build(self, *words, **options):
        result = self.build(*words, **options)
        assert not result.tally.errors, [*map(str, result.tally.errors), *result.tally.tracebacks]
        return result

    def ran(self, *words, **options):
        return set(self.must_build(*words, **options).tally.ran)

    def errors(self, *words, **options):
        result = self.build(*words, **options)
        assert not result.tally.tracebacks, result.tally.tracebacks
        assert not result.succeeded
        return "\n".join(map(str, result.tally.errors))

    def clean_tree(self, *words, **variables):
        with tempfile.TemporaryDirectory() as folder:
            self.must_build(*words, build=folder, **variables)
            return tree(folder)

    def assert_as_clean(self, *words, **variables):
        self.must_build(*words, **variables)
        assert not differing(tree(self.out), self.clean_tree(*words, **variables))

    def json(self, path):
        return json.loads((self.out / path).read_bytes())

    def attempt(self, *words):
        """Runs a command line in this process, with no workers. Returns its exit code and what it printed."""
        words = list(map(str, words))
        with (
            pytest.MonkeyPatch.context() as patch,
            chdir(self.root),
            redirect_stdout(io.StringIO()) as output,
            redirect_stderr(output),
        ):
            patch.setattr(sys, "argv", ["meteor-pipeline", *words])
            patch.setitem(run.WORKERS, "default", 0)
            try:
                return main.run(words), output.getvalue()
            finally:
                console.choose_language(None)

    def command(self, *words, code=0):
        """Returns what a command printed in this process. It is faster than `cli`, which starts a new process."""
        returned, output = self.attempt(*words)
        assert "Traceback" not in output, output
        assert returned == code, output
        return output

    def start(self, *words, env=os.environ, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8", "errors": "replace"}
        python, env = sys.executable, {"PYTHONIOENCODING": "utf-8", **env}
        if sys.platform == "win32":  # Otherwise a kill would end only the venv's launcher.
            python, env["__PYVENV_LAUNCHER__"] = sys._base_executable, python
        return subprocess.Popen([python, "-m", "pipeline", *map(str, words)], cwd=self.root, env=env, **pipes | options)

    def cli(self, *words, code=0, **options):
        """Runs a command in a new process, and returns what it printed."""
        with self.start(*words, **options) as process:
            output, _ = process.communicate(timeout=300)
        assert "Traceback" not in output, output
        assert process.returncode == code, output
        return output

    def doit(self, *words, code=0, own_tasks=""):
        """Runs a command through doit itself, as in a clone. Returns the finished process."""
        shutil.copy(CHECKOUT / "doit.cfg", self.root)
        (self.root / "dodo.py").write_text((CHECKOUT / "dodo.py").read_text("utf-8") + own_tasks, "utf-8")
        command = [sys.executable, "-B", "-m", "doit", *words]
        done = subprocess.run(command, cwd=self.root, capture_output=True, text=True, errors="replace")
        assert done.returncode == code, done.stdout + done.stderr
        return done

    def edit(self, stage="", **variables):
        """Runs `doit edit`, and returns the folder that it wrote. The default folder is `mod`."""
        from pipeline.commands.edit import edit

        variables = {"to": self.root / "mod"} | variables
        assert edit(self.config(**variables), [stage], RunOptions(0))
        return Path(variables["to"])

    def check(self, word="check", **variables):
        """Returns the findings of `doit check`, as it writes them for tools."""
        from pipeline.commands.check import check

        passed = check(self.config(json=self.root / "check.json", **variables), [word[len("check:") :]], RunOptions(0))
        self.checked = json.loads((self.root / "check.json").read_bytes())
        assert passed == all(finding["severity"] != "error" for finding in self.checked["findings"])
        return self.checked["findings"]


class Killed(BaseException):
    """This exception stands for `kill -9`, because the pipeline does not catch it."""


@contextmanager
def failing_rename(after, error):
    """Lets `after` renames succeed, and makes the next rename raise `error`."""
    calls, rename = iter(range(after + 1)), os.replace

    def replace(*paths):
        if next(calls, None) == after:
            raise error
        rename(*paths)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "replace", replace)
        yield
