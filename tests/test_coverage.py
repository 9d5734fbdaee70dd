"""A quick part of `make validate`, and the simulation tools themselves."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
import table_3_1
from designs import STANDARD
from hard_designs import HARD
from scipy import stats

import imputelab as il
from imputelab.course.treatments import treat
from imputelab.sampler.families.means import DrawnMean, Line
from imputelab.sampler.numerics.least_squares import LeastSquares

DESIGNS = STANDARD | HARD
QUICK = {
    "section 8.4": 300,
    "30 rows": 300,
    "interaction, holes in y": 100,
    "skewed mean": 100,
    "curve where there are no donors": 100,
    "skewed helper column": 100,
    "root of a count": 100,
    "interaction, holes in x": 100,
    "binary predictor": 100,
    "logistic": 100,
    "count outcome": 100,
    "a rating with unequal noise": 300,
}


@pytest.mark.parametrize("name, samples", QUICK.items())
def test_default_fit_is_unbiased_and_covers(name, samples):
    design = DESIGNS[name]
    row = il.score(il.simulate(design.ours, samples, 1, workers=1), design.targets[0].truth).iloc[0]
    low, high = stats.binom.interval(0.998, samples, 0.95)
    assert low <= round(row.coverage * samples) <= high
    assert abs(row.bias) < 3.5 * row.bias_mc


def test_that_check_fails_draws_that_ignore_the_parameters_uncertainty(monkeypatch):
    monkeypatch.setattr(Line, "draw", line_at_its_estimate)
    with pytest.raises(AssertionError):
        test_default_fit_is_unbiased_and_covers("section 8.4", QUICK["section 8.4"])


def line_at_its_estimate(self, x, y, weights, last, rng):
    fit = LeastSquares.fit(x, y)
    return DrawnMean(fit.estimate, fit.residuals, None)


def test_van_buuren_table_3_1():
    scores = il.score(il.simulate(table_3_1.experiment, 1500, 1, workers=1), table_3_1.SLOPE)
    for method, (coverage, width) in table_3_1.PUBLISHED.items():
        row = scores.loc[method]
        assert abs(row.coverage - coverage) < 3.5 * row.coverage_mc
        assert row.width == pytest.approx(width, rel=0.04)


def test_workers_do_not_change_the_result():
    def experiment(rng):
        return {"normal": treat(il.example_data(seed=rng)[1], "normal draws", rng).slope}

    alone, shared = (il.simulate(experiment, 45, seed=1, workers=w) for w in (1, 2))
    pd.testing.assert_frame_equal(alone, shared, check_exact=True)
    assert alone["estimate"].nunique() == 45


def test_score_by_hand():
    runs = pd.DataFrame({"method": "a", "estimate": [1, 3], "ci_low": [0, 2], "ci_high": [2, 6]})
    assert il.score(runs, 1).loc["a"].tolist() == pytest.approx([1, 1, 3, 0.5, 0.125**0.5])
    with pytest.raises(ValueError, match="no answer"):
        il.score(runs.replace(3, np.nan), 1)
    with pytest.raises(ValueError, match="must return"):
        il.simulate(lambda rng: 1.0, 2, workers=1)


@pytest.mark.parametrize(
    "method", ["deletion", "mean imputation", "regression imputation", "normal draws"]
)
def test_array_treatments_equal_the_library_calls(method):
    observed = il.example_data()[1]
    fills = {
        "mean imputation": observed["y"].mean(),
        "regression imputation": smf.ols("y ~ x", observed).fit().predict(observed),
    }
    treated = treat(observed, method, np.random.default_rng(1))
    for formula, interval in [("y ~ x", treated.slope), ("y ~ 1", treated.mean)]:
        if method == "normal draws":
            summary = il.impute(observed, 5, method="normal", seed=1).fit(formula).summary()
            expected = summary.iloc[-1][["estimate", "ci_low", "ci_high"]]
        else:
            fit = smf.ols(formula, observed.fillna({"y": fills.get(method, np.nan)})).fit()
            expected = [fit.params.iloc[-1], *fit.conf_int().iloc[-1]]
        np.testing.assert_allclose(interval, expected)
