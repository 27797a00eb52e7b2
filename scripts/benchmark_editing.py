"""Times the way from Blender back to a level and to the game's files. docs/performance.md has the method.

python scripts/benchmark_editing.py --game GAME --level 14
"""

import argparse
import compileall
import json
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmark import (
    CHECKOUT,
    Case,
    after,
    doit_for,
    measure_in_turns,
    one_task,
    print_table,
    removing,
    timed_under_watch,
)

# Each save moves the largest object. The scene is then opened again with the plain materials of Blender's own importer.
_IN_BLENDER = """
import bpy, json, shutil, sys, time
glb, scratch, rounds = sys.argv[-3:]

def seconds(operator, **options):
    started = time.perf_counter()
    operator(**options)
    return time.perf_counter() - started

bpy.ops.import_scene.meteor_stage(filepath=glb)
meshes = (item for item in bpy.context.scene.objects if item.type == "MESH")
moved = max(meshes, key=lambda item: len(item.data.polygons))
saves = []
for number in range(int(rounds)):
    moved.location.z += 0.001
    saves.append(seconds(bpy.ops.meteor.save_stage))
    shutil.copyfile(glb, f"{scratch}/saved-{number}.glb")
bpy.ops.wm.read_homefile(use_empty=True)
bpy.ops.import_scene.gltf(filepath=glb)
options = {"filepath": f"{scratch}/plain.glb", "export_extras": True, "export_vertex_color": "ACTIVE"}
print("SECONDS", json.dumps([saves, [seconds(bpy.ops.export_scene.gltf, **options) for _ in saves]]))
"""


@dataclass
class SavingGlb(Case):
    """From a save in Blender to the end of the build that `watch` then makes."""

    glb: Path = Path()
    saved: tuple[Path, ...] = ()

    def run(self) -> None:
        aside = shutil.copyfile(self.saved[len(self.seconds)], self.glb.with_name(".saved"))
        self.seconds.append(timed_under_watch(self.command, lambda: os.replace(aside, self.glb)))


def in_blender(scratch: Path, extension: Path, glb: Path, rounds: int) -> list[Case]:
    def blender(*arguments: object) -> str:
        environment = os.environ | {"BLENDER_USER_RESOURCES": str(scratch / "blender")}
        return subprocess.check_output(["blender", *map(str, arguments)], env=environment, text=True)

    blender("--command", "extension", "install-file", "--repo", "user_default", "--enable", extension)
    printed = blender("--background", "--python-exit-code", 1, "--python-expr", _IN_BLENDER, "--", glb, scratch, rounds)
    saves, exports = json.loads(printed.partition("SECONDS ")[2].splitlines()[0])
    plain = Case("Blender's own glTF export", [], seconds=exports)
    return [plain, Case("a save in Blender", [], against=plain, seconds=saves)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--game", type=Path, required=True, help="a Meteor install")
    parser.add_argument("--level", default="14")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    compileall.compile_dir(CHECKOUT / "pipeline", quiet=1)  # As an installed package is.
    with tempfile.TemporaryDirectory() as folder:
        scratch, game, name = Path(folder), arguments.game.resolve(), arguments.level
        build, cold, mod = scratch / "build", scratch / "cold", scratch / "mod"
        after(doit_for(game, build, f"edit:{name}", f"to={mod}", "blender"))()
        (glb,) = mod.glob("*/*.glb")
        saving = in_blender(scratch, build / "blender/meteor_pipeline.zip", glb, arguments.rounds)
        one, saved = one_task(scratch), tuple(scratch / f"saved-{number}.glb" for number in range(arguments.rounds))
        level = Case(f"cold `level:{name}`", doit_for(game, cold, f"level:{name}"), removing(cold))
        watch = doit_for(game, build, "watch", f"level:{name}")
        cases = [
            one,
            SavingGlb("from that save to the new level", watch, against=one, glb=glb, saved=saved),
            level,
            Case(f"cold `game:{name}`", doit_for(game, cold, f"game:{name}", f"mod={mod}"), removing(cold), level),
            Case(
                f"cold `edit:{name}`",
                doit_for(game, cold, f"edit:{name}", f"to={scratch / 'new'}"),
                removing(cold, scratch / "new"),
                level,
            ),
        ]
        measure_in_turns(cases, arguments.rounds)
    print_table(saving + cases)


if __name__ == "__main__":
    main()
