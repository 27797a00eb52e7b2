"""A subject is the level, asset or image after a task's colon. This module finds subjects from the typed name."""

from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase

from msgspec import Struct

from pipeline import layout
from pipeline.findings import BuildError, unknown
from pipeline.names import file_name
from pipeline.phrases import phrase, term
from pipeline.scene.catalogue import Kind as AssetKind
from pipeline.steps.inputs import Inputs
from pipeline.titles import titled


class Subjects(Struct, frozen=True):
    offered: Callable[[Inputs], Mapping[str, str]]
    """This function returns every subject, with a title for `doit list`."""
    find: Callable[[Inputs, str], list[str]]
    """This function returns the subjects that a typed name means. An empty name means all subjects."""
    type_of: Callable[[str], str] = lambda subject: ""
    """This function returns "level", or the kind of asset that a subject is."""
    file_name: Callable[[str], str] = file_name
    """This function returns a subject as a part of a path."""

    @property
    def has_levels(self) -> bool:
        return self.type_of("") == "level"

    def default(self, inputs: Inputs) -> list[str]:
        """Returns all the subjects. Finding none is an error only for levels."""
        return self.find(inputs, "") if self.has_levels else list(self.offered(inputs))


def _matching(kind: str, name: str, titles: Mapping[str, str]) -> list[str]:
    """Returns the names that match a name, a pattern or a title. `titles` has every name, even without a title."""
    found = [name] if name in titles else [other for other in titles if not name or fnmatchcase(other, name)]
    if not name and not found:
        raise BuildError(phrase("The game has no {kind}s.", kind=term(kind)))
    if not (found := found or titled(name, titles)):
        raise unknown(term(kind), name, [*titles, *filter(None, titles.values())])
    return found


def _image_paths(inputs: Inputs, name: str) -> list[str]:
    known, name = inputs.images, name.replace("\\", "/")
    if name in known:
        return [name]
    if (unlisted := f"{name.partition('/')[0]}/*") in known:
        return [unlisted]
    if "/" in name:
        return _matching("texture", name, dict.fromkeys(known, ""))
    wanted = set(_matching("texture", name, {path.rpartition("/")[2]: "" for path in known}))
    return [path for path in known if path.rpartition("/")[2] in wanted]


def _packable(inputs: Inputs) -> dict[str, str]:
    assets = ((kind, *pair) for kind in layout.PACKED_ASSETS for pair in inputs.game.titles(kind).items())
    return {**LEVELS.offered(inputs), **{f"{kind}/{name}": title for kind, name, title in assets}}


def _pack_subjects(inputs: Inputs, name: str) -> list[str]:
    folder, slash, rest = name.replace("\\", "/").replace(":", "/").partition("/")
    for kind in layout.PACKED_ASSETS:
        if (slash and kind == folder.removesuffix("s")) or name == f"{kind}s":
            return [f"{kind}/{found}" for found in _matching(kind, rest, inputs.game.titles(kind))]
        if name in inputs.game.assets(kind) and not inputs.levels.called(name):
            raise BuildError(
                phrase(
                    'There is no level "{name}". For the {asset}, type {kind}/{name} after the colon.',
                    name=name,
                    kind=kind,
                    asset=term(kind),
                )
            )
    return LEVELS.find(inputs, name)


def _packages(inputs: Inputs) -> dict[str, str]:
    kinds = (subject for subject, kind in layout.ALL_OF_A_KIND.items() if inputs.game.assets(kind))
    return _packable(inputs) | dict.fromkeys(kinds, "")


def _package_subjects(inputs: Inputs, name: str) -> list[str]:
    found = _pack_subjects(inputs, name)
    return [name] if name in layout.ALL_OF_A_KIND else found


def _type_of_packed(subject: str) -> str:
    kind, slash, _ = subject.partition("/")
    return kind if slash and kind in layout.PACKED_ASSETS else layout.ALL_OF_A_KIND.get(subject, "level")


def _only_one(inputs: Inputs, name: str) -> list[str]:
    if name:
        raise BuildError(phrase('This task takes no name. Leave out ":{name}".', name=name))
    return [""]


def _editable(inputs: Inputs) -> dict[str, str]:
    levels = inputs.levels.present.values() if inputs.editor_if_any else ()
    return {level.stage: level.name for level in levels}


def _stages_to_edit(inputs: Inputs, name: str) -> list[str]:
    _ = inputs.editor
    return list(dict.fromkeys(level.stage for level in inputs.levels.find(name)))


def assets_of(kind: AssetKind) -> Subjects:
    return Subjects(
        lambda inputs: inputs.game.titles(kind),
        lambda inputs, name: _matching(kind, name, inputs.game.titles(kind)),
        lambda subject: kind,
    )


LEVELS = Subjects(
    lambda inputs: {level.id: level.name for level in inputs.levels.present.values()},
    lambda inputs, name: [level.id for level in inputs.levels.find(name)],
    lambda subject: "level",
)
PACKABLE = Subjects(_packable, _pack_subjects, _type_of_packed, layout.name_of_subject)
PACKAGES = Subjects(_packages, _package_subjects, _type_of_packed, layout.name_of_subject)
"""In a package, all the assets of one kind are one subject."""
EDITABLE = Subjects(_editable, _stages_to_edit, lambda subject: "stage")
"""The subject is a stage, and the user names it by any of its levels."""
IMAGES = Subjects(
    lambda inputs: dict.fromkeys(inputs.images, ""),
    _image_paths,
    file_name=lambda path: "/".join(map(file_name, path.split("/"))),
)
ONLY_ONE = Subjects(lambda inputs: {"": ""}, _only_one)
