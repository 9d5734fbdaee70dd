"""The built book, in Chromium."""

import json
import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build/html"
PAGES = re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text())
CORE = PAGES[1:5]
LEVELS = [name for name in PAGES if "level-" in name]
# Preloading makes axe itself request style sheets from wrong addresses.
AXE_OPTIONS = {"preload": False, "resultTypes": ["violations"]}
OPEN_ALL = "document.querySelectorAll('article details').forEach(d => d.open = true)"
PROSE = """article => {
  const copy = article.cloneNode(true);
  copy.querySelectorAll("code, pre, script, style").forEach(part => part.remove());
  return copy.textContent;
}"""
SHOWN_RAW = r"\{(eval|doc|ref|term|dropdown|note|warning)\}|:::|\\\(|\$\S+\$|«"
DEBRIS = r"Warning:|Traceback|it/s|np\.float64|<[\w.]+ (object )?at 0x|<Axes|<Figure|site-packages"


@cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@pytest.mark.parametrize("name", PAGES)
def test_page_renders(visit, name):
    page = visit(name)
    # Text that is still fading in would be measured at a lower contrast than it ends with.
    page.add_style_tag(content="* { animation: none !important; transition: none !important }")
    page.evaluate(OPEN_ALL)
    article = page.locator("article.bd-article")
    assert article.locator(".math:not(:has(mjx-container))").count() == 0
    assert article.locator("mjx-merror, mjx-mtext[style*=red]").count() == 0
    assert not re.search(SHOWN_RAW, article.evaluate(PROSE))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    # Axe is slow, and colours do not change with the width, so each width checks one theme.
    theme = "dark" if page.viewport_size["width"] < 600 else "light"
    page.evaluate(f"document.documentElement.dataset.theme = '{theme}'")
    found = Axe().run(page, "article.bd-article", AXE_OPTIONS).response["violations"]
    serious = [v for v in found if v["impact"] in ("serious", "critical")]
    assert not [(v["id"], [n["html"][:150] for n in v["nodes"][:3]]) for v in serious]


@pytest.mark.parametrize("name", PAGES)
def test_page_source(name):
    path = SITE / f"{name}.html"
    article = parsed(path).select_one("article.bd-article")
    assert not re.search(f"{DEBRIS}|{re.escape(str(ROOT))}/", article.get_text())
    assert not article.select(".caption-number"), "It would clash with Figure 8.61."
    weight = path.stat().st_size
    for image in article.select("img"):
        assert len(image.get("alt", "").split()) >= 8, "A figure needs real alt text."
        assert image.find_parent("figure").select_one("figcaption").get_text().strip()
        weight += (path.parent / image["src"]).stat().st_size
    assert weight < 1.5e6
    for link in parsed(path).select("a[href]"):
        address = urlsplit(link["href"])
        assert "executablebooks" not in link["href"]
        if not address.scheme:
            target = (path.parent / unquote(address.path)).resolve() if address.path else path
            assert target.exists(), link["href"]
            assert not address.fragment or parsed(target).find(id=address.fragment), link["href"]


def test_the_core_is_marked_and_takes_ninety_minutes_at_most():
    times = {}
    for name in PAGES[1:]:
        mark = parsed(SITE / f"{name}.html").select_one("article h1 + .reading-time").get_text()
        assert mark.startswith("Core" if name in CORE else "Optional")
        times[name] = int(re.search(r"about (\d+) minute", mark)[1])
    total = sum(times[name] for name in CORE)
    assert total <= 90
    assert f"in about {total} minutes" in parsed(SITE / "book/start.html").get_text()


@pytest.mark.parametrize("name", [name for name in PAGES if name.startswith("notebooks/")])
def test_a_notebook_says_what_it_needs_first(name):
    article = parsed(SITE / f"{name}.html").select_one("article.bd-article")
    (label,) = article.find_all("strong", string="You need first:")
    if name in CORE:
        needed = {f"notebooks/{Path(link['href']).stem}" for link in label.parent.select("a")}
        assert needed <= set(CORE[: CORE.index(name)])


@pytest.mark.parametrize("screen", ["projector"])
@pytest.mark.parametrize("name", ["book/start", *CORE])
def test_a_figure_fits_a_projector_without_being_shrunk(visit, name):
    page = visit(name)
    room = (
        page.viewport_size["height"] - page.locator(".bd-header-article").bounding_box()["height"]
    )
    figures = page.locator("article figure").all()
    assert figures
    for figure in figures:
        assert figure.bounding_box()["height"] <= room
        for image in figure.locator("img").all():
            # Images have two pixels to each one of the design, whose smallest type is 15 px.
            assert image.evaluate("image => image.width >= image.naturalWidth / 2")


@pytest.mark.parametrize(
    ("link", "target"), [("Table 8.12", "table:has(caption)"), ("Figure 8.61", "#figure-8-61 img")]
)
def test_a_link_to_a_centrepiece_shows_it_whole(visit, link, target):
    page = visit("book/start")
    page.locator("article").get_by_role("link", name=link).click()
    page.wait_for_url("**/notebooks/*")
    page.evaluate("window.MathJax?.startup?.promise")
    expect(page.locator(target)).to_be_in_viewport(ratio=0.99)


def test_a_table_says_when_it_scrolls(visit, screen):
    page = visit("notebooks/multiple-imputation")
    hint = "box => getComputedStyle(box, '::before').content"
    wide = page.locator("div.output", has=page.locator("th", has_text="fmi")).first
    narrow = page.locator("div.output:has(caption)")
    assert ("Scroll sideways" in wide.evaluate(hint)) == (screen == "phone")
    assert narrow.evaluate(hint) == "none"
    wide.scroll_into_view_if_needed()
    wide.evaluate("box => box.scrollBy(box.scrollWidth, 0)")
    expect(wide.locator("th", has_text="fmi")).to_be_in_viewport(ratio=0.9)


def test_the_tab_key_passes_over_inline_maths(visit):
    page = visit("notebooks/multiple-imputation")
    assert page.locator("#normal-draws span.math mjx-container").count() > 5
    last_stop_before = page.locator("#normal-draws").get_by_role("link", name="Stochastic")
    last_stop_before.press("Tab")
    expect(page.locator("#normal-draws .cell :focus")).to_have_count(1)


def test_menu(visit):
    page = visit("book/start")
    link = page.get_by_role("link", name="Glossary", exact=True).first
    if page.viewport_size["width"] < 600:
        expect(link).not_to_be_in_viewport()
        page.locator("button.primary-toggle:visible").click()
    link.click()
    expect(page.locator("article h1").first).to_contain_text("Glossary")


def test_choosing_a_section_closes_the_contents(visit):
    page = visit("notebooks/deleting-and-filling")
    if page.viewport_size["width"] < 600:
        page.locator("button.secondary-toggle:visible").click()
    page.locator(".page-toc a:visible", has_text="In practice").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("article h2", has_text="In practice")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("donors", "Multiple imputation"),
        ("8.61", "Deleting and filling"),
        ("Table 8.12", "Multiple imputation"),
        ("L2.4", "Level 2"),
        ("pandas", "Level 2"),
    ],
)
def test_search(visit, query, title):
    page = visit("book/start")
    page.locator("button.search-button__button:visible").first.click()
    page.locator("input[type=search]:visible").fill(query)
    page.keyboard.press("Enter")
    results = page.locator("#search-results")
    expect(results).to_contain_text("Search finished", timeout=20_000)
    page.wait_for_load_state("networkidle")
    expect(results.locator("li", has=page.locator("a", has_text=title)).first).to_be_visible()
    snippets = results.locator("p.context").all_inner_texts()
    assert snippets and not [text for text in snippets if re.search(r"\\|import pandas", text)]


def test_a_dark_page_prints_dark_text(visit):
    page = visit("notebooks/deleting-and-filling")
    paragraph = page.locator("article p").first
    ink = paragraph.evaluate("p => getComputedStyle(p).color")
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    expect(paragraph).not_to_have_css("color", ink)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(paragraph).to_have_css("color", ink)
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(paragraph).not_to_have_css("color", ink)


@pytest.mark.parametrize("name", LEVELS)
def test_only_an_opened_solution_is_printed(visit, name):
    page = visit(name)
    solutions = page.locator("details.sd-dropdown:has(.cell_output)").all()
    assert len(solutions) == page.locator("h2", has_text=re.compile(r"^L\d")).count() >= 5
    outputs = [solution.locator(".cell_output") for solution in solutions]
    assert not any(output.is_visible() for output in outputs)
    solutions[0].locator("summary").click()
    expect(outputs[0]).to_be_visible()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    expect(page.locator("article details:visible")).to_have_count(1)
    assert outputs[0].is_visible() and not any(output.is_visible() for output in outputs[1:])


@pytest.mark.parametrize("name", LEVELS)
def test_every_question_answers_back(visit, name):
    forms = visit(name).locator("form.quiz").all()
    assert forms
    for form in forms:
        key = json.loads(form.get_attribute("data-key"))
        for at, reply in enumerate(key["replies"]):
            field = form.locator("input").nth(0 if "values" in key else at)
            field.fill(f"{key['values'][at]:.6f}") if "values" in key else field.check()
            field.press("Enter")
            expect(form.get_by_role("status")).to_have_text(reply)
