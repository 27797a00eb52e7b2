"""Planning passes a `GameStage` to the step that writes a stage for the game."""

from msgspec import Struct

from pipeline.games.base import AssetFiles
from pipeline.io.sources import Source


class GameStage(Struct):
    """A `GameStage` holds all that is needed to make a stage's files for the game."""

    files: AssetFiles
    title: str
    texture_names: dict[str, str]
    """Each texture's name maps to its name in the new pak."""
    scripts: dict[str, Source]
    """These are the stage's own scripts that the game lacks, keyed by their file names."""
    needs_script: bool
    replaces_waypoints: bool
    pickups: list[str] | None
