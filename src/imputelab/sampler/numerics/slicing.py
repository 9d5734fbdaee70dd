"""Slice sampling (Neal, 2003), for many values at once."""

from collections.abc import Callable

import numpy as np

from ...arrays import Floats, Ints

type Weight = Callable[[Floats, Ints], Floats]
"""The log weight of trial values, for the cells numbered. NaN rules a value out."""

BRACKET = 5  # the width first searched, in standard deviations
MOST_ROUNDS = 12
# A call of the weight costs about as much as this many trials, so a few cells try several each.
TRIALS_PER_CALL = 1000
MOST_TRIES = 12


def _jump(weight: Weight, current: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Offer each value a fresh normal draw, by Metropolis's rule. Returns the weights too.

    It crosses the gap between two peaks, as a square has, which a slice seldom does.
    """
    count = len(current)
    fresh = rng.standard_normal(count)
    both = weight(np.append(current, fresh), np.tile(np.arange(count), 2))
    old, new = np.fmax(both, -np.inf).reshape(2, count)
    is_taken = new > old - rng.standard_exponential(count)
    return np.where(is_taken, fresh, current), np.where(is_taken, new, old)


def slice_draw(weight: Weight, current: Floats, rng: np.random.Generator) -> Floats:
    """Move each value one step, keeping a standard normal density times the weight.

    Draw a height under the density at the current value. Then try points that close in on that
    value, until one is above the height.
    """
    which = np.arange(len(current))
    current, log_weight = _jump(weight, current, rng)
    result = current.copy()
    height = log_weight - current**2 / 2 - rng.standard_exponential(len(which))
    high = BRACKET * rng.random(len(which))
    low = high - BRACKET
    for _ in range(MOST_ROUNDS):
        tries = min(2 + TRIALS_PER_CALL // len(which), MOST_TRIES)
        moves = rng.random((tries, len(which)))
        for move in moves:
            move[:] = low + move * (high - low)
            low = np.where(move < 0, move, low)
            high = np.where(move < 0, high, move)
        points = current[which] + moves
        weights = weight(points.ravel(), np.tile(which, tries)).reshape(points.shape)
        is_above = weights - points**2 / 2 > height
        found = is_above.any(axis=0)
        done = np.flatnonzero(found)
        result[which[done]] = points[is_above.argmax(axis=0)[done], done]
        if found.all():
            break
        which = which[~found]
        low = low[~found]
        high = high[~found]
        height = height[~found]
    return result
