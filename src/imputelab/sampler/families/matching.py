"""Predictive mean matching, as in R's mice."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ..numerics.least_squares import LeastSquares
from ..numerics.newton import Mode
from ..numerics.slicing import Weight
from .normal import NormalLaw, draw_line
from .protocol import Cells, Law

DONORS = 5


@dataclass(frozen=True)
class Matching:
    name = "predictive mean matching"

    def draw(self, x: Floats, y: Floats, last: Mode | None, rng: np.random.Generator) -> Law:
        """Donors are scored by the estimate, and holes by the drawn coefficients."""
        fit = LeastSquares.fit(x, y)
        line = draw_line(fit, y, rng)
        # einsum sums every row in the same order, so equal rows tie exactly.
        donor_scores = np.einsum("cp,cpn->cn", fit.estimate, x)
        return MatchingLaw(line.coefficients, line.sigma, donor_scores, y)


@dataclass(frozen=True, eq=False)
class MatchingLaw(NormalLaw):
    donor_scores: Floats
    donor_values: Floats

    def sample(self, cells: Cells, weight: Weight | None, rng: np.random.Generator) -> Floats:
        values = np.empty(len(cells.chain))
        ends = cells.chain.searchsorted(np.arange(len(self.sigma) + 1))
        for chain in range(len(self.sigma)):
            own = slice(ends[chain], ends[chain + 1])
            donors = match(self.donor_scores[chain], cells.scores[0, own], rng)
            values[own] = self.donor_values[chain, donors]
        return values


def match(donor_scores: Floats, hole_scores: Floats, rng: np.random.Generator) -> Ints:
    """For each hole, one of the five donors whose scores are nearest to its own."""
    order = donor_scores.argsort()
    scores = donor_scores[order]
    k = min(DONORS, len(scores))
    # The k nearest are a window of the sorted scores, which slides on at these midpoints.
    midpoints = (scores[:-k] + scores[k:]) / 2
    picks = midpoints.searchsorted(hole_scores) + (k * rng.random(len(hole_scores))).astype(np.intp)
    # Donors with equal scores are equally near: each hole chooses among all of them.
    picked = scores[picks]
    tied = (picked == scores[picks - 1]) | (picked == scores.take(picks + 1, mode="wrap"))
    if tied.any():
        first = scores.searchsorted(picked[tied], "left")
        last = scores.searchsorted(picked[tied], "right")
        picks[tied] = rng.integers(first, last)
    return order[picks]
