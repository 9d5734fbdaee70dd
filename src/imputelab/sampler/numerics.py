"""Two general tools: a slice sampler, and draws of parameters about their posterior mode."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack

from ..arrays import ALL, Floats, Ints, slices
from .working import Table

LogLikelihood = Callable[[Floats, Ints], Floats]  # of trial values, for the cells numbered
BRACKET = 6  # in standard deviations


def slice_draw(log_likelihood: LogLikelihood, current: Floats, rng: np.random.Generator) -> Floats:
    """One step of slice sampling (Neal, 2003), for standard normal values times a likelihood.

    Draw a height under the density at the current value, then try points that close in on it,
    until one is above that height. When few cells are left, their tries are judged in batches.
    """
    which, result = np.arange(len(current)), current.copy()
    height = np.fmax(log_likelihood(current, which), -np.inf) - current**2 / 2
    height -= rng.standard_exponential(len(which))
    high = BRACKET * rng.random(len(which))
    low = high - BRACKET
    for _ in range(12):
        moves = rng.random((min(2 + 1500 // len(which), 12), len(which)))
        for move in moves:
            move[:] = low + move * (high - low)
            low, high = np.where(move < 0, move, low), np.where(move < 0, high, move)
        points = current[which] + moves
        logs = log_likelihood(points.ravel(), np.tile(which, len(moves))).reshape(points.shape)
        above = logs - points**2 / 2 > height
        done, again = np.flatnonzero(found := above.any(axis=0)), np.flatnonzero(~found)
        result[which[done]] = points[above.argmax(axis=0)[done], done]
        which, low, high, height = which[again], low[again], high[again], height[again]
        if not which.size:
            break
    return result


def weak_prior(table: Table, used: Ints) -> Floats:
    """A precision matrix: one unit for what each predictor adds to those before it.

    It keeps coefficients finite under perfect prediction. A unit is a standard deviation of a
    numeric predictor, and the step from 0 to 1 of a level, however rare.
    """
    moments = table.cross[0, used[:, None], used] / table.rows
    root = np.linalg.cholesky(moments + 1e-11 * np.diag(moments.diagonal() + 1))
    return (root * np.append(1e-3, table.rarity[used[1:]])) @ root.T + 1e-9 * np.eye(len(used))


class Posterior:
    """Parameters drawn from the normal approximation to their posterior, a row for each chain.

    The table changes little between draws, so one step with the old curvature finds the new mode.
    """

    table: Table
    mode: Floats
    prior: Floats  # the precision of a normal prior about zero
    positive = 0  # how many of the first parameters must stay above zero

    def log_likelihood_in(self, chains: slice, rows: slice, full: bool) -> list[Floats]:
        """Each chain's slope at its mode. If `full`, one chain's, with its height and curvature."""
        raise NotImplementedError

    def _log_posterior(self, chains: slice, full: bool) -> list[Floats]:
        mode, first = self.mode[chains], range(self.positive)
        totals, head = [-mode @ self.prior], mode[:, : self.positive]
        if full:
            totals += [(np.log(head).sum() + (mode * totals[0]).sum()) / 2, self.prior.copy()]
            totals[2][first, first] += 0.5 / head[0] ** 2
        totals[0][:, first] += 0.5 / head  # half an observation keeps each one off zero
        for rows in slices(self.table.rows, 2048 if full else 8192):
            totals = [a + b for a, b in zip(totals, self.log_likelihood_in(chains, rows, full))]
        return totals

    def _step(self, chains: slice, whitened: Floats) -> Floats:
        step, head = (whitened @ self._whiten[chains])[:, 0], slice(self.positive)
        shortfall = -1.25 * step[:, head] / self.mode[chains, head]
        return step / shortfall.max(axis=1, initial=1, keepdims=True)

    def fit(self) -> None:
        """Find the mode, while the table has one chain."""
        self._whiten, self._drift = np.eye(len(self.prior))[None], 0 * self.mode[None]
        self.height = self._climb(slice(1), 1 + self.table.rows / 1000)

    def _climb(self, chain: slice, enough: float) -> float:
        """Newton's method for one chain, until a step gains less than half of `enough`."""
        best, step, gain = -np.inf, 0 * self.mode[chain], 0.0
        for _ in range(30):
            slope, height, curvature = self._log_posterior(chain, True)
            if height > best - 0.05:
                root = np.linalg.cholesky(curvature * (1 + 1e-11 * np.eye(len(self.prior))))
                self._whiten[chain] = lapack.dtrtri(root, lower=True)[0]
                whitened = slope @ self._whiten[chain].mT
                best, step, gain = float(height), self._step(chain, whitened), (whitened**2).sum()
                self.mode[chain] += step
            else:  # go half of the step back
                step, gain = step / 2, gain / 4
                self.mode[chain] -= step
            if gain < enough:
                break
        return best

    def draw_parameters(self, rng: np.random.Generator) -> Floats:
        if len(self.mode) < self.table.chains:
            state = (part.repeat(self.table.chains, 0) for part in (self.mode, self._whiten))
            self.mode, self._whiten = state
        whitened = self._log_posterior(ALL, False)[0][:, None] @ self._whiten.mT
        self._drift, usual = self._drift + whitened, 3 * len(self.prior) + 25
        step, drift = ((one**2).sum(axis=(1, 2)) for one in (whitened, self._drift))
        near = (step < usual) & (drift < max(self.table.rows / 5, 2 * usual))
        self.mode[near] += self._step(ALL, whitened)[near]
        self._drift[~near] = 0
        for chain in np.flatnonzero(~near):
            self._climb(slice(chain, chain + 1), usual)
        return self.mode + (rng.standard_normal(whitened.shape) @ self._whiten)[:, 0]
