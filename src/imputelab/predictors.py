"""The sampler's model of each predictor given the other predictors, allowing for skew."""

import numpy as np

from .arrays import Floats, Ints
from .chains import Chain
from .columns import Column
from .draws import Regression, log_chances, pick_levels
from .skew import Shape, allowed_rates, draw_shape
from .slicing import LogDensity, slice_draw

FURTHEST = 10.0  # residual standard deviations that a draw may lie from its prediction
GRID = np.linspace(-FURTHEST, FURTHEST, 401)


def smoothed_log_density(residuals: Floats, rng: np.random.Generator) -> Floats:
    """A draw of the standardised residuals' log density on `GRID`, up to a constant.

    Assuming a normal one biases slopes when a column is flat, two-humped or heavy-tailed.
    """
    rows = len(residuals)
    weights = rng.exponential(size=rows)  # the Bayesian bootstrap: the shape is uncertain too
    weights /= weights.sum()
    width, z = 0.7 * rows**-0.2, residuals - weights @ residuals
    z *= np.sqrt((1 - width**2) / (weights @ z**2 + 1e-300))  # smoothing brings the variance to 1
    nearest = np.rint((z.clip(-FURTHEST, FURTHEST) + FURTHEST) / (GRID[1] - GRID[0]))
    counts = rows * np.bincount(nearest.astype(np.intp), weights, len(GRID))
    kernel = np.exp(-((GRID[np.abs(GRID) < 2.01] / width) ** 2) / 2) / width
    # Ten rows' worth of a normal density fills the gaps, and carries small samples.
    return np.log(np.convolve(counts, kernel, "same") + 10 * np.exp(-(GRID**2) / 2))


class PredictorModels:
    """Draws a predictor's holes from its own model, weighted by the outcome's likelihood.

    An incomplete numeric column is first straightened, by a shape that is drawn like any other
    parameter, and then regressed on the others. It also predicts them in that form: otherwise two
    skewed columns, missing in one row, would drive each other to infinity.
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
        residuals = straight - self.matrix @ self.chain.padded(line.estimate, used)
        log_prior = smoothed_log_density(residuals, rng)
        centre, scale = column.centre_and_scale

        def value_at(z: Floats, which: Ints) -> Floats:
            return centre + scale * shape.restore(means[which] + line.sigma * z)

        def log_density(z: Floats, which: Ints) -> Floats:
            values = value_at(z, which)
            return (
                fits_outcome(values, which) + np.interp(z, GRID, log_prior) + 0 * values
            )  # NaN stays NaN

        z = slice_draw(
            log_density,
            (straight[column.holes] - means) / line.sigma,
            (-FURTHEST, FURTHEST),
            rng,
        )
        values = value_at(z, np.arange(len(z)))
        return np.where(np.isfinite(values), values, self.chain.current[column.name])
