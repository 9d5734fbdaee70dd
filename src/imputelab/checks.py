"""Whether a formula may be drawn for, can be estimated, and suits the draws already made."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import combinations

import numpy as np

from .analysis import Analysis
from .arrays import Floats, Values
from .refusals import not_built, refuse, undefined
from .standardising import standardising_map
from .table.columns import Column, filled_values
from .table.doubts import never_observed
from .table.formula import Design, Formula
from .table.misread import listed
lazy from .imputations import Imputations

# What rounding alone leaves unexplained, as shares of a term's variation and of its size.
ROUNDING_IN_VARIATION = 1e-10
ROUNDING_IN_SIZE = 1e-26


def finite_arrays(design: Design, values: Values) -> tuple[Floats, Floats]:
    """The design and the outcome. statsmodels would drop a row with NaN; this refuses it."""
    x = design.matrix(values)
    y = design.outcome(values).reshape(design.rows, -1)
    outcome_names = [design.formula.outcome.name()] * y.shape[1]
    for names, numbers in [(design.names, x), (outcome_names, y)]:
        bad = np.count_nonzero(~np.isfinite(numbers), axis=0)
        if bad.any():
            raise undefined(names[bad.argmax()], int(bad.max()))
    return x, y


def check_drawable(design: Design, values: Values, methods: Mapping[str, str]) -> None:
    """Refuse a formula that the draws cannot follow."""
    formula = design.formula
    left = formula.reads[formula.outcome]
    if len(left) != 1 or left & formula.predictors or not design.columns[min(left)].width:
        what = f"the outcome {formula.outcome.name()}, which is not one varying column of its own"
        raise not_built(what, "Make it one first.")
    for factor, names in formula.reads.items():
        evaluated = design.evaluate(factor, values).reshape(design.rows, -1)
        has_hole = np.zeros(design.rows, bool)
        for name in names:
            has_hole[design.columns[name].holes] = True
        if bad := np.count_nonzero(~np.isfinite(evaluated[~has_hole].sum(axis=1))):
            raise undefined(factor.name(), int(bad))
        if not has_hole.any() or factor in formula.arithmetic:
            continue
        if evaluated.shape[1] > 1:
            what = f"{factor.name()}, a spline or other basis of a column with holes"
            raise not_built(what, "Powers and logs work.")
        if not design.is_row_by_row(factor, values):
            what = f"{factor.name()}, whose value in one row depends on other rows"
            raise not_built(what, "center(x) and scale(x) work.")
    for term in design.info.terms:
        if formula.is_main_effect(term):
            continue
        for name in formula.columns_of(term):
            if methods.get(name) == "pmm" and design.columns[name].holes.size:
                what = f"matching {name!r}, which enters {term.name()}"
                raise not_built(what, "Leave it at the default method.")


def check_estimable(design: Design, values: Values) -> None:
    """Refuse a coefficient that would come from the draws alone."""
    refuse(_not_estimable(design, values))


def _not_estimable(design: Design, values: Values) -> Iterator[str]:
    columns = [design.columns[name] for name in sorted(design.formula.columns)]
    incomplete = [column for column in columns if column.holes.size]
    x = np.nan_to_num(design.matrix(values), copy=False, nan=0, posinf=0, neginf=0)
    _, kept = standardising_map(x)
    by_level = np.zeros(x.shape[1], bool)
    for term, span in design.info.term_slices.items():
        read = [design.columns[name] for name in design.formula.columns_of(term)]
        by_level[span] = any(column.makes_groups for column in read)
    for column in incomplete:
        seen = design.rows - column.holes.size
        if seen <= len(kept):
            yield (
                f"Column {column.name!r} has too few observed values: {seen}, for a model "
                f"with {len(kept)} coefficients. Use fewer terms or levels."
            )
        elif by_level.any():
            _, kept_where_seen = standardising_map(np.delete(x, column.holes, axis=0))
            lost = np.setdiff1d(kept, kept_where_seen)
            if names := [design.names[at] for at in lost if by_level[at]]:
                yield (
                    f"The data say nothing about {listed(names)}, because {column.name!r} is "
                    "missing for a whole level. Merge that level with another, or drop its rows."
                )
                yield from (f"It {doubt}." for doubt in never_observed(column, columns))
    for a, b in combinations(incomplete, 2):
        if np.isnan(a.values + b.values).all():
            yield f"{a.name!r} and {b.name!r} are never observed together. Drop one."


def check_allowed(analysis: Analysis, design: Design, values: Values, tables: Imputations) -> None:
    """Refuse a term that the draws did not hold: they hold main effects, and their own formula.

    A term of another name, or a column made by `map`, passes if it is a weighted sum of those.
    """
    usable = {name: column for name, column in tables.columns.items() if not column.problem}
    drawn = filled_values(usable, tables.draws, 0)
    made = {n for n in values if n not in drawn or not np.array_equal(values[n], drawn[n])}
    doubtful = _doubtful_terms(design, values, made, tables)
    if analysis.offset is not None:
        doubtful["the offset or exposure"] = analysis.offset
    if not doubtful:
        return
    held = _held_by_draws(design.formula, usable, drawn, tables)
    for name, numbers in doubtful.items():
        if not _is_weighted_sum(numbers, held):
            call = f"`il.fit({design.formula.text!r}, data{analysis.arguments})`"
            if made:  # the formula would find no such column in data, or another of that name
                call = (
                    f"in the formula, put the rule that makes {listed(sorted(made))} in its place, "
                    f"as in I(age > 65), and run `il.fit(formula, data{analysis.arguments})`"
                )
            raise ValueError(
                f"The draws did not allow for {name}, so the estimates would be biased and the "
                f"intervals wrong. Impute with the analysis in mind: {call}."
            )


def _doubtful_terms(
    design: Design, values: Values, made: set[str], tables: Imputations
) -> dict[str, Floats]:
    """The terms that are neither main effects of drawn columns nor of the draws' own formula."""
    formula = design.formula
    x, y = finite_arrays(design, values)
    doubtful = {}
    for term, span in design.info.term_slices.items():
        is_held = formula.text == tables.formula or formula.is_main_effect(term)
        if formula.columns_of(term) & made or not is_held:
            doubtful[term.name()] = x[:, span]
    left = formula.reads[formula.outcome]
    is_one_drawn_column = len(left) == 1 and not left & made
    is_transformed = formula.outcome not in formula.plain
    # Draws that keep a column's shape suit any function of it, as an outcome.
    if not is_one_drawn_column or (is_transformed and tables.methods[min(left)] == "normal"):
        doubtful[formula.outcome.name()] = y
    return doubtful


def _held_by_draws(
    formula: Formula, usable: Mapping[str, Column], drawn: Values, tables: Imputations
) -> Floats:
    """Uncorrelated columns that span the main effects, and the draws' own terms and offset."""
    parts = [np.ones(len(tables.data))]
    for name, column in usable.items():
        if column.levels is None:
            parts.append(drawn[name])
        else:
            parts.append(1.0 * (drawn[name][:, None] == np.arange(column.width)))
    if tables.offset is not None:
        parts.append(tables.offset)
    if tables.formula:
        with suppress(ValueError):  # the caller's own function may be out of sight by now
            own = Formula(tables.formula, tables.columns, formula.scope)
            if own.reads[own.outcome] == formula.reads[formula.outcome]:
                dated = {name: tables.columns[name].values for name in own.columns - drawn.keys()}
                values = {**dated, **drawn}
                parts.append(Design(own, tables.columns, values).matrix(values))
    held = np.column_stack(parts)
    mapping, _ = standardising_map(held)
    return held @ mapping


def _is_weighted_sum(numbers: Floats, parts: Floats) -> bool:
    centred = numbers - numbers.mean(axis=0)
    residual = centred - parts @ np.linalg.lstsq(parts, centred)[0]
    rounding = ROUNDING_IN_VARIATION * (centred**2).sum() + ROUNDING_IN_SIZE * (numbers**2).sum()
    return bool((residual**2).sum() <= rounding)
