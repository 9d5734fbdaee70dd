"""Level 5: Mastery."""

from functools import cache
from math import erf, exp, sqrt

import numpy as np
import pandas as pd
from statsmodels.discrete.discrete_model import Logit

from ...datasets import load_nhanes
from ...workflow import fit, impute
from ..questions import Choice, Question, Value


def _coverage(shrinkage: float) -> float:
    """The coverage of a normal 95% interval that is too short by this factor."""
    return erf(1.96 * shrinkage / sqrt(2))


@cache
def _log_odds_per_unit_of_bmi() -> float:
    survey = load_nhanes()[["diabetes", "age", "bmi", "income", "weight"]]
    survey["diabetes"] = survey["diabetes"].map({"yes": 1, "no": 0, "borderline": 0})
    summary: pd.DataFrame = fit("diabetes ~ age + bmi + income", survey, Logit, 5, seed=0).summary()
    return summary.loc["bmi", "estimate"]


def trial() -> pd.DataFrame:
    """A simulated trial of 400 patients, in which some of the treated dropped out."""
    rng = np.random.default_rng(0)
    treated = np.repeat([0, 1], 200)
    gain = rng.normal(2 * treated, 4)
    dropped_out = (treated == 1) & (rng.random(400) < 0.3)
    return pd.DataFrame({"treated": treated, "gain": np.where(dropped_out, np.nan, gain)})


@cache
def _shifted_effects() -> pd.DataFrame:
    tables = impute(trial(), 100, seed=0)
    shifts = range(-12, 1, 2)
    rows = [tables.shift({"gain": s}).fit("gain ~ treated").summary().iloc[1] for s in shifts]
    return pd.DataFrame(rows, shifts)


def _tipping_point(column: str) -> float:
    return float(np.interp(0, _shifted_effects()[column], _shifted_effects().index))


QUESTIONS: dict[str, Question] = {
    "L5.1": Value(
        "With divisor n - 1, by what factor does filling multiply the variance in L2.1?",
        (4 - 1) / (5 - 1),
        {"That is the factor for divisor n.": 4 / 5, "That is upside down.": 4 / 3},
    ),
    "L5.2": Choice(
        "What does KNNImputer return, at its defaults?",
        "The table without the weight column",
        {
            "Nothing: it raises an error": "That would be the safest, but it raises none.",
            "The table with the holes still there": "Its output never holds NaN.",
            "The table without the weight column": "The column is dropped, in silence.",
            "The table with zeros for weight": "Only with keep_empty_features=True.",
        },
    ),
    # With half the rows filled, the reported standard error is half the true one.
    "L5.3": Value(
        "What coverage do you find? Give a fraction, or a percentage with its % sign.",
        _coverage(1 / 2),
        {
            "That is the promise. Did you fit the filled table, or only its complete rows?": 0.95,
            "Filling shrinks the standard deviation as well as raising the row count.": _coverage(
                1 / sqrt(2)
            ),
        },
        tolerance=0.05,
        hint="Use at least 1,000 samples.",
    ),
    "L5.4": Value(
        "At what shift, to the nearest 0.1, does the interval first reach zero?",
        lambda: _tipping_point("ci_low"),
        {
            "There the estimate reaches zero. The interval gets there sooner.": lambda: (
                _tipping_point("estimate")
            )
        },
        tolerance=0.35,
        hint="The shift is negative, and applies to the treated patients' draws alone.",
    ),
    "L5.5": Value(
        "What is the odds ratio for 5 more units of BMI, to two decimals?",
        lambda: exp(5 * _log_odds_per_unit_of_bmi()),
        {
            "That is for one unit.": lambda: exp(_log_odds_per_unit_of_bmi()),
            "That is the log odds ratio. Exponentiate it.": lambda: 5 * _log_odds_per_unit_of_bmi(),
            "Multiply by 5 before you exponentiate.": lambda: 5 * exp(_log_odds_per_unit_of_bmi()),
        },
        tolerance=0.02,
        hint="Use model=sm.Logit, and count 'borderline' as no.",
    ),
}
