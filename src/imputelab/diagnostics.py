"""Tables that describe the holes before imputing, and the draws after."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from . import misread
from .arrays import Floats
from .columns import Column, column_names, read_column


def describe(data: pd.DataFrame) -> pd.DataFrame:
    """One row per column: its kind, its holes, and anything suspicious. Nothing is changed.

    `suspicious` lists values that may be holes in disguise, such as -999 or "Refused". For a
    column that `impute` would refuse, it gives the reason.

    Examples
    --------
    >>> import imputelab as il
    >>> import pandas as pd
    >>> il.describe(pd.DataFrame({"age": [31, 45, None, 52, -999]}))
            kind  holes  share suspicious
    age  numeric      1    0.2       -999
    """
    rows = []
    for name, (_, series) in zip(column_names(data), data.items()):
        try:
            column = read_column(name, series)
            kind, holes, suspicious = column.kind, column.holes.size, _suspicious(column)
        except ValueError as reason:
            kind, holes, suspicious = "unusable", int(series.isna().sum()), str(reason)
        rows.append((kind, holes, holes / len(data), suspicious))
    return pd.DataFrame(rows, data.columns, ["kind", "holes", "share", "suspicious"])


def _suspicious(column: Column) -> str:
    if column.levels is not None and column.levels.dtype.kind not in "iuf":
        return ", ".join(map(str, misread.suspicious_levels(column.levels)))
    numbers = column.observed if column.levels is None else column.levels.to_numpy(float)
    return ", ".join(f"{code:.10g}" for code in misread.suspicious_numbers(numbers))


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
    holes = data.isna().to_numpy()
    packed = np.ascontiguousarray(np.packbits(holes, axis=1))
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, counts = np.unique(keys, return_index=True, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    return pd.DataFrame(holes[first[order]], pd.Index(counts[order], name="rows"), data.columns)


def trace_statistic(column: Column) -> Callable[[Floats], float]:
    """The number that stands for one sweep's draws of this column."""
    if column.levels is None:
        return lambda draws: draws.sum() / len(draws)
    commonest = np.bincount(column.observed.astype(np.intp)).argmax()
    return lambda draws: np.count_nonzero(draws == commonest) / len(draws)


def r_hat(trace: Floats) -> float:
    """The spread of all chains together over the spread within one, in the second half."""
    late = trace[:, trace.shape[1] // 2 :]
    if min(late.shape) < 2:
        return np.nan
    within, between = late.var(axis=1, ddof=1).mean(), late.mean(axis=1).var(ddof=1)
    if within == 0:
        return np.inf if between else 1.0
    return float(np.sqrt(1 - 1 / late.shape[1] + between / within))


def compare_draws(
    columns: Mapping[str, Column],
    methods: Mapping[str, str],
    draws: Mapping[str, Floats],
    traces: Mapping[str, Floats],
) -> pd.DataFrame:
    rows = []
    for name, drawn in draws.items():
        observed, numbers = columns[name].observed, [np.nan] * 3
        if columns[name].levels is None:
            outside = (drawn < observed.min()) | (drawn > observed.max())
            numbers = [observed.mean(), drawn.mean(), outside.mean()]
        agreement = r_hat(traces[name]) if name in traces else np.nan
        rows.append([methods[name], drawn.shape[1], *numbers, agreement])
    headings = ["method", "holes", "observed_mean", "imputed_mean", "outside", "r_hat"]
    return pd.DataFrame(rows, list(draws), headings)
