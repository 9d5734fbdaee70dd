"""MyST rewritten as the Markdown that plain Jupyter and VS Code both render."""

import re
from collections.abc import Callable
from html import escape

from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin

PARSER = MarkdownIt().use(colon_fence_plugin)
CALLOUTS = {"admonition", "attention", "caution", "hint", "important", "note", "tip", "warning"}
# A code span, with the role before it if there is one. A fenced block matches as a long span.
CODE = r"(?:\{(?P<role>[\w:-]+)\})?(?P<ticks>`+)(?P<code>.+?)(?<!`)(?P=ticks)(?!`)"
LINK = r"\[(?P<text>(?:[^\[\]]|\[[^\[\]]*\])+)\]\((?P<target>[^()\s]+)\)"
MATHS = r"\$\$.+?\$\$|(?<!\\)\$[^$`\n]+\$"
INLINE = re.compile(f"{CODE}|{MATHS}|{LINK}", re.DOTALL)


class Unsupported(ValueError):
    """MyST that has no plain form here, and that a reader would see raw."""


def plain_inline(text: str, value: Callable[[str], str], address: Callable[[str], str]) -> str:
    """Fill in each {eval} with its `value`, and point each link at its `address`, if it has one."""

    def rewrite(match: re.Match[str]) -> str:
        if match["target"]:
            label, url = plain_inline(match["text"], value, address), address(match["target"])
            return f"[{label}]({url})" if url else label
        if match["role"] == "eval":
            return re.sub(r"[\\`*_\[\]<>$|&]", r"\\\g<0>", value(match["code"]))
        if match["role"]:
            raise Unsupported(f"the role {{{match['role']}}}")
        return match[0]

    return INLINE.sub(rewrite, text)


def plain_blocks(text: str, last_fold_gains: str = "") -> str:
    """Turn dropdowns into HTML folds, and callouts into quotations."""
    lines = text.splitlines()
    # From the end, so that the line numbers of the blocks before still hold.
    for token in reversed(PARSER.parse(text)):
        directive = re.fullmatch(r"\{(.+?)\}\s*(.*)", token.info.strip())
        if not directive or not token.map:
            continue
        name, title = directive.groups()
        if token.level:
            raise Unsupported(f"{{{name}}} inside a list or a quotation")
        body = plain_blocks(re.sub(r"\A(:[\w-]+:.*\n)*", "", token.content)).strip()
        if name == "dropdown":
            block = _fold(title, f"{body}\n\n{last_fold_gains}".strip())
            last_fold_gains = ""
        elif name == "admonition":
            block = _callout(title, body)
        elif name in CALLOUTS:  # these have no title: their text may start on the first line
            block = _callout(name.capitalize(), f"{title}\n{body}".strip())
        else:
            raise Unsupported(f"the directive {{{name}}}")
        lines[slice(*token.map)] = ["", block, ""]
    return "\n".join(lines).strip("\n")


def fenced(text: str, language: str = "") -> str:
    ticks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{ticks}{language}\n{text.rstrip()}\n{ticks}"


def image(png: str, alt: str, width: int | None) -> str:
    size = f' width="{width}"' if width else ""
    return f'<img alt="{escape(alt)}"{size} src="data:image/png;base64,{png.strip()}">'


def _fold(title: str, body: str) -> str:
    # Markdown is not read inside <summary>. The blank lines let it be read in the body.
    return f"<details>\n<summary>{PARSER.renderInline(title)}</summary>\n\n{body}\n\n</details>"


def _callout(title: str, body: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in f"**{title}**\n\n{body}".splitlines())
