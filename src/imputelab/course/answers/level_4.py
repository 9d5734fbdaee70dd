"""Level 4: Synthesis."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ... import pool_estimates
from ..questions import Choice, Question, Value
from .results import effect, pooled
from .tables import dose_study, five_odds_ratios

AVERAGED = "That averages the odds ratios themselves. Pool their logs."
NOT_BACK = "That is still on the log scale. Exponentiate it."


def _interaction(result: Any) -> float:
    rows = len(dose_study())
    variance = 4 / rows  # of a difference of two slopes, each from half the rows, at unit noise
    return effect(pooled(result, rows), "the interaction", {"dose", "group"}, 2, variance)


def _ratios() -> pd.Series:
    return five_odds_ratios()["odds_ratio"]


def _logs() -> pd.Series:
    return np.log(_ratios())


def _interval(estimates: pd.Series, squared: bool = True) -> np.ndarray:
    errors = five_odds_ratios()["std_error"]
    summary = pool_estimates(estimates, errors**2 if squared else errors).summary()
    return summary[["estimate", "ci_low", "ci_high"]].to_numpy()[0]


def _normal_interval(with_between: bool) -> np.ndarray:
    logs = _logs()
    variance = (five_odds_ratios()["std_error"] ** 2).mean()
    if with_between:
        variance += (1 + 1 / len(logs)) * logs.var()
    return np.exp(logs.mean() + np.array([0, -1.96, 1.96]) * np.sqrt(variance))


QUESTIONS: dict[str, Question] = {
    "L4.1": Choice(
        "Which method gives an honest interval for the applicants' mean income?",
        "Multiple imputation using age",
        {
            "Deletion": "The rows that remain are too old, and so earn too much.",
            "Mean imputation": "It keeps deletion's biased mean, and shortens the interval.",
            "Nearest neighbours on age": "That mends the bias, but counts each guess as data.",
            "Multiple imputation using age": "Under MAR it mends both the bias and the interval.",
        },
    ),
    "L4.2": Choice(
        "Which mean should fill the holes in the test set?",
        "The training set's",
        {
            "The test set's": "In use, rows arrive one at a time, with no test set to average.",
            "The whole table's": "Then the test rows have helped to build the model.",
            "The training set's": "The fill is part of the model, and is learned with it.",
        },
    ),
    "L4.3a": Choice(
        "Which line inflates the score?",
        "Line 2",
        {
            "Line 1": "It is a leak, but the scale of a column says nothing about any outcome.",
            "Line 2": "It writes each row's outcome into that row's predictors.",
            "Line 3": "Cross-validation is sound. It is given data that are already spoiled.",
        },
    ),
    # Nothing predicts a coin. With 2,000 rows an AUC strays from 0.5 by about 0.015.
    "L4.3b": Value(
        "The AUC of the mended code.",
        0.5,
        {"The outcome is still reaching the fills.": 0.95},
        tolerance=0.07,
        hint="Fill without y, and score only rows that the trees were not fitted to.",
    ),
    "L4.4": Value(
        "What slope do you expect, to one decimal?",
        (1 - 0.3) * 2,
        {
            "That is the true slope. Deletion, mean imputation and draws that use y all find it "
            "here, but draws from x alone do not.": 2,
            "That is the part that is lost, not the part that is left.": 0.3 * 2,
        },
        tolerance=0.05,
        hint="In the imputed rows, x has its usual spread but no relation to y.",
    ),
    "L4.5a": Value(
        "What interaction do you expect from main-effects draws, to one decimal?",
        (1 - 0.4) * 2,
        {
            "That is the truth. The imputed rows have no interaction at all.": 2,
            "The observed rows still show the interaction.": 0,
            "That is the part that is lost, not the part that is left.": 0.4 * 2,
        },
        tolerance=0.07,
        hint="What is the interaction in the observed rows, and what is it in the imputed ones?",
    ),
    # The holes are MCAR, so deletion finds the same number. Only the result tells them apart.
    "L4.5b": Value(
        "The pooled result, from draws that keep the interaction.",
        2,
        {"That is what main-effects draws give. Tell the imputation the formula.": 1.2},
        also={"Yours takes the groups the other way round.": -2},
        tolerance=0.15,
        hint="The draws need the same formula as the analysis: response ~ dose * group.",
        read=_interaction,
    ),
    "L4.6a": Value(
        "What is the pooled odds ratio, to two decimals?",
        lambda: np.exp(_logs().mean()),
        {
            AVERAGED: lambda: _ratios().mean(),
            "That is the median. Rubin's rules take a mean, of the logs.": lambda: (
                _ratios().median()
            ),
            NOT_BACK: lambda: _logs().mean(),
        },
        tolerance=0.011,
        hint="Take logs, average them, and go back.",
    ),
    "L4.6b": Value(
        "The pooled odds ratio and the ends of its 95% interval.",
        lambda: np.exp(_interval(_logs())),
        {
            AVERAGED: lambda: _interval(_ratios()),
            NOT_BACK: lambda: _interval(_logs()),
            "Rubin's rules take variances. Square the standard errors.": lambda: np.exp(
                _interval(_logs(), squared=False)
            ),
            "That leaves out the variance between the tables.": partial(
                _normal_interval, with_between=False
            ),
            "With five tables that disagree, 1.96 is too small. Use the t quantile.": (
                partial(_normal_interval, with_between=True)
            ),
        },
        tolerance=0.03,
        hint="Find the estimate and both ends on the log scale, and exponentiate all three last.",
    ),
}
