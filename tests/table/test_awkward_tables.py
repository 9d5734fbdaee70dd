"""Tables that must work."""

import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import imputelab as il

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

ROUTES = {
    "il.fit": lambda formula, data, **more: il.fit(formula, data, m=10, seed=1, **more),
    "impute, then fit": lambda formula, data, **more: il.impute(data, 10, seed=1, **more).fit(
        formula
    ),
}
both_routes = pytest.mark.parametrize("route", ROUTES.values(), ids=ROUTES)


@both_routes
@pytest.mark.parametrize("name", ["Solar.R", "body mass", "class", "x-z", "C", "Q", "größe", 0])
def test_any_column_name(route, holed, name):
    odd = route(f'y ~ Q("{name}") + C(g)', holed.rename(columns={"x": name})).summary()
    np.testing.assert_allclose(odd, route("y ~ x + C(g)", holed).summary(), rtol=1e-6)


def test_every_kind_of_hole(holed):
    holed["g"] = pd.Series([None, pd.NA, np.nan, *holed["g"][3:]], dtype=object)
    assert set(il.impute(holed, 1, seed=1)[0]["g"]) == {"a", "b"}


@both_routes
@pytest.mark.parametrize("formula", ["y ~ x * g + I(z**2)", "y ~ 1", "y ~ 0 + g + bs(x, 4)"])
def test_no_holes_gives_the_plain_fit(route, complete, formula):
    pooled, plain = route(formula, complete).summary(), smf.ols(formula, complete).fit()
    pd.testing.assert_series_equal(pooled["estimate"], plain.params, check_names=False)
    pd.testing.assert_series_equal(pooled["std_error"], plain.bse, check_names=False)


@both_routes
def test_constant_and_copied_columns_harm_nothing(route, holed):
    expected = route("y ~ x + z", holed).summary().loc["x"]
    holed = holed.assign(constant=7.0, inches=holed["z"] / 2.54)
    holed.loc[3, ["constant", "inches"]] = np.nan
    for formula in ("y ~ x + z", "y ~ x + z + constant + inches"):
        with pytest.warns(UserWarning, match="'constant' is 7.0 wherever it is not blank"):
            result = route(formula, holed)
        row = result.summary().loc["x"]
        assert abs(row.estimate - expected.estimate) < expected.std_error
        assert row.std_error == pytest.approx(expected.std_error, rel=0.3)
    assert any("Left out" in note and "'constant'" in note for note in result.notes)
    filled = result.imputations[0].loc[3]
    assert filled["constant"] == 7
    assert filled["inches"] == pytest.approx(filled["z"] / 2.54, abs=1e-3)


@both_routes
@pytest.mark.parametrize("together", [True, False])
def test_copies_that_both_have_holes_keep_their_slope(route, together, rng):
    x, noise = rng.normal(size=(2, 1500))
    holes = rng.random((2, 1500)) < 0.4
    data = pd.DataFrame({"y": x + noise, "cm": x, "inches": x / 2.54})
    data.loc[holes[0], "cm"] = data.loc[holes[0 if together else 1], "inches"] = np.nan
    row = route("y ~ cm", data).summary().loc["cm"]
    assert abs(row.estimate - 1) < 3 * row.std_error


@both_routes
@pytest.mark.parametrize("name", ["x", "z", "y"])
@pytest.mark.parametrize("scale, origin", [(1e9, 0), (1, 1e9), (1e-9, 0), (1e60, 0)])
def test_units_do_not_matter(route, holed, name, scale, origin):
    expected = route("y ~ x + z", holed).summary().loc[["x", "z"]]
    moved = route("y ~ x + z", holed.assign(**{name: holed[name] * scale + origin})).summary()
    factor = [scale if name == "y" else 1 / scale if name == term else 1 for term in "xz"]
    for part in ("estimate", "std_error"):
        np.testing.assert_allclose(moved.loc[["x", "z"], part], expected[part] * factor, rtol=1e-3)


@both_routes
def test_dates_and_identifiers_are_carried(route, holed):
    extra = holed.assign(
        day=pd.date_range("2020", periods=200),
        person=[f"p{i}" for i in range(200)],
        visit=["2020-01-31", "2020-02-29"] * 100,
        code=[f"{i:05}" for i in range(200)],
    )
    result = route("y ~ x", extra)
    pd.testing.assert_frame_equal(result.summary(), route("y ~ x", holed).summary())
    pd.testing.assert_frame_equal(result.imputations[0].iloc[:, 4:], extra.iloc[:, 4:])
    assert "not used as predictors: 'day', 'person', 'visit', 'code'" in repr(result)


@both_routes
def test_a_level_seen_once(route, holed, rng):
    holed[list("abcde")] = rng.normal(size=(200, 5))
    holed.loc[0, ["g", "y"]] = "rare", np.nan
    holed.loc[100:160, "g"] = None
    tables = route("y ~ x", holed).imputations
    assert np.mean([(table.loc[100:160, "g"] == "rare").mean() for table in tables]) < 0.04
    assert np.abs(tables.draws["y"]).max() < 10


@both_routes
def test_a_column_whose_other_levels_are_all_rare(route, holed):
    holed["unit"] = ["kg", "lb", "st", *[None] * 20, *["g"] * 177]
    assert (route("y ~ x", holed).imputations[0]["unit"] == "g").mean() > 0.95


@both_routes
def test_perfect_prediction(route, holed):
    holed["flag"] = (holed["g"] == "a").astype("boolean").mask(holed.index < 50)
    tables = route("y ~ x + flag", holed).imputations
    assert np.mean([(t["flag"] == (t["g"] == "a"))[:50].mean() for t in tables]) > 0.93


def test_own_function_and_pickling(holed):
    def hinge(values):
        return values.clip(lower=0)

    result = il.fit("y ~ x + hinge(x)", holed, m=3, seed=1)
    restored = pickle.loads(pickle.dumps(result))
    pd.testing.assert_frame_equal(restored.summary(), result.summary())
    refit = restored.imputations.fit("y ~ x + hinge(x)")
    pd.testing.assert_frame_equal(refit.summary(), result.summary())
    mapped = result.imputations.map(lambda table: table.assign(twice=2 * table["x"]))
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(mapped))[2], mapped[2])


def test_a_column_that_is_mostly_zeros(rng):
    x = np.where(rng.random(1000) < 0.6, 0, rng.exponential(size=1000))
    data = il.make_holes(pd.DataFrame({"x": x, "y": x + rng.normal(size=1000)}), "x", seed=1)
    result = il.fit("y ~ x", data, m=10, seed=1)
    row = result.summary().loc["x"]
    assert abs(row.estimate - 1) < 3 * row.std_error
    assert np.abs(result.imputations.draws["x"]).max() < 2 * x.max()


@both_routes
@pytest.mark.parametrize("level", ["0 first", "ab", "z last"])
def test_a_level_whose_only_row_lacks_the_outcome(route, holed, level):
    holed.loc[0, ["g", "y"]] = level, np.nan
    assert np.abs(route("y ~ x + z", holed).imputations.draws["y"]).max() < 12
    # The prior alone speaks for that level: an effect of 1.5 standard deviations, plus the noise.
    draws = il.impute(holed, 200, "y ~ g * x", seed=1).draws["y"]
    assert np.mean(draws[:, 0] ** 2) ** 0.5 < 2 * holed["y"].std()
    assert np.abs(draws[:, 1:]).max() < 12
    with pytest.raises(ValueError, match="say nothing about.*'y' is missing"):
        route("y ~ g + x", holed)


@both_routes
def test_declared_levels_may_differ_only_in_case(route, holed, rng):
    holed["gene"] = pd.Categorical(rng.choice(["AA", "Aa", "aa", None], 200))
    result = route("y ~ gene", holed)
    assert result.names == ["Intercept", "gene[T.Aa]", "gene[T.aa]"]
    assert set(result.imputations[0]["gene"]) == {"AA", "Aa", "aa"}


def test_labels_that_look_like_numbers_can_be_declared(holed):
    holed["kids"] = pd.Categorical(["0", "1", "2+", None] * 50)
    assert set(il.impute(holed, 1, seed=1)[0]["kids"]) == {"0", "1", "2+"}


def test_bands_are_labels(holed):
    holed["age"] = ["<40", ">=40", None, "<40"] * 50
    assert il.fit("y ~ age", holed, m=2, seed=1).names == ["Intercept", "age[T.>=40]"]


def test_matching_draws_each_of_five_donors_alike():
    donors = [10, 21, 29, 41, 50]
    data = pd.DataFrame({"x": [1, 2, 3, 4, 5, 3.2], "y": [*donors, np.nan]})
    drawn = il.impute(data, 1000, method="pmm", seed=1).draws["y"]
    np.testing.assert_allclose([(drawn == donor).mean() for donor in donors], 0.2, atol=0.05)


def test_matching_breaks_ties_afresh_for_each_hole(rng):
    data = pd.DataFrame({"g": rng.choice(["a", "b"], 600), "y": np.sort(rng.normal(size=600))})
    data.loc[::3, "y"] = np.nan
    for drawn in il.impute(data, 3, method="pmm", seed=1).draws["y"]:
        assert len(set(drawn)) > 100 and abs(drawn.mean() - data["y"].mean()) < 0.35
