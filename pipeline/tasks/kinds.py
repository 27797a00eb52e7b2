"""The kinds of task. Commands, the listing, pruning and the nightly all work from this one table."""

from collections.abc import Callable

from msgspec import Struct

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Step
from pipeline.settings.loading import FIGHTER_CHOICES, LEVEL_CHOICES, PACK_CHOICES
from pipeline.tasks import (
    asset_gltf,
    blender,
    fighters,
    godot,
    index,
    levels,
    packs,
    probes,
    report,
    textures,
    unity,
)
from pipeline.tasks.subjects import IMAGES, LEVELS, ONLY_ONE, PACKABLE, Subjects, assets_of
from pipeline.tasks.workspace import Workspace


class TaskKind(Struct, frozen=True):
    name: str
    doc: str
    subjects: Subjects
    step: Callable[[Workspace, Request], Step]
    stem: str
    """How the paths of its own files begin, with {} for the subject. Steps can write only below its first part."""
    choices: tuple[str, ...] = ()
    """The variables that it takes from the command line, and keeps when it is refreshed."""
    self_contained: bool = False
    """Its files refer to no others, so the images that go into them are not published."""
    also_in: tuple[str, ...] = ()
    """Other folders that its steps write in."""
    includes: tuple[str, ...] = ()
    """The kinds of which it builds everything too."""
    file_to_open: tuple[str, ...] = ()
    """The endings of the file that a build points out to the user."""

    def owns(self, subject: str, path: str) -> bool:
        return f"{path}/".startswith((f"{self.stem_of(subject)}/", f"{self.stem_of(subject)}."))

    def stem_of(self, subject: str) -> str:
        return self.stem.format(self.subjects.file_name(subject))


_TABLE = (
    TaskKind("level", "A level's glTF, collision and level.json.", LEVELS, levels.step, "levels/{}", LEVEL_CHOICES),
    TaskKind("stage", "A stage's static geometry.", assets_of("stage"), asset_gltf.step, "stages/{}"),
    TaskKind("model", "A prop or weapon.", assets_of("model"), asset_gltf.step, "models/{}"),
    TaskKind(
        "effect", "An effect, with its sounds.", assets_of("effect"), asset_gltf.step, "effects/{}", also_in=("sounds",)
    ),
    TaskKind(
        "fighter", "A fighter, with its clips.", assets_of("fighter"), fighters.step, "fighters/{}", FIGHTER_CHOICES
    ),
    TaskKind("texture", "An image, by its name or as PAK/NAME.", IMAGES, textures.step, "textures/{}"),
    TaskKind(
        "pack",
        "A level, model/NAME, effect/NAME or fighter/NAME as one GLB, or as an OBJ.",
        PACKABLE,
        packs.step,
        "packs/{}",
        (*LEVEL_CHOICES, *PACK_CHOICES, *FIGHTER_CHOICES),
        self_contained=True,
        file_to_open=(".glb", ".obj"),
    ),
    TaskKind(
        "unity",
        "A level as a Unity package.",
        LEVELS,
        unity.step,
        "unity/{}",
        LEVEL_CHOICES,
        self_contained=True,
        file_to_open=(".unitypackage",),
    ),
    TaskKind(
        "godot", "A level as a Godot scene.", LEVELS, godot.step, "godot/{}", LEVEL_CHOICES, file_to_open=(".tscn",)
    ),
    TaskKind(
        "blender",
        "The extension that imports levels into Blender.",
        ONLY_ONE,
        blender.step,
        "blender",
        file_to_open=(".zip",),
    ),
    TaskKind("probe", "A level's reflection cubemaps.", LEVELS, probes.step, "levels/{}/probes", LEVEL_CHOICES),
    TaskKind(
        "report",
        "A page of previews, figures and warnings.",
        ONLY_ONE,
        report.step,
        "report",
        self_contained=True,
        includes=("level", "fighter", "model", "effect"),
        file_to_open=(".html",),
    ),
    TaskKind("index", "The list of levels.", ONLY_ONE, index.step, layout.INDEX),
)
KINDS = {kind.name: kind for kind in _TABLE}
OUTPUT_ROOTS = (
    *dict.fromkeys(root for kind in _TABLE for root in (kind.stem.partition("/")[0], *kind.also_in)),
    layout.NIGHTLY,
)


def is_of_level(request: Request) -> bool:
    is_asset = request.subject.startswith(tuple(f"{kind}/" for kind in layout.PACKED_ASSETS))
    return request.kind in KINDS and KINDS[request.kind].subjects.has_levels and not is_asset
