"""The sampler's model of each predictor given the other predictors, allowing for skew."""

import numpy as np

from .arrays import Floats, Ints
from .chains import Chain
from .columns import Column
from .draws import Regression, log_chances, pick_levels
from .skew import Shape, allowed_rates, draw_shape
from .slicing import LogDensity, slice_draw

FURTHEST = 10.0  # residual standard deviations that a draw may lie from its prediction


class PredictorModels:
    """Draws a predictor's holes from its own model, weighted by the outcome's likelihood.

    Each incomplete numeric column is taken to be normal once straightened, by a shape that is drawn
    like any other parameter. It also predicts the others in that form: otherwise two skewed
    columns, missing in one row, would drive each other to infinity.
    """

    def __init__(self, chain: Chain, outcome: str) -> None:
        self.chain, self.outcome = chain, outcome
        self.matrix, self.cross = chain.matrix.copy(), chain.cross.copy()
        self.shapes = {column.name: Shape() for column in chain.incomplete}
        self.rates = {
            column.name: allowed_rates(column.encode(column.observed))
            for column in chain.incomplete
            if column.levels is None
        }

    def follow(self, column: Column) -> None:
        """Take over the values that the chain now has for this column."""
        span = self.chain.spans[column.name]
        self.matrix[:, span] = self.shapes[column.name].straighten(self.chain.matrix[:, span])
        self.cross[span] = self.matrix[:, span].T @ self.matrix
        self.cross[:, span] = self.cross[span].T

    def draw(self, column: Column, fits_outcome: LogDensity, rng: np.random.Generator) -> Floats:
        used = self.chain.positions_without({column.name, self.outcome})
        if column.levels is None:
            return self._draw_numbers(column, used, fits_outcome, rng)
        predictors = self.matrix.take(used, axis=1)
        codes = column.filled(self.chain.current[column.name])
        drawn = self.chain.multinomial(column, used).draw(predictors, codes, rng)
        weights = log_chances(predictors[column.holes], drawn)
        every_hole = np.arange(column.holes.size)
        for level, weight in enumerate(weights):
            weight += fits_outcome(np.full(len(every_hole), float(level)), every_hole)
        return pick_levels(np.fmax(weights, -np.inf), rng)

    def _draw_numbers(
        self, column: Column, used: Ints, fits_outcome: LogDensity, rng: np.random.Generator
    ) -> Floats:
        x = self.chain.matrix[:, self.chain.spans[column.name].start].copy()
        regression = Regression(self.cross[used[:, None], used], len(x))

        def unexplained(target: Floats) -> float:
            return regression.split((target @ self.matrix)[used], target @ target)[1]

        shape = draw_shape(
            x, self.rates[column.name], unexplained, regression.df, self.shapes[column.name], rng
        )
        self.shapes[column.name], straight = shape, shape.straighten(x)
        line = regression.draw((straight @ self.matrix)[used], straight @ straight, rng)
        means = self.matrix[column.holes] @ self.chain.padded(line.coefficients, used)
        centre, scale = column.centre_and_scale

        def value_at(z: Floats, which: Ints) -> Floats:
            return centre + scale * shape.restore(means[which] + line.sigma * z)

        def log_density(z: Floats, which: Ints) -> Floats:
            values = value_at(z, which)
            return fits_outcome(values, which) - z * z / 2 + 0 * values  # NaN stays NaN

        z = slice_draw(
            log_density,
            (straight[column.holes] - means) / line.sigma,
            (-FURTHEST, FURTHEST),
            rng,
        )
        values = value_at(z, np.arange(len(z)))
        return np.where(np.isfinite(values), values, self.chain.current[column.name])
