"""This table lists the kinds of task. Commands, the listing, pruning and the nightly all work from it."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Step
from pipeline.phrases import Phrase, phrase
from pipeline.requests.subjects import EDITABLE, IMAGES, LEVELS, ONLY_ONE, PACKABLE, PACKAGES, Subjects, assets_of
from pipeline.settings.choices import CHOICES, ENGINE_CHOICES, FIGHTER_CHOICES, LEVEL_CHOICES, PACK_CHOICES, Choices
from pipeline.steps import (
    asset_gltf,
    blender,
    catalogue,
    fighters,
    game_files,
    godot,
    index,
    levels,
    packs,
    palette,
    probes,
    report,
    textures,
    unity,
)
from pipeline.steps.graph import Graph, Others
from pipeline.steps.inputs import Inputs


class AfterOthers(Struct, frozen=True):
    """Such a step sums up the build directory. It is made once the requests of earlier kinds in the table end."""

    step: Callable[[Graph, Request, Others], Step]


class TaskKind(Struct, frozen=True):
    name: str
    doc: Phrase
    subjects: Subjects
    step: Callable[[Graph, Request], Step] | AfterOthers
    stem: str
    """The paths of the kind's own files begin with this, with {} for the subject.

    Steps can write only below the first part of the stem.
    """
    choices: tuple[str, ...] = ()
    """A task takes these variables from the command line, and keeps them when it is refreshed."""
    self_contained: bool = False
    """If this is true, the kind's files refer to no others, so the images that go into them are not published."""
    also_in: tuple[str, ...] = ()
    """The kind's steps also write in these folders."""
    includes: tuple[str, ...] = ()
    """A task of this kind also builds everything of these kinds, but those outputs do not count as named."""
    is_implied: bool = False
    """If this is true, every build writes this kind's output."""
    leads_its_subject: bool = False
    """If this is true, building this kind refreshes the subject's other outputs, and sets the subject's own choices."""
    part_of: str = ""
    """The files lie in the folder of this other kind. Cleaning the other kind removes them too."""
    file_to_open: tuple[str, ...] = ()
    """A build tells the user where the file with one of these endings is."""
    other_files: tuple[str, ...] = ()
    """These files belong to the kind though they do not begin with `stem`. {} stands for the subject."""
    advice: Callable[[Inputs, str, list[str]], Phrase] | None = None
    """This function returns what a build tells the user to do with a subject's files."""

    def takes(self, choice: str, subject: str) -> bool:
        return choice in self.choices and CHOICES[choice].subject in (None, self.subjects.type_of(subject))

    def owns(self, subject: str, path: str) -> bool:
        stem, others = self.stem_of(subject), (other.format(subject) for other in self.other_files)
        return f"{path}/".startswith((f"{stem}/", f"{stem}.")) or path in others

    def stem_of(self, subject: str) -> str:
        return self.stem.format(self.subjects.file_name(subject))


_TABLE = (
    TaskKind(
        "level",
        phrase("A level's glTF, collision and level.json."),
        LEVELS,
        levels.step,
        "levels/{}",
        LEVEL_CHOICES,
        leads_its_subject=True,
    ),
    TaskKind("stage", phrase("A stage's static geometry."), assets_of("stage"), asset_gltf.step, "stages/{}"),
    TaskKind("model", phrase("A prop or weapon."), assets_of("model"), asset_gltf.step, "models/{}"),
    TaskKind(
        "effect",
        phrase("An effect, with its sounds."),
        assets_of("effect"),
        asset_gltf.step,
        "effects/{}",
        also_in=("sounds",),
    ),
    TaskKind(
        "fighter",
        phrase("A fighter, with its clips."),
        assets_of("fighter"),
        fighters.step,
        "fighters/{}",
        FIGHTER_CHOICES,
    ),
    TaskKind("texture", phrase("An image, by its name or as PAK/NAME."), IMAGES, textures.step, "textures/{}"),
    TaskKind(
        "catalogue",
        phrase("The weapons, items, moves and fighters, with their figures."),
        ONLY_ONE,
        catalogue.step,
        layout.CATALOGUE,
        file_to_open=(".json",),
    ),
    TaskKind(
        "pack",
        phrase("A level, model/NAME, effect/NAME or fighter/NAME as one GLB, or as an OBJ."),
        PACKABLE,
        packs.step,
        "packs/{}",
        (*ENGINE_CHOICES, *PACK_CHOICES, *FIGHTER_CHOICES),
        self_contained=True,
        file_to_open=(".glb", ".obj"),
    ),
    TaskKind(
        "unity",
        phrase("A level, model/NAME, effect/NAME, fighter/NAME, models, effects or fighters as a Unity package."),
        PACKAGES,
        unity.step,
        "unity/{}",
        (*ENGINE_CHOICES, *FIGHTER_CHOICES),
        self_contained=True,
        file_to_open=(".unitypackage",),
    ),
    TaskKind(
        "godot",
        phrase("A level, model/NAME, effect/NAME or fighter/NAME as a Godot scene."),
        PACKABLE,
        godot.step,
        "godot/{}",
        (*ENGINE_CHOICES, *FIGHTER_CHOICES),
        file_to_open=(".tscn",),
    ),
    TaskKind(
        "blender",
        phrase("The extension that shows and edits levels in Blender."),
        ONLY_ONE,
        blender.step,
        "blender",
        file_to_open=(".zip",),
    ),
    TaskKind(
        "palette",
        phrase("The models and effects that the Blender extension offers to place."),
        ONLY_ONE,
        palette.step,
        layout.PALETTE,
        self_contained=True,
        file_to_open=(".zip",),
    ),
    TaskKind(
        "game",
        phrase("A stage as the files that the game itself loads."),
        EDITABLE,
        game_files.step,
        "game/{}",
        self_contained=True,
        other_files=("game/Level/{}.wp", "game/Meteor.res"),
        advice=game_files.advice,
    ),
    TaskKind(
        "probe",
        phrase("A level's reflection cubemaps."),
        LEVELS,
        probes.step,
        "levels/{}/probes",
        LEVEL_CHOICES,
        part_of="level",
    ),
    TaskKind("index", phrase("The list of levels."), ONLY_ONE, AfterOthers(index.step), layout.INDEX, is_implied=True),
    TaskKind(
        "report",
        phrase("A page of previews, figures and warnings."),
        ONLY_ONE,
        AfterOthers(report.step),
        "report",
        self_contained=True,
        includes=("level", "fighter", "model", "effect"),
        file_to_open=(".html",),
    ),
)
KINDS = {kind.name: kind for kind in _TABLE}
OUTPUT_ROOTS = (
    *dict.fromkeys(root for kind in _TABLE for root in (kind.stem.partition("/")[0], *kind.also_in)),
    layout.NIGHTLY,
)


def type_of(request: Request) -> str:
    """Returns "level", or the kind of asset that a request is made from."""
    return KINDS[request.kind].subjects.type_of(request.subject) if request.kind in KINDS else ""


def own_choices(requests: Iterable[Request]) -> dict[str, Choices]:
    """Returns the choices of each subject's own files. Until those are built, a part such as a probe gives them."""
    kinds = [(KINDS[request.kind], request) for request in requests]
    parts = {request.subject: request.choices for kind, request in kinds if kind.part_of}
    return parts | {request.subject: request.choices for kind, request in kinds if kind.leads_its_subject}
