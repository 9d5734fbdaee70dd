"""Normal draws and matching, against closed forms, statsmodels and R."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.imputation.mice import MICE, MICEData

import imputelab as il
from imputelab.sampler.families.matching import match


def test_normal_draws_follow_the_predictive_t_distribution(rng):
    x = np.append(rng.normal(size=8), 3)
    y = np.append(x[:8] + rng.normal(size=8), np.nan)
    draws = il.impute(pd.DataFrame({"x": x, "y": y}), m=5000, method="normal", seed=1).draws["y"][
        :, 0
    ]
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


@pytest.mark.parametrize("method", [None, "normal"])
def test_many_draws_approach_deletion(method):
    observed = il.load_r_imputations()[0]
    row = il.fit("y ~ x", observed, m=1000, method=method, seed=1).summary().loc["x"]
    assert [row.estimate, row.std_error] == pytest.approx([1.4733, 0.0649], abs=0.004)
