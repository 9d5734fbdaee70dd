"""A smooth density for a regression's noise, learned from its residuals."""

import numpy as np
from scipy import special

from ...arrays import Floats, Ints
from .curves import Ladders

SPREAD_STEPS = 4
MOST_TREND = 1.5  # in the log of the spread, for one standard deviation of the prediction
ROWS_IN_TAIL = 8  # beyond the outermost quantile
LEAST_TAIL = 0.005
LARGEST_TAIL = 0.25
QUANTILES = 7
SMALLEST_STEP = 0.02  # between quantiles, in mean absolute residuals: a tie must not be a spike
# The normal scores at which the density is tabulated. The far ones let a bad start find its way.
SCORES = (-1e3, -30.0, *(step / 4 for step in range(-24, 25)), 30.0, 1e3)


class NormalNoise:
    def __init__(self, residuals: Floats, weights: Floats) -> None:
        self.variance = np.average(residuals**2, axis=1, weights=weights)

    def log_density(self, y: Floats, predictions: Floats, chain: Ints) -> Floats:
        """Up to a constant."""
        return -((y - predictions) ** 2) / (2 * self.variance.take(chain))


class Noise:
    """The spread is a smooth function of the prediction. The shape joins a few quantiles."""

    def __init__(self, predictions: Floats, residuals: Floats, weights: Floats) -> None:
        """`weights` are a bootstrap's, which make the spread as uncertain as it should be."""
        chains = np.arange(len(predictions))[:, None]
        self.centre = predictions.mean(axis=1)
        distances = np.abs(predictions - self.centre[:, None])
        sizes = np.abs(residuals) + np.finfo(float).eps * np.abs(predictions).mean()
        # Predictions that vary by less than this are rounding.
        self.unit = 2 * distances.mean(axis=1) + 1e-9 * sizes.mean()
        height = self._height(predictions, chains)
        self.trend = _trend(height, sizes * weights)
        relative_spread = np.exp(self.trend[:, None] * height)
        flattened = sizes / relative_spread
        self.spread = np.average(flattened, axis=1, weights=weights)
        standardised = residuals / relative_spread / flattened.mean(axis=1, keepdims=True)
        noises, self.log_densities = _tabulate(standardised)
        self.noises = Ladders(noises)

    def _height(self, predictions: Floats, chain: Ints) -> Floats:
        """The prediction on a scale that is straight in the middle, and a log in the tails."""
        return np.arcsinh((predictions - self.centre.take(chain)) / self.unit.take(chain))

    def log_density(self, y: Floats, predictions: Floats, chain: Ints) -> Floats:
        """Up to a constant."""
        log_ratio = self.trend.take(chain) * self._height(predictions, chain)
        noise = (y - predictions) / (self.spread.take(chain) * np.exp(log_ratio))
        return self.noises.interpolate(noise, chain, self.log_densities) - log_ratio


def _trend(height: Floats, sizes: Floats) -> Floats:
    """The slope of the log of the mean size, by the scoring steps of a gamma regression."""
    height = height - height.mean(axis=1, keepdims=True)
    sd = height.std(axis=1) + 1e-3
    trend = np.zeros(len(height))
    for _ in range(SPREAD_STEPS):
        flattened = sizes * np.exp(-trend[:, None] * height)
        trend += np.vecdot(flattened, height) / flattened.sum(axis=1) / sd**2
        trend = trend.clip(-MOST_TREND / sd, MOST_TREND / sd)
    return trend


def _tabulate(standardised: Floats) -> tuple[Floats, Floats]:
    """Noise values and their log densities, if the noise is a broken line of a normal score."""
    rows = standardised.shape[1]
    reach = -special.ndtri(np.clip(ROWS_IN_TAIL / rows, LEAST_TAIL, LARGEST_TAIL))
    inner = np.linspace(-reach, reach, QUANTILES if rows > QUANTILES * ROWS_IN_TAIL else 3)
    extreme = -special.ndtri(0.5 / (rows + 2))
    knots = np.concatenate([[-extreme], inner, [extreme]])
    ranks = (special.ndtr(knots) * rows).astype(int)
    steps = np.diff(np.sort(standardised, axis=1)[:, ranks], axis=1)
    slopes = np.maximum(steps, SMALLEST_STEP) / np.diff(knots)
    # One extreme value can lengthen a tail, but is too little to shorten it.
    slopes[:, [0, -1]] = np.maximum(slopes[:, [0, -1]], slopes[:, [1, -2]])

    scores = np.array(SCORES)
    middles = (knots[1:] + knots[:-1]) / 2
    blend = np.array([np.interp(scores, middles, unit) for unit in np.eye(len(middles))])
    log_slopes = np.log(slopes) @ blend
    lengths = np.exp((log_slopes[:, 1:] + log_slopes[:, :-1]) / 2) * np.diff(scores)
    noises = np.hstack([np.zeros((len(lengths), 1)), lengths.cumsum(axis=1)])
    median = np.median(standardised, axis=1, keepdims=True)
    noises += median - noises[:, [len(scores) // 2]]
    return noises, -(scores**2) / 2 - log_slopes
