"""A level as a package: its prefab, its data, and a prefab for each of its models and effects."""

from pipeline.export.manifest import Contents, LevelFacts, manifest_without_files
from pipeline.export.unity import importers, sounds
from pipeline.export.unity.archive import unitypackage
from pipeline.export.unity.images import ReadFile
from pipeline.export.unity.level_prefab import LevelPrefab
from pipeline.export.unity.library import Library
from pipeline.export.unity.objects import Objects, Use
from pipeline.export.unity.prefabs import GameObject, add_prefab
from pipeline.export.unity.sky import add_sky
from pipeline.io.text import readable_json
from pipeline.scene.level import LevelScene
from pipeline.scene.nodes import Pose


def write_package(
    level: LevelScene,
    modes: dict[str, LevelScene],
    plain: LevelScene,
    facts: LevelFacts,
    contents: Contents,
    read: ReadFile,
) -> bytes:
    """`plain` is the level without its settings, from which come the prefabs that levels share."""
    library = Library(facts.game, facts.eye_height, read)
    folder, name = library.folder_of_level(facts.level.id), f"level-{facts.level.id}"
    _add_shared_prefabs(library, Objects(library, folder, plain), plain)
    root = LevelPrefab(library, level, modes, facts.level.id).build()
    if facts.level.sky and contents.sky:
        add_sky(root, library, facts.level.sky.name, contents.sky)
    if contents.music:
        root.add("Music", Pose(), sounds.music(library, contents.music))
    add_prefab(folder, name, root)
    folder.add(name, importers.text(".json"), lambda _: readable_json(manifest_without_files(level, facts, contents)))
    return unitypackage(library.assets.entries())


def _add_shared_prefabs(library: Library, objects: Objects, scene: LevelScene) -> None:
    placed = {node.model for node in scene.stage.nodes}
    for model in (model for model in scene.models.values() if model.name in placed):
        root, animation = GameObject(), model.animation
        moves = animation and animation.clips and animation.moves_in(animation.clips[0])
        objects.add_model(root, model, Use(), animation.clips[0].whole() if animation and moves else None)
        add_prefab(library.folder_of(model), model.name, root)
    for effect in scene.effects.values():
        objects.add_effect(root := GameObject(), effect)
        add_prefab(library.folder_of(effect), effect.name, root)
