"""The source notebooks in JupyterLab."""

import shutil
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]


def test_a_notebook_shows_its_numbers_and_keeps_its_folds_shut(open_in_lab, tmp_path):
    notebook = nbformat.read(ROOT / "notebooks/level-2.ipynb", 4)
    notebook.cells = [
        nbformat.v4.new_code_cell("share = 1 / 8"),
        nbformat.v4.new_markdown_cell('The share is {eval}`f"{share:.1%}"` here.'),
        nbformat.v4.new_markdown_cell(":::{dropdown} Hint\nSort the values.\n:::"),
    ]
    nbformat.write(notebook, tmp_path / "numbers.ipynb")
    page = open_in_lab("numbers.ipynb")
    expect(page.get_by_text("| Idle")).to_be_visible(timeout=60_000)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_role("menuitem", name="Run All Cells", exact=True).click()
    expect(page.locator("p", has_text="The share is")).to_contain_text("12.5%", timeout=60_000)
    hint = page.locator("p", has_text="Sort the values.")
    expect(hint).to_be_hidden()
    page.locator("summary", has_text="Hint").click()
    expect(hint).to_be_visible()


@pytest.mark.parametrize(
    ("heading", "target"),
    [
        ("L2.5 One patient at a time", "level-2.ipynb#l25-one-patient-at-a-time"),
        ("Mauna Loa carbon dioxide", "data-sources.md#mauna-loa-carbon-dioxide"),
    ],
)
def test_a_link_lands_on_its_section(open_in_lab, tmp_path, heading, target):
    shutil.copy(ROOT / "book/data-sources.md", tmp_path)
    notebook = nbformat.read(shutil.copy(ROOT / "notebooks/level-2.ipynb", tmp_path), 4)
    notebook.cells = [nbformat.v4.new_markdown_cell(f"[Follow me]({target})")]
    nbformat.write(notebook, tmp_path / "link.ipynb")
    page = open_in_lab("link.ipynb")
    page.get_by_role("link", name="Follow me").click()
    expect(page.locator("h2", has_text=heading)).to_be_in_viewport(timeout=60_000)
