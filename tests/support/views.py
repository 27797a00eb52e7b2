"""This module takes the same views of a level in the viewer and in an engine, and measures how far they differ."""

from dataclasses import dataclass

import numpy as np

from support.browser import picture, viewing
from support.project import pixels

SIZE = (320, 180)
MOMENTS = (0, 2.875)
"""These times are in seconds, and each is a whole frame in Blender. By the later time, the clips have looped."""
_BARE = """{
    viewer.level.scene.background.set(0);
    viewer.level.scene.traverse((node) => node.layers.mask *= !(node.isLine || node.userData.isParticles));
}"""
_BLUR, _PATCH = 4, 5
"""The blur's size is in pixels. The patch's size is in blurred pixels."""


@dataclass
class View:
    eye: tuple[float, float, float]
    at: tuple[float, float, float]


OF_THE_SAMPLE = {
    "all": View((7, 4, 15), (0, 2, 0)),
    "mirror and shadow": View((2, 3.4, 5), (0, 1.4, 2)),
    "flame and effect": View((-1.5, 5, 6.5), (-4.75, 2.5, 5.5)),
    "lantern": View((0.5, 2, -0.5), (3.1, 3.5, -2.6)),
    "banner": View((6, 5, -1.5), (7, 4.75, -4)),
    "trap": View((8, 4.5, 6.5), (9.5, 1, 4.5)),
    "pickup": View((0.2, 1.1, -6.8), (0, 0.8, -7.5)),
    "falls": View((-18, 5, -13), (-21, 3, -16)),
}


def from_spawns(manifest):
    """Returns two views towards the middle of a level, and one view of its first effect or moving prop."""
    present = [item for item in manifest["placements"] if manifest["mode"] in (None, *item["modes"])]
    spawns = np.array([item["position"] for item in present if item["role"] == "spawn"])
    up = np.array([0, manifest["eye_height"], 0])
    seen = [(spawn + 1.5 * up, spawns.mean(axis=0) + up) for spawn in spawns[[0, len(spawns) // 2]]]
    effects = [np.array(item["position"]) for item in present if item.get("effect", "").startswith(("POT", "Goal"))]
    seen += [(place + np.array([3, 2.5, 3]), place + up / 3) for place in effects[:1]]
    return {f"view {n}": View(tuple(eye.tolist()), tuple(at.tolist())) for n, (eye, at) in enumerate(seen)}


def job(views, folder):
    """Returns what an engine's script needs to take the pictures. Its camera must be 60° high, like the viewer's."""
    shots = [
        vars(view) | {"seconds": seconds, "file": str(folder / f"{name} at {seconds}.png")}
        for name, view in views.items()
        for seconds in MOMENTS
    ]
    return {"size": SIZE, "shots": shots}


def taken(done):
    """Returns a finished job's pictures, as (views, moments, height, width, 3)."""
    pictures = np.array([pixels(shot["file"])[..., :3] for shot in done["shots"]])
    return pictures.reshape(-1, len(MOMENTS), *pictures.shape[1:])


def in_viewer(browser, build, level_id, views, mode=""):
    """Returns the viewer's pictures of a level, as (views, moments, height, width, 3)."""
    return _pictures(browser, build, f"level={level_id}&mode={mode}", views, "")


def alone_in_viewer(browser, build, subject, views):
    """Returns the pictures of an asset on black, without the floor's grid and without particles."""
    return _pictures(browser, build, subject, views, _BARE)


def _pictures(browser, build, subject, views, preparation):
    pictures = []
    with viewing(browser, build, f"still&{subject}", size=SIZE) as page:
        page.evaluate(preparation or "0")
        for elapsed in np.diff(MOMENTS, prepend=0).tolist():
            picture(page, elapsed)
            pictures.append([])
            for view in views.values():
                places = [dict(zip("xyz", point, strict=True)) for point in (view.eye, view.at)]
                page.evaluate("([eye, at]) => viewer.rig.aim(eye, at)", places)
                pictures[-1].append(picture(page))
    return np.swapaxes(pictures, 0, 1)


def assert_alike(pictures, expected, views, mean, patch):
    """Asserts that the mean error is below `mean`, and the worst 20 × 20 patch's is below `patch`, out of 255.

    The pictures are blurred first, since renderers smooth edges and distant textures differently.
    """
    errors = np.abs(_shrunk(pictures - expected, _BLUR)).mean(axis=-1, keepdims=True)
    worst = dict(zip(views, _shrunk(errors, _PATCH).max(axis=(1, 2, 3, 4)).round(1).tolist(), strict=True))
    print(f"mean {errors.mean():.2f} ({np.abs(pictures - expected).mean():.2f} unblurred), worst patches {worst}")
    assert errors.mean() < mean
    assert max(worst.values()) < patch, worst


def _shrunk(pictures, by):
    *rest, height, width, channels = pictures.shape
    return pictures.reshape(*rest, height // by, by, width // by, by, channels).mean(axis=(-4, -2))
