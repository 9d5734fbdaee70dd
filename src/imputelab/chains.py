"""Chained equations: redraw each incomplete column from the others, in turn, many times."""

from collections.abc import Iterator, Mapping
from itertools import accumulate

import numpy as np

from .arrays import Floats, Ints
from .columns import Column
from .draws import Multinomial, Regression, log_chances, match, pick_levels


class Chain:
    """The working table, with the holes' current values, and main-effects draws on it.

    `matrix` holds an intercept and every column's predictors. Its cross-products are kept up to
    date, so that a linear draw costs time in proportion to the holes, not the rows.
    """

    def __init__(self, columns: Mapping[str, Column], methods: Mapping[str, str]) -> None:
        self.columns = {name: column for name, column in columns.items() if column.width}
        self.methods = methods
        self.incomplete = sorted(
            (column for column in self.columns.values() if column.holes.size),
            key=lambda column: (column.holes.size, column.holes[:8].tolist()),
        )
        edges = list(accumulate((column.width for column in self.columns.values()), initial=1))
        self.spans = dict(zip(self.columns, map(slice, edges, edges[1:])))
        self.matrix = np.ones((len(next(iter(columns.values())).values), edges[-1]))
        for name, column in self.columns.items():
            self.matrix[:, self.spans[name]] = column.encode(column.filled(column.observed[:1]))
        self.cross = self.matrix.T @ self.matrix
        self.current: dict[str, Floats] = {}
        self._multinomials: dict[tuple[str, bytes], Multinomial] = {}
        self._opening, self._later = {}, {}
        for at, column in enumerate(self.incomplete):
            waiting = self.incomplete[at:]
            # A chain opens on the columns filled so far. Columns missing together are always
            # drawn that way, or each would just echo the other's last value.
            together = [c for c in waiting if np.array_equal(c.holes, column.holes)]
            self._opening[column.name] = self.positions_without({c.name for c in waiting})
            self._later[column.name] = self.positions_without({c.name for c in together})

    @property
    def needs_iterating(self) -> bool:
        """Whether later sweeps differ from the first: not if all holes are in the same rows."""
        return any(len(self._opening[name]) < len(later) for name, later in self._later.items())

    def positions_without(self, names: set[str]) -> Ints:
        """Positions in `matrix` of the intercept and of every column but these."""
        used = np.ones(self.matrix.shape[1], bool)
        for name in names & self.spans.keys():
            used[self.spans[name]] = False
        return np.flatnonzero(used)

    def run(self, iterations: int, rng: np.random.Generator) -> Iterator[dict[str, Floats]]:
        """Start afresh, and yield the holes' values after each sweep."""
        for iteration in range(iterations):
            predictors = self._later if iteration else self._opening
            for column in self.incomplete:
                block = self.matrix.take(column.holes, axis=0)
                seen_cross = self.cross - block.T @ block
                values = self._draw(column, predictors[column.name], block, seen_cross, rng)
                self._store(column, values, block, seen_cross)
            yield self.current

    def _draw(
        self, column: Column, used: Ints, block: Floats, cross: Floats, rng: np.random.Generator
    ) -> Floats:
        if column.levels is not None:
            predictors = self.matrix.take(column.seen, axis=0).take(used, axis=1)
            drawn = self.multinomial(column, used).draw(predictors, column.observed, rng)
            return pick_levels(log_chances(block[:, used], drawn), rng)
        target = self.spans[column.name].start
        regression = Regression(cross[used[:, None], used], len(self.matrix) - len(block))
        line = regression.draw(cross[target, used], cross[target, target], rng)
        means = block @ self.padded(line.coefficients, used)
        if self.methods[column.name] == "pmm":
            # As in R: donors are scored by the estimate, holes by the drawn coefficients.
            scores = (self.matrix @ self.padded(line.estimate, used))[column.seen]
            return column.values[column.seen[match(scores, means, rng)]]
        centre, scale = column.centre_and_scale
        return centre + scale * (means + line.sigma * rng.standard_normal(len(means)))

    def padded(self, coefficients: Floats, used: Ints) -> Floats:
        """Coefficients for all of `matrix`: multiplying by zero is faster than selecting."""
        padded = np.zeros(self.matrix.shape[1])
        padded[used] = coefficients
        return padded

    def multinomial(self, column: Column, used: Ints) -> Multinomial:
        key = column.name, used.tobytes()
        if key not in self._multinomials:
            self._multinomials[key] = Multinomial(column.level_count, len(used))
        return self._multinomials[key]

    def put(self, column: Column, values: Floats) -> None:
        """Give a column's holes new values."""
        block = self.matrix.take(column.holes, axis=0)
        self._store(column, values, block, self.cross - block.T @ block)

    def _store(self, column: Column, values: Floats, block: Floats, seen_cross: Floats) -> None:
        span, encoded = self.spans[column.name], column.encode(values)
        self.current[column.name] = values
        self.matrix[column.holes, span] = block[:, span] = encoded
        self.cross[span] = seen_cross[span] + encoded.T @ block
        self.cross[:, span] = self.cross[span].T
