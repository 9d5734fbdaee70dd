"""Each kind of draw against its closed form or against statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.imputation.mice import MICE, MICEData

import imputelab as il
from imputelab.chains import Chain
from imputelab.columns import read_table
from imputelab.draws import Multinomial, match
from imputelab.skew import Shape
from imputelab.slicing import slice_draw


def test_normal_draws_follow_the_predictive_t_distribution(rng):
    x = np.append(rng.normal(size=8), 3)
    y = np.append(x[:8] + rng.normal(size=8), np.nan)
    draws = il.impute(pd.DataFrame({"x": x, "y": y}), m=5000, seed=1).draws["y"][:, 0]
    prediction = sm.OLS(y[:8], sm.add_constant(x[:8])).fit().get_prediction([1, 3])
    exact = stats.t(6, prediction.predicted_mean[0], prediction.se_obs[0])
    assert stats.kstest(draws, exact.cdf).pvalue > 0.01


def test_five_donors_are_equally_likely():
    data = pd.DataFrame({"x": [1, 2, 3, 4, 5, 0.5], "y": [10, 21, 29, 41, 50, None]})
    draws = il.impute(data, m=3000, method="pmm", seed=1).draws["y"].ravel()
    shares = pd.Series(draws).value_counts(normalize=True).sort_index()
    assert shares.index.tolist() == [10, 21, 29, 41, 50]
    np.testing.assert_allclose(shares, 0.2, atol=0.03)


def test_matching_uses_exactly_the_five_nearest(rng):
    donors = rng.normal(size=60)
    for score in [-5, -0.3, 0.01, 1.2, 5]:
        chosen = match(donors, np.full(300, score), rng)
        assert set(chosen) == set(np.abs(donors - score).argsort()[:5])


def test_ties_are_broken_afresh_for_each_hole(rng):
    data = pd.DataFrame({"g": rng.choice(["a", "b"], 2000), "y": rng.normal(size=2000)})
    data["y"] += 2 * (data["g"] == "b")
    data = il.make_holes(data.sort_values("y"), "y", share=0.5, seed=1)
    table = il.impute(data, m=1, method="pmm", seed=1)[0][data["y"].isna()]
    assert table["y"].nunique() > 500
    gap = table.groupby("g")["y"].mean() - data.groupby("g")["y"].mean()
    assert gap.abs().max() < 0.15


def test_multinomial_draws_match_the_maximum_likelihood_fit(rng):
    x = sm.add_constant(rng.normal(size=(3000, 2)))
    scores = x @ np.array([[0, 0.3, -0.5], [0, 1, 0.2], [0, -0.4, 0.8]])
    codes = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    exact, model = sm.MNLogit(codes, x).fit(disp=False), Multinomial(3, 3)
    draws = np.array([model.draw(x, codes, rng) for _ in range(600)])
    np.testing.assert_allclose(draws.mean(axis=0), exact.params.T, atol=0.01)
    np.testing.assert_allclose(draws.std(axis=0), exact.bse.T, rtol=0.12)


def test_slice_sampler_keeps_its_target(rng):
    target = stats.gamma(2)
    values = np.full(4000, 10.0)
    for _ in range(15):
        values = slice_draw(lambda v, _: target.logpdf(v), values, (-5, 40), rng)
    assert stats.kstest(values, target.cdf).pvalue > 0.01


@pytest.mark.parametrize("shape", [Shape(), Shape(0.3, 0.01), Shape(-0.2, 0.5), Shape(1e-9, 0.3)])
def test_straightening_can_be_undone(shape):
    x = np.linspace(-2, 2, 9)
    np.testing.assert_allclose(shape.restore(shape.straighten(x)), x, atol=1e-9)


def test_cross_products_stay_up_to_date(holed, rng):
    holed.loc[::7, "g"] = None
    chain = Chain(read_table(holed), {"x": "normal", "y": "pmm", "g": "logistic"})
    for _ in chain.run(30, rng):
        np.testing.assert_allclose(chain.cross, chain.matrix.T @ chain.matrix, atol=1e-9)


def test_agrees_with_statsmodels_mice_where_donors_are_plentiful(holed):
    numeric = holed.drop(columns="g")
    theirs = MICE("y ~ x + z", sm.OLS, MICEData(numeric, k_pmm=5, rng=1), n_skip=1).fit(5, 40)
    for formula in (None, "y ~ x + z"):
        ours = il.impute(numeric, 40, formula, method="pmm", seed=1).fit("y ~ x + z").summary()
        assert (abs(ours["estimate"] - theirs.params) < 0.5 * ours["std_error"]).all()
        np.testing.assert_allclose(ours["std_error"], theirs.bse, rtol=0.2)


@pytest.mark.parametrize(
    "method, in_r", [("pmm", [-0.053, 1.094, 1.098]), ("normal", [-0.036, 1.114, 1.138])]
)
def test_chained_equations_agree_with_r(holed, method, in_r):
    """R's estimates are from mice 3.19.0 on the same table, with m = 100."""
    result = il.impute(holed.drop(columns="g"), 100, method=method, seed=1).fit("y ~ x + z")
    assert (abs(result.summary()["estimate"] - in_r) < 3 * 2**0.5 * result.mc_error).all()


def test_many_normal_draws_approach_deletion():
    observed = il.load_r_imputations()[0]
    row = il.fit("y ~ x", observed, m=1000, seed=1).summary().loc["x"]
    assert [row.estimate, row.std_error] == pytest.approx([1.4733, 0.0649], abs=0.004)


def test_skewed_columns_missing_together_do_not_run_away():
    tables = il.impute(il.load_nhanes()[["age", "weight", "bmi", "sbp"]], 20, "sbp ~ bmi", seed=1)
    assert tables.draws["bmi"].max() < 120
    assert tables.diagnostics()["r_hat"].max() < 1.2
