"""Sorted numbers and broken lines, one set for each chain, searched in one call."""

import numpy as np

from ...arrays import Floats, Ints


class Ladders:
    """A row of rising numbers for each chain. Laid end to end, they make one sorted array."""

    def __init__(self, rungs: Floats) -> None:
        self.low = rungs[:, 0]
        self.high = rungs[:, -1]
        room = 2 * (self.high - self.low).max() or 1.0
        self.offsets = room * np.arange(len(rungs)) - self.low
        self.joined = (rungs + self.offsets[:, None]).ravel()

    def _placed(self, numbers: Floats, chain: Ints) -> Floats:
        inside = np.minimum(np.maximum(numbers, self.low.take(chain)), self.high.take(chain))
        return inside + self.offsets.take(chain)

    def search(self, numbers: Floats, chain: Ints) -> Ints:
        """Where each number would stand among its chain's rungs, as a flat position."""
        return self.joined.searchsorted(self._placed(numbers, chain))

    def interpolate(self, numbers: Floats, chain: Ints, heights: Floats) -> Floats:
        """Read off the broken line that has these heights at the rungs."""
        return np.interp(self._placed(numbers, chain), self.joined, heights.ravel())


def run_on(across: Floats, up: Floats, distance: float) -> tuple[Floats, Floats]:
    """Broken lines with both end pieces carried on, by this distance across."""
    across = across.copy()
    up = np.broadcast_to(up, across.shape).copy()
    for end, inner, outward in ((0, 1, -distance), (-1, -2, distance)):
        slope = (up[:, end] - up[:, inner]) / (across[:, end] - across[:, inner])
        across[:, end] += outward
        up[:, end] += outward * slope
    return across, up
