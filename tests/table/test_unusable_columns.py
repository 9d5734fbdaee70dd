"""A column that cannot be used is carried along, unless the formula needs it."""

import re

import numpy as np
import pandas as pd
import pytest

import imputelab as il

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def numbers_with(odd):
    return [odd if i % 9 == 0 else str(i % 50) for i in range(200)]


BAD_COLUMNS = {
    "nothing observed": (np.nan, "nothing observed.*Drop"),
    "nothing observed, text": (None, "nothing observed.*Drop"),
    "too few": ([1.0, 2.0, 3.0] + [None] * 197, "too few observed"),
    "date with a hole": ([None, *pd.date_range("2020", periods=199)], "dates.*numbers"),
    "dates with months' names": (
        pd.date_range("2024", periods=20).strftime("%d-%b-%Y").tolist() * 9 + [None] * 20,
        "dates.*numbers",
    ),
    "free text": (["fine", "fine"] + [f"remark {i}" for i in range(190)] + [None] * 8, "free text"),
    "identifier with a hole": ([None] + [f"p{i}" for i in range(199)], "identifiers.*group"),
    "extreme": (np.arange(200) * 1e200, "too extreme.*Rescale"),
    "infinity": ([np.inf, *range(199)], "infinity.*replace"),
    "decimal commas": ([f"{i},5" for i in range(200)], "'0,5'.*decimal="),
    "dollars": ([f"${i},000" for i in range(1, 201)], r"'\$1.*str.replace"),
    "a spreadsheet's error": (numbers_with("#DIV/0!"), "'#DIV/0!' as a hole"),
    "thousands": ([f"1,{i:03}.5" for i in range(200)], "thousands="),
    "?": (numbers_with("?"), r"'\?' as a hole"),
    "<5": (numbers_with("<5"), "'<5' as its bound"),
    "n/a": (numbers_with("n/a"), "'n/a' as a hole"),
    "padded": (numbers_with("12 "), "'12 '"),
    "numbers and text": (["?" if i % 9 == 0 else i for i in range(200)], r"'\?' as a hole"),
    "case": (["Male", "male ", "female", "female"] * 50, "'Male' and 'male '.*merge"),
    "full stop": (["Yes", "Yes.", "No", "No"] * 50, "'Yes' and 'Yes.'.*merge"),
    "empty text": (["a", "", "b", "b"] * 50, "blank.*marks a hole"),
    "accents": (["\u00e9", "e\u0301", "b", "b"] * 50, "how they were typed"),
    "blank": (["a", " ", "b", "b"] * 50, "blank.*marks a hole"),
    "question mark": (["a", "?", "b", "b"] * 50, "blank.*marks a hole"),
    "lists": ([[1], [2]] * 100, "neither numbers nor labels"),
    "long integers": (pd.array([None, *range(2**60, 2**60 + 199_000, 1000)], "Int64"), "too long"),
}


each_bad_column = pytest.mark.parametrize("cells, message", BAD_COLUMNS.values(), ids=BAD_COLUMNS)


def assert_carried(data, extra):
    """The result is the one without the extra columns, which come back as they were."""
    both = pd.concat([data, extra], axis=1)
    result, expected = (il.fit("y ~ x", table, m=2, seed=1) for table in (both, data))
    pd.testing.assert_frame_equal(result.summary(), expected.summary())
    pd.testing.assert_frame_equal(result.imputations[0][extra.columns], extra)
    (note,) = (note for note in result.notes if "Carried along" in note)
    assert all(repr(name) in note for name in extra)
    assert (il.describe(both, "y ~ x").loc[extra.columns, "fate"] == "carried").all()


@each_bad_column
def test_refused_in_a_formula(holed, cells, message):
    with pytest.raises(ValueError, match=f"'bad'.*{message}"):
        il.fit("y ~ x + bad", holed.assign(bad=cells), m=2)


@each_bad_column
def test_carried_outside_the_formula(holed, cells, message):
    assert_carried(holed, pd.DataFrame({"bad": cells}, holed.index))


def test_with_no_formula_one_warning_names_them_all(holed):
    extra = pd.DataFrame({name: cells for name, (cells, _) in BAD_COLUMNS.items()})
    with pytest.warns(UserWarning) as caught:
        table = il.impute(holed.join(extra), 1, seed=1)[0]
    (warning,) = caught
    for name, (_, message) in BAD_COLUMNS.items():
        assert re.search(f"{re.escape(repr(name))}.*{message}", str(warning.message))
    pd.testing.assert_frame_equal(table[extra.columns], extra)
    assert table[holed.columns].notna().all().all()


def test_problems_are_reported_together(holed):
    data = holed.assign(a=np.nan, b=numbers_with("?"), c=np.inf)
    with pytest.raises(ValueError, match="(?s)'a'.*'b'.*'c'"):
        il.fit("y ~ a + b + c", data)
    assert il.describe(data, "y ~ a + b")["fate"].tolist()[4:] == ["refused", "refused", "carried"]


def test_the_spare_columns_of_a_real_file(rng):
    x, noise = rng.normal(size=(2, 2900))
    data = il.make_holes(pd.DataFrame({"x": x, "y": x + noise}), "x", seed=1)
    extra = {
        "cabin": [f"C{i % 147}" for i in range(204)],
        "ticket": [f"{'PC ' * (i % 4 == 0)}{17000 + i % 2000}" for i in range(2900)],
        "patient": [f"p{i % 300}" for i in range(2900)],
        "pool": ["good", "fair"] * 6 + ["poor"],
    }
    assert_carried(data, pd.DataFrame({name: pd.Series(cells) for name, cells in extra.items()}))


@pytest.mark.parametrize("formula", [None, "y ~ x"])
def test_row_numbers_given_after_sorting_by_the_outcome(rng, formula):
    x, noise = rng.normal(size=(2, 600))
    data = il.make_holes(pd.DataFrame({"x": x, "y": x + noise}), "y", seed=1)
    data = data.sort_values("y").assign(row=range(1, 601))
    result = il.impute(data, 5, formula, seed=1).fit("y ~ x")
    assert (abs(result.summary()["estimate"] - [0, 1]) < 4 * result.summary()["std_error"]).all()
    assert il.describe(data, formula).loc["row", "fate"] == "carried"
