"""The game knows a spawn and a weapon by the form of its name. These patterns are for names in lower case."""

import re

SPAWN = re.compile(r"(?:user|team([ab]))\d+")
"""The group is the letter of the spawn's team."""
WEAPON = re.compile(r"w\d+_\d+[rl]?")
