"""The default draws keep a column's form, and use the predictors that help."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.miscmodels.ordinal_model import OrderedModel

import imputelab as il
from imputelab.sampler.run import CHECKPOINTS

both_routes = pytest.mark.parametrize("formula", [None, "y ~ v"])
SHAPES = {
    "rating": lambda z: (3 + z).round().clip(1, 5),
    "half of it zeros": lambda z: np.exp(z).round(2) * (z > 0),
    "capped at 5": lambda z: (4 + 1.5 * z).round(2).clip(0.01, 5),
    "count": lambda z: np.floor(np.exp(1 + z)),
    "even numbers": lambda z: 2 * (60 + 3 * z).round(),
    "heaped at 40": lambda z: np.where(abs(z) < 0.5, 40, (40 + 9 * z).round()),
    "positive and skewed": np.exp,
}


@both_routes
@pytest.mark.parametrize("shape", SHAPES)
def test_draws_have_the_distribution_of_what_was_hidden(shape, formula, rng):
    a, e, f = rng.normal(size=(3, 2000))
    v = SHAPES[shape](0.6 * a + 0.8 * e)
    data = pd.DataFrame({"a": a, "v": v, "y": v / v.std() + 2 * f})
    holed = il.make_holes(data, "v", "MAR", 0.3, "a", seed=1)
    draws = il.impute(holed, 5, formula, seed=1).draws["v"]
    assert stats.ks_2samp(draws.ravel(), v[holed["v"].isna()]).statistic < 0.08
    assert draws.min() >= 0
    assert (draws % 1).any() == (v % 1).any()
    if shape in ("rating", "capped at 5"):
        assert draws.max() == 5
    if shape == "even numbers":
        assert (draws % 2 == 0).mean() > 0.99


def test_draws_extrapolate_where_there_are_no_donors(rng):
    x = rng.normal(size=500)
    data = pd.DataFrame({"x": x, "y": np.where(x > 1, np.nan, 2 * x + 0.3 * rng.normal(size=500))})
    draws = il.impute(data, 20, seed=1).draws["y"].mean(axis=0)
    assert draws.max() > data["y"].max() + 1
    np.testing.assert_allclose(draws, 2 * x[x > 1], atol=0.35)


def test_the_learned_scale_of_a_rating_is_the_ordered_probit_fit(rng):
    a, e = rng.normal(size=(2, 3000))
    codes = np.digitize(a + e, [-2, -0.3, 0, 1.5])
    rating = np.append(codes[:-100], [np.nan] * 100)
    data = pd.DataFrame({"a": a, "v": rating, "y": rng.normal(size=3000)})
    tables = il.impute(data, 20, "y ~ v + a", seed=1)
    fit = OrderedModel(codes[:-100], a[:-100, None]).fit(method="bfgs", disp=False)
    cuts = fit.model.transform_threshold_params(fit.params)[1:-1]
    middles = (cuts[1:] + cuts[:-1]) / 2 - cuts[0]
    np.testing.assert_allclose(tables.scales["v"].iloc[1:4], middles, atol=0.02)


@pytest.mark.parametrize("seed", range(12, 20))
def test_a_lone_high_count_is_no_obstacle(seed):
    rng = np.random.default_rng(seed)
    x, e = rng.normal(size=(2, 300))
    data = pd.DataFrame({"x": x, "v": rng.poisson(np.exp(0.5 * x + e))})
    draws = il.impute(il.make_holes(data, "v", share=0.4, seed=rng), 5, seed=1).draws["v"]
    assert 0.5 < draws.mean() / data["v"].mean() < 2


@both_routes
def test_a_curve_comes_in_and_a_formula_leaves_noise_out(formula, rng):
    a, e, f, *noise = rng.normal(size=(43, 400))
    v = np.where(rng.random(400) < 0.3, np.nan, a**2 + 0.5 * e)
    data = pd.DataFrame({"a": a, "v": v, "copy": v / 10, "y": a**2 + 0.5 * e + f})
    data = data.join(pd.DataFrame(np.transpose(noise)).add_prefix("noise"))
    used = il.impute(data, 5, formula, seed=1).diagnostics().loc["v", "predictors"].split(", ")
    assert "a²" in used
    assert "copy" not in used
    noise_used = sum(name.startswith("noise") for name in used)
    # With no formula any column may be wanted later, so none is left out.
    assert noise_used <= 4 if formula else noise_used >= 40


def test_easy_tables_stop_early_and_slow_ones_run_on(holed, rng):
    assert il.impute(il.example_data()[1], seed=1).traces["y"].shape == (20, 1)
    assert il.impute(holed, seed=1).traces["y"].shape[1] <= CHECKPOINTS[2]
    (x, e, f), turn = rng.normal(size=(3, 2000)), rng.random(2000)
    a = 0.95 * x + 0.312 * f
    slow = pd.DataFrame(
        {"x": np.where(turn < 0.45, np.nan, x), "a": np.where(turn > 0.55, np.nan, a)}
    )
    result = il.fit("y ~ x + a", slow.assign(y=x + e), m=10, seed=1)
    assert result.imputations.traces["x"].shape[1] > CHECKPOINTS[2]
    row = result.summary().loc["x"]
    assert abs(row.estimate - 1) < 3 * row.std_error


def test_skewed_columns_missing_together_do_not_run_away():
    tables = il.impute(il.load_nhanes()[["age", "weight", "bmi", "sbp"]], 20, "sbp ~ bmi", seed=1)
    assert tables.draws["bmi"].max() < 120
    assert tables.diagnostics()["r_hat"].max() < 1.2


def test_incomplete_columns_that_determine_a_skewed_predictor_do_not_freeze_it(rng):
    wedding, years = 16 + rng.lognormal(1.5, 0.8, 300).round(), rng.integers(1, 40, 300)
    data = pd.DataFrame({"wedding": wedding, "years": years, "age": wedding + years})
    data["y"] = 0.2 * wedding + rng.normal(size=300)
    data.loc[:59, "wedding"] = data.loc[2:59, "age"] = data.loc[:1, "years"] = np.nan
    result = il.fit("y ~ wedding", data, m=10, seed=1)
    assert result.imputations.diagnostics().loc["wedding", "r_hat"] < 1.2
    row = result.summary().loc["wedding"]
    assert abs(row.estimate - 0.2) < 3 * row.std_error
