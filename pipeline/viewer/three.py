"""The viewer's three.js comes from a folder, an archive, or the first mirror that has the right bytes."""

import hashlib
import tarfile
import zipfile
import zlib
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from threading import Lock
from urllib.request import Request, urlopen

from pipeline import layout
from pipeline.engine.storage import read_or_nothing, write_whole
from pipeline.findings import BuildError
from pipeline.phrases import lines, phrase, term, verbatim

VERSION = "0.188.0"
FILES = {
    "build/three.module.js": "OShdOdNcwiANb3AqTs3XIonukF/cR+/ugjs7JUIh4l0=",
    "build/three.core.js": "0bOZCIQjhncbp06jJK8eDpd4+cNmepX7LkvvBwOFGac=",
    "examples/jsm/controls/OrbitControls.js": "iAGm+/4HdYScjyq7BwjBAlFxaFIKd37pHHdw2PoD3gE=",
    "examples/jsm/loaders/GLTFLoader.js": "cX9wJyXr07IrWvIviWlbY4m04NnItcMKwqEDHx7UpnE=",
    "examples/jsm/math/Capsule.js": "Kypy76prRES2LaIf2aRMr+4B1uaHueHF2cCTsIUcLTg=",
    "examples/jsm/math/Octree.js": "dR+P/2MNL7wfqGjXt/ahpqsU3DOAEaCmH2KXro9fQa0=",
    "examples/jsm/utils/BufferGeometryUtils.js": "/Von3OeICXniZLeTldNfEjqGg1qe9bkNxbTbaXq8QMY=",
    "examples/jsm/utils/SkeletonUtils.js": "sWMqcDIGw9gw3p/L5RVpZ3DQS3GhXua1CvptLDKYyG8=",
}
"""The page imports these files. Each has its SHA-256 here, so a mirror need not be trusted."""
MIRRORS = (
    f"https://cdn.jsdelivr.net/npm/three@{VERSION}",
    # These two are in mainland China, where the others are often blocked.
    f"https://cdn.jsdmirror.com/npm/three@{VERSION}",
    f"https://s4.zstatic.net/npm/three@{VERSION}",
    f"https://fastly.jsdelivr.net/npm/three@{VERSION}",
    f"https://unpkg.com/three@{VERSION}",
)
_BESIDE = Path("node_modules/three")
_SECONDS_TO_ANSWER = 4
_MOST_BYTES = 2**23

Origin = Path | str | None
"""An origin is a folder, an archive, the address of the user's own mirror, or None for our list of mirrors."""


def locate(setting: str | None) -> Origin:
    if setting and setting.startswith(("http://", "https://")):
        return setting.rstrip("/")
    return Path(setting) if setting else _BESIDE if _BESIDE.is_dir() else None


class Three:
    def __init__(self, origin: Origin, build: Path) -> None:
        self._local = _read_local(origin) if isinstance(origin, Path) else {}
        self._mirrors = [origin] if isinstance(origin, str) else list(MIRRORS)
        self._saved = build / layout.state(f"three-{VERSION}")
        self._one_at_a_time = Lock()

    def read(self, name: str) -> bytes:
        """Returns one of `FILES`. A downloaded file is saved, so that the viewer then works offline."""
        if self._local:
            return self._local[name]
        with self._one_at_a_time:  # Only the first file then waits for a blocked mirror.
            if not _is_intact(name, data := read_or_nothing(str(self._saved / name))):
                data = self._download(name)
                with suppress(OSError):
                    write_whole(str(self._saved / name), data)
            return data

    def _download(self, name: str) -> bytes:
        faults = []
        for mirror in self._mirrors:
            try:
                request = Request(f"{mirror}/{name}", headers={"User-Agent": "meteor-pipeline"})
                with urlopen(request, timeout=_SECONDS_TO_ANSWER) as response:
                    data: bytes = response.read(_MOST_BYTES)
            except (OSError, ValueError, HTTPException) as error:
                faults.append(verbatim(f"{mirror}: {error}"))
                continue
            if _is_intact(name, data):
                self._mirrors.sort(key=mirror.__ne__)
                return data
            faults.append(
                phrase(
                    "{mirror}: its {name} is not that of three.js {version}", mirror=mirror, name=name, version=VERSION
                )
            )
        raise BuildError(lines(faults))


def _is_intact(name: str, data: bytes) -> bool:
    return b64encode(hashlib.sha256(data).digest()).decode() == FILES[name]


def _read_local(path: Path) -> dict[str, bytes]:
    wanted = phrase("three= must name a folder, a .zip or a .tgz that holds three.js {version}.", version=VERSION)
    try:
        if path.is_dir():
            return {name: (path / name).read_bytes() for name in FILES}
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                return {name: archive.read(member) for name, member in _members(archive.namelist()).items()}
        with tarfile.open(path) as package:
            members = {member: name for name, member in _members(package.getnames()).items()}
            opened = (
                (members[member.name], package.extractfile(member)) for member in package if member.name in members
            )
            found = {name: file.read() for name, file in opened if file}
            return {name: found[name] for name in FILES}
    except KeyError as error:
        raise BuildError(phrase("It lacks {arg}. {wanted}", arg=error.args[0], wanted=wanted), str(path)) from None
    except OSError as error:
        lacking = Path(error.filename or path).name
        raise BuildError(
            phrase(
                "Cannot read {lacking}: {reason}. {wanted}",
                lacking=lacking,
                reason=term(error.strerror or error),
                wanted=wanted,
            ),
            str(path),
        ) from None
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise BuildError(
            phrase("This is not an archive, or it is damaged. {wanted}", wanted=wanted), str(path)
        ) from None


def _members(names: Sequence[str]) -> dict[str, str]:
    """Returns the archive's name for each of `FILES`, whatever the archive's top folder is called."""
    shortest_last = sorted(names, key=len, reverse=True)
    found = {file: name for name in shortest_last for file in FILES if f"/{name}".endswith(f"/{file}")}
    return {file: found[file] for file in FILES}
