import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

SITE = Path(__file__).parents[2] / "_build/html"
SUB_PATH = "/a-fork"


class PagesHandler(SimpleHTTPRequestHandler):
    """Serves the site under a sub-path and nothing outside it, as GitHub Pages does."""

    def translate_path(self, path):
        inside = path.startswith(SUB_PATH + "/")
        return super().translate_path(path.removeprefix(SUB_PATH) if inside else "/not-served")

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def site():
    assert (SITE / "index.html").exists(), "Run `make book` first."
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(PagesHandler, directory=SITE))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}/"
    server.shutdown()


@pytest.fixture(scope="session")
def browser():
    names = [os.environ.get("CHROMIUM", "chromium"), "google-chrome", "chromium-browser"]
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, "No browser found. Install Chromium, or set CHROMIUM to its path."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(params=[1280, 375], ids=["desktop", "phone"])
def visit(request, browser, site):
    """Opens a page, and fails the test on an outside request, a missing file or an error."""
    page = browser.new_page(viewport={"width": request.param, "height": 800})
    page.set_default_timeout(20_000)
    faults = []

    def block(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    page.route(lambda url: not url.startswith(site), block)
    page.on(
        "response", lambda reply: reply.status >= 400 and faults.append(f"missing: {reply.url}")
    )
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("pageerror", lambda error: faults.append(str(error)))

    def visit(name):
        page.goto(f"{site}{name}.html")
        page.evaluate("window.MathJax?.startup?.promise")
        return page

    yield visit
    page.close()
    assert not faults, "\n".join(faults)
