"""The kinds of task. Commands, the listing, pruning and the nightly all work from this one table."""

from collections.abc import Callable

from msgspec import Struct

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Step
from pipeline.names import file_name
from pipeline.settings.loading import LEVEL_CHOICES
from pipeline.tasks import assets, index, levels, packs, probes, report, textures
from pipeline.tasks.subjects import IMAGES, LEVELS, ONLY_ONE, Subjects, assets_of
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
    includes: tuple[str, ...] = ()
    """The kinds of which it builds everything too."""

    def owns(self, subject: str, path: str) -> bool:
        return f"{path}/".startswith((f"{self.stem_of(subject)}/", f"{self.stem_of(subject)}."))

    def stem_of(self, subject: str) -> str:
        return self.stem.format(
            "/".join(map(file_name, subject.split("/"))) if self.subjects is IMAGES else file_name(subject)
        )


_TABLE = (
    TaskKind("level", "A level's glTF, collision and level.json.", LEVELS, levels.step, "levels/{}", LEVEL_CHOICES),
    TaskKind("stage", "A stage's static geometry.", assets_of("stage"), assets.step, "stages/{}"),
    TaskKind("model", "A prop or weapon.", assets_of("model"), assets.step, "models/{}"),
    TaskKind("texture", "An image, by its name or as PAK/NAME.", IMAGES, textures.step, "textures/{}"),
    TaskKind(
        "pack",
        "A level as one file. object=NAME,NAME takes only those.",
        LEVELS,
        packs.step,
        "packs/{}",
        (*LEVEL_CHOICES, "object"),
        self_contained=True,
    ),
    TaskKind("probe", "A level's reflection cubemaps.", LEVELS, probes.step, "levels/{}/probes", LEVEL_CHOICES),
    TaskKind(
        "report",
        "A page of previews, figures and warnings.",
        ONLY_ONE,
        report.step,
        "report",
        self_contained=True,
        includes=("level", "model"),
    ),
    TaskKind("index", "The list of levels.", ONLY_ONE, index.step, layout.INDEX),
)
KINDS = {kind.name: kind for kind in _TABLE}
OUTPUT_ROOTS = (*dict.fromkeys(kind.stem.partition("/")[0] for kind in _TABLE), layout.NIGHTLY)


def is_of_level(request: Request) -> bool:
    return request.kind in KINDS and KINDS[request.kind].subjects is LEVELS
