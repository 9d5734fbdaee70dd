"""Lets a teacher leave a page out of _toc.yml: links to it become plain words.

A link to a file that does not exist still fails the build.
"""

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx


def unlink(app: Sphinx, doctree: nodes.document) -> None:
    for link in list(doctree.findall(pending_xref)):
        # MyST gives a link this domain only when it has found the page's file.
        if link.get("refdomain") == "doc" and link["reftarget"] not in app.env.found_docs:
            link.replace_self(link[0].children)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", unlink)
    return {"parallel_read_safe": True}
