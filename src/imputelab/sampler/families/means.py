"""The mean of a column given its predictors: a straight line, or the analysis's own GLM.

Each draws its coefficients by the Bayesian bootstrap (Rubin, 1981), taken to first order. Such
draws centre on the estimate, and spread as the robust standard errors do, whatever the noise.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats
from ..numerics.least_squares import LeastSquares, combine, moments
from ..numerics.newton import Mode, Posterior, weak_prior

PRIOR_SD = 2.5  # of an effect on the link's scale, in standard deviations of the start's


class DrawnMean(NamedTuple):
    coefficients: Floats
    residuals: Floats  # about the estimate, not about the draw
    mode: Mode | None


@dataclass(frozen=True)
class Line:
    def predict(self, scores: Floats) -> Floats:
        return scores

    def residuals(self, x: Floats, y: Floats) -> Floats:
        return LeastSquares.fit(x, y).residuals

    def draw(
        self, x: Floats, y: Floats, weights: Floats, last: Mode | None, rng: np.random.Generator
    ) -> DrawnMean:
        fit = LeastSquares.fit(x, y)
        whitened, residuals = fit.whitened()
        move = np.matvec(fit.root, moments(x, residuals * (weights - 1)))
        robust = residuals**2 @ whitened.T**2
        move += _top_up(robust, fit.noise_variance) * rng.standard_normal(move.shape)
        # The residuals' size is itself an estimate, which makes a normal draw a t draw.
        move *= np.sqrt(fit.df / rng.chisquare(fit.df, (len(x), 1)))
        return DrawnMean(fit.estimate + np.vecmat(move, fit.root), fit.residuals, None)


def _top_up(robust: Floats, noise_variance: Floats) -> Floats:
    """A few rows' residuals can be small by chance. Never doubt less than normal draws would."""
    return np.sqrt(np.maximum(noise_variance[:, None] - robust, 0))


@dataclass(frozen=True, eq=False)
class Glm:
    """`family` is statsmodels'. With `has_offset`, the last predictor's coefficient is 1."""

    family: Any
    has_offset: bool
    scale: float
    prior: Floats
    start: Mode

    @classmethod
    def learn(cls, x: Floats, y: Floats, family: Any, has_offset: bool, is_binary: bool) -> Glm:
        """From a single chain. Only a yes or no needs a prior that can be felt."""
        likelihood = _Likelihood.of(x, y, family, has_offset, scale=1.0)
        point = np.zeros((1, likelihood.x.shape[1]))
        inside = (y.sum() + 0.5) / (y.size + 1) if is_binary else y.mean() or 1 / y.size
        point[0, 0] = family.link(inside) - np.mean(likelihood.offset)
        prior = weak_prior(likelihood.x[0]) / PRIOR_SD**2
        if not is_binary:
            # In units of the noise about one mean, so that the outcome's own units do not matter.
            scale = float(y.var() / family.variance(inside)) or 1.0
            likelihood = replace(likelihood, scale=scale)
            information = likelihood.information(likelihood.predict(point)).mean()
            prior *= information / y.size
        start = Posterior(likelihood, prior).climb(point)
        if not is_binary:
            means = likelihood.predict(start.points)
            scale = float(np.mean((y - means) ** 2 / family.variance(means)))
            likelihood = replace(likelihood, scale=max(scale, 1e-9 * likelihood.scale))
            start = Posterior(likelihood, prior).climb(start.points)
        return cls(family, has_offset, likelihood.scale, prior, start)

    def predict(self, scores: Floats) -> Floats:
        return self.family.link.inverse(scores)

    def residuals(self, x: Floats, y: Floats) -> Floats:
        return y - self._likelihood(x, y).predict(self.start.points)

    def fit(self, x: Floats, y: Floats, last: Mode | None) -> Mode:
        return Posterior(self._likelihood(x, y), self.prior).follow(last or self.start, len(x))

    def with_offset(self, coefficients: Floats) -> Floats:
        return np.pad(coefficients, [(0, 0), (0, int(self.has_offset))], constant_values=1)

    def draw(
        self, x: Floats, y: Floats, weights: Floats, last: Mode | None, rng: np.random.Generator
    ) -> DrawnMean:
        mode = self.fit(x, y, last)
        likelihood = self._likelihood(x, y)
        means = likelihood.predict(mode.points)
        pull = moments(likelihood.x, likelihood.pulls(means) * (weights - 1))
        move = np.vecmat(np.matvec(mode.roots, pull), mode.roots)
        rows = y.shape[1]
        move *= np.sqrt(rows / rng.chisquare(max(rows - len(self.prior), 1), (len(x), 1)))
        return DrawnMean(self.with_offset(mode.points + move), y - means, mode)

    def _likelihood(self, x: Floats, y: Floats) -> _Likelihood:
        return _Likelihood.of(x, y, self.family, self.has_offset, self.scale)


@dataclass(frozen=True, eq=False)
class _Likelihood:
    """The quasi-likelihood, whose peak is statsmodels' estimate."""

    x: Floats
    y: Floats
    offset: Floats
    family: Any
    scale: float

    @classmethod
    def of(cls, x: Floats, y: Floats, family: Any, has_offset: bool, scale: float) -> _Likelihood:
        if has_offset:
            return cls(x[:, :-1], y, x[0, -1], family, scale)
        return cls(x, y, np.zeros(1), family, scale)

    def of_chain(self, chain: int) -> _Likelihood:
        return replace(self, x=self.x[[chain]], y=self.y[[chain]])

    def predict(self, points: Floats) -> Floats:
        return self.family.link.inverse(combine(points, self.x) + self.offset)

    def pulls(self, means: Floats) -> Floats:
        """The slope of each row's log likelihood, by its linear predictor."""
        spread = self.family.link.deriv(means) * self.family.variance(means)
        return (self.y - means) / (self.scale * spread)

    def information(self, means: Floats) -> Floats:
        return self.family.weights(means) / self.scale

    def slope(self, points: Floats) -> Floats:
        return moments(self.x, self.pulls(self.predict(points)))

    def height_and_curvature(self, point: Floats) -> tuple[float, Floats]:
        means = self.predict(point)[0]
        height = -self.family.deviance(self.y[0], means, scale=self.scale) / 2
        return height, (self.x[0] * self.information(means)) @ self.x[0].T
