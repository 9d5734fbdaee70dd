"""Says under each page's title whether it is core or optional, and how long it takes to read.

The core is the first part of _toc.yml. The role {minutes}`notebooks/explorer` quotes one page's
time, and {minutes}`core` that of the whole core.
"""

import math
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxRole

logger = logging.getLogger(__name__)

WORDS_PER_MINUTE = 120  # studying goes at about half the pace of ordinary reading
MINUTES_PER_CODE_CELL = 1
MINUTES_PER_OUTPUT = 1  # a figure with its caption, a table or a printed result


def minutes(node: nodes.Node) -> float:
    """The time that it takes to read what shows. Whatever is folded away takes none."""
    if not isinstance(node, nodes.Element):
        return len(node.astext().split()) / WORDS_PER_MINUTE
    if node.get("design_component") == "dropdown" or isinstance(node, nodes.raw | nodes.comment):
        return 0
    if "cell_input" in node["classes"]:
        folded = "tag_hide-input" in node.parent["classes"]
        return 0 if folded else MINUTES_PER_CODE_CELL
    if "cell_output" in node["classes"]:
        return MINUTES_PER_OUTPUT
    return sum(minutes(child) for child in node.children)


def core_pages(env: Any) -> list[str]:
    return env.external_site_map.root.subtrees[0].files()


class Minutes(SphinxRole):
    """A blank, which is filled in once every page has been timed."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        return [nodes.inline(minutes_of=self.text)], []


def time_page(app: Sphinx, doctree: nodes.document) -> None:
    app.env.metadata[app.env.docname]["minutes"] = math.ceil(minutes(doctree))


def fill_in_minutes(app: Sphinx, doctree: nodes.document, page: str) -> None:
    for blank in doctree.findall(nodes.inline):
        if name := blank.get("minutes_of"):
            names = core_pages(app.env) if name == "core" else [name]
            if app.env.found_docs.issuperset(names):
                blank += nodes.Text(str(sum(app.env.metadata[one]["minutes"] for one in names)))
            else:
                logger.warning(f"{{minutes}}`{name}` names no page of _toc.yml.", location=page)


def mark_page(app: Sphinx, doctree: nodes.document, page: str) -> None:
    title = doctree.next_node(nodes.title)
    if title is None or page == app.config.root_doc:
        return
    core = core_pages(app.env)
    place = f"Core, page {core.index(page) + 1} of {len(core)}" if page in core else "Optional"
    time = app.env.metadata[page]["minutes"]
    unit = "minute" if time == 1 else "minutes"
    mark = nodes.paragraph(classes=["reading-time", "no-search"])
    mark += nodes.strong(text=place)
    mark += nodes.Text(f" · about {time} {unit} to read")
    title.parent.insert(title.parent.index(title) + 1, mark)


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_role("minutes", Minutes())
    app.connect("doctree-read", time_page, priority=600)  # once the solutions are in their folds
    app.connect("doctree-resolved", fill_in_minutes)
    app.connect("doctree-resolved", mark_page)
    return {"parallel_read_safe": True}
