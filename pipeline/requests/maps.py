"""`map=` names a stage that is one file outside the game's folder. Only some games take such a file."""

import os
from collections.abc import Iterable

from pipeline.engine.inventory import Inventory
from pipeline.findings import BuildError
from pipeline.io.sources import Source
from pipeline.names import map_name
from pipeline.phrases import phrase
from pipeline.requests import paths
from pipeline.settings.loading import Config


def require_usable(config: Config) -> None:
    if path := config.variables.get("map"):
        if not os.path.isfile(path):
            raise BuildError(phrase("There is no such file. Point map= at a map."), path)
        if map_name(path).isdigit():
            raise BuildError(phrase("A map builds under its file's name, and a number means a level. Rename it."), path)


def typed(config: Config) -> list[str]:
    return list(filter(None, [config.variables.get("map")]))


def remembered(known: Inventory, build: str) -> list[str]:
    choices = (product.request.choices for product in known.products.values())
    return [paths.restored(own["map"], build) for own in choices if "map" in own]


def as_stages(files: Iterable[str]) -> dict[str, Source]:
    found = (path for path in files if os.path.isfile(path))
    return {map_name(path): Source("map", os.path.basename(path), stored_at=os.path.abspath(path)) for path in found}
