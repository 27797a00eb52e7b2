"""This module installs our extension in Blender as a user would, and calls the functions of in_blender/ there."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from support.project import need


class Blender:
    def __init__(self, home, extension):
        need(shutil.which("blender"), "blender is not on PATH")
        self.home = home
        self.blender("--command", "extension", "install-file", "--repo", "user_default", "--enable", extension)

    def blender(self, *arguments):
        environment = os.environ | {"BLENDER_USER_RESOURCES": str(self.home)}
        done = subprocess.run(["blender", *arguments], capture_output=True, text=True, env=environment)
        assert done.returncode == 0, done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done.stdout

    def run(self, function, *options, **arguments):
        """Returns the result of a function in in_blender/actions.py. "editing.f" names f in in_blender/editing.py."""
        script = Path(__file__).with_name("in_blender") / "actions.py"
        call = json.dumps({"function": function, "arguments": arguments}, default=str)
        printed = self.blender("--background", *options, "--python-exit-code", "1", "--python", script, "--", call)
        return json.loads(printed.partition("RESULT ")[2].splitlines()[0])
