"""The extension as the zip file that Blender installs."""

import io
import zipfile
from pathlib import Path

_UNIX = 3


def extension() -> bytes:
    """The same bytes on every system: nothing is compressed, and no date or line end comes from the disk."""
    folder, data = Path(__file__).with_name("extension"), io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in ["blender_manifest.toml", *sorted(path.name for path in folder.glob("*.py"))]:
            entry = zipfile.ZipInfo(name)
            entry.create_system = _UNIX
            archive.writestr(entry, (folder / name).read_text("utf-8"))
    return data.getvalue()
