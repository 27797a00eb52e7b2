"""These are the games that can be built. A command that has nothing to do never imports this module."""

from collections.abc import Callable
from typing import Any

from pipeline.games.ballance.game import Ballance
from pipeline.games.base import Game
from pipeline.games.editing import Editor
from pipeline.games.meteor.editor import MeteorEditor
from pipeline.games.meteor.game import Meteor

GAMES: dict[str, type[Game]] = {game.name: game for game in (Meteor, Ballance)}
EDITORS: dict[str, Callable[[Any], Editor]] = {Meteor.name: MeteorEditor}
"""Each game whose stages can be edited maps to the function that makes its editor."""
