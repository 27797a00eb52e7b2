"""This module makes the sample's models, with the scripts that give them bodies and flames."""

import numpy as np

from pipeline.games.ballance.formats.identifiers import Attributes, Blocks
from pipeline.games.ballance.formats.objects import NONE
from pipeline.games.ballance.sample.script_writer import Constant, ScriptedNmo, To
from pipeline.games.ballance.sample.writer import Nmo
from pipeline.games.sample_shapes import ball, lathe
from pipeline.games.shapes import Shape, Triple, box, joined
from pipeline.scene.arrays import Array

_WOOD = 2
_Z_UP = np.array([(1, 0, 0), (0, 0, -1), (0, 1, 0)])
_SOURCE_ALPHA, _ONE = 5, 2


def at(x: float, y: float, z: float) -> Array:
    return np.vstack([np.eye(3), (x, y, z)])


def add_mesh(nmo: Nmo, name: str, shape: Shape, material: int = NONE) -> int:
    """Adds a shape as a mesh. Swapping Y and Z stands the shape up, and takes it to the game's left-handed space."""
    swap = [0, 2, 1]
    return nmo.mesh(
        f"{name}_Mesh", shape.positions[:, swap], shape.uvs, shape.faces[:, swap], material, shape.normals[:, swap]
    )


class ModelFile(ScriptedNmo):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name, self.root = name, self.entity(f"{name}_MF", at(0, 0, 0))

    def part(self, name: str, shape: Shape, texture: str, position: Triple = (0, 0, 0)) -> tuple[int, int]:
        """Adds a part, and returns the indices of its entity and its mesh."""
        mesh = add_mesh(self, self.name, shape, self.material(self.name, self.texture(texture)))
        return self.entity(f"{self.name}_{name}", at(*position), mesh, self.root, hidden=True), mesh

    def frame(self, name: str, position: Triple, axes: Array) -> int:
        return self.entity(f"{self.name}_{name}", np.vstack([axes, position]), parent=self.root)

    def flame(self, name: str, position: Triple, size: float) -> None:
        inputs: dict[int, Constant] = {0: 25.0, 2: 0.1, 4: 0.006, 5: 0.002, 8: 800.0, 9: 200.0, 10: 40, 13: size}
        inputs |= {15: 0.2, 23: (1, 0.5, 0.15, 1), 25: (0, 0, 0, 0), 27: To(self.texture("Flame.bmp"))}
        frame = self.frame(f"Flame_{name}", position, _Z_UP)
        self.block(Blocks.POINT_PARTICLES, frame, list(map(inputs.get, range(28))), [*[0] * 5, _SOURCE_ALPHA, _ONE])


def _flap() -> ModelFile:
    """Returns a model in which a board hangs from a beam across the track. The ball swings the board aside."""
    model = ModelFile("P_Modul_19")
    posts = (box((0, side, 4), (0.8, 0.8, 8)) for side in (-5.4, 5.4))
    model.part("Beam", joined(box((0, 0, 8.2), (0.8, 11.6, 0.8)), *posts), "Stone.bmp")
    board, hull = model.part("Board", box((0, 0, 0), (0.4, 9, 7)), "Wood.bmp", (0, 4.2, 0))
    model.body(board, hull, mass=0.5, group="Floor", frozen=True)
    model.block(Blocks.HINGE, board, [None, To(model.frame("Hinge", (0, 7.8, 0), np.eye(3))), False, 0.0, 0.0])
    model.set_attributes(board, {Attributes.HIT: _WOOD})
    return model


def _finish() -> ModelFile:
    model = ModelFile("PE_Balloon")
    model.part(
        "Body", joined(ball(3.5, 16).moved((3, 0, 11)), lathe([(0.15, 0), (0.15, 8)], 4).moved((3, 0, 0))), "Wood.bmp"
    )
    model.body(*model.part("Platform", box((0, 0, -2.5), (8, 8, 1)), "Wood.bmp", (0, 2, 0)), mass=None)
    return model


def models() -> list[ModelFile]:
    crate, stone, checkpoint, start = map(ModelFile, ("P_Box", "P_Ball_Stone", "PC_TwoFlames", "PS_FourFlames"))
    crate.part("Body", box((0, 0, 0), (3, 3, 3)), "Wood.bmp")
    stone.part("Body", ball(2, 16), "Stone.bmp")
    checkpoint.flame("Big", (0, 1.5, 0), 3.5)
    for name, side in (("A", -5), ("B", 5)):
        checkpoint.flame(f"Small{name}", (0, 0.5, side), 2.0)
        start.flame(name, (0, 0.5, side), 2.0)
    return [crate, stone, checkpoint, start, _finish(), _flap()]
