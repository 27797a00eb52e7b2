"""This module reads a COB as the game does, with none of the code that wrote the file."""

import struct

import numpy as np


class Cob:
    def __init__(self, data):
        assert data[:10] == b"COL V1.0\0\0"
        *self.counts, cell_count = struct.unpack_from("<4i", data, 10)
        self.size, self.low, self.high = np.reshape(struct.unpack_from("<9f", data, 26), (3, 3))
        assert cell_count == np.prod(self.counts)
        numbers, at, self.cells = np.frombuffer(data, "<i4", offset=62).tolist(), 0, []
        for _ in range(cell_count):
            self.cells.append(numbers[at + 1 : at + 1 + numbers[at]])
            at += 1 + numbers[at]
        assert at == len(numbers)

    @property
    def faces(self):
        return {face for cell in self.cells for face in cell}

    def missed(self, triangles, faces, points_per_face=2):
        """Returns each face that is missing from the cell of one of its corners, or of a random point on it."""
        weights = np.random.default_rng(1).dirichlet((0.7, 0.7, 0.7), (len(faces), points_per_face))
        points = np.concatenate([weights @ triangles[faces], triangles[faces]], axis=1)
        x, y, z = np.clip((points - self.low) // self.size, 0, np.subtract(self.counts, 1)).astype(int).T
        cells, sets = (x + self.counts[0] * (y + self.counts[1] * z)).T.tolist(), list(map(set, self.cells))
        return [face for face, own in zip(faces, cells, strict=True) if not all(face in sets[cell] for cell in own)]


def triangles_and_blocking(meshes, described):
    """Returns all the faces of a GMB, and the numbers of the faces that the game's own COBs list."""
    triangles, blocking = [], []
    for mesh, entry in zip(meshes.objects, described.entries, strict=False):
        if entry.custom.get("blockplayer") != "no" and entry.custom.get("objecttype") != "camerabox":
            blocking += range(len(triangles), len(triangles) + len(mesh.faces))
        triangles += list(mesh.vertices["position"][mesh.faces["vertices"]])
    return np.array(triangles, float), blocking
