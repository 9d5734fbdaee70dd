"""Logistic draws for two levels, and multinomial draws for more."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Ints
from .model import Model, scores_of
from .numerics import LogLikelihood, Posterior, weak_prior
from .working import Table

PRIOR_SD = 2.5  # of a log odds ratio, so ordinary effects are barely touched


def chances_of(scores: Floats) -> Floats:
    """The chance of each level, along the first axis. Level 0 is the baseline."""
    odds = np.concatenate([0 * scores[:1], scores])
    odds -= odds.max(axis=0)
    np.exp(odds.clip(-60, out=odds), out=odds)
    return odds / odds.sum(axis=0)


class Levels(Model, Posterior):
    def __init__(self, table: Table, name: str, used: Ints, skip: Ints) -> None:
        super().__init__(table, name, used, skip)
        counts = np.bincount(table.values[name][0].astype(np.intp), self.counted) + 0.5
        self.levels = np.arange(len(counts), dtype=np.uint8)[:, None, None]
        start = np.zeros((len(counts) - 1, len(used)))
        start[:, 0] = np.log(counts[1:] / counts[0])
        # The prior is on each level's distance from the mean level, so the baseline is no matter.
        between = 2 * (np.eye(len(start)) - 1 / len(counts)) / PRIOR_SD**2
        self.mode = start.reshape(1, -1)
        self.prior = np.kron(between, weak_prior(table, used)).astype(float, copy=False)
        self.fit()

    def _by_level(self, parameters: Floats) -> Floats:
        return parameters.reshape(len(parameters), -1, len(self.used))

    def log_likelihood_in(self, chains: slice, rows: slice, full: bool) -> list[Floats]:
        x, counted = self.table.predictors(self.used, rows, chains), self.counted[rows]
        chances = chances_of(scores_of(self._by_level(self.mode[chains]), x))
        is_level = self.table.values[self.name][chains, rows].astype(np.uint8) == self.levels
        slope = ((is_level[1:] - chances[1:]).swapaxes(0, 1) @ (x * counted).mT).reshape(len(x), -1)
        if not full:
            return [slope]
        precise = chances[1:] / chances.sum(axis=0, dtype=float)
        weighted = (precise * x * counted).reshape(slope.size, -1)
        curvature, own = -(weighted @ weighted.T), weighted @ x[0].T
        for first in range(0, len(self.prior), len(self.used)):
            block = slice(first, first + len(self.used))
            curvature[block, block] += own[block]
        height = np.log((chances * is_level).sum(axis=0)[0], dtype=float) @ counted
        return [slope, height, curvature]

    def draw(self, rng: np.random.Generator) -> None:
        self.coefficients = self._by_level(self.draw_parameters(rng))

    def sample(self, rows: Ints, tilt: LogLikelihood | None, rng: np.random.Generator) -> Floats:
        both = self.scores(np.hstack([self._by_level(self.mode), self.coefficients]), rows)
        usual, chances = map(chances_of, np.split(both, 2))
        # Noise in many coefficients makes a rare level several times too common. So each level's
        # total chance moves only by the mean change in its log odds against the others.
        change = np.log(chances / usual)
        change -= (usual * change).sum(axis=0)
        totals = usual.sum(axis=2, keepdims=True)
        totals *= np.exp((usual * change).sum(axis=2, keepdims=True).clip(max=20 * totals) / totals)
        for _ in range(3):
            chances *= totals / chances.sum(axis=2, keepdims=True)
            chances /= chances.sum(axis=0)
        chances = chances.reshape(len(chances), -1)
        cells = np.arange(chances.shape[1])
        if tilt:
            logs = np.fmax(
                [tilt(0.0 * cells + level, cells) for level in range(len(chances))], -1e300
            )
            chances = (chances + 1e-30) * np.exp(logs - logs.max(axis=0))
        running = chances.cumsum(axis=0)
        return (running < rng.random(len(cells)) * running[-1]).sum(axis=0, dtype=float)

    def likelihood(self, rows: Ints) -> Callable[[Floats, Ints], Floats]:
        codes = self.table.values[self.name].take(rows, 1).astype(np.intp).ravel()
        return lambda scores, which: np.log(chances_of(scores)[codes[which], np.arange(len(which))])
