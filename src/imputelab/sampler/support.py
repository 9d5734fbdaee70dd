"""The values that an ordered column could hold, and the interval that each one owns."""

import numpy as np

from ..arrays import Floats
from ..table.columns import FEW, Column

REACH = 5  # how many observed ranges a draw may lie beyond an open end


class Support:
    """A gap between two values seen only once is free: any number in it, rounded like the
    column, may be drawn. Elsewhere a draw goes to the nearer value, which keeps heaps and ratings.
    """

    def __init__(self, column: Column) -> None:
        values, counts = column.distinct
        (low, high), self.holes, self.size = values[[0, -1]], column.holes, len(values)
        self.few = column.levels is not None or len(values) <= min(FEW, counts.sum() / 3)
        self.decimals = next((d for d in range(7) if (values.round(d) == values).all()), None)
        self.half = 0 if self.decimals is None else 10.0**-self.decimals / 2
        self.closed = (self.few or counts[0] >= 3 or low == 0, self.few or counts[-1] >= 3)
        single = (counts == 1) & (not self.few)
        single[[0, -1]] &= np.logical_not(self.closed)
        # Between neighbours on the grid of decimals, rounding already gives the nearer value.
        inner = (single[:-1] & single[1:]) | (np.diff(values) < 3 * self.half)
        free = np.concatenate([[not self.closed[0]], inner, [not self.closed[1]]])
        needed = ~(free[:-1] & free[1:])
        needed[[0, -1]] = True
        self.values, self.free = values[needed], free[np.append(needed, True)]
        self.all_free = self.free.all()
        self.midpoints = np.concatenate(
            [[-np.inf], (self.values[1:] + self.values[:-1]) / 2, [np.inf]]
        )
        floor = low - REACH * (high - low)
        self.floor = max(floor, 1.001 * self.half, 1e-12 * low) if low > 0 else floor
        self.ceiling = high + REACH * (high - low)
        # Roots and logs differ from the raw scale only for a column that comes near zero.
        self.powers = (1, 1 / 3, 0) if 0 <= 2 * low < high and column.levels is None else (1,)

    def nearest(self, numbers: Floats) -> Floats:
        """The value whose interval each number lies in, or NaN if it is out of reach."""
        rounded = numbers.copy() if self.decimals is None else numbers.round(self.decimals)
        rounded[(numbers < self.floor) | (numbers > self.ceiling)] = np.nan
        if self.all_free:
            return rounded
        gap = self.values.searchsorted(numbers)
        snapped = self.values.take(gap - (numbers < self.midpoints[gap]), mode="clip")
        return np.where(self.free[gap], rounded, snapped)

    def edges(self, values: Floats) -> tuple[Floats, Floats]:
        """The two ends of each value's interval. A closed end's runs to infinity."""
        below = self.values.searchsorted(values)
        above = below + (self.values.take(below, mode="clip") == values)
        return (
            np.where(self.free[below], values - self.half, self.midpoints[below]),
            np.where(self.free[above], values + self.half, self.midpoints[above]),
        )
