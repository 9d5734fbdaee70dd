"""The default draws: normal on a learned scale h, with P(x <= v) = Φ((h(v) - z'b) / s(z))."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, slices
from .intervals import derivatives, draw_within, log_chance
from .model import Model, scores_of
from .numerics import LogLikelihood, Posterior, slice_draw, weak_prior
from .scale import Cells, Scale, place
from .working import Table

PRIOR_SD = 1.5  # of an effect, in standard deviations of the column
MOST_LOG_SD = 3


def _noise_sd(scores: Floats) -> Floats | float:
    return np.exp(scores[1].clip(-MOST_LOG_SD, MOST_LOG_SD)) if len(scores) > 1 else 1.0


def _in_noise(centre: Floats, width: Floats, scores: Floats) -> tuple[Floats, Floats]:
    if len(scores) == 1:
        return centre - scores[0], width
    return (centre - scores[0]) / (sd := _noise_sd(scores)), width / sd


class Ordered(Model, Posterior):
    """The parameters are the rise of h over each piece, then b, then the coefficients of log s.

    `spread` holds the positions, within `used`, of the predictors of log s.
    """

    log_chance: Callable[..., Floats] = staticmethod(log_chance)

    def __init__(
        self, table: Table, name: str, used: Ints, skip: Ints, scale: Scale, spread: Ints
    ) -> None:
        super().__init__(table, name, used, skip)
        self.scale, self.spread, self.positive = scale, spread, len(scale.lengths)
        self.cells, self.located = scale.locate(table.values[name]), table.writes[name]
        self.drawn_rows = scale.support.holes[self.counted[scale.support.holes]]
        self._line = slice(self.positive, self.positive + len(used))
        self._start()
        self.fit()

    def _start(self) -> None:
        """Begin at the least-squares fit on the base scale."""
        table, used, rows = self.table, self.used, self.counted.sum()
        lengths = self.scale.lengths / self.scale.lengths.sum()
        (base,), (width,) = place(self.cells, lengths[None])
        base += self.cells.side[0] * lengths.mean() / (2 * self.scale.support.size)
        base, prior = base.astype(float) * self.counted, weak_prior(table, used)
        parts = [table.predictors(used, part)[0] @ base[part] for part in slices(len(base))]
        moments = np.sum(parts, axis=0)
        cross = table.cross_without(self.skip)[0, used[:, None], used]
        line, total = np.linalg.solve(cross + 1e-3 * prior, moments), base[self.counted].var()
        rounding = width**2 @ self.counted / 12
        noise = max(max(base @ base - line @ moments, rounding) / rows, 1e-6 * total)
        self.mode = np.concatenate([lengths, line, 0.0 * self.spread])[None] / noise**0.5
        self.prior, h, b = 4 * np.eye(self.mode.size), range(self.positive), self._line
        self.prior[h, h] = 0.5 / np.maximum(lengths**2 / noise, 1)  # a lone value cannot fix a rise
        self.prior[b, b] = prior * min(noise / total, 1) / PRIOR_SD**2
        # Maximum likelihood understates the noise, by the share of rows spent on coefficients.
        self.shrink = max(1 - len(line) / rows, 0.1) ** 0.5

    def _unpack(self, parameters: Floats) -> tuple[Floats, Floats]:
        """The rises of h, and the coefficients of the mean and of log s."""
        coefficients = np.zeros((len(parameters), 1 + bool(self.spread.size), len(self.used)))
        coefficients[:, 0] = parameters[:, self._line]
        coefficients[:, -1, self.spread] = parameters[:, self._line.stop :]
        return parameters[:, : self.positive], coefficients

    def log_likelihood_in(self, chains: slice, rows: slice, full: bool) -> list[Floats]:
        x, counted = self.table.predictors(self.used, rows, chains), self.counted[rows]
        cells = Cells(*(part[chains, rows] for part in self.cells))
        rises, coefficients = self._unpack(self.mode[chains])
        scores = scores_of(coefficients, x)
        (centre, width), sd = _in_noise(*place(cells, rises), scores), _noise_sd(scores)
        by = derivatives(centre, width, cells.side, full)
        by *= counted
        pull = by[0] / sd
        within, whole, widths = cells.totals(self.positive, pull * cells.centre, pull, by[1])
        later = whole.sum(axis=1, keepdims=True) - whole.cumsum(axis=1)  # a piece lifts the rest
        parts = [within + later + widths / rises, -(x @ pull[:, :, None])[:, :, 0]]
        if self.spread.size or full:
            spread = x[:, self.spread] * (abs(scores[-1]) < MOST_LOG_SD)[:, None]
            excess = -(by[0] * centre + by[1])
            parts.append((spread @ excess[:, :, None])[:, :, 0])
        if not full:
            return [np.hstack(parts)]
        # How each parameter moves the centre and the log width. Leaving out their own second
        # derivatives keeps the curvature positive definite.
        own = np.arange(self.positive)[:, None] - cells.piece
        lift = np.where(own == 0, cells.centre, own < 0)
        moves = np.vstack([lift / sd, -x[0] / sd, -spread[0] * centre], dtype=float)
        widens = np.vstack([(own == 0) / rises.T, -spread[0]])
        at = np.delete(np.arange(len(moves)), self._line)
        curvature, mixed = (moves * by[2]) @ moves.T, (widens * by[3]) @ moves.T
        curvature[at] += mixed
        curvature[:, at] += mixed.T
        curvature[at[:, None], at] += (widens * by[4]) @ widens.T
        last = slice(self._line.stop, None)  # without this, a heavy tail makes the steps overshoot
        curvature[last, last] += (spread[0] * excess.clip(0)) @ spread[0].T
        height = log_chance(centre, width, cells.side)[:, counted].sum(dtype=float)
        return [np.hstack(parts), height, curvature]

    def standardised(self) -> tuple[Floats, Floats, Floats, Floats]:
        """At the mode: each row's scores, and its interval in units of its noise."""
        rises, coefficients = self._unpack(self.mode)
        scores = np.dstack([self.scores(coefficients, part) for part in slices(self.table.rows)])
        return scores, *_in_noise(*place(self.cells, rises), scores), self.cells.side

    @cached_property
    def merit(self) -> float:
        """Akaike's criterion, as a log likelihood."""
        logs = self.log_chance(*self.standardised()[1:])[0, self.counted]
        return logs.sum(dtype=float) - self.positive

    def residuals(self) -> Floats:
        """In each row: the expected latent value, and the score for a change in log s."""
        scores, centre, width, side = self.standardised()
        by = derivatives(centre, width, side, False)
        both = [scores[0] - _noise_sd(scores) * by[0], -by[0] * centre - by[1]]
        return np.vstack(both, dtype=float) * self.counted

    def curve(self, distinct: Floats) -> pd.Series:
        """The learned scale at up to 200 of these values."""
        shown = distinct[np.unique(np.linspace(0, len(distinct) - 1, 200).astype(int))]
        (heights,), _ = place(self.scale.locate(shown[None]), self.mode[:1, : self.positive])
        return pd.Series(heights, shown, float, self.name)

    def _follow_draws(self) -> Cells:
        values, rows, writes = self.table.values[self.name], self.drawn_rows, self.table.writes
        if self.cells.side.shape != values.shape:
            parts = [self.scale.locate(values[:, part]) for part in slices(self.table.rows)]
            self.cells = Cells(*map(np.hstack, zip(*parts)))
        elif rows.size and self.located != writes[self.name]:
            for part, new in zip(self.cells, self.scale.locate(values.take(rows, 1))):
                part[:, rows] = new
        self.located = writes[self.name]
        return self.cells

    def _intervals(self, rows: Ints) -> list[Floats]:
        cells = Cells(*(part.take(rows, 1) for part in self._follow_draws()))
        return [part.ravel() for part in (*place(cells, self.rises), cells.side)]

    def draw(self, rng: np.random.Generator) -> None:
        self._follow_draws()
        drawn, pieces = self.draw_parameters(rng), self.positive
        drawn[:, :pieces] = np.maximum(drawn[:, :pieces], self.mode[:, :pieces] / 4)
        drawn[:, : self._line.stop] *= self.shrink
        self.rises, self.coefficients = self._unpack(drawn)

    def sample(self, rows: Ints, tilt: LogLikelihood | None, rng: np.random.Generator) -> Floats:
        scores = self.scores(self.coefficients, rows)
        offsets, inverse = self.scale.inverse(self.rises)
        means, scores = (scores[0] + offsets).ravel(), scores.reshape(len(scores), -1)
        sd = _noise_sd(scores) + 0 * means
        if tilt is None:
            return inverse(means + sd * rng.standard_normal(len(means)))
        centre, width, side = self._intervals(rows)
        noise = draw_within(*_in_noise(centre, width, scores), side, rng)
        noise = slice_draw(lambda z, at: tilt(inverse(means[at] + sd[at] * z), at), noise, rng)
        return inverse(means + sd * noise)

    def likelihood(self, rows: Ints) -> Callable[[Floats, Ints], Floats]:
        centre, width, side = self._intervals(rows)
        return lambda scores, which: self.log_chance(
            *_in_noise(centre[which], width[which], scores), side[which]
        )
