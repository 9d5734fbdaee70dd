"""Prints a handout to PDF in Chromium, with page numbers in its contents, and bookmarks."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import groupby
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from pypdf import PdfReader, PdfWriter
from pypdf.generic import Fit, IndirectObject

from .handouts import Entry, Handout
from .pages import KitError

BROWSERS = ("chromium", "google-chrome", "chromium-browser")
FIT_TO_PAPER = Path(__file__).with_name("fit-to-paper.js")
# MathJax sets every formula of the chapter at once, which takes a while on a busy machine.
PATIENCE_MS = 300_000


def installed_browser() -> str | None:
    if chosen := os.environ.get("CHROMIUM"):
        if not (path := shutil.which(chosen)):
            raise KitError(f"CHROMIUM is set to {chosen!r}, but there is no such program.")
        return path
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def fetch_browser() -> None:
    """Playwright keeps a Chromium of its own, and downloads it only once."""
    command = [sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"]
    if subprocess.run(command).returncode:
        raise KitError(
            "The PDFs need Chromium or Chrome. Install one, or set CHROMIUM to its path."
        )


@contextmanager
def chromium() -> Iterator[Browser]:
    path = installed_browser()
    if not path:
        fetch_browser()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking"]
        )


def print_handout(browser: Browser, handout: Handout, file: Path) -> None:
    # Only printing shows where a heading lands. The numbers have their room kept for them in the
    # contents, so the second printing has the same page breaks.
    draft = _printed(browser, handout.html({}))
    numbers = {
        name.removeprefix("/"): (draft.get_destination_page_number(place) or 0) + 1
        for name, place in draft.named_destinations.items()
    }
    final = _printed(browser, handout.html(numbers))
    writer = PdfWriter(fileobj=final, incremental=True)
    _add_bookmarks(writer, final, handout.entries)
    # Unless something in it changes, pypdf leaves out the record that holds the title.
    writer.add_metadata({"/Subject": handout.label})
    writer.page_mode = "/UseOutlines"
    writer.write(file)


def _printed(browser: Browser, html: str) -> PdfReader:
    with tempfile.TemporaryDirectory() as folder, browser.new_page() as page:
        document = Path(folder, "handout.html")
        document.write_text(html, "utf-8")
        faults: list[str] = []
        page.on("pageerror", lambda error: faults.append(f"a script failed: {error}"))
        page.on("requestfailed", lambda request: faults.append(f"{request.url} is missing"))
        page.emulate_media(media="print")
        page.goto(document.as_uri(), timeout=PATIENCE_MS)
        faults += page.evaluate(FIT_TO_PAPER.read_text("utf-8"))
        if faults:
            raise KitError("\n".join(["The PDF would be spoilt:", *faults]))
        pdf = page.pdf(prefer_css_page_size=True, print_background=True, tagged=True)
    return PdfReader(BytesIO(pdf))


def _add_bookmarks(writer: PdfWriter, printed: PdfReader, entries: list[Entry]) -> None:
    places = printed.named_destinations

    def add(
        title: str, anchor: str, parent: IndirectObject | None, is_open: bool
    ) -> IndirectObject:
        place = places[f"/{anchor}"]
        number = printed.get_destination_page_number(place)
        view = Fit.xyz(top=place.top)
        return writer.add_outline_item(
            title=title, page_number=number, parent=parent, fit=view, is_open=is_open
        )

    for part, group in groupby(entries, key=lambda entry: entry.part):
        pages = list(group)
        heading = add(part, pages[0].anchor, None, is_open=True) if part else None
        for page in pages:
            bookmark = add(page.title, page.anchor, heading, is_open=False)
            for section in page.sections:
                add(section.title, section.anchor, bookmark, is_open=False)
