"""This module makes tiny Meteor games, for tests of one thing."""

from pipeline.games.meteor.formats.pak import write_pak
from pipeline.games.meteor.sample.studio import Paint, Studio
from pipeline.games.shapes import sheet
from support.gltf import Gltf
from support.project import Project


def unlit():
    return Studio(lambda positions, _: positions * 0 + 1)


def square(repeats=1):
    return sheet((0, 0, 0), (20, 0, 0), (0, 20, 0), (repeats, repeats))


def game(root, studio, textures=None, settings=""):
    """Returns a project whose only level is "sn99"."""
    return Project(root, studio.files("sn99/sn99") | {"sn99.pak": write_pak("sn99", textures or {})}, settings)


def one_square(root, paint, textures=None, repeats=1):
    studio = unlit()
    studio.add("Square", (0, 0, 0), [(square(repeats), Paint(paint) if isinstance(paint, str) else paint)])
    return game(root, studio, textures)


def level(project, **variables):
    project.result = project.must_build(**variables)
    return Gltf(project.out / "levels/sn99/level.gltf")
