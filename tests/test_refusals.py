"""Input that must be refused, with the column, the cause and the way out."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import imputelab as il


def numbers_with(odd):
    return [odd if i % 9 == 0 else str(i % 50) for i in range(200)]


BAD_COLUMNS = {
    "nothing observed": (np.nan, "nothing observed.*Drop"),
    "nothing observed, text": (None, "nothing observed.*Drop"),
    "too few": ([1.0, 2.0, 3.0] + [None] * 197, "too few observed.*fewer"),
    "date with a hole": ([None, *pd.date_range("2020", periods=199)], "dates.*Drop"),
    "identifier with a hole": ([None] + [f"p{i}" for i in range(199)], "identifiers.*Drop"),
    "extreme": (np.arange(200) * 1e200, "too extreme.*Rescale"),
    "infinity": ([np.inf, *range(199)], "infinity.*replace"),
    "decimal commas": ([f"{i},5" for i in range(200)], "'0,5'.*decimal="),
    "thousands": ([f"1,{i:03}.5" for i in range(200)], "thousands="),
    **{odd: (numbers_with(odd), f"'\\{odd}'.*na_values=") for odd in ["?", "<5"]},
    "n/a": (numbers_with("n/a"), "'n/a'.*na_values="),
    "padded": (numbers_with("12 "), "'12 '"),
    "numbers and text": (["?" if i % 9 == 0 else i for i in range(200)], r"'\?'.*na_values="),
    "case": (["Male", "male ", "female", "female"] * 50, "'Male' and 'male '.*strip"),
    "accents": (["\u00e9", "e\u0301", "b", "b"] * 50, "how they were typed"),
    "blank": (["a", " ", "b", "b"] * 50, "blank.*na_values="),
    "question mark": (["a", "?", "b", "b"] * 50, "blank.*na_values="),
    "lists": ([[1], [2]] * 100, "neither numbers nor labels"),
    "long integers": (pd.array([None, *range(2**60, 2**60 + 199_000, 1000)], "Int64"), "too long"),
}


@pytest.mark.parametrize("cells, message", BAD_COLUMNS.values(), ids=BAD_COLUMNS)
def test_bad_column(holed, cells, message):
    with pytest.raises(ValueError, match=f"'bad'.*{message}"):
        il.impute(holed.assign(bad=cells))


def test_labels_that_look_like_numbers_can_be_declared(holed):
    holed["kids"] = pd.Categorical(["0", "1", "2+", None] * 50)
    assert set(il.impute(holed, 1, seed=1)[0]["kids"]) == {"0", "1", "2+"}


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
        ({"model": sm.Poisson}, "Poisson.*il.impute.*il.pool"),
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
        ("I(y > 0) ~ x", "Make it one first"),
        ("I(y - z) ~ x", "column of its own"),
        ("np.tanh(y) ~ x", "Logs and square roots"),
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
        ({"a": 400}, {}, "levels in one column"),
        (dict.fromkeys("abcdef", 200), {}, "columns in the design"),
        ({"a": 200, "b": 200}, {"formula": "y ~ a * b"}, "columns in the design"),
        ({"x": 200, "b": 200}, {}, "coefficients in one column's model"),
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
    with pytest.raises(ValueError, match=f"limit on {limit}"):
        il.impute(data, **arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6
