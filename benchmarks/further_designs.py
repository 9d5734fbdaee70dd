"""More simulated designs: other families, and columns of other shapes."""

from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
from designs import coin
from hard_designs import ROBUST, N, normals
from scipy.special import expit, ndtr
from study import Design, Target, by, design, table


def heavy_tails(rng):
    x = rng.normal(size=N)
    y = x + rng.standard_t(4, N)
    return table(rng, {"x": by(y)}, x=x, y=y)


def two_humps(rng):
    x = 3 * coin(rng, 0.4, N) + 0.7 * rng.normal(size=N)
    y = 0.5 * x + rng.normal(size=N)
    return table(rng, {"x": by(y)}, x=x, y=y)


def capped_score(rng):
    a, e = normals(rng, 2)
    return table(rng, {"y": by(a)}, a=a, y=(85 + 9 * a + 12 * e).round().clip(max=100))


def rounded_hours(rng):
    z, e, f = normals(rng, 3)
    hours = np.where(rng.random(N) < 0.35, 40, (5 * (7 + z + 2 * e).round()).clip(5))
    return table(rng, {"hours": by(z), "y": 0.15}, hours=hours, z=z, y=0.1 * hours + z + f)


def ordered_levels(rng):
    z, e, f = normals(rng, 3)
    grade = np.digitize(0.5 * z + e, [-1, 0, 1])
    y = np.array([0, 0.2, 0.9, 1.0])[grade] + 0.5 * z + f
    labels = pd.Categorical.from_codes(grade, list("abcd"), ordered=True)
    return table(rng, {"grade": by(y)}, grade=labels, z=z, y=y)


def probit(rng):
    z, e = normals(rng, 2)
    x = np.exp(0.3 * z + 0.4 * e)
    y = coin(rng, ndtr(0.8 * x - 0.5 * z - 1), N)
    return table(rng, {"x": expit(y - 1.2), "y": 0.1}, x=x, z=z, y=y)


def overdispersed(rng):
    x, z = normals(rng, 2)
    y = rng.poisson(np.exp(1 + 0.4 * x + 0.3 * z) * rng.gamma(2, 0.5, N))
    return table(rng, {"x": by(z), "y": 0.15}, x=x, z=z, y=y)


def costs(rng):
    age, treated = rng.uniform(-1, 1, N), coin(rng, 0.5, N)
    cost = rng.gamma(2, 500 * np.exp(0.5 * age + 0.3 * treated)).round()
    return table(rng, {"cost": by(age), "treated": 0.2}, age=age, treated=treated, cost=cost)


def questionnaire(rng):
    trait, *noise = normals(rng, 7)
    items = {f"q{k}": (3 + trait + e).round().clip(1, 5) for k, e in enumerate(noise)}
    return table(rng, {name: by(items["q0"], -1.5) for name in list(items)[1:]}, **items)


def sixty_rows(rng):
    x, z, e = normals(rng, 3, 60)
    y = x + 0.5 * z + e
    return table(rng, {"x": by(y, -1.2), "z": 0.15}, x=x, z=z, y=y)


def proportion(rng):
    x, (z, e) = rng.beta(0.6, 0.6, N).round(2), normals(rng, 2)
    y = 2 * x + 0.5 * z + e
    return table(rng, {"x": by(y), "z": 0.15}, x=x, z=z, y=y)


def text_confounder(rng):
    region = rng.choice(4, N, p=[0.4, 0.3, 0.2, 0.1])
    treated = coin(rng, expit(0.7 * region - 0.7), N)
    y = coin(rng, expit(0.6 * treated + np.array([-1, -0.5, 0.3, 0])[region]), N)
    names = np.array(["north", "east", "south", "west"])[region]
    return table(rng, {"region": expit(y + treated - 1.7)}, region=names, treated=treated, y=y)


def skewed_both(rng):
    z, e, f = normals(rng, 3)
    x = np.exp(0.3 * z + 0.4 * e)
    y = np.exp(1 + 0.6 * np.log(x) + 0.2 * z + 0.3 * f)
    return table(rng, {"x": by(z), "y": by(-z, -1.2)}, x=x, z=z, y=y)


def rating_as_predictor(rng):
    z, e, f = normals(rng, 3)
    x = 1 + np.digitize(0.6 * z + e, [-1.8, -1.2, -0.6, 0, 0.3, 1.4])
    y = 0.3 * x + 0.5 * z + 0.1 * x * z + f
    return table(rng, {"x": by(y), "y": 0.1}, x=x, z=z, y=y)


GAMMA = partial(sm.GLM, family=sm.families.Gamma(sm.families.links.Log()))
FURTHER = {
    "heavy-tailed noise": design(heavy_tails, "y ~ x", "x", 1),
    "a predictor with two humps": design(two_humps, "y ~ x", "x", 0.5),
    "a score capped at 100": design(capped_score, "I(y == 100) ~ 1", "Intercept", ndtr(-14.5 / 15)),
    "hours heaped at 40": design(rounded_hours, "y ~ hours + z", "hours", 0.1),
    "ordered levels": design(ordered_levels, "y ~ grade + z", "grade[T.c]", 0.9),
    "probit, skewed predictor": design(probit, "y ~ x + z", "x", 0.8, sm.Probit),
    "negative binomial": design(overdispersed, "y ~ x + z", "x", 0.4, sm.NegativeBinomial),
    "costs, gamma GLM": design(costs, "cost ~ age + treated", "treated", 0.3, GAMMA),
    "six ratings, no formula": Design(
        questionnaire, [Target("q1 ~ 1", "Intercept", 3, *ROBUST)], None
    ),
    "60 rows, two incomplete predictors": design(sixty_rows, "y ~ x + z", "x", 1),
    "a U-shaped proportion": design(proportion, "y ~ x + z", "x", 2),
    "logistic, text confounder": design(
        text_confounder, "y ~ treated + region", "treated", 0.6, sm.Logit
    ),
    "logs on both sides": design(skewed_both, "np.log(y) ~ np.log(x) + z", "np.log(x)", 0.6),
    "a rating in an interaction": design(rating_as_predictor, "y ~ x * z", "x:z", 0.1),
}
