"""The server gives the viewer and the build to this machine only, and serves no other files."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import unquote

import msgspec

from pipeline import layout
from pipeline.findings import BuildError
from pipeline.phrases import Language, chinese_for, phrase, term
from pipeline.viewer.contents import for_the_page
from pipeline.viewer.status import Status, for_json
from pipeline.viewer.three import FILES, Origin, Three

_STATIC = Path(__file__).with_name("static")
# The module mimetypes is not used: on Windows it asks the registry, and may call JavaScript plain text.
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".json": "application/json",
    ".gltf": "model/gltf+json",
    ".glb": "model/gltf-binary",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".wav": "audio/wav",
    ".mp3": "audio/mpeg",
    ".ogg": "audio/ogg",
    ".txt": "text/plain; charset=utf-8",
    ".bin": "application/octet-stream",
    ".dds": "application/octet-stream",
}


class _Server(ThreadingHTTPServer):
    # On Windows, this option would let two viewers share one port.
    allow_reuse_address = os.name != "nt"
    request_queue_size = 64
    build: Path
    outputs: Collection[str]
    three: Three
    status: Status


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):  # A tab was closed.
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass

    def do_GET(self) -> None:
        # Another site could point its own name at this address, and would then be allowed to read the answers.
        if self.headers.get("Host", "").rsplit(":", 1)[0] not in ("127.0.0.1", "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN)
            return
        outcome = HTTPStatus.OK
        try:
            suffix, body = self._content(unquote(self.path.partition("?")[0]))
        except (OSError, ValueError):
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        except BuildError as error:  # No mirror has three.js. The page shows why.
            language: Language = "zh" if self.headers.get("Accept-Language", "").startswith("zh") else "en"
            outcome, suffix, body = HTTPStatus.BAD_GATEWAY, ".txt", error.finding.words.in_language(language).encode()
        self.send_response(outcome)
        self.send_header("Content-Type", _TYPES[suffix])
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("Cross-Origin-Resource-Policy", "same-origin")
        self.end_headers()
        self.wfile.write(body)

    def _content(self, path: str) -> tuple[str, bytes]:
        server = self.server
        top, _, rest = path.removeprefix("/").partition("/")
        if path == "/":
            return _file(_STATIC, "index.html")
        if path == "/chinese.json":
            return ".json", msgspec.json.encode(chinese_for())
        if path == "/status":
            return ".json", msgspec.json.encode(for_json(msgspec.structs.asdict(server.status) | {"contents": None}))
        if path == "/contents":
            return ".json", msgspec.json.encode(for_json(for_the_page(server.status.contents, server.build)))
        if top == "viewer":
            return _file(_STATIC, rest)
        if top == "three" and rest in FILES:
            return ".js", server.three.read(rest)
        if top == "build" and layout.is_within(rest, server.outputs):
            folder, _, name = rest.partition("/")  # A folder of outputs may be a link to another disk.
            return _file(server.build / folder, name) if name else _file(server.build, rest)
        raise FileNotFoundError(path)


def _file(folder: Path, name: str) -> tuple[str, bytes]:
    # This test comes before any use of the disk: on Windows, looking up //host/share connects to that host.
    if name.startswith("/") or set(name) & set("\\:"):
        raise FileNotFoundError(name)
    path = (folder / name).resolve()
    if not path.is_relative_to(folder.resolve()) or path.suffix not in _TYPES:
        raise FileNotFoundError(name)
    return path.suffix, path.read_bytes()


@contextmanager
def serving(build: str, outputs: Collection[str], three: Origin, status: Status, port: int) -> Iterator[str]:
    """Serves the viewer, and yields its address. Port 0 means any free port."""
    library = Three(three, Path(build))
    try:
        server = _Server(("127.0.0.1", port), _Handler)
    except OSError as error:
        raise BuildError(
            phrase(
                "Cannot listen on port {port}: {reason}. Choose another with port=.",
                port=port,
                reason=term(error.strerror),
            )
        ) from None
    server.build, server.outputs, server.three, server.status = Path(build), outputs, library, status
    Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}/"
    finally:
        server.shutdown()
        server.server_close()
