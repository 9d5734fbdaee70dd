"""A shifted power transform that makes a skewed column normal, and draws of its shape."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from .arrays import Floats
from .slicing import slice_draw

POWERS = (0.0, 0.6)


class Shape(NamedTuple):
    """Box and Cox's (1964) transform of a standardised column, with its origin free.

    `bend` is the curvature at the mean: 0 leaves the column alone, and its sign is the skew's.
    `power` sets the tail: 0 suits a lognormal column, about 1/3 a gamma one. As the origin is
    free, the column's units and zero point do not matter.
    """

    bend: float = 0.0
    power: float = 0.3

    @property
    def rate(self) -> float:
        """The origin lies at -1 / rate."""
        return self.bend / (1 - self.power)

    def straighten(self, x: Floats) -> Floats:
        return self.from_logs(np.log1p(self.rate * x)) if self.bend else x

    def from_logs(self, logs: Floats) -> Floats:
        return np.expm1(self.power * logs) / (self.power * self.rate)

    def restore(self, straight: Floats) -> Floats:
        if not self.bend:
            return straight
        scaled = special.inv_boxcox1p(self.rate * straight, self.power)
        # A value that rounds onto the origin could not be straightened again.
        return np.where(scaled > 1e-6 - 1, scaled / self.rate, np.nan)


def allowed_rates(observed: Floats) -> tuple[float, float]:
    """The rates that keep the origin outside the standardised observed values."""
    # Many values tied at one end, such as zeros, would pull the origin onto themselves.
    low, high = (
        end + side * 4 * (np.count_nonzero(observed == end) - 1) / len(observed)
        for end, side in [(observed.min(), -1), (observed.max(), 1)]
    )
    return -1 / high, -1 / low


def draw_shape(
    x: Floats,
    rates: tuple[float, float],
    unexplained: Callable[[Floats], float],
    df: int,
    shape: Shape,
    rng: np.random.Generator,
) -> Shape:
    """Draw the bend, then the power, with the regression's coefficients integrated out.

    `unexplained` gives the residual squares of a transformed `x`, on `df` degrees of freedom.
    """

    def log_posterior(trial: Shape) -> Floats:
        if not rates[0] < trial.rate < rates[1]:
            return np.array([-np.inf])
        logs = np.log1p(trial.rate * x)
        log_stretch = (trial.power - 1) * logs.sum() / len(x)  # the Jacobian, per row
        residual = unexplained(trial.from_logs(logs) if trial.bend else x)
        return np.array([df * (log_stretch - np.log(residual) / 2)])

    bend = slice_draw(
        lambda bends, _: log_posterior(Shape(bends[0], shape.power)),
        np.array([shape.bend]),
        ((1 - shape.power) * rates[0], (1 - shape.power) * rates[1]),
        rng,
    )[0]
    power = slice_draw(
        lambda powers, _: log_posterior(Shape(bend, powers[0])),
        np.array([shape.power]),
        POWERS,
        rng,
    )[0]
    return Shape(bend, power)
