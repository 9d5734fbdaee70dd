"""One frozen design, fitted by statsmodels to every completed table."""

import warnings
from collections.abc import Callable

import numpy as np
from statsmodels.discrete.discrete_model import Logit
from statsmodels.tools.sm_exceptions import ModelWarning

from . import support
from .arrays import Floats
from .draws import standardising_map
from .formula import Design, Values
from .misread import listed
from .pooling import Pooled


def finite_matrix(design: Design, values: Values) -> Floats:
    """The design matrix. statsmodels would drop a row with NaN in silence; this refuses it."""
    factors = design.evaluate_all(values)
    for factor, numbers in {**factors, design.formula.outcome: design.outcome(values)}.items():
        if not np.isfinite(numbers).all():
            raise support.undefined(factor.name(), int((~np.isfinite(numbers)).sum()))
    return design.matrix(factors)


def outcome_levels(design: Design, values: Values, model: type) -> list[object]:
    """The two levels of an outcome to be coded 0 and 1. Empty if it is used as it stands."""
    info = design.factor_infos[design.formula.outcome]
    if info.type == "categorical":
        levels = list(info.categories)
    elif model is Logit or info.num_columns > 1:
        levels = np.unique(design.outcome(values)).tolist()
    else:
        return []
    if len(levels) != 2:
        raise ValueError(
            f"The outcome {design.formula.outcome.name()} has {len(levels)} levels "
            f"({listed(levels)}). sm.Logit needs two, and sm.OLS two or one numeric column. "
            f"Recode it, or {support.UNCHECKED_ROUTE}"
        )
    return levels


def fit_tables(design: Design, model: type, table: Callable[[int], Values], m: int) -> Pooled:
    """Fit `table(0)` to `table(m - 1)` and pool."""
    levels = outcome_levels(design, table(0), model)
    estimates, covariance_sum = [], np.zeros(())
    for number in range(m):
        values = table(number)
        x, y = finite_matrix(design, values), design.outcome(values)
        del values  # this loop sets the peak memory of a large job
        y = y[:, 0] == levels[1] if levels and y.ndim == 2 else y.ravel()
        # statsmodels loses a slope when one column is a billion times another, so it is given
        # standardised columns, and its answer is mapped back.
        if number == 0:
            mapping, kept = standardising_map(x)
            if design.rows <= len(kept):
                raise ValueError(f"{design.rows} rows are too few for this formula. Drop terms.")
        elif len(kept) < x.shape[1] and not np.array_equal(standardising_map(x)[1], kept):
            raise _unequal_tables()
        x = x @ mapping
        estimate, covariance = _fit_one(model, y.astype(float), x)
        estimates.append(mapping[kept] @ estimate)
        covariance_sum = covariance_sum + mapping[kept] @ covariance @ mapping[kept].T
    names = [design.names[at] for at in kept]
    terms = {
        term: [name for name in design.names[span] if name in names]
        for term, span in design.info.term_name_slices.items()
    }
    pooled = Pooled(names, np.array(estimates), covariance_sum / m, design.rows - len(kept), terms)
    if levels:
        event = f"{levels[1]:g}" if isinstance(levels[1], float) else levels[1]
        pooled.event = f"{design.formula.outcome.name()} = {event}"
        pooled.notes.append(f"The event is {pooled.event}.")
    if dropped := [name for name in design.names if name not in names]:
        pooled.notes.append(f"Left out, as other terms determine them: {listed(dropped)}.")
    return pooled


def _unequal_tables() -> ValueError:
    return ValueError(
        "A level, or a pair of levels in an interaction, occurs in some completed tables and not "
        "in others, so its coefficient cannot be pooled. Merge rare levels."
    )


def _fit_one(model: type, y: Floats, x: Floats) -> tuple[Floats, Floats]:
    if np.linalg.eigvalsh(x.T @ x)[0] < 1e-9 * len(x):
        raise _unequal_tables()
    if model is not Logit:
        # The intercept only matters to R², and looking for it costs a decomposition.
        result = model(y, x, hasconst=True).fit(method="qr")
        return result.params, result.cov_params()
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore", ModelWarning)
        try:
            result = Logit(y, x, hasconst=True, check_rank=False).fit(disp=False)
            if result.mle_retvals["converged"]:
                return result.params, result.cov_params()
        except np.linalg.LinAlgError:
            pass
    raise ValueError(
        "The logistic fit has no finite answer: some term predicts the outcome perfectly in a "
        "completed table. Merge rare levels or drop that term."
    )
