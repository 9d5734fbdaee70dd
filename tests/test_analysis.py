"""Which analyses a set of draws may be used for."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import imputelab as il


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
        (None, "np.exp(y) ~ x", True),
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


def test_normal_draws_do_not_allow_for_another_scale_of_the_outcome(holed):
    with pytest.raises(ValueError, match=r"did not allow for np.exp\(y\)"):
        il.impute(holed, 2, method="normal", seed=1).fit("np.exp(y) ~ x")


def test_a_shift_of_every_row_hides_no_interaction(complete):
    for turn, name in enumerate("xyz"):
        complete.loc[turn::3, name] = np.nan
    tables = il.impute(complete, 2, shift=dict.fromkeys("xyz", 1), seed=1)
    with pytest.raises(ValueError, match="did not allow for x:g"):
        tables.fit("y ~ x * g")


def test_the_suggested_call_keeps_the_model(holed):
    with pytest.raises(ValueError, match=r"il.fit\('g ~ x \* z', data, model=sm.Logit\)"):
        il.impute(holed, 2, seed=1).fit("g ~ x * z", sm.Logit)


@pytest.mark.filterwarnings("ignore:.*never observed where")
@pytest.mark.parametrize("lost, formula", [("y", "y ~ x + g"), ("x", "y ~ x * g")])
def test_a_coefficient_that_only_the_draws_would_give_is_refused(holed, lost, formula):
    holed.loc[holed["g"] == "b", lost] = np.nan
    message = f"say nothing about.*g\\[T.b\\].*'{lost}' is missing for a whole level"
    with pytest.raises(ValueError, match=message):
        il.fit(formula, holed, m=2, seed=1)
    with pytest.raises(ValueError, match=message):
        il.impute(holed, 2, formula, iterations=5, seed=1).fit(formula)


MODELS = {
    "Probit": (sm.Probit, "event"),
    "Poisson": (sm.Poisson, "count"),
    "NegativeBinomial": (sm.NegativeBinomial, "count"),
    "GLM (Gamma, Log link)": (
        partial(sm.GLM, family=sm.families.Gamma(sm.families.links.Log())),
        "cost",
    ),
}


@pytest.mark.parametrize("cov_type", ["nonrobust", "HC3"])
@pytest.mark.parametrize("name", MODELS)
def test_each_model_is_statsmodels_own_fit_of_every_table(complete, holed, rng, name, cov_type):
    (model, outcome), cost = MODELS[name], np.exp(complete["y"] / 2)
    made = {"event": 1 * (cost > 1), "count": rng.poisson(3 * cost), "cost": cost}
    data = holed[["x", "z"]].assign(y=made[outcome])
    result = il.fit("y ~ x + z", data, model, m=3, seed=1, cov_type=cov_type)
    models = (model(t["y"], sm.add_constant(t[["x", "z"]])) for t in result.imputations)
    expected = il.pool(one.fit(disp=False, maxiter=200, cov_type=cov_type) for one in models)
    both = ["estimate", "std_error"]
    np.testing.assert_allclose(result.summary()[both], expected.summary()[both][:3], atol=1e-4)
    assert result.notes[0].startswith(name) and "HC3" not in result.notes[0]


@pytest.mark.parametrize("model", [sm.Poisson, sm.NegativeBinomial])
@pytest.mark.parametrize("rate", [0.3, 30, 3000])
def test_counts_of_any_size_are_fitted(model, rate, rng):
    x, years = rng.normal(size=2000), rng.uniform(1, 3, 2000)
    counts = rng.poisson(rate * years * np.exp(0.5 * x) * rng.gamma(4, 1 / 4, 2000))
    data = pd.DataFrame({"x": x, "y": counts})
    rows = il.fit("y ~ x", data, partial(model, exposure=years), m=2, cov_type="HC0").summary()
    assert (abs(rows["estimate"] - [np.log(rate), 0.5]) < 4 * rows["std_error"]).all()
