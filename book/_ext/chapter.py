"""The book's Sphinx hooks: repository links, folded solutions, and one-page previews."""

import os
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ExtensionError

SOLUTION_OPENER = "with solution():\n"


def repository_options(environ: Mapping[str, str]) -> dict[str, Any]:
    """Theme options for Binder and source buttons, from what GitHub Actions says of itself."""
    repository = environ.get("GITHUB_REPOSITORY")
    if not repository:
        # Left alone, Jupyter Book would link to its own repository.
        return {"repository_url": "", "launch_buttons": {}}
    return {
        "repository_url": f"{environ.get('GITHUB_SERVER_URL', 'https://github.com')}/{repository}",
        "repository_provider": "github",
        "repository_branch": environ.get("GITHUB_REF_NAME", "HEAD"),
        "use_repository_button": True,
        "use_source_button": True,
        "launch_buttons": {
            "binderhub_url": "https://mybinder.org",
            "notebook_interface": "jupyterlab",
        },
    }


def configure(app: Sphinx, config: Config) -> None:
    config.html_theme_options.update(repository_options(os.environ))
    if os.environ.get("BOOK_PREVIEW"):
        config.suppress_warnings.append("myst")  # links into the skipped pages
    # The notebooks' kernels inherit these.
    os.environ.update(TQDM_DISABLE="1", IMPUTELAB_BOOK="1")


def skip_outside_preview(app: Sphinx, name: str, source: list[str]) -> None:
    """In a preview of one page, reduce every other notebook to its title."""
    page = os.environ.get("BOOK_PREVIEW")
    if (
        page
        and Path(app.env.doc2path(name)).suffix == ".ipynb"
        and name != Path(page).with_suffix("").as_posix()
    ):
        notebook = nbformat.reads(source[0], 4)
        title = notebook.cells[0].source.splitlines()[0]
        notebook.cells = [nbformat.v4.new_markdown_cell(f"{title}\n\nNot part of this preview.")]
        notebook.metadata["mystnb"] = {"execution_mode": "off"}
        source[0] = nbformat.writes(notebook)


def fold_solutions(app: Sphinx, doctree: nodes.document) -> None:
    """Move each solution's code cell, with its output, into the dropdown just above it."""
    for cell in list(doctree.findall(nodes.container)):
        code = cell.next_node(nodes.literal_block) if "cell" in cell["classes"] else None
        if code is None or not code.astext().startswith(SOLUTION_OPENER):
            continue
        dropdown = cell.previous_sibling()
        if (
            not isinstance(dropdown, nodes.container)
            or dropdown.get("design_component") != "dropdown"
        ):
            raise ExtensionError(f"{app.env.docname}: a solution cell must follow its dropdown.")
        code.rawsource = textwrap.dedent(code.astext().removeprefix(SOLUTION_OPENER))
        code[:] = [nodes.Text(code.rawsource)]
        cell.parent.remove(cell)
        dropdown.append(cell)


def drop_thebe(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    """Thebe is off, yet its scripts are added twice and throw an error."""
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename}{script.attributes.get('body', '')}".lower()
    ]


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("config-inited", configure, priority=100)
    app.connect("source-read", skip_outside_preview)
    app.connect("doctree-read", fold_solutions)
    app.connect("html-page-context", drop_thebe, priority=900)
    return {"parallel_read_safe": True}
