"""The book's Sphinx hooks: repository links and one-page previews. It loads the other hooks."""

import os
import re
from pathlib import Path
from typing import Any

import nbformat
from fork import Fork, this_fork
from sphinx.application import Sphinx
from sphinx.config import Config

HOOKS = ["downloads", "kernels", "left_out", "reading_time", "site_search", "solutions"]


def repository_options(fork: Fork) -> dict[str, Any]:
    """Theme options for the Binder and source buttons."""
    if not fork.repository:
        # Left alone, Jupyter Book would link to its own repository.
        return {"repository_url": "", "launch_buttons": {}}
    return {
        "repository_url": fork.repository,
        "repository_provider": "github",
        "repository_branch": fork.branch,
        "use_repository_button": True,
        "use_source_button": True,
        "launch_buttons": {
            "binderhub_url": "https://mybinder.org",
            "notebook_interface": "jupyterlab",
        },
    }


def configure(app: Sphinx, config: Config) -> None:
    config.html_theme_options.update(repository_options(this_fork()))
    if os.environ.get("BOOK_PREVIEW"):
        # Links into the skipped pages, and figures pasted from them.
        config.suppress_warnings.extend(["myst.xref_missing", "mystnb.glue_ref"])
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
        prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        title = re.search(r"^# .+", prose, re.MULTILINE)
        stub = f"{title[0] if title else f'# {name}'}\n\nNot part of this preview."
        notebook.cells = [nbformat.v4.new_markdown_cell(stub)]
        notebook.metadata["mystnb"] = {"execution_mode": "off"}
        source[0] = nbformat.writes(notebook)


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
    for extension in HOOKS:
        app.setup_extension(extension)
    app.connect("config-inited", configure, priority=100)
    app.connect("source-read", skip_outside_preview)
    app.connect("html-page-context", drop_thebe, priority=900)
    return {"parallel_read_safe": True}
