"""This module makes a full-size character.amb, because the test data lacks the real file."""

import numpy as np

from pipeline.games.meteor.formats import amb
from pipeline.games.meteor.sample import writers
from support.project import Project

SHARED_FRAMES = 17_061


def mod_with_shared_frames(folder, data):
    """Returns a mod whose character.amb repeats p0's frames. In pose 1, the weapon lies on the ground."""
    made = amb.read((data / "meteor/pmodel/p0.amb").read_bytes(), "p0.amb")
    made.frames = np.resize(made.frames, SHARED_FRAMES)
    made.frames["number"] = np.arange(SHARED_FRAMES)
    made.frames["dummies"][7245:7250, -1] = ("d0", (1, 2, 3), (1, 0, 0, 0))
    return Project(folder, {"Common/character.amb": writers.write_amb(made)}).raw
