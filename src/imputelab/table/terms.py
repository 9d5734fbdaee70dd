"""A formula's text as patsy's terms: of any length up to the limit, and with R's dot."""

import ast
import keyword
from collections.abc import Iterable
from math import comb
from typing import Any

import patsy
from patsy.desc import Evaluator, IntermediateExpr
from patsy.infix_parser import ParseNode
from patsy.parse_formula import parse_formula

from .. import limits

type Term = frozenset[str]  # its factors, each without any C() or Q() around it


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


def column_name(node: ast.AST) -> str:
    """The name in `x` or `Q("x")`."""
    match node:
        case ast.Name(name) | ast.Call(ast.Name("Q"), [ast.Constant(name)]):
            return str(name)
    return ""


def terms_by_column(design: Any) -> dict[str, Term]:
    """The term behind each column of a design, whether patsy or formulaic made it."""
    return {
        name: _term(term)
        for term, span in design.term_slices.items()
        for name in design.column_names[span]
    }


def terms_named(text: str) -> set[Term]:
    """What a reader may mean by "g", "x:C(g)" or a column's bare name, such as "body mass"."""
    try:
        written = read_terms(f"0 + {text}").rhs_termlist
    except patsy.PatsyError:
        written = []
    return {frozenset([text]), *map(_term, written)}


def _term(term: Any) -> Term:
    is_patsy = isinstance(term, patsy.Term)
    return frozenset(_bare(factor.code if is_patsy else factor.expr) for factor in term.factors)


def _bare(code: str) -> str:
    """A factor in one spelling: "g" for "C(Q('g'), Sum)"."""
    try:
        tree = ast.parse(code, mode="eval").body
    except SyntaxError:  # formulaic gives an awkward name as it is
        return code
    match tree:
        case ast.Call(ast.Name("C"), [inner, *_]):
            tree = inner
    return column_name(tree) or ast.unparse(tree)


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
