"""A formula's text as patsy's terms: of any length up to the limit, and with R's dot."""

import keyword
from collections.abc import Iterable
from math import comb

import patsy
from patsy.desc import Evaluator, IntermediateExpr
from patsy.infix_parser import ParseNode
from patsy.parse_formula import parse_formula

from .. import limits


def read_terms(text: str) -> patsy.ModelDesc:
    """What `ModelDesc.from_formula` gives, but that recurses once for each term, and never counts.

    Here the innermost operators are worked out first, and each is sized before it is expanded.
    """
    tree = parse_formula(text)
    evaluator = _Remembering()
    for node in reversed(_nodes(tree)):
        if node.args and node.type != "~":
            _check_size(_terms_to_come(node, evaluator))
            _check_size(len(evaluator.eval(node).terms))
    return evaluator.eval(tree, require_evalexpr=False)


def dots(text: str) -> list[slice]:
    """Where a dot stands for all the other columns, from the last place to the first."""
    right = parse_formula(text).args[-1]
    found = [n.origin for n in _nodes(right) if not n.args and n.token.extra == "."]
    found.sort(key=lambda origin: origin.start, reverse=True)
    return [slice(origin.start, origin.end) for origin in found]


def spell_out(text: str, names: Iterable[str]) -> str:
    """The formula with these columns in place of each dot."""
    everything = " + ".join(map(as_term, names))
    for place in dots(text):
        before = text[: place.start]
        after = text[place.stop :]
        stands_alone = before.rstrip().endswith("~") and after.lstrip()[:1] in ("", "+", "-")
        text = before + (everything if stands_alone else f"({everything})") + after
    return text


def as_term(name: str) -> str:
    """A column's name as a formula must write it."""
    is_taken = keyword.iskeyword(name) or name in (*patsy.builtins.__all__, "np")
    return name if name.isascii() and name.isidentifier() and not is_taken else f"Q({name!r})"


class _Remembering(Evaluator):
    """Works out each part of a formula once."""

    def __init__(self) -> None:
        super().__init__()
        self.known: dict[int, IntermediateExpr] = {}

    def eval(self, tree: ParseNode, require_evalexpr: bool = True) -> IntermediateExpr:
        if id(tree) not in self.known:
            self.known[id(tree)] = super().eval(tree, require_evalexpr)
        return self.known[id(tree)]


def _nodes(tree: ParseNode) -> list[ParseNode]:
    """Every part of a formula, each before its own parts."""
    nodes = [tree]
    for node in nodes:
        nodes.extend(node.args)
    return nodes


def _terms_to_come(node: ParseNode, evaluator: Evaluator) -> int:
    """About how many terms a product or a power will expand to. Zero for any other operator."""
    if node.type in ("*", ":"):
        left, right = (len(evaluator.eval(side).terms) for side in node.args)
        return left * right // 2  # a:b and b:a are one term
    if node.type == "**" and node.args[1].type == "NUMBER" and node.args[1].token.extra.isdigit():
        base = len(evaluator.eval(node.args[0]).terms)
        power = min(int(node.args[1].token.extra), base)
        return sum(comb(base, order) for order in range(1, power + 1))
    return 0


def _check_size(terms: int) -> None:
    limits.enforce("columns in the design", terms, "The formula", "Use fewer terms.")
