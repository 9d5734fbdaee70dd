"""An executed page, rewritten as a notebook that needs neither MyST nor the repository."""

import re
from collections.abc import Callable, Iterator
from itertools import zip_longest

from fork import Fork
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from plain_markdown import fenced, image, plain_blocks
from solutions import solution_code

type Inline = Callable[[str], str]


def standalone(page: NotebookNode, inline: Inline, fork: Fork) -> NotebookNode:
    """`inline` rewrites the numbers and links of a passage, and is called in the page's order."""
    cells = _opening(fork)
    for cell, following in zip_longest(page.cells, page.cells[1:]):
        if cell.cell_type == "markdown" and "remove-cell" not in cell.metadata.get("tags", []):
            prose = inline(cell.source)
            solved = "\n\n".join(_solution(following, inline)) if _is_solution(following) else ""
            cells.append(new_markdown_cell(plain_blocks(prose, last_fold_gains=solved)))
        elif cell.cell_type == "code" and not _is_solution(cell):
            metadata = {key: cell.metadata[key] for key in cell.metadata.keys() & {"jupyter"}}
            cells.append(new_code_cell(cell.source, metadata=metadata))
            cells.extend(map(new_markdown_cell, _caption(cell, inline)))
    for at, cell in enumerate(cells):
        cell.id = f"cell-{at}"  # the default is random, and two builds would differ
    return new_notebook(cells=cells, metadata={"kernelspec": page.metadata.kernelspec})


def _opening(fork: Fork) -> list[NotebookNode]:
    needs = "**Before you start.** This notebook needs Python 3.15 or newer, and the book's helper."
    run = (
        "Run the cells in order. The numbers in the text come from the book's own run,"
        " and do not follow your changes to the code."
    )
    if not fork.repository:
        install = (
            "In a copy of the book's repository, install it into this notebook's environment"
            ' with `pip install ".[notebooks]"`.'
        )
        return [new_markdown_cell(f"{needs} {install} {run}")]
    install = (
        "The next cell installs it if it is missing, which takes `git`."
        " If an import then fails, restart the kernel."
    )
    code = (
        "from importlib.util import find_spec\n\n"
        'if not find_spec("imputelab"):\n'
        f'    %pip install --quiet "imputelab[notebooks] @ git+{fork.repository}@{fork.branch}"'
    )
    return [new_markdown_cell(f"{needs} {install} {run}"), new_code_cell(code)]


def _is_solution(cell: NotebookNode | None) -> bool:
    return cell is not None and cell.cell_type == "code" and solution_code(cell.source) is not None


def _solution(cell: NotebookNode, inline: Inline) -> Iterator[str]:
    """A solution's code and output as text for its fold: not every editor hides a code cell."""
    yield fenced(cell.source, "python")
    if cell.outputs:
        yield "Its output:"
    for output in cell.outputs:
        data = output.get("data", {})
        if "image/png" in data:
            alt = cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")
            yield image(data["image/png"], alt, output.metadata.get("image/png", {}).get("width"))
        elif "text/html" in data:
            # A style sheet would be shown as text, and a blank line would end the HTML.
            table = re.sub(r"<style.*?</style>", "", data["text/html"], flags=re.DOTALL)
            yield "\n".join(line.strip() for line in table.splitlines() if line.strip())
        elif "text/markdown" in data:
            yield data["text/markdown"]
        else:
            yield fenced(output.get("text") or data["text/plain"], "text")
    yield from _caption(cell, inline)


def _caption(cell: NotebookNode, inline: Inline) -> list[str]:
    caption = cell.metadata.get("mystnb", {}).get("figure", {}).get("caption")
    return [inline(caption)] if caption else []
