"""Joins the site's pages into two long documents: the chapter, and its hints and solutions."""

import posixpath
from copy import copy
from dataclasses import dataclass
from html import escape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import Tag

from .pages import Book, Page, words_of

# These are for the teacher. The first two give away answers.
NOT_HANDED_OUT = ("book/teaching", "book/differences", "book/building", "book/benchmarks")
FOLD = "details.sd-dropdown"
STYLE = Path(__file__).with_name("print.css")


@dataclass(frozen=True)
class Entry:
    """A page of the book, or one of its sections, in the contents."""

    title: str
    anchor: str
    part: str = ""
    sections: tuple[Entry, ...] = ()


@dataclass(frozen=True)
class Handout:
    file_name: str
    title: str
    label: str
    preface: str
    entries: list[Entry]
    body: str
    site: Path

    def html(self, page_numbers: dict[str, int]) -> str:
        static = (self.site / "_static").resolve().as_uri()
        return f"""<!DOCTYPE html>
<html lang="en-GB" data-theme="light"><head><meta charset="utf-8">
<title>{escape(self.title)}: {escape(self.label.lower())}</title>
<link rel="stylesheet" href="{static}/pygments.css">
<link rel="stylesheet" href="{static}/chapter.css">
<link rel="stylesheet" href="{STYLE.resolve().as_uri()}">
<script>MathJax = {{options: {{processHtmlClass: "math", enableAssistiveMml: false}}}}</script>
<script defer src="{static}/mathjax/tex-chtml.js"></script>
</head><body class="bd-content">
<header><h1>{escape(self.title)}</h1><p class="label">{escape(self.label)}</p>
<p>{escape(self.preface)}</p></header>
<nav>{self._contents(page_numbers)}</nav>
{self.body}
</body></html>"""

    def _contents(self, page_numbers: dict[str, int]) -> str:
        def line(entry: Entry, kind: str) -> str:
            number = page_numbers.get(entry.anchor, "")
            words = f"<span>{escape(entry.title)}</span><span>{number}</span>"
            return f'<a class="{kind}" href="#{escape(entry.anchor)}">{words}</a>'

        lines = ["<h2>Contents</h2>"]
        part = ""
        for entry in self.entries:
            if entry.part != part:
                part = entry.part
                lines.append(f"<h3>{escape(part)}</h3>")
            lines.append(line(entry, "page"))
            lines.extend(line(section, "section") for section in entry.sections)
        return "\n".join(lines)


def handouts(book: Book) -> list[Handout]:
    pages = [page for page in book.pages.values() if page.name not in NOT_HANDED_OUT]
    chapter = _handout(
        book,
        [(page, _without_answers(page)) for page in pages],
        "chapter.pdf",
        "The chapter",
        "The code that the site folds away is left out. The exercises' hints and solutions are in"
        " a second PDF. The explorer and the answer boxes work only on the site.",
    )
    answers = [(page, _answers_alone(page)) for page in pages if _has_exercises(page)]
    if not answers:
        return [chapter]
    preface = "The exercises themselves are in the chapter. Try each one before you read on."
    return [chapter, _handout(book, answers, "solutions.pdf", "Hints and solutions", preface)]


def _has_exercises(page: Page) -> bool:
    titles = page.article.select(f"{FOLD} > summary")
    return any(words_of(title).startswith("Solution") for title in titles)


def _without_answers(page: Page) -> Tag:
    """On a page of exercises, every fold is a hint or an answer. Elsewhere it is an aside."""
    article = copy(page.article)
    if _has_exercises(page):
        for fold in article.select(FOLD):
            fold.extract()
    return article


def _answers_alone(page: Page) -> Tag:
    """The folds, under the headings that they had."""
    article = copy(page.article)
    for section in article.select("section"):
        if not section.select(FOLD):
            section.extract()
            continue
        for child in section.find_all(recursive=False):
            if not child.css.match(f"h1, h2, h3, h4, section, {FOLD}, :has({FOLD})"):
                child.extract()
    return article


def _handout(
    book: Book, articles: list[tuple[Page, Tag]], file_name: str, label: str, preface: str
) -> Handout:
    for page, article in articles:
        _lay_flat(article)
        _rename_anchors(page, article)
        for image in article.select("img[src]"):
            if not urlsplit(str(image["src"])).scheme:
                image["src"] = (page.file.parent / str(image["src"])).resolve().as_uri()
    anchors = {
        str(tag["id"]) for _, article in articles for tag in [article, *article.select("[id]")]
    }
    for page, article in articles:
        _point_links_inwards(page, article, anchors)
    entries = [_entry(page, article) for page, article in articles]
    body = "\n".join(str(article) for _, article in articles)
    return Handout(file_name, book.title, label, preface, entries, body, book.site)


def _lay_flat(article: Tag) -> None:
    """Paper has no folds. Folded code goes, and any other fold becomes a box with a title."""
    for code in article.select("details.hide"):
        code.extract()
    for fold in article.select(FOLD):
        fold.name = "div"
        fold["class"] = "admonition fold"
        for title in fold.find_all("summary", recursive=False):
            title.name = "p"
            title["class"] = "admonition-title"
        for chevron in fold.select(".sd-summary-state-marker"):
            chevron.extract()


def _anchor(page_name: str, fragment: str) -> str:
    return f"{page_name.replace('/', '-')}--{fragment}"


def _rename_anchors(page: Page, article: Tag) -> None:
    """Many pages have an "In practice". The ids in a cell's output are its own, and stay."""
    for tag in article.select("[id]:not(.output *)"):
        tag["id"] = _anchor(page.name, str(tag["id"]))
    article["id"] = _anchor(page.name, "")


def _point_links_inwards(page: Page, article: Tag, anchors: set[str]) -> None:
    """A link to a part of the site that this document lacks becomes plain words."""
    for link in article.select("a[href]"):
        target = urlsplit(str(link["href"]))
        if target.scheme:
            continue
        name = page.name
        if target.path:
            path = posixpath.join(posixpath.dirname(page.name), unquote(target.path))
            name = posixpath.normpath(path).removesuffix(".html")
        anchor = _anchor(name, unquote(target.fragment))
        if anchor in anchors:
            link["href"] = f"#{anchor}"
        else:
            link.unwrap()


def _entry(page: Page, article: Tag) -> Entry:
    sections = []
    for section in article.select("section:has(> h2)"):
        sections.append(Entry(words_of(section.select("h2")[0]), str(section["id"])))
    return Entry(page.title, str(article["id"]), page.part, tuple(sections))
