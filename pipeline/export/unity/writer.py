"""A package has a prefab for a level, and for each model, effect and fighter. Each package is complete by itself."""

from collections.abc import Iterable, Sequence

from pipeline import layout
from pipeline.export.manifest import Json, LevelFacts, without_files
from pipeline.export.unity import importers, sounds
from pipeline.export.unity.archive import unitypackage
from pipeline.export.unity.fighters import fighter_prefab
from pipeline.export.unity.level_prefab import LevelPrefab
from pipeline.export.unity.library import Library
from pipeline.export.unity.materials import Materials
from pipeline.export.unity.objects import Objects
from pipeline.export.unity.pickups import Pickups
from pipeline.export.unity.prefabs import GameObject, add_prefab
from pipeline.export.unity.sky import add_sky
from pipeline.io.text import readable_json
from pipeline.scene.materials import Sun
from pipeline.scene.nodes import Pose
from pipeline.scene.options import SceneOptions
from pipeline.scene.takes import Take
from pipeline.scene.tree import Scene


class Package:
    def __init__(self, library: Library, usual_sun: Sun | None) -> None:
        """`usual_sun` lights the assets that are not in a level."""
        self._library, self._usual_sun = library, usual_sun

    def add_asset(self, scene: Scene, takes: Sequence[Take] = ()) -> None:
        library, copy = self._library, scene.root
        materials = Materials(
            library, library.folder_of(copy.asset), SceneOptions(sun=self._usual_sun), self._usual_sun
        )
        objects, root = Objects(library, materials, copy.asset.placed_in), GameObject()
        library.add_colliders(scene)
        if copy.asset.skin:
            root = fighter_prefab(library, objects, materials, copy, takes)
        else:
            (objects.add_effect if copy.asset.kind == "effect" else objects.add_model)(root, copy)
        self._add_sounds(copy.asset.player.sounds if copy.asset.player else ())
        add_prefab(library.folder_of(copy.asset), copy.asset.name, root)

    def add_level(
        self, scene: Scene, described: Json, options: SceneOptions, facts: LevelFacts, sky: list[str], music: str | None
    ) -> None:
        library, level = self._library, facts.level
        folder, name = library.folder_of_level(level.id), f"level-{level.id}"
        library.add_colliders(scene)
        objects = Objects(library, Materials(library, folder, options, self._usual_sun), scene.root.asset.placed_in)
        root = LevelPrefab(scene, objects, Pickups(folder)).root
        if level.sky and sky:
            add_sky(root, library, level.sky.name, sky, scene.bounds)
        if music:
            root.add("Music", Pose(), sounds.music(library, music))
        self._add_sounds(name for own in level.audio.values() for name in own if layout.sound(name) != music)
        add_prefab(folder, name, root)
        folder.add(name, importers.text(".json"), lambda _: readable_json(without_files(described, facts)))

    def _add_sounds(self, names: Iterable[str]) -> None:
        """Adds the sounds that only a game's own scripts play."""
        for name in names:
            sounds.add_clip(self._library, layout.sound(name), streams=False)

    def add_catalogue(self, content: bytes) -> None:
        self._library.game.add("catalogue", importers.text(".json"), lambda _: content)

    def packed(self) -> bytes:
        return unitypackage(self._library.assets.entries())
