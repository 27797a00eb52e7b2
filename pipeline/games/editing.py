"""An `Editor` is what `doit edit` and `doit game` ask of a game whose stages can be edited."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from pipeline.engine.steps import Done, Work
from pipeline.games.base import AssetFiles
from pipeline.io.sources import Read, Source
from pipeline.phrases import Phrase
from pipeline.scene.textures import Picture, Texture

if TYPE_CHECKING:
    from PIL.Image import Image

LoadPicture = Callable[[Picture, Read], "Image"]
"""A worker calls a `LoadPicture` to get a picture's image with its alpha."""


class Editor(ABC):
    """An editor's methods run while planning, so they import no numpy."""

    @abstractmethod
    def is_install(self, names: Collection[str]) -> bool:
        """Returns whether a folder is the game's own installation. `names` are its files' names, in lower case."""

    @abstractmethod
    def path_in_mod(self, stage: AssetFiles) -> str:
        """Returns the path in a mod at which the file to edit replaces the stage's other files."""

    @abstractmethod
    def editable(self, stage: AssetFiles, shown: dict[int, Source], path: str) -> Work:
        """Returns the work that writes a stage as the file to edit. `shown` has each material's image."""

    @abstractmethod
    def images(self, stage: AssetFiles, textures: dict[str, Texture], load: LoadPicture) -> Work:
        """Returns the work that writes a stage's textures as the game reads them."""

    @abstractmethod
    def stage_files(self, stage: AssetFiles, images: Done) -> Work:
        """Returns the work that writes the stage itself as the game reads it."""

    @abstractmethod
    def is_new(self, stage: str) -> bool:
        """Returns whether the stage is missing from the game's own list of stages."""

    @abstractmethod
    def stage_list(self, new_stages: list[Done]) -> Work | None:
        """Returns the work that adds stages to the game's list of stages, given the results of their `stage_files`."""

    @abstractmethod
    def advice(self, stage: str, folder: str, paths: list[str]) -> Phrase:
        """Returns sentences on how to put a stage's files into the game. `paths` lie in `folder`."""
