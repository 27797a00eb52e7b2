"""This module finds the earlier requests under the ids that their levels have now."""

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from pipeline.engine.inventory import Product
from pipeline.findings import BuildError
from pipeline.requests.kinds import type_of
from pipeline.requests.lasting import is_another_game
from pipeline.requests.words import request_for
from pipeline.steps.inputs import Inputs
from pipeline.steps.level_list import LevelList


class Earlier(Struct):
    products: dict[str, Product] = {}
    """Each product is under the name that its request has now. Its files may still lie under an old id."""
    lost: set[str] = set()
    """These products are for levels that the game no longer lists. Another level may now have the same id."""


def follow_levels(inputs: Inputs) -> Earlier:
    earlier, known = Earlier(), inputs.build.inventory
    is_same_game, moved = not is_another_game(inputs.config, known), []
    for name, product in known.products.items():
        request = product.request
        level_id: str | None = request.subject
        if type_of(request) == "level" and (request.word or is_same_game):
            with suppress(BuildError):  # With a damaged level table nothing moves, and the index says why.
                level_id = _id_now(inputs.levels, product)
        if level_id and level_id != request.subject:
            new = request_for(request.kind, level_id, request.choices, request.word)
            moved.append(replace(product, request=replace(new, in_file=request.in_file)))
        else:
            earlier.products[name] = product
            earlier.lost |= {name} if level_id is None else set()
    for product in moved:  # If two requests now mean one output, the request that moved stays.
        name = product.request.name
        replaced = earlier.products[name].files if name in earlier.products else []
        earlier.products[name] = replace(product, files=list(dict.fromkeys([*product.files, *replaced])))
        earlier.lost.discard(name)
    return earlier


def _id_now(levels: LevelList, product: Product) -> str | None:
    """Returns the id that a product's level has now, or None if the level was named and is gone.

    A typed number stays as typed. A level that was built as one of many follows its stage, for as long as the game
    lists that stage.
    """
    request, built = product.request, product.level
    if request.word.isdigit() or not built:
        return request.subject
    found = (levels.called(request.word) if request.word else []) or levels.called(built.stage)
    if not found:
        return None if request.word else request.subject
    # Several levels may share a stage, or a name.
    return max(found, key=lambda it: (it.stage == built.stage, it.name == built.name, it.id == request.subject)).id
