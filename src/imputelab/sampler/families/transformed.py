"""An outcome that the formula transforms, as in `np.log(y)` or `I(y > 0)`.

It is modelled and drawn on the formula's scale, and then turned back into a value of its column.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np

from ...arrays import Floats, Ints
from ..numerics.curves import Ladders
from ..numerics.least_squares import combine
from ..numerics.newton import Mode
from ..numerics.slicing import Weight
from .protocol import Cells, Family, Law, OutcomeLaw
from .support import decimals_of

GRID = 400  # points at which the transform is tabulated, beyond each end and between them
NEAREST_STEP = 1e-4  # in ranges of the column
FURTHEST_STEP = 1e4
DONORS = 10


@dataclass(frozen=True, eq=False)
class Transform:
    """The formula's left side as a table, in the order of the column's values."""

    values: Floats
    results: Floats
    is_one_to_one: bool
    decimals: int | None

    @classmethod
    def learn(
        cls, observed: Floats, function: Callable[[Floats], Floats], is_numeric: bool
    ) -> Transform:
        values = np.unique(observed)
        results = function(values)
        direction = np.sign(results[-1] - results[0])
        is_one_to_one = bool((direction * np.diff(results) > 0).all())
        decimals = decimals_of(values)
        if not (is_numeric and is_one_to_one):
            return cls(values, results, is_one_to_one, decimals)
        steps = np.geomspace(NEAREST_STEP, FURTHEST_STEP, GRID)
        beyond = np.ptp(values) * steps
        between = np.linspace(values[0], values[-1], GRID)
        extra = [values[0] - beyond, between, values[-1] + beyond, values[0] / (1 + steps)]
        grid = np.concatenate(extra)
        grid = np.union1d(values, grid if decimals is None else grid.round(decimals))
        results = function(grid)
        # Outwards from the observed values, keep the grid for as long as it stays one to one.
        breaks = np.flatnonzero(~(direction * np.diff(results) > 0) | np.isinf(np.diff(results)))
        first, last = grid.searchsorted(values[[0, -1]])
        start = breaks[breaks < first].max(initial=-1) + 1
        stop = breaks[breaks >= last].min(initial=len(grid)) + 1
        return cls(grid[start:stop], results[start:stop], True, decimals)

    def __call__(self, values: Floats) -> Floats:
        return np.interp(values, self.values, self.results)

    def invert(self, results: Floats) -> Floats:
        rising = slice(None, None, 1 if self.results[-1] > self.results[0] else -1)
        values = np.interp(results, self.results[rising], self.values[rising])
        return values if self.decimals is None else values.round(self.decimals)


@dataclass(frozen=True, eq=False)
class Transformed:
    inner: Family
    transform: Transform

    @property
    def name(self) -> str:
        return self.inner.name

    def draw(self, x: Floats, y: Floats, last: Mode | None, rng: np.random.Generator) -> Law:
        # Only observed values are fitted, so every chain has the same ones.
        results = np.broadcast_to(self.transform(y[0]), y.shape)
        inner = self.inner.draw(x, results, last, rng)
        scores = combine(inner.coefficients[:, 0], x)
        return TransformedLaw(inner.coefficients, inner.mode, inner, self.transform, y[0], scores)


@dataclass(frozen=True, eq=False)
class TransformedLaw:
    coefficients: Floats
    mode: Mode | None
    inner: Law
    transform: Transform
    donor_values: Floats
    donor_scores: Floats

    def log_likelihood(self, cells: Cells) -> Floats:
        results = cells._replace(values=self.transform(cells.values))
        return cast(OutcomeLaw, self.inner).log_likelihood(results)

    def sample(self, cells: Cells, weight: Weight | None, rng: np.random.Generator) -> Floats:
        results = self.inner.sample(cells, weight, rng)
        if self.transform.is_one_to_one:
            return self.transform.invert(results)
        return self.donor_values[self._donors(results, cells, rng)]

    def _donors(self, results: Floats, cells: Cells, rng: np.random.Generator) -> Ints:
        """Where many values give one result: a donor with that result, and a similar score."""
        classes, donor_class = np.unique(self.transform(self.donor_values), return_inverse=True)
        drawn_class = ((classes[1:] + classes[:-1]) / 2).searchsorted(results)
        sizes = np.bincount(donor_class)
        stops = sizes.cumsum()[drawn_class]
        starts = stops - sizes[drawn_class]

        def keys(group: Ints, scores: Floats) -> Floats:
            """By class, then by score, then at random."""
            return group + np.tanh(scores / reach) / 3 + 1e-9 * rng.random(scores.shape)

        reach = np.abs(self.donor_scores).max() or 1.0
        donor_keys = keys(donor_class, self.donor_scores)
        order = donor_keys.argsort(axis=1)
        ladders = Ladders(np.take_along_axis(donor_keys, order, axis=1))
        places = ladders.search(keys(drawn_class, cells.scores[0]), cells.chain) % len(donor_class)
        pool = np.minimum(DONORS, stops - starts)
        first = (places - pool // 2).clip(starts, stops - pool)
        return order[cells.chain, first + rng.integers(pool)]
