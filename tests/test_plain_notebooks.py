"""How a page is rewritten for download. tests/browser checks the book's own downloads."""

from functools import partial
from types import SimpleNamespace

import nbformat
import pytest
from downloads import address
from fork import Fork, this_fork
from markdown_it import MarkdownIt
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from plain_markdown import Unsupported, plain_blocks, plain_inline
from standalone import standalone

inline = partial(plain_inline, value={"n": "36%", "odd": "<b>*x*</b>"}.get, address="/{}".format)
html = MarkdownIt().render


@pytest.mark.parametrize(
    ("myst", "plain"),
    [
        ("It costs {eval}`n`.", "It costs 36%."),
        ("[{eval}`n` of `a[0]`](b.md)", "[36% of `a[0]`](/b.md)"),
        ("``{eval}`n` `` and `f[0](x)`", "``{eval}`n` `` and `f[0](x)`"),
        ("```python\nfits[0](x)\n```", "```python\nfits[0](x)\n```"),
        ("$E[Y](x)$ or $$\nE[Y](x)\n$$", "$E[Y](x)$ or $$\nE[Y](x)\n$$"),
        ("[the $m$ tables](b.md)", "[the $m$ tables](/b.md)"),
    ],
)
def test_numbers_and_links_are_rewritten_outside_code_and_maths(myst, plain):
    assert inline(myst) == plain


def test_a_quoted_value_stays_text():
    assert html(inline("{eval}`odd`")) == "<p>&lt;b&gt;*x*&lt;/b&gt;</p>\n"


def test_a_link_with_no_address_keeps_its_words():
    assert plain_inline("See [this](b.md).", str, lambda target: "") == "See this."


def test_directives_nest():
    myst = "Before\n::::{dropdown} A *hint*\n:::{admonition} Mind\n:class: warning\nIt.\n:::\n::::"
    assert html(plain_blocks(myst)).replace("\n", "") == (
        "<p>Before</p><details><summary>A <em>hint</em></summary>"
        "<blockquote><p><strong>Mind</strong></p><p>It.</p></blockquote></details>"
    )


@pytest.mark.parametrize("myst", ["{term}`hole`", ":::{tab-set}\n:::", "- :::{note}\n  a\n  :::"])
def test_myst_with_no_plain_form_is_refused(myst):
    with pytest.raises(Unsupported):
        plain_blocks(inline(myst))


def test_a_solution_moves_into_its_own_fold():
    printed = new_output("stream", text="42\n")
    prose = new_output("display_data", {"text/markdown": "A report.", "text/plain": "<object>"})
    cells = [
        new_markdown_cell("Run me first.", metadata={"tags": ["remove-cell"]}),
        new_code_cell("start()", outputs=[printed], metadata={"nbmake": {}}),
        new_markdown_cell(":::{dropdown} Hint\nAdd.\n:::\n\n:::{dropdown} Solution\nSum.\n:::"),
        new_code_cell("%%solution\nprint(6 * 7)", outputs=[printed, prose]),
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = standalone(new_notebook(cells=cells, metadata=kernel), inline, Fork())
    nbformat.validate(notebook)
    opening, starter, folds = notebook.cells
    assert "pip install" in opening.source
    assert (starter.source, starter.outputs, starter.metadata) == ("start()", [], {})
    hint, solution, after = folds.source.split("</details>")
    assert "6 * 7" in solution and "42" in solution and "6 * 7" not in hint + after
    assert "A report." in solution and "<object>" not in solution


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("b.ipynb#l21-a-dent", "site/notebooks/b.html#l2-1-a-dent"),
        ("../book/glossary.md", "site/book/glossary.html"),
        ("left-out.ipynb#there", ""),
        ("#here", "site/notebooks/a.html#here"),
        ("https://example.org/a.md", "https://example.org/a.md"),
    ],
)
def test_links_lead_to_the_site(target, expected):
    slugs = {"myst_slugs": {"l21-a-dent": (1, "l2-1-a-dent", "L2.1 A dent")}}
    pages = {"notebooks/a", "notebooks/b", "book/glossary"}
    env = SimpleNamespace(metadata={"notebooks/b": slugs}, found_docs=pages)
    assert address(env, "site", "notebooks/a", target) == expected


@pytest.mark.parametrize(
    ("repository", "given", "site"),
    [
        ("Owner/Fork", "", "https://owner.github.io/Fork"),
        ("Owner/owner.github.io", "", "https://owner.github.io"),
        ("Owner/Fork", "https://example.org/book/", "https://example.org/book"),
        ("", "", ""),
    ],
)
def test_the_sites_address_follows_the_fork(monkeypatch, repository, given, site):
    monkeypatch.setenv("GITHUB_REPOSITORY", repository)
    monkeypatch.setenv("BOOK_URL", given)
    assert this_fork().site == site
