"""Sets a lecture as PowerPoint slides, with real text and tables that a teacher can edit."""

import textwrap
from copy import deepcopy
from pathlib import Path
from typing import Any

from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Pt

from .exhibits import Code, Figure, Table
from .lectures import Lecture, Paragraph, Slide
from .pages import KitError
from .template import (
    BULLET_INDENT,
    FOOTER,
    NUMBER,
    PARAGRAPH_GAP,
    Box,
    Layout,
    Text,
    blank_deck,
    place,
    remove,
)

CODE_FONT = "Consolas"
LANGUAGE = "en-GB"
# A slide file does not lay out its own text, so we estimate. These are shares of the font's size.
LETTER_WIDTH = 0.47
CELL_LETTER_WIDTH = 0.52  # digits and bold headings are wider than prose
CODE_LETTER_WIDTH = 0.61
LINE_HEIGHT = 1.22
ROW_HEIGHT = 1.7
MARGINS = 1.2  # on the two sides of a cell together
# From the largest that suits a table or code to the smallest that the back row can read.
EXHIBIT_SIZES = range(26, 15, -1)


def write_slides(lecture: Lecture, file: Path) -> None:
    deck = blank_deck()
    deck.core_properties.title = lecture.title
    deck.core_properties.author = ""
    deck.core_properties.last_modified_by = ""
    deck.core_properties.comments = ""
    for slide in lecture.slides:
        layout = Layout.OPENING if slide is lecture.slides[0] else _layout_for(slide)
        sheet = deck.slides.add_slide(deck.slide_layouts.get_by_name(layout.label))
        try:
            _fill(sheet, slide, layout)
        except KitError as error:
            raise KitError(f"{slide.place}: {error}") from None
    deck.save(str(file))


def _layout_for(slide: Slide) -> Layout:
    if not slide.exhibit:
        return Layout.QUESTION if slide.title.endswith("?") else Layout.TEXT
    if not slide.body:
        return Layout.TEXT
    return Layout.BESIDE if isinstance(slide.exhibit, Figure) else Layout.ABOVE


def _fill(sheet: Any, slide: Slide, layout: Layout) -> None:
    _check_fit([slide.title], layout.title, "title")
    _check_fit([paragraph.text for paragraph in slide.body], layout.body, "text")
    sheet.shapes.title.text = slide.title
    body = sheet.placeholders[1]
    if slide.body:
        _write(body.text_frame, slide.body)
    elif slide.exhibit or layout is not Layout.TEXT:
        remove(body)  # a bare title keeps it, as the place for a picture of the teacher's own
    match slide.exhibit:
        case Figure() as figure:
            _add_figure(sheet, figure, layout.exhibit)
        case Table() as table:
            _add_table(sheet, table, layout.exhibit, alt=table.caption or slide.title)
        case Code() as code:
            _add_code(sheet, code, layout.exhibit)
    if layout is not Layout.OPENING:
        _add_footer(sheet, slide.page)
    for text in sheet.element.xpath(".//a:r"):
        text.get_or_add_rPr().set("lang", LANGUAGE)
    sheet.notes_slide.notes_text_frame.text = "\n".join(slide.notes)


def _check_fit(paragraphs: list[str], text: Text, kind: str) -> None:
    letters = int((text.box.width - BULLET_INDENT) / (LETTER_WIDTH * text.size))
    lines = sum(len(textwrap.wrap(paragraph, letters)) for paragraph in paragraphs)
    height = lines * LINE_HEIGHT * text.size + (len(paragraphs) - 1) * PARAGRAPH_GAP
    if height > text.box.height:
        raise KitError(f"the {kind} is too long for the slide. Shorten it, or make two slides.")


def _write(frame: Any, paragraphs: list[Paragraph]) -> None:
    for at, paragraph in enumerate(paragraphs):
        line = frame.add_paragraph() if at else frame.paragraphs[0]
        line.level = 1 if paragraph.bullet else 0
        for run in paragraph.runs:
            shown = line.add_run()
            shown.text = run.text
            shown.font.bold = run.bold or None
            shown.font.italic = run.italic or None
            shown.font.name = CODE_FONT if run.code else None


def _centred(box: Box, width: float, height: float) -> Box:
    left = box.left + (box.width - width) / 2
    top = box.top + (box.height - height) / 2
    return Box(left, top, width, height)


def _describe(shape: Any, alt: str) -> None:
    shape.element.xpath(".//p:cNvPr")[0].set("descr", alt)


def _add_figure(sheet: Any, figure: Figure, box: Box) -> None:
    picture = sheet.shapes.add_picture(str(figure.file), 0, 0)
    width, height = picture.image.size
    scale = min(box.width / width, box.height / height)
    place(picture, _centred(box, scale * width, scale * height))
    _describe(picture, figure.alt)


def _largest_size(box: Box, across: float, down: float, kind: str) -> int:
    """The font size for an exhibit that measures `across` by `down` times that size."""
    for size in EXHIBIT_SIZES:
        if across * size <= box.width and down * size <= box.height:
            return size
    raise KitError(f"the {kind} is too large to be read from a seat. Show less of it.")


def _add_table(sheet: Any, table: Table, box: Box, alt: str) -> None:
    widths = [CELL_LETTER_WIDTH * max(map(len, column)) + MARGINS for column in zip(*table.rows)]
    height = ROW_HEIGHT * len(table.rows)
    size = _largest_size(box, sum(widths), height, "table")
    room = _centred(box, size * sum(widths), size * height)
    frame = sheet.shapes.add_table(len(table.rows), len(widths), *room.lengths())
    _describe(frame, alt)
    for column, width in zip(frame.table.columns, widths):
        column.width = Pt(size * width)
    for row, entries in zip(frame.table.rows, table.rows):
        for at, (cell, entry) in enumerate(zip(row.cells, entries)):
            cell.text = entry
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            (line,) = cell.text_frame.paragraphs
            line.alignment = PP_ALIGN.RIGHT if at else PP_ALIGN.LEFT
            _set_size(line, size)


def _add_code(sheet: Any, code: Code, box: Box) -> None:
    across = CODE_LETTER_WIDTH * max(map(len, code.lines)) + MARGINS
    down = LINE_HEIGHT * (len(code.lines) + 1)
    size = _largest_size(box, across, down, "code")
    panel = sheet.shapes.add_textbox(*_centred(box, box.width, size * down).lengths())
    panel.fill.solid()
    panel.fill.fore_color.theme_color = MSO_THEME_COLOR.BACKGROUND_2
    panel.text_frame.word_wrap = True
    panel.text_frame.vertical_anchor = MSO_ANCHOR.MIDDLE
    panel.text_frame.text = "\n".join(code.lines)
    for line in panel.text_frame.paragraphs:
        _set_size(line, size)
        for run in line.runs:
            run.font.name = CODE_FONT


def _set_size(line: Any, size: int) -> None:
    for run in line.runs or [line.add_run()]:  # an empty line has a height too
        run.font.size = Pt(size)


def _add_footer(sheet: Any, page: str) -> None:
    """A new slide does not inherit its layout's footer and number, so they are copied."""
    for shape in sheet.slide_layout.placeholders:
        role = shape.placeholder_format
        if role.type not in (PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER):
            continue
        sheet.shapes.clone_placeholder(shape)
        copy = sheet.placeholders[role.idx]
        # With no place of its own, LibreOffice would also ignore the layout's style.
        place(copy, FOOTER.box if role.type == PP_PLACEHOLDER.FOOTER else NUMBER.box)
        if role.type == PP_PLACEHOLDER.FOOTER:
            copy.text = f"In the book: {page}"
        else:
            copy.text_frame.paragraphs[0]._p.extend(deepcopy(shape.element.xpath(".//a:fld")))
