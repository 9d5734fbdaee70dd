"""Local residual draws: the prediction, plus the residual of a donor with a similar prediction.

Near donors this is matching, and far from them it extrapolates. Either way it keeps the mean.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import special

from ...arrays import Floats, Ints
from ..numerics.curves import Ladders
from ..numerics.least_squares import combine
from ..numerics.newton import Mode
from ..numerics.noise import Noise, NormalNoise
from ..numerics.slicing import Weight
from .means import Glm, Line
from .protocol import Cells, Law
from .support import Support

DONORS_PER_ROOT = 1.5  # a hole has this many donors, times the square root of the rows
TIE_BREAK = 1e-7  # noise for the order of equal predictions, in standard deviations of the column
SMALL_GAP = 0.5  # in standard deviations of the noise
NEAR_AN_END = 2  # the same
BANDS = 6  # of predictions, whose residuals are compared
CLEARLY = 0.02  # a p-value


@dataclass(frozen=True, eq=False)
class LocalResiduals:
    mean: Line | Glm
    support: Support
    pool_size: int
    looks_normal: bool
    name = "local residuals"

    @classmethod
    def learn(cls, x: Floats, y: Floats, mean: Line | Glm) -> LocalResiduals:
        """From a single chain."""
        residuals = mean.residuals(x, y)[0]
        predictions = y[0] - residuals
        support = Support.learn(y[0], predictions, residuals)
        pool_size = len(residuals)
        if support.has_an_end or support.heaps.size or _changes_along(predictions, residuals):
            pool_size = min(round(DONORS_PER_ROOT * pool_size**0.5), pool_size)
        return cls(mean, support, pool_size, pool_size == len(y[0]) and _looks_normal(residuals))

    def draw(self, x: Floats, y: Floats, last: Mode | None, rng: np.random.Generator) -> Law:
        weights = rng.standard_exponential(y.shape)
        drawn = self.mean.draw(x, y, weights, last, rng)
        predictions = self.mean.predict(combine(drawn.coefficients, x))
        rows = Rows(y, predictions, drawn.residuals, weights)
        return ResidualsLaw(drawn.coefficients[:, None], drawn.mode, self, rows, rng)


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows that were fitted, by chain."""

    values: Floats
    predictions: Floats  # under the drawn coefficients
    fit_residuals: Floats  # under the estimate
    weights: Floats  # the Bayesian bootstrap's


@dataclass(frozen=True, eq=False)
class ResidualsLaw:
    coefficients: Floats
    mode: Mode | None
    family: LocalResiduals
    rows: Rows
    rng: np.random.Generator

    @cached_property
    def donors(self) -> Donors:
        return Donors(self.rows, self.family.pool_size, self.rng)

    @cached_property
    def noise(self) -> Noise | NormalNoise:
        """Learning a shape costs precision, so noise that looks normal is taken to be."""
        rows = self.rows
        residuals = rows.values - rows.predictions
        if self.family.looks_normal:
            return NormalNoise(residuals, rows.weights)
        return Noise(rows.predictions, residuals, rows.weights)

    def log_likelihood(self, cells: Cells) -> Floats:
        predictions = self.family.mean.predict(cells.scores[0])
        return self.noise.log_density(cells.values, predictions, cells.chain)

    def sample(self, cells: Cells, weight: Weight | None, rng: np.random.Generator) -> Floats:
        donors = self.donors
        support = self.family.support
        predictions = self.family.mean.predict(cells.scores[0])
        pools = donors.pools(predictions, cells.chain, rng)
        donated = donors.values[pools.picks]

        # A pool's mean residual is chance, except so far as the fitted mean is the wrong shape.
        misfit = donors.misfit.take(cells.chain)
        target = predictions + misfit * pools.mean_residual
        noise = donors.residuals[pools.picks] - pools.mean_residual
        moved = target + _restoring_factor(donors.pool_size, misfit) * noise

        moved = _stretched_near_ends(support, pools, donated, target, moved)
        is_near = np.abs(moved - donated) < SMALL_GAP * pools.noise_sd
        moved = np.where(is_near & np.isin(donated, support.heaps), donated, moved)
        drawn = support.rounded(moved, rng.random(len(moved)))
        if support.low > 0:
            drawn[drawn <= 0] = support.low
        return drawn


def _changes_along(predictions: Floats, residuals: Floats) -> bool:
    """Whether the residuals' level or size depends on the prediction, by Kruskal and Wallis's test.

    If neither does, every row is as good a donor as a near one.
    """
    if len(residuals) < 2 * BANDS:
        return False
    edges = np.quantile(predictions, np.linspace(0, 1, BANDS + 1)[1:-1])
    band = edges.searchsorted(predictions)
    sizes = np.bincount(band)
    for amounts in (residuals, np.abs(residuals)):
        ranks = amounts.argsort().argsort()
        totals = np.bincount(band, (ranks - ranks.mean()) / ranks.std())
        statistic = (totals**2 / np.maximum(sizes, 1)).sum()
        if special.chdtrc(BANDS - 1, statistic) < CLEARLY:
            return True
    return False


def _looks_normal(residuals: Floats) -> bool:
    """By Jarque and Bera's test of the skewness and the tails."""
    z = (residuals - residuals.mean()) / (residuals.std() or 1)
    statistic = len(z) * (np.mean(z**3) ** 2 / 6 + (np.mean(z**4) - 3) ** 2 / 24)
    return bool(special.chdtrc(2, statistic) > CLEARLY)


def _restoring_factor(pool_size: int, misfit: Floats) -> Floats:
    """Taking out a pool's mean takes some of the noise's variance too. This puts it back."""
    lost = 2 / (pool_size + 1)
    return np.sqrt((1 - lost * misfit**2) / (1 - lost))


def _stretched_near_ends(
    support: Support, pools: Pools, donated: Floats, target: Floats, moved: Floats
) -> Floats:
    """Near a closed end, as with costs, a shift would cross it. Stretch away from it instead."""
    to_low = pools.mean_value - support.low if support.is_closed_below else np.inf
    to_high = support.high - pools.mean_value if support.is_closed_above else np.inf
    distance = np.minimum(to_low, to_high)
    is_near = (distance > 0) & (distance < NEAR_AN_END * pools.noise_sd)
    if not is_near.any():
        return moved
    end = np.where(to_low < to_high, support.low, support.high)
    stretch = np.maximum((target - end) / (pools.mean_value - end), 0)
    return np.where(is_near, end + (donated - end) * stretch, moved)


class Donors:
    """Each chain's rows in the order of their predictions, laid end to end.

    A hole's pool is a run of neighbours, so running totals give any pool's means at once.
    """

    def __init__(self, rows: Rows, pool_size: int, rng: np.random.Generator) -> None:
        chains, self.count = rows.values.shape
        self.pool_size = pool_size
        self.blur = TIE_BREAK * rows.values[0].std()
        blurred = rows.predictions + self.blur * rng.random(self.count)
        order = blurred.argsort(axis=1) + self.count * np.arange(chains)[:, None]
        self.predictions = Ladders(blurred.take(order))
        self.values = rows.values.take(order).ravel()
        self.residuals = self.values - rows.predictions.take(order).ravel()
        self.misfit = _misfit(rows.fit_residuals.take(order), pool_size)
        weights = rows.weights.take(order).ravel()
        amounts = (1, self.values - self.values[0], self.residuals, self.residuals**2)
        self.totals = [np.cumulative_sum(weights * one, include_initial=True) for one in amounts]

    def pools(self, predictions: Floats, chain: Ints, rng: np.random.Generator) -> Pools:
        """For each prediction, the donors on either side of it, and one of them by its weight."""
        places = self.predictions.search(predictions + self.blur * rng.random(len(chain)), chain)
        first = self.count * chain
        starts = (places - self.pool_size // 2).clip(first, first + self.count - self.pool_size)
        stops = starts + self.pool_size
        weight, value, residual, square = (sums[stops] - sums[starts] for sums in self.totals)
        running_weight = self.totals[0]
        points = running_weight[starts] + weight * rng.random(len(starts))
        picks = np.minimum(running_weight.searchsorted(points, "right"), stops) - 1
        mean_residual = residual / weight
        noise_sd = np.sqrt(np.maximum(square / weight - mean_residual**2, 0))
        return Pools(picks, self.values[0] + value / weight, mean_residual, noise_sd)


class Pools(NamedTuple):
    """For each hole: the donor picked, and what its whole pool is like."""

    picks: Ints
    mean_value: Floats
    mean_residual: Floats
    noise_sd: Floats


def _misfit(residuals: Floats, size: int) -> Floats:
    """The share of the variance between pools of residuals that chance does not explain."""
    starts = np.arange(0, residuals.shape[1] - size + 1, size)
    sizes = np.diff(starts, append=residuals.shape[1])
    between = (np.add.reduceat(residuals, starts, axis=1) ** 2 / sizes).mean(axis=1)
    by_chance = np.vecdot(residuals, residuals) / residuals.shape[1]
    return np.fmax(1 - by_chance / between, 0)
