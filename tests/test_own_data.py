"""The page "Your own data", on files as people save them."""

import warnings
from pathlib import Path

import nbformat
import pandas as pd
import pytest

import imputelab as il

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
SAMPLE = pd.read_csv(NOTEBOOKS / "sample.csv")


@pytest.fixture
def analyse(tmp_path):
    cells = nbformat.read(NOTEBOOKS / "your-own-data.ipynb", 4).cells
    (reading,) = (cell.source for cell in cells if "pd.read_csv" in cell.source)

    def analyse(text):
        names = {"pd": pd, "warnings": warnings, "path": tmp_path / "data.csv"}
        names["path"].write_text(text, encoding="utf-8", newline="")
        exec(reading, names)
        return il.fit("sbp ~ age * sex + bmi", names["data"], m=2, iterations=2, seed=1).summary()

    return analyse


def saved(table=SAMPLE, **options):
    return table.to_csv(index=False, **options)


@pytest.mark.parametrize(
    "text",
    [
        saved(na_rep="n/a"),
        "\ufeff" + saved(lineterminator="\r\n"),
        saved() + ",,,,,,\n" * 3,
        saved().replace("\n", ",\n").replace(",\n", "\n", 1),
    ],
    ids=["n/a", "Excel on Windows", "empty rows", "a comma ends each row"],
)
def test_same_result(analyse, text):
    pd.testing.assert_frame_equal(analyse(text), analyse(saved()))


@pytest.mark.parametrize(
    "text, cause",
    [
        (saved(sep=";"), "sep="),
        (saved(sep="\t"), "sep="),
        (saved(sep=";", decimal=","), "sep="),
        (saved(decimal=","), "decimal="),
        (saved().replace(".", ","), "decimal="),
        (saved(na_rep="?"), "na_values="),
        ("Survey export\n" + saved(), "skiprows="),
        ("Survey export,,,,,,\n" + saved(), "skiprows="),
    ],
    ids=[
        "semicolons",
        "tabs",
        "European",
        "decimal commas",
        "unquoted commas",
        "?",
        "title",
        "padded title",
    ],
)
def test_message_names_the_cause(analyse, text, cause):
    with pytest.raises(ValueError, match=cause):
        analyse(text)
