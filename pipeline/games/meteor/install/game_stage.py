"""What planning tells the step that writes a stage for the game."""

from msgspec import Struct

from pipeline.games.base import AssetFiles
from pipeline.io.sources import Source


class GameStage(Struct):
    """All that a stage's files for the game are made from."""

    files: AssetFiles
    title: str
    texture_names: dict[str, str]
    """The name that each texture has in the new pak."""
    scripts: dict[str, Source]
    """The stage's own scripts that the game lacks, by their file names."""
    needs_script: bool
    replaces_waypoints: bool
    pickups: list[str] | None
