import json
import os
import secrets
import shutil
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build/html"
SUB_PATH = "/a-fork"
SCREENS = {"projector": {"width": 1280, "height": 720}, "phone": {"width": 375, "height": 800}}
LAB_OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--expose-app-in-browser",
    f"--LabApp.extra_labextensions_path={ROOT / 'book/_lab'}",
    # JupyterLab would otherwise ask the internet for news, updates and extensions.
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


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
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking"]
        )


@pytest.fixture(params=SCREENS)
def screen(request):
    """A test that needs only one screen parametrises this name itself."""
    return request.param


@pytest.fixture
def visit(screen, browser, site):
    """Opens a page, and fails the test on an outside request, a missing file or an error."""
    page = browser.new_page(viewport=SCREENS[screen])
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


@pytest.fixture
def open_in_lab(browser, tmp_path, tmp_path_factory):
    """Opens a file under `tmp_path` in a JupyterLab of its own, set up as by `make lab`."""
    home, token = tmp_path_factory.mktemp("jupyter"), secrets.token_hex()
    private = {f"JUPYTER_{kind}_DIR": str(home) for kind in ("CONFIG", "DATA", "RUNTIME")}
    environment = os.environ | private | {"JUPYTER_TOKEN": token}
    command = [sys.executable, "-m", "jupyterlab", *LAB_OPTIONS]
    with ExitStack() as stack:
        server = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, env=environment))
        stack.callback(server.terminate)
        for _ in range(600):
            if list(home.glob("jpserver-*-open.html")):  # written once the port is on file
                break
            assert server.poll() is None, "JupyterLab did not start."
            time.sleep(0.2)
        port = json.loads(next(home.glob("jpserver-*.json")).read_text())["port"]
        address = f"http://127.0.0.1:{port}/"
        page = stack.enter_context(browser.new_page(viewport={"width": 1280, "height": 600}))
        page.set_default_timeout(60_000)
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())

        def open_in_lab(path):
            page.goto(f"{address}lab/tree/{path}?token={token}")
            return page

        yield open_in_lab
