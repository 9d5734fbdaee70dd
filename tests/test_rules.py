"""The advice in the book's Markdown pages, which have no code of their own to show it."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.imputation.mice import MICEData

import imputelab as il


@pytest.fixture(scope="module")
def complete():
    return il.example_data(n=20_000, seed=np.random.default_rng(1), slope=1)[0]


def errors_in_standard_errors(table):
    """How far deletion and imputation land from the true slope of 1."""
    deleted = smf.ols("y ~ x", table).fit()
    imputed = il.fit("y ~ x", table, m=10, method="normal", seed=1).summary().loc["x"]
    return (
        abs(deleted.params["x"] - 1) / deleted.bse["x"],
        abs(imputed["estimate"] - 1) / imputed["std_error"],
    )


def test_deletion_is_right_and_imputation_wrong_when_a_predictor_hides_itself(complete):
    deletion, imputation = errors_in_standard_errors(
        il.make_holes(complete, "x", "MNAR", 0.4, seed=2)
    )
    assert deletion < 3 and imputation > 6


def test_imputation_is_right_and_deletion_wrong_when_the_outcome_hides_a_predictor(complete):
    deletion, imputation = errors_in_standard_errors(
        il.make_holes(complete, "x", "MAR", 0.4, "y", seed=2)
    )
    assert imputation < 3 and deletion > 6


def test_holes_that_go_with_the_outcome_only_through_a_predictor_spare_the_slope(complete):
    table = il.make_holes(complete, "y", "MAR", 0.4, "x", seed=2)
    assert complete["y"].corr(table["y"].isna()) > 0.3
    assert errors_in_standard_errors(table)[0] < 3
    assert table["y"].mean() < -10 * table["y"].sem()


def test_mean_imputation_spares_a_lone_predictor_but_not_a_confounded_one(complete):
    holed = il.make_holes(complete, "x", "MCAR", 0.4, seed=2)
    filled = holed.fillna(holed.mean())
    filled["harmless"] = complete["x"] + np.random.default_rng(3).normal(size=len(complete))
    assert smf.ols("y ~ x", filled).fit().params["x"] == pytest.approx(1, abs=0.03)
    assert smf.ols("y ~ x + harmless", filled).fit().params["harmless"] > 0.2


def test_the_translations_of_r_formulas_work():
    rng = np.random.default_rng(1)
    table = il.example_data()[1].assign(g=rng.integers(3, size=300), w=rng.lognormal(size=300))
    result = il.fit("y ~ C(g) + np.log(w) + I(x**2)", table, m=2, seed=1)
    assert set(result.names) == {"Intercept", "C(g)[T.1]", "C(g)[T.2]", "np.log(w)", "I(x ** 2)"}


def test_every_call_in_the_table_of_translations_runs():
    page = (Path(__file__).parents[1] / "book/r-to-python.md").read_text(encoding="utf-8")
    cells = [row.split("|")[2] for row in page.partition("##")[0].splitlines() if row[:1] == "|"]
    calls = [call for cell in cells if "](" not in cell for call in re.findall("`(.+?)`", cell)]
    table = il.example_data()[1].assign(b=np.arange(300) % 2)
    names = {"il": il, "sm": sm, "smf": smf, "d": table, "q": [1, 2, 3], "u": [1, 1, 1]}
    for call in calls:
        exec(call, names)
    assert len(calls) > 10 and names["fit"].m == 5


def test_the_differences_from_mice_are_as_listed():
    rng = np.random.default_rng(1)
    codes = rng.integers(4, size=300)
    table = pd.DataFrame({"codes": codes, "two": rng.integers(2, size=300)})
    table["grade"] = pd.Categorical(rng.choice(list("abc"), 300), ordered=True)
    table = table.mask(rng.random(table.shape) < 0.1).assign(y=codes + rng.normal(size=300))

    def methods(data, **options):
        return il.impute(data, m=2, seed=1, **options).diagnostics()["method"].to_dict()

    expected = {"codes": "normal", "two": "logistic", "grade": "multinomial"}
    assert methods(table, method="normal") == expected
    assert methods(table, formula="y ~ C(codes)")["codes"] == "multinomial"
    assert methods(table.astype({"codes": "category"}))["codes"] == "multinomial"


def test_mice_data_takes_the_seed_and_reuses_its_table():
    first, second = (MICEData(il.example_data()[1], rng=np.random.default_rng(1)) for _ in range(2))
    table = first.next_sample()
    assert table.equals(second.next_sample())
    assert first.next_sample() is table
