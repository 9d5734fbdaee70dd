"""Which analyses the draws can support, and what to say about the rest."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from statsmodels.discrete.discrete_model import Logit
from statsmodels.regression.linear_model import OLS

from .arrays import Floats
from .columns import Column
from .draws import standardising_map
from .formula import Design, Values, take_rows

UNCHECKED_ROUTE = (
    "call tables = il.impute(data), fit each table yourself and give the results to il.pool. "
    "Nothing checks that route, so make sure that the draws suit the analysis."
)


def not_built(what: str, advice: str = "") -> ValueError:
    lead = f"{advice} Or" if advice else "Instead,"
    return ValueError(f"Compatible draws are not built for {what}. {lead} {UNCHECKED_ROUTE}")


def undefined(what: str, rows: int) -> ValueError:
    return ValueError(
        f"{what} is undefined or infinite in {rows} rows, as the log of zero would be. Change the "
        "transform or correct those values, and check that no shift= leaves its domain."
    )


def check_model(model: Any) -> type:
    """The statsmodels class, given either it or its formula function."""
    model = getattr(model, "__self__", model)
    if model not in (OLS, Logit):
        name = getattr(model, "__name__", repr(model))
        raise not_built(f"model={name}", "Use model=sm.OLS or model=sm.Logit.")
    return model


def check_enough_observed(column: Column, coefficients: int) -> None:
    observed = len(column.values) - column.holes.size
    if observed <= coefficients:
        raise ValueError(
            f"Column {column.name!r} has too few observed values: {observed}, for a model with "
            f"{coefficients} coefficients. Drop it, or use fewer columns, levels or terms."
        )


def check_sampler(design: Design, values: Values, methods: Mapping[str, str]) -> str:
    """Refuse a formula that the sampler cannot follow. Returns the outcome's column."""
    formula, columns = design.formula, design.columns
    outcome = min(formula.reads[formula.outcome], default="")
    if len(formula.reads[formula.outcome]) != 1 or outcome in formula.predictors:
        raise not_built(
            f"the outcome {formula.outcome.name()}, which is not one column apart from the terms",
            "Make it a column of its own first.",
        )
    y = design.outcome(values)
    if columns[outcome].kind != "binary" and (
        columns[outcome].kind != "numeric" or y.ndim == 1 or len(np.unique(y)) <= 2
    ):
        raise not_built(
            f"the outcome {formula.outcome.name()}, which is not a numeric or two-level column",
            "Make it one first.",
        )
    for factor, names in formula.reads.items():
        evaluated = design.evaluate(factor, values).reshape(design.rows, -1)
        bad = ~np.isfinite(evaluated.sum(axis=1))
        for name in names:
            bad[columns[name].holes] = False
        if bad.any():
            raise undefined(factor.name(), int(bad.sum()))
        if factor in formula.plain or not any(columns[name].holes.size for name in names):
            continue
        if evaluated.shape[1] > 1 or re.search(r"\b(bs|cr|cc|te)\(", factor.code):
            raise not_built(
                f"{factor.name()}, a spline or other basis of a column with holes",
                "Powers and logs work.",
            )
        if not _is_row_by_row(design, factor, values, evaluated):
            raise not_built(
                f"{factor.name()}, whose value in one row depends on other rows",
                "center(x) and scale(x) work.",
            )
    for name in formula.predictors:
        terms = [t.name() for t in design.terms_reading(name) if not formula.is_main_effect(t)]
        if terms and methods.get(name) == "pmm":
            raise not_built(
                f"matching {name!r}, which enters {terms[0]}", "Leave it at the default method."
            )
    return outcome


def _is_row_by_row(design: Design, factor: Any, values: Values, whole: Floats) -> bool:
    some = np.arange(design.rows)[::-3]
    try:
        part = design.evaluate(factor, take_rows(values, some)).reshape(len(some), -1)
        return np.allclose(part, whole[some], rtol=1e-9, atol=0, equal_nan=True)
    except Exception:  # the caller's expression, which just worked on all the rows
        return False


def outside_span(basis: Floats, candidates: Floats) -> np.ndarray:
    """Which candidate columns are not linear combinations of the basis's columns."""
    basis = basis @ standardising_map(basis)[0]
    centred = candidates - candidates.mean(axis=0)  # every basis here holds an intercept
    residual = centred - basis @ np.linalg.lstsq(basis, centred)[0]
    noise = 1e-5 * np.linalg.norm(centred, axis=0) + 1e-13 * np.linalg.norm(candidates, axis=0)
    return np.linalg.norm(residual, axis=0) > noise


def not_allowed_for(term: str, formula: str, derived: bool) -> ValueError:
    inline = ", with each derived column written out as I(...)" if derived else ""
    return ValueError(
        f"The draws did not allow for {term}, so the estimates would be biased and the intervals "
        f"wrong. Impute with the analysis in mind{inline}: il.fit({formula!r}, data), or "
        f"il.impute(data, formula=...). Where that is not built, {UNCHECKED_ROUTE}"
    )
