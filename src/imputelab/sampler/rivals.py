"""Two rivals to the learned scale, for a column that is not itself tilted."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy import special

from ..arrays import Floats, Ints
from .intervals import log_chance
from .model import Model
from .numerics import LogLikelihood, Posterior, weak_prior
from .ordered import Ordered
from .support import REACH
from .working import Table


class Skewed(Ordered):
    """A straight scale, with noise shaped like the residuals. It only tilts other columns."""

    def fit(self) -> None:
        super().fit()
        self._learn_noise()

    def _learn_noise(self) -> None:
        """Nine quantiles of the residuals, and their normal scores. The end pieces run on."""
        noise = np.sort(self.standardised()[1], axis=None)
        scores = np.linspace(-1, 1, 9) * min(-special.ndtri(min(3 / self.table.rows, 0.3)), 3)
        knots = noise[(special.ndtr(scores) * len(noise)).astype(int)] + 1e-3 * scores
        self.shape = np.array([knots, scores])
        self.shape[:, [0, -1]] += 1e3 * (self.shape[:, [0, -1]] - self.shape[:, [1, -2]])

    @cached_property
    def merit(self) -> float:
        return super().merit - 7  # two of the quantiles only repeat the mean and the spread

    def log_chance(self, centre: Floats, width: Floats, side: Floats) -> Floats:
        centre = centre.astype(float)  # in single precision an exact value's sliver would vanish
        low, high = (np.interp(centre + half, *self.shape) for half in (-width / 2, width / 2))
        return log_chance((low + high) / 2, high - low, side)

    def draw(self, rng: np.random.Generator) -> None:
        super().draw(rng)
        self._learn_noise()


class Counts(Model, Posterior):
    """Poisson regression."""

    def __init__(self, table: Table, name: str, used: Ints, skip: Ints) -> None:
        super().__init__(table, name, used, skip)
        counts = table.values[name][0, self.counted]
        self.ceiling = (1 + REACH) * counts.max()
        self.prior, self.mode = weak_prior(table, used) / 4, np.zeros((1, len(used)))
        self.mode[0, 0] = np.log(counts.mean())
        self.fit()
        self.merit = self.height - special.gammaln(counts + 1).sum()

    def log_likelihood_in(self, chains: slice, rows: slice, full: bool) -> list[Floats]:
        x, counted = self.table.predictors(self.used, rows, chains), self.counted[rows]
        counts = self.table.values[self.name][chains, None, rows] * counted
        rates = np.exp(scores := self.mode[chains, None] @ x) * counted
        slope = ((counts - rates) @ x.mT)[:, 0]
        if not full:
            return [slope]
        return [slope, (counts * scores - rates).sum(), (x[0] * rates[0]) @ x[0].T]

    def sample(self, rows: Ints, tilt: LogLikelihood | None, rng: np.random.Generator) -> Floats:
        counts = rng.poisson(np.exp(self.scores(self.coefficients, rows).clip(max=30))).ravel()
        return np.where(counts > self.ceiling, np.nan, counts)

    def draw(self, rng: np.random.Generator) -> None:
        self.coefficients = self.draw_parameters(rng)[:, None]

    def likelihood(self, rows: Ints) -> Callable[[Floats, Ints], Floats]:
        counts = self.table.values[self.name].take(rows, 1).ravel()
        return lambda scores, which: counts[which] * scores[0] - np.exp(scores[0])
