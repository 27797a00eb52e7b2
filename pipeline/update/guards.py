"""The guards refuse commands that would harm the game's files or a good build."""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from pipeline import layout
from pipeline.findings import BuildError
from pipeline.io.folders import is_in_unity_project, is_ours
from pipeline.phrases import listed, phrase
from pipeline.program import program
from pipeline.requests import paths
from pipeline.requests.kinds import type_of
from pipeline.requests.lasting import is_another_game
from pipeline.settings.loading import Config
from pipeline.steps.inputs import Inputs


def keep_out_of_the_game(config: Config, variable: str, path: str, folders: Iterable[str] = ()) -> None:
    """Refuses a place to write that is under raw=, or that has raw= under one of its `folders`."""
    if os.path.realpath(path) == os.path.realpath(config.file.path):
        raise BuildError(
            phrase("{variable}={path} would overwrite the settings. Choose another.", variable=variable, path=path)
        )
    target = Path(os.path.realpath(path))
    if variable != "build" and lies_in(target, Path(config.settings.build, layout.NIGHTLY)):
        return
    written = [Path(os.path.realpath(target / folder)) for folder in folders if os.path.lexists(target / folder)]
    for name in (config.settings.raw, *config.settings.mod):
        game = Path(os.path.realpath(name))
        inside = any(lies_in(place, game) for place in (target, *written))
        if (inside and not (variable == "build" and _is_own_folder_in_unity(target, game))) or any(
            lies_in(game, folder) for folder in written
        ):
            own = (
                phrase("a new folder")
                if variable == "build" and is_in_unity_project(game)
                else phrase("a place outside it")
            )
            raise BuildError(
                phrase(
                    "{variable}={path} would write into the game's files in {name}. Choose {own}.",
                    variable=variable,
                    path=path,
                    name=name,
                    own=own,
                )
            )


def require_place_for_a_mod(inputs: Inputs, folder: str) -> None:
    """Refuses a to= that is in any install of the game, or that could not be a mod of this build directory."""
    settings, target = inputs.settings, Path(os.path.realpath(folder))
    if lies_in(target, Path(settings.raw)) or any(_is_install(inputs, place) for place in (target, *target.parents)):
        raise BuildError(
            phrase(
                "to={folder} is in the game's folder, where nothing is ever written. Choose a place outside it.",
                folder=folder,
            )
        )
    for own in filter(None, (settings.raw, settings.build, settings.cache)):
        if lies_in(Path(own), target) or lies_in(target, Path(own)):
            raise BuildError(
                phrase(
                    "to={folder} holds {own}, or lies in it. Choose a folder of its own, such as to=MyMod.",
                    folder=folder,
                    own=own,
                )
            )


def _is_install(inputs: Inputs, folder: Path) -> bool:
    with suppress(OSError):
        return inputs.editor.is_install({name.lower() for name in os.listdir(folder)})
    return False


def _is_own_folder_in_unity(target: Path, game: Path) -> bool:
    """A build may go into a folder of a Unity project, as long as the build hides none of the project's files."""
    if not is_in_unity_project(game) or not lies_in(target.parent, game):
        return False
    names = {name.lower() for name in os.listdir(target)} if target.is_dir() else set()
    return is_ours(str(target), names) or all(name.startswith(".") or name.endswith(".meta") for name in names)


def lies_in(path: Path, folder: Path) -> bool:
    """Returns whether a path is in a folder.

    Inodes are compared too, since most users' disks ignore case. Some network drives give every file the inode 0, which
    is not compared.
    """
    if path.resolve().is_relative_to(folder.resolve()):
        return True
    has_identity = folder.exists() and folder.stat().st_ino != 0
    return has_identity and any(place.exists() and place.samefile(folder) for place in (path, *path.parents))


def refuse_a_folder_too_deep(inputs: Inputs) -> None:
    """A raw= that was typed one folder too deep must not replace a game's build."""
    known, settings = inputs.build.inventory, inputs.settings
    last = os.path.abspath(paths.restored(known.raw, settings.build))
    if is_another_game(inputs.config, known) and lies_in(Path(settings.raw), Path(last)):
        built = [p.request.subject for p in known.products.values() if p.files and type_of(p.request) == "level"]
        present: Collection[str] = ()
        with suppress(BuildError):
            present = inputs.levels.present
        if lost := dict.fromkeys(level_id for level_id in built if level_id not in present):
            raise BuildError(
                phrase(
                    "raw={raw} is inside the folder that {build} was built from, and lacks its levels {lost}. "
                    "Did you mean raw={last}? To start again from here, run `{program} clean` first.",
                    raw=settings.raw,
                    build=settings.build,
                    lost=listed(lost),
                    last=last,
                    program=program(),
                )
            )
