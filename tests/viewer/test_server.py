"""The server, and where it gets three.js from. Every mirror here is a local one."""

import http.client
import io
import json
import re
import socket
import tarfile
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from posixpath import normpath
from threading import Thread
from urllib.parse import urlsplit

import pytest
from support.browser import THREE, page_at, shown, status_of
from support.project import CHECKOUT, need

from pipeline.findings import BuildError
from pipeline.requests.kinds import OUTPUT_ROOTS
from pipeline.viewer import server, three

MAIN = "build/three.module.js"


@pytest.fixture(autouse=True)
def no_mirrors(monkeypatch):
    monkeypatch.setattr(three, "MIRRORS", ())
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def library():
    need(THREE.is_dir(), "run `npm install` for three.js")
    return {name: (THREE / name).read_bytes() for name in three.FILES}


@contextmanager
def mirror(files):
    """Yields its address, and the list of what it was asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path[1:])
            self.send_response(200 if asked[-1] in files else 404)
            self.end_headers()
            self.wfile.write(files.get(asked[-1], b""))

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}", asked
        running.shutdown()


def test_the_pinned_files_are_the_tested_ones_and_all_that_the_page_imports(library, tmp_path):
    assert json.loads((CHECKOUT / "package.json").read_text())["dependencies"]["three"] == three.VERSION
    scripts = "".join(path.read_text("utf-8") for path in (CHECKOUT / "pipeline/viewer/static").glob("*.js"))
    imported = {MAIN, *(f"examples/jsm/{name}" for name in re.findall(r'from "three/addons/(.*)"', scripts))}
    for name, data in library.items():
        imported |= {normpath(f"{name}/../{other}") for other in re.findall(r"from '(\..*)';", data.decode())}
    assert imported == set(three.FILES)
    with mirror(library) as (address, _):
        assert {name: three.Three(three.locate(address), tmp_path).read(name) for name in library} == library


def test_blocked_and_altered_mirrors_are_passed_over_once_and_the_files_are_kept(
    browser, own_yard, library, monkeypatch
):
    own_yard.must_build("level:2")
    altered = {name: data + b"\nalert(1)" for name, data in library.items()}
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        mirror(altered) as (bad, asked),
        mirror(library) as (good, _),
    ):
        monkeypatch.setattr(three, "MIRRORS", (f"http://127.0.0.1:{silent.getsockname()[1]}", bad, good))
        with (
            server.serving(str(own_yard.out), OUTPUT_ROOTS, None, status_of(own_yard.out), 0) as address,
            page_at(browser, f"{address}#still", size=(32, 32)) as page,
        ):
            shown(page)
    assert asked == [MAIN]
    monkeypatch.setattr(three, "MIRRORS", ())
    assert three.Three(None, own_yard.out).read(MAIN) == library[MAIN]


def test_without_any_mirror_the_page_says_what_to_do(browser, tmp_path, language):
    with (
        mirror({}) as (empty, _),
        server.serving(str(tmp_path), OUTPUT_ROOTS, empty, server.Status(), 0) as address,
        page_at(browser, address, locale=language.locale, expected=["502"]) as page,
    ):
        text = page.locator("#notices", has_text="404").inner_text()
        assert page.text_content("#state") == language.choose("failed", "失败")
    assert language.choose("add three=FILE", "加上 three=文件路径") in text


def archive_of(files, suffix):
    buffer = io.BytesIO()
    if suffix == "zip":
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, data in files.items():
                archive.writestr(f"three.js-r188/{name}", data)
    else:
        with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
            for name, data in files.items():
                member = tarfile.TarInfo(f"package/{name}")
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


@pytest.mark.parametrize("suffix", ["zip", "tgz"])
@pytest.mark.windows
def test_three_may_be_a_downloaded_archive(tmp_path, suffix):
    files, path = {name: name.encode() * 99 for name in three.FILES}, tmp_path / f"three.{suffix}"
    path.write_bytes(whole := archive_of(files, suffix))
    assert {name: three.Three(three.locate(str(path)), tmp_path).read(name) for name in files} == files
    for data, cause in (
        (whole[:200], "damaged"),
        (b"<html>", "not an archive"),
        (archive_of({}, suffix), f"lacks {MAIN}"),
    ):
        path.write_bytes(data)
        with pytest.raises(BuildError, match=cause):
            three.Three(path, tmp_path)
    for missing in (tmp_path, tmp_path / "nothing"):
        with pytest.raises(BuildError, match="Cannot read"):
            three.Three(missing, tmp_path)


@pytest.mark.windows
def test_the_server_gives_out_only_the_build_and_the_viewer(project):
    project.must_build("model:item01")
    (project.out / "mine.json").write_text("{}")
    (project.root / "secret.json").write_text("{}")
    (project.out / "models/link.json").symlink_to(project.root / "secret.json")
    with server.serving(str(project.out), OUTPUT_ROOTS, None, server.Status(), 0) as address:

        def status(path, **headers):
            connection = http.client.HTTPConnection(urlsplit(address).netloc)
            connection.request("GET", path, headers=headers)
            with connection.getresponse() as response:
                return response.status

        assert address.startswith("http://127.0.0.1:")
        assert [status(path) for path in ("/", "/viewer/main.js", "/build/models/item01.gltf", "/status")] == [200] * 4
        refused = ["/build/../secret.json", "/build/models/%2e%2e/%2e%2e/secret.json", "/build/models/link.json"]
        refused += [
            "/build/mine.json",
            "/build/.state/journal-1",
            "/build/models/",
            "/viewer/../server.py",
            "/viewer/%00.js",
        ]
        refused += [f"/viewer/{project.root}/secret.json", "/three/package.json"]
        assert [status(path) for path in refused] == [404] * len(refused)
        assert status("/build/index.json", Host="other.example") == 403
