"""The sample game has one level of two sectors."""

import numpy as np

from pipeline import layout
from pipeline.games.ballance import groups, levels
from pipeline.games.ballance.sample.models import add_mesh, at, models
from pipeline.games.ballance.sample.tables import sound_files, table_files
from pipeline.games.ballance.sample.writer import Nmo
from pipeline.games.sample_shapes import coordinates, lathe, noise, picture, ramp
from pipeline.games.shapes import Triple, box, joined
from pipeline.io import images
from pipeline.scene import cube, transforms
from pipeline.scene.arrays import Array


class Map:
    """A map starts as a valid level. Tests break it before they save it."""

    def __init__(self) -> None:
        self.nmo = nmo = Nmo()
        self.groups: dict[str, list[int]] = {}
        self.stand_in = add_mesh(nmo, "Stand_In", box((0, 0, 0), (3, 3, 3)))
        self.paving = nmo.material("Floor", nmo.texture("Floor.bmp"))
        steel = nmo.material("Rail", nmo.texture("Rail_Environment.bmp"))
        x, y = coordinates(16)
        sign = nmo.material(
            "Sign", nmo.texture("Sign.bmp", picture(ramp(x * (y < 0.5), (200, 60, 40), (250, 220, 120))))
        )
        for number, (middle, length) in enumerate([(8, 28), (52, 28)], 1):
            floor = add_mesh(nmo, "Floor", box((0, 0, -2), (length, 12, 4), 4), self.paving)
            self.place(f"A0{number}_Floor", (middle, 0, 0), floor, groups.FLOORS, "Sound_HitID_01", "Sound_RollID_01")
        rod = lathe([(0.35, -8), (0.35, 8)], 8)
        rod.positions, rod.normals = np.roll(rod.positions, 1, axis=1), np.roll(rod.normals, 1, axis=1)
        rails = add_mesh(nmo, "Rails", joined(rod.moved((0, -1.4, 0)), rod.moved((0, 1.4, 0))), steel)
        self.place("A01_Rails", (30, -0.4, 0), rails, groups.RAILS)
        self.place("Sign", (10, 3, 5.5), add_mesh(nmo, "Sign", box((0, 0, 0), (6, 0.5, 4)), sign))
        pit = add_mesh(nmo, "Pit", box((0, 0, 0), (200, 200, 10)))
        self.groups[groups.DEATH_BOXES] = [nmo.entity("Pit", at(30, -40, 0), pit, hidden=True)]
        self.place("PS_FourFlames_01", (0, 0, 0), self.stand_in, groups.START)
        self.place("PC_TwoFlames_01", (44, 0, 0), self.stand_in, groups.CHECKPOINTS)
        self.place("PE_Balloon_01", (70, 0, 0), self.stand_in, groups.END)
        for number, place in enumerate((0, 44), 1):
            along_the_track = at(place, 3, 0) * [[-1], [1], [-1], [1]]
            reset_point = nmo.entity(f"PR_Resetpoint_0{number}", along_the_track, self.stand_in)
            self.groups.setdefault(groups.RESET_POINTS, []).append(reset_point)
        for number, (place, side, sector) in enumerate([(12, -4, 1), (17, 4, 1), (56, -4, 2)], 1):
            self.place(f"P_Box_0{number}", (place, 1.5, side), self.stand_in, "P_Box", f"Sector_0{sector}")
        self.place("P_Ball_Stone_01", (50, 2, 4.2), self.stand_in, "P_Ball_Stone", "Sector_02")
        self.place("P_Modul_19_01", (61, 0, 0), self.stand_in, "P_Modul_19", "Sector_02")

    def place(self, name: str, position: Triple, mesh: int, *in_groups: str) -> int:
        entity = self.nmo.entity(name, at(*position), mesh)
        for group in in_groups:
            self.groups.setdefault(group, []).append(entity)
        return entity

    def save(self) -> bytes:
        for name, members in self.groups.items():
            self.nmo.group(name, members)
        return self.nmo.save(compressed=False)


def _textures() -> dict[str, Array]:
    x, y = coordinates(32)
    rim = np.maximum(abs(x - 0.5), abs(y - 0.5))
    layers = {
        "Floor.bmp": ramp(noise(1, 32, 6) * 0.5 + 0.5 * (rim < 0.46), (120, 104, 84), (236, 222, 190)),
        "Wood.bmp": ramp(noise(2, 32, 8) * 0.4 + 0.6 * (rim < 0.38), (70, 56, 50), (216, 146, 70)),
        "Stone.bmp": ramp(noise(3, 32, 6), (96, 100, 96), (200, 204, 194)),
        "Flame.bmp": ramp((1 - 2 * np.hypot(x - 0.5, y - 0.5)).clip(0), (0, 0, 0), (255, 255, 255)),
        "Rail_Environment.bmp": ramp(y, (240, 246, 255), (120, 140, 176), (50, 54, 70), (196, 170, 140)),
    }
    heights = dict(zip(layout.FACES, transforms.unit(cube.directions(64), (0, 1, 0))[..., 1], strict=True))
    for face, (side, _) in levels.SKY_FACES.items():
        layers[f"Sky/Sky_A_{side.title()}.bmp"] = ramp(
            heights[face] / 2 + 0.5, (255, 226, 190), (250, 196, 170), (150, 160, 220), (70, 90, 180)
        )
    return layers


def generate() -> dict[str, bytes]:
    return {
        **{f"3D Entities/{name}": data for name, data in table_files().items()},
        "3D Entities/Level/Level_01.NMO": Map().save(),
        **{f"3D Entities/PH/{model.name}.nmo": model.save() for model in models()},
        **{f"Sounds/{name}": data for name, data in sound_files().items()},
        **{f"Textures/{name}": images.encode(picture(layer), "BMP") for name, layer in _textures().items()},
    }
