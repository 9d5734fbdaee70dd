"""Puts a notebook that works on its own behind each notebook page's download button.

Nothing is run again: the numbers and the solutions' output are those of the build.
"""

import posixpath
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import nbformat
from docutils import nodes
from fork import this_fork
from myst_nb.ext.eval import EvalRoleAny
from plain_markdown import Unsupported, plain_inline
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from standalone import standalone

logger = logging.getLogger(__name__)

SOURCE_BUTTON = "download-source-button"


class RecordedEval(EvalRoleAny):
    """The {eval} role, which also keeps what it put on the page."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        shown, messages = super().run()
        env = self.document.settings.env
        quoted = env.metadata[env.docname].setdefault("quoted", {})
        # A list, since an expression may have another value further down the page.
        quoted.setdefault(self.text, []).append("".join(node.astext() for node in shown))
        return shown, messages


def address(env: BuildEnvironment, site: str, page: str, target: str) -> str:
    """Where a link on `page` leads on the published site. Empty if it leads nowhere there."""
    link = urlsplit(target)
    if link.scheme:
        return target
    if not site:
        return ""
    if link.path:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(page), link.path))
        page = posixpath.splitext(path)[0]
    if page not in env.found_docs:  # left out of _toc.yml
        return ""
    # A link names a heading as "l21-a-dent", while the page's anchor is "l2-1-a-dent".
    heading = env.metadata.get(page, {}).get("myst_slugs", {}).get(link.fragment)
    anchor = heading[1] if heading else link.fragment
    return f"{site}/{page}.html" + (f"#{anchor}" if anchor else "")


def write_download(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    if context.get("page_source_suffix") != ".ipynb" or doctree is None:
        return
    env: Any = app.env
    fork = this_fork()
    quoted = {code: iter(shown) for code, shown in env.metadata[page].get("quoted", {}).items()}

    def value(code: str) -> str:
        if (shown := next(quoted.get(code, iter([])), None)) is None:
            raise Unsupported(f"{{eval}}`{code}`, which the page does not show")
        return shown

    inline = partial(plain_inline, value=value, address=partial(address, env, fork.site, page))
    executed = nbformat.read(Path(env.mystnb_config.output_folder, f"{page}.ipynb"), 4)
    try:
        notebook = standalone(executed, inline, fork)
    except Unsupported as error:
        logger.warning(f"A downloaded notebook cannot hold {error}.", location=page)
        return
    name = f"_downloads/{page}.ipynb"
    (app.outdir / name).parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, app.outdir / name)
    for group in context["header_buttons"]:
        for button in group.get("buttons", []):
            if button.get("label") == SOURCE_BUTTON:
                button.update(url=context["pathto"](name, 1), tooltip="Download the notebook")


def drop_raw_source(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    """A Markdown page's source is MyST, which no reader's editor shows well. Its PDF stays."""
    if context.get("page_source_suffix") != ".md":
        return
    for group in context.get("header_buttons", []):
        if group.get("label") == "download-buttons":
            group["buttons"] = [one for one in group["buttons"] if one["label"] != SOURCE_BUTTON]


def setup(app: Sphinx) -> dict[str, bool]:
    app.setup_extension("myst_nb")
    app.add_role("eval", RecordedEval(), override=True)
    app.connect("html-page-context", write_download, priority=600)  # after the theme's buttons
    app.connect("html-page-context", drop_raw_source, priority=600)
    return {"parallel_read_safe": True}
