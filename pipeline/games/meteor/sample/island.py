"""The sample's stage is a pavilion on an island. A fighter is 37 units tall."""

from dataclasses import replace

import numpy as np

from pipeline.games.meteor.formats import wp
from pipeline.games.meteor.sample.art import Season
from pipeline.games.meteor.sample.studio import ALPHA, GLOW, SHADOW, Paint, Studio
from pipeline.games.sample_shapes import ball, lathe, noise
from pipeline.games.shapes import Shape, Triple, box, grid, joined, sheet
from pipeline.scene.arrays import Array

_STONE, _WOOD, _ROOF = Paint("stone.jpg"), Paint("wood.jpg"), Paint("Roof.BMP", two_sided=True)
_BLOSSOM = Paint("kblossom.bmp", mode="COLORKEY", two_sided=True, lit=False, tint=(0.95, 0.92, 0.95, 1))
_UNSEEN = Paint(None)
_BRAZIERS = [(x, y, 0) for x in (-95, 95) for y in (-110, 40)]
_PAVILION = (0, 150, 0)
_COURT = 4
"""The court's paving is at this height."""


def build(season: Season, groves: int) -> Studio:
    """Each grove past the first adds a hundred trees on the far shore, for benchmarks."""

    def light(positions: Array, normals: Array) -> Array:
        fire = sum(np.exp(-((positions - spot) ** 2).sum(axis=1) / 70**2) for spot in _BRAZIERS)
        sun = np.maximum(normals @ (-0.55, -0.5, 0.67), 0)
        colours: Array = season.shade + sun[:, None] * season.sun + np.outer(fire, (0.5, 0.26, 0))
        return colours

    studio = Studio(light)
    _surroundings(studio, season)
    _pavilion(studio)
    _courtyard(studio)
    spots = [(-235, 120, 1.2), (245, 150, 1.3), (-255, -70, 1.0), (262, -40, 0.95), (-150, 265, 1.1), (160, 280, 1.0)]
    spots += [(1500 * np.cos(n), 1500 * np.sin(n), 1 + n % 3 / 4) for n in range(100 * (groves - 1))]
    for x, y, size in spots:
        _tree(studio, (x, y, 0), size)
    _play(studio)
    return studio


def _flat(middle: Triple, size: float, repeats: float = 1, cuts: int = 1) -> Shape:
    return sheet(middle, (size, 0, 0), (0, size, 0), (repeats, repeats), cuts)


def _shadow(studio: Studio, at: Triple, size: float) -> None:
    studio.add("Shadow", at, [(_flat((0, 0, 0.5), size), Paint("shadow.jpg", SHADOW, lit=False))], blockplayer="no")


def _surroundings(studio: Studio, season: Season) -> None:
    arc = np.linspace(0, np.pi / 2, 9)
    dome = lathe(np.stack([np.cos(arc) * 3400, np.sin(arc) * 1900 - 60], axis=1), 24, (2, 0.98)).inside_out()
    dome.uvs[:, 1] += 0.01
    studio.add("Sky", (0, 0, 0), [(dome, Paint("sky.jpg", lit=False))], blockplayer="no").scroll = (0.004, 0)
    lake = _flat((0, 0, 0), 7000, 14)
    studio.add("Lake", (0, 0, -22), [(lake, Paint("water.jpg", lit=False))], blockplayer="no").scroll = (0.02, 0.01)
    for ring, (radius, height, haze) in enumerate([(2900, 760, 0.55), (2200, 430, 0.1)]):
        ridge = lathe([(radius + 200, -30), (radius, height), (radius - 420, -30)], 96)
        peaks = noise(ring + 20, 96, 7)[0]
        ridge.positions[97:194, 2] *= np.append(peaks, peaks[0]) ** 2 * 1.5
        red, green, blue = (np.add(season.hills, np.subtract(season.sky[-2], season.hills) * haze) / 255).tolist()
        studio.add(
            "Hills",
            (0, 0, 0),
            [(ridge, Paint(None, two_sided=True, lit=False, tint=(red, green, blue, 1)))],
            blockplayer="no",
        )
    mist = lathe([(1500, -70), (1500, 110)], 24, (5, 1)).inside_out()
    studio.add(
        "Mist", (0, 0, 0), [(mist, Paint("amist.jpg", ALPHA, "ALPHACHANNEL", lit=False))], blockplayer="no"
    ).scroll = (0.01, 0)

    land = _flat((0, 0, 0), 900, 7, 28)
    reach = np.hypot(land.positions[:, 0], land.positions[:, 1] - 20) + 70 * noise(22, 29, 3).ravel()
    land.positions[:, 2] = -(np.maximum(reach - 370, 0) ** 1.5) / 14
    studio.add("Island", (0, 0, 0), [(grid(land.positions.reshape(29, 29, 3), (7, 7)), Paint("ground.jpg"))])
    crag = lathe([(150, -30), (104, 40), (92, 130), (60, 190), (0, 205)], 9, (5, 2))
    studio.add("Crag", (-470, 420, 0), [(crag, replace(_STONE, tint=(0.7, 0.7, 0.75, 1)))])
    falls = grid(
        np.array([[(x, y, z) for x in (-22, 22)] for y, z in [(-154, -26), (-112, 42), (-98, 134), (-60, 194)]], float),
        (1, 3),
    )
    studio.add("Falls", (-470, 420, 0), [(falls, Paint("falls.ifl", lit=False))], 30, blockplayer="no")


def _pavilion(studio: Studio) -> None:
    def roof(radius: float, base: float, height: float) -> Shape:
        slope = np.linspace(0, 1, 6)
        return lathe(
            np.stack([radius * (1 - slope), base + height * slope**1.8 + 7 * (slope == 0)], axis=1), 6, (18, 4)
        )

    steps = [box((0, -104 - 9 * step, 5 - 2.5 * step), (64, 18, 10 - 2 * step), 60) for step in range(2)]
    base = joined(lathe([(112, 0), (112, 14)], 6, (9, 0.25)), lathe([(112, 14), (0, 14)], 6, (6, 1.5)), *steps)
    posts = [
        lathe([(5, 14), (4.4, 92)], 8).moved((84 * np.cos(angle), 84 * np.sin(angle), 0))
        for angle in np.arange(6) * np.pi / 3
    ]
    beams = [lathe([(90, 80), (90, 92)], 6, (12, 1)), lathe([(46, 104), (46, 140)], 6, (6, 1))]
    parts = [(base, _STONE), (joined(*posts, *beams), replace(_WOOD, two_sided=True))]
    parts += [(joined(roof(134, 84, 62), roof(82, 132, 58)), _ROOF)]
    parts += [(ball(6, 8).moved((0, 0, 192)), Paint(None, tint=(1, 0.82, 0.36, 1)))]
    studio.add("Pavilion", _PAVILION, parts)
    for side in (-1, 1):
        at = (side * 62, 52, 70)
        studio.add("Lantern", at, [(ball(8, 10), Paint(None, lit=False, tint=(1, 0.42, 0.2, 1)))], blockplayer="no")
        studio.add_billboard("Glow", at, sheet((0, -9, 0), (64, 0, 0), (0, 0, 64)), Paint("glow.jpg", GLOW), "1")


def _courtyard(studio: Studio) -> None:
    paving = joined(_flat((0, 0, _COURT), 300, 4, 12), box((0, 0, 0), (306, 306, _COURT * 2 - 1), 75))
    studio.add("Court", (0, -50, 0), [(paving, _STONE)])
    studio.add(
        "Plinth",
        (0, -40, _COURT),
        [(lathe([(24, 0), (22, 6), (11, 9), (9, 16), (15, 21), (0, 21)], 12, (2, 0.5)), _STONE)],
    )
    studio.add("MirrorBall", (0, -40, 46), [(ball(22, 32), Paint(None, tint=(0.8, 0.8, 0.85, 1)))])
    _shadow(studio, (6, -34, _COURT), 100)
    for x, y, _ in _BRAZIERS:
        bowl = lathe([(9, 0), (4, 6), (4, 22), (12, 31), (0, 29)], 8, (1, 0.5))
        studio.add("Brazier", (x, y, _COURT), [(bowl, replace(_STONE, tint=(0.6, 0.55, 0.55, 1)))])
        studio.add_billboard(
            "Flame", (x, y, 50), sheet((0, 0, 0), (38, 0, 0), (0, 0, 48)), Paint("fire.ifl", GLOW), "2"
        )
        studio.dummy("D_Crackle", (x, y, 40), effect="Embers")
    for x in (-140, 140):
        studio.add("Pole", (x, 85, 0), [(joined(lathe([(2, 0), (1.5, 135)], 6), box((0, -2, 128), (38, 2, 2))), _WOOD)])
        cloth = sheet((0, -4, 95), (32, 0, 0), (0, 0, 64), cuts=6), Paint("banner.tga", mode="COLORKEY", two_sided=True)
        sway = {"animation": "sin", "deformsize": "1.5", "deformfreq": "0.6", "deformrange": "2"}
        studio.add("Banner", (x, 85, 0), [cloth], blockplayer="no", **sway)


def _tree(studio: Studio, at: Triple, size: float) -> None:
    trunk = lathe(np.array([(9, -4), (5, 14), (4, 60), (1, 96)]) * size, 7), Paint(None, tint=(0.36, 0.25, 0.22, 1))
    studio.add("Trunk", at, [trunk])
    crown = joined(
        *(
            sheet((0, 0, 92 * size), (150 * size, 0, 0), (0, 0, 116 * size)).moved((0, 0, 0), turn)
            for turn in (0, 60, 120)
        )
    )
    studio.add("Crown", at, [(joined(crown, _flat((0, 0, 92 * size), 150 * size)), _BLOSSOM)], at[0], blockplayer="no")
    _shadow(studio, np.add(at, (10, 10, 0.5)), 140 * size)


def _play(studio: Studio) -> None:
    """Adds what makes the stage a level: bounds, volumes, spawns, and props that come and go with the mode."""
    studio.add("CameraBox", (0, 0, 150), [(box((0, 0, 0), (1400, 1400, 700)), _UNSEEN)], objecttype="camerabox")
    studio.add("Fence", (0, 20, 0), [(lathe([(350, -20), (350, 120)], 16).inside_out(), _UNSEEN)], visible="0")
    hidden = {"visible": "0", "blockplayer": "no"}
    studio.add("Depths", (0, 0, -80), [(box((0, 0, 0), (1300, 1300, 80)), _UNSEEN)], name="hell", **hidden)
    studio.add("Haven", (0, 150, 44), [(box((0, 0, 0), (100, 100, 60)), _UNSEEN)], name="safe", ticket="1,6", **hidden)
    for number, (x, y, turn) in enumerate([(0, -175, 180), (-60, -150, 150), (60, -150, 210), (55, 10, 0)]):
        studio.dummy(f"D_user{number:02}", (x, y, _COURT), turn, name=f"user{number:02}", ticket="1,6")
    for team, x in (("A", -125), ("B", 125)):
        for number, y in enumerate((-70, -20)):
            studio.dummy(
                f"D_team{team}{number:02}", (x, y, _COURT), 90 * np.sign(-x), name=f"team{team}{number:02}", ticket="5"
            )
    studio.dummy("D_BBox01", (-128, -150, _COURT), 12, model="BBox01")
    studio.dummy("D_wpBBox01", (-128, -150, 14), model="W0_0")
    studio.dummy("D_BBox02", (-124, -178, _COURT), -20, model="BBox01", ticket="1,6")
    studio.dummy("D_itBBox0201", (-124, -178, 10), model="Item01", ticket="1,6")
    studio.dummy("D_BBox03", (120, -170, _COURT), 30, model="BBox01", ticket="5")
    studio.dummy("D_Item01", (0, 150, 14), model="Item01", blockplayer="no")
    studio.dummy("D_Trap01", (190, -90, 0), model="Trap01", name="damage20")
    studio.dummy("D_Lookout", (0, -260, 60))


def waypoints() -> list[wp.Point]:
    ring = [(-60, -100), (60, -100), (60, 10), (0, 120), (-60, 10)]
    points = [wp.Point([x, y, 16], 40) for x, y in ring]
    for number, point in enumerate(points):
        for target in ((number + 1) % len(ring), (number - 1) % len(ring)):
            length = float(np.linalg.norm(np.subtract(ring[number], ring[target])))
            point.links.append(wp.Link(target, int(target == 3), length, 0))
    return points
