"""This module opens the viewer in headless Chromium."""

import io
import json
import shutil
from base64 import b64decode
from contextlib import contextmanager
from functools import cache
from threading import Thread

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from pipeline.commands.runner import RunOptions
from pipeline.commands.viewing import Viewing
from pipeline.requests.asking import Words
from pipeline.requests.kinds import OUTPUT_ROOTS
from pipeline.viewer import server
from pipeline.viewer.contents import Contents, Subject
from pipeline.viewer.status import Status
from support.project import CHECKOUT, need

THREE = CHECKOUT / "node_modules/three"
_FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-quic"]
_FLAGS += ["--disable-gpu-compositing"]  # A software GPU would spend seconds on the browser's own shaders.
# Without a GPU, painting is most of a page's cost. So a page paints only while `picture` asks it to.
_PAINT_ON_REQUEST = """
for (const name of ["clear", "drawArrays", "drawElements"]) {
  const paint = WebGL2RenderingContext.prototype[name];
  WebGL2RenderingContext.prototype[name] = function (...values) { if (window.paints) paint.apply(this, values); };
}"""
_PICTURE = """seconds => {
  window.paints = true;
  viewer.draw(seconds);
  window.paints = false;
  return document.getElementById("view").toDataURL();
}"""


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    need(program, "chromium is not on PATH")
    need(THREE.is_dir(), "run `npm install` for three.js")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_FLAGS)


@cache
def _tab(browser, locale):
    """Returns the one tab of a language, with the list of its errors. A new tab would cost more than most tests."""
    page, errors = browser.new_page(locale=locale), []
    page.set_default_timeout(90_000)
    page.add_init_script(_PAINT_ON_REQUEST)
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("request", lambda request: _is_local(request.url) or errors.append(request.url))
    return page, errors


def _is_local(url):
    return "127.0.0.1" in url or url.startswith(("file:", "data:"))


@contextmanager
def page_at(browser, address, size=(900, 500), locale="en-US", expected=()):
    """Yields a page. A request to another server fails the test, and so does an error that is not `expected`."""
    page, errors = _tab(browser, locale)
    assert page.url == "about:blank", "The tab is in use."
    errors.clear()
    page.set_viewport_size({"width": size[0], "height": size[1]})
    try:
        page.goto(address)
        yield page
    finally:
        page.goto("about:blank")
        assert [error for error in errors if not any(text in error for text in expected)] == []


def status_of(build):
    """Returns a status that offers every output of a build directory, so that a test need not build again."""
    levels = json.loads((build / "index.json").read_bytes())["levels"]
    subjects = [Subject("level", it["id"], it["name"], it["stage"], state="needed") for it in levels]
    for kind in ("fighter", "model", "effect"):
        subjects += (Subject(kind, path.stem, state="needed") for path in sorted(build.glob(f"{kind}s/*.gltf")))
    return Status(building=False, contents=Contents(subjects))


@contextmanager
def viewing(browser, build, fragment, status=None, **options):
    with (
        server.serving(str(build), OUTPUT_ROOTS, THREE, status or status_of(build), 0) as address,
        page_at(browser, f"{address}#{fragment}", **options) as page,
    ):
        shown(page)
        yield page


class View(Viewing):
    """A View does the work of `doit view` in this process. It builds and checks when it is made, and on `update`."""

    def __init__(self, project, *words, **variables):
        super().__init__(Words(words), RunOptions(0))
        self.project, self._variables = project, variables
        self.update()

    @property
    def config(self):
        return self.project.config(**self._variables)

    def update(self):
        self.build(self.config)
        self.check(self.config)

    def page(self, browser, fragment, **options):
        return viewing(browser, self.project.out, fragment, self.status, **options)


@contextmanager
def view_command(project, *words):
    """Yields the address of a running `doit view`."""
    with project.start("view", "-n", "0", "browser=0", f"three={THREE}", *words) as process:
        try:
            while "The viewer is at" not in (line := process.stdout.readline()):
                assert line
            Thread(target=process.stdout.read, daemon=True).start()  # A full pipe would stop it.
            yield line.split()[-1]
        finally:
            process.kill()


def go(page, fragment):
    """Changes the address as if the user had pasted it into the open tab, and waits for the new view."""
    times = page.evaluate("Number(document.body.dataset.shown)")
    page.goto(f"{page.url.partition('#')[0]}#{fragment}")
    shown(page, times + 1)


def eye(page):
    return page.evaluate("viewer.rig.camera.position.toArray()")


def options(page, select):
    return page.locator(f"{select} option").all_text_contents()


def choose(page, select, value):
    """Chooses a subject, a mode or a clip, and waits until the choice is shown. The page may be `still`."""
    times = page.evaluate("Number(document.body.dataset.shown)")
    page.select_option(select, value, force=True)
    shown(page, times + 1)


def press(page, selector):
    """Clicks a control. This works even in a `still` page, which hides its controls."""
    page.eval_on_selector(selector, "control => control.click()")


def shown(page, times=1):
    page.wait_for_function("times => document.body.dataset.shown >= times", arg=times)


def picture(page, seconds=0):
    """Advances a `still` page by `seconds`, and returns its pixels."""
    url = page.evaluate(_PICTURE, seconds)
    return np.asarray(Image.open(io.BytesIO(b64decode(url.partition(",")[2]))).convert("RGB")).astype(int)
