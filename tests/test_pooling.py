import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.miscmodels.ordinal_model import OrderedModel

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
    "gee": lambda t: smf.gee("v ~ u", np.arange(len(t)) % 10, t).fit(),
    "ordinal": lambda t: OrderedModel(t["g"].factorize(sort=True)[0], t[["u"]]).fit(disp=False),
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


@pytest.fixture
def clustered(rng):
    """Three tables of ten clinics that differ a little, as completed tables do."""
    data = pd.DataFrame({"clinic": np.arange(200) % 10, "x": rng.normal(size=200)})
    data["g"], data["k"] = rng.choice(list("abc"), (2, 200))
    y = data["x"] + rng.normal(0, 6, 10)[data["clinic"]] + rng.normal(0, 10, 200)
    return [data.assign(y=y + rng.normal(size=200)) for _ in range(3)]


def test_fits_of_different_rows_are_reported(clustered):
    with pytest.warns(UserWarning, match="198 to 200 rows"):
        pooled = il.pool(smf.ols("y ~ x", t[at:]).fit() for at, t in enumerate(clustered))
    assert "198 to 200 rows" in repr(pooled)


def test_a_mixed_models_variances_are_not_shown_as_ratios(clustered):
    fits = [smf.mixedlm("y ~ x", t, groups="clinic").fit() for t in clustered]
    expected = pd.DataFrame(fit.fe_params for fit in fits).mean()
    assert il.pool(fits).summary()["estimate"].to_dict() == pytest.approx(expected.to_dict())


def test_a_vector_autoregression_is_matched_by_label(clustered):
    fit = sm.tsa.VAR(clustered[0][["x", "y"]]).fit(1)
    summary = il.pool([fit, fit]).summary()
    for (term, equation), estimate in fit.params.stack().items():
        row = summary.loc[f"{term}: {equation}"]
        assert [row.estimate, row.std_error] == pytest.approx(
            [estimate, fit.bse.loc[term, equation]]
        )


def test_degrees_of_freedom_rest_on_the_clusters(clustered):
    robust = {"cov_type": "cluster", "cov_kwds": {"groups": clustered[0]["clinic"]}}
    assert il.pool(smf.ols("y ~ x", t).fit(**robust) for t in clustered).df_complete == 9
    assert il.pool(smf.gee("y ~ x", "clinic", t).fit() for t in clustered).df_complete == 9


JOINT = {
    "mixed": (lambda t: smf.mixedlm("y ~ x + g", t, groups="clinic").fit(), 2),
    "multinomial": (lambda t: smf.mnlogit("I(clinic % 3) ~ y + g", t).fit(disp=False), 4),
    "C(g)": (lambda t: smf.ols("y ~ x * C(g)", t).fit(), 2),
    "a chosen reference": (lambda t: smf.ols("y ~ C(g, Treatment('b')) * k", t).fit(), 2),
}


@pytest.mark.parametrize("engine", ["patsy", "formulaic"])
@pytest.mark.parametrize("fit, count", JOINT.values(), ids=JOINT)
def test_a_term_is_found_by_its_columns_name(clustered, monkeypatch, engine, fit, count):
    monkeypatch.setattr(statsmodels.formula.options, "formula_engine", engine)
    pooled = il.pool(map(fit, clustered))
    own = [name for name in pooled.names if "[T." in name and ":" not in name.split(": ")[-1]]
    expected = pooled.wald_test([name for name in own if "k[" not in name])
    assert expected.df_num == count
    for term in ("g", "C(g)"):
        np.testing.assert_allclose(pooled.wald_test(term), expected)


def test_margins_and_contrasts_are_pointed_to_pool_estimates(mixed):
    fits = [smf.logit("event ~ u", table).fit(disp=False) for table in mixed]
    for derived in ([fit.get_margeff() for fit in fits], [fit.t_test("u = 0") for fit in fits]):
        with pytest.raises(TypeError, match="pool_estimates"):
            il.pool(derived)


@pytest.mark.parametrize("df", [np.inf, 20])
def test_estimates_with_no_variance_of_their_own(df):
    row = il.pool_estimates([1, 2, 3], [0, 0, 0], df).summary().iloc[0]
    assert (row.df, row.fmi) == (2, 1)
    assert row.ci_high == pytest.approx(2 + stats.t.ppf(0.975, 2) * (4 / 3) ** 0.5)


def test_labelled_rows_pool_as_their_quantities_do_alone(mixed):
    means = [t.groupby("g")["v"].mean() for t in mixed]
    variances = [t.groupby("g")["v"].sem()[::-1] ** 2 for t in mixed]
    pooled = il.pool_estimates(means, variances)
    for level in "abc":
        alone = il.pool_estimates([q[level] for q in means], [u[level] for u in variances])
        np.testing.assert_allclose(pooled.summary().loc[level], alone.summary().iloc[0])
    with pytest.raises(ValueError, match="needs covariances"):
        pooled.wald_test(["a", "b"])
    with pytest.raises(ValueError, match="labels"):
        il.pool_estimates(means, [u.rename({"a": "z"}) for u in variances])


def test_two_columns_of_one_table_are_one_quantity():
    table = pd.DataFrame({"b": [1.0, 2, 3], "v": 1.0})
    assert repr(il.pool_estimates(table["b"], table["v"])) == repr(
        il.pool_estimates([1, 2, 3], [1] * 3)
    )


def test_ratios_are_pooled_as_logs(mixed):
    pooled = il.pool(smf.logit("event ~ u", t).fit(disp=False) for t in mixed)
    logs, ends = pooled.summary(0.9), ["estimate", "ci_low", "ci_high"]
    expected = logs.assign(**np.exp(logs[ends]))
    pd.testing.assert_frame_equal(pooled.summary(0.9, exponentiate=True), expected)


@pytest.mark.parametrize(
    "number, text",
    [
        (8e-6, "0.00000800"),
        (-1.2345, "-1.23"),
        (0.99996, "1.00"),
        (123.4, "123"),
        (54321, "54,321"),
    ],
)
def test_numbers_show_three_significant_digits(number, text):
    shown = repr(il.pool_estimates([number] * 2, [(number / 100) ** 2] * 2)).split()
    assert shown[shown.index("quantity") + 1] == text and "<0.001" in shown


def test_the_result_explains_itself(holed):
    holed["day"] = pd.date_range("2020", periods=200)
    linear, logistic = (il.fit("g ~ x", holed, model, m=3, seed=1) for model in (sm.OLS, sm.Logit))
    for shown in (repr(logistic), logistic._repr_html_()):
        assert all(part in shown for part in ["Logit", "200 rows", "3 imputations", "g = b", "day"])
    assert "not log odds" in repr(linear) and "not log odds" not in repr(logistic)


def test_much_missing_information_calls_for_more_imputations():
    pooled = il.pool_estimates([1, 2, 3], [1, 1, 1])
    assert "0.67" in repr(pooled) and "m = 90" in repr(pooled)  # 1 + (0.665 / 0.05)² / 2
    assert "m = " not in repr(il.pool_estimates([1, 1.01, 1.02], [1, 1, 1]))


def test_tables_that_agree_call_for_no_more():
    assert "missing information" not in repr(il.pool_estimates([1, 1], [1, 1], df_complete=5))


def test_more_imputations_are_no_cure_when_the_data_say_nothing(rng):
    shown = repr(il.pool_estimates(rng.normal(0, 10, 20), np.ones(20)))
    assert "almost nothing about 'quantity'" in shown and "m = " not in shown


@pytest.mark.parametrize("level", ["top [5]: x", "two\nlines", "a]:b[", "C(g)"])
@pytest.mark.parametrize("route", ["fit", "pool"])
def test_a_joint_test_keeps_every_level_whatever_its_name(clustered, level, route):
    def tests(table, x):
        formula = f"y ~ {x} * g"
        result = il.fit(formula, table, m=2)
        if route == "pool":
            result = il.pool(smf.ols(formula, t).fit() for t in result.imputations)
        return [result.wald_test(term) for term in ("g", f"{x}:g", f"g : {x}", x)]

    odd = clustered[0].replace({"g": {"c": level}}).rename(columns={"x": "x[1]"})
    odd["g"] = pd.Categorical(odd["g"], ["a", "b", level])
    np.testing.assert_allclose(tests(odd, "Q('x[1]')"), tests(clustered[0], "x"))


@pytest.fixture
def trial(rng):
    """Twelve clinics of fifty patients, with one arm to a clinic."""
    clinic = np.arange(600) // 50
    data = pd.DataFrame({"clinic": clinic, "arm": clinic % 2, "x": rng.normal(size=600)})
    slope = 1 + rng.normal(size=12)[clinic]
    return data.assign(y=slope * data["x"] + rng.normal(size=12)[clinic] + rng.normal(size=600))


def test_an_arm_given_to_whole_groups_is_tested_as_their_means_would_be(trial):
    fit = smf.mixedlm("y ~ arm", trial, groups="clinic").fit()
    of_means = smf.ols("y ~ arm", trial.groupby("clinic").mean()).fit()
    pooled = il.pool([fit, fit])
    assert pooled.df_complete == of_means.df_resid == 10
    assert pooled.summary().loc["arm", "std_error"] == pytest.approx(of_means.bse["arm"], rel=1e-3)


@pytest.mark.parametrize("random, expected", [("1", [10, 10, 596, 596]), ("1 + x", 10)])
def test_only_what_varies_inside_the_groups_rests_on_the_rows(trial, random, expected):
    fit = smf.mixedlm("y ~ arm * x", trial, groups="clinic", re_formula=random).fit()
    pooled = il.pool([fit, fit])
    np.testing.assert_equal(pooled.df_complete, expected)
    assert pooled.wald_test(["arm", "arm:x"]).df_den < 10


def test_a_clustered_cox_model_rests_on_its_groups(trial):
    fit = smf.phreg("np.exp(y) ~ arm", trial).fit(groups=trial["clinic"])
    assert il.pool([fit, fit]).df_complete == 11
