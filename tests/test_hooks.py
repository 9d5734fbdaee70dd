"""The build's hooks, on a stand-in book that has no code to run."""

import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

ROOT = Path(__file__).parents[1]
TOC = """
format: jb-book
root: start
parts:
  - {caption: The core, chapters: [{file: first}, {file: second}]}
  - {caption: Optional, chapters: [{file: extra}]}
"""
CONFIG = f"""
only_build_toc_files: true
execute: {{execute_notebooks: "off"}}
sphinx:
  local_extensions: {{chapter: '{ROOT / "book/_ext"}'}}
  config: {{myst_heading_anchors: 3}}
"""
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def words(count):
    return " ".join(["word"] * count)


def build(folder, start):
    printed = [new_output("stream", text=words(500))]
    cells = [
        new_markdown_cell(f"# Second\n\n{words(100)} [an *aside*](left-out.md#a-part)"),
        new_code_cell("shown()", outputs=printed),
        new_code_cell("folded()", outputs=printed, metadata={"tags": ["hide-input"]}),
        new_code_cell("removed()", outputs=printed, metadata={"tags": ["remove-cell"]}),
        new_markdown_cell(f":::{{dropdown}} Solution\n{words(500)}\n:::"),
    ]
    files = {
        "_toc.yml": TOC,
        "_config.yml": CONFIG,
        "start.md": f"# Start\n\n{start}",
        "first.md": f"# First\n\n{words(350)}",
        "second.ipynb": nbformat.writes(new_notebook(cells=cells, metadata=KERNEL)),
        "extra.md": "# Extra\n\nSee [the first page](first.md).",
        "left-out.md": "# Left out\n\n## A part",
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    program = Path(sys.executable).with_name("jupyter-book")
    command = [program, "build", folder, "-W", "-n", "--keep-going", "-q"]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BOOK_URL", "https://example.org")  # so that the downloads keep their links
        built = build(folder, "It takes {minutes}`core`, of which {minutes}`first` come first.")
    assert built.returncode == 0, built.stderr
    return folder / "_build/html"


def article(site, name):
    text = (site / f"{name}.html").read_text(encoding="utf-8")
    return BeautifulSoup(text, "html.parser").select_one("article.bd-article")


@pytest.mark.parametrize(
    ("name", "mark"),
    [
        ("first", "Core, page 1 of 2 · about 3 minutes to read"),
        # One for its words, one for the code that shows, and two for the outputs.
        ("second", "Core, page 2 of 2 · about 4 minutes to read"),
        ("extra", "Optional · about 1 minute to read"),
    ],
)
def test_a_page_is_marked_and_timed_by_what_shows(site, name, mark):
    assert article(site, name).select_one("h1 + p").get_text() == mark


def test_the_start_page_quotes_those_times(site):
    assert article(site, "start").p.get_text() == "It takes 7, of which 3 come first."


def test_a_link_to_a_page_that_is_left_out_keeps_its_words(site):
    aside = article(site, "second").find("em", string="aside")
    assert aside.find_parent("a") is None
    assert article(site, "extra").select_one("p a")["href"] == "first.html"
    download = (site / "_downloads/second.ipynb").read_text(encoding="utf-8")
    assert "an *aside*" in download and "left-out" not in download


def test_a_misspelt_page_still_fails_the_build(tmp_path):
    built = build(tmp_path, "[A link](frist.md) and {minutes}`secnod`")
    assert built.returncode
    assert "frist.md" in built.stderr and "secnod" in built.stderr
