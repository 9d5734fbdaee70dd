"""The kit's PDFs, printed from a few pages of the built site."""

from dataclasses import replace
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from kit.handouts import handouts
from kit.pages import KitError, read_book, words_of
from kit.printing import print_handout

ROOT = Path(__file__).parents[2]
PAGES = ["book/start", "notebooks/multiple-imputation", "notebooks/level-2", "book/teaching"]


@pytest.fixture(scope="module")
def book():
    return read_book(ROOT)


@pytest.fixture(scope="module")
def printed(book, browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("kit")
    short = replace(book, pages={name: book.pages[name] for name in PAGES})
    for handout in handouts(short):
        print_handout(browser, handout, folder / handout.file_name)
    return {file.stem: PdfReader(file) for file in folder.iterdir()}


def letters(text):
    """A PDF's text comes back with its own spaces and ligatures."""
    return "".join(text.replace("ﬁ", "fi").replace("ﬂ", "fl").replace("ﬀ", "ff").split())


def text_of(*pages):
    return letters("".join(page.extract_text() for page in pages))


def bookmarks(outline):
    for item in outline:
        yield from bookmarks(item) if isinstance(item, list) else [item]


def test_every_hint_and_solution_is_in_the_second_document_alone(book):
    chapter, solutions = [
        words_of(BeautifulSoup(handout.body, "html.parser")) for handout in handouts(book)
    ]
    folds = [
        words_of(fold)
        for name, page in book.pages.items()
        if "level-" in name or "referee" in name
        for fold in page.article.select("details .sd-summary-content")
    ]
    assert len(folds) > 60
    for fold in folds:
        assert fold in solutions and fold not in chapter


def test_the_chapter_has_the_exercises_and_asides_but_no_answers(printed):
    chapter = text_of(*printed["chapter"].pages)
    solutions = text_of(*printed["solutions"].pages)
    for shown in ["Which value fills the hole?", "Barnard and Rubin"]:
        assert letters(shown) in chapter and letters(shown) not in solutions
    for answer in ["The four observed values add up", "Correct."]:
        assert letters(answer) in solutions and letters(answer) not in chapter
    assert letters("In two weeks") not in chapter
    assert "\\(" not in chapter + solutions


@pytest.mark.parametrize("name", ["chapter", "solutions"])
def test_contents_and_bookmarks_give_the_page_that_a_heading_is_on(printed, name):
    pdf = printed[name]
    contents = text_of(pdf.pages[1])
    sections = [mark for mark in bookmarks(pdf.outline) if not mark.node.get("/First")]
    assert len(sections) >= 6
    for mark in sections:
        index = pdf.get_destination_page_number(mark)
        page = text_of(pdf.pages[index])
        assert letters(mark.title) in page and page.startswith(str(index + 1))
        assert f"{letters(mark.title)}{index + 1}" in contents


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (r'<span class="math">\(\nosuchmacro x\)</span>', "maths was not set"),
        (f"<table><tr>{'<td>1234567890</td>' * 30}</tr></table>", "too wide"),
        ('<img src="gone.png">', "gone.png is missing"),
    ],
)
def test_a_spoilt_page_is_not_printed(book, browser, tmp_path, content, cause):
    short = replace(book, pages={"book/start": book.pages["book/start"]})
    body = f"<article><section><h1>A page</h1>{content}</section></article>"
    with pytest.raises(KitError, match=cause):
        print_handout(browser, replace(handouts(short)[0], body=body), tmp_path / "spoilt.pdf")
    assert not list(tmp_path.iterdir())
