"""Bounds between two columns: successes and trials, or two indicators that exclude each other."""

from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ..arrays import Values
from ..table.columns import Column

FIRST_ROWS = 200  # most pairs are ruled out by these alone
TOUCHES = 3  # two numbers must be equal at this many different values
EXPECTED_BY_CHANCE = 8  # rows in which two unrelated indicators would have broken the bound


class Bound(NamedTuple):
    """`lower` is at most `constant + sign * upper`."""

    lower: str
    upper: str
    constant: int = 0
    sign: int = 1

    @property
    def names(self) -> set[str]:
        return {self.lower, self.upper}

    def holds(self, values: Values) -> np.ndarray:
        """It does where either value is missing."""
        return ~(values[self.lower] > self.constant + self.sign * values[self.upper])


def find_bounds(columns: Mapping[str, Column]) -> Iterator[Bound]:
    """Those that every observed row keeps, and that are too tight to be chance."""
    values = {name: column.values for name, column in columns.items()}
    head = {name: numbers[:FIRST_ROWS] for name, numbers in values.items()}
    numeric = [name for name, column in columns.items() if column.levels is None]
    binary = [name for name, column in columns.items() if column.kind == "binary"]
    candidates = [Bound(*pair) for pair in [*permutations(numeric, 2), *permutations(binary, 2)]]
    candidates += [Bound(a, b, 1, -1) for a, b in permutations(binary, 2) if a < b]
    for bound in candidates:
        lower = columns[bound.lower]
        upper = columns[bound.upper]
        has_holes = lower.holes.size or upper.holes.size
        if not (has_holes and bound.holds(head).all() and bound.holds(values).all()):
            continue
        ceiling = bound.constant + bound.sign * upper.values
        if lower.levels is None:
            is_tight = len(np.unique(ceiling[lower.values == ceiling])) >= TOUCHES
        else:
            both = ~np.isnan(lower.values + ceiling)
            pairs = lower.values[both].sum() * (1 - ceiling[both]).sum()
            is_tight = bool(pairs > EXPECTED_BY_CHANCE * both.sum())
        if is_tight:
            yield bound
