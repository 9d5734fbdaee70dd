"""Data-generating designs on which the default `il.fit` should cover 95%."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit
from statsmodels.discrete.discrete_model import Logit
from statsmodels.regression.linear_model import OLS

import imputelab as il


class Design(NamedTuple):
    draw: Callable
    formula: str
    term: str
    truth: float
    model: type = OLS

    def experiment(self, rng, m=5):
        result = il.fit(self.formula, self.draw(rng), self.model, m=m, seed=rng)
        return {"il.fit": result.summary().loc[self.term, ["estimate", "ci_low", "ci_high"]]}


def table(rng, chances, **columns):
    """The columns as a table, each one named in `chances` hidden with that chance."""
    data = pd.DataFrame(columns)
    for name, chance in chances.items():
        data[name] = data[name].mask(rng.random(len(data)) < chance)
    return data


def coin(rng, chance, n):
    return (rng.random(n) < chance).astype(float)


def section_8_4(rng):
    return il.example_data(seed=rng, slope=1.5)[1]


def two_predictors(rng):
    x, e, f = rng.normal(size=(3, 300))
    z = 0.5 * x + e
    y = x + z + f
    return table(rng, {"x": expit(0.8 * y - 0.8), "z": expit(-0.5 * y - 1.5)}, x=x, z=z, y=y)


def skewed_noise(rng):
    x = rng.normal(size=300)
    return table(rng, {"y": expit(x - 0.7)}, x=x, y=x + rng.exponential(size=300) - 1)


def binary_predictor(rng):
    x, e = rng.normal(size=(2, 400))
    b = coin(rng, expit(x), 400)
    y = b + x + e
    return table(rng, {"b": expit(y - 1.5)}, x=x, b=b, y=y)


def three_groups(rng):
    group = rng.integers(3, size=400)
    y = np.array([0, 1, -0.5])[group] + rng.normal(size=400)
    return table(rng, {"g": expit(y - 1)}, g=np.array(list("abc"))[group], y=y)


def logistic(rng):
    x, e = rng.normal(size=(2, 400))
    z = 0.4 * x + e
    y = coin(rng, expit(0.8 * x - 0.5 * z), 400)
    return table(rng, {"x": expit(y + z - 1.2)}, x=x, z=z, y=y)


def helper_column(rng):
    x, e, f = rng.normal(size=(3, 400))
    w = x + e
    return table(rng, {"x": expit(w - 0.8)}, x=x, w=w, y=x + w + f)


def thirty_rows(rng):
    x, e = rng.normal(size=(2, 30))
    return table(rng, {"y": 0.3}, x=x, y=x + e)


def interaction_outcome(rng):
    (x, e), g = rng.normal(size=(2, 400)), coin(rng, 0.5, 400)
    return table(rng, {"y": 0.4}, x=x, g=g, y=x + g + x * g + e)


def interaction_predictor(rng):
    g = coin(rng, 0.5, 400)
    x = 0.5 * g + rng.normal(size=400)
    y = x + g + x * g + rng.normal(size=400)
    return table(rng, {"x": expit(0.5 * y - 1.2)}, x=x, g=g, y=y)


def square(rng, at_random=False):
    x, e = rng.normal(size=(2, 400))
    y = x + 0.5 * x**2 + e
    return table(rng, {"x": 0.3 if at_random else expit(0.5 * y - 1.2)}, x=x, y=y)


def skewed(rng, x):
    y = x + rng.normal(size=len(x))
    return table(rng, {"x": expit(0.7 * y - 1.6)}, x=x, y=y)


STANDARD = {
    "section 8.4": Design(section_8_4, "y ~ x", "x", 1.5),
    "two incomplete predictors": Design(two_predictors, "y ~ x + z", "x", 1),
    "a mean, skewed noise": Design(skewed_noise, "y ~ 1", "Intercept", 0),
    "binary predictor": Design(binary_predictor, "y ~ b + x", "b", 1),
    "three groups": Design(three_groups, "y ~ g", "g[T.b]", 1),
    "logistic": Design(logistic, "y ~ x + z", "x", 0.8, Logit),
    "column outside the formula": Design(helper_column, "y ~ x", "x", 2),
    "30 rows": Design(thirty_rows, "y ~ x", "x", 1),
    "interaction, holes in y": Design(interaction_outcome, "y ~ x * g", "x:g", 1),
    "interaction, holes in x": Design(interaction_predictor, "y ~ x * g", "x:g", 1),
    "square, MCAR": Design(lambda rng: square(rng, True), "y ~ x + I(x**2)", "I(x ** 2)", 0.5),
    "square, MAR": Design(square, "y ~ x + I(x**2)", "I(x ** 2)", 0.5),
    "gamma predictor": Design(lambda rng: skewed(rng, rng.gamma(1.5, size=400)), "y ~ x", "x", 1),
    "lognormal predictor": Design(
        lambda rng: skewed(rng, rng.lognormal(0, 0.8, 400)), "y ~ x", "x", 1
    ),
}
