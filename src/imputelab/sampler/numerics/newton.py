"""Posterior modes by Newton's method, and normal draws about them."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self

import numpy as np
from scipy.linalg import lapack

from ...arrays import Floats

MOST_STEPS = 40
RIDGE = 1e-11  # the share added to a curvature's diagonal, against rounding
SLACK = 0.05  # a fall in height that the approximations in a likelihood can explain
LONGEST_FALL = 0.8  # the share of a positive parameter that one step may take away
INTERCEPT_PRECISION = 1e-3
# A step's size is its squared length in standard errors. With a smaller one, the mode is found.
ARRIVED = 1.0
# New draws alone move the mode about this far, for each parameter and in all.
USUAL_PER_PARAMETER = 3
USUAL = 25


class Likelihood(Protocol):
    """A log likelihood for each chain."""

    def of_chain(self, chain: int) -> Self: ...

    def slope(self, points: Floats) -> Floats:
        """The gradient, at one point for each chain."""

    def height_and_curvature(self, point: Floats) -> tuple[float, Floats]:
        """For a single chain: the value, and minus the matrix of second derivatives."""


class Mode(NamedTuple):
    """For each chain, the peak, and a matrix W such that W'W is the posterior's covariance."""

    points: Floats
    roots: Floats

    def draw(self, rng: np.random.Generator) -> Floats:
        noise = rng.standard_normal(self.points.shape)
        return self.points + np.vecmat(noise, self.roots)


@dataclass(frozen=True, eq=False)
class Posterior:
    """A likelihood times a normal prior about zero, whose precision matrix is `prior`.

    The first `positive` parameters stay above zero: each has half an observation to hold it off.
    """

    likelihood: Likelihood
    prior: Floats
    positive: int = 0

    def climb(self, point: Floats) -> Mode:
        """A single chain's mode."""
        best = -np.inf
        step = np.zeros_like(point)
        root = np.eye(len(self.prior))
        for _ in range(MOST_STEPS):
            height, curvature = self._height_and_curvature(point)
            if not height > best - SLACK:  # too far: go half of the step back
                step = step / 2
                point = point - step
                continue
            best = height
            lower = np.linalg.cholesky(curvature + RIDGE * np.diag(curvature.diagonal()))
            root = lapack.dtrtri(lower, lower=True)[0]
            step, size = self._step(Mode(point, root[None]))
            point = point + step
            if size.item() < ARRIVED:
                break
        return Mode(point, root[None])

    def follow(self, last: Mode, chains: int) -> Mode:
        """Each chain's mode, given the last one.

        A table changes little between sweeps, so one step with the old curvature is enough.
        Where that step is unusually long, the chain climbs afresh.
        """
        points = np.broadcast_to(last.points, (chains, *last.points.shape[1:]))
        roots = np.broadcast_to(last.roots, (chains, *last.roots.shape[1:]))
        step, size = self._step(Mode(points, roots))
        moved = points + step
        far = np.flatnonzero(~(size < USUAL + USUAL_PER_PARAMETER * len(self.prior)))
        if far.size:
            roots = roots.copy()
        for chain in far.tolist():
            alone = Posterior(self.likelihood.of_chain(chain), self.prior, self.positive)
            mode = alone.climb(points[[chain]])
            moved[chain] = mode.points[0]
            roots[chain] = mode.roots[0]
        return Mode(moved, roots)

    def _step(self, start: Mode) -> tuple[Floats, Floats]:
        """Each chain's Newton step, and its size."""
        held = start.points[:, : self.positive]
        slope = self.likelihood.slope(start.points) - start.points @ self.prior
        slope[:, : self.positive] += 0.5 / held
        in_errors = np.matvec(start.roots, slope)
        step = np.vecmat(in_errors, start.roots)
        falls = -step[:, : self.positive] / (LONGEST_FALL * held)
        return step / falls.max(axis=1, initial=1, keepdims=True), (in_errors**2).sum(axis=1)

    def _height_and_curvature(self, point: Floats) -> tuple[float, Floats]:
        height, curvature = self.likelihood.height_and_curvature(point)
        held = point[0, : self.positive]
        height += (np.log(held).sum() - point[0] @ self.prior @ point[0]) / 2
        curvature = curvature + self.prior
        curvature[range(self.positive), range(self.positive)] += 0.5 / held**2
        return height, curvature


def weak_prior(x: Floats) -> Floats:
    """A precision matrix: one unit for what each predictor adds to those before it.

    It keeps coefficients finite under perfect prediction. A unit is a standard deviation of a
    numeric predictor, and the step from 0 to 1 of a level, however rare. `x` is a single chain's,
    with the intercept first.
    """
    rows = x.shape[1]
    moments = x @ x.T / rows
    root = np.linalg.cholesky(moments + RIDGE * np.diag(moments.diagonal() + 1))
    units = rows / np.maximum(np.count_nonzero(x, axis=1), 1)
    units[0] = INTERCEPT_PRECISION
    return (root * units) @ root.T + RIDGE * rows * np.eye(len(x))
