"""What the page is told of the build."""

import os

from msgspec import Struct, field

from pipeline.findings import Finding
from pipeline.program import program

SHOWN_KINDS = ("level", "fighter", "model", "effect")


class Status(Struct):
    generation: int = 0
    """The page loads its level again when this changes, or `run` does."""
    building: bool = True
    failed: bool = False
    findings: list[Finding] = []
    kept: list[str] = []
    """Sentences on the outputs that are still the old ones."""
    offered: list[str] | None = None
    """The tasks that are kept up to date. With None, the page offers whatever is in the build directory."""
    program: str = field(default_factory=program)
    """The first word of the commands that the page gives."""
    run: str = field(default_factory=lambda: os.urandom(8).hex())
