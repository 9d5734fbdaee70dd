"""Normal draws on a learned scale h, so that P(value <= v) = Φ((h(v) - x'b) / s(x))."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from ...arrays import Floats, Ints
from ..numerics.intervals import draw_within
from ..numerics.least_squares import LeastSquares
from ..numerics.newton import Mode, Posterior, weak_prior
from ..numerics.selection import choose_for
from ..numerics.slicing import Weight, slice_draw
from .ordered_likelihood import Layout, OrderedLikelihood, in_noise, noise_sd
from .protocol import Cells, Law
from .scale import Scale, powers_for
from .support import Support

EFFECT_PRIOR_SD = 1.5  # in standard deviations of the column
SPREAD_PRIOR_SD = 0.5  # of an effect on the log of the noise
MOST_SPREAD_PREDICTORS = 3
LEAST_NOISE = 1e-6  # as a share of the column's variance
LEAST_RISE = 0.25  # the share of its estimate that a drawn rise keeps
POINTS_SHOWN = 200
TIES_AT_A_WALL = 3  # holes that the outcome causes can cut a tail short, which is no wall


@dataclass(frozen=True, eq=False)
class Ordered:
    scale: Scale
    layout: Layout
    prior: Floats
    start: Mode
    log_likelihood: float
    name = "learned scale"

    @classmethod
    def learn(cls, x: Floats, y: Floats, is_observed: np.ndarray) -> Ordered:
        """The simplest model that a single chain bears out: a power, bends, then unequal noise."""
        residuals = LeastSquares.fit(x, y).residuals[0, is_observed]
        observed = y[0, is_observed]
        normal_noise = residuals.std() * special.ndtri(np.linspace(0, 1, len(observed) + 2)[1:-1])
        support = Support.learn(observed, observed - residuals, normal_noise, TIES_AT_A_WALL)
        equal_noise = np.zeros(0, np.intp)

        def merit(fit: Ordered) -> float:
            """Akaike's criterion for small samples. Draws only repeat what was observed."""
            count = fit.start.points.size
            penalty = count * len(observed) / max(len(observed) - count - 1, 1)
            return is_observed.mean() * fit.log_likelihood - penalty

        if support.is_rating:
            best = cls._fit(x, y, Scale.straight(support, 1).bent(y[0]), equal_noise)
        else:
            scales = [Scale.straight(support, power) for power in powers_for(support)]
            fits = [cls._fit(x, y, scale, equal_noise) for scale in scales]
            straight = max(fits, key=merit)
            bent = cls._fit(x, y, straight.scale.bent(y[0]), equal_noise)
            best = max(straight, bent, key=merit)
        spread = best._spread_predictors(x, y)
        return cls._fit(x, y, best.scale, spread) if spread.size else best

    @classmethod
    def _fit(cls, x: Floats, y: Floats, scale: Scale, spread: Ints) -> Ordered:
        layout = Layout(len(scale.lengths), x.shape[1], spread)
        likelihood = OrderedLikelihood(x, scale.locate(y), layout)

        # Begin at the least-squares fit on the power's own scale.
        rises = scale.lengths[None] / scale.lengths.sum()
        intervals = likelihood.places.on_scale(rises, np.zeros(1, np.intp))
        base = intervals.centre + intervals.side * rises.mean() / 2 / len(np.unique(y))
        line = LeastSquares.fit(x, base)
        rounding = np.mean(intervals.width**2) / 12
        noise = max(line.residuals.var(), rounding, LEAST_NOISE * base.var())
        point = np.hstack([rises, line.estimate, np.zeros((1, len(spread)))]) / noise**0.5

        prior = np.eye(point.size) / SPREAD_PRIOR_SD**2
        # A lone value cannot fix a rise, so each has a prior as wide as its start.
        prior[layout.rises, layout.rises] = np.diag(0.5 / np.maximum(rises[0] ** 2 / noise, 1))
        unexplained = min(noise / base.var(), 1)
        prior[layout.line, layout.line] = weak_prior(x[0]) * unexplained / EFFECT_PRIOR_SD**2
        start = Posterior(likelihood, prior, layout.pieces).climb(point)
        return cls(scale, layout, prior, start, likelihood.height(start.points))

    def _spread_predictors(self, x: Floats, y: Floats) -> Ints:
        """Those that clearly change the size of the noise."""
        likelihood = OrderedLikelihood(x, self.scale.locate(y), self.layout)
        excess = likelihood.excess_spread(self.start.points)[0]
        offered = np.arange(1, x.shape[1])
        return choose_for(excess, x[0], offered[:0], offered, 1 + MOST_SPREAD_PREDICTORS)[1:]

    def curve(self, values: Floats) -> pd.Series:
        """The learned scale at some of these sorted values."""
        shown = values[np.unique(np.linspace(0, len(values) - 1, POINTS_SHOWN).astype(int))]
        rises = self.start.points[:, self.layout.rises]
        with np.errstate(all="ignore"):  # the log of a closed end's zero
            intervals = self.scale.locate(shown).on_scale(rises, np.zeros(1, np.intp))
        return pd.Series(intervals.centre, shown)

    def draw(self, x: Floats, y: Floats, last: Mode | None, rng: np.random.Generator) -> Law:
        layout = self.layout
        likelihood = OrderedLikelihood(x, self.scale.locate_by_chain(y), layout)
        mode = Posterior(likelihood, self.prior, layout.pieces).follow(last or self.start, len(x))
        drawn = mode.draw(rng)
        least = LEAST_RISE * mode.points[:, layout.rises]
        drawn[:, layout.rises] = np.maximum(drawn[:, layout.rises], least)
        # Maximum likelihood understates the noise, by the share of rows spent on coefficients.
        rows = y.shape[1]
        drawn[:, : layout.line.stop] *= np.sqrt(max(rows - layout.width, 1) / rows)
        return OrderedLaw(layout.coefficients(drawn), mode, self.scale, drawn[:, layout.rises])


@dataclass(frozen=True, eq=False)
class OrderedLaw:
    coefficients: Floats
    mode: Mode
    scale: Scale
    rises: Floats

    def sample(self, cells: Cells, weight: Weight | None, rng: np.random.Generator) -> Floats:
        value_at = self.scale.inverse(self.rises)
        means = cells.scores[0]
        sd = np.broadcast_to(noise_sd(cells.scores), means.shape).copy()
        if weight is None:
            return value_at(means + sd * rng.standard_normal(len(means)), cells.chain)

        def weight_of_noise(noise: Floats, which: Ints) -> Floats:
            points = means.take(which) + sd.take(which) * noise
            return weight(value_at(points, cells.chain.take(which)), which)

        # A value stands for an interval of the scale, so the step starts from a point in it.
        intervals = self.scale.locate(cells.values).on_scale(self.rises, cells.chain)
        noise = draw_within(in_noise(intervals, cells.scores), rng)
        return value_at(means + sd * slice_draw(weight_of_noise, noise, rng), cells.chain)
