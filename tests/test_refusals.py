"""Input that must be refused, with the column, the cause and the way out."""

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import imputelab as il


def test_bad_table(holed):
    with pytest.raises(ValueError, match="Duplicate column names: 'x'"):
        il.impute(holed.rename(columns={"z": "x"}))
    for empty in (holed[:0], holed[[]]):
        with pytest.raises(ValueError, match="empty"):
            il.impute(empty)
    with pytest.raises(TypeError, match="DataFrame"):
        il.impute(holed.to_numpy())


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"method": {"xx": "pmm"}}, "method= names 'xx'.*Did you mean 'x'"),
        ({"method": "mean"}, "Unknown method 'mean'.*'pmm'"),
        ({"method": {"g": "pmm"}}, "'g' is binary"),
        ({"shift": {"yy": 1}}, "shift= names 'yy'"),
        ({"shift": {"z": 1}}, "'z' is numeric and has 0 holes"),
        ({"shift": {"x": np.nan}}, "finite"),
        ({"m": 1}, "at least two"),
        ({"m": 2.5}, "m must be a whole number"),
        ({"iterations": 0}, "iterations must be"),
        ({"model": sm.Poisson}, "Poisson is for counts"),
        ({"model": partial(sm.GLM, family=sm.families.Gamma())}, "Gamma.*y has negative values"),
        ({"model": sm.MNLogit}, "MNLogit.*il.impute.*il.pool"),
        ({"model": sm.ZeroInflatedPoisson}, "not built for model=ZeroInflatedPoisson"),
        ({"model": sm.Logit}, "sm.Logit needs two"),
    ],
)
def test_bad_argument(holed, arguments, message):
    with pytest.raises(ValueError, match=message):
        il.fit("y ~ x", holed, **arguments)


@pytest.mark.parametrize(
    "formula, message",
    [
        ("y ~ xx", "'xx'.*Did you mean 'x'"),
        ("y ~ body mass", r'Q\("body mass"\)'),
        ("~ x", "one outcome"),
        ("y ~ nonesuch(x)", "nonesuch"),
        ("y ~ np.log(x)", r"np.log\(x\) is undefined"),
        ("y ~ bs(x, 4)", "spline.*il.impute.*il.pool"),
        ("y ~ I(x - x.mean())", r"other rows.*center\(x\)"),
        ("I(y - z) ~ x", "column of its own"),
    ],
)
def test_bad_formula(holed, formula, message):
    with pytest.raises(ValueError, match=message):
        il.fit(formula, holed)


def test_separated_logistic_fit(complete):
    with pytest.raises(ValueError, match="predicts the outcome perfectly"):
        il.fit("up ~ x", complete.assign(up=complete["x"] > 0), sm.Logit, m=2)


@pytest.mark.parametrize(
    "extra, arguments, limit",
    [
        ({"a": 400}, {"formula": "y ~ a"}, "levels in one column"),
        (dict.fromkeys("abcdefghijk", 200), {}, "columns in the design"),
        ({"a": 200, "b": 200}, {"formula": "y ~ a * b"}, "columns in the design"),
        ({}, {"m": 10**9}, "imputations"),
        ({}, {"m": 10_000}, "rows times imputations"),
    ],
)
def test_limits_come_before_the_memory(rng, extra, arguments, limit):
    data = pd.DataFrame(rng.normal(size=(20_000, 2)), columns=["x", "y"])
    for name, levels in extra.items():
        data[name] = pd.Categorical(rng.integers(levels, size=20_000))
    data.loc[:99, ["x", "y"]] = np.nan
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=f"limit on {limit}"):
            il.impute(data, **arguments)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 30e6


@pytest.fixture
def slow_to_mix(rng):
    """Each column is the sum of the others, up to sign, and most rows lack two of them."""
    a, b, c = rng.normal(size=(3, 150))
    data = pd.DataFrame({"a": a, "b": b, "c": c, "total": a + b + c + rng.normal(0, 1e-3, 150)})
    return data.mask(rng.random(data.shape) < 0.4)


def test_chains_that_have_not_mixed_at_the_cap_are_refused(slow_to_mix):
    with pytest.raises(ValueError, match="'total'.* not mixed.*derived column"):
        il.impute(slow_to_mix, 5, method="normal", seed=1)


def test_chains_that_the_caller_cut_short_are_reported(slow_to_mix):
    with pytest.warns(UserWarning, match="chains for '.* mixed in 10 iterations"):
        result = il.impute(slow_to_mix, 5, method="normal", iterations=10, seed=1).fit("a ~ b")
    assert any("mixed in 10 iterations" in note for note in result.notes)
