"""The games. Nothing outside this package knows which one it is building."""

from pipeline.games.ballance.game import Ballance
from pipeline.games.base import Game
from pipeline.games.meteor.game import Meteor

GAMES: dict[str, type[Game]] = {game.name: game for game in (Meteor, Ballance)}
