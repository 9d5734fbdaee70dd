"""Column types, in both directions: a table to checked numbers, and draws back to a table."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from . import limits, misread
from .arrays import Floats, Ints

NUMBERS = {"floating", "integer", "mixed-integer-float", "decimal"}
DATES = {"date", "datetime", "datetime64", "time", "timedelta", "timedelta64", "period"}


@dataclass(frozen=True)
class Column:
    """One column as numbers: its own if numeric, else positions in `levels`. Holes are NaN."""

    name: str
    kind: str  # numeric, binary, categorical, constant, date or identifier
    values: Floats
    levels: pd.Index | None = None

    @cached_property
    def holes(self) -> Ints:
        return np.flatnonzero(np.isnan(self.values))

    @cached_property
    def seen(self) -> Ints:
        return np.flatnonzero(~np.isnan(self.values))

    @property
    def observed(self) -> Floats:
        return self.values[~np.isnan(self.values)]

    @cached_property
    def centre_and_scale(self) -> tuple[float, float]:
        observed = self.observed
        return float(observed.mean()), float(observed.std())

    @property
    def level_count(self) -> int:
        return 0 if self.levels is None else len(self.levels)

    @property
    def carried(self) -> bool:
        return self.kind in ("date", "identifier")

    @property
    def width(self) -> int:
        """How many predictors the column gives to other columns' models."""
        return 0 if self.carried else 1 if self.levels is None else self.level_count - 1

    def encode(self, values: Floats) -> Floats:
        """Values as predictors: standardised, or one 0/1 column per level after the first."""
        if self.levels is None:
            centre, scale = self.centre_and_scale
            return ((values - centre) / scale)[:, None]
        return (values[:, None] == np.arange(1, self.width + 1)).astype(float)

    def decode(self, values: Floats) -> pd.Series:
        """Values as a formula sees them: plain numbers, or categories in a fixed order."""
        if self.levels is None:
            return pd.Series(values, copy=False)
        codes = values.astype(np.intp)
        if self.carried or self.levels.dtype.kind in "biuf":
            return pd.Series(self.levels[codes])
        return pd.Series(pd.Categorical.from_codes(codes, self.levels, ordered=True))

    def filled(self, draws: Floats) -> Floats:
        values = self.values.copy()
        values[self.holes] = draws
        return values


def column_names(data: pd.DataFrame) -> list[str]:
    """The names as text, once the table as a whole has been checked."""
    if not isinstance(data, pd.DataFrame):
        raise TypeError(f"data must be a pandas DataFrame, not {type(data).__name__}.")
    if data.empty:
        raise ValueError(f"data is empty, with shape {data.shape}. Check how it was read.")
    names = [str(label) for label in data.columns]
    if len(set(names)) < len(names):
        twice = sorted({name for name in names if names.count(name) > 1})
        raise ValueError(f"Duplicate column names: {misread.listed(twice)}. Rename or drop them.")
    return names


def read_table(data: pd.DataFrame, categorical: Collection[str] = ()) -> dict[str, Column]:
    """Check and convert every column."""
    return {
        name: read_column(name, series, name in categorical)
        for name, (_, series) in zip(column_names(data), data.items())
    }


def read_column(name: str, series: pd.Series, categorical: bool = False) -> Column:
    """Decide what kind of column this is, or refuse it."""
    content = pd.api.types.infer_dtype(series, skipna=True)
    if content not in NUMBERS:
        return _read_levels(name, series, content, categorical)
    column = Column(name, "numeric", series.to_numpy(float, na_value=np.nan))
    observed = column.observed
    if observed.size == 0:
        raise _nothing_observed(name)
    low, high = observed.min(), observed.max()
    if np.isinf(low) or np.isinf(high):
        raise ValueError(
            f"Column {name!r} holds infinity. Correct those cells, or make them holes with "
            ".replace([np.inf, -np.inf], np.nan)."
        )
    if categorical or not ((low < observed) & (observed < high)).any():
        return _read_levels(name, series.mask(np.isnan(column.values)), content, True)
    if not 1e-100 < high - low < 1e100:
        raise ValueError(
            f"Column {name!r} spans {high - low:g}, too extreme to square. Rescale it."
        )
    if content == "integer" and column.holes.size and max(-low, high) > 2**53:
        raise ValueError(
            f"Column {name!r} has holes and integers too long to keep exactly as floats. "
            "Drop it if it is an identifier; otherwise rescale it."
        )
    return column


def _nothing_observed(name: str) -> ValueError:
    return ValueError(f"Column {name!r} has nothing observed to learn from. Drop it.")


def _read_levels(name: str, series: pd.Series, content: str, declared: bool) -> Column:
    try:
        codes, found = pd.factorize(series, sort=True)
    except (TypeError, NotImplementedError) as error:
        raise ValueError(
            f"Column {name!r} holds values that are neither numbers nor labels ({error}). "
            "Convert or drop it."
        ) from error
    if len(found) == 0:
        raise _nothing_observed(name)
    # Numbers that label a category must not turn back into numbers in a formula.
    levels = pd.Index(
        found.tolist(), object if content == "categorical" else None, tupleize_cols=False
    )
    counts = np.bincount(codes[codes >= 0])
    declared = declared or content in ("categorical", "boolean")
    all_distinct = not declared and len(levels) > 2 and counts.max() == 1
    kind = {1: "constant", 2: "binary"}.get(len(levels), "categorical")
    texts = [] if content in DATES else [str(level) for level in levels.tolist()]
    if not declared and all(map(misread.WRITTEN_DATE.fullmatch, texts)):
        kind = "date"
    else:
        serial_numbers = all_distinct and codes.min() >= 0 and all(map(str.isdigit, texts))
        if not declared and not serial_numbers:
            misread.refuse_numbers_as_text(name, texts, counts)
        if all_distinct:
            kind = "identifier"
        else:
            limits.enforce(
                "levels in one column", len(levels), f"Column {name!r}", "Group them, or drop it."
            )
            misread.refuse_untidy_levels(name, texts, declared)
    column = Column(name, kind, np.where(codes < 0, np.nan, codes), levels)
    if column.carried and column.holes.size:
        raise ValueError(
            f"Column {name!r} has holes, but holds {kind}s, which cannot be imputed. Drop it, "
            "move it to the index, or turn it into numbers or a category."
        )
    return column


def filled_values(
    columns: Mapping[str, Column], draws: Mapping[str, Floats], number: int
) -> dict[str, Floats]:
    """Each column's numbers in one imputation."""
    return {
        name: column.filled(draws[name][number]) if name in draws else column.values
        for name, column in columns.items()
    }


def write_table(
    data: pd.DataFrame, columns: Mapping[str, Column], draws: Mapping[str, Floats], number: int
) -> pd.DataFrame:
    """A fresh copy of `data` with its holes filled by one imputation."""
    table = data.copy()
    for position, column in enumerate(columns.values()):
        if column.name in draws:
            series = _write_column(data.iloc[:, position], column, draws[column.name], number)
            table.isetitem(position, series)
    return table


def _write_column(series: pd.Series, column: Column, draws: Floats, number: int) -> pd.Series:
    if column.levels is not None:
        # Copying an observed cell of the same level keeps any dtype.
        example = np.empty(column.level_count, np.intp)
        example[column.observed.astype(np.intp)] = column.seen
        rows = np.arange(len(series))
        rows[column.holes] = example[draws[number].astype(np.intp)]
        return series.take(rows).set_axis(series.index)
    dtype = series.dtype
    if dtype.kind in "iu" and not np.isin(draws, column.values).all():
        dtype = "double[pyarrow]" if isinstance(dtype, pd.ArrowDtype) else "Float64"
    elif dtype.kind == "O":
        cells = series.to_numpy(object, copy=True)
        cells[column.holes] = draws[number]
        return pd.Series(cells, series.index, object)
    return pd.Series(column.filled(draws[number]), series.index, copy=False).astype(dtype)
