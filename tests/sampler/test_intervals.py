"""Chances of normal intervals, against SciPy and against their own numerical derivatives."""

import numpy as np
import pytest
from scipy import stats

from imputelab.sampler.numerics.intervals import (
    Intervals,
    curvatures,
    draw_within,
    log_chance,
    slopes,
)

pytestmark = pytest.mark.filterwarnings("ignore:(overflow|divide by zero):RuntimeWarning")
# A width and a side: a sliver, a narrow interval, two wide ones, and the two closed ends.
SHAPES = [(1e-9, 0), (0.1, 0), (0.3, 0), (2, 0), (0, -1), (0, 1)]
each_shape = pytest.mark.parametrize("width, side", SHAPES)


def cells(centres, width, side):
    return Intervals(centres, np.full_like(centres, width), np.full(len(centres), side, np.int8))


def edges(centre, width, side):
    low = -np.inf if side < 0 else centre - width / 2
    return low, np.inf if side > 0 else centre + width / 2


@each_shape
def test_chances_are_the_normal_distributions(width, side):
    centres = np.linspace(-3, 3, 61)
    low, high = stats.norm.cdf(np.broadcast_arrays(*edges(centres, width, side)))
    chances = np.exp(log_chance(cells(centres, width, side)))
    np.testing.assert_allclose(chances, high - low, rtol=0.01)


def test_a_far_tail_keeps_its_chance():
    centres = np.array([10.0, 20.0, 29.0])
    np.testing.assert_allclose(log_chance(cells(centres, 0, 1)), stats.norm.logsf(centres), 0.02)


@each_shape
def test_derivatives_are_those_of_the_chances(width, side):
    centres, h = np.linspace(-8, 8, 33), 1e-4

    def at(move, stretch):
        return log_chance(cells(centres + h * move, width * (1 + h * stretch), side))

    expected = [
        (at(1, 0) - at(-1, 0)) / (2 * h),
        (at(0, 1) - at(0, -1)) / (2 * h),
        (2 * at(0, 0) - at(1, 0) - at(-1, 0)) / h**2,
        (at(1, -1) + at(-1, 1) - at(1, 1) - at(-1, -1)) / (2 * h) ** 2,
        (2 * at(0, 0) - at(0, 1) - at(0, -1)) / h**2,
    ]
    intervals = cells(centres, width, side)
    np.testing.assert_allclose([*slopes(intervals), *curvatures(intervals)], expected, atol=1e-4)


@pytest.mark.parametrize("centre", [-9.0, 0.5, 9.0])
@pytest.mark.parametrize("width, side", SHAPES[2:])
def test_draws_within_an_interval_are_truncated_normal(centre, width, side, rng):
    draws = draw_within(cells(np.full(2000, centre), width, side), rng)
    assert stats.kstest(draws, stats.truncnorm(*edges(centre, width, side)).cdf).pvalue > 0.001
