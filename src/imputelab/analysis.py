"""From completed tables and a formula to a pooled result, if the draws allowed for it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from . import support
from .arrays import Floats
from .columns import filled_values, read_column
from .fitting import finite_matrix, fit_tables
from .formula import Design, Formula
from .pooling import Pooled, require_two
from .running import one_thread

if TYPE_CHECKING:
    from .imputations import Imputations


@dataclass(frozen=True)
class Allowance:
    """What formula-compatible draws allowed for, as numbers from the first completed table."""

    columns: set[str]
    outcome: Floats
    design: Floats


class _FormulaInputs:
    """The columns that a formula reads, as numbers, for any one of the tables."""

    def __init__(self, tables: Imputations, formula: Formula) -> None:
        self.tables, self.derived = tables, {}
        self.columns = {}
        labels = {
            str(label): label for label in (tables.mapped[0] if tables.mapped else tables.data)
        }
        for name in formula.columns:
            label, categorical = labels[name], name in formula.categorical
            if any(changes[label] is not None for changes in tables.mapped):
                # Read as one long column, so that every table gets the same levels.
                stacked = read_column(name, pd.concat(t[label] for t in tables), categorical)
                if stacked.holes.size:
                    raise support.undefined(name, stacked.holes.size // len(tables))
                self.derived[name] = stacked.values.reshape(len(tables), -1)
                self.columns[name] = replace(stacked, values=self.derived[name][0])
            elif categorical and name not in tables.draws:
                self.columns[name] = read_column(name, tables.data[label], categorical)
            else:
                if categorical and tables.columns[name].levels is None:
                    raise support.not_allowed_for(f"C({name})", formula.text, False)
                self.columns[name] = tables.columns[name]

    def __call__(self, number: int) -> dict[str, Floats]:
        stored = {name: c for name, c in self.columns.items() if name not in self.derived}
        derived = {name: values[number] for name, values in self.derived.items()}
        return filled_values(stored, self.tables.draws, number) | derived

    @property
    def imputed(self) -> bool:
        varying = any((values != values[0]).any() for values in self.derived.values())
        return varying or any(name in self.tables.draws for name in self.columns)


@one_thread()
def fit_formula(tables: Imputations, formula: Formula, model: type, check: bool) -> Pooled:
    require_two(len(tables))
    inputs = _FormulaInputs(tables, formula)
    design = Design(formula, inputs.columns, inputs(0))
    if check and inputs.imputed:
        _check_allowed(tables, design, inputs)
    pooled = fit_tables(design, model, inputs, len(tables))
    pooled.notes += tables.notes
    pooled.imputations = tables
    return pooled


def _check_allowed(tables: Imputations, design: Design, inputs: _FormulaInputs) -> None:
    """Refuse any term that is not a linear combination of what the draws' model held.

    Comparing numbers rather than names accepts another spelling of a term, and catches a
    product that `map` has hidden in a new column.
    """
    formula, allowance = design.formula, tables.allowance
    simple = formula.outcome in formula.plain and all(
        map(formula.is_main_effect, design.info.terms)
    )
    all_modelled = not inputs.derived and not any(c.carried for c in inputs.columns.values())
    if simple and all_modelled and not allowance:
        return
    values, reference = inputs(0), filled_values(tables.columns, tables.draws, 0)

    def main_effects(without: set[str]) -> Floats:
        kept = [column for name, column in tables.columns.items() if name not in without]
        return np.hstack([np.ones((design.rows, 1)), *(c.encode(reference[c.name]) for c in kept)])

    x, y = finite_matrix(design, values), design.outcome(values).reshape(design.rows, -1)
    basis = main_effects(set())
    if allowance:
        # The allowance was recorded before any shift, so shifted rows cannot be compared.
        rows = np.ones(design.rows, bool)
        for name, column in tables.columns.items():
            if tables.unshifted and tables.draws.get(name) is not tables.unshifted.draws.get(name):
                rows[column.holes] = False
        outcome_basis = np.column_stack([np.ones(design.rows), allowance.outcome])
        if not support.outside_span(outcome_basis[rows], y[rows]).any():
            basis = np.hstack([main_effects(allowance.columns), allowance.design])[rows]
            x, y = x[rows], np.zeros((rows.sum(), 1))
    outside = support.outside_span(basis, np.hstack([y[:, :1], x]))
    if outside.any():
        term = [formula.outcome.name(), *design.names][outside.argmax()]
        raise support.not_allowed_for(term, formula.text, bool(inputs.derived))
