"""An outcome that the analysis takes as a count: Poisson, with any extra variance that it shows."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from ...arrays import Floats, Ints
from ..numerics.least_squares import combine
from ..numerics.newton import Mode
from ..numerics.slicing import Weight
from .means import Glm
from .protocol import Cells, Law

CLEARLY = 0.05  # a p-value
DISPERSION_STEPS = 8
LEAST_DISPERSION = 1e-8  # as good as Poisson
LEAST_MEAN = 1e-10
GREATEST_MEAN = 1e15


@dataclass(frozen=True, eq=False)
class Counts:
    """Negative binomial, with the variance mean + dispersion * mean ** power."""

    mean: Glm
    power: int
    is_dispersed: bool
    name = "count regression"

    @classmethod
    def learn(cls, x: Floats, y: Floats, mean: Glm, power: int) -> Counts:
        """From a single chain. Extra variance that Pearson's test cannot see is left out, since
        its estimate can only err upwards."""
        residuals = mean.residuals(x, y)
        statistic = np.sum(residuals**2 / _bounded(y - residuals))
        return cls(mean, power, special.chdtrc(max(y.size - x.shape[1], 1), statistic) < CLEARLY)

    def draw(self, x: Floats, y: Floats, last: Mode | None, rng: np.random.Generator) -> Law:
        weights = rng.standard_exponential(y.shape)
        drawn = self.mean.draw(x, y, weights, last, rng)
        means = _bounded(self.mean.predict(combine(drawn.coefficients, x)))
        alpha = np.full(len(y), LEAST_DISPERSION)
        if self.is_dispersed:
            alpha = dispersion(y, means, weights, self.power)
        return CountsLaw(drawn.coefficients[:, None], drawn.mode, self, alpha)


@dataclass(frozen=True, eq=False)
class CountsLaw:
    coefficients: Floats
    mode: Mode | None
    family: Counts
    dispersion: Floats

    def _shapes(self, means: Floats, chain: Ints) -> Floats:
        """Of the gamma distribution that each cell's rate comes from."""
        return means ** (2 - self.family.power) / self.dispersion.take(chain)

    def sample(self, cells: Cells, weight: Weight | None, rng: np.random.Generator) -> Floats:
        means = _bounded(self.family.mean.predict(cells.scores[0]))
        shapes = self._shapes(means, cells.chain)
        return 1.0 * rng.poisson(_bounded(rng.gamma(shapes, means / shapes)))

    def log_likelihood(self, cells: Cells) -> Floats:
        means = _bounded(self.family.mean.predict(cells.scores[0]))
        shapes = self._shapes(means, cells.chain)
        counts = cells.values
        logs = counts * np.log(means / shapes) - (counts + shapes) * np.log1p(means / shapes)
        if self.family.power == 1:  # otherwise the shape does not depend on the mean
            logs -= special.betaln(shapes, counts + 1) + np.log(shapes + counts)
        return logs


def dispersion(y: Floats, means: Floats, weights: Floats, power: int) -> Floats:
    """For each chain, the dispersion that makes the squared Pearson residuals average 1."""
    extra = means ** (power - 1)
    squares = weights * (y - means) ** 2 / means / weights.sum(axis=1, keepdims=True)
    alpha = np.zeros((len(y), 1))
    for _ in range(DISPERSION_STEPS):
        # Newton's method on the average's reciprocal, which is almost straight.
        inflation = 1 + alpha * extra
        average = (squares / inflation).sum(axis=1, keepdims=True)
        fall = (squares * extra / inflation**2).sum(axis=1, keepdims=True)
        alpha = np.fmax(alpha + average * (average - 1) / fall, LEAST_DISPERSION)
    return alpha[:, 0]


def _bounded(means: Floats) -> Floats:
    return means.clip(LEAST_MEAN, GREATEST_MEAN)
