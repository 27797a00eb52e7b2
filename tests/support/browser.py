"""The viewer in headless Chromium."""

import io
import shutil
from base64 import b64decode
from contextlib import contextmanager

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from support.project import CHECKOUT, need

THREE = CHECKOUT / "node_modules/three"
_FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-quic"]


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    need(program, "chromium is not on PATH")
    need(THREE.is_dir(), "run `npm install` for three.js")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_FLAGS)


@contextmanager
def page_at(browser, address, size=(900, 500)):
    """Fails on any error in the console, and on any request that leaves the page's own server."""
    page, errors = browser.new_page(viewport={"width": size[0], "height": size[1]}), []
    page.set_default_timeout(90_000)
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on(
        "request",
        lambda request: (
            "127.0.0.1" in request.url or request.url.startswith(("file:", "data:")) or errors.append(request.url)
        ),
    )
    try:
        page.goto(address)
        yield page
    finally:
        page.close()
        assert errors == []


def shown(page, times=1):
    page.wait_for_function("times => document.body.dataset.shown >= times", arg=times)


def picture(page, seconds=0):
    """Of a `still` page, after that much more time."""
    url = page.evaluate("seconds => (viewer.draw(seconds), document.getElementById('view').toDataURL())", seconds)
    return np.asarray(Image.open(io.BytesIO(b64decode(url.partition(",")[2]))).convert("RGB")).astype(int)
