"""What every column model offers to the loop."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Ints
from .numerics import LogLikelihood
from .working import Table


def scores_of(coefficients: Floats, predictors: Floats) -> Floats:
    """By score, chain and row. Single precision makes all that follows about twice as fast."""
    return (coefficients.astype(np.float32) @ predictors).swapaxes(0, 1)


class Model:
    """One column given the predictors `used`, fitted to all rows but those in `skip`."""

    coefficients: Floats  # as last drawn: for each chain, a row for each score that it needs
    at_once = 8192  # holes sampled together, which bounds the memory

    def __init__(self, table: Table, name: str, used: Ints, skip: Ints) -> None:
        self.table, self.name, self.used, self.skip = table, name, used, skip
        self.counted = np.ones(table.rows, bool)
        self.counted[skip] = False

    def draw(self, rng: np.random.Generator) -> None:
        """Draw the parameters, given the table as it now stands."""
        raise NotImplementedError

    def sample(self, rows: Ints, tilt: LogLikelihood | None, rng: np.random.Generator) -> Floats:
        """Draw values for these rows, weighted by `tilt`. NaN marks one that is out of bounds."""
        raise NotImplementedError

    def likelihood(self, rows: Ints) -> Callable[[Floats, Ints], Floats]:
        """The log likelihood of some of these rows' cells, as a function of their scores."""
        raise NotImplementedError

    def scores(self, coefficients: np.ndarray, rows: Ints | slice) -> Floats:
        return scores_of(coefficients, self.table.predictors(self.used, rows))

    def tilt(self, name: str, rows: Ints) -> LogLikelihood:
        """How well trial values of one predictor explain this column, in the given rows."""
        table, fixed, moving = self.table, self.coefficients.astype(np.float32), []
        for block in table.reading[name]:
            own = (block.span.start <= self.used) & (self.used < block.span.stop)
            if own.any():
                at = self.used[own] - block.span.start
                moving.append((fixed[:, :, own].T, at, table.encoder(block, name, rows)))
                fixed[:, :, own] = 0
        rest = self.scores(fixed, rows).reshape(fixed.shape[1], -1)
        likelihood, chain = self.likelihood(rows), np.arange(table.chains).repeat(len(rows))

        def log_likelihood(trial: Floats, which: Ints) -> Floats:
            scores, chains = rest.take(which, 1), chain[which]
            for weights, at, encode in moving:
                for weight, numbers in zip(weights, encode(trial, which)[at]):
                    scores += weight.take(chains, 1) * numbers
            return likelihood(scores, which) + 0 * trial  # NaN stays NaN

        return log_likelihood
