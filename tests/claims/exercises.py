"""After Run All, each starter is untouched, and each solution passes and bears out its text.

tests/ladder runs this, and gives it LABELS: the exercise of each solution cell, in order.
"""

import numpy as np
from pytest import approx

from imputelab.course.exercises import VERDICTS
from imputelab.course.solutions import SOLVED

assert {verdict for _, verdict in VERDICTS} <= {"Not attempted.", "Correct."}, VERDICTS
assert set(dict(VERDICTS).values()) == {"Correct."}, VERDICTS

# The variables of each solution on this page, by its exercise's label.
solutions = dict(zip(LABELS, SOLVED, strict=True))

if sensor := solutions.get("L1.1"):
    assert sensor["logged"].mean() == approx(sensor["heat"].mean(), abs=0.02)

if salary := solutions.get("L1.2"):
    assert salary["told"].mean() < 0.9 * salary["income"].mean()

if scan := solutions.get("L1.3"):
    with_age, without = scan["means"]
    assert with_age == approx(scan["density"].mean(), abs=1)
    assert without < scan["density"].mean() - 4

if test := solutions.get("L1.4"):
    assert test["test"].pvalues["age"] < 0.001

if line := solutions.get("L2.6"):
    assert line["after"].params["hours"] == approx(line["before"].params["hours"]) == 4.4
    assert line["after"].bse["hours"] < line["before"].bse["hours"]

if neighbours := solutions.get("L3.2"):
    assert neighbours["scaled"][0, 2] == approx(57.5)

if deletion := solutions.get("L3.3"):
    first, second, third = deletion["slopes"].values()
    assert [first, second] == approx([1, 1], abs=0.02) and third < 0.95

if traces := solutions.get("L3.4"):
    assert traces["r_hats"]["A"] < 1.25 and traces["r_hats"]["B"] > 2

if count := solutions.get("L3.5"):
    assert count["errors"] == approx({9: 0.2, 36: 0.1, 144: 0.05}, rel=0.03)

if weighting := solutions.get("L3.6"):
    assert weighting["people"]["hours"].mean() == approx(33.4, abs=0.05)

if loans := solutions.get("L4.1"):
    error = loans["found"] - loans["found"].loc["no holes"]
    assert loans["skipped"].mean() == approx(0.35, abs=0.02)
    assert (error.loc[["deletion", "mean imputation"], "mean"] > 3).all()
    assert abs(error.loc["normal draws", "mean"]) < 0.5
    assert (error.loc[["deletion", "normal draws"]].iloc[:, 1:].abs() < 0.02).all(axis=None)
    assert error.loc["mean imputation", "age"] > 0.05
    assert error.loc["mean imputation", "income"] < -0.05

if split := solutions.get("L4.2"):
    assert split["right"][1, 0] != split["leaky"][1, 0]

if "L4.3" in solutions:
    assert auc > 0.9

if outcome := solutions.get("L4.4"):
    assert outcome["with_y"] == approx(2, abs=0.05)

if interaction := solutions.get("L4.5"):
    deleted = smf.ols(interaction["formula"], interaction["study"]).fit()
    assert deleted.params["dose:group"] == approx(2, abs=0.1)

if odds := solutions.get("L4.6"):
    assert (odds["logs"] > 1.96 * np.sqrt(odds["variances"])).sum() == 4
    assert odds["low"] < 1 < odds["odds_ratio"] < odds["fits"]["odds_ratio"].mean()
    assert odds["logs"].var() > odds["variances"].mean() and odds["pooled"]["df"] < 12

if tipping := solutions.get("L5.4"):
    effects = tipping["effects"]
    point = tipping["tipping_point"]
    assert -point == approx(effects.loc[0, "estimate"], rel=0.25)
    assert np.interp(point, effects.index, effects["estimate"]) > 0.5

if survey := solutions.get("L5.5"):
    assert survey["result"].imputations.diagnostics().loc["diabetes", "method"] == "logistic"

if dropout := solutions.get("L5.6"):
    carried, deleted, drawn = dropout["effects"].values()
    assert carried == approx(-0.4, abs=0.25) and deleted > -2.5 and drawn == approx(-3, abs=0.3)
