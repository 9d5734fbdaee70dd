"""Tables that describe the holes before imputing, and the draws after."""

import pandas as pd

from .arrays import Floats
from .table.columns import Column, column_names, read_table
from .table.doubts import codes, doubts
from .table.formula import read_formula


def describe(data: pd.DataFrame, formula: str | None = None) -> pd.DataFrame:
    """One row per column: its kind, its holes, and what will become of it. Nothing is changed.

    `fate` is "used", "imputed", "carried" along untouched, or "refused" if `formula` needs a
    column that cannot be used. `suspicious` gives the reason for the last two, lists values that
    may be holes in disguise, such as -999 or "Refused", and holds any other doubt.

    Examples
    --------
    >>> import imputelab as il
    >>> import pandas as pd
    >>> il.describe(pd.DataFrame({"age": [31, 45, None, 52, -999]}))
            kind  holes  share  distinct     fate suspicious
    age  numeric      1    0.2         4  imputed       -999
    """
    parsed = read_formula(formula, data) if formula else None
    needed, categorical = (parsed.columns, parsed.categorical) if parsed else (set(), set())
    columns, rows = read_table(data, needed, categorical), []
    for column, (_, series) in zip(columns.values(), data.items()):
        fate = "carried" if column.problem else "imputed" if column.holes.size else "used"
        if column.name in needed and column.problem:
            fate = "refused" if column.unfit_for_formula else "used"
        remarks = list(doubts(column, columns.values()))
        if suspects := codes(column):
            remarks[0] = ", ".join(map(str, suspects))
        cells = series.dropna().astype(str) if column.kind == "unusable" else series  # may be lists
        holes, remark = column.holes.size, column.problem or "; ".join(remarks)
        rows.append([column.kind, holes, holes / len(data), cells.nunique(), fate, remark])
    headings = ["kind", "holes", "share", "distinct", "fate", "suspicious"]
    return pd.DataFrame(rows, data.columns, headings)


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
    observed, level = column.observed, ""
    outside = ((drawn < observed.min()) | (drawn > observed.max())).mean()
    if column.levels is not None:
        gaps = abs(column.shares(drawn) - column.shares(observed))
        worst = 1 if len(gaps) == 2 else gaps.argmax()
        level = column.levels[worst]
        observed = (observed == worst).astype(float)
        drawn = (drawn == worst).astype(float)
    means = {"observed_mean": observed.mean(), "imputed_mean": drawn.mean()}
    return {"holes": column.holes.size, "level": str(level), **means, "outside": outside}
