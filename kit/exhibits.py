"""What a slide borrows from a page: a figure, a table, a cell's code or a sentence.

Each is named by a few of its words, which must fit exactly one thing on the page. So it may move
or change its numbers, but nothing else can silently take its place.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from bs4 import Tag

from .pages import KitError, Page, words_of

SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[A-Z“(])")
INLINE_MATHS = re.compile(r"\\\((.+?)\\\)")
# The build curls the quotation marks that a page's source has straight.
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


@dataclass(frozen=True)
class Figure:
    file: Path
    alt: str
    caption: str


@dataclass(frozen=True)
class Table:
    rows: list[list[str]]  # the headings come first
    caption: str


@dataclass(frozen=True)
class Code:
    lines: list[str]


type Exhibit = Figure | Table | Code


def find_figure(page: Page, words: str) -> Figure:
    """`words` come from its caption, its alt text or the code that draws it."""
    images = page.article.select("img")
    described = [(f"{image['alt']} {_surroundings(image)}", image) for image in images]
    image = _the_one(described, words, "figures", page)
    frame = image.find_parent("figure")
    caption = frame.figcaption if frame else None
    file = page.file.parent / str(image["src"])
    return Figure(file, str(image["alt"]), words_of(caption) if caption else "")


def find_table(page: Page, words: str, rows: list[str], columns: list[str]) -> Table:
    """`words` come from the table or from its code. With no `rows` or `columns`, all are kept."""
    described = [(_surroundings(table), table) for table in page.article.select("table")]
    table = _the_one(described, words, "tables", page)
    grid = _keep(_grid(table), rows, "row")
    grid = _transposed(_keep(_transposed(grid), columns, "column"))
    return Table(grid, words_of(table.caption) if table.caption else "")


def find_code(page: Page, words: str) -> Code:
    described = [(words_of(block), block) for block in page.article.select(".cell_input pre")]
    return Code(_the_one(described, words, "cells", page).get_text().strip().splitlines())


def find_sentence(page: Page, words: str) -> str:
    """The whole sentence, so that a number never parts from what the page says of it."""
    sentences = []
    for paragraph in page.article.select("p"):
        prose = INLINE_MATHS.sub(r"\1", words_of(paragraph))
        sentences.extend(SENTENCE_END.split(prose))
    sentence = _the_one([(text, text) for text in sentences], words, "sentences", page)
    if "\\" in sentence:
        raise KitError(f"a slide cannot show the TeX in this sentence: {sentence}")
    return sentence


def _the_one[T](described: list[tuple[str, T]], words: str, kind: str, page: Page) -> T:
    wanted = words.translate(STRAIGHT_QUOTES)
    found = [thing for text, thing in described if wanted in text.translate(STRAIGHT_QUOTES)]
    if len(found) != 1:
        raise KitError(f"{len(found)} {kind} in {page.name} hold {words!r}, and just one must.")
    return found[0]


def _surroundings(element: Tag) -> str:
    """The text of the cell that made an element, or its own if no cell did."""
    return words_of(element.find_parent(class_="cell") or element)


def _grid(table: Tag) -> list[list[str]]:
    """The table's text as the page shows it, with stacked headings joined into one row."""
    rows: list[list[str]] = [[] for _ in table.select("tr")]
    for at, row in enumerate(table.select("tr")):
        for cell in row.select("th, td"):
            # pandas merges only the leading labels of rows, so those of later rows arrive in order.
            for below in rows[at : at + int(str(cell.get("rowspan", "1")))]:
                below.extend([words_of(cell)] * int(str(cell.get("colspan", "1"))))
    depth = len(table.select("thead tr"))
    headings = [" ".join(stack).strip() for stack in zip(*rows[:depth])]
    return [headings, *rows[depth:]]


def _keep(grid: list[list[str]], labels: list[str], kind: str) -> list[list[str]]:
    if not labels:
        return grid
    present = [line[0] for line in grid[1:]]
    for label in labels:
        if label not in present:
            raise KitError(f"the table has no {kind} {label!r}. It has: {' | '.join(present)}")
    return [grid[0], *(line for label in labels for line in grid[1:] if line[0] == label)]


def _transposed(grid: list[list[str]]) -> list[list[str]]:
    return [list(line) for line in zip(*grid)]
