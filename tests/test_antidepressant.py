"""The real trial, against statsmodels' plain fits and R's rbmi 1.6."""

import pytest
import statsmodels.api as sm

import imputelab as il

# Three Monte Carlo errors at m = 500, and rounding.
NEAR = 0.065


@pytest.fixture(scope="module")
def wide():
    visits = il.load_antidepressant()
    visits["drug"] = (visits["arm"] == "drug").astype(int)
    table = visits.pivot(index=["patient", "drug", "baseline"], columns="week", values="score")
    return table.add_prefix("week").reset_index(["drug", "baseline"])


@pytest.fixture(scope="module")
def under_mar(wide):
    return [table["week6"] for table in il.impute(wide, m=500, method="normal", seed=2)]


def analyse(scores, wide):
    return sm.OLS(scores, wide[["drug", "baseline"]].assign(const=1), missing="drop").fit()


def pooled(completed, wide):
    return il.pool(analyse(scores, wide) for scores in completed).summary().loc["drug"]


def test_the_trial_has_its_published_patients_and_holes(wide):
    assert len(il.load_antidepressant()) == 608
    by_arm = wide["week6"].isna().groupby(wide["drug"])
    assert by_arm.size().tolist() == [88, 84] and by_arm.sum().tolist() == [23, 20]
    holes = wide.isna()
    assert (holes != holes.cummax(axis=1)).any(axis=1).sum() == 1


def test_deletion_and_forward_fill(wide):
    for table, expected in [
        (wide, [-2.657, 1.174, 0.025]),
        (wide.ffill(axis=1), [-2.514, 1.046, 0.017]),
    ]:
        fit = analyse(table["week6"], wide)
        found = [fit.params["drug"], fit.bse["drug"], fit.pvalues["drug"]]
        assert found == pytest.approx(expected, abs=5e-4)


def test_under_mar_the_drug_works(wide, under_mar):
    effect = pooled(under_mar, wide)
    assert effect["estimate"] == pytest.approx(-2.79, abs=NEAR)
    assert effect["std_error"] == pytest.approx(1.13, abs=0.025)
    assert effect["p_value"] == pytest.approx(0.015, abs=0.004)


def test_jump_to_reference_agrees_with_rbmi(wide, under_mar):
    stopped = wide["week6"].isna() & (wide["drug"] == 1)
    effect = pooled((y - analyse(y, wide).params["drug"] * stopped for y in under_mar), wide)
    assert effect["estimate"] == pytest.approx(-2.126, abs=NEAR)
    assert effect["std_error"] == pytest.approx(1.123, abs=0.025)
    assert effect["p_value"] == pytest.approx(0.058, abs=0.008)
