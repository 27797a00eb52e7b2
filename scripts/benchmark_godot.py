"""Measures one level in Godot: plain, and merged with compressed textures. It needs godot and xvfb-run.

python scripts/benchmark_godot.py --game FOLDER --earlier CHECKOUT
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
_SCRIPT = Path(__file__).with_suffix(".gd")
_COMPRESSED = '[importer_defaults]\ntexture={"compress/mode": 2}\n'


def godot(project: Path, level: str, *arguments: str) -> str:
    screen = [] if "--headless" in arguments else ["xvfb-run", "--auto-servernum"]
    command = [*screen, "godot", "--audio-driver", "Dummy", "--rendering-method", "gl_compatibility", *arguments]
    variables = os.environ | {"SCENE": f"build/godot/{level}.tscn", "HOME": str(project.parent)}
    return subprocess.run(command, cwd=project, env=variables, capture_output=True, text=True, check=True).stdout


def measured(project: Path, level: str, *arguments: str) -> dict[str, float]:
    printed = godot(project, level, *arguments, "--resolution", "320x180", "--script", _SCRIPT.name)
    result: dict[str, float] = json.loads(printed.partition("RESULT ")[2].splitlines()[0])
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--game", type=Path, required=True)
    parser.add_argument("--earlier", type=Path, help="a checkout of another release, to compare with")
    parser.add_argument("--level", default="14")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    cases: dict[str, tuple[Path, list[str], str]] = (
        {"earlier": (arguments.earlier, [], "")} if arguments.earlier else {}
    )
    cases |= {"plain": (CHECKOUT, [], ""), "merged, compressed": (CHECKOUT, ["merge=1"], _COMPRESSED)}
    with tempfile.TemporaryDirectory() as scratch:
        projects, level = {name: Path(scratch, name) for name in cases}, arguments.level
        for project, (checkout, words, settings) in zip(projects.values(), cases.values(), strict=True):
            places = f"raw={arguments.game.resolve()}", f"build={project / 'build'}"
            command = [sys.executable, "-m", "pipeline", f"godot:{level}", *places, *words]
            subprocess.run(command, cwd=checkout, check=True, capture_output=True)
            (project / "project.godot").write_text(f"config_version=5\n{settings}")
            shutil.copy(_SCRIPT, project)
            godot(project, level, "--headless", "--import")
        rounds = [
            [measured(it, level, "--headless")["seconds"] for it in projects.values()] for _ in range(arguments.rounds)
        ]
        loads = list(map(statistics.median, zip(*rounds, strict=True)))
        print("| case | draws | texture memory | from `load` to ready |\n|---|---|---|---|")
        for (name, project), seconds in zip(projects.items(), loads, strict=True):
            drawn, ratio = measured(project, level), seconds / loads[0]
            print(f"| {name} | {drawn['draws']} | {drawn['megabytes']:.1f} MB | {seconds:.3f} s, {ratio:.2f} × |")


if __name__ == "__main__":
    main()
