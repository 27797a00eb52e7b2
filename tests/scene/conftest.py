import pytest
from support import scenes

from pipeline.scene.compose import Assets, compose
from pipeline.scene.options import SceneOptions
from pipeline.scene.start import Start


@pytest.fixture
def written(tmp_path):
    def write(nodes, models=(), states=None, then=lambda scene: scene, material=None, effects=(), **settings):
        """`states` has each prop's state by its entry, or a dictionary of those for each mode."""
        by_mode = states if states and "modes" in settings else {"": states or {}}
        sounds = {name: f"sounds/{name}" for effect in effects for name in effect.summary().sounds}
        placed = ({asset.name: asset for asset in own} for own in (models, effects))
        assets, options = (
            Assets(scenes.asset("stage", nodes, "stage", material), *placed, sounds),
            SceneOptions(**settings),
        )
        scene = compose(assets, options, {mode: Start(own) for mode, own in by_mode.items()})
        return scenes.Written(tmp_path, then(scene), options, sounds.values())

    return write
