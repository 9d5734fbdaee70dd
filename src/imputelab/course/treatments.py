"""The chapter's treatments of a table of x and y, on arrays, quick enough to repeat often."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special

from .. import impute
from ..arrays import Floats

type Table = pd.DataFrame | Mapping[str, Floats]
type Interval = tuple[float, float, float]
M = 5
DONORS = 5
METHODS = [
    "deletion",
    "mean imputation",
    "regression imputation",
    "stochastic regression",
    "matching",
    "normal draws",
]
IN_HELPER = frozendict({"matching": "pmm", "normal draws": "normal"})


class Treated:
    """The completed tables of one treatment: x and y, each with one row per table."""

    def __init__(self, x: Floats, y: Floats) -> None:
        self.x, self.y = np.atleast_2d(x, y)
        if self.x.shape != self.y.shape:
            self.x, self.y = np.broadcast_arrays(self.x, self.y)
        self.rows = self.x.shape[1]

    @cached_property
    def moments(self) -> tuple[Floats, Floats, Floats, Floats, Floats]:
        """Each table's means of x and y, and its centred sums of x², xy and y²."""
        x_mean = self.x.sum(axis=1) / self.rows
        y_mean = self.y.sum(axis=1) / self.rows
        x = self.x - x_mean[:, None]
        y = self.y - y_mean[:, None]
        return x_mean, y_mean, np.vecdot(x, x), np.vecdot(x, y), np.vecdot(y, y)

    @property
    def line(self) -> tuple[Floats, Floats, Floats]:
        """Each table's least-squares intercept, slope and residual variance, for y on x."""
        x_mean, y_mean, xx, xy, yy = self.moments
        slope = xy / xx
        return y_mean - slope * x_mean, slope, (yy - slope * xy) / (self.rows - 2)

    @property
    def slope(self) -> Interval:
        """The slope of y on x, and its 95% interval."""
        _, slope, noise = self.line
        return pooled_interval(slope, noise / self.moments[2], self.rows - 2)

    @property
    def mean(self) -> Interval:
        """The mean of y, and its 95% interval."""
        _, y_mean, _, _, yy = self.moments
        return pooled_interval(y_mean, yy / (self.rows * (self.rows - 1)), self.rows - 1)


def pooled_interval(estimates: Floats, variances: Floats, df: float) -> Interval:
    """Rubin's rules on bare numbers: a labelled result would cost more than the draws do."""
    m = len(estimates)
    each = estimates.tolist()
    estimate = sum(each) / m
    total = sum(variances.tolist()) / m
    if m > 1:
        added = (1 + 1 / m) * sum((one - estimate) ** 2 for one in each) / (m - 1)
        total += added
        share = added / total
        df = 1 / (share**2 / (m - 1) + (df + 3) / ((1 - share) * df * (df + 1)))
    reach = special.stdtrit(df, 0.975) * total**0.5
    return estimate, estimate - reach, estimate + reach


class _Holed:
    """Columns x and y with holes in just one, the `target`. The other is `known`."""

    def __init__(self, observed: Table) -> None:
        columns = {name: np.asarray(observed[name], float) for name in ("x", "y")}
        self.name, other = ("x", "y") if np.isnan(columns["x"]).any() else ("y", "x")
        self.target = columns[self.name]
        self.known = columns[other]
        if np.isnan(self.known).any():
            raise ValueError("These treatments take holes in x or in y, not in both.")
        self.holes = np.isnan(self.target)
        self.known_at_holes = self.known[self.holes]
        # The imputation model: the target on the known column, in the complete cases.
        self.model = Treated(self.known[~self.holes], self.target[~self.holes])
        self.line = self.model.line

    def treat(self, method: str, rng: np.random.Generator) -> Treated:
        if method not in METHODS:
            raise ValueError(f"No method {method!r}. Choose from {METHODS}.")
        if method == "deletion" or not len(self.known_at_holes):
            return self._as_x_and_y(self.model.y, self.model.x)
        if method == "mean imputation":
            return self.filled(self.model.moments[1][None])
        if method == "matching":
            return self.filled(self._matches(rng))
        if method == "normal draws":
            predicted, sigma = self._drawn_lines(rng)
            return self.filled(predicted + sigma * rng.standard_normal(predicted.shape))
        intercept, slope, noise = self.line
        predicted = (intercept + slope * self.known_at_holes)[None]
        if method == "stochastic regression":
            predicted += noise**0.5 * rng.standard_normal(predicted.shape)
        return self.filled(predicted)

    def filled(self, draws: Floats) -> Treated:
        tables = self.target[None].repeat(len(draws), axis=0)
        tables[:, self.holes] = draws
        return self._as_x_and_y(tables, self.known[None].repeat(len(draws), axis=0))

    def _as_x_and_y(self, target: Floats, known: Floats) -> Treated:
        return Treated(target, known) if self.name == "x" else Treated(known, target)

    def _drawn_lines(self, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """M plausible lines' predictions for the holes, and each line's noise level."""
        centre, height, spread, _, _ = self.model.moments
        _, slope, noise = self.line
        rows = self.model.rows
        sigma = np.sqrt(noise * (rows - 2) / rng.chisquare(rows - 2, (M, 1)))
        # A line's height at the centre of the data is independent of its slope.
        lift, tilt = sigma * rng.standard_normal((2, M, 1))
        slopes = slope + tilt / spread**0.5
        return height + lift / rows**0.5 + slopes * (self.known_at_holes - centre), sigma

    def _matches(self, rng: np.random.Generator) -> Floats:
        """R's matching: donors are scored by the fitted line, and holes by a drawn one."""
        intercept, slope, _ = self.line
        scores = intercept + slope * self.model.x[0]
        order = scores.argsort()
        # The nearest donors are a window of the sorted scores, which slides on at these midpoints.
        midpoints = (scores[order[:-DONORS]] + scores[order[DONORS:]]) / 2
        first = midpoints.searchsorted(self._drawn_lines(rng)[0])
        return self.model.y[0][order[first + rng.integers(DONORS, size=first.shape)]]


def treat(observed: pd.DataFrame, method: str, rng: np.random.Generator) -> Treated:
    """Apply one of `METHODS` to columns x and y with holes in just one.

    Matching and normal draws come from `impute`.
    """
    holed = _Holed(observed)
    if method in IN_HELPER and holed.holes.any():
        tables = impute(observed, M, method=IN_HELPER[method], seed=rng)
        return holed.filled(tables.draws[holed.name])
    return holed.treat(method, rng)


def treat_all(observed: Table, rng: np.random.Generator) -> dict[str, Treated]:
    """Every one of `METHODS`, for simulations that repeat them thousands of times.

    The draws have the distribution of `treat`'s, but skip `impute`'s work on a general table.
    """
    holed = _Holed(observed)
    return {method: holed.treat(method, rng) for method in METHODS}
