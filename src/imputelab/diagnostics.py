"""Tables that describe the holes before imputing, and the draws after."""

import pandas as pd

from .arrays import Floats
from .table.columns import Column, column_names, read_table
from .table.doubts import about_rows, doubts
from .table.formula import read_formula


def describe(data: pd.DataFrame, formula: str | None = None) -> pd.DataFrame:
    """One row per column: its kind, its holes, and what will become of it. Nothing is changed.

    `fate` is "used", "imputed", "carried" along untouched, or "refused" if `formula` needs a
    column that cannot be used. `suspicious` gives the reason for the last two, and any doubt with
    what to do about it: holes in disguise such as -999, say, or rows that are not independent.

    Examples
    --------
    >>> import imputelab as il
    >>> import pandas as pd
    >>> table = il.describe(pd.DataFrame({"age": [31, 45, None, 52, -999]}))
    >>> table.drop(columns="suspicious")
            kind  holes  share  distinct     fate
    age  numeric      1    0.2         4  imputed
    >>> table.loc["age", "suspicious"]  # doctest: +ELLIPSIS
    "holds -999: if that marks a hole, run `data['age'] = data['age'].mask(...)`"
    """
    needed: set[str] = set()
    categorical: set[str] = set()
    if formula:
        parsed = read_formula(formula, data)
        needed = parsed.columns
        categorical = parsed.categorical
    columns = list(read_table(data, needed, categorical).values())
    of_rows = list(about_rows(columns, needed))

    rows = []
    for column, (_, series) in zip(columns, data.items()):
        fate = _fate(column, column.name in needed)
        remarks = [doubt for name, doubt in of_rows if name == column.name]
        if fate in ("carried", "refused"):
            remarks.append(column.problem)
        cells = series.dropna().astype(str) if column.kind == "unusable" else series  # may be lists
        row = {
            "kind": column.kind,
            "holes": column.holes.size,
            "share": column.holes.size / len(data),
            "distinct": cells.nunique(),
            "fate": fate,
            "suspicious": "; ".join(remarks + doubts(column, columns)),
        }
        rows.append(row)
    return pd.DataFrame(rows, data.columns)


def _fate(column: Column, is_needed: bool) -> str:
    if is_needed and column.unfit_for_formula:
        return "refused"
    if column.problem and not is_needed:
        return "carried"
    return "imputed" if column.holes.size else "used"


def patterns(data: pd.DataFrame) -> pd.DataFrame:
    """One row per combination of holes, commonest first, indexed by how many rows have it.

    True marks a hole.

    Examples
    --------
    >>> import imputelab as il
    >>> il.patterns(il.example_data()[1])
              x      y
    rows
    192   False  False
    108   False   True
    """
    column_names(data)
    counts = pd.DataFrame(data.isna().to_numpy()).value_counts()
    return pd.DataFrame(counts.index.tolist(), pd.Index(counts, name="rows"), data.columns)


def compare(column: Column, drawn: Floats) -> dict[str, object]:
    """The draws beside the observed values. Of levels, the one whose share differs most."""
    observed = column.observed
    level = ""
    outside = ((drawn < observed.min()) | (drawn > observed.max())).mean()
    if column.levels is not None:
        gaps = abs(column.shares(drawn) - column.shares(observed))
        worst = 1 if len(gaps) == 2 else gaps.argmax()
        level = column.levels[worst]
        observed = (observed == worst).astype(float)
        drawn = (drawn == worst).astype(float)
    means = {"observed_mean": observed.mean(), "imputed_mean": drawn.mean()}
    return {"holes": column.holes.size, "level": str(level), **means, "outside": outside}
