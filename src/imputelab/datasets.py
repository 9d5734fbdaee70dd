"""The data that ship with the helper. data/README.md gives their origin and terms."""

from pathlib import Path

import numpy as np
import pandas as pd

FOLDER = Path(__file__).parent / "data"


def load_nhanes(raw: bool = False) -> pd.DataFrame:
    """The 5,265 adults examined in NHANES 2017-18, without survey weights.

    Parameters
    ----------
    raw : bool
        If true, the codes in `weight` and "Don't Know" in `education` are left in place. The
        other columns' codes were already blank in the package that the extract comes from.

    Examples
    --------
    >>> import imputelab as il
    >>> il.load_nhanes().shape
    (5265, 10)
    """
    data = pd.read_csv(FOLDER / "nhanes.csv")
    if raw:
        return data
    return data.replace({"education": "Don't Know", "weight": [7777, 9999]}, np.nan)


def load_antidepressant() -> pd.DataFrame:
    """A six-week trial of an antidepressant, with a row for each visit that took place.

    `baseline` and `score` are Hamilton depression scores, on which lower is better.

    Examples
    --------
    >>> import imputelab as il
    >>> il.load_antidepressant().columns.tolist()
    ['patient', 'arm', 'baseline', 'week', 'score']
    """
    return pd.read_csv(FOLDER / "antidepressant.csv")


def load_r_imputations() -> tuple[pd.DataFrame, list[pd.DataFrame]]:
    """The R original's table with its holes, and the five completed tables that mice drew."""
    stored = pd.read_csv(FOLDER / "r-imputations.csv")
    observed = stored[["x", "y"]]
    return observed, [observed.assign(y=stored[name]) for name in stored.columns[2:]]
