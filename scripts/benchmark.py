"""Times whole processes, and shows each as a ratio within this one run. docs/performance.md has the method.

python scripts/benchmark.py --game GAME --baseline "python baseline.py {game} {out}"
"""

import argparse
import compileall
import gzip
import io
import itertools
import json
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
DOIT = [str(Path(sys.executable).with_name("doit"))]
_SETTLE_SECONDS = 0.1
_GENERATE = """
import pathlib, sys
from pipeline.games.meteor.sample import generate
for name, data in generate(int(sys.argv[2]), int(sys.argv[3])).items():
    path = pathlib.Path(sys.argv[1], name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
"""
# As many frames as the game's own file has, made of p0's. In a few clips, a dummy changes its parent.
_SHARED_FRAMES = """
import pathlib, sys, numpy
from pipeline.games.meteor.formats import amb
from pipeline.games.meteor.sample.writers import write_amb
own = amb.read(pathlib.Path(sys.argv[1]).read_bytes(), "p0.amb")
own.frames = numpy.resize(own.frames, 17_061)
own.frames["dummies"]["parent"][::500, -1] = "NULL"
pathlib.Path(sys.argv[2]).mkdir(parents=True)
pathlib.Path(sys.argv[2], "character.amb").write_bytes(write_amb(own))
"""


@dataclass
class Case:
    name: str
    command: list[str]
    before: Callable[[], object] = lambda: None
    against: "Case | None" = None
    folder: Path = CHECKOUT
    package: Path | None = None
    """A file whose size is shown."""
    size: str = ""
    seconds: list[float] = field(default_factory=list)
    megabytes: float = 0

    def measure(self) -> None:
        self.before()
        time.sleep(_SETTLE_SECONDS)
        self.run()
        if self.package:
            with gzip.open(self.package) as content:
                self.size = f": {self.package.stat().st_size / 1e6:.0f} MB, {content.seek(0, 2) / 1e6:.0f} MB unpacked"

    def run(self) -> None:
        with tempfile.TemporaryFile() as output:
            started = time.perf_counter()
            process = subprocess.Popen(self.command, cwd=self.folder, stdout=output, stderr=output)
            _, status, usage = os.wait4(process.pid, 0)
            self.seconds.append(time.perf_counter() - started)
            if status:
                output.seek(0)
                sys.exit(f"{shlex.join(self.command)} failed:\n{output.read().decode()[-2000:]}")
        # Of the largest process among it and its children.
        self.megabytes = max(self.megabytes, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))

    def row(self) -> str:
        median = statistics.median(self.seconds)
        ratio = f"{median / statistics.median(self.against.seconds):.2f} × {self.against.name}" if self.against else ""
        memory = f"{self.megabytes:.0f} MB" if self.megabytes else ""
        return f"| {self.name}{self.size} | {median:.2f} s | {memory} | {ratio} |"


@dataclass
class Saving(Case):
    """From saving a DES to the end of the build that `watch` then makes."""

    des: Path = Path()

    def run(self) -> None:
        text = re.sub(rb"Position: *\S+", b"Position: %d" % len(self.seconds), self.des.read_bytes(), count=1)
        self.seconds.append(timed_under_watch(self.command, lambda: self.des.write_bytes(text)))


def timed_under_watch(command: list[str], save: Callable[[], object]) -> float:
    with subprocess.Popen(command, cwd=CHECKOUT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as watch:
        assert watch.stdout
        builds = (line for line in watch.stdout if line.startswith(b"Watching"))
        next(builds)
        time.sleep(1)  # Its workers start meanwhile.
        save()
        started = time.perf_counter()
        next(builds)
        seconds = time.perf_counter() - started
        watch.kill()
    return seconds


def one_task(scratch: Path) -> Case:
    (scratch / "dodo.py").write_text("def task_one():\n    return {'actions': [lambda: None], 'uptodate': [True]}\n")
    return Case("one-task doit", DOIT, folder=scratch)


def measure_in_turns(cases: list[Case], rounds: int) -> None:
    """A busy moment is then spread over all of them."""
    for _ in range(rounds):
        for case in cases:
            case.measure()


def print_table(cases: list[Case]) -> None:
    print("| case | median | largest process | ratio |\n|---|---|---|---|")
    print("\n".join(case.row() for case in cases))


def removing(*paths: Path) -> Callable[[], object]:
    def remove() -> None:
        for path in paths:
            shutil.rmtree(path, ignore_errors=True)

    return remove


def generated(folder: Path, levels: int, groves: int) -> Path:
    """In another process, since a child's peak memory starts from its parent's."""
    subprocess.run([sys.executable, "-c", _GENERATE, folder, str(levels), str(groves)], check=True)
    return folder


def repainting(game: Path, build: Path, number: int) -> Callable[[], None]:
    """Changes one JPEG that level 15 uses, inside its pak."""
    from PIL import Image

    shades = itertools.count(0, 9)

    def repaint() -> None:
        used, pak = sorted((build / "textures/sn14").glob("*.jpg"))[number].name, game / "sn14.pak"
        with (
            zipfile.ZipFile(io.BytesIO(pak.read_bytes())) as old,
            zipfile.ZipFile(pak, "w", zipfile.ZIP_DEFLATED) as new,
        ):
            for name in old.namelist():
                with new.open(name, "w") as entry:
                    if name.lower().endswith(f"/{used}"):
                        Image.new("RGB", (256, 256), (next(shades) % 256, 0, 0)).save(entry, "JPEG")
                    else:
                        entry.write(old.read(name))

    return repaint


def doit_for(game: Path, build: Path, *words: str) -> list[str]:
    return [*DOIT, *words, f"raw={game}", f"build={build}", f"config={os.devnull}"]


def after(command: list[str], *removed: Path) -> Callable[[], object]:
    def prepare() -> None:
        removing(*removed)()
        subprocess.run(command, cwd=CHECKOUT, check=True, capture_output=True)

    return prepare


def unity_project(folder: Path, game: Path) -> Path:
    shutil.copytree(game, folder / "Assets/Resources")
    for number in range(250):
        (artifacts := folder / f"Library/Artifacts/{number}").mkdir(parents=True)
        for name in range(1000):
            (artifacts / str(name)).touch()
    return folder


def main_cases(scratch: Path, game: Path, baseline: str | None, packaged: str, one: Case) -> list[Case]:
    out, build, other = scratch / "baseline", scratch / "build", scratch / "other"
    doit, elsewhere = partial(doit_for, game, build), partial(doit_for, game, other)
    words = [word.format(game=game, out=out) for word in shlex.split(baseline or "")]
    base = Case("baseline", words, removing(out), folder=Path.cwd()) if baseline else None
    project = unity_project(scratch / "unity", game)
    in_unity = doit_for(project, project / "Assets/Built")
    own_frames = next(path for path in game.rglob("*") if path.name.lower() == "p0.amb")
    subprocess.run([sys.executable, "-c", _SHARED_FRAMES, own_frames, scratch / "mod/Common"], check=True)
    cold = Case("cold `doit`", doit(), removing(build), base)
    level = Case(f"cold `level:{packaged}`", elsewhere(f"level:{packaged}"), removing(other))
    return [
        *filter(None, [base]),
        one,
        cold,
        Case("no-op `doit`", doit(), against=one),
        Case("a texture repainted in a pak", doit(), repainting(game, build, 0), one),
        Case("a flip-book's frame repainted", doit(), repainting(game, build, -1), one),
        Case("no-op `doit level:15`", doit("level:15"), against=one),
        Case("no-op in a Unity project", in_unity, after(in_unity), one),
        Case("first `check`", doit("check"), against=one),
        Case("second `check`", doit("check"), against=one),
        Saving("a DES saved under `watch`", doit("watch"), against=one, des=game / "sn14/sn14.des"),
        level,
        Case(f"then `unity:{packaged}`", elsewhere(f"unity:{packaged}"), against=level),
        Case(f"then `godot:{packaged}`", elsewhere(f"godot:{packaged}"), against=level),
        *with_unity("effect", elsewhere, other, cold),
        *with_unity("fighter", elsewhere, other, cold),
        *with_unity("fighter", elsewhere, other, cold, f"mod={scratch / 'mod'}"),
    ]


def with_unity(kind: str, doit: Callable[..., list[str]], build: Path, cold: Case, *mod: str) -> list[Case]:
    """Returns the cold builds of all the assets of one kind: as glTF, and as one package."""
    label, package = " with 17,061 shared frames" * len(mod), build / f"unity/{kind}s.unitypackage"
    gltf = Case(f"cold `{kind}`{label}", doit(kind, *mod), removing(build), cold)
    return [
        gltf,
        Case(f"cold `unity:{kind}s`{label}", doit(f"unity:{kind}s", *mod), removing(build), gltf, package=package),
    ]


def growth(scratch: Path) -> list[Case]:
    def cold(name: str, levels: int, groves: int, against: Case | None = None) -> Case:
        game = generated(scratch / f"game-{levels}-{groves}", levels, groves)
        command = doit_for(game, scratch / "grown")
        return Case(name, command, removing(scratch / "grown"), against)

    few, small = cold("18 levels", 18, 1), cold("one stage of 27,000 triangles", 1, 5)
    return [few, cold("180 levels", 180, 1, few), small, cold("one of 270,000", 1, 53, small)]


def commands(scratch: Path, game: Path, level: str, label: str, one: Case) -> list[Case]:
    """Each on a finished build, from which its own outputs are removed."""
    build = scratch / f"commands-{label}"
    doit = doit_for(game, build)
    cached = [*doit, f"cache={scratch / 'cache'}"]
    subprocess.run(cached, cwd=CHECKOUT, check=True, capture_output=True)
    rows = [
        (f"cold `level:{level}`", [*doit, f"level:{level}"], removing(build)),
        ("from a warm cache", cached, removing(build)),
        ("`levels`", [*doit, "levels"], removing()),
        ("`why`", [*doit, "why"], removing()),
        (f"`pack:{level}`", [*doit, f"pack:{level}"], removing(build / "packs")),
        (
            f"`probe:{level}`",
            [*doit, f"probe:{level}"],
            removing(build / f"levels/{level}/probes", build / f".state/levels/{level}"),
        ),
        (f"`pack:{level} format=obj`", [*doit, f"pack:{level}", "format=obj"], removing()),
        (f"`unity:{level}`", [*doit, f"unity:{level}"], removing()),
        (f"`godot:{level}`", [*doit, f"godot:{level}"], removing()),
        ("`blender`", [*doit, "blender"], removing()),
        ("`model`", [*doit, "model"], removing()),
        ("`report`", [*doit, "report"], removing()),
        ("`nightly`", [*doit, "nightly"], removing()),
    ]
    return [Case(f"{label}: {name}", command, before, one) for name, command, before in rows]


def draws_in(pack: Path) -> int:
    data = pack.read_bytes()
    gltf = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    return sum(len(gltf["meshes"][node["mesh"]]["primitives"]) for node in gltf["nodes"] if "mesh" in node)


def draw_calls(scratch: Path, game: Path, gltfpack: str | None) -> list[str]:
    """Returns a table of the draws in every level's pack, before any culling."""
    counts = {}
    for merge in (0, 1):
        after(doit_for(game, scratch / f"merge-{merge}", "pack", f"merge={merge}"))()
        counts[f"merge={merge}"] = {pack.stem: draws_in(pack) for pack in scratch.glob(f"merge-{merge}/packs/*.glb")}
    for options in ([], ["-mm"]) if gltfpack else ():
        own = counts[" ".join(["gltfpack", *options])] = {}
        for pack in scratch.glob("merge-0/packs/*.glb"):
            command = [*shlex.split(gltfpack or ""), *options, "-i", str(pack), "-o", str(scratch / "packed.glb")]
            subprocess.run(command, check=True, capture_output=True)
            own[pack.stem] = draws_in(scratch / "packed.glb")
    largest = max(counts["merge=0"], key=counts["merge=0"].__getitem__)
    rows = (f"| `{name}` | {sum(own.values()):,} | {own[largest]:,} |" for name, own in counts.items())
    return [f"| draws | all levels | level {largest} |", "|---|---|---|", *rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--game", type=Path, help="a Meteor install with a level table; else a generated one")
    parser.add_argument("--baseline", help="a command to compare with, in which {game} and {out} are filled in")
    parser.add_argument("--largest", default="15", help="the level to probe and pack")
    parser.add_argument("--ballance", type=Path, help="a Ballance install, to time its commands too")
    parser.add_argument("--gltfpack", help="the command that runs gltfpack, to compare draw calls with")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--main-only", action="store_true", help="leave out growth and the other commands")
    arguments = parser.parse_args()
    compileall.compile_dir(CHECKOUT / "pipeline", quiet=1)  # As an installed package is.
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        game = scratch / "game"
        if arguments.game:
            shutil.copytree(arguments.game, game, copy_function=shutil.copyfile)
            for path in (game, *game.rglob("*/")):
                path.chmod(0o755)
        else:
            generated(game, 18, 3)
        one = one_task(scratch)
        cases = main_cases(scratch, game, arguments.baseline, "14" if arguments.game else "15", one)
        if not arguments.main_only:
            cases += growth(scratch) + commands(scratch, game, arguments.largest, "Meteor", one)
            cases += (
                commands(scratch, arguments.ballance.resolve(), "12", "Ballance", one) if arguments.ballance else []
            )
        draws = draw_calls(scratch, game, arguments.gltfpack)
        measure_in_turns(cases, arguments.rounds)
    print_table(cases)
    print("\n".join(["", *draws]))


if __name__ == "__main__":
    main()
