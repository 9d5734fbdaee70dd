import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

import imputelab as il


@pytest.fixture
def mixed(reference):
    return [table for _, table in reference("mixed-imputations").groupby("imputation")]


def assert_matches(pooled, expected):
    names = {"(Intercept)": "Intercept", "gb": "g[T.b]", "gc": "g[T.c]"}
    expected = expected.set_index("term").rename(names)
    np.testing.assert_allclose(pooled.summary().loc[expected.index], expected, rtol=1e-8)


def test_section_8_4_matches_r(reference):
    pooled = il.pool(smf.ols("y ~ x", t).fit() for t in il.load_r_imputations()[1])
    assert_matches(pooled, reference("section-8-4-pooled"))


def test_linear_model_and_joint_test_match_r(mixed, reference):
    pooled = il.pool(smf.ols("v ~ u + g", t).fit() for t in mixed)
    assert_matches(pooled, reference("mixed-pooled-ols"))
    expected = [2.987205108, 2, 40.16569009, 0.06173689334]
    np.testing.assert_allclose(pooled.wald_test("g"), expected, rtol=1e-8)
    np.testing.assert_allclose(pooled.wald_test(["g[T.c]", "g[T.b]"]), expected, rtol=1e-8)


def test_logistic_model_matches_r(mixed, reference):
    pooled = il.pool(smf.logit("event ~ u + g", t).fit(disp=False) for t in mixed)
    assert_matches(pooled, reference("mixed-pooled-logit"))


@pytest.mark.parametrize("given, df, fmi", [(np.inf, 6.125, 0.665362), (22, 3.590038, 0.701495)])
def test_scalar_case_matches_r(given, df, fmi):
    pooled = il.pool_estimates([1, 2, 3], [1, 1, 1], given)
    row = pooled.summary().iloc[0]
    assert [row.std_error**2, row.df, row.fmi] == pytest.approx([7 / 3, df, fmi], abs=1e-6)
    assert pooled.mc_error.iloc[0] == pytest.approx(3**-0.5)


@pytest.mark.parametrize("m", [3, 20])
def test_joint_test_of_one_coefficient_is_the_squared_t(m, rng):
    pooled = il.pool_estimates(rng.normal(1, 0.5, m), np.ones(m))
    row, test = pooled.summary().iloc[0], pooled.wald_test("quantity")
    assert test.statistic == pytest.approx((row.estimate / row.std_error) ** 2)
    assert test.p_value == pytest.approx(stats.f.sf(test.statistic, 1, test.df_den))
    assert m > 5 or test.df_den == pytest.approx(row.df)


FITS = {
    "mean": lambda t: smf.ols("v ~ 1", t).fit(),
    "robust": lambda t: smf.ols("v ~ u + g", t).fit(cov_type="HC3"),
    "robust afterwards": lambda t: smf.ols("v ~ u", t).fit().get_robustcov_results(),
    "poisson": lambda t: smf.glm("event ~ u", t, family=sm.families.Poisson()).fit(),
    "cox": lambda t: smf.phreg("np.exp(v) ~ u + g", t, status=t["event"].to_numpy()).fit(),
    "quantile": lambda t: smf.quantreg("v ~ u", t).fit(),
}


@pytest.mark.parametrize("kind", FITS)
def test_any_statsmodels_result_pools_with_named_terms(kind, mixed):
    fits = [FITS[kind](table) for table in mixed]
    summary = il.pool(fits).summary()
    estimates, errors = np.array([f.params for f in fits]), np.array([f.bse for f in fits])
    assert summary.index.tolist() == fits[0].model.exog_names
    total = (errors**2).mean(axis=0) + 7 / 6 * estimates.var(axis=0, ddof=1)
    np.testing.assert_allclose(summary["std_error"] ** 2, total)


def test_multinomial_coefficients_keep_their_level(mixed):
    fits = [sm.MNLogit(t["g"], sm.add_constant(t["u"])).fit(disp=False) for t in mixed]
    estimate = il.pool(fits).summary().loc["c: u", "estimate"]
    assert estimate == pytest.approx(np.mean([fit.params.loc["u", 1] for fit in fits]))


def test_terms_are_aligned_by_name(mixed):
    orders = [["u", "event"], ["event", "u"]] * 3
    mixed_up = il.pool(sm.OLS(t["v"], t[order]).fit() for t, order in zip(mixed, orders))
    in_order = il.pool(sm.OLS(t["v"], t[orders[0]]).fit() for t in mixed)
    pd.testing.assert_frame_equal(mixed_up.summary(), in_order.summary())


def test_a_level_absent_from_one_table_is_refused(mixed):
    mixed[2] = mixed[2].replace({"g": {"c": "d"}})
    with pytest.raises(ValueError, match=r"g\[T.c\].*not in all"):
        il.pool(smf.ols("v ~ g", t).fit() for t in mixed)


def test_bad_input_is_refused(mixed):
    fit = smf.ols("v ~ u", mixed[0]).fit()
    for too_few in ([], [fit], fit):
        with pytest.raises(ValueError, match="at least two"):
            il.pool(too_few)
    with pytest.raises(TypeError, match=r"\.fit\(\)"):
        il.pool([fit.model, fit.model])
    with pytest.raises(ValueError, match="no finite estimate"):
        il.pool_estimates([1, np.nan], [1, 1])
    with pytest.raises(ValueError, match="The terms are 'Intercept', 'u'"):
        il.pool([fit, fit]).wald_test("w")
    with pytest.raises(ValueError, match="level"):
        il.pool([fit, fit]).summary(95)
