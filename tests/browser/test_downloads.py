"""The notebooks behind the download buttons, and what a fork's address changes."""

import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from nbclient import NotebookClient
from playwright.sync_api import expect
from wheel_install import install_wheel

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build/html"
NOTEBOOKS = re.findall(r"file: (notebooks/\S+)", (ROOT / "_toc.yml").read_text())
FORKED = "notebooks/why-values-go-missing"
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def download(name, site=SITE):
    return nbformat.read(site / f"_downloads/{name}.ipynb", 4)


def rendered(notebook):
    """Its text as an editor without MyST shows it."""
    markdown = MarkdownIt().enable("table")
    cells = [markdown.render(c.source) for c in notebook.cells if c.cell_type == "markdown"]
    return BeautifulSoup("".join(cells), "html.parser")


def built(name, site=SITE):
    return BeautifulSoup((site / f"{name}.html").read_text(encoding="utf-8"), "html.parser")


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_download_says_what_its_page_says(name):
    notebook, page = download(name), built(name).select_one("article.bd-article")
    text = rendered(notebook)
    assert "install" in notebook.cells[0].source
    assert not re.search(r"\{(eval|dropdown|admonition|note)\}|:::| object>", text.get_text())
    assert all(link["href"].startswith("http") for link in text.select("a"))
    assert len(text.select("details")) == len(page.select("details.sd-dropdown"))
    assert len(text.select("details img")) == len(page.select("details.sd-dropdown img"))
    assert not [c for c in notebook.cells if c.source.startswith("%%solution") or c.get("outputs")]
    quoted = " ".join(span.get_text() for span in page.select("p span.output"))
    numbers = iter(NUMBER.findall(text.get_text()))
    assert all(number in numbers for number in NUMBER.findall(quoted)), "in the same order"


def test_the_button_saves_the_download(visit):
    page = visit(FORKED)
    page.locator(".dropdown-download-buttons > button").click()
    with page.expect_download() as saving:
        page.locator("a.btn-download-source-button").click()
    assert nbformat.read(saving.value.path(), 4) == download(FORKED)


def test_a_markdown_page_offers_its_pdf_and_not_its_source(visit):
    page = visit("book/glossary")
    page.locator(".dropdown-download-buttons > button").click()
    expect(page.locator(".dropdown-download-buttons .dropdown-item")).to_have_text([".pdf"])


@pytest.mark.parametrize("name", ["notebooks/your-own-data", "notebooks/level-2"])
def test_a_download_runs_outside_the_checkout(name, tmp_path):
    notebook = download(name)
    notebook.cells.append(nbformat.v4.new_code_cell("import imputelab; print(imputelab.__file__)"))
    client = NotebookClient(notebook, resources={"metadata": {"path": tmp_path}})
    client.execute(env=install_wheel(tmp_path))
    assert Path(notebook.cells[-1].outputs[0].text.strip()).is_relative_to(tmp_path)


@pytest.fixture(scope="module")
def fork(tmp_path_factory):
    """One page, built as it would be in a fork."""
    folder = tmp_path_factory.mktemp("fork")
    settings = {"GITHUB_REPOSITORY": "owner/fork", "GITHUB_REF_NAME": "trunk", "BOOK_URL": ""}
    settings |= {"GITHUB_SERVER_URL": "https://github.com", "BOOK_PREVIEW": f"{FORKED}.ipynb"}
    build = [Path(sys.executable).with_name("jupyter-book"), "build", ROOT, "-q", "-W"]
    subprocess.run([*build, "--path-output", folder], env=os.environ | settings, check=True)
    return folder / "_build/html"


def test_buttons_follow_the_repository(fork):
    links = {link["href"] for link in built(FORKED, fork).select("a[href]")}
    assert f"https://mybinder.org/v2/gh/owner/fork/trunk?urlpath=lab/tree/{FORKED}.ipynb" in links
    assert f"https://github.com/owner/fork/blob/trunk/{FORKED}.ipynb?plain=1" in links
    has_button = bool(built(FORKED).select("a[href*='mybinder.org/v2']"))
    assert has_button == bool(os.environ.get("GITHUB_REPOSITORY"))


def test_downloads_follow_the_repository(fork):
    notebook = download(FORKED, fork)
    assert "git+https://github.com/owner/fork@trunk" in notebook.cells[1].source
    links = {link["href"] for link in rendered(notebook).select("a")}
    assert "https://owner.github.io/fork/notebooks/level-1.html" in {a.split("#")[0] for a in links}
