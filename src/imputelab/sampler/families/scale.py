"""The learned scale: straight pieces between knots, laid on the raw, cube-root or log scale."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from ...arrays import Floats, Ints
from ..numerics.curves import Ladders, run_on
from ..numerics.intervals import Intervals
from .support import Support

REACH = 5  # how many observed ranges a draw may lie beyond an open end
ROWS_PER_KNOT = 40
MOST_QUANTILES = 11
ROWS_IN_TAIL = 8  # beyond the outermost knot
LEAST_TAIL = 0.01
LARGEST_TAIL = 0.3
WIDE_GAP = 0.25  # as a share of the range
SAME_PLACE = 1e-7  # the same
SLIVER = 1e-9  # the same: the width of a value that was not rounded
RUNS_ON = 100  # in standard deviations of the noise


class Places(NamedTuple):
    """Where values' intervals lie: the piece that holds each, and the interval in its units."""

    piece: Ints
    centre: Floats
    width: Floats
    side: np.ndarray

    def on_scale(self, rises: Floats, chain: Ints) -> Intervals:
        """The intervals, given each chain's rise over each piece."""
        slots = self.slots(rises.shape[1], chain)
        rise = rises.take(slots)
        foot = (rises.cumsum(axis=1) - rises).take(slots)
        return Intervals(foot + self.centre * rise, self.width * rise, self.side)

    def slots(self, pieces: int, chain: Ints) -> Ints:
        """Each value's flat position in an array of chains by pieces."""
        return self.piece + pieces * chain


def powers_for(support: Support) -> tuple[float, ...]:
    """Roots and logs differ from the raw scale only for a column that comes near zero."""
    return (1, 1 / 3, 0) if 0 <= 2 * support.low < support.high else (1,)


@dataclass(frozen=True, eq=False)
class Scale:
    support: Support
    power: float
    knots: Floats  # on the scale of that power

    @classmethod
    def straight(cls, support: Support, power: float) -> Scale:
        """One piece, over the observed values."""
        low, high = support.edges(support.values[[0, -1]])
        first = high[0] if support.is_closed_below else low[0]
        last = low[1] if support.is_closed_above else high[1]
        return cls(support, power, _to_base(np.array([first, last]), support, power))

    def bent(self, values: Floats) -> Scale:
        """With knots at some quantiles, and about each heap and each wide gap."""
        distinct, counts = np.unique(values, return_counts=True)
        low, high = (self._base(edge) for edge in self.support.edges(distinct))
        reach = -special.ndtri(np.clip(ROWS_IN_TAIL / len(values), LEAST_TAIL, LARGEST_TAIL))
        quantiles = min(len(values) // ROWS_PER_KNOT + 2, MOST_QUANTILES)
        shares = special.ndtr(np.linspace(-reach, reach, quantiles))
        at_quantiles = low[counts.cumsum().searchsorted(shares * len(values))]

        span = self.knots[-1] - self.knots[0]
        has_piece = np.isin(distinct, self.support.heaps) | self.support.is_rating
        gaps = np.diff(np.maximum(self._base(distinct), self.knots[0]))
        is_break = (gaps > WIDE_GAP * span) | has_piece[1:] | has_piece[:-1]
        has_piece |= np.append(is_break, False) | np.append(False, is_break)

        knots = np.unique([*self.knots, *at_quantiles, *low[has_piece], *high[has_piece]])
        knots = knots[np.isfinite(knots)]
        is_apart = np.append(True, np.diff(knots) > SAME_PLACE * span)
        return Scale(self.support, self.power, knots[is_apart])

    @property
    def lengths(self) -> Floats:
        return np.diff(self.knots)

    def _base(self, values: Floats) -> Floats:
        return _to_base(values, self.support, self.power)

    def locate(self, values: Floats) -> Places:
        low, high = (self._base(edge) for edge in self.support.edges(values))
        side = np.isinf(high).astype(np.int8) - np.isinf(low)
        low = np.where(side < 0, high, low)
        high = np.where(side > 0, low, high)
        # A sliver is equally wide on the raw scale under every power, so their fits compare.
        sliver: Floats | float = SLIVER * (self.support.high - self.support.low)
        if self.power != 1:
            sliver = sliver * (values / self.support.high) ** (self.power - 1) / self.support.high
        width = np.where(side, 0, np.maximum(high - low, sliver))
        centre = (low + high) / 2
        piece = self.knots[1:-1].searchsorted(centre)
        length = self.lengths[piece]
        return Places(piece, (centre - self.knots[piece]) / length, width / length, side)

    def locate_by_chain(self, y: Floats) -> Places:
        """The same as `locate`. Observed values, which every chain shares, are located once."""
        varies = np.flatnonzero((y != y[0]).any(axis=0))
        places = Places(*(np.tile(part, (len(y), 1)) for part in self.locate(y[0])))
        if varies.size:
            for part, own in zip(places, self.locate(y[:, varies])):
                part[:, varies] = own
        return places

    def inverse(self, rises: Floats) -> Callable[[Floats, Ints], Floats]:
        """From points on each chain's scale back to values. NaN marks one that is out of reach."""
        heights = np.cumulative_sum(rises, axis=1, include_initial=True)
        heights, knots = run_on(heights, self.knots, RUNS_ON + heights.max())
        ladders = Ladders(heights)
        support = self.support
        reach = REACH * (support.high - support.low)
        floor = max(support.low - reach, 0) if support.low > 0 else support.low - reach

        def value_at(points: Floats, chain: Ints) -> Floats:
            base = ladders.interpolate(points, chain, knots)
            values = support.rounded(_from_base(base, support, self.power))
            values[(values <= floor) | (values > support.high + reach)] = np.nan
            return values

        return value_at


def _to_base(values: Floats, support: Support, power: float) -> Floats:
    """Box and Cox's (1964) transform, in units of the greatest value."""
    if power == 1:
        return values - support.high
    return np.where(values < 0, -np.inf, special.boxcox(values / support.high, power))


def _from_base(base: Floats, support: Support, power: float) -> Floats:
    if power == 1:
        return base + support.high
    if power == 0:
        return support.high * np.exp(base)
    root = 1 + base / 3
    return support.high * root * root * root
