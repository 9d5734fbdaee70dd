"""Puts the links to the kit's files into the built "Teaching it" page."""

import posixpath
import re
from html import escape

from .pages import Book, KitError

PAGE = "book/teaching"
SLOT = re.compile(r'(<div class="[^"]*\bkit\b[^"]*">).*?(</div>)', re.DOTALL)


def link_from_teaching_page(book: Book, labels: dict[str, str]) -> None:
    """`labels` names each file, by its path in the site."""
    if PAGE not in book.pages:
        return
    items = []
    for path, label in labels.items():
        address = escape(posixpath.relpath(path, posixpath.dirname(PAGE)))
        kind = "PDF" if path.endswith(".pdf") else "slides"
        items.append(f'<li><a href="{address}">{escape(label)}</a> ({kind})</li>')
    file = book.pages[PAGE].file
    html, slots = SLOT.subn(
        lambda slot: f"{slot[1]}<ul>{''.join(items)}</ul>{slot[2]}", file.read_text("utf-8")
    )
    if not slots:
        raise KitError(f"{PAGE}.md has no ':::{{div}} kit' block to hold the kit's links.")
    whole = file.with_suffix(".new")
    whole.write_text(html, "utf-8")
    whole.replace(file)
