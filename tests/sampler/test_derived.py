"""Law 3: a redundant column changes nothing, and an identity holds in every completed row."""

import numpy as np
import pandas as pd
import pytest

import imputelab as il


def hide(data, names, share, rng):
    return data.mask((rng.random(data.shape) < share) & data.columns.isin(names))


def parts_and_total(rng, rows):
    items = rng.poisson(np.exp(1 + 0.4 * rng.normal(size=(rows, 1))), (rows, 4))
    data = pd.DataFrame(items, columns=list("abcd"))
    return data.assign(e=data.sum(axis=1)), lambda t: t.a + t.b + t.c + t.d - t.e, 0


def shares(rng, rows):
    data = pd.DataFrame(rng.dirichlet([2, 3, 1], rows), columns=list("abc"))
    return data, lambda t: t.a + t.b + t.c - 1, 1e-9


def rounded_percentages(rng, rows):
    data = pd.DataFrame(100 * rng.dirichlet([2, 3, 1], rows), columns=list("abc")).round(1)
    return data, lambda t: t.a + t.b + t.c - 100, 0.21


def signed_ratio(rng, rows):
    a, b = rng.normal(size=rows), rng.lognormal(0, 0.3, rows)
    return pd.DataFrame({"a": a, "b": b, "c": a / b}), lambda t: t.a - t.b * t.c, 1e-6


def body_mass(rng, rows):
    height = rng.normal(1.7, 0.09, rows).round(2)
    weight = (27 * rng.lognormal(0, 0.17, rows) * height**2).round(1)
    data = pd.DataFrame({"a": height, "b": weight, "c": (weight / height**2).round(1)})
    return data, lambda t: t.b / t.a**2 - t.c, 0.2  # a computed height is rounded to 1 cm


def logged(rng, rows):
    a = rng.lognormal(size=rows)
    data = pd.DataFrame({"a": a, "b": np.log(a), "c": rng.normal(size=rows)})
    return data, lambda t: np.log(t.a) - t.b, 1e-6


def indicators(rng, rows):
    data = pd.get_dummies(rng.choice(list("abc"), rows), dtype=float)
    return data, lambda t: t.a + t.b + t.c - 1, 0


@pytest.mark.parametrize("formula", [None, "y ~ a", "a ~ y + b"])
@pytest.mark.parametrize(
    "make",
    [parts_and_total, shares, rounded_percentages, signed_ratio, body_mass, logged, indicators],
)
def test_an_identity_holds_in_every_completed_row(make, formula, rng):
    whole, error, rounding = make(rng, 600)
    names = list(whole)
    whole["y"] = whole["a"] / whole["a"].std() + rng.normal(size=600)
    tables = il.impute(hide(whole, names, 0.2, rng), 5, formula, seed=1)
    rounding *= 2 if make is body_mass else 1
    for table in tables:
        assert abs(error(table)).max() <= rounding
        assert ((table[names].min() > -1e-9) | (whole[names].min() < 0)).all()
    row = tables.fit("y ~ a").summary().loc["a"]
    assert abs(row.estimate - np.polyfit(whole["a"], whole["y"], 1)[0]) < 2.5 * row.std_error
    assert tables.traces["a"].shape[1] <= 40


@pytest.mark.parametrize("together", [True, False])
def test_a_change_score_keeps_its_slope(together, rng):
    before, x, e = rng.normal(size=(3, 3000))
    after = 0.6 * before + 0.5 * x + e
    data = pd.DataFrame({"x": x, "before": before, "after": after})
    if together:
        data = hide(data, ["before", "after"], 0.3, rng).eval("change = after - before")
    else:
        data = hide(data.eval("change = after - before"), ["after", "change"], 0.3, rng)
    row = il.fit("change ~ x + before", data, m=10, seed=1).summary().loc["before"]
    assert abs(row.estimate + 0.4) < 3 * row.std_error < 0.09


def test_a_square_kept_as_a_column_follows_its_root(rng):
    x, e = rng.normal(size=(2, 1500))
    data = pd.DataFrame({"x": np.where(rng.random(1500) < 0.4, np.nan, x), "y": x + x**2 / 2 + e})
    result = il.fit("y ~ x + square", data.eval("square = x ** 2"), m=10, seed=1)
    np.testing.assert_allclose(result.imputations[0].eval("square - x ** 2"), 0, atol=1e-6)
    row = result.summary().loc["square"]
    assert abs(row.estimate - 0.5) < 3 * row.std_error
    assert result.imputations.diagnostics().loc["square", "model"] == "computed"


def test_a_line_with_little_noise_is_no_identity(rng):
    x = rng.integers(20, size=600)
    y = np.round(10 + 1.3 * x + 0.4 * rng.normal(size=600))
    tables = il.impute(pd.DataFrame({"x": x, "y": np.where(x < 6, np.nan, y)}), 5, seed=1)
    assert tables.draws["y"].std(axis=0).mean() > 0.2


@pytest.mark.parametrize("formula", [None, "y ~ a + b"])
def test_bounds_between_columns_hold(formula, rng):
    group = rng.integers(3, size=500)
    trials = 1 + rng.poisson(4, 500)
    data = pd.DataFrame({"a": group == 1, "b": group == 2, "trials": trials}, dtype=float)
    data = data.assign(wins=rng.binomial(trials, 0.7), y=group + rng.normal(size=500))
    for table in il.impute(hide(data, list(data)[:4], 0.25, rng), 10, formula, seed=1):
        assert (table["a"] + table["b"] <= 1).all()
        assert (table["wins"] <= table["trials"]).all()


def test_a_bound_between_near_copies_drags_neither_down(rng):
    low = (20 + 5 * rng.normal(size=800)).round(1)
    data = pd.DataFrame({"low": low, "high": low + rng.poisson(2, 800) / 10})
    for table in il.impute(hide(data, ["low", "high"], 0.4, rng), 5, iterations=20, seed=1):
        assert (table["low"] <= table["high"]).all()
        assert table["low"].mean() == pytest.approx(low.mean(), abs=0.4)


REDUNDANT = {
    "a copy": lambda t, noise: 2.54 * t.x,
    "a near copy": lambda t, noise: t.x + 0.02 * noise,
    "a near copy of the outcome": lambda t, noise: t.y + 0.02 * noise,
    "a total": lambda t, noise: t.x + t.z,
    "a difference from the outcome": lambda t, noise: t.y - t.x,
    "a ratio": lambda t, noise: t.x / t.z,
    "noise": lambda t, noise: noise,
}


@pytest.mark.parametrize("formula", [None, "y ~ x + z"])
@pytest.mark.parametrize("name", REDUNDANT)
def test_a_redundant_column_changes_nothing(name, formula, rng):
    x, z, e, noise = rng.normal(size=(4, 800))
    data = hide(pd.DataFrame({"x": x + 6, "z": z + 6, "y": x + z + e}), ["x", "y"], 0.3, rng)
    without, beside = (
        il.impute(table, 60, formula, seed=1).fit("y ~ x + z")
        for table in (data, data.assign(extra=REDUNDANT[name](data, noise)))
    )
    assert beside.imputations.traces["x"].shape[1] <= 28
    gaps = abs(beside.summary()["estimate"] - without.summary()["estimate"])
    assert (gaps < 4 * np.hypot(beside.mc_error, without.mc_error)).all()
    np.testing.assert_allclose(beside.summary().std_error, without.summary().std_error, rtol=0.2)
