"""Importing this module imports all that the steps of a level may need. Workers do so while `watch` waits."""

from importlib import import_module
from pkgutil import walk_packages

for _package in map(import_module, ("pipeline.games", "pipeline.export.gltf", "pipeline.export.textures")):
    for _module in walk_packages(_package.__path__, f"{_package.__name__}."):
        import_module(_module.name)
import_module("pipeline.steps.levels")
