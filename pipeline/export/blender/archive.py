"""This module writes two zip files: the extension that Blender installs, and the palette that the extension reads."""

import io
import zipfile
from pathlib import Path

from pipeline.io.text import readable_json
from pipeline.phrases import chinese_for

_UNIX = 3
_PACKAGE = Path(__file__).parents[2]
_EXTENSION = Path(__file__).with_name("extension")
_SHARED = ("io/glb/writing.py", "io/glb/srgb.py")
"""The extension shares these modules with the pipeline."""
_ENTRY_POINT = "from .export.blender.extension import register, unregister\n"


def extension() -> bytes:
    """Returns the extension's zip. It has the same layout as our package, so that relative imports work in both."""
    modules = [*sorted(path.relative_to(_PACKAGE).as_posix() for path in _EXTENSION.rglob("*.py")), *_SHARED]
    texts = {"blender_manifest.toml": (_EXTENSION / "blender_manifest.toml").read_text("utf-8")}
    texts |= {"__init__.py": _ENTRY_POINT} | {name: (_PACKAGE / name).read_text("utf-8") for name in modules}
    chinese = {"export/blender/extension/chinese.json": readable_json(chinese_for("Blender"))}
    return _zipped({name: text.encode() for name, text in texts.items()} | chinese)


def palette(listing: object, files: dict[str, bytes]) -> bytes:
    return _zipped({"palette.json": readable_json(listing)} | files)


def _zipped(files: dict[str, bytes]) -> bytes:
    """Returns a zip that is the same on every system: nothing is compressed, and no date comes from the disk."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = _UNIX
            archive.writestr(entry, data)
    return buffer.getvalue()
