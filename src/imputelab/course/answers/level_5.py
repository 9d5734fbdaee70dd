"""Level 5: Mastery."""

from functools import cache
from math import erf, exp, nan, sqrt
from typing import Any

import pandas as pd
lazy from scipy.optimize import brentq
lazy from statsmodels.regression.linear_model import OLS

from ..questions import Choice, Mistake, Question, Value
from .diabetes import ANALYSED, coded, log_odds_ratio, odds_ratio
from .results import effect, pooled
from .tables import memory_trial, trial

LAST_VISIT_VARIANCE = 16  # the start and each of three falls add 4
USE_EVERY_VISIT = (
    "The draws need the arm, and visit 1, which says who left. "
    "The analysis is of visit 3, and does not adjust for visit 1 or 2."
)


def _coverage(shrinkage: float) -> float:
    """The coverage of a normal 95% interval that is too short by this factor."""
    return erf(1.96 * shrinkage / sqrt(2))


def _tipping_point(reach: float, everyone: bool = False) -> float:
    """The shift that puts the effect `reach` standard errors above zero, as m grows without end."""
    arms = trial().groupby("treated")["gain"]
    rows, seen = arms.size()[1], arms.count()
    moved = 1 if everyone else 1 - seen[1] / rows
    difference = arms.mean().diff()[1]
    variance = (arms.var() * seen).sum() / seen.sum() * (1 / seen).sum()

    def margin(shift: float) -> float:
        spread = shift**2 * moved * (1 - moved) / rows  # shifting some of an arm scatters it
        return difference + moved * shift - reach * sqrt(variance + spread)

    return brentq(margin, -20, 0)


def _analysed(borderline: float = 0) -> pd.DataFrame:
    return coded(borderline)[list(ANALYSED)]


def _incomplete(table: pd.DataFrame) -> int:
    return len(table) - len(table.dropna())


def _effect_at_last_visit(result: Any) -> float:
    rows = len(memory_trial())
    result = pooled(result, rows)
    if {"visit1", "visit2"}.intersection(result.names):
        raise Mistake(
            "Adjusting for a later visit removes part of the drug's effect. "
            "Keep those visits in the table, but out of the formula."
        )
    variance = LAST_VISIT_VARIANCE * 4 / rows  # of a difference of two means, each of half the rows
    return effect(result, "the treatment", {"visit0"}, _memory_effects()["imputation"], variance)


@cache
def _memory_effects() -> dict[str, float]:
    """Each method's estimate. With one time of leaving, imputation tends to a regression's fill."""
    wide = memory_trial()
    from_visit_1 = OLS.from_formula("visit3 ~ treated + visit1", wide).fit().predict(wide)
    last = {"imputation": wide["visit3"].fillna(from_visit_1), "deletion": wide["visit3"]}
    return {name: v.groupby(wide["treated"]).mean().diff()[1] for name, v in last.items()}


QUESTIONS: dict[str, Question] = {
    "L5.1": Value(
        "With divisor n - 1, by what factor does filling multiply the variance in L2.1?",
        (4 - 1) / (5 - 1),
        {"That is the factor for divisor n.": 4 / 5, "That is upside down.": 4 / 3},
        hint="The sum of squares stays the same. Compare its divisor before and after.",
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
        "What coverage do you find?",
        _coverage(1 / 2),
        {
            "That interval is wide enough. Fill with the observed mean, not with 0, and divide "
            "the filled column's standard deviation by the root of 200.": 0.96,
            "Filling shrinks the standard deviation and raises the row count. Use both.": (
                _coverage(1 / sqrt(2))
            ),
            "Either you counted the misses, or your interval lacks its 1.96.": 0.355,
        },
        tolerance=0.06,  # four Monte Carlo errors of 1,000 samples
        share=True,
        hint="Take the mean and its standard error from all 200 cells, in 1,000 samples or more.",
    ),
    "L5.4": Value(
        "At what shift, to the nearest 0.1, does the interval first reach zero?",
        lambda: _tipping_point(1.97),
        {
            "The size is right, but lower gains need a negative shift.": lambda: (
                -_tipping_point(1.97)
            ),
            "There the estimate reaches zero. The interval gets there sooner.": lambda: (
                _tipping_point(0)
            ),
            "That shifts every treated patient. Shift only the imputed gains.": lambda: (
                _tipping_point(1.97, everyone=True)
            ),
        },
        tolerance=0.35,
        hint="Impute once, then try negative shifts in small steps and watch the lower end.",
    ),
    "L5.5a": Value(
        "How many adults would deletion leave out of this regression?",
        lambda: _incomplete(_analysed()),
        {
            "Weight is not in the regression, so its holes cost no rows.": lambda: _incomplete(
                coded()
            ),
            "That counts holes. Some adults have two.": lambda: _analysed().isna().sum().sum(),
            'A "borderline" answer counts as no, not as a hole.': lambda: _incomplete(
                _analysed(nan)
            ),
        },
        tolerance=0,
        hint="Count the rows that have a hole in any of the regression's four columns.",
    ),
    "L5.5b": Value(
        "The pooled result, the odds ratio for 5 more units of BMI, and the completed tables.",
        lambda: exp(5 * log_odds_ratio()),
        {
            "That is for one unit.": lambda: exp(log_odds_ratio()),
            "That is the log odds ratio. Exponentiate it.": lambda: 5 * log_odds_ratio(),
            "Multiply by 5 before you exponentiate.": lambda: 5 * exp(log_odds_ratio()),
        },
        tolerance=0.02,
        hint="BMI's coefficient is the log of the odds ratio for one unit.",
        read=odds_ratio,
    ),
    # Those who leave are spared the last two visits' fall.
    "L5.6a": Value(
        "What effect at visit 3, treated minus control, do you expect from forward fill?",
        (-9 + 0.5 * 6) - (-6 + 0.1 * 4),
        {
            "That is the true effect. A value that is carried forward stops falling.": -9 + 6,
            "Some controls leave too, and stop falling.": (-9 + 0.5 * 6) - -6,
            "That is control minus treated.": (-6 + 0.1 * 4) - (-9 + 0.5 * 6),
            "That is the bias. Add the true effect to it.": 0.5 * 6 - 0.1 * 4,
        },
        tolerance=0.04,
        hint="In each arm, take the whole fall and give back what the leavers are spared.",
    ),
    "L5.6b": Value(
        "The pooled result for the effect at visit 3.",
        lambda: _memory_effects()["imputation"],
        {
            f"That is near what the completers give. {USE_EVERY_VISIT}": lambda: _memory_effects()[
                "deletion"
            ]
        },
        tolerance=0.25,
        hint=USE_EVERY_VISIT,
        read=_effect_at_last_visit,
    ),
}
