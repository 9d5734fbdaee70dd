"""The chance that a standard normal variable falls in an interval.

An interval has a centre, a width and a side. If the side is -1 or 1, it runs from the centre to
infinity on that side. A wide one takes Φ(z) as expit(z * sqrt(8 / π + z² / 4)), which is right to
within 0.001, is several times faster, and does not underflow in either tail.
"""

import numpy as np
from scipy import special

from ..arrays import ALL, Floats, Ints

NARROW = 0.2  # a narrower interval's chance is its width times the density, to within 1%
FAR = np.float32(1e4)
ROOT_2_PI = (2 * np.pi) ** 0.5


def _wide(centre: Floats, width: Floats, side: Floats) -> tuple[Ints | slice, Floats, Floats]:
    """Where the wide ones are, their two edges, and the factor from an edge to its log odds."""
    wide = (width > NARROW) | (side != 0)
    at = ALL if wide.all() else np.flatnonzero(wide)
    centre, half, side = centre.ravel()[at], width.ravel()[at] / 2, side.ravel()[at]
    edges = np.array([centre - half - FAR * (side < 0), centre + half + FAR * (side > 0)])
    return at, edges, np.sqrt(8 / np.pi + edges**2 / 4)


def log_chance(centre: Floats, width: Floats, side: Floats) -> Floats:
    logs = (np.log(width / ROOT_2_PI) - centre**2 / 2).ravel()
    at, edges, factor = _wide(centre, width, side)
    low, high = odds = edges * factor
    rest = (1 - np.exp(low - high)) / (1 + np.exp(-abs(odds))).prod(axis=0)
    logs[at] = np.minimum(high, 0) - np.maximum(low, 0) + np.log(rest)
    return logs.reshape(centre.shape)


def draw_within(centre: Floats, width: Floats, side: Floats, rng: np.random.Generator) -> Floats:
    share, (at, edges, _) = rng.random(len(centre)), _wide(centre, width, side)
    points = centre + (share - 0.5) * width
    mirror = np.copysign(1, -edges.sum(axis=0), dtype=float)  # to the left, where Φ is precise
    low, high = special.ndtr(mirror * edges)
    points[at] = (mirror * special.ndtri(low + share[at] * (high - low))).clip(*edges.clip(-30, 30))
    return points


def derivatives(centre: Floats, width: Floats, side: Floats, full: bool) -> Floats:
    """Slopes of `log_chance` by the centre and the log width and, if `full`, three curvatures."""
    result = np.ones((5 if full else 2, centre.size), centre.dtype)
    result[0], result[3:4] = -centre.ravel(), 0
    (at, edges, factor), inward = _wide(centre, width, side), np.array([[1], [-1]], np.int8)
    odds, steepness = edges * factor, 2 * factor - 8 / np.pi / factor
    beyond, half = 1 / (1 + np.exp(-inward * odds)), width.ravel()[at] / 2
    low, high = densities = steepness * (beyond + 1 / (np.exp(odds[1] - odds[0]) - 1))
    result[0, at], result[1, at] = high - low, (high + low) * half
    if full:
        bend = edges * (1 / 2 + 2 / np.pi / factor**2) / (factor * steepness)
        lower, upper = densities * (densities + steepness * (1 - 2 * beyond) + inward * bend)
        both = 2 * low * high
        result[2, at], result[3, at] = upper + lower - both, (upper - lower) * half
        result[4, at] = (upper + lower + both) * half**2
    return result.reshape(-1, *centre.shape)
