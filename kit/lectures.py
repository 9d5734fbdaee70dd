"""Reads a lecture's text file. "Building the book" gives its format."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt

from .exhibits import Exhibit, Figure, find_code, find_figure, find_sentence, find_table
from .pages import Book, KitError, Page

HEADING = re.compile(r"(#{1,3}) +(.+)")
SETTING = re.compile(r"(figure|table|code|rows|columns): *(.+)")
QUOTATION = re.compile(r"\{\{(.+?)\}\}")


@dataclass(frozen=True)
class Run:
    """A stretch of text in one style."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False


@dataclass(frozen=True)
class Paragraph:
    runs: list[Run]
    bullet: bool = False

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


@dataclass(frozen=True)
class Slide:
    title: str
    body: list[Paragraph]
    exhibit: Exhibit | None
    notes: list[str]
    page: str  # the title of the page that it draws on
    place: str  # its file and line, for a message


@dataclass(frozen=True)
class Lecture:
    slides: list[Slide]  # the title slide comes first

    @property
    def title(self) -> str:
        return self.slides[0].title


@dataclass(frozen=True)
class Block:
    """A heading, and the lines under it."""

    level: int
    heading: str
    place: str
    lines: list[str] = field(default_factory=list)


def read_lecture(source: Path, book: Book) -> Lecture:
    slides = []
    page: Page | None = next(iter(book.pages.values()))
    for block in _blocks(source):
        try:
            if block.level == 2:
                page = _page(block, book)
            elif page:
                slides.append(_slide(block, page))
        except KitError as error:
            raise KitError(f"{block.place}: {error}") from None
    return Lecture(slides)


def _blocks(source: Path) -> list[Block]:
    lines = source.read_text("utf-8-sig").splitlines()
    if not lines or not lines[0].startswith("# "):
        raise KitError(f"{source}:1: a lecture begins with its title, as in '# Lecture 1'.")
    blocks = []
    for number, line in enumerate(map(str.strip, lines), start=1):
        if heading := HEADING.fullmatch(line):
            blocks.append(Block(len(heading[1]), heading[2], f"{source}:{number}"))
        elif line:
            blocks[-1].lines.append(line)
    return blocks


def _page(block: Block, book: Book) -> Page | None:
    """The page that the next slides draw on. None if the teacher has left it out of the book."""
    name = block.heading
    if block.lines:
        raise KitError("the lines under a page's name belong to no slide. Begin one with '###'.")
    if name in book.pages:
        return book.pages[name]
    if not any((book.root / f"{name}{suffix}").exists() for suffix in (".ipynb", ".md")):
        raise KitError(f"there is no page {name!r}. Name it as _toc.yml does.")
    print(f"{block.place}: {name} is not in _toc.yml, so its slides are left out.")
    return None


def _slide(block: Block, page: Page) -> Slide:
    body = []
    notes = []
    settings: dict[str, str] = {}
    for line in block.lines:
        if setting := SETTING.fullmatch(line):
            if setting[1] in settings:
                raise KitError(f"a slide takes only one '{setting[1]}:'.")
            settings[setting[1]] = setting[2]
        elif line.startswith(">"):
            notes.append(_paragraph(line.removeprefix(">").strip(), page).text)
        else:
            body.append(_paragraph(line, page))
    exhibit = _exhibit(settings, page)
    if isinstance(exhibit, Figure) and exhibit.caption:
        notes.append(f"The book's caption: {exhibit.caption}")
    return Slide(block.heading, body, exhibit, notes, page.title, block.place)


def _exhibit(settings: dict[str, str], page: Page) -> Exhibit | None:
    def labels(name: str) -> list[str]:
        return [label.strip() for label in settings[name].split("|")] if name in settings else []

    match sorted(settings):
        case []:
            return None
        case ["figure"]:
            return find_figure(page, settings["figure"])
        case ["code"]:
            return find_code(page, settings["code"])
        case [*others, "table"] if set(others) <= {"rows", "columns"}:
            return find_table(page, settings["table"], labels("rows"), labels("columns"))
    raise KitError("a slide shows one figure, table or cell. Only a table has rows and columns.")


def _paragraph(line: str, page: Page) -> Paragraph:
    runs = []
    open_tags: set[str] = set()
    parser = MarkdownIt("zero").enable(["backticks", "emphasis", "escape"])
    (inline,) = parser.parseInline(line.removeprefix("- "))
    for token in inline.children or []:
        if token.nesting:
            open_tags ^= {token.tag}
        elif token.content:
            text = QUOTATION.sub(lambda words: find_sentence(page, words[1].strip()), token.content)
            runs.append(Run(text, "strong" in open_tags, "em" in open_tags, token.tag == "code"))
    return Paragraph(runs, bullet=line.startswith("- "))
