"""A playable asset is a model, an effect or a fighter on its own, with all that a game engine needs to play it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from pipeline.engine.steps import Job, Shared, Waiting
from pipeline.export.textures.variants import VariantChooser
from pipeline.games.base import AssetFiles, Game, ReadOptions
from pipeline.io.sources import Source
from pipeline.steps.graph import Graph
from pipeline.steps.scene_plan import StoredScene, plan_scene

if TYPE_CHECKING:
    from pipeline.scene.animation import Animation
    from pipeline.scene.takes import Take
    from pipeline.scene.tree import Scene


class SharedAnimations:
    """This class reads the frames that fighters share only once in each step."""

    def __init__(self, job: Job) -> None:
        self._job, self._read = job, dict[str, "Animation"]()

    def of(self, asset: PlayableAsset) -> Animation | None:
        if (source := asset.shared_frames) and source.key not in self._read:
            self._read[source.key] = asset.game.read_shared_frames(source, self._job.read, asset.options)
        return self._read[source.key] if source else None


class PlayableAsset(Struct):
    name: str
    """The name has the user's choices in it, so that two forms of one fighter can be in one project."""
    scene: StoredScene
    shared_frames: Source | None
    game: type[Game]
    options: ReadOptions

    def load(self, job: Job, shared: SharedAnimations) -> tuple[Scene, list[Take]]:
        from pipeline.scene.compose import compose
        from pipeline.scene.takes import takes_of

        assets = self.scene.assets(job)
        root = replace(assets.root, name=self.name)
        return compose(replace(assets, root=root), self.scene.options), takes_of(
            root, shared.of(self)
        ) if root.skin else []


def plan_playable(
    graph: Graph, files: AssetFiles, choose: VariantChooser
) -> Shared[tuple[PlayableAsset, dict[str, Source]]]:
    """Returns a shared plan that gives the playable asset, and the asset's images and sounds by path."""

    def plan() -> Waiting[tuple[PlayableAsset, dict[str, Source]]]:
        planned, game = (yield from plan_scene(graph, files)), graph.game
        textured, name = (yield from planned.textured(choose)), f"{files.name} {files.variant}".strip()
        asset = PlayableAsset(name, textured.scene, files.parts.get("shared"), type(game), game.options)
        return asset, textured.images | (yield from planned.sound_files())

    return graph.shared(f"playable:{files.key}/{choose.__name__}", plan)
