"""`Contents` holds what the files of a stage or a model say, whichever format they are in."""

from dataclasses import dataclass, field

from pipeline.findings import Finding
from pipeline.games.meteor.formats import des, wp
from pipeline.games.meteor.formats.mesh import MeshFile


@dataclass
class Contents:
    meshes: MeshFile
    described: des.Description
    waypoints: list[wp.Point]
    findings: list[Finding]
    images: dict[str, bytes] = field(default_factory=dict)
    """These images are stored inside a GLB. Each key is a texture's name."""
    title: str = ""
