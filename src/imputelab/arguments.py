"""Checks on the arguments of `impute`, made before any work is done."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

from . import limits, support
from .columns import Column
from .misread import no_such_column

Method = str | Mapping[Any, str] | None
LEVEL_METHODS = {"binary": "logistic", "categorical": "multinomial", "constant": "constant"}


def check_count(name: str, count: Any) -> None:
    if not isinstance(count, Integral) or isinstance(count, bool) or count < 1:
        raise ValueError(f"{name} must be a whole number, at least 1, not {count!r}.")


def check_size(columns: Mapping[str, Column], rows: int, m: int) -> None:
    """Refuse a table too large to impute, or too small."""
    width = 1 + sum(column.width for column in columns.values())
    holes = sum(column.holes.size for column in columns.values())
    fewer = "Keep the columns that bear on the analysis, and group levels."
    limits.enforce("columns in the design", width, "data", fewer)
    limits.enforce("numbers held in memory", rows * width + holes * m, "data", f"{fewer} Lower m.")
    for name, column in columns.items():
        if column.holes.size and column.width:
            predictors = width - column.width
            size = column.width * predictors
            limits.enforce("coefficients in one column's model", size, f"Column {name!r}", fewer)
            support.check_enough_observed(column, predictors)


def _column(label: Any, columns: Mapping[str, Column], argument: str) -> Column:
    if str(label) not in columns:
        raise no_such_column(str(label), columns, argument)
    return columns[str(label)]


def choose_methods(method: Method, columns: Mapping[str, Column]) -> dict[str, str]:
    """The method for each column that has holes."""
    by_column = method if isinstance(method, Mapping) else {}
    default = "normal" if method is None or isinstance(method, Mapping) else method
    for name in [default, *by_column.values()]:
        if name not in ("normal", "pmm"):
            raise ValueError(f"Unknown method {name!r}. Use 'normal', 'pmm', or a dict of those.")
    asked = {_column(label, columns, "method=").name: name for label, name in by_column.items()}
    for name in asked:
        if columns[name].kind != "numeric":
            raise ValueError(
                f"method= governs numeric columns, but {name!r} is {columns[name].kind}, and "
                "gets draws suited to that. Leave it out."
            )
    return {
        name: LEVEL_METHODS.get(column.kind) or asked.get(name, default)
        for name, column in columns.items()
        if column.holes.size
    }


def check_shift(shift: Mapping[Any, float], columns: Mapping[str, Column]) -> dict[str, float]:
    if not isinstance(shift, Mapping):
        raise TypeError(f"shift= must be a dict such as {{'income': -0.5}}, not {shift!r}.")
    for label, amount in shift.items():
        column = _column(label, columns, "shift=")
        if column.kind != "numeric" or not column.holes.size:
            raise ValueError(
                f"shift= moves the draws of a numeric column with holes, but {column.name!r} is "
                f"{column.kind} and has {column.holes.size} holes. Leave it out."
            )
        if not isinstance(amount, Real) or not np.isfinite(float(amount)):
            raise ValueError(f"shift= needs a finite number for {column.name!r}, not {amount!r}.")
    return {str(label): float(amount) for label, amount in shift.items()}
