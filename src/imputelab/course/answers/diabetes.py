"""Judging the work on L5.5, where most mistakes hardly move the odds ratio.

The completed tables show how the holes were treated. Refitting them shows what was pooled.
"""

from collections.abc import Sequence
from functools import cache
from math import nan
from typing import Any

import numpy as np
import pandas as pd
lazy from statsmodels.discrete.discrete_model import Logit

from ... import Imputations, Pooled, fit
from ...arrays import Floats
from ..questions import Mistake
from .results import pooled, require_every_row, require_variance
from .tables import diabetes_survey

FORMULA = "diabetes ~ age + bmi + income"
PREDICTORS = ("age", "bmi", "income")
ANALYSED = (*PREDICTORS, "diabetes")
UNITS = (1, 5)  # a student may fit BMI as it is, or divided by 5
# Two fits of one model agree more closely than this. Leaving out a term does not.
SAME_FIT = 1e-4
SAME_COLUMN = 1 - 1e-9  # the correlation of a column with itself in other units
# Draws of BMI follow reported weight at about 0.9 if they use it, and under 0.3 if not.
FOLLOWS_WEIGHT = 0.55


def coded(borderline: float = 0) -> pd.DataFrame:
    survey = diabetes_survey()
    codes = {"yes": 1, "no": 0, "borderline": borderline}
    return survey.assign(diabetes=survey["diabetes"].map(codes))


@cache
def log_odds_ratio() -> float:
    """For one unit of BMI."""
    result = fit(FORMULA, coded(), Logit, m=5, method="normal", seed=0)
    return result.summary().loc["bmi", "estimate"]


def odds_ratio(answer: Any) -> Any:
    """The odds ratio of `[result, odds_ratio, tables]`, once the work behind it is found sound."""
    if not isinstance(answer, list | tuple) or len(answer) not in (2, 3):
        raise Mistake("Give a list: the pooled result, the odds ratio and the completed tables.")
    survey = coded()
    result = pooled(answer[0], len(survey))
    tables = result.imputations
    if tables is None and len(answer) == 3:
        tables = answer[2]
    _require_tables(tables, result.m, len(survey))
    columns = _stack(tables, survey.index)
    completed = {name: _find(name, survey, columns) for name in ANALYSED}
    for name, values in completed.items():
        _require_draws(survey[name], values, tables)
    if not np.allclose(completed["diabetes"], completed["diabetes"].round(), atol=SAME_FIT):
        raise Mistake("Some draws of diabetes are neither yes nor no. Draw it as a binary column.")
    _require_weight(completed["bmi"], survey)
    _require_analysis(result, completed)
    return answer[1]


def _require_tables(tables: Any, m: int, rows: int) -> None:
    if not isinstance(tables, Sequence) or not all(isinstance(t, pd.DataFrame) for t in tables):
        raise Mistake(
            "This result does not hold its completed tables, and the draws cannot be judged "
            'without them. Hand them in too: check("L5.5b", [result, odds_ratio, tables]).'
        )
    if len(tables) != m:
        raise Mistake(f"The result pools {m} fits, but there are {len(tables)} tables.")
    for table in tables:
        require_every_row(len(table), rows)


def _stack(tables: Sequence[pd.DataFrame], index: pd.Index) -> list[Floats]:
    """Each column as numbers, with a row for each table. Text gives a column for each answer."""
    if not all(table.index.sort_values().equals(index) for table in tables):
        raise Mistake("Keep the survey's rows and their labels in each completed table.")
    long = pd.concat(table.sort_index() for table in tables)
    numbers = long.select_dtypes(["number", "bool"])
    columns = [column for _, column in numbers.items()]
    for _, text in long.drop(columns=numbers.columns).items():
        commonest = text.value_counts().index[: diabetes_survey()["diabetes"].nunique()]
        columns += [text.eq(level).astype("Float64").mask(text.isna()) for level in commonest]
    return [c.to_numpy(float, na_value=nan).reshape(len(tables), -1) for c in columns]


def _match(original: pd.Series, columns: list[Floats]) -> Floats | None:
    """The column that holds these observed values, under any name, put back in their units."""
    seen = original.notna().to_numpy()
    for values in columns:
        theirs = pd.Series(values[0], original.index)[seen]
        if theirs.nunique() > 1 and abs(theirs.corr(original)) > SAME_COLUMN:
            known = theirs.dropna()
            slope, intercept = np.polyfit(known, original[known.index], 1)
            restored = slope * values + intercept
            if np.allclose(restored[:, seen], original[seen], rtol=0, atol=SAME_FIT):
                return restored
    return None


def _find(name: str, survey: pd.DataFrame, columns: list[Floats]) -> Floats:
    if (values := _match(survey[name], columns)) is not None:
        return values
    if name == "diabetes" and _match(coded(1)[name], columns) is not None:
        raise Mistake('Your tables count "borderline" as yes. Count it as no.')
    if name == "diabetes" and _match(coded(nan)[name], columns) is not None:
        raise Mistake('The "borderline" answers became holes. Count them as no.')
    raise Mistake(f"No column of your tables holds the observed values of {name}.")


def _require_draws(original: pd.Series, values: Floats, tables: Sequence[pd.DataFrame]) -> None:
    name = original.name
    fills = values[:, original.isna()]
    holes = fills.shape[1]
    if np.isnan(fills).any():
        raise Mistake(f"The holes in {name} are still there, so the fits drop their rows.")
    if not holes or np.ptp(fills, axis=0).any():
        return
    # A few draws of yes or no may agree by chance. The helper's tables remember their holes.
    if isinstance(tables, Imputations):
        before = _match(original, _stack([tables.data], original.index))
        if before is not None and np.isnan(before).any():
            return
    raise Mistake(
        f"The {holes} holes in {name} are the same in all {len(tables)} tables. A fill removes "
        "holes, and so does a comparison with ==. Keep them, and draw 20 tables."
    )


def _require_weight(bmi: Floats, survey: pd.DataFrame) -> None:
    helped = (survey["bmi"].isna() & survey["weight"].notna()).to_numpy()
    mean_draws = bmi[:, helped].mean(axis=0)
    if np.corrcoef(mean_draws, survey["weight"][helped])[0, 1] < FOLLOWS_WEIGHT:
        raise Mistake("Keep weight in the table that you impute, so that it helps to fill BMI.")


def _require_analysis(result: Pooled, completed: dict[str, Floats]) -> None:
    """Refuse a result unless it holds BMI's coefficient from the stated model of each table."""
    if any("weight" in name for name in result.names):
        raise Mistake("Weight is auxiliary: keep it in the table, but out of the formula.")
    slopes, variance = _refit(completed)
    for at, estimates in enumerate(result.estimates.T):
        for units in UNITS:
            if np.allclose(estimates, units * slopes, rtol=SAME_FIT, atol=0):
                require_variance(result.within[at, at], units**2 * variance)
                return
            if np.allclose(estimates, -units * slopes, rtol=SAME_FIT, atol=0):
                raise Mistake("That models the odds of no diabetes. Code yes as 1.")
            if np.allclose(estimates, np.exp(units * slopes), rtol=SAME_FIT, atol=0):
                raise Mistake("That averages the odds ratios themselves. Pool their logs.")
    raise Mistake(
        "The draws are sound, but the fits are not the ones asked for. Fit a logistic regression "
        '(sm.Logit) of "yes" on an intercept, age, BMI and income, and nothing else, to each table.'
    )


def _refit(completed: dict[str, Floats]) -> tuple[Floats, float]:
    """BMI's coefficient in each table, and its mean variance."""
    slopes = []
    variances = []
    for number, outcome in enumerate(completed["diabetes"]):
        design = pd.DataFrame({name: completed[name][number] for name in PREDICTORS})
        fitted = Logit(outcome.round(), design.assign(const=1)).fit(disp=False)
        slopes.append(fitted.params["bmi"])
        variances.append(fitted.bse["bmi"] ** 2)
    return np.array(slopes), float(np.mean(variances))
