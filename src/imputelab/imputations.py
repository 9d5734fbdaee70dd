"""The completed tables: one copy of the data, plus the draws."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from typing import Any, overload

import pandas as pd
import patsy
from statsmodels.regression.linear_model import OLS

from . import support
from .analysis import Allowance, fit_formula
from .arguments import check_shift
from .arrays import Floats
from .columns import Column, column_names, write_table
from .diagnostics import compare_draws
from .formula import Formula
from .pooling import Pooled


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
    notes : list of str
        What a reader should know, such as which columns were not used as predictors.
    """

    data: pd.DataFrame
    m: int
    columns: dict[str, Column]
    methods: dict[str, str]
    draws: dict[str, Floats]
    traces: dict[str, Floats]
    notes: list[str]
    allowance: Allowance | None = None
    unshifted: Imputations | None = None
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

        `outside` is the share of draws beyond the observed range. `r_hat` compares the chains
        over the second half of the run (Gelman and Rubin, 1992), and is near 1 when they agree.
        """
        return compare_draws(self.columns, self.methods, self.draws, self.traces)

    def shift(self, amounts: Mapping[Any, float]) -> Imputations:
        """The same tables with an amount added to the draws of some numeric columns."""
        if self.mapped:
            raise ValueError("Derived columns would not follow the shift. Call shift before map.")
        shifts = check_shift(amounts, self.columns)
        if not shifts:
            return self
        moved = {name: self.draws[name] + amount for name, amount in shifts.items()}
        notes = [f"Draws of {name} are shifted by {amount:g}." for name, amount in shifts.items()]
        original = self.unshifted or self
        return replace(self, draws=self.draws | moved, notes=self.notes + notes, unshifted=original)

    def map(self, function: Callable[[pd.DataFrame], pd.DataFrame]) -> Imputations:
        """Derive columns in every table. `function` takes a table and returns the new one."""
        mapped = []
        for number, table in enumerate(self):
            result = function(table)
            if not isinstance(result, pd.DataFrame) or not result.index.equals(self.data.index):
                raise ValueError(
                    "The function given to map must return a table with the same rows. For "
                    "anything else, loop over the tables and give the fits to il.pool."
                )
            column_names(result)
            before = write_table(self.data, self.columns, self.draws, number)
            mapped.append(
                {
                    label: None
                    if label in before and series.equals(before[label])
                    else series.copy()
                    for label, series in result.items()
                }
            )
        return replace(self, mapped=mapped)

    def fit(self, formula: str, model: Any = OLS) -> Pooled:
        """Fit `sm.OLS` or `sm.Logit` to every table and pool the results.

        If the formula uses an imputed column, it may hold only the interactions and non-linear
        terms that the draws allowed for. Any other is refused.
        """
        names = [str(label) for label in self.mapped[0]] if self.mapped else list(self.columns)
        parsed = Formula(formula, names, patsy.EvalEnvironment.capture(1))
        return fit_formula(self, parsed, support.check_model(model), check=True)

    def _heading(self) -> str:
        return " ".join([f"{self.m} completed tables of {len(self.data):,} rows.", *self.notes])

    def __repr__(self) -> str:
        return f"{self._heading()}\n{self.diagnostics()}"

    def _repr_html_(self) -> str:
        return f"<p>{escape(self._heading())}</p>{self.diagnostics().to_html(na_rep='')}"
