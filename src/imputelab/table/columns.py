"""Column types, in both directions: a table to checked numbers, and draws back to a table."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, Values
from ..limits import LIMITS
from . import misread

NUMBERS = {"floating", "integer", "mixed-integer-float", "decimal"}
FEW = 11  # the most values of a rating, or of a numbered group


@dataclass(frozen=True, eq=False)
class Column:
    """One column as numbers: its own if numeric, else positions in `levels`. Holes are NaN."""

    name: str
    kind: str  # numeric, binary, ordered, categorical, constant, date, identifier or unusable
    values: Floats
    levels: pd.Index | None = None
    problem: str = ""  # why it can be neither imputed nor a predictor, and the way out

    @cached_property
    def holes(self) -> Ints:
        return np.flatnonzero(np.isnan(self.values))

    @property
    def observed(self) -> Floats:
        return self.values[~np.isnan(self.values)]

    @property
    def distinct(self) -> tuple[Floats, Ints]:
        """The observed values in order, and how often each occurs."""
        return np.unique(self.observed, return_counts=True)

    @cached_property
    def makes_groups(self) -> bool:
        return self.levels is not None or len(pd.unique(self.observed[:1000])) <= FEW

    @property
    def width(self) -> int:
        """How many coefficients its main effect has."""
        return 0 if self.problem else 1 if self.levels is None else len(self.levels) - 1

    @property
    def unfit_for_formula(self) -> bool:
        """A formula may still compute with dates that have no holes."""
        return bool(self.problem) and (self.kind != "date" or self.holes.size > 0)

    def decode(self, values: Floats) -> pd.Series:
        """Values as a formula sees them: plain numbers, or categories in a fixed order."""
        if self.levels is None:
            return pd.Series(values, copy=False)
        codes = values.astype(np.intp)
        if self.problem or self.levels.dtype.kind in "biuf":
            return pd.Series(self.levels[codes])
        return pd.Series(pd.Categorical.from_codes(codes, self.levels, ordered=True))

    def shares(self, values: Floats) -> Floats:
        """How much of `values` each level makes up."""
        return np.bincount(values.astype(np.intp).ravel(), None, self.width + 1) / values.size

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
    if twice := sorted({name for name in names if names.count(name) > 1}):
        raise ValueError(f"Duplicate column names: {misread.listed(twice)}. Rename or drop them.")
    return names


def read_table(data: pd.DataFrame, needed: set[str], categorical: set[str]) -> dict[str, Column]:
    """Convert every column. Those `needed` by a formula get the benefit of the doubt."""
    columns = {
        name: read_column(name, series, name in needed, name in categorical)
        for name, (_, series) in zip(column_names(data), data.items())
    }
    for name in columns.keys() - needed:
        if _counts_rows_by_holes(columns[name], columns.values()):
            problem = "numbers the rows, which are sorted by their holes"
            columns[name] = replace(columns[name], kind="identifier", problem=problem)
    return columns


def _counts_rows_by_holes(column: Column, others: Collection[Column]) -> bool:
    """Whether it counts rows, not years, and some column's holes come in blocks along it."""
    first = column.values.min()
    if column.kind != "numeric" or column.holes.size or first % 1 or 1600 < first < 2100:
        return False
    order = column.values.argsort()
    steps = np.diff(column.values[order])
    missing = (np.isnan(other.values[order]) for other in others if other.holes.size >= 8)
    blocks = (3 * np.count_nonzero(np.diff(h)) < min(h.sum(), (~h).sum()) for h in missing)
    return bool(steps.min() >= 1 and np.median(steps) <= 2 and any(blocks))


def read_column(name: str, series: pd.Series, needed: bool, categorical: bool) -> Column:
    """Decide what kind of column this is."""
    content, seen = pd.api.types.infer_dtype(series, skipna=True), series.count()
    if seen < (1 if needed else min(30, len(series) / 20)):
        problem = f"has {'too few observed values' if seen else 'nothing observed'}. Drop it"
    elif content not in NUMBERS:
        try:
            return _read_levels(name, series, content, needed, categorical)
        except TypeError, NotImplementedError:
            problem = "holds values that are neither numbers nor labels. Convert it"
    else:
        values = series.to_numpy(float, na_value=np.nan)
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        rounded = content == "integer" and seen < len(series) and max(-low, high) > 2**53
        if np.isinf(low) or np.isinf(high):
            problem = "holds infinity. Correct it, or use .replace([np.inf, -np.inf], np.nan)"
        elif categorical or not ((low < values) & (values < high)).any():
            return _read_levels(name, series.mask(np.isnan(values)), content, needed, True)
        elif rounded or not 1e-100 < high - low < 1e100:
            problem = "holds numbers too extreme, or too long, to compute with. Rescale it"
        else:
            return Column(name, "numeric", values)
    return Column(name, "unusable", np.where(series.isna(), np.nan, 0), None, problem)


def _read_levels(name: str, series: pd.Series, content: str, needed: bool, meant: bool) -> Column:
    codes, found = pd.factorize(series, sort=True)
    # Numbers that label a category must not turn back into numbers in a formula.
    dtype = object if content == "categorical" else None
    levels = pd.Index(found.tolist(), dtype, tupleize_cols=False)
    counts, meant = np.bincount(codes[codes >= 0]), meant or content in ("categorical", "boolean")
    texts, most = [str(level) for level in levels[:2000]], LIMITS["levels in one column"]
    scattered = len(levels) > FEW and np.median(counts) < 5 and not needed
    unique = len(levels) > max(0.9 * counts.sum(), 2) and not meant
    serial = unique and all(map(str.isdigit, texts))
    dated = 2 * sum(bool(misread.WRITTEN_DATE.fullmatch(text)) for text in texts) >= len(texts)
    if not meant and (dated or content.startswith(("date", "time", "period"))):
        kind, problem = "date", "holds dates. To use them, turn them into numbers"
    elif not (meant or serial) and (problem := misread.numbers_as_text(texts, counts[:2000])):
        kind = "unusable"
    elif unique or scattered:
        kind, problem = "identifier", "holds identifiers or free text. To use it, group its levels"
    elif len(levels) > most:
        kind, problem = "identifier", f"is past the limit on levels in one column, {most}. Group it"
    elif problem := misread.untidy_levels(texts, meant):
        kind = "unusable"
    else:
        many = "ordered" if getattr(series.dtype, "ordered", False) else "categorical"
        kind = {1: "constant", 2: "binary"}.get(len(levels), many)
    return Column(name, kind, np.where(codes < 0, np.nan, codes), levels, problem)


def filled_values(columns: Mapping[str, Column], draws: Values, number: int) -> dict[str, Floats]:
    """Each column's numbers in one imputation."""
    return {n: c.filled(draws[n][number]) if n in draws else c.values for n, c in columns.items()}


def write_table(
    data: pd.DataFrame, columns: Mapping[str, Column], draws: Values, number: int
) -> pd.DataFrame:
    """A fresh copy of `data` with its holes filled by one imputation."""
    table = data.copy()
    for at, (name, column) in enumerate(columns.items()):
        if name in draws:
            table.isetitem(at, _write_column(data.iloc[:, at], column, draws[name], number))
    return table


def _write_column(series: pd.Series, column: Column, draws: Floats, number: int) -> pd.Series:
    values, dtype = column.filled(draws[number]), series.dtype
    if column.levels is not None:  # copying an observed cell of the same level keeps any dtype
        example = np.empty(len(column.levels), np.intp)
        example[column.observed.astype(np.intp)] = np.flatnonzero(~np.isnan(column.values))
        return series.take(example[values.astype(np.intp)]).set_axis(series.index)
    if dtype.kind == "O":
        return pd.Series(np.where(np.isnan(column.values), values, series), series.index, object)
    if dtype.kind in "iu":
        room = np.iinfo(dtype.numpy_dtype)
        if (draws % 1).any() or draws.min() < room.min or draws.max() > room.max:
            dtype = "double[pyarrow]" if isinstance(dtype, pd.ArrowDtype) else "Float64"
    return pd.Series(values, series.index, copy=False).astype(dtype)
