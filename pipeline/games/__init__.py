"""The games. Nothing outside this package knows which one it is building."""

from collections.abc import Callable
from typing import Any

from pipeline.games.ballance.game import Ballance
from pipeline.games.base import Game
from pipeline.games.editing import Editor
from pipeline.games.meteor.editor import MeteorEditor
from pipeline.games.meteor.game import Meteor

GAMES: dict[str, type[Game]] = {game.name: game for game in (Meteor, Ballance)}
EDITORS: dict[str, Callable[[Any], Editor]] = {Meteor.name: MeteorEditor}
"""For each game whose stages can be edited, what makes its editor from the game."""
