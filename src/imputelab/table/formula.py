"""A patsy formula, parsed once, as a fast function from arrays to a design matrix."""

import ast
import builtins
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from math import prod
from typing import Any

import numpy as np
import pandas as pd
import patsy

from .. import limits
from ..arrays import Floats, Values
from ..caller import caller_scope
from . import misread, terms
from .columns import FEW, Column, column_names, read_table
from .terms import column_name

ELEMENTWISE = {"I"} | {f"np.{name}" for name, f in vars(np).items() if isinstance(f, np.ufunc)}
R_FUNCTIONS = frozendict(
    {name: f"np.{name}" for name in ("log", "log2", "log10", "log1p", "exp", "sqrt")}, factor="C"
)
QUOTE = 'Write a name that is not a Python identifier as Q("body mass").'


def read_formula(text: str, data: pd.DataFrame) -> Formula:
    """A formula about this table. As in R, a dot stands for every other column that can be used."""
    names = column_names(data)
    text = str(text)
    with _reading(text, names):
        has_dot = bool(terms.dots(text))
    if has_dot:
        without_dot = Formula(terms.spell_out(text, names[:1]), names)
        outcome = without_dot.reads[without_dot.outcome]
        columns = read_table(data, set(), without_dot.categorical)
        others = [name for name in names if columns[name].width and name not in outcome]
        if not others:
            raise ValueError(f"The dot in {text!r} finds no column to use. See il.describe(data).")
        text = terms.spell_out(text, others)
    return Formula(text, names)


@contextmanager
def _reading(text: str, names: Collection[str]) -> Iterator[None]:
    try:
        yield
    except (patsy.PatsyError, SyntaxError) as error:
        advice = _on_quoting(text, names)
        raise ValueError(f"Cannot read the formula {text!r}: {error}\n{advice}") from None


def _on_quoting(text: str, names: Collection[str]) -> str:
    """How to write the awkward names that this formula seems to mean."""
    meant = [
        name
        for name in names
        if not name.isidentifier() and re.search(rf"(?<![\w'\"]){re.escape(name)}(?!\w)", text)
    ]
    if not meant:
        return QUOTE
    return " ".join(f"Write {name} as `{terms.as_term(name)}`." for name in meant)


class Formula:
    """What a formula says, and which columns each factor, such as np.log(x), reads."""

    def __init__(self, text: str, names: Collection[str], scope: Any = None) -> None:
        """By default, other names are looked up where the helper was called."""
        self.text = text
        self.scope = (scope or caller_scope()).with_outer_namespace({"np": np})
        with _reading(text, names):
            self.parsed = terms.read_terms(text)
            left = self.parsed.lhs_termlist
            right = self.parsed.rhs_termlist
            factors = [*term.factors for term in left + right]
            trees = {factor: ast.parse(factor.code, mode="eval").body for factor in factors}
        if len(left) != 1 or len(left[0].factors) != 1 or not right:
            raise ValueError(f"The formula {text!r} needs one outcome and a term, as in 'y ~ x'.")
        self.outcome = left[0].factors[0]
        self.trees = trees
        # R's offset(), which `read_analysis` turns into advice.
        self.offsets = {f: tree for f, tree in trees.items() if _calls(tree, "offset")}

        nodes = [*ast.walk(tree) for tree in trees.values()]
        calls = {node.func: node.args[:1] for node in nodes if isinstance(node, ast.Call)}
        named = {node: name for node in nodes if node not in calls and (name := column_name(node))}
        used = {node: name for node, name in named.items() if name in names}
        for node in named:
            if node not in used:
                self._require_variable(node, names)
        self.reads = {f: {used[n] for n in ast.walk(t) if n in used} for f, t in trees.items()}
        self.columns = set(used.values())
        self.predictors = frozenset().union(*map(self.columns_of, right))
        self.unquoted = {name for node, name in used.items() if isinstance(node, ast.Name)}
        wrapped = [node for f, first in calls.items() if column_name(f) == "C" for node in first]
        self.categorical = {used[node] for node in wrapped if node in used}
        self.plain = {f: used[tree] for f, tree in trees.items() if tree in used}  # untransformed
        self.arithmetic = {f for f, tree in trees.items() if _is_arithmetic(tree)}
        # The caller's own variables and functions, as far as the formula mentions them.
        mentioned = {node.id for node in nodes if isinstance(node, ast.Name)} - self.unquoted
        known = self.scope.namespace
        self.borrowed = {name: known[name] for name in mentioned if name in known}

    def _require_variable(self, node: ast.AST, names: Collection[str]) -> None:
        """A name that is no column may be the caller's own, if it is inside an expression."""
        name = column_name(node)
        is_inside = isinstance(node, ast.Name) and node not in self.trees.values()
        if is_inside and self.knows(name):
            return
        fault = misread.no_such_column(name, names, "The formula")
        if all(map(str.isidentifier, names)):
            raise fault
        raise ValueError(f"{fault} {_on_quoting(self.text, names)}")

    def knows(self, name: str) -> bool:
        """Whether this variable or function is the caller's, patsy's or Python's."""
        return name in self.scope.namespace or name in vars(patsy.builtins) | vars(builtins)

    def columns_of(self, term: patsy.Term) -> frozenset[str]:
        return frozenset(name for factor in term.factors for name in self.reads[factor])

    def is_main_effect(self, term: patsy.Term) -> bool:
        return len(term.factors) <= 1 and all(factor in self.plain for factor in term.factors)


def _calls(tree: ast.AST, function: str) -> bool:
    return isinstance(tree, ast.Call) and column_name(tree.func) == function


def _is_arithmetic(tree: ast.AST) -> bool:
    """Whether it only applies operators and NumPy's elementwise functions."""
    if isinstance(tree, ast.Call):
        return ast.unparse(tree.func) in ELEMENTWISE and all(map(_is_arithmetic, tree.args))
    parts = ast.iter_child_nodes(tree)
    return not isinstance(tree, ast.Attribute | ast.Subscript) and all(map(_is_arithmetic, parts))


def _refuse_raw_dates(formula: Formula, columns: Mapping[str, Column]) -> None:
    """A few dates may label the waves of a study. Many would each get a coefficient."""
    for name in formula.plain.values():
        column = columns[name]
        if column.kind == "date" and len(column.distinct[0]) > FEW:
            code = column.code
            raise ValueError(
                f"Column {name!r} holds dates, and a formula needs numbers. For the year, run "
                f"`{code} = pd.to_datetime({code}, format='mixed').dt.year`."
            )


def _advice_on_error(error: Exception, formula: Formula, columns: Mapping[str, Column]) -> str:
    """The cure for the commonest slips: a function as R names it, and dates that are text."""
    cause = error.__cause__
    if isinstance(cause, NameError) and cause.name in R_FUNCTIONS:
        return f"\nWrite {R_FUNCTIONS[cause.name]} for {cause.name}."
    for name in sorted(formula.columns):
        column = columns[name]
        if column.kind == "date" and isinstance(column.decode(column.observed[:1])[0], str):
            return (
                f"\nColumn {name!r} holds dates as text. Run `{column.code} = pd.to_datetime("
                f"{column.code})`, with dayfirst=True if the day comes before the month."
            )
    return ""


class Design:
    """A formula with its levels, centring and knots frozen on one completed table."""

    @np.errstate(all="ignore")
    def __init__(self, formula: Formula, columns: Mapping[str, Column], values: Values) -> None:
        self.formula = formula
        self.columns = columns
        self.rows = len(next(iter(columns.values())).values)
        _refuse_raw_dates(formula, columns)
        for term in formula.parsed.rhs_termlist:  # before patsy names every pair of levels
            self._enforce("columns in the design", prod(map(self._levels_of, term.factors)))

        data = [self._namespace(formula.columns, values)]
        keep_rows = patsy.NAAction(NA_types=[])
        try:
            left, self.info = patsy.incr_dbuilders(
                formula.parsed, data.__iter__, formula.scope, keep_rows
            )
        except patsy.PatsyError as error:
            advice = _advice_on_error(error, formula, columns)
            raise ValueError(f"Cannot evaluate the formula: {error}{advice}") from error
        self.factor_infos = {**left.factor_infos, **self.info.factor_infos}
        self.names: list[str] = self.info.column_names
        self._enforce("columns in the design", len(self.names))
        self._enforce("numbers held in memory", len(self.names) * self.rows)

    def _enforce(self, limit: str, size: int) -> None:
        limits.enforce(limit, size, "The formula", "Use fewer terms or levels.")

    def _levels_of(self, factor: patsy.EvalFactor) -> int:
        """By how many this factor multiplies a term's cells, where its column shows that."""
        names = self.formula.reads[factor]
        if len(names) != 1 or (levels := self.columns[min(names)].levels) is None:
            return 1
        is_labels = factor in self.formula.plain and levels.dtype.kind not in "iuf"
        return len(levels) if is_labels or names <= self.formula.categorical else 1

    def _namespace(self, names: Iterable[str], values: Values) -> dict[str, Any]:
        series = {name: self.columns[name].decode(values[name]) for name in names}
        # Only names the formula spells out are variables, so a column called C hides nothing.
        unquoted = {name: series[name] for name in self.formula.unquoted & series.keys()}
        return {"Q": lambda name: series[str(name)], **unquoted}

    def evaluate(self, factor: patsy.EvalFactor, values: Values) -> Floats:
        """One factor's numbers, or its level codes. NaN marks a value outside its domain."""
        info = self.factor_infos[factor]
        name = self.formula.plain.get(factor)
        levels = self.columns[name].levels if name else None
        if name and len(info.categories or ()) == (0 if levels is None else len(levels)):
            return values[name][:, None] if levels is None else values[name]
        read = self.formula.reads[factor]
        # Plain arithmetic runs several times faster on arrays; anything else may expect pandas.
        raw = factor in self.formula.arithmetic and all(
            self.columns[n].levels is None for n in read
        )
        namespace = {n: values[n] for n in read} if raw else self._namespace(read, values)
        with np.errstate(all="ignore"):
            result = factor.eval(info.state, namespace)
        if info.type == "numerical":
            return np.asarray(result, float).reshape(-1, info.num_columns)
        labels = result.data if hasattr(result, "contrast") else result  # C() wraps its argument
        codes = pd.Index(info.categories).get_indexer(np.asarray(labels))
        return np.where(codes < 0, np.nan, codes)

    def term_columns(self, term: patsy.Term, values: Values) -> Floats:
        """The design's columns for one term: products of its factors, in patsy's coding."""
        blocks = []
        factors = {factor: self.evaluate(factor, values) for factor in term.factors}
        for coding in self.info.term_codings[term]:
            block = np.ones((1, 1))  # the intercept has no factor
            for factor in coding.factors:
                part = factors[factor]
                if contrast := coding.contrast_matrices.get(factor):
                    is_undefined = np.isnan(part)
                    part = contrast.matrix[np.where(is_undefined, 0, part).astype(np.intp)]
                    part[is_undefined] = np.nan
                if factor is not coding.factors[0]:
                    part = (part[:, :, None] * block[:, None, :]).reshape(len(part), -1)
                block = part
            blocks.append(block)
        return blocks[0] if len(blocks) == 1 else np.hstack(blocks)

    def matrix(self, values: Values) -> Floats:
        matrix = np.empty((self.rows, len(self.names)), order="F")
        with np.errstate(invalid="ignore"):
            for term, span in self.info.term_slices.items():
                matrix[:, span] = self.term_columns(term, values)
        return matrix

    def outcome(self, values: Values) -> Floats:
        return self.evaluate(self.formula.outcome, values)

    def as_analysed(self, values: Floats) -> Floats:
        """Values of the outcome's one column, on the formula's scale, such as the log's."""
        name = min(self.formula.reads[self.formula.outcome])
        return self.outcome({name: values}).reshape(len(values), -1)[:, 0]

    def is_row_by_row(self, factor: patsy.EvalFactor, values: Values) -> bool:
        """Whether the rows with its least and greatest value get the same when taken alone."""
        whole = self.evaluate(factor, values).ravel()
        rows = [np.nanargmin(whole), np.nanargmax(whole)]
        try:
            alone = [self.evaluate(factor, {n: v[[at]] for n, v in values.items()}) for at in rows]
        except patsy.PatsyError:
            return False
        return np.allclose(np.ravel(alone), whole[rows], rtol=1e-9, atol=0)
