"""The chance that a standard normal variable falls in an interval, and its derivatives."""

from typing import NamedTuple

import numpy as np
from scipy import special

from ...arrays import Floats, Ints

NARROW = 0.2  # a narrower interval's chance is its width times the density, to within 1%
FAR = 30.0  # further out than this, a chance would underflow
ROOT_2_PI = (2 * np.pi) ** 0.5


class Intervals(NamedTuple):
    """Where `side` is -1 or 1, an interval runs from its `centre` to infinity on that side."""

    centre: Floats
    width: Floats
    side: np.ndarray

    def wide_ones(self) -> tuple[Ints, Floats, Floats]:
        """Their flat positions, and their lower and upper edges."""
        at = np.flatnonzero((self.width > NARROW) | (self.side != 0))
        centre = self.centre.take(at)
        half = self.width.take(at) / 2
        side = self.side.take(at)
        low = np.where(side < 0, -FAR - 1, centre - half)
        high = np.where(side > 0, FAR + 1, centre + half)
        return at, low.clip(-FAR - 1, FAR), high.clip(-FAR, FAR + 1)


class Slopes(NamedTuple):
    """Of the log chance."""

    by_centre: Floats
    by_log_width: Floats


class Curvatures(NamedTuple):
    """Minus the second derivatives of the log chance, as the centre and the width move."""

    centre: Floats
    mixed: Floats
    width: Floats


def _chance(low: Floats, high: Floats) -> Floats:
    mirror = np.copysign(1, -(low + high))  # to the left of zero, where Φ is precise
    return np.abs(special.ndtr(mirror * high) - special.ndtr(mirror * low))


def _edge_densities(low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """The density at each edge, over the interval's chance."""
    total = ROOT_2_PI * _chance(low, high)
    return np.exp(-(low**2) / 2) / total, np.exp(-(high**2) / 2) / total


def log_chance(intervals: Intervals) -> Floats:
    logs = np.log(intervals.width / ROOT_2_PI) - intervals.centre**2 / 2
    wide, low, high = intervals.wide_ones()
    logs.put(wide, np.log(_chance(low, high)))
    return logs


def slopes(intervals: Intervals) -> Slopes:
    result = Slopes(-intervals.centre, np.ones_like(intervals.centre))
    wide, low, high = intervals.wide_ones()
    at_low, at_high = _edge_densities(low, high)
    result.by_centre.put(wide, at_high - at_low)
    result.by_log_width.put(wide, (at_high + at_low) * intervals.width.take(wide) / 2)
    return result


def curvatures(intervals: Intervals) -> Curvatures:
    shape = intervals.centre.shape
    result = Curvatures(np.ones(shape), np.zeros(shape), np.ones(shape))
    wide, low, high = intervals.wide_ones()
    at_low, at_high = _edge_densities(low, high)
    lower = at_low * (at_low - low)
    upper = at_high * (at_high + high)
    both = 2 * at_low * at_high
    half = intervals.width.take(wide) / 2
    result.centre.put(wide, upper + lower - both)
    result.mixed.put(wide, (upper - lower) * half)
    result.width.put(wide, (upper + lower + both) * half**2)
    return result


def draw_within(intervals: Intervals, rng: np.random.Generator) -> Floats:
    """One standard normal value inside each interval."""
    share = rng.random(len(intervals.centre))
    points = intervals.centre + (share - 0.5) * intervals.width
    wide, low, high = intervals.wide_ones()
    mirror = np.copysign(1, -(low + high))
    start = special.ndtr(mirror * low)
    end = special.ndtr(mirror * high)
    points[wide] = (mirror * special.ndtri(start + share[wide] * (end - start))).clip(low, high)
    return points
