"""What Rubin's rules need from one fitted statsmodels model."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Floats
from .table.terms import Term, terms_by_column

# A column with less of its variation than this inside the groups compares groups, not rows.
WITHIN_GROUPS = 0.1


@dataclass(frozen=True)
class Result:
    """One fit's coefficients. `df` has a number for each, and `terms` is by name."""

    names: list[str]
    estimate: Floats
    covariance: Floats
    df: Floats
    terms: dict[str, Term]
    rows: int
    model: str


def read_result(result: Any) -> Result:
    if not hasattr(result, "cov_params"):
        raise TypeError(
            f"pool needs fitted statsmodels results, not {type(result).__name__}. For a model, "
            "call .fit(). For margins, contrasts or predictions, use il.pool_estimates."
        )
    model = result.model
    covariance = result.cov_params()
    labels = list(covariance.index if hasattr(covariance, "index") else model.exog_names)
    # With a column of coefficients per equation, a VAR's covariance runs by row, MNLogit's not.
    estimate = np.asarray(result.params, float).ravel("C" if hasattr(result, "k_ar") else "F")
    if len(set(labels)) != len(estimate):
        labels = [f"parameter {at}" for at in range(len(estimate))]
    kept = slice(getattr(result, "k_fe", None))  # a mixed model's variances are held as ratios
    labels = labels[kept]
    return Result(
        names=[as_name(label) for label in labels],
        estimate=estimate[kept],
        covariance=np.atleast_2d(np.asarray(covariance, float))[kept, kept],
        df=np.broadcast_to(_degrees_of_freedom(result), len(labels)),
        terms=_terms(model, labels),
        rows=len(model.endog),
        model=type(model).__name__,
    )


def as_name(label: Any) -> str:
    """A coefficient's label as text. In a model of several equations it has two parts."""
    return ": ".join(map(str, label)) if type(label) is tuple else str(label)


def _terms(model: Any, labels: list[Any]) -> dict[str, Term]:
    """Each coefficient's term, if the model kept the design that its formula made."""
    data = getattr(model, "data", None)
    by_hand = getattr(getattr(data, "orig_exog", None), "design_info", None)
    design = getattr(data, "model_spec", None) or by_hand
    if design is None:
        return {}
    known = terms_by_column(design)
    columns = {as_name(label): label[-1] if type(label) is tuple else label for label in labels}
    return {name: known[column] for name, column in columns.items() if column in known}


def _degrees_of_freedom(result: Any) -> float | Floats:
    """Those of the rows or, for what rests on comparing groups of rows, of the groups."""
    model = result.model
    of_rows = getattr(result, "df_resid_inference", getattr(result, "df_resid", np.inf))
    if hasattr(result, "k_fe"):
        return _of_mixed_model(model, of_rows)
    if (groups := getattr(model, "groups", None)) is not None:  # a GEE, or a clustered Cox model
        return min(of_rows, len(np.unique(groups)) - 1)
    return of_rows


def _of_mixed_model(model: Any, of_rows: float) -> Floats:
    """A column that the random effects could mimic in every group has only the groups to go on.

    Such are an arm given to whole clinics and, beside a random slope, that slope's own column.
    """
    left_inside = np.zeros(model.k_fe)
    for at, fixed in enumerate(model.exog_li):
        random = model.exog_re_li[at] if model.k_re else np.ones((len(fixed), 1))
        residual = fixed - random @ np.linalg.lstsq(random, fixed)[0]
        left_inside += (residual**2).sum(axis=0)
    variation = len(model.exog) * model.exog.var(axis=0)
    of_groups = (variation == 0) | (left_inside < WITHIN_GROUPS * variation)
    spent = of_groups.sum() / max(model.k_re, 1)  # each random effect has a regression of its own
    return np.where(of_groups, max(model.n_groups - spent, 1), of_rows)
