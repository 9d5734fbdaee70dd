"""Column types, in both directions: a table to checked numbers, and draws back to a table."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, Values
from ..limits import LIMITS
from . import misread

NUMBERS = frozenset(["floating", "integer", "mixed-integer-float", "decimal"])
FEW = 11  # the most values of a rating, or of a numbered group
# A column outside the formula needs this many observed values, or this share of the rows.
ENOUGH_VALUES = 30
ENOUGH_SHARE = 0.05
EXACT_INTEGERS = 2**53  # beyond this, floating point would change an observed value
SPREADS = (1e-100, 1e100)  # beyond these, squares underflow or overflow
NEARLY_UNIQUE = 0.9  # levels per observed value, in an identifier or free text
SMALL_LEVEL = 5  # rows
DATES = "holds dates. To use them, turn them into numbers"
YEARS = (1600, 2100)
FEWEST_IN_BLOCKS = 8  # holes that are enough to show that they come in blocks


@dataclass(frozen=True, eq=False)
class Column:
    """One column as numbers: its own if numeric, else positions in `levels`. Holes are NaN."""

    name: str
    kind: str  # numeric, binary, ordered, categorical, constant, date, identifier or unusable
    values: Floats
    levels: pd.Index | None = None
    problem: str = ""  # why it can be neither imputed nor a predictor, and the way out
    code: str = ""  # how its owner writes it, such as data['age']
    tallest_cell: str = ""  # the text with the most line breaks, if any has one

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
        if self.problem:
            return 0
        return 1 if self.levels is None else len(self.levels) - 1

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
        raise TypeError(f"data must be a pandas DataFrame, not {type(data).__name__}.{_cure(data)}")
    if data.empty:
        raise ValueError(f"data is empty, with shape {data.shape}. Check how it was read.")
    names = [str(label) for label in data.columns]
    if twice := sorted(name for name, count in Counter(names).items() if count > 1):
        raise ValueError(f"Duplicate column names: {misread.listed(twice)}. Rename or drop them.")
    return names


def _cure(data: object) -> str:
    """The line that makes a DataFrame of another kind of table."""
    if hasattr(data, "to_pandas"):
        return " Run `data = data.to_pandas()`, which needs pyarrow."
    if isinstance(data, np.ndarray) and not data.dtype.names:
        return " Run `data = pd.DataFrame(data).add_prefix('x')`, and its columns are x0, x1, ..."
    if isinstance(data, np.ndarray | Mapping | list | pd.Series):
        return " Run `data = pd.DataFrame(data)`."
    return " Read a file with pd.read_csv."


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
    if column.kind != "numeric" or column.holes.size or first % 1 or YEARS[0] < first < YEARS[1]:
        return False
    order = column.values.argsort()
    steps = np.diff(column.values[order])
    if steps.min() < 1 or np.median(steps) > 2:
        return False
    incomplete = (other for other in others if other.holes.size >= FEWEST_IN_BLOCKS)
    return any(_come_in_blocks(np.isnan(other.values[order])) for other in incomplete)


def _come_in_blocks(is_hole: np.ndarray) -> bool:
    """Scattered holes would have about two edges each."""
    edges = np.count_nonzero(np.diff(is_hole))
    return bool(3 * edges < min(is_hole.sum(), (~is_hole).sum()))


def read_column(name: str, series: pd.Series, needed: bool, categorical: bool) -> Column:
    """Decide what kind of column this is."""
    content = pd.api.types.infer_dtype(series, skipna=True)
    code = f"data[{series.name!r}]"
    seen = series.count()
    if not seen:
        column = _unusable(name, series, "has nothing observed. Drop it")
    elif not needed and seen < min(ENOUGH_VALUES, ENOUGH_SHARE * len(series)):
        column = _unusable(name, series, "has too few observed values. Drop it")
    elif content in NUMBERS:
        column = _read_numbers(name, series, content, needed, categorical, code)
    else:
        try:
            column = _read_levels(name, series, content, needed, categorical, code)
        except TypeError, NotImplementedError:
            problem = "holds values that are neither numbers nor labels. Convert it"
            column = _unusable(name, series, problem)
    tallest_cell = _tallest_cell(series) if content == "string" else ""
    return replace(column, code=code, tallest_cell=tallest_cell)


def _unusable(name: str, series: pd.Series, problem: str) -> Column:
    return Column(name, "unusable", np.where(series.isna(), np.nan, 0), None, problem)


def _tallest_cell(series: pd.Series) -> str:
    broken = (cell for cell in series.dropna().unique().tolist() if "\n" in cell)
    return max(broken, key=lambda cell: cell.count("\n"), default="")


def _read_numbers(
    name: str, series: pd.Series, content: str, needed: bool, categorical: bool, code: str
) -> Column:
    values = series.to_numpy(float, na_value=np.nan)
    low = np.fmin.reduce(values)
    high = np.fmax.reduce(values)
    if np.isinf(low) or np.isinf(high):
        cure = f"{code} = {code}.replace([np.inf, -np.inf], np.nan)"
        return _unusable(name, series, f"holds infinity. Correct it, or run `{cure}`")
    has_three_values = ((low < values) & (values < high)).any()
    if categorical or not has_three_values:
        return _read_levels(name, series.mask(np.isnan(values)), content, needed, True, code)
    is_too_long = content == "integer" and series.hasnans and max(-low, high) > EXACT_INTEGERS
    if is_too_long or not SPREADS[0] < high - low < SPREADS[1]:
        problem = "holds numbers too extreme, or too long, to compute with. Rescale it"
        return _unusable(name, series, problem)
    return Column(name, "numeric", values)


def _read_levels(
    name: str, series: pd.Series, content: str, needed: bool, categorical: bool, code: str
) -> Column:
    positions, found = pd.factorize(series, sort=True)
    # Numbers that label a category must not turn back into numbers in a formula.
    dtype = object if content == "categorical" else None
    levels = pd.Index(found.tolist(), dtype, tupleize_cols=False)
    values = np.where(positions < 0, np.nan, positions)
    declared = categorical or content in ("categorical", "boolean")
    if not declared and content.startswith(("date", "time", "period")):
        return Column(name, "date", values, levels, DATES)

    if content == "categorical" and (problem := misread.partly_labelled(list(levels), FEW)):
        return Column(name, "unusable", values, levels, problem)

    texts = [str(level) for level in levels.tolist()]
    counts = np.bincount(positions[positions >= 0])
    kind, problem = _fault_in_levels(texts, counts, needed, declared, code)
    if not problem:
        of_many = "ordered" if getattr(series.dtype, "ordered", False) else "categorical"
        kind = {1: "constant", 2: "binary"}.get(len(levels), of_many)
    return Column(name, kind, values, levels, problem)


def _fault_in_levels(
    texts: list[str], counts: Ints, needed: bool, declared: bool, code: str
) -> tuple[str, str]:
    """The column's kind and its problem, if it has one. Levels that are `declared` are trusted."""
    is_unique = not declared and len(texts) > max(NEARLY_UNIQUE * counts.sum(), 2)
    is_scattered = not needed and len(texts) > FEW and np.median(counts) < SMALL_LEVEL
    is_serial = is_unique and all(map(str.isdigit, texts))
    if not declared and misread.are_dates(texts):
        return "date", DATES
    if not (declared or is_serial) and (problem := misread.numbers_as_text(texts, counts, code)):
        return "unusable", problem
    if is_unique or is_scattered:
        return "identifier", "holds identifiers or free text. To use it, group its levels"
    if len(texts) > (most := LIMITS["levels in one column"]):
        return "identifier", f"is past the limit on levels in one column, {most}. Group it"
    return "unusable", misread.untidy_levels(texts, declared, code)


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
    values = column.filled(draws[number])
    dtype = series.dtype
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
