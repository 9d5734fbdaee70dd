"""The page "Your own data", on files as people save them."""

import re
from importlib.resources import files
from pathlib import Path

import joblib
import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pyreadstat
import pytest
import statsmodels.formula.api as smf

import imputelab as il

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

PAGE = Path(__file__).parents[1] / "notebooks/your-own-data.ipynb"
SAMPLE = pd.read_csv(files("imputelab") / "data/sample.csv")
EMPTY_ROW = "," * (SAMPLE.shape[1] - 1) + "\n"


CELLS = [cell.source for cell in nbformat.read(PAGE, 4).cells if cell.cell_type == "code"]
UP_TO_READING = 1 + next(at for at, cell in enumerate(CELLS) if "data = read(path)" in cell)


def run_page(path, edits=(), cells=UP_TO_READING):
    """The page's variables, after a reader's edits to its first cell."""
    first = CELLS[0]
    for old, new in dict(edits).items():
        assert first.count(old) == 1
        first = first.replace(old, new)
    names = {}
    exec(first, names)
    names["path"] = path
    with joblib.parallel_config(backend="sequential"):
        for cell in CELLS[1:cells]:
            exec(cell.replace("use_style()", "").replace("plt.show()", "pass"), names)
    plt.close("all")
    return names


def fitted(names):
    return il.fit(names["formula"], names["data"], names["model"], m=2, seed=1)


@pytest.fixture
def analyse(tmp_path):
    def analyse(text, edits=(), encoding="utf-8"):
        (tmp_path / "data.csv").write_text(text, encoding=encoding, newline="")
        return fitted(run_page(tmp_path / "data.csv", edits))

    return analyse


def saved(table=SAMPLE, **options):
    return table.to_csv(index=False, **options)


def dated(form):
    return saved(SAMPLE.assign(entered=pd.to_datetime(SAMPLE["entered"]).dt.strftime(form)))


SAME = {
    "n/a": saved(na_rep="n/a"),
    "semicolons": saved(sep=";"),
    "tabs": saved(sep="\t"),
    "blanks after headings": saved(SAMPLE.add_suffix(" ")),
    "blanks after levels": saved().replace("male,", "male ,", 50),
    "Excel on Windows": "\ufeff" + saved(lineterminator="\r\n"),
    "empty rows": saved() + EMPTY_ROW * 3,
    "a comma ends each row": saved().replace("\n", ",\n").replace(",\n", "\n", 1),
    "a comma ends each line": saved().replace("\n", ",\n"),
    **{form: dated(form) for form in ["%d-%b-%Y", "%B %d, %Y", "%d/%m/%y"]},
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_same_result(analyse, text):
    pd.testing.assert_frame_equal(analyse(text).summary(), analyse(saved()).summary())


COMMA = {'decimal=".",': 'decimal=",",'}
TITLE = {"skiprows=0,  #": "skiprows=1,  #"}
NAMES = {"names=None": f"names={list(SAMPLE)}"}
ADVISED = {
    "European": (saved(sep=";", decimal=","), "decimal=", COMMA),
    "decimal commas": (saved(decimal=","), "decimal=", COMMA),
    "?": (saved(na_rep="?"), r"'\?' as a hole", {'"NULL"': '"NULL", "?"'}),
    "title": ("Survey export\n" + saved(), "skiprows=", TITLE),
    "padded title": ("Survey export" + EMPTY_ROW + saved(), "skiprows=", TITLE),
    "no header": (saved(header=False), "names=", NAMES),
}


@pytest.mark.parametrize("text, cause, edits", ADVISED.values(), ids=ADVISED)
def test_message_names_the_cause_and_its_advice_works(analyse, text, cause, edits):
    with pytest.raises(ValueError, match=cause):
        analyse(text)
    pd.testing.assert_frame_equal(analyse(text, edits).summary(), analyse(saved()).summary())


def test_unquoted_decimal_commas(analyse):
    with pytest.raises(ValueError, match="decimal="):
        analyse(saved().replace(".", ","))


def test_a_file_from_older_excel(analyse):
    text = saved(SAMPLE.replace({"male": "männlich"}))
    with pytest.raises(ValueError, match='encoding="cp1252"'):
        analyse(text, encoding="cp1252")
    assert "sex[T.männlich]" in analyse(text, {'"utf-8-sig"': '"cp1252"'}, "cp1252").names


def test_dollars(analyse):
    pay = (SAMPLE["income"] * 20_000).round()
    text = saved(SAMPLE.assign(income=pay.map("${:,.0f}".format, na_action="ignore")))
    text = text.replace("income", "pay")
    edits = {"+ bmi": "+ pay"}
    with pytest.raises(ValueError, match=r"'pay'.*'\$") as refusal:
        analyse(text, edits)
    advice = re.search("`(.+?)`", str(refusal.value))[1]
    read = analyse(text, edits | {"return data": f"{advice}\n    return data"}).imputations.data
    pd.testing.assert_series_equal(read["pay"], pay, check_names=False)


@pytest.mark.parametrize("text", ["", saved().replace("Black", '"Black', 2)])
def test_a_file_that_cannot_be_split(analyse, text):
    with pytest.raises(ValueError, match="(?s)cannot be split.*quoting=3"):
        analyse(text)


WRITERS = {
    "excel": lambda table, path: table.to_excel(path, index=False, engine="openpyxl"),
    "stata": lambda table, path: table.to_stata(path, write_index=False),
    "spss": pyreadstat.write_sav,
}


@pytest.mark.parametrize("kind", WRITERS)
def test_each_format_has_its_line(analyse, tmp_path, kind):
    table = SAMPLE.assign(race=SAMPLE["race"].mask(SAMPLE.index % 30 == 0))
    path = tmp_path / "data.xlsx"
    WRITERS[kind](table, path)
    result = fitted(run_page(path, {f"# return pd.read_{kind}": f"return pd.read_{kind}"}))
    pd.testing.assert_frame_equal(result.summary(), analyse(saved(table)).summary())


def test_a_totals_row_is_reported(analyse):
    table = pd.concat([SAMPLE, SAMPLE.sum(numeric_only=True).to_frame().T])
    with pytest.warns(UserWarning, match="totals row"):
        assert "totals row" in repr(analyse(saved(table)))


def test_does_not_apply_can_be_marked(analyse, rng):
    smokes = rng.choice(["no", "yes"], len(SAMPLE))
    table = SAMPLE.assign(smokes=smokes, cigarettes=rng.integers(1, 30, len(SAMPLE)))
    table["cigarettes"] = table["cigarettes"].mask(smokes == "no")
    assert "does not apply" in il.describe(table).loc["cigarettes", "suspicious"]
    result = analyse(saved(table), {"+ bmi": "+ cigarettes", "# data.loc": "data.loc"})
    assert result.imputations[0]["cigarettes"].equals(table["cigarettes"].fillna(0))


def whole_page(table, tmp_path, formula, **settings):
    table.to_csv(tmp_path / "data.csv", index=False)
    lines = [f"{key} = {value}" for key, value in {"m": 5, "samples": 2, **settings}.items()]
    edits = {"sbp ~ age * sex + bmi": formula, "def read(": "\n".join([*lines, "def read("])}
    names = run_page(tmp_path / "data.csv", edits, len(CELLS))
    return names, names["methods_paragraph"](names["result"], names["sensitivity"])


def test_the_tipping_point_of_a_difference_in_means(tmp_path, rng):
    """Half of one arm is hidden, so its mean moves by half the shift."""
    arm = np.arange(400) % 2
    table = pd.DataFrame({"arm": arm, "<b>$y$": 0.7 * arm + rng.normal(size=400)})
    table.iloc[1::4, 1] = np.nan
    names, paragraph = whole_page(table, tmp_path, "Q('<b>$y$') ~ arm")
    step = table.iloc[:, 1].std() / 4
    assert names["tipping"] == pytest.approx(-2 * names["pooled"].loc["arm", "ci_low"], abs=step)
    assert f"changed near {names['tipping']:+.3g}" in repr(paragraph)
    assert "Of 400 rows, 100 (25.0%) lacked" in repr(paragraph)
    assert "<b>" not in paragraph._repr_html_()


def test_a_rate_on_the_whole_page(tmp_path, rng):
    table = pd.DataFrame({"x": rng.normal(size=200), "years": rng.uniform(1, 9, 200)})
    table["n"] = rng.poisson(table["years"] * np.exp(table["x"] / 2))
    table.loc[::5, "n"] = np.nan
    names, _ = whole_page(table, tmp_path, "n ~ x", model="sm.Poisson", exposure="'years'")
    rows = table.dropna()
    expected = smf.poisson("n ~ x", rows, exposure=rows["years"]).fit(disp=False).params
    np.testing.assert_allclose(names["both"]["deletion", "estimate"], expected, rtol=1e-6)


def test_a_small_table_with_no_holes_reaches_the_paragraph(tmp_path, complete, capsys):
    _, paragraph = whole_page(complete[:30], tmp_path, "y ~ x")
    assert "skipped. Only 30 rows are complete" in capsys.readouterr().out
    assert "none lacked a value" in repr(paragraph)
