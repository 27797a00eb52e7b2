"""This module puts build directories into a Godot project, and runs the scripts of in_godot/ there."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from copy import copy
from pathlib import Path

from support import views
from support.project import CHECKOUT, need

_SCRIPTS = Path(__file__).with_name("in_godot")
# These come from the virtual screen, from physics that runs faster than time, and from an abrupt end.
_HARMLESS = re.compile("V-Sync|current_window|number of jobs|leaked|never freed|at exit")


class GodotProject:
    def __init__(self, root, builds, example=False, settings=""):
        """`builds` maps a folder of the project to the build directory that is copied there."""
        need(shutil.which("godot") and shutil.which("xvfb-run"), "godot and xvfb-run are not both on PATH")
        self.root = root
        shutil.copytree(_SCRIPTS, root, dirs_exist_ok=True)
        if example:
            shutil.copytree(CHECKOUT / "examples/godot", root, dirs_exist_ok=True)
        with open(root / "project.godot", "a") as file:
            file.write(settings)
        for folder, build in builds.items():
            shutil.copytree(build, root / folder)
        self.godot("--headless", "--import")

    def with_default_settings(self, root):
        """Returns a copy of the project, which need not be imported again."""
        other = copy(self)
        other.root = shutil.copytree(self.root, root)
        shutil.copy(_SCRIPTS / "project.godot", root)
        return other

    def godot(self, *arguments, **variables):
        """Runs Godot, and returns what it printed. Any error or warning of a script, shader or importer fails."""
        screen = [] if "--headless" in arguments else ["xvfb-run", "--auto-servernum"]
        command = [*screen, "godot", "--audio-driver", "Dummy", *arguments]
        # Compiling shaders is most of Mesa's work here, and takes longer if it optimises them.
        variables |= {"GALLIVM_PERF": "nopt"}
        # Shaders that Mesa takes from its cache can crash on ARM.
        variables |= {"HOME": str(self.root.parent), "MESA_SHADER_CACHE_DISABLE": "true"}
        done = subprocess.run(command, cwd=self.root, env=os.environ | variables, capture_output=True, text=True)
        complaints = re.findall(".*(?:ERROR|WARNING).*", done.stderr)
        assert done.returncode == 0, done.stderr
        assert all(map(_HARMLESS.search, complaints)), done.stderr[:5000]
        return done.stdout

    def run(self, script, job, *arguments, frames=3000):
        """Returns what a script reports. A script that fails does not quit, so Godot stops after `frames`."""
        limits = ["--fixed-fps", "60", "--quit-after", str(frames)]
        printed = self.godot(*arguments, *limits, "--script", f"{script}.gd", JOB=json.dumps(job))
        return json.loads(printed.partition("RESULT ")[2].splitlines()[0])

    def photograph(self, renderer, views_by_scene, *arguments):
        """Returns the pictures of each scene. One run takes them all, so that each shader is compiled once."""
        with tempfile.TemporaryDirectory() as folder:
            jobs = {
                scene: views.job(seen, Path(tempfile.mkdtemp(dir=folder))) | {"scene": scene}
                for scene, seen in views_by_scene.items()
            }
            options = ["--rendering-method", renderer, "--disable-render-loop", *arguments]
            assert self.run("photograph", {"subjects": list(jobs.values())}, *options) == renderer
            return {scene: views.taken(job) for scene, job in jobs.items()}
