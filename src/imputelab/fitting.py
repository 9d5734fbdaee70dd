"""statsmodels' fit of one analysis to every completed table."""

import warnings
from collections.abc import Callable
from contextlib import suppress

import numpy as np
from statsmodels.regression.linear_model import OLS
from statsmodels.tools.sm_exceptions import ModelWarning
lazy from statsmodels.discrete.discrete_model import NegativeBinomial, Poisson
lazy from statsmodels.genmod import families
lazy from statsmodels.genmod.generalized_linear_model import GLM

from .analysis import Analysis
from .arrays import Floats, Ints, Values
from .checks import finite_arrays
from .pooling import Pooled
from .refusals import UNCHECKED_ROUTE
from .standardising import standardising_map
from .table.formula import Design
from .table.misread import listed
from .table.terms import terms_by_column

SINGULAR = 1e-9  # the least variance of any direction among standardised columns
PERFECT = 1e-6  # fitted chances that are all this near the outcome have separated it
MOST_ITERATIONS = 100
FIRST_DISPERSION = 0.5


def outcome_levels(analysis: Analysis, design: Design, values: Values) -> list[object]:
    """The two levels of an outcome to be coded 0 and 1. Empty if it is used as it stands."""
    info = design.factor_infos[design.formula.outcome]
    name = design.formula.outcome.name()
    y = design.outcome(values)
    if info.type == "categorical":
        levels = list(info.categories)
    elif analysis.is_binary or info.num_columns > 1:
        levels = np.unique(y).tolist()
    elif analysis.never_negative and (y < 0).any():
        raise ValueError(
            f"{analysis.name} is for counts or amounts, but {name} has negative values."
        )
    else:
        return []
    if len(levels) != 2:
        needs = "two" if analysis.is_binary else "two, or numbers"
        raise ValueError(
            f"The outcome {name} has {len(levels)} levels ({listed(levels)}), and "
            f"sm.{analysis.model.__name__} needs {needs}. Recode it, or {UNCHECKED_ROUTE}"
        )
    return levels


def coded_outcome(analysis: Analysis, design: Design, values: Values) -> Floats:
    """The outcome of a table with no holes, as the model takes it."""
    return _coded(design, design.outcome(values), outcome_levels(analysis, design, values))


def _coded(design: Design, outcome: Floats, levels: list[object]) -> Floats:
    y = outcome.reshape(design.rows, -1)[:, 0]
    is_coded = design.factor_infos[design.formula.outcome].type == "categorical"
    return 1.0 * (y == levels[1]) if levels and not is_coded else y


def fit_tables(
    analysis: Analysis, design: Design, table: Callable[[int], Values], m: int
) -> Pooled:
    """Fit one frozen design to `table(0)` up to `table(m - 1)`, and pool."""
    levels = outcome_levels(analysis, design, table(0))
    # statsmodels loses a slope when one column is a billion times another, so it is given
    # standardised columns, and its answer is mapped back.
    mapping, kept = standardising_map(finite_arrays(design, table(0))[0])
    back = mapping[kept]
    size = len(kept)
    if design.rows <= size:
        raise ValueError(f"{design.rows} rows are too few for this formula. Drop terms.")

    estimates = []
    dispersions: list[float] = []
    within = np.zeros((size, size))
    for number in range(m):
        x, outcome = finite_arrays(design, table(number))
        y = _coded(design, outcome, levels)
        estimate, covariance = _fit(analysis, y, _standardised(x, mapping, kept))
        estimates.append(back @ estimate[:size])
        dispersions.extend(estimate[size:])
        within += back @ covariance[:size, :size] @ back.T / m

    names = [design.names[at] for at in kept]
    pooled = Pooled(names, np.array(estimates), within, design.rows - size)
    pooled.terms = terms_by_column(design.info)
    pooled.columns = sorted(design.formula.columns)
    errors = ""
    if analysis.cov_type != "nonrobust":
        errors = f", with {analysis.cov_type} standard errors"
    pooled.notes.append(
        f"{analysis.name} of {design.formula.text} on {design.rows:,} rows{errors}."
    )
    if levels:
        event = f"{levels[1]:g}" if isinstance(levels[1], float) else levels[1]
        pooled.event = f"{design.formula.outcome.name()} = {event}"
        pooled.notes.append(f"The event is {pooled.event}.")
    if analysis.model is OLS and len(np.unique(y)) == 2:
        pooled.notes.append("The estimates are shares, not log odds: for those use sm.Logit.")
    if dispersions:
        pooled.notes.append(f"The dispersion, alpha, averages {np.mean(dispersions):.3g}.")
    if dropped := [name for name in design.names if name not in names]:
        pooled.notes.append(f"Left out, as other terms determine them: {listed(dropped)}.")
    return pooled


def _standardised(x: Floats, mapping: Floats, kept: Ints) -> Floats:
    """One table's design under the first table's map. Both must have the same terms to estimate."""
    keeps_the_same = len(kept) == x.shape[1] or np.array_equal(standardising_map(x)[1], kept)
    standardised = x @ mapping
    least_variance = np.linalg.eigvalsh(standardised.T @ standardised)[0] / len(x)
    if not keeps_the_same or least_variance < SINGULAR:
        raise ValueError(
            "A level, or a pair of levels in an interaction, occurs in some completed "
            "tables and not in others, so it cannot be pooled. Merge rare levels."
        )
    return standardised


def _fit(analysis: Analysis, y: Floats, x: Floats) -> tuple[Floats, Floats]:
    """The estimates and their covariance in one table."""
    # The intercept only matters to R², and looking for it costs a decomposition.
    model = analysis.model(y, x, hasconst=True, **analysis.options)
    if analysis.model is OLS:
        result = model.fit(cov_type=analysis.cov_type)
        return result.params, result.cov_params()
    with warnings.catch_warnings(), np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
        warnings.simplefilter("ignore", ModelWarning)
        start = _start(analysis, y, x)
        result = model.fit(start, disp=False, maxiter=MOST_ITERATIONS, cov_type=analysis.cov_type)
        separated = analysis.is_binary and np.abs(result.predict() - y).max() < PERFECT
        converged = result.converged if analysis.model is GLM else result.mle_retvals["converged"]
        if converged and not separated and result.normalized_cov_params is not None:
            return result.params, result.cov_params()
    advice = "If some term predicts the outcome perfectly, merge rare levels or drop it."
    if analysis.model is NegativeBinomial:
        advice += " If the count is not overdispersed, use sm.Poisson."
    raise ValueError(f"The {analysis.name} fit has no finite answer in a completed table. {advice}")


def _start(analysis: Analysis, y: Floats, x: Floats) -> Floats | None:
    """From zero, statsmodels' count models overflow on all but small counts. Its GLM does not."""
    if analysis.model not in (Poisson, NegativeBinomial):
        return None
    start = GLM(y, x, families.Poisson(), offset=analysis.offset, hasconst=True).fit().params
    if analysis.model is Poisson or analysis.options.get("loglike_method") == "geometric":
        return start
    return np.append(start, FIRST_DISPERSION)
