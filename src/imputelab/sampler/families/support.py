"""The values that a numeric column could hold."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...table.columns import FEW

MOST_DECIMALS = 6
ROWS_PER_RATING = 3  # with fewer for each value, few values are only a sign of few rows
HEAP_ROWS = 5
HEAP_SHARE = 0.02
HEAP_HEIGHT = 3  # how many times its neighbours' count a heap has
SHOULD_HAVE_PASSED = 5  # rows that the noise would have taken past an end, were it open


def decimals_of(values: Floats) -> int | None:
    """How many decimals the values were rounded to, if they were."""
    for decimals in range(MOST_DECIMALS + 1):
        if (values.round(decimals) == values).all():
            return decimals
    return None


@dataclass(frozen=True, eq=False)
class Support:
    """A gap between two values that were each seen once is free: any number in it, rounded like
    the column, may be drawn. Any other gap is empty, which keeps heaps and ratings.

    `free` has an entry for each gap, the first and last for those beyond the two ends.
    """

    values: Floats
    free: np.ndarray
    heaps: Floats
    decimals: int | None
    is_rating: bool

    @classmethod
    def learn(cls, observed: Floats, predictions: Floats, noise: Floats, ties: int = 1) -> Support:
        """An end is closed if it is a rating's, a heap or a zero, or if it has so many `ties` and
        the predictions plus the noise would often have passed it. A chance tie is none of those."""
        values, counts = np.unique(observed, return_counts=True)
        decimals = decimals_of(values)
        half = _half_step(decimals)
        is_rating = len(values) <= min(FEW, len(observed) / ROWS_PER_RATING)
        padded = np.pad(counts, 1)
        neighbours = np.maximum(padded[:-2], padded[2:])
        is_common = counts >= max(HEAP_ROWS, HEAP_SHARE * len(observed))
        is_heap = is_common & (counts >= HEAP_HEIGHT * neighbours)

        noise = np.sort(noise)
        below = noise.searchsorted(values[0] - half - predictions).sum() / len(noise)
        within = noise.searchsorted(values[-1] + half - predictions, "right").sum() / len(noise)
        passed = np.array([below, len(observed) - within])
        is_wall = (passed >= SHOULD_HAVE_PASSED) & (counts[[0, -1]] >= ties)
        closed = is_rating | is_heap[[0, -1]] | is_wall
        closed[0] |= values[0] == 0

        seen_once = (counts == 1) & (not is_rating)
        # Between neighbours on the grid of decimals, rounding leaves no other value anyway.
        inner = (seen_once[:-1] & seen_once[1:]) | (np.diff(values) < 3 * half)
        free = np.concatenate([~closed[:1], inner, ~closed[1:]])
        # Only the values that border an empty gap need be kept, and the two ends.
        kept = ~(free[:-1] & free[1:])
        kept[[0, -1]] = True
        heaps = values[is_common if is_rating else is_heap]
        return cls(values[kept], free[np.append(kept, True)], heaps, decimals, is_rating)

    @property
    def low(self) -> float:
        return self.values[0]

    @property
    def high(self) -> float:
        return self.values[-1]

    @property
    def half_step(self) -> float:
        return _half_step(self.decimals)

    @property
    def is_closed_below(self) -> bool:
        return not self.free[0]

    @property
    def is_closed_above(self) -> bool:
        return not self.free[-1]

    @property
    def has_an_end(self) -> bool:
        return self.is_closed_below or self.is_closed_above

    def rounded(self, numbers: Floats, share: Floats | float = 0.5) -> Floats:
        """Each number as the value below it or the one above.

        It goes up if it is more than `share` of the way there. So by default it goes to the
        nearer, and uniform shares keep its mean.
        """
        on_grid = numbers
        if self.decimals is not None:
            on_grid = (numbers + self.half_step * (1 - 2 * share)).round(self.decimals)
        if self.free[1:-1].all():
            low = self.low if self.is_closed_below else -np.inf
            high = self.high if self.is_closed_above else np.inf
            return on_grid.clip(low, high)
        gap = self.values.searchsorted(numbers)
        below = self.values.take(gap - 1, mode="clip")
        above = self.values.take(gap, mode="clip")
        snapped = np.where(numbers - below > share * (above - below), above, below)
        return np.where(self.free[gap] | np.isnan(numbers), on_grid, snapped)

    def edges(self, values: Floats) -> tuple[Floats, Floats]:
        """The ends of the interval that rounds to each value. A closed end's runs to infinity."""
        midpoints = np.concatenate([[-np.inf], (self.values[1:] + self.values[:-1]) / 2, [np.inf]])
        below = self.values.searchsorted(values)
        above = below + (self.values.take(below, mode="clip") == values)
        return (
            np.where(self.free[below], values - self.half_step, midpoints[below]),
            np.where(self.free[above], values + self.half_step, midpoints[above]),
        )


def _half_step(decimals: int | None) -> float:
    return 0.0 if decimals is None else 10.0**-decimals / 2
