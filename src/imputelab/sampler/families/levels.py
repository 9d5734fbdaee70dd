"""Logistic draws for two levels, and multinomial draws for more."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, slices
from ..numerics.newton import Mode, Posterior, weak_prior
from ..numerics.slicing import Weight
from .protocol import Cells, Law

PRIOR_SD = 2.5  # of a log odds ratio, so ordinary effects are barely touched
PRIOR_COUNT = 0.5  # of each level
LEAST_LOG_ODDS = -60
BALANCING_STEPS = 4
ROWS_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class Levels:
    """Values are the levels' numbers. Each level but the first has a row of coefficients."""

    count: int
    prior: Floats
    start: Mode

    @classmethod
    def learn(cls, x: Floats, y: Floats, count: int) -> Levels:
        """From a single chain."""
        totals = np.bincount(y[0].astype(np.intp), minlength=count) + PRIOR_COUNT
        point = np.zeros((count - 1, x.shape[1]))
        point[:, 0] = np.log(totals[1:] / totals[0])
        # The prior is on each level's distance from the mean level, so the baseline is no matter.
        between = 2 * (np.eye(count - 1) - 1 / count) / PRIOR_SD**2
        prior = np.kron(between, weak_prior(x[0])).astype(float, copy=False)
        start = Posterior(_Likelihood.of(x, y, count), prior).climb(point.reshape(1, -1))
        return cls(count, prior, start)

    @property
    def name(self) -> str:
        return "logistic regression" if self.count == 2 else "multinomial regression"

    def draw(self, x: Floats, y: Floats, last: Mode | None, rng: np.random.Generator) -> Law:
        likelihood = _Likelihood.of(x, y, self.count)
        mode = Posterior(likelihood, self.prior).follow(last or self.start, len(x))
        coefficients = mode.draw(rng).reshape(len(x), self.count - 1, -1)
        shares = rng.standard_gamma(likelihood.is_level.sum(axis=2) + PRIOR_COUNT)
        coefficients[:, :, 0] += _balancing_shifts(chances_of(coefficients @ x), shares)
        return LevelsLaw(coefficients, mode)


@dataclass(frozen=True, eq=False)
class LevelsLaw:
    coefficients: Floats
    mode: Mode

    def sample(self, cells: Cells, weight: Weight | None, rng: np.random.Generator) -> Floats:
        chances = chances_of(cells.scores)
        which = np.arange(len(cells.chain))
        if weight:
            logs = np.array(
                [weight(np.full(len(which), float(level)), which) for level in range(len(chances))]
            )
            logs = np.fmax(logs, np.finfo(float).min)
            chances *= np.exp(logs - logs.max(axis=0))
        running = chances.cumsum(axis=0)
        return (running < rng.random(len(which)) * running[-1]).sum(axis=0, dtype=float)

    def log_likelihood(self, cells: Cells) -> Floats:
        own = cells.values.astype(np.intp)
        return np.log(chances_of(cells.scores)[own, np.arange(len(own))])


def chances_of(scores: Floats) -> Floats:
    """The chance of each level, along the last axis but one. Level 0 is the baseline."""
    baseline = np.zeros_like(scores[..., :1, :])
    odds = np.concatenate([baseline, scores], axis=-2)
    odds -= odds.max(axis=-2, keepdims=True)
    np.maximum(odds, LEAST_LOG_ODDS, out=odds)
    np.exp(odds, out=odds)
    odds /= odds.sum(axis=-2, keepdims=True)
    return odds


def _balancing_shifts(chances: Floats, shares: Floats) -> Floats:
    """What to add to the intercepts, for each level to be as common as `shares` says.

    Without it, noise in many coefficients makes a rare level several times too common.
    """
    factors = np.ones_like(shares)
    for _ in range(BALANCING_STEPS):
        row_totals = factors[:, None] @ chances
        factors = shares / (chances @ (1 / row_totals).mT)[:, :, 0]
    return np.log(factors[:, 1:] / factors[:, :1])


@dataclass(frozen=True, eq=False)
class _Likelihood:
    x: Floats
    is_level: np.ndarray  # by chain, level and row

    @classmethod
    def of(cls, x: Floats, y: Floats, count: int) -> _Likelihood:
        return cls(x, y[:, None] == np.arange(count)[:, None])

    def of_chain(self, chain: int) -> _Likelihood:
        return _Likelihood(self.x[[chain]], self.is_level[[chain]])

    def _chances(self, points: Floats) -> Floats:
        return chances_of(points.reshape(len(points), -1, self.x.shape[1]) @ self.x)

    def slope(self, points: Floats) -> Floats:
        surprises = self.is_level[:, 1:] - self._chances(points)[:, 1:]
        return (surprises @ self.x.mT).reshape(points.shape)

    def height_and_curvature(self, point: Floats) -> tuple[float, Floats]:
        chances = self._chances(point)[0]
        _, width, rows = self.x.shape
        curvature = np.zeros((point.size, point.size))
        for part in slices(rows, ROWS_AT_ONCE):
            x = self.x[0, :, part]
            weighted = (chances[1:, None, part] * x).reshape(point.size, -1)
            curvature -= weighted @ weighted.T
            own = weighted @ x.T
            for level in slices(point.size, width):
                curvature[level, level] += own[level]
        return float(np.log(chances[self.is_level[0]]).sum()), curvature
