"""A sampler for any one-dimensional density, run on many values at once."""

from collections.abc import Callable

import numpy as np

from .arrays import Floats, Ints

LogDensity = Callable[[Floats, Ints], Floats]


def slice_draw(
    log_density: LogDensity,
    current: Floats,
    bounds: tuple[float, float],
    rng: np.random.Generator,
) -> Floats:
    """Move each value by one step of slice sampling (Neal, 2003).

    Draw a height under the density at the current value, then try points between the bounds,
    closing in on the current value, until one is above that height. It needs no tuning, however
    sharp the density. `log_density(points, which)` is asked only about the values still moving.
    """
    which, result = np.arange(len(current)), current.copy()
    height = np.fmax(log_density(current, which), -np.inf) - rng.exponential(size=len(current))
    low, high = np.full(len(current), bounds[0]), np.full(len(current), bounds[1])
    for _ in range(100):
        points = low + (high - low) * rng.random(len(which))
        accepted = log_density(points, which) > height
        done = np.count_nonzero(accepted)
        if done:
            result[which[accepted]] = points[accepted]
        if done == len(which):
            break
        below = points < current
        low, high = np.where(below, points, low), np.where(below, high, points)
        if done:
            again = ~accepted
            low, high = low[again], high[again]
            which, height, current = which[again], height[again], current[again]
    return result
