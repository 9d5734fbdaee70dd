"""Marks for one student's numbers, judged against the likelihood's answer from the same table."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
lazy import statsmodels.formula.api as smf

from .answers import NUMBERS, blanks, number

FORMULA = "week12 ~ drug + baseline"
MARKS = frozendict({"holes": 1, "deletion": 1, "estimate": 2, "interval": 2})

ROUNDING = 0.01  # mmHg
# In the likelihood's standard errors. Weighting, the noisiest sound method, strays from the
# likelihood's estimate with a standard deviation of 0.7 of them. Deletion lies 7 away.
TOLERANCE = 3
# Widths are multiples of the likelihood's. One imputed table gives up to 0.91, and so does
# averaging the standard errors. Pooling 100 sound imputations gives 0.95 to 1.06.
NARROWEST = 0.92
DOUBTFUL = 0.95
WIDEST = 3  # weighting gives about 1.3, and much more when a few weights are large
# Two methods do not give widths that agree this closely, in mmHg, by chance.
IDENTICAL = 1e-6
Z_95 = 1.96


def likelihood(table: pd.DataFrame) -> tuple[float, float]:
    """The maximum likelihood estimate of the effect, and its standard error.

    Only week 12 has holes, so the likelihood splits into two independent regressions. The effect
    is the direct one plus the one through week 4, and the delta method gives its variance.
    """
    early = smf.ols("week4 ~ drug + baseline", table).fit()
    late = smf.ols(f"{FORMULA} + week4", table).fit()
    paths = ["drug", "week4"]
    gradient = np.array([1, early.params["drug"]])
    estimate = gradient @ late.params[paths]
    from_late = gradient @ late.cov_params().loc[paths, paths] @ gradient
    from_early = (late.params["week4"] * early.bse["drug"]) ** 2
    return float(estimate), float(np.sqrt(from_late + from_early))


def mark(table: pd.DataFrame, answers: Mapping[str, object]) -> tuple[dict[str, int], list[str]]:
    """The marks, and a remark for each one lost. `table` is the student's, cleaned."""
    holes, deletion, estimate, low, high = (number(answers.get(name)) for name in NUMBERS)
    best, standard_error = likelihood(table)
    deleted = smf.ols(FORMULA, table).fit()
    deleted_low, deleted_high = deleted.conf_int().loc["drug"]
    width = (high - low) / (2 * Z_95 * standard_error)

    # A missing number is NaN, which fails every comparison: hence `not ... <=`.
    faults = {}
    if holes != table["week12"].isna().sum():
        faults["holes"] = "The count of holes is wrong."
    if not abs(deletion - deleted.params["drug"]) <= ROUNDING:
        faults["deletion"] = "Deletion's estimate is wrong."
    if not abs(estimate - best) <= TOLERANCE * standard_error:
        faults["estimate"] = "The estimate is not one that a sound method gives."
    elif abs((high - low) - (deleted_high - deleted_low)) <= IDENTICAL:
        faults["estimate"] = "The result is deletion's, moved."
    if "estimate" in faults or not low < estimate < high:
        faults["interval"] = "The interval does not surround a sound estimate."
    elif width < NARROWEST:
        faults["interval"] = "The interval is too narrow: it leaves out the doubt about the holes."
    elif width > WIDEST:
        faults["interval"] = "The interval is too wide."

    missing = blanks(answers)
    remarks = [f"No number for {name}." for name in missing]
    remarks += [fault for name, fault in faults.items() if name not in missing]
    if "interval" not in faults and width < DOUBTFUL:
        # A short run of sound imputations sometimes gives this too, so it cannot cost a mark.
        remarks.append("The interval is rather narrow: too few imputations, or improper ones?")
    return {name: 0 if name in faults else MARKS[name] for name in MARKS}, remarks
