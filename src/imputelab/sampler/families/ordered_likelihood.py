"""The likelihood of the learned scale's model, and its derivatives."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ..numerics.intervals import Intervals, curvatures, log_chance, slopes
from ..numerics.least_squares import moments
from .scale import Places

MOST_LOG_SD = 3


@dataclass(frozen=True, eq=False)
class Layout:
    """The parameters: the scale's rise over each piece, the line, then the log of the noise.

    `spread` holds the positions of the predictors that change the noise.
    """

    pieces: int
    width: int
    spread: Ints

    @property
    def rises(self) -> slice:
        return slice(0, self.pieces)

    @property
    def line(self) -> slice:
        return slice(self.pieces, self.pieces + self.width)

    @property
    def noise(self) -> slice:
        return slice(self.line.stop, None)

    def coefficients(self, points: Floats) -> Floats:
        """For each chain, a row for the mean and, if it varies, a row for the log of the noise."""
        coefficients = np.zeros((len(points), 2 if self.spread.size else 1, self.width))
        coefficients[:, 0] = points[:, self.line]
        coefficients[:, -1, self.spread] = points[:, self.noise]
        return coefficients


def noise_sd(scores: Floats) -> Floats | float:
    return np.exp(scores[1].clip(-MOST_LOG_SD, MOST_LOG_SD)) if len(scores) > 1 else 1.0


def in_noise(intervals: Intervals, scores: Floats) -> Intervals:
    """Intervals of the scale, about their means and in units of their noise."""
    sd = noise_sd(scores)
    return Intervals((intervals.centre - scores[0]) / sd, intervals.width / sd, intervals.side)


@dataclass(frozen=True, eq=False)
class OrderedLikelihood:
    x: Floats
    places: Places
    layout: Layout

    def of_chain(self, chain: int) -> OrderedLikelihood:
        places = Places._make(part[[chain]] for part in self.places)
        return OrderedLikelihood(self.x[[chain]], places, self.layout)

    def _standardised(self, points: Floats) -> tuple[Intervals, Floats]:
        """Each row's interval in units of its noise, and its scores."""
        chain = np.arange(len(points))[:, None]
        scores = (self.layout.coefficients(points) @ self.x).swapaxes(0, 1)
        intervals = self.places.on_scale(points[:, self.layout.rises], chain)
        return in_noise(intervals, scores), scores

    def _spread_x(self, scores: Floats) -> Floats:
        """The predictors of the log noise, which do nothing where it is at its limit."""
        return self.x[:, self.layout.spread] * (np.abs(scores[-1]) < MOST_LOG_SD)[:, None]

    def height(self, point: Floats) -> float:
        return float(log_chance(self._standardised(point)[0]).sum())

    def excess_spread(self, points: Floats) -> Floats:
        """For each row, the slope by the log of its noise: above zero if the residual is large."""
        intervals, _ = self._standardised(points)
        by_centre, by_log_width = slopes(intervals)
        return -(by_centre * intervals.centre + by_log_width)

    def slope(self, points: Floats) -> Floats:
        intervals, scores = self._standardised(points)
        by_centre, by_log_width = slopes(intervals)
        pull = by_centre / noise_sd(scores)
        rises = points[:, self.layout.rises]
        slots = self.places.slots(self.layout.pieces, np.arange(len(points))[:, None]).ravel()

        def by_piece(amounts: Floats) -> Floats:
            return np.bincount(slots, amounts.ravel(), rises.size).reshape(rises.shape)

        # A piece's rise moves and widens the values in it, and lifts all those above it.
        whole = by_piece(pull)
        above = whole.sum(axis=1, keepdims=True) - whole.cumsum(axis=1)
        by_rise = by_piece(pull * self.places.centre) + by_piece(by_log_width) / rises + above
        parts = [by_rise, -moments(self.x, pull)]
        if self.layout.spread.size:
            excess = -(by_centre * intervals.centre + by_log_width)
            parts.append(moments(self._spread_x(scores), excess))
        return np.hstack(parts)

    def height_and_curvature(self, point: Floats) -> tuple[float, Floats]:
        """It leaves out the second derivatives of the centres, and so stays positive definite."""
        intervals, scores = self._standardised(point)
        bends = curvatures(intervals)
        layout = self.layout
        sd = noise_sd(scores)
        spread_x = self._spread_x(scores)[0]

        # How each parameter moves a row's centre, and the log of its width.
        piece = np.arange(layout.pieces)[:, None]
        is_own = piece == self.places.piece
        lift = np.where(is_own, self.places.centre, piece < self.places.piece)
        moves = np.vstack([lift / sd, -self.x[0] / sd, -spread_x * intervals.centre])
        widens = np.vstack([is_own / point[:, layout.rises].T, -spread_x])
        widening = np.delete(np.arange(len(moves)), layout.line)

        curvature = (moves * bends.centre) @ moves.T
        mixed = (widens * bends.mixed) @ moves.T
        curvature[widening] += mixed
        curvature[:, widening] += mixed.T
        curvature[np.ix_(widening, widening)] += (widens * bends.width) @ widens.T
        if layout.spread.size:  # without this term, a heavy tail makes the steps overshoot
            excess = self.excess_spread(point).clip(min=0)
            curvature[layout.noise, layout.noise] += (spread_x * excess) @ spread_x.T
        return float(log_chance(intervals).sum()), curvature
