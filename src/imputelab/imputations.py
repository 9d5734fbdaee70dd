"""The completed tables: one copy of the data, plus the draws."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from numbers import Real
from typing import Any, overload

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS

from .analysis import Analysis, read_analysis
from .arrays import Floats
from .checks import check_allowed, check_estimable
from .diagnostics import compare
from .fitting import fit_tables
from .pooling import Pooled, require_two
from .refusals import OTHER_ROWS, undefined
from .running import one_thread
from .sampler.families.ordered import Ordered
from .sampler.mixing import r_hat
from .sampler.plan import Plan
from .table.columns import Column, column_names, filled_values, read_column, write_table
from .table.formula import Design, Formula, read_formula
from .table.misread import no_such_column


def numeric_column(label: Any, columns: Mapping[str, Column], argument: str) -> Column:
    if (column := columns.get(str(label))) is None:
        raise no_such_column(str(label), columns, argument)
    if column.kind != "numeric":
        raise ValueError(
            f"{argument} is for numeric columns, but {label!r} is {column.kind}. Leave it out."
        )
    return column


def check_shift(shift: Mapping[Any, float], columns: Mapping[str, Column]) -> dict[str, float]:
    if not isinstance(shift, Mapping):
        raise TypeError(f"shift= must be a dict such as {{'income': -0.5}}, not {shift!r}.")
    for label, amount in shift.items():
        if not numeric_column(label, columns, "shift=").holes.size:
            raise ValueError(
                f"shift= moves draws, but {label!r} is numeric and has 0 holes. Leave it out."
            )
        if not isinstance(amount, Real) or not np.isfinite(float(amount)):
            raise ValueError(f"shift= needs a finite number for {label!r}, not {amount!r}.")
    return {str(label): float(amount) for label, amount in shift.items()}


@dataclass(frozen=True, repr=False, eq=False)
class Imputations(Sequence[pd.DataFrame]):
    """A sequence of m completed tables, each built when it is asked for.

    Attributes
    ----------
    data : DataFrame
        A copy of the table with its holes.
    draws : dict
        For each imputed column, an array with one row per table and one column per hole.
        Levels are held as their positions in sorted order.
    traces : dict
        For each imputed column, one row per chain and one column per iteration: the mean of the
        draws, or for a column of levels the share given its commonest level.
    plan : Plan
        Each column's model and predictors, in the order of their turns. It prints as a table.
    notes : list of str
        What a reader should know, such as which columns were carried along.
    """

    data: pd.DataFrame
    m: int
    columns: dict[str, Column]
    methods: dict[str, str]
    draws: dict[str, Floats]
    traces: dict[str, Floats]
    plan: Plan
    notes: list[str]
    formula: str | None
    offset: Floats | None
    # After `map`: each table's columns, with None for those that it left alone.
    mapped: list[dict[Hashable, pd.Series | None]] = field(default_factory=list)

    def __len__(self) -> int:
        return self.m

    @overload
    def __getitem__(self, number: int) -> pd.DataFrame: ...
    @overload
    def __getitem__(self, number: slice) -> list[pd.DataFrame]: ...
    def __getitem__(self, number: int | slice) -> pd.DataFrame | list[pd.DataFrame]:
        if isinstance(number, slice):
            return [self[at] for at in range(self.m)[number]]
        if not -self.m <= number < self.m:
            raise IndexError(f"There are {self.m} tables, so there is no table {number}.")
        table = write_table(self.data, self.columns, self.draws, number)
        if self.mapped:
            for label, series in self.mapped[number].items():
                if series is not None:
                    table[label] = series.copy()
            table = table[list(self.mapped[number])]
        return table

    def diagnostics(self) -> pd.DataFrame:
        """One row per imputed column: the draws beside the observed values.

        For a column of levels, the means are shares of the `level` that differs most. `outside`
        is the share of draws beyond the observed range. `r_hat` compares the chains over the
        second half of the run (Gelman and Rubin, 1992), and is near 1 when they agree.
        """
        rows = []
        for name, drawn in self.draws.items():
            agreement = r_hat(self.traces[name]) if name in self.traces else np.nan
            comparison = compare(self.columns[name], drawn)
            rows.append({"method": self.methods[name], **comparison, "r_hat": agreement})
        headings = "method holes level observed_mean imputed_mean outside r_hat"
        table = pd.DataFrame(rows, list(self.draws), headings.split()).join(self.plan.table())
        return table.fillna({"model": "constant", "predictors": ""})

    @property
    def scales(self) -> dict[str, pd.Series]:
        """For each numeric column that was imputed, the scale of its draws, by its values.

        A formula's predictor has a learned scale. Any other column keeps its own.
        """
        families = {model.name: model.family for model in self.plan.models}
        scales = {}
        for name in self.draws:
            if self.columns[name].levels is None:
                values, _ = self.columns[name].distinct
                family = families.get(name)
                if isinstance(family, Ordered):
                    scales[name] = family.curve(values).rename(name)
                else:
                    scales[name] = pd.Series(values, values, name=name)
        return scales

    def shift(self, amounts: Mapping[Any, float]) -> Imputations:
        """The same tables with an amount added to the draws of some numeric columns."""
        if self.mapped:
            raise ValueError("Derived columns would not follow the shift. Call shift before map.")
        shifts = check_shift(amounts, self.columns)
        moved = {name: self.draws[name] + amount for name, amount in shifts.items()}
        notes = [f"Draws of {name} are shifted by {amount:g}." for name, amount in shifts.items()]
        return replace(self, draws=self.draws | moved, notes=self.notes + notes)

    def map(self, function: Callable[[pd.DataFrame], pd.DataFrame]) -> Imputations:
        """Derive columns in every table. `function` takes a table and returns the new one."""
        mapped = []
        for number, table in enumerate(self):
            result = function(table)
            if not isinstance(result, pd.DataFrame) or not result.index.equals(self.data.index):
                raise ValueError(OTHER_ROWS)
            column_names(result)
            before = write_table(self.data, self.columns, self.draws, number)
            same = {label for label in before if before[label].equals(result.get(label))}
            mapped.append({k: None if k in same else series.copy() for k, series in result.items()})
        return replace(self, mapped=mapped)

    def fit(self, formula: str, model: Any = OLS, cov_type: str = "nonrobust") -> Pooled:
        """Fit a model to every table and pool the results. The arguments are those of `il.fit`.

        If the formula uses an imputed column, it may hold only the interactions and non-linear
        terms that the draws allowed for. Any other is refused.
        """
        table = self[0] if self.mapped else self.data
        analysis = read_analysis(read_formula(formula, table), model, len(table), cov_type)
        with one_thread():
            pooled = self.fit_analysis(analysis)
        pooled.prints_doubts = False  # they were printed when the tables were drawn
        return pooled

    def fit_analysis(self, analysis: Analysis) -> Pooled:
        formula = analysis.formula
        require_two(self.m)
        columns, derived = self._read(formula)
        stored = {name: column for name, column in columns.items() if name not in derived}

        def table(number: int) -> dict[str, Floats]:
            made = {name: values[number] for name, values in derived.items()}
            return filled_values(stored, self.draws, number) | made

        first = table(0)
        design = Design(formula, columns, first)
        varying = any((values != values[0]).any() for values in derived.values())
        if varying or columns.keys() & self.draws.keys():
            check_allowed(analysis, design, first, self)
            check_estimable(design, first)
        pooled = fit_tables(analysis, design, table, self.m)
        pooled.notes += self.notes
        pooled.imputations = self
        return pooled

    def _read(self, formula: Formula) -> tuple[dict[str, Column], dict[str, Floats]]:
        """A formula's columns, and for those made by `map` their values in every table."""
        columns = {}
        derived = {}
        for label in self.mapped[0] if self.mapped else self.data:
            name = str(label)
            categorical = name in formula.categorical
            if name not in formula.columns:
                continue
            if any(changes[label] is not None for changes in self.mapped):
                # Read as one long column, so that every table gets the same levels.
                column = read_column(name, pd.concat(t[label] for t in self), True, categorical)
                derived[name] = column.values.reshape(self.m, -1)
                if column.holes.size:
                    raise undefined(name, column.holes.size // self.m)
                column = replace(column, values=derived[name][0])
            elif name in self.draws:
                column = self.columns[name]
                if categorical and column.levels is None:
                    raise ValueError(f"The draws did not allow for C({name}). Use il.fit instead.")
            else:
                column = read_column(name, self.data[label], True, categorical)
            if column.unfit_for_formula or (column.holes.size and name not in self.draws):
                problem = column.problem or self.columns[name].problem
                raise ValueError(f"Column {name!r} {problem}.")
            columns[name] = column
        return columns, derived

    def _heading(self) -> str:
        return " ".join([f"{self.m} completed tables of {len(self.data):,} rows.", *self.notes])

    def __repr__(self) -> str:
        return f"{self._heading()}\n{self.diagnostics()}"

    def _repr_html_(self) -> str:
        return f"<p>{escape(self._heading())}</p>{self.diagnostics().to_html(na_rep='')}"
