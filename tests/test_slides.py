"""The kit's slides, from a made-up site of one page."""

import re
import subprocess

import pptx
import pytest
from PIL import Image
from pptx.enum.shapes import MSO_SHAPE_TYPE

from kit import printing
from kit.lectures import read_lecture
from kit.links import link_from_teaching_page
from kit.pages import KitError, read_book
from kit.slides import write_slides

TOC = """format: jb-book
root: notebooks/page
chapters:
  - file: book/teaching
"""
PAGE = r"""<article class="bd-article"><h1>A page<a class="headerlink">#</a></h1>
<p>It fails. The slope of \(y\) is 1.46 &amp; &lt;b&gt;*rising*. It is \(\hat y\) that fails.</p>
<div class="cell"><div class="cell_input"><pre>draw(
    cloud)</pre></div>
<figure><img alt="A rising cloud." src="../cloud.png">
<figcaption>Two worlds’ data.</figcaption></figure>
</div>
<div class="cell"><div class="cell_input"><pre>show(scores)</pre></div><table>
<thead><tr><th></th><th>bias</th><th>coverage, %</th></tr></thead>
<tbody><tr><th>deletion</th><td>+0.010</td><td>95.0</td></tr>
<tr><th>matching</th><td>-0.200</td><td>50.1</td></tr></tbody></table></div>
<div class="cell"><div class="cell_input"><pre>show(stacked)</pre></div><table>
<thead><tr><th></th><th></th><th colspan="2">slope</th></tr>
<tr><th>holes</th><th>m</th><th>low</th><th>high</th></tr></thead>
<tbody><tr><th rowspan="2">MAR</th><th>5</th><td>1</td><td>2</td></tr>
<tr><th>20</th><td>3</td><td>4</td></tr></tbody></table></div></article>"""
TEACHING = """<article class="bd-article"><h1>Teaching it</h1>
<div class="kit docutils"><p>Not made yet.</p></div><div>More.</div></article>"""


@pytest.fixture
def book(tmp_path):
    files = {
        "_toc.yml": TOC,
        "notebooks/optional.ipynb": "",
        "_build/html/notebooks/page.html": PAGE,
        "_build/html/book/teaching.html": TEACHING,
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    Image.new("RGB", (1000, 500)).save(tmp_path / "_build/html/cloud.png")
    return read_book(tmp_path)


def slides_of(book, text, encoding="utf-8"):
    """The slides after the title slide, read back from the file. `text` begins on line 3."""
    source = book.root / "lecture.md"
    source.write_text(f"# A lecture\n## notebooks/page\n{text}", encoding)
    write_slides(read_lecture(source, book), book.root / "lecture.pptx")
    return list(pptx.Presentation(book.root / "lecture.pptx").slides)[1:]


def table_on(slide):
    (table,) = [shape.table for shape in slide.shapes if shape.has_table]
    return [[cell.text for cell in row.cells] for row in table.rows]


def test_a_figure_keeps_its_shape_alt_text_and_caption(book):
    (slide,) = slides_of(book, "### Title\nfigure: worlds' data\nBeside it.\n> Ask first.")
    (picture,) = [shape for shape in slide.shapes if shape.shape_type == MSO_SHAPE_TYPE.PICTURE]
    assert picture.width / picture.height == pytest.approx(2)
    assert picture.left >= slide.placeholders[1].left + slide.placeholders[1].width
    assert picture.element.xpath(".//p:cNvPr/@descr") == ["A rising cloud."]
    assert slide.shapes.title.text == "Title"
    notes = slide.notes_slide.notes_text_frame.text
    assert notes == "Ask first.\nThe book's caption: Two worlds’ data."


def test_a_table_shows_the_chosen_rows_as_the_page_does(book):
    text = "### Title\ntable: show(scores)\nrows: matching | deletion\ncolumns: coverage, %"
    (slide,) = slides_of(book, text)
    assert table_on(slide) == [["", "coverage, %"], ["matching", "50.1"], ["deletion", "95.0"]]


def test_merged_cells_keep_each_number_under_its_heading(book):
    (slide,) = slides_of(book, "### Title\ntable: stacked")
    assert table_on(slide) == [
        ["holes", "m", "slope low", "slope high"],
        ["MAR", "5", "1", "2"],
        ["MAR", "20", "3", "4"],
    ]


def test_a_quoted_sentence_brings_its_number_and_stays_text(book):
    (slide,) = slides_of(book, "### Title\n- **So:** {{The slope of}}")
    (line,) = slide.placeholders[1].text_frame.paragraphs
    assert line.text == "So: The slope of y is 1.46 & <b>*rising*."
    assert [run.font.bold for run in line.runs] == [True, None]


def test_code_keeps_its_indentation(book):
    (slide,) = slides_of(book, "### Title\ncode: draw(")
    assert "draw(\n    cloud)" in [shape.text for shape in slide.shapes]


def test_a_lecture_saved_by_notepad_is_read(book):
    (slide,) = slides_of(book, "### Why?\r\nŪ\r\n", encoding="utf-8-sig")
    assert (slide.slide_layout.name, slide.placeholders[1].text) == ("Question", "Ū")


def test_a_page_left_out_of_the_book_takes_its_slides_with_it(book, capsys):
    text = "## notebooks/optional\n### Gone\nfigure: any\n## notebooks/page\n### Kept"
    assert [slide.shapes.title.text for slide in slides_of(book, text)] == ["Kept"]
    assert "notebooks/optional is not in _toc.yml" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("### T\nfigure: Three worlds", "0 figures in notebooks/page hold 'Three worlds'"),
        ("### T\ntable: show(", "2 tables"),
        ("### T\n> {{The mean is}}", "0 sentences"),
        ("### T\n{{that fails}}", "cannot show the TeX"),
        ("### T\ntable: scores\nrows: weighting", "no row 'weighting'. It has: deletion | match"),
        ("### T\ntable: scores\ncolumns: width", "no column 'width'"),
        ("### T\ntable: scores\nfigure: Two", "one figure, table or cell"),
        ("### T\nfigure: Two\nfigure: Two", "only one 'figure:'"),
        ("### T\ntable: scores\nrows: " + " | ".join(["deletion"] * 20), "table is too large"),
        ("### T\n" + "A line.\n" * 12, "text is too long"),
        ("### " + "word " * 30, "title is too long"),
        ("## notebooks/misspelt", "no page 'notebooks/misspelt'"),
        ("## notebooks/page\nStray words.", "belong to no slide"),
    ],
)
def test_a_fault_is_named_with_its_line(book, text, cause):
    with pytest.raises(KitError, match=f"lecture.md:3: .*{re.escape(cause)}"):
        slides_of(book, text)


def test_linking_twice_leaves_one_list(book):
    for _ in range(2):
        link_from_teaching_page(book, {"kit/lecture-1.pptx": "Holes & draws"})
    article = read_book(book.root).pages["book/teaching"].article
    links = [(link["href"], link.text) for link in article.select("a")]
    assert links == [("../kit/lecture-1.pptx", "Holes & draws")]
    assert "More." in article.text and "Not made yet." not in article.text


def test_without_a_browser_the_kit_asks_playwright_for_one(monkeypatch):
    commands = []

    def refuse(command):
        commands.append(command)
        return subprocess.CompletedProcess(command, 1)

    monkeypatch.delenv("CHROMIUM", raising=False)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(subprocess, "run", refuse)
    with pytest.raises(KitError, match="set CHROMIUM"), printing.chromium():
        pass
    assert [command[2:4] for command in commands] == [["playwright", "install"]]
