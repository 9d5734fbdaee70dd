import os

import numpy as np
import pandas as pd
import pytest
from solving import FULL, METHODS, SECRET, clean, least_squares, regression_imputation, solve

from imputelab.course.homework import MARKS, Trial
from imputelab.course.homework.marking import TOLERANCE, likelihood

TABLES = int(os.environ.get("HOMEWORK_TABLES", 3))


@pytest.fixture(scope="module")
def trial():
    return Trial("ann", SECRET)


@pytest.fixture(scope="module")
def many():
    """For 100 students: the truth, the likelihood's answer and deletion's."""
    trials = (Trial(str(number), SECRET) for number in range(100))
    rows = [(t.truth, *likelihood(t.observed), least_squares(t.observed)[0]) for t in trials]
    return pd.DataFrame(rows, columns=["truth", "best", "error", "deletion"])


@pytest.mark.parametrize("name", METHODS)
def test_each_method_earns_what_it_deserves(name):
    method, deserved = METHODS[name]
    trials = (Trial(f"s{number}", SECRET) for number in range(TABLES))
    earned = [sum(trial.mark(solve(trial, method))[0].values()) for trial in trials]
    assert earned == [MARKS["holes"] + MARKS["deletion"] + deserved] * TABLES


def test_with_no_holes_the_likelihood_is_least_squares(trial):
    estimate, low, high = least_squares(trial.complete)
    best, error = likelihood(trial.complete)
    assert best == pytest.approx(estimate)
    assert error == pytest.approx((high - low) / 3.92, rel=0.002)


def test_with_holes_the_likelihood_has_the_right_estimate_and_error(trial, many):
    assert likelihood(trial.observed)[0] == pytest.approx(regression_imputation(trial.observed)[0])
    z = (many["best"] - many["truth"]) / many["error"]
    assert abs(z.mean()) < 3 / np.sqrt(len(z))
    assert abs(z.std() - 1) < 3 / np.sqrt(2 * len(z))


def test_subtracting_3_from_deletion_misses_on_most_tables(many):
    near = (many["deletion"] - 3 - many["best"]).abs() <= TOLERANCE * many["error"]
    assert near.mean() < 0.5


def test_deletion_moved_earns_nothing_even_where_its_bias_is_always_3():
    trial = Trial("ann", "a secret of the plain kind")
    marks, remarks = trial.mark(solve(trial, METHODS["deletion minus 3"][0]))
    assert marks["estimate"] == marks["interval"] == 0 and "moved" in remarks[0]


def test_an_interval_that_misses_by_chance_loses_nothing():
    for number in range(300):
        trial = Trial(str(number), SECRET)
        answers = solve(trial)
        if not answers["ci_low"] < trial.truth < answers["ci_high"]:
            assert sum(trial.mark(answers)[0].values()) == FULL
            return
    pytest.fail("No interval missed.")


@pytest.mark.parametrize(
    "stretch, mark, remark",
    [(0.91, 0, "too narrow"), (0.93, 2, "too few"), (3.1, 0, "wide"), (-1.2, 0, "surround")],
)
def test_the_width_is_judged_against_the_likelihoods(trial, stretch, mark, remark):
    answers = solve(trial)
    reach = stretch * 1.96 * likelihood(trial.observed)[1]
    interval = {"ci_low": answers["estimate"] - reach, "ci_high": answers["estimate"] + reach}
    marks, remarks = trial.mark(answers | interval)
    assert marks["interval"] == mark and remark in remarks[0]


@pytest.mark.parametrize("value", [None, "NA", [1, 2], {}, True, float("inf"), 10**400])
def test_a_bad_number_costs_its_own_mark_only(trial, value):
    marks, remarks = trial.mark(solve(trial) | {"deletion": value})
    assert marks == MARKS | {"deletion": 0} and remarks == ["No number for deletion."]


def test_the_truth_needs_both_the_secret_and_the_identifier():
    pairs = [("ann", SECRET), ("Ann", SECRET), ("ann", SECRET + "!"), ("7", SECRET), ("07", SECRET)]
    assert len({Trial(*pair).truth for pair in pairs}) == len(pairs)


def test_cleaning_gives_the_table_that_is_marked(trial):
    pd.testing.assert_frame_equal(clean(trial.csv), trial.observed, check_dtype=False)
