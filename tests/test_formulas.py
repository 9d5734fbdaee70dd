"""The frozen design, and which analyses a set of draws may be used for."""

import numpy as np
import pandas as pd
import patsy
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import imputelab as il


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
    result = il.fit(formula, holed, m=3, iterations=2, seed=1)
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


def test_draws_stay_inside_each_domain(holed):
    holed[["x", "y"]] = np.exp(1.5 * holed[["x", "y"]])
    holed["z"] = holed["z"].abs().mask(holed.index % 4 == 0)
    tables = il.impute(holed, 10, "np.log10(y) ~ np.log(x) + np.sqrt(z)", seed=1)
    assert all(draws.min() > 0 for draws in tables.draws.values())


def test_c_makes_a_column_categorical(holed):
    holed["x"] = holed["x"].round().clip(-1, 1)
    assert set(il.impute(holed, 1, "y ~ C(x)", seed=1)[0]["x"]) == {-1, 0, 1}
    with pytest.raises(ValueError, match=r"did not allow for C\(x\)"):
        il.impute(holed, 2).fit("y ~ C(x)")


@pytest.mark.parametrize(
    "drawn_for, formula, allowed",
    [
        (None, "y ~ x + z + C(g)", True),
        (None, "I(y - z) ~ center(x) + I(z / 10)", True),
        (None, "w ~ z * g + I(z**2)", True),
        (None, "w ~ x * g", False),
        (None, "y ~ z * g", False),
        (None, "w ~ x + z * g", False),
        (None, "y ~ x + I(x**2)", False),
        (None, "np.exp(y) ~ x", False),
        (None, "y ~ bs(x, 4)", False),
        ("y ~ x * g", "y ~ g * center(x) + z", True),
        ("y ~ x * g", "y ~ x", True),
        ("y ~ x * g", "z ~ x + y", True),
        ("y ~ x * g", "y ~ x * z", False),
        ("y ~ x * g", "z ~ x * g", False),
        ("y ~ x + I(x**2)", "y ~ x + I(x * x)", True),
        ("y ~ x + I(x**2)", "y ~ x + I(x**3)", False),
        ("y ~ x + bs(z, 4)", "y ~ bs(z, 4)", True),
    ],
)
@pytest.mark.parametrize("shift", [None, {"y": 1, "x": -1}])
def test_only_allowed_terms_are_fitted(holed, rng, drawn_for, formula, allowed, shift):
    tables = il.impute(holed.assign(w=rng.normal(size=200)), 2, drawn_for, shift=shift, seed=1)
    if allowed:
        assert tables.fit(formula).summary().notna().all().all()
    else:
        with pytest.raises(ValueError, match=r"did not allow for.*il\.fit\("):
            tables.fit(formula)


def test_map_derives_columns_but_hides_no_product(holed):
    def derive(table):
        return table.assign(total=table["x"] + table["z"], product=table["x"] * table["z"])

    plain = il.impute(holed, 3, seed=1)
    mapped = plain.map(derive)
    pd.testing.assert_frame_equal(mapped[-1], derive(plain[2]))
    expected = plain.fit("y ~ I(x + z)").summary()
    np.testing.assert_allclose(mapped.fit("y ~ total").summary(), expected)
    with pytest.raises(ValueError, match="did not allow for product"):
        mapped.fit("y ~ x + z + product")
    aware = il.impute(holed, 3, "y ~ x * z", seed=1)
    expected = aware.fit("y ~ x * z").summary()
    np.testing.assert_allclose(aware.map(derive).fit("y ~ x + z + product").summary(), expected)
    with pytest.raises(ValueError, match="same rows"):
        plain.map(lambda table: table[table["x"] > 0])


def test_shift_is_added_once_to_the_draws_alone(holed):
    plain, shifted = (il.impute(holed, 2, shift=s, seed=1) for s in (None, {"y": -0.5}))
    difference = shifted[1][["x", "y"]] - plain[1][["x", "y"]]
    np.testing.assert_allclose(difference["y"], -0.5 * holed["y"].isna(), atol=1e-12)
    assert (difference["x"] == 0).all()


def test_matching_with_a_formula(holed):
    result = il.fit("y ~ x + z * g", holed, m=2, method="pmm", seed=1)
    assert all(np.isin(result.imputations.draws[name], holed[name]).all() for name in "xy")
    with pytest.raises(ValueError, match="matching 'x', which enters x:g"):
        il.fit("y ~ x * g", holed, method="pmm")


def test_a_carried_column_was_not_allowed_for(holed):
    holed["wave"] = ["2020-01-01", "2021-01-01"] * 100
    with pytest.raises(ValueError, match="did not allow for wave"):
        il.impute(holed, 2).fit("y ~ wave")
