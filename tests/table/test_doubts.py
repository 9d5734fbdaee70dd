"""What only a table's owner can settle is said: by `describe`, by a warning and in the notes."""

import re

import numpy as np
import pandas as pd
import pytest

import imputelab as il

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.mark.parametrize(
    "cells, expected",
    [
        ([20, 31, 45, 52, -999], "-999"),
        ([20, 31, 45, 52, 9999, 9999], "9999"),
        ([1, 2, 2, 3, 9], "9"),
        ([0, 1, 1, 0, -1], "-1"),
        ([20, 31, 77, 88, 95, 99], ""),
        ([500, 999, 1200, 800], ""),
        ([-1, 0, 1, -2], ""),
        ([0] * 600 + [1] * 200 + [2, 3, 4] * 20 + [5] * 5 + [8] * 7, ""),  # siblings on a ship
        ([0] * 150 + [1, 2, 3] * 100 + [4, 5] * 8 + [8], ""),  # falls in a year
        (["yes", "no", "Refused", "no"], "'Refused'"),
        (["p", "q", "p", "-999"], "'-999'"),
        (["0", "low", "high"] * 2, ""),
        (["Y", "N", "Yes", "No"] * 2, "'N', 'Y' beside 'No', 'Yes'"),
        (["male", "female", "M"] * 2, "'M' beside 'male'"),
        (["A", "B", "AB", "O"] * 2, ""),
        (["I", "II", "III", "IV"] * 2, ""),
        ([0, 5, 10, 50] * 2, ""),  # doses
    ],
)
def test_describe_points_out_codes(cells, expected):
    said = il.describe(pd.DataFrame({"v": cells})).loc["v", "suspicious"]
    assert said.partition(":")[0].removeprefix("holds ") == expected


def assert_said(data, formula, column, message):
    with pytest.warns(UserWarning, match=f"'{column}' .*{message}") as caught:
        result = il.fit(formula, data, m=2, seed=1)
    assert len(caught) == 1
    assert any(re.search(f"'{column}' .*{message}", note) for note in result.notes)
    assert il.describe(data, formula).loc[column, "suspicious"]
    return result


@pytest.mark.parametrize(
    "low, high, codes",
    [(20, 80, [-999]), (0, 40, [-3, -2, -1]), (0, 60, [98, 99]), (1, 6, [8, 9]), (90, 180, [0])],
)
def test_codes_are_named_and_never_changed(holed, rng, low, high, codes):
    holed["v"] = np.append(codes * 6, rng.integers(low, high, 200))[:200]
    result = assert_said(holed, "y ~ x + v", "v", f"{', '.join(map(str, codes))}.*mask")
    pd.testing.assert_series_equal(result.imputations[0]["v"], holed["v"])


@pytest.mark.parametrize("codes", [[-100], [-32768], [-9999.9], [255], [-500, 500], [254, 255]])
@pytest.mark.parametrize("decimals", [0, 6])
def test_any_value_that_repeats_far_outside(holed, rng, codes, decimals):
    holed["v"] = np.append(codes * 3, rng.normal(20, 5, 200).round(decimals))[:200]
    assert_said(holed, "y ~ x + v", "v", f"holds {', '.join(map(str, codes))}:")


def test_the_only_negative_value_of_a_wide_column(holed, rng):
    holed["v"] = np.append([-100] * 4, rng.lognormal(10, 1, 196).round())
    assert_said(holed, "y ~ x + v", "v", "holds -100:")


@pytest.fixture
def visits(rng):
    """Sixty people seen four times each, whose number is all that tells of it."""
    person = np.arange(240) // 4
    x = rng.normal(size=240)
    y = x + 1.5 * rng.normal(size=60)[person] + rng.normal(size=240)
    return il.make_holes(pd.DataFrame({"who": person, "x": x, "y": y}), "y", share=0.1, seed=1)


@pytest.mark.parametrize("label", [int, "p{}".format])
def test_an_identifier_that_repeats(visits, label):
    visits["who"] = visits["who"].map(label)
    assert_said(visits.sample(frac=1, random_state=1), "y ~ x", "who", "60 values.*not independent")


def test_an_identifier_that_the_formula_allows_for(visits):
    assert not il.describe(visits, "y ~ x + C(who)")["suspicious"].any()


def test_people_of_one_age_are_not_one_person(rng):
    age = rng.integers(18, 80, 1000)
    data = pd.DataFrame({"age": age, "square": age**2, "y": age + rng.normal(size=1000)})
    assert not il.describe(data)["suspicious"].any()


@pytest.mark.parametrize("first", [0, 1], ids=["with the holes", "without"])
def test_a_stack_of_imputations_as_the_book_saves_it(holed, first):
    stack = dict(enumerate([holed, *il.impute(holed, 5, seed=1)]))
    long = pd.concat(stack, names=["imp", "id"]).reset_index().query(f"imp >= {first}")
    assert_said(long, "y ~ x", "id", "200 values.*stack of imputations")
    assert_said(long.drop(columns="id"), "y ~ x", "x", f"{6 - first} times.*stack of imputations")


def test_rows_that_coincide_are_not_copies(rng):
    assert not il.describe(pd.DataFrame(rng.integers(3, size=(1000, 5))))["suspicious"].any()


def test_a_note_of_several_lines_has_swallowed_nothing(holed):
    holed["note"] = ["Came late, left early.\nCall back, please.", *[None] * 199]
    assert "swallowed" not in il.describe(holed).loc["note", "suspicious"]


def test_a_doubt_is_printed_once(holed):
    holed["v"] = np.append([-999] * 5, np.arange(195))
    result = assert_said(holed, "y ~ x + v", "v", "-999")
    later = result.imputations.fit("y ~ v")
    assert "-999" in repr(result) and "-999" not in repr(later)
    assert "still stands" in repr(later) and any("-999" in note for note in later.notes)


def test_codes_in_a_column_that_only_the_draws_use(holed, complete):
    holed["v"] = (50 + 5 * complete["y"]).round().mask(holed.index < 4, 99)
    assert_said(holed, "y ~ x", "v", "99")


def test_a_totals_row(holed):
    holed["z"] = holed["z"].abs()
    holed.loc[200] = holed.sum(numeric_only=True)
    assert_said(holed, "y ~ x + z", "z", "totals row")


def test_a_box_that_is_ticked_or_blank(holed):
    assert_said(holed.assign(box=["Yes", None] * 100), "y ~ x", "box", "'Yes'.*notna")


def test_a_question_that_does_not_apply(holed, rng):
    holed["cigarettes"] = np.where(holed["g"] == "a", rng.integers(1, 30, 200), np.nan)
    assert_said(holed, "y ~ x + cigarettes", "cigarettes", "where 'g' is 'b'.*does not apply")


def test_the_filter_question_need_not_be_in_the_formula(complete, rng):
    complete["smokes"] = rng.choice(["no", "no", "yes"], 200)
    complete["y"] = complete["y"].where(complete["smokes"] == "yes")
    complete[list("abcde")] = rng.normal(size=(200, 5))
    assert_said(complete, "y ~ x", "y", "where 'smokes' is 'no'")


def test_two_columns_never_observed_together(complete):
    complete.loc[:99, "x"] = complete.loc[100:, "z"] = np.nan
    with pytest.warns(UserWarning, match="'x' is never observed with 'z'"):
        tables = il.impute(complete, 2, iterations=10, seed=1)
    assert any("never observed with" in note for note in tables.notes)


HONEST = {
    "a count": lambda rng: rng.poisson(3, 2000),
    "a count with a long tail": lambda rng: rng.negative_binomial(0.5, 0.1, 2000),
    "spending, often none": lambda rng: rng.lognormal(6, 1, 2000) * (rng.random(2000) < 0.6),
    "an age up to 99": lambda rng: rng.integers(18, 100, 2000),
    "a scale about zero": lambda rng: rng.integers(-3, 4, 2000),
    "minus one, zero or one": lambda rng: rng.integers(-1, 2, 2000),
    "a change in pressure": lambda rng: rng.normal(0, 10, 2000).round(),
    "a rating out of nine": lambda rng: rng.integers(1, 10, 2000),
}


@pytest.mark.parametrize("draw", HONEST.values(), ids=HONEST)
def test_honest_values_raise_no_doubt(rng, draw):
    table = pd.DataFrame({number: draw(rng) for number in range(20)})
    assert not il.describe(table.mask(rng.random(table.shape) < 0.2))["suspicious"].any()


def test_the_books_tables_raise_no_doubt():
    for table in (il.load_nhanes(), il.example_data()[1], il.load_r_imputations()[0]):
        assert not il.describe(table)["suspicious"].any()
