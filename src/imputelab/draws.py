"""One random draw of one column's holes: normal, matched or multinomial. Arrays only."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from .arrays import Floats, Ints, slices

DONORS = 5
# Keeps logistic coefficients finite under perfect prediction. On standardised predictors an odds
# ratio of e**2.5 is one prior standard deviation, so ordinary effects are barely touched.
LOGIT_PRIOR_SD = 2.5


class LinearDraw(NamedTuple):
    estimate: Floats
    coefficients: Floats
    sigma: float


class Regression:
    """Least squares from the cross-products X'X of `rows` standardised rows."""

    def __init__(self, cross: Floats, rows: int) -> None:
        step = len(cross) + 1
        steadied = cross.copy()
        steadied.flat[::step] += 1e-11 * (cross.diagonal() + rows)
        self.root = lapack.dpotrf(steadied, lower=True)[0]
        self.df = rows - len(cross)
        if self.root.diagonal().min() ** 2 < 1e-8 * rows:
            # The data say nothing of a copied predictor or an unseen level. Under the flat prior
            # its coefficient would be wild, so it alone gets a prior as wide as the noise.
            unknown = self.root.diagonal() ** 2 < 1e-8 * rows
            steadied.flat[::step] += unknown
            self.root = np.linalg.cholesky(steadied)
            self.df += int(unknown.sum())

    def split(self, xy: Floats, yy: float | Floats) -> tuple[Floats, float]:
        """The part of y that X explains, in orthogonal coordinates, and the residual squares."""
        explained = lapack.dtrtrs(self.root, xy, lower=True)[0]
        return explained, max(float(yy - explained @ explained), 1e-12 * float(yy), 1e-300)

    def draw(self, xy: Floats, yy: float | Floats, rng: np.random.Generator) -> LinearDraw:
        """Draw the noise level, then the coefficients, from their posterior (Rubin, 1987)."""
        explained, residual = self.split(xy, yy)
        sigma = (residual / rng.chisquare(self.df)) ** 0.5
        perturbed = explained + sigma * rng.standard_normal(len(explained))
        return LinearDraw(self._coefficients(explained), self._coefficients(perturbed), sigma)

    def _coefficients(self, explained: Floats) -> Floats:
        return lapack.dtrtrs(self.root, explained, lower=True, trans=1)[0]


def match(donor_scores: Floats, hole_scores: Floats, rng: np.random.Generator) -> Ints:
    """For each hole, one of the five donors whose scores are nearest to its own."""
    # Single precision makes equal rows tie exactly, whatever the rounding in their scores.
    scores = donor_scores.astype(np.float32)
    order = scores.argsort()
    scores = scores[order]
    k = min(DONORS, len(scores))
    # The k nearest are a window of the sorted scores, which slides on at these midpoints.
    midpoints = (scores[:-k] + scores[k:]) / 2
    by_score = hole_scores.argsort()  # searching in order is several times faster on big tables
    picks = midpoints.searchsorted(hole_scores[by_score].astype(np.float32))
    picks += (rng.random(len(picks)) * k).astype(np.intp)
    # Donors with equal scores are equally near: each hole chooses among all of them.
    picked = scores[picks]
    tied = (picked == scores[picks - 1]) | (picked == scores.take(picks + 1, mode="wrap"))
    if tied.any():
        first, last = scores.searchsorted(picked[tied]), scores.searchsorted(picked[tied], "right")
        picks[tied] = rng.integers(first, last)
    donors = np.empty_like(picks)
    donors[by_score] = order[picks]
    return donors


def log_chances(predictors: Floats, coefficients: Floats) -> Floats:
    """Log probability of each level (rows) for each case (columns). Level 0 is the baseline."""
    scores = np.zeros((len(coefficients) + 1, len(predictors)))
    scores[1:] = coefficients @ predictors.T
    scores -= scores.max(axis=0)
    return scores - np.log(np.exp(scores).sum(axis=0))


def pick_levels(log_weights: Floats, rng: np.random.Generator) -> Floats:
    """One level per case, with chance proportional to its weight (the Gumbel-max trick)."""
    return (log_weights + rng.gumbel(size=log_weights.shape)).argmax(axis=0).astype(float)


class Multinomial:
    """Logistic regression on two or more levels. Each fit starts where the last one ended."""

    def __init__(self, levels: int, predictors: int) -> None:
        self.mode = np.zeros((levels - 1, predictors))
        self.precision = np.full(self.mode.shape, LOGIT_PRIOR_SD**-2)
        self.precision[:, 0] = 0.01  # the intercept, which a rare level needs to be large

    def draw(self, predictors: Floats, codes: Floats, rng: np.random.Generator) -> Floats:
        """Draw coefficients from the normal approximation to their posterior."""
        is_level = codes == np.arange(len(self.mode) + 1)[:, None]
        best, step = -np.inf, np.zeros_like(self.mode)
        for _ in range(200):
            logs = log_chances(predictors, self.mode)
            height = np.vdot(logs, is_level) - np.vdot(self.precision, self.mode**2) / 2
            if height < best:  # Newton's step overshot: go half of it back
                step = step / 2
                self.mode = self.mode - step
                continue
            best, chances = height, np.exp(logs[1:])
            slope = (is_level[1:] - chances) @ predictors - self.precision * self.mode
            root = np.linalg.cholesky(self._curvature(predictors, chances))
            step = lapack.dpotrs(root, slope.ravel(), lower=True)[0].reshape(slope.shape)
            self.mode = self.mode + step
            if np.vdot(step, slope) < 0.05:  # the step was a fraction of a standard error
                break
        z = rng.standard_normal(len(root))
        noise = lapack.dtrtrs(root, z, lower=True, trans=1)[0].reshape(self.mode.shape)
        extra_cases = ((root @ z).reshape(noise.shape) - self.precision * noise)[:, 0]
        counts = is_level.sum(axis=1, dtype=float)
        return _keep_shares(self.mode + noise, predictors, counts, extra_cases)

    def _curvature(self, predictors: Floats, chances: Floats) -> Floats:
        levels, width = self.mode.shape
        curvature = np.diag(self.precision.ravel())
        for part in slices(len(predictors), 2048):
            x = np.ascontiguousarray(predictors[part].T)
            weighted = (chances[:, None, part] * x).reshape(levels * width, -1)
            curvature -= weighted @ weighted.T
            own = weighted @ x.T
            for first in range(0, levels * width, width):
                block = slice(first, first + width)
                curvature[block, block] += own[block]
        return curvature


def _keep_shares(drawn: Floats, predictors: Floats, counts: Floats, extra_cases: Floats) -> Floats:
    """Move the intercepts so that each level's expected count varies only as much as it should.

    Noise in many coefficients makes a rare level several times too common. `extra_cases` is the
    first-order effect of that noise on the counts; the rest is taken out.
    """
    constant = predictors[0, 0]
    extra_cases = np.append(-extra_cases.sum(), extra_cases) / constant
    target = counts * np.exp(extra_cases / counts)
    chances, boost = np.exp(log_chances(predictors, drawn)), np.ones(len(counts))
    for _ in range(3):
        boost = target / (chances @ (1 / (boost @ chances)))
    drawn[:, 0] += np.log(boost[1:] / boost[0]) / constant
    return drawn


def _triangle(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def standardising_map(design: Floats) -> tuple[Floats, Ints]:
    """A matrix that turns `design` into uncorrelated columns of unit size, and the columns kept.

    A column that is a combination of earlier ones is not kept.
    """
    rows, width = design.shape
    triangle: Floats = np.empty((0, width))
    for part in slices(rows):
        triangle = _triangle(np.vstack([triangle, design[part]]))
    sizes = np.linalg.norm(triangle, axis=0)
    kept = np.arange(width)
    while True:
        root = _triangle(triangle[:, kept])
        novel = np.zeros(len(kept), bool)
        novel[: len(root)] = np.abs(root.diagonal()) > 1e-12 * sizes[kept[: len(root)]]
        if novel.all():
            break
        kept = np.delete(kept, novel.argmin())
    mapping = np.zeros((width, len(kept)))
    mapping[kept] = np.linalg.inv(root) * rows**0.5
    return mapping, kept
