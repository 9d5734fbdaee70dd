"""Reading a student's pooled result, whether from `il.fit`, `il.pool` or `il.pool_estimates`.

Only the first keeps its tables, and the last may not even name its coefficients. So a result is
judged by what all three hold: each table's estimates, and their variance within a table.
"""

import re
from typing import Any

import numpy as np

from ... import Pooled
from ..questions import Mistake

INTERCEPTS = frozenset({"Intercept", "const"})
# Sound models of one effect differ in variance by less. An unsquared error differs by far more.
VARIANCE_FACTOR = 3


def pooled(result: Any, rows: int) -> Pooled:
    """The result, if it pools several completions of a table with so many rows."""
    if not isinstance(result, Pooled):
        if not hasattr(result, "nobs"):
            raise Mistake(
                "Give the whole result of il.fit, tables.fit, il.pool or il.pool_estimates, "
                f"not a {type(result).__name__}."
            )
        require_every_row(result.nobs, rows)
        raise Mistake(
            "That is a fit to one filled table, which counts each fill as data. "
            "Draw several tables, and pool their fits."
        )
    if result.imputations is not None:
        require_every_row(len(result.imputations[0]), rows)
    if np.allclose(result.estimates, result.estimates[0], rtol=1e-9, atol=0):
        raise Mistake(
            "Every table gave the same fit, so the holes were filled or dropped before anything "
            "was drawn. Hand the imputation the table with its holes."
        )
    return result


def require_every_row(used: float, rows: int) -> None:
    if used < rows:
        raise Mistake(
            f"That is deletion: the fit uses {used:,.0f} of the {rows:,} rows. "
            "Impute the holes, so that every row counts."
        )


def _is_plausible(variance: float, expected: float) -> bool:
    return 1 / VARIANCE_FACTOR < variance / expected < VARIANCE_FACTOR


def require_variance(found: float, expected: float) -> None:
    """Refuse a variance within the tables that no sound fit to all the rows would give."""
    if not _is_plausible(found, expected):
        raise Mistake(
            f"The variance within a table is {found / expected:.2g} times what it should be. "
            "Fit every row, and pool each fit's standard error squared."
        )


def effect(result: Pooled, what: str, besides: set[str], truth: float, variance: float) -> float:
    """The result's estimate of one effect, whose coefficient a student may call anything.

    The intercept and the main effects of the columns `besides` are set aside. Of the rest, the
    one nearest to `truth` is taken, among those with about the effect's `variance`.
    """
    others = besides | INTERCEPTS
    candidates = [
        at
        for at, name in enumerate(result.names)
        if len(others.intersection(re.findall(r"\w+", name))) != 1
    ]
    if not candidates:
        raise Mistake(f"Your model has no coefficient for {what}.")
    estimates = result.estimates.mean(axis=0)
    variances = result.within.diagonal()
    plausible = [at for at in candidates if _is_plausible(variances[at], variance)]
    nearest = min(plausible or candidates, key=lambda at: abs(estimates[at] - truth))
    require_variance(variances[nearest], variance)
    return estimates[nearest]
