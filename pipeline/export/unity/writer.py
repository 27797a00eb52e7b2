"""A level as a package: its prefab, its data, and a prefab for each of its models and effects."""

from pipeline.export.manifest import Json, LevelFacts, without_files
from pipeline.export.unity import importers, sounds
from pipeline.export.unity.archive import unitypackage
from pipeline.export.unity.images import ReadFile
from pipeline.export.unity.level_prefab import LevelPrefab
from pipeline.export.unity.library import Library
from pipeline.export.unity.materials import Materials
from pipeline.export.unity.objects import Objects
from pipeline.export.unity.pickups import Pickups
from pipeline.export.unity.prefabs import GameObject, add_prefab
from pipeline.export.unity.sky import add_sky
from pipeline.io.text import readable_json
from pipeline.scene.nodes import Pose
from pipeline.scene.options import SceneOptions
from pipeline.scene.passes.billboards import with_one_pivot
from pipeline.scene.tree import Scene


def write_package(
    scene: Scene,
    described: Json,
    options: SceneOptions,
    alone: list[Scene],
    plain: SceneOptions,
    facts: LevelFacts,
    sky: list[str],
    music: str | None,
    read: ReadFile,
) -> bytes:
    """`alone` are the level's models and effects, each on its own and with the `plain` options."""
    level, file = facts.level, scene.root.asset.placed_in
    library = Library(facts.game, facts.scale, facts.eye_height, read)
    folder, name = library.folder_of_level(level.id), f"level-{level.id}"
    placed = with_one_pivot(scene, level.id)
    library.add_colliders([placed, *alone])
    shared = Objects(library, Materials(library, folder, plain, plain.sun), file)
    for copy in (own.root for own in alone):
        (shared.add_effect if copy.asset.kind == "effect" else shared.add_model)(root := GameObject(), copy)
        add_prefab(library.folder_of(copy.asset), copy.asset.name, root)
    objects = Objects(library, Materials(library, folder, options, plain.sun), file)
    root = LevelPrefab(placed, objects, Pickups(folder)).root
    if level.sky and sky:
        add_sky(root, library, level.sky.name, sky)
    if music:
        root.add("Music", Pose(), sounds.music(library, music))
    add_prefab(folder, name, root)
    folder.add(name, importers.text(".json"), lambda _: readable_json(without_files(described, facts)))
    return unitypackage(library.assets.entries())
