"""The built site, read back page by page."""

from dataclasses import dataclass
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from sphinx_external_toc.parsing import parse_toc_yaml


class KitError(Exception):
    """A fault that the teacher can mend. The message says where it is."""


@dataclass(frozen=True)
class Page:
    name: str  # as in _toc.yml
    part: str  # the caption above it in the contents
    file: Path
    article: Tag

    @property
    def title(self) -> str:
        return words_of(self.article.select("h1")[0])


@dataclass(frozen=True)
class Book:
    root: Path
    site: Path
    pages: dict[str, Page]  # in the order of the contents

    @property
    def title(self) -> str:
        return next(iter(self.pages.values())).title


def words_of(element: Tag) -> str:
    return " ".join(element.get_text().split())


def read_book(root: Path) -> Book:
    site = root / "_build/html"
    contents = parse_toc_yaml(root / "_toc.yml")
    pages: dict[str, Page] = {}

    def add(name: str, part: str) -> None:
        pages[name] = _read_page(site, name, part)
        for branch in contents[name].subtrees:
            for child in branch.files():
                add(child, part or branch.caption or "")

    add(contents.root.docname, "")
    return Book(root, site, pages)


def _read_page(site: Path, name: str, part: str) -> Page:
    file = site / f"{name}.html"
    if not file.exists():
        raise KitError(f"The site has no page {name}. Run `make book` first.")
    soup = BeautifulSoup(file.read_text("utf-8"), "html.parser")
    article = soup.select("article.bd-article")[0]
    for permalink in article.select("a.headerlink"):
        permalink.decompose()
    return Page(name, part, file, article)
