"""The frozen design gives what patsy and statsmodels would."""

import numpy as np
import pandas as pd
import patsy
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import imputelab as il

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ x * g * k",
        "y ~ 0 + g:k + x:k",
        "y ~ C(k, Sum) * x + C(g, Treatment('b'))",
        "y ~ C(n) * z + I(x > 0) + I(g == 'a'):x",
        "np.log(np.exp(y)) ~ x + I(x**2) + np.sqrt(w)",
        "y ~ C(k, levels=['r', 'q', 'p']) + flag",
        "y ~ x * label",
    ],
)
def test_fit_equals_pooling_statsmodels_formula_fits(holed, formula, rng):
    holed = holed.assign(
        k=rng.choice(list("pqr"), 200),
        n=rng.integers(3, size=200),
        w=rng.exponential(size=200),
        label=pd.Categorical(rng.choice([10, 20, 30], 200)),
        flag=rng.random(200) < 0.5,
    )
    holed.loc[::9, ["k", "w"]] = np.nan
    result = il.fit(formula, holed, m=3, seed=1)
    expected = il.pool(smf.ols(formula, table).fit() for table in result.imputations)
    pd.testing.assert_frame_equal(result.summary(), expected.summary())
    pd.testing.assert_frame_equal(result.imputations.fit(formula).summary(), result.summary())


@pytest.mark.parametrize("levels", [("no", "yes"), (1, 2), (False, True), (0, 1)])
def test_logistic_fit_names_its_event(holed, levels):
    holed["up"] = (holed["y"] > 0).map(dict(zip([False, True], levels))).mask(holed["y"].isna())
    result = il.fit("up ~ x * g", holed.drop(columns="y"), sm.Logit, m=3, seed=1)
    coded = [t.assign(up=(t["up"] == levels[1]).astype(int)) for t in result.imputations]
    expected = il.pool(smf.logit("up ~ x * g", t).fit(disp=False) for t in coded)
    np.testing.assert_allclose(result.summary(), expected.summary(), rtol=1e-6)
    assert result.summary().columns.name == f"up = {levels[1]}"
    pd.testing.assert_series_equal(result.wald_test("x:g"), expected.wald_test("x:g"))


def test_centring_is_frozen_on_the_first_table(holed):
    result = il.fit("y ~ center(x)", holed, m=3, seed=1)
    info = patsy.dmatrix("center(x)", result.imputations[0]).design_info
    fits = [sm.OLS(t["y"], patsy.dmatrix(info, t)).fit() for t in result.imputations]
    np.testing.assert_allclose(result.summary(), il.pool(fits).summary(), rtol=1e-6)


@pytest.mark.parametrize("method", [None, "normal"])
def test_draws_stay_inside_each_domain(holed, method):
    holed[["x", "y"]] = np.exp(1.5 * holed[["x", "y"]])
    holed["z"] = holed["z"].abs().mask(holed.index % 4 == 0)
    tables = il.impute(holed, 10, "np.log10(y) ~ np.log(x) * g + np.sqrt(z)", method=method, seed=1)
    assert all(draws.min() > 0 for draws in tables.draws.values())


def test_a_formula_reaches_the_callers_variables_only_inside_an_expression(holed):
    cut = 0.5
    result, expected = (
        il.fit("y ~ I(x > cut)", holed, m=2, seed=1),
        il.fit(f"y ~ I(x > {cut})", holed, m=2, seed=1),
    )
    np.testing.assert_allclose(result.summary(), expected.summary())
    for formula in ("y ~ cut", "y ~ I(x > Q('cut'))"):
        with pytest.raises(ValueError, match="'cut', which is not a column"):
            il.fit(formula, holed)


def test_c_makes_a_column_categorical(holed):
    holed["x"] = holed["x"].round().clip(-1, 1)
    assert set(il.impute(holed, 1, "y ~ C(x)", seed=1)[0]["x"]) == {-1, 0, 1}
    with pytest.raises(ValueError, match=r"did not allow for C\(x\)"):
        il.impute(holed, 2).fit("y ~ C(x)")


def test_a_term_that_reads_other_rows_is_refused(rng):
    x = rng.integers(1, 8, 200)
    data = il.make_holes(pd.DataFrame({"x": x, "y": x + rng.normal(size=200)}), "x", seed=1)
    for term in ("I(x - x.min())", "I(x / x.max())", "I(x - np.mean(x))", "x.rank()"):
        with pytest.raises(ValueError, match="depends on other rows"):
            il.fit(f"y ~ {term}", data)


def test_imputing_for_a_formula_and_then_fitting_it_equals_fit(holed):
    formula = "y ~ z + I(center(x)**2)"
    in_two_steps = il.impute(holed, 3, formula, seed=1).fit(formula)
    at_once = il.fit(formula, holed, m=3, seed=1)
    pd.testing.assert_frame_equal(in_two_steps.summary(), at_once.summary())


@pytest.mark.parametrize("right", ["1", "0 + g"])
def test_a_comparison_as_the_outcome_gives_a_share(holed, right):
    result = il.fit(f"I(y > 1) ~ {right}", holed, m=3, seed=1)
    groups = holed["g"] if right != "1" else np.zeros(200)
    shares = [(table["y"] > 1).groupby(groups).mean() for table in result.imputations]
    np.testing.assert_allclose(result.summary()["estimate"], np.mean(shares, axis=0))


@pytest.mark.parametrize("method", [None, "normal", "pmm"])
@pytest.mark.parametrize("lost", [["x"], ["y"], ["x", "y"]])
def test_a_formula_may_compute_with_complete_dates(complete, lost, method):
    complete["when"] = pd.date_range("2015", periods=200, freq="10D")
    complete["y"] += complete["when"].dt.year
    complete.loc[::5, lost] = np.nan
    result = il.fit("y ~ x + when.dt.year", complete, m=5, method=method, seed=1)
    row = result.summary().loc["when.dt.year"]
    assert abs(row.estimate - 1) < 4 * row.std_error < 0.5


@pytest.mark.parametrize(
    "short, spelt_out",
    [
        ("y ~ .", "y ~ x + g + Q('body mass')"),
        ("np.exp(y) ~ . - g", "np.exp(y) ~ x + Q('body mass')"),
        ("y ~ g * .", "y ~ g * (x + Q('body mass'))"),
    ],
)
def test_a_dot_is_every_other_usable_column(holed, short, spelt_out):
    holed["body mass"] = holed.pop("z")
    holed["name"] = [f"person {at}" for at in range(200)]
    result = il.fit(short, holed, m=2, seed=1)
    expected = il.fit(spelt_out, holed, m=2, seed=1).summary()
    pd.testing.assert_frame_equal(result.summary(), expected)
    pd.testing.assert_frame_equal(result.imputations.fit(short).summary(), expected)


def test_a_formula_of_five_hundred_terms(rng):
    data = pd.DataFrame(rng.normal(size=(600, 501))).add_prefix("x")
    result = il.fit("x0 ~ " + " + ".join(data.columns[1:]), data, m=2)
    expected = sm.OLS(data.pop("x0"), sm.add_constant(data)).fit().params
    np.testing.assert_allclose(result.summary()["estimate"], expected, atol=1e-9)


@pytest.mark.parametrize("join", ["*".join, ":".join, lambda names: f"({'+'.join(names)})**20"])
def test_twenty_crossed_columns_are_refused_before_they_are_expanded(rng, join):
    data = pd.DataFrame(rng.choice(["a", "b"], (100, 20))).add_prefix("g")
    with pytest.raises(ValueError, match="limit on columns in the design"):
        il.fit(f"y ~ {join(data.columns)}", data.assign(y=rng.normal(size=100)))
