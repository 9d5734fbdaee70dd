"""Normal draws: the Bayesian linear regression that the book writes out."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ..numerics.least_squares import LeastSquares
from ..numerics.newton import Mode
from ..numerics.slicing import Weight, slice_draw
from .protocol import Cells, Law

LEAST_NOISE = 1e-9  # in standard deviations of the column


@dataclass(frozen=True)
class Normal:
    name = "normal regression"

    def draw(self, x: Floats, y: Floats, last: Mode | None, rng: np.random.Generator) -> Law:
        return draw_line(LeastSquares.fit(x, y), y, rng)


@dataclass(frozen=True, eq=False)
class NormalLaw:
    coefficients: Floats
    sigma: Floats
    mode = None

    def sample(self, cells: Cells, weight: Weight | None, rng: np.random.Generator) -> Floats:
        means = cells.scores[0]
        sigma = self.sigma.take(cells.chain)
        if weight is None:
            return means + sigma * rng.standard_normal(len(means))

        def weight_of_noise(noise: Floats, which: Ints) -> Floats:
            return weight(means.take(which) + sigma.take(which) * noise, which)

        return means + sigma * slice_draw(weight_of_noise, (cells.values - means) / sigma, rng)

    def log_likelihood(self, cells: Cells) -> Floats:
        return -0.5 * ((cells.values - cells.scores[0]) / self.sigma.take(cells.chain)) ** 2


def draw_line(fit: LeastSquares, y: Floats, rng: np.random.Generator) -> NormalLaw:
    """The noise level, then the coefficients (Rubin, 1987)."""
    squares = np.vecdot(fit.residuals, fit.residuals)
    sigma = np.sqrt(squares / rng.chisquare(fit.df, len(squares)))
    sigma = np.maximum(sigma, LEAST_NOISE * (y[0].std() or 1))
    noise = sigma[:, None] * rng.standard_normal(fit.estimate.shape)
    coefficients = fit.estimate + np.vecmat(noise, fit.root)
    return NormalLaw(coefficients[:, None], sigma)
