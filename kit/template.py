"""A blank wide deck in the book's colours.

The look lives in the master and its layouts, so a slide that a teacher adds has it too.
"""

from enum import Enum
from typing import Any, NamedTuple

import pptx
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.presentation import Presentation
from pptx.util import Pt


class Box(NamedTuple):
    """A place on a slide, in points."""

    left: float
    top: float
    width: float
    height: float

    def lengths(self) -> list[Pt]:
        return [Pt(side) for side in self]


class Text(NamedTuple):
    box: Box
    size: int
    anchor: str = "t"  # top, or "ctr" or "b"


WIDTH = 960
HEIGHT = 540
TITLE = Text(Box(40, 18, 880, 58), 32, "ctr")
CONTENT = Box(40, 84, 880, 420)
BODY = Text(CONTENT, 30, "ctr")
FOOTER = Text(Box(40, 514, 700, 22), 14, "ctr")
NUMBER = Text(Box(840, 514, 80, 22), 14, "ctr")
BULLET_INDENT = 26
PARAGRAPH_GAP = 14
# Office's dark blue, beige and first two accents give way to the colours of the book's figures.
COLOURS = frozendict(
    {b"1F497D": b"08456B", b"EEECE1": b"E6F1F8", b"4F81BD": b"0072B2", b"C0504D": b"D55E00"}
)


class Layout(Enum):
    """Where the title, the text and the exhibit go."""

    OPENING = (Text(Box(80, 110, 800, 170), 46, "b"), Text(Box(80, 295, 800, 150), 26), None)
    TEXT = (TITLE, BODY, CONTENT)
    QUESTION = (Text(Box(80, 60, 800, 170), 42, "b"), Text(Box(80, 250, 800, 250), 28), None)
    # The title stands aside too, so that a figure has the slide's whole height.
    BESIDE = (
        Text(Box(40, 24, 280, 170), 32),
        Text(Box(40, 204, 280, 296), 24),
        Box(330, 12, 614, 504),
    )
    ABOVE = (TITLE, Text(Box(40, 394, 880, 110), 24), Box(40, 84, 880, 300))

    def __init__(self, title: Text, body: Text, exhibit: Box | None) -> None:
        self.title = title
        self.body = body
        self.exhibit = exhibit or CONTENT

    @property
    def label(self) -> str:
        return self.name.capitalize()


def blank_deck() -> Presentation:
    deck = pptx.Presentation()
    deck.slide_width = Pt(WIDTH)
    deck.slide_height = Pt(HEIGHT)
    deck.element.sldSz.attrib.pop("type", None)  # it said 4:3
    _style_master(deck.slide_master)
    stock = list(deck.slide_layouts)
    for layout, sheet in zip(Layout, stock):
        _style_layout(sheet, layout)
    for spare in stock[len(Layout) :]:
        deck.slide_layouts.remove(spare)
    return deck


def _style_master(master: Any) -> None:
    # python-pptx does not model the theme, and holds it as bytes.
    theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    for stock, ours in COLOURS.items():
        theme._blob = theme.blob.replace(stock, ours)
    boxes = {
        PP_PLACEHOLDER.TITLE: TITLE.box,
        PP_PLACEHOLDER.BODY: BODY.box,
        PP_PLACEHOLDER.FOOTER: FOOTER.box,
        PP_PLACEHOLDER.SLIDE_NUMBER: NUMBER.box,
    }
    for shape in list(master.placeholders):
        if box := boxes.get(shape.placeholder_format.type):
            place(shape, box)
        else:
            remove(shape)


def _style_layout(sheet: Any, layout: Layout) -> None:
    sheet.name = layout.label
    sheet.element.attrib.pop("type", None)  # or "Reset slide" would look for Office's own
    if layout in (Layout.OPENING, Layout.QUESTION):
        sheet.background.fill.solid()
        sheet.background.fill.fore_color.theme_color = MSO_THEME_COLOR.BACKGROUND_2
    for shape in list(sheet.placeholders):
        role = shape.placeholder_format
        if role.idx == 0:
            _style_text(shape, layout.title, _level(1, layout.title.size, "tx2", bold=True))
        elif role.idx == 1:
            size = layout.body.size
            _style_text(shape, layout.body, _level(1, size, "tx1") + _level(2, size, "tx1"))
        elif role.type == PP_PLACEHOLDER.FOOTER:
            _style_text(shape, FOOTER, _level(1, FOOTER.size, "tx2"))
        elif role.type == PP_PLACEHOLDER.SLIDE_NUMBER:
            _style_text(shape, NUMBER, _level(1, NUMBER.size, "tx2", align="r"))
        else:
            remove(shape)


def _level(level: int, size: int, colour: str, bold: bool = False, align: str = "l") -> str:
    """The style of a paragraph. The first level is plain, and the second has a bullet."""
    indent = Pt(BULLET_INDENT) * (level - 1)
    bullet = "<a:buNone/>" if level == 1 else '<a:buChar char="•"/>'
    return f"""<a:lvl{level}pPr algn="{align}" marL="{indent}" indent="{-indent}">
      <a:spcBef><a:spcPts val="0"/></a:spcBef>
      <a:spcAft><a:spcPts val="{PARAGRAPH_GAP * 100}"/></a:spcAft>{bullet}
      <a:defRPr sz="{size * 100}" b="{bold:d}" cap="none">
        <a:solidFill><a:schemeClr val="{colour}"/></a:solidFill>
      </a:defRPr></a:lvl{level}pPr>"""


def _style_text(shape: Any, text: Text, levels: str) -> None:
    place(shape, text.box)
    body = shape.element.txBody
    body.bodyPr.set("anchor", text.anchor)
    (stock,) = body.xpath("a:lstStyle")
    body.replace(stock, parse_xml(f"<a:lstStyle {nsdecls('a')}>{levels}</a:lstStyle>"))


def place(shape: Any, box: Box) -> None:
    shape.left, shape.top, shape.width, shape.height = box.lengths()


def remove(shape: Any) -> None:
    shape.element.getparent().remove(shape.element)
