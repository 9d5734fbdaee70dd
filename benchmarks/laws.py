"""The first two laws of the default draws, on generated tables of many shapes and sizes.

1. With holes in the outcome alone, they are about as accurate as deletion.
2. Where normal draws are right, they are about as accurate as those.
"""

import warnings
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from study import by

import imputelab as il

M = 20
WILD_VALUES = 3
AGAINST_DELETION = 1.1
AGAINST_NORMAL = 1.15


def spoilt(z):
    """A few slipped decimal points."""
    values = 5 + z
    values[:WILD_VALUES] *= 10
    return values - 5


# Each turns standard normal values into a column of its shape.
SHAPES = frozendict(
    {
        "normal": lambda z: z,
        "skewed": np.exp,
        "heavy-tailed": lambda z: stats.t.ppf(stats.norm.cdf(z), 3),
        "heaped": lambda z: np.where(abs(z) < 0.5, 0, z),
        "capped": lambda z: np.minimum(z, 0.7),
        "rounded": lambda z: np.round(1.5 * z),
        "spoilt": spoilt,
    }
)


class Case(NamedTuple):
    """y = x + noise, beside further predictors that do nothing. All are in the formula."""

    predictor: str
    noise: str
    rows: int
    columns: int
    hidden: str
    mechanism: str

    def __str__(self):
        return (
            f"{self.predictor} x, {self.noise} noise, {self.rows:,} × {self.columns}, "
            f"{self.hidden} {self.mechanism}"
        )

    def table(self, rng):
        z, e, *others = rng.normal(size=(self.columns, self.rows))
        x = SHAPES[self.predictor](z)
        data = pd.DataFrame({"x": x, "y": x + rng.permutation(SHAPES[self.noise](e))})
        data = data.assign(**{f"z{at}": column for at, column in enumerate(others)})
        driver = data["y" if self.hidden == "x" else "x"]
        chance = 0.3 if self.mechanism == "MCAR" else by(stats.rankdata(driver))
        data[self.hidden] = data[self.hidden].mask(rng.random(self.rows) < chance)
        return data


def slope(data):
    """Of x, by least squares on the complete rows."""
    rows = data.dropna()
    x = rows.drop(columns="y").assign(intercept=1.0)
    return np.linalg.lstsq(x, rows["y"])[0][0]


def imputed_slope(data, rng, method=None):
    formula = "y ~ " + " + ".join(data.columns.drop("y"))
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return il.fit(formula, data, m=M, method=method, seed=rng).summary().loc["x", "estimate"]


def error_ratio(case, samples, workers=-1):
    """The default's root mean squared error over its yardstick's, and that ratio's own error."""

    def experiment(rng):
        data = case.table(rng)
        yardstick = slope(data) if case.hidden == "y" else imputed_slope(data, rng, "normal")
        return {"default": [imputed_slope(data, rng)] * 3, "yardstick": [yardstick] * 3}

    runs = il.simulate(experiment, samples, seed=1, workers=workers)
    squares = (runs.pivot(index="sample", columns="method", values="estimate") - 1) ** 2
    shares = squares / squares.mean()
    ratio = np.sqrt(squares["default"].mean() / squares["yardstick"].mean())
    return ratio, ratio * (shares["default"] - shares["yardstick"]).sem() / 2


def by_turns():
    """Every shape of predictor with every shape of noise, taking the sizes in turn."""
    sizes = [(60, 2), (300, 5), (1000, 2), (5000, 3), (400, 40)]
    pairs = [(predictor, noise) for predictor in SHAPES for noise in SHAPES]
    for at, pair in enumerate(pairs):
        yield Case(*pair, *sizes[at % len(sizes)], "y", "MCAR" if at % 3 == 0 else "MAR")


normal_table = partial(Case, "normal", "normal")
LAW_1 = tuple(by_turns())
LAW_2 = tuple(
    normal_table(rows, columns, "x", mechanism)
    for rows, columns in [(60, 2), (60, 28), (300, 5), (400, 40), (5000, 3)]
    for mechanism in ("MCAR", "MAR")
)
