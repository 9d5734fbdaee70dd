"""The code that a message suggests, run as it is written, gives the right result."""

import io
import re
from functools import partial

import numpy as np
import pandas as pd
import pyarrow
import pyreadstat
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import imputelab as il

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def complaint(function, *arguments, **options):
    """The message of the error, or of the warning, that this call gives."""
    with pytest.raises((ValueError, TypeError, UserWarning)) as caught:
        function(*arguments, **options)
    return str(caught.value)


def follow(message, data, choice=0, **names):
    """Run the code between a message's backticks. Gives its value, or else `data` afterwards."""
    code = re.findall("`(.+?)`", message)[choice]
    names |= {"il": il, "np": np, "pd": pd, "sm": sm, "partial": partial, "data": data}
    if code.startswith("data"):
        exec(code, names)
        return names["data"]
    return eval(code, names)


def as_options(message):
    """Advice such as `quoting=3`, as arguments for the call that reads a file."""
    return eval(f"dict({re.search('`(.+?)`', message)[1]})")


def fit(formula, data, **options):
    return il.fit(formula, data, m=2, seed=1, **options)


NAN = np.nan
CELLS = {
    "thousands and a bound": (["1,005", "<5", "12", "2,300.5"], [1005, 5, 12, 2300.5]),
    "decimal commas": (["1,5", "0,125", "12", "-3,25"], [1.5, 0.125, 12, -3.25]),
    "European thousands": (["1.250,5", "7,25", "2.000,125", "3"], [1250.5, 7.25, 2000.125, 3]),
    "money": (["$1,000", "($25.50)", "$3", "−4"], [1000, -25.5, 3, -4]),
    "full-width digits": (["１２", "3.5", "４.５"], [12, 3.5, 4.5]),
    "shares": (["5%", "12.5 %", "0%", "100%"], [5, 12.5, 0, 100]),
    "words for a hole": (["1", "2.5", "1e3", "?", "#DIV/0!"], [1, 2.5, 1000, NAN, NAN]),
    "a word and thousands": (["1,000", "n.d.", "3", "4"], [1000, NAN, 3, 4]),
    "numbers beside text, as from Excel": ([1, 2.5, "1,000", "?"], [1, 2.5, 1000, NAN]),
    "infinity": ([1, 2, 3, np.inf], [1, 2, 3, NAN]),
    "a code": ([20, 21, 22, -999], [20, 21, 22, NAN]),
    "a code among labels": (["p", "q", "p", "-999"], ["p", "q", "p", NAN]),
    "a non-answer": (["yes", "no", "Don't know"], ["yes", "no", NAN]),
    "a blank level": (["a", "b", " ", "?"], ["a", "b", NAN, NAN]),
    "two spellings": (["Male", "male ", "Female"], ["Male", "Male", "Female"]),
    "initials": (["Y", "Yes", "N", "No"], ["Yes", "Yes", "No", "No"]),
}


def column_of(cells):
    """The cells in a fixed, mixed order, with some holes."""
    at = np.random.default_rng(1).integers(len(cells), size=200)
    return pd.Series(cells).take(at).reset_index(drop=True).mask(np.arange(200) % 20 == 0)


@pytest.mark.parametrize("name", ["v", 'owner\'s "pay"', 7])
@pytest.mark.parametrize("cells, right", CELLS.values(), ids=CELLS)
def test_a_column_is_mended(complete, name, cells, right):
    complete[name] = column_of(cells)
    formula = f"y ~ Q({name!r})"
    described = il.describe(complete, formula).loc[name, "suspicious"]
    message = complaint(fit, formula, complete)
    assert described in message
    mended = follow(message, complete)
    pd.testing.assert_series_equal(mended[name], column_of(right), check_names=False)
    assert il.describe(mended, formula).loc[name, "fate"] == "imputed"


@pytest.mark.parametrize("kind", ["a non-answer", "initials"])
def test_categories_as_stata_and_spss_give_them_are_mended(complete, kind):
    cells, right = CELLS[kind]
    complete["v"] = column_of(cells).astype("category")
    mended = follow(complaint(fit, "y ~ v", complete), complete)
    assert mended["v"].astype("str").equals(column_of(right))


@pytest.mark.parametrize("labels", [["1", "2", "3+"], ["AA", "Aa", "aa"]])
def test_labels_are_kept_as_they_are(complete, labels):
    complete["v"] = column_of(labels)
    mended = follow(complaint(fit, "y ~ v", complete), complete, choice=1)
    assert fit("y ~ v", mended).names[1:] == [f"v[T.{label}]" for label in labels[1:]]


def test_a_totals_row_is_dropped(complete):
    complete["z"] = complete["z"].abs()
    data = pd.concat([complete, complete[["z"]].sum().to_frame("total").T])
    assert follow(complaint(fit, "y ~ z", data), data).index.tolist() == complete.index.tolist()


def test_a_blank_box_becomes_no(complete):
    complete["box"] = ["Yes", None] * 100
    mended = follow(complaint(fit, "y ~ x", complete), complete)
    assert mended["box"].tolist() == [True, False] * 100


DAYS = pd.Series(pd.date_range("2015-01-01", periods=200, freq="10D"))


@pytest.mark.parametrize("form", [None, "%Y-%m-%d", "%d/%m/%Y", "%d-%b-%Y"])
def test_dates_as_a_term_become_years(holed, form):
    holed["when"] = DAYS.dt.strftime(form) if form else DAYS
    message = complaint(fit, "y ~ x + when", holed)
    assert message.startswith("Column 'when' holds dates")
    assert follow(message, holed)["when"].tolist() == DAYS.dt.year.tolist()


def test_dates_as_text_become_dates(holed):
    holed["when"] = DAYS.dt.strftime("%Y-%m-%d")
    mended = follow(complaint(fit, "y ~ x + when.dt.year", holed), holed)
    assert fit("y ~ x + when.dt.year", mended).names == ["Intercept", "x", "when.dt.year"]


def test_a_matrix_becomes_a_table(holed):
    matrix = holed[["y", "x"]].to_numpy()
    table = follow(complaint(il.impute, matrix), matrix)
    expected = fit("y ~ x", holed[["y", "x"]]).summary()
    np.testing.assert_allclose(fit("x0 ~ x1", table).summary(), expected)


def test_another_librarys_table_is_converted(holed):
    for other in (pyarrow.Table.from_pandas(holed), holed.to_dict("list")):
        pd.testing.assert_frame_equal(follow(complaint(il.describe, other), other), holed)


@pytest.mark.parametrize("model", [sm.Poisson, partial(sm.GLM, family=sm.families.Poisson())])
def test_an_offset_moves_to_the_model(complete, rng, model):
    complete["t"] = rng.uniform(1, 9, 200)
    complete["n"] = rng.poisson(complete["t"] * np.exp(complete["x"] / 2))
    result = follow(complaint(fit, "n ~ x + offset(log(t))", complete, model=model), complete)
    expected = smf.poisson("n ~ x", complete, exposure=complete["t"]).fit(disp=False).params
    np.testing.assert_allclose(result.summary()["estimate"], expected, rtol=1e-6)


@pytest.mark.parametrize("slip, right", [("log", "np.log"), ("factor", "C")])
def test_a_function_as_r_names_it(complete, slip, right):
    complete["k"] = np.arange(200) % 3 + 1
    assert f"Write {right} for {slip}" in complaint(fit, f"y ~ {slip}(k)", complete)
    assert fit(f"y ~ {right}(k)", complete).names[1].startswith(f"{right}(k)")


@pytest.mark.parametrize("name", ["Body Mass (g)", "Solar.R", "owner's pay"])
def test_an_awkward_name_is_quoted(complete, name):
    data = complete.rename(columns={"x": name})
    quoted = re.search("`(.+?)`", complaint(fit, f"y ~ {name}", data))[1]
    expected = fit("y ~ x", complete).summary()
    np.testing.assert_allclose(fit(f"y ~ {quoted}", data).summary(), expected)


def test_a_term_that_the_draws_lack(holed):
    tables = il.impute(holed, 2, seed=1)
    result = follow(complaint(tables.fit, "g ~ x * z", sm.Logit), holed)
    assert result.notes[0].startswith("Logit of g ~ x * z")


def test_a_cut_off_made_by_map(rng):
    age = rng.normal(60, 10, 1000)
    data = pd.DataFrame({"age": age, "y": 2 * (age > 65) + rng.normal(size=1000)})
    data = il.make_holes(data, "age", "MAR", driver="y", seed=1)
    tables = il.impute(data, 2, seed=1).map(lambda table: table.assign(high=table["age"] > 65))
    message = complaint(tables.fit, "y ~ high")
    rule = re.search(r"'high' in its place, as in (I\(.*?\))", message)[1]
    row = follow(message, data, formula=f"y ~ {rule}").summary().iloc[1]
    assert abs(row.estimate - 2) < 4 * row.std_error < 0.5


def test_a_subgroup_taken_by_map(rng):
    x = rng.normal(size=2000)
    chosen = np.arange(2000) < 500
    data = pd.DataFrame({"x": x, "g": chosen, "y": 2 * x * chosen + rng.normal(size=2000)})
    data = il.make_holes(data, "y", share=0.4, seed=1)
    message = complaint(il.impute(data, 2, seed=1).map, lambda table: table[table["g"]])
    row = follow(message, data, formula="y ~ x", chosen=chosen).summary().loc["x"]
    assert abs(row.estimate - 2) < 4 * row.std_error < 0.4


def test_the_unchecked_route(holed):
    message = complaint(fit, "y ~ x", holed, model=sm.RLM)
    names = {"il": il, "data": holed}
    exec(re.search("`(.+?)`", message)[1], names)
    row = il.pool(smf.rlm("y ~ x + z", t).fit() for t in names["tables"]).summary().loc["x"]
    assert abs(row.estimate - 1) < 4 * row.std_error


@pytest.mark.parametrize("second", [11, 160])
def test_rows_swallowed_by_stray_quotes_come_back(holed, second):
    lines = holed.assign(note="").to_csv(index=False).splitlines()
    lines[10] += '"tall'
    lines[second] += '"short'
    text = "\n".join(lines)
    data = pd.read_csv(io.StringIO(text))
    message = complaint(fit, "y ~ x", data)
    assert re.search(f"'note' .* swallowed {200 - len(data)} rows? .*'tall'", message)
    assert "swallowed" in il.describe(data).loc["note", "suspicious"]
    again = pd.read_csv(io.StringIO(text), **as_options(message))
    pd.testing.assert_frame_equal(again[list(holed)], holed)


@pytest.mark.parametrize("kind", ["stata", "spss"])
def test_a_measurement_with_one_labelled_value(complete, tmp_path, kind):
    complete["age"] = 30.0 + np.arange(200) % 60
    write = pyreadstat.write_dta if kind == "stata" else pyreadstat.write_sav
    write(complete, tmp_path / "file", variable_value_labels={"age": {89: "89 or older"}})
    read = partial(getattr(pd, f"read_{kind}"), tmp_path / "file")
    message = complaint(fit, "y ~ age", read())
    assert "'89 or older'" in message
    assert read(**as_options(message))["age"].equals(complete["age"])
