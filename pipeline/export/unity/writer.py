"""A level as a package: its prefab, a prefab for each of its models, and its data."""

from collections.abc import Sequence

from pipeline.export.manifest import Json, LevelFacts
from pipeline.export.unity import importers
from pipeline.export.unity.archive import unitypackage
from pipeline.export.unity.images import ReadFile
from pipeline.export.unity.level_data import level_data
from pipeline.export.unity.level_prefab import LevelPrefab
from pipeline.export.unity.library import Library
from pipeline.export.unity.materials import Materials
from pipeline.export.unity.objects import Objects, Use
from pipeline.export.unity.prefabs import GameObject, add_prefab
from pipeline.export.unity.sky import add_sky
from pipeline.scene.asset import Asset
from pipeline.scene.level import LevelScene
from pipeline.scene.options import LevelOptions


def write_package(
    level: LevelScene,
    models: Sequence[Asset],
    facts: LevelFacts,
    sky: Sequence[str],
    probes: dict[str, Json],
    read: ReadFile,
) -> bytes:
    """`models` are the level's, as they are without its settings. `sky` has the paths of six faces, or none."""
    library = Library(facts.game, read)
    folder, name = library.folder_of_level(facts.level.id), f"level-{facts.level.id}"
    plain = Objects(library, Materials(library, folder, LevelOptions()))
    for model in models:
        add_prefab(library.folder_of(model), model.name, _model_prefab(plain, model))
    root = LevelPrefab(library, level, facts.level.id).build(facts.level.modes)
    if facts.level.sky and sky:
        add_sky(root, library, facts.level.sky.name, sky)
    add_prefab(folder, name, root)
    folder.add(name, importers.text(".json"), lambda _: level_data(level, facts, probes))
    return unitypackage(library.assets.entries())


def _model_prefab(objects: Objects, model: Asset) -> GameObject:
    root, animation = GameObject(), model.animation
    moves = animation and animation.clips and animation.moves_in(animation.clips[0])
    playing = animation.clips[0].whole() if animation and moves else None
    objects.add_clips(root, model, objects.add_parts(root, model, Use()), playing)
    return root
