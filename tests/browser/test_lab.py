"""The source notebooks in JupyterLab."""

import shutil
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

from imputelab.course.exercises import ask

ROOT = Path(__file__).parents[2]
LEVEL_2 = ROOT / "notebooks/level-2.ipynb"
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
NOTEBOOK = "window.jupyterapp?.shell.currentWidget"
PATIENCE = 60_000  # milliseconds: a kernel may be slow to start
REDRAWN = 2_500  # Lab redraws a Markdown cell a second after it loads, which shuts an open fold


def save(path, cells):
    nbformat.write(new_notebook(cells=cells, metadata=KERNEL), path)


def run(page, command):
    page.wait_for_function(f"{NOTEBOOK}?.sessionContext?.kernelDisplayStatus === 'idle'")
    page.evaluate(f"jupyterapp.commands.execute('notebook:{command}')")


def test_a_notebook_shows_its_numbers_and_keeps_its_solutions_shut(open_in_lab, tmp_path):
    folds = [cell for cell in nbformat.read(LEVEL_2, 4).cells if "{dropdown}" in cell.source]
    number = new_markdown_cell('The share is {eval}`f"{share:.1%}"` here.')
    save(tmp_path / "numbers.ipynb", [new_code_cell("share = 1 / 8"), number, *folds[:2]])
    page = open_in_lab("numbers.ipynb")
    run(page, "run-all-cells")
    expect(page.locator("p", has_text="The share is")).to_contain_text("12.5%", timeout=PATIENCE)
    page.wait_for_timeout(REDRAWN)

    hint = page.get_by_text("Find the mean of the observed values").filter(visible=True)
    solution = page.get_by_text("The four observed values add up").filter(visible=True)
    expect(hint).to_have_count(0)
    page.locator("summary", has_text="Hint").click()
    expect(hint).to_have_count(1)
    hint.dblclick()
    expect(page.get_by_text("{dropdown} Hint")).to_be_visible()
    expect(solution).to_have_count(0)
    page.locator("summary", has_text="Solution").first.click()
    expect(solution).to_have_count(1)


def test_a_link_lands_on_its_section_and_opens_no_editor(open_in_lab, tmp_path):
    shutil.copy(ROOT / "book/data-sources.md", tmp_path)
    shutil.copy(LEVEL_2, tmp_path)
    targets = {
        "Mauna Loa carbon dioxide": "data-sources.md#mauna-loa-carbon-dioxide",
        "L2.5 One patient at a time": "level-2.ipynb#l25-one-patient-at-a-time",
    }
    links = [new_markdown_cell(f"[To {heading}]({target})") for heading, target in targets.items()]
    save(tmp_path / "links.ipynb", links)
    page = open_in_lab("links.ipynb")
    for heading in targets:
        page.get_by_role("tab", name="links.ipynb").click()
        page.get_by_role("link", name=f"To {heading}").click()
        expect(page.locator("h2", has_text=heading)).to_be_in_viewport(timeout=PATIENCE)
    assert page.evaluate(f"{NOTEBOOK}.content.mode") == "command"


def test_a_quiz_works_by_keyboard_beside_one_that_is_not_yet_trusted(open_in_lab, tmp_path):
    live = new_code_cell("from imputelab.course.exercises import ask\nask('L2.1a', 'L1.1')")
    saved = new_output("display_data", {"text/html": ask("L2.3a").data})
    save(tmp_path / "quiz.ipynb", [new_code_cell("ask('L2.3a')", outputs=[saved]), live])
    page = open_in_lab("quiz.ipynb")
    dead, number, choice = (page.locator("form.quiz").nth(at) for at in range(3))

    button = dead.get_by_role("button", name="Run this cell to answer")
    button.wait_for()
    page.evaluate("window.notReloaded = true")
    button.click(force=True)

    page.get_by_text("from imputelab").click()
    run(page, "run-cell")
    number.get_by_role("textbox").click()
    page.keyboard.type("10\n")
    expect(number.get_by_role("status")).to_have_text("Correct.")
    expect(number.get_by_role("button")).to_have_text("Check")
    choice.get_by_label("MNAR").check()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(choice.get_by_role("status")).to_contain_text("Correct.")
    assert page.evaluate("window.notReloaded")
