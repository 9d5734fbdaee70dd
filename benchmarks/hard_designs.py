"""Designs that defeat plain chained equations. They guided the making of the sampler."""

from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
from designs import coin
from scipy import stats
from study import by, design, table

N, MCAR = 400, 0.35
ROBUST = (sm.OLS, "HC3")
AFFAIRS = sm.datasets.fair.load_pandas().data
CUTS = [-1.5, -0.9, -0.4, 0.5]


def normals(rng, count, n=N):
    return rng.normal(size=(count, n))


def share_of_zeros(rng):
    return table(rng, {"affairs": 0.3}, **AFFAIRS.sample(N, replace=True, random_state=rng))


def rating(rng):
    a, e = normals(rng, 2)
    return table(rng, {"y": MCAR}, a=a, y=1.0 + np.digitize(0.6 * a + 0.8 * e, CUTS))


def lognormal_outcome(rng, hidden):
    x, e = normals(rng, 2)
    chances = {"y": by(x)} if hidden == "y" else {"x": MCAR}
    return table(rng, chances, x=x, y=np.exp(0.6 * x + 0.6 * e))


def count_mean(rng):
    a = rng.normal(size=N)
    return table(rng, {"y": by(a)}, a=a, y=rng.poisson(np.exp(0.7 * a)))


def curve_without_donors(rng):
    x, e = normals(rng, 2)
    y = 1.5 * x + 0.5 * (x**2 - 1) + 0.7 * e
    return table(rng, {"y": stats.logistic.cdf(1.6 * x - 0.7)}, x=x, y=y)


def heap_of_zeros(rng):
    x = coin(rng, 0.4, N) * rng.gamma(2, 5, N)
    return table(rng, {"x": MCAR}, x=x, y=(x > 0) + 0.03 * x + rng.normal(size=N))


def follows_product(rng):
    (a, e, f), g = normals(rng, 3), coin(rng, 0.5, N)
    x = 1.5 * a * g + 0.7 * f
    return table(rng, {"x": MCAR}, x=x, a=a, g=g, y=0.5 * x + a + g + 0.5 * a * g + e)


def follows_square(rng):
    a, e, f = normals(rng, 3)
    x = 0.7 * a**2 + 0.7 * f
    return table(rng, {"x": MCAR}, x=x, a=a, y=0.5 * x + a + 0.3 * a**2 + e)


def follows_outside_curve(rng):
    a, e, f = normals(rng, 3)
    x = a**2 + 0.5 * f
    return table(rng, {"x": by(a)}, x=x, a=a, y=0.5 * x + a + e)


def paired_identifier(rng):
    x, e = normals(rng, 2)
    return table(rng, {"x": MCAR}, x=x, y=x + e, household=[f"h{k // 2}" for k in range(N)])


def unrelated_text(rng, dates):
    x, rows = rng.lognormal(size=600), range(600)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(365, size=600), "D")
    notes = np.where(rng.random(600) < 0.75, "nothing to add", [f"remark {k}" for k in rows])
    text = days.strftime("%d-%b-%Y") if dates else notes
    return table(rng, {"x": MCAR}, x=x, y=x + rng.normal(size=600), text=text)


def noise_columns(rng):
    x, e, *noise = normals(rng, 82)
    return table(rng, {"x": MCAR}, x=x, y=x + e, **{f"n{k}": v for k, v in enumerate(noise)})


def skewed_helper(rng):
    x, e, f = normals(rng, 3)
    return table(rng, {"y": by(x)}, x=x, y=x + e, w=np.exp(0.7 * (x + e) + 0.4 * f))


def wild_helper_value(rng):
    x, e, f = normals(rng, 3)
    w, chance = x + e + f, np.full(N, MCAR)
    w[0], chance[0] = 999, 1
    return table(rng, {"y": chance}, x=x, y=x + e, w=w)


def proxy_and_square(rng):
    x, e, f = normals(rng, 3)
    y = x + 0.5 * x**2 + e
    return table(rng, {"x": MCAR}, x=x, y=y, y2=y + 0.5 * f)


def other_units(rng):
    x, a, e = normals(rng, 3)
    hidden = coin(rng, MCAR, N)
    return table(rng, {"x": hidden, "x10": hidden}, x=x, x10=x / 10, a=a, y=x + a + x * a + e)


def unequal_noise(rng):
    x, e = normals(rng, 2)
    y = x + np.exp(0.5 * x) * e
    return table(rng, {"x": by(y)}, x=x, y=y)


def root_of_count(rng):
    x = rng.normal(size=N)
    return table(rng, {"y": 0.5}, x=x, y=rng.poisson(np.exp(0.8 * x - 0.3)))


def slope_of_root():
    counts = np.arange(400)

    def moment(x):
        return x * np.sqrt(counts) @ stats.poisson.pmf(counts, np.exp(0.8 * x - 0.3))

    return stats.norm.expect(moment, lb=-7, ub=7)


def count_outcome(rng):
    x, a = normals(rng, 2)
    y = rng.poisson(np.exp(0.5 + 0.5 * x + 0.3 * a))
    return table(rng, {"x": by(y)}, x=x, a=a, y=y)


def slow_chains(rng):
    (x, e, f), turn = normals(rng, 3), rng.random(N)
    a = 0.95 * x + (1 - 0.95**2) ** 0.5 * f
    return table(rng, {"x": turn < 0.45, "a": turn > 0.55}, x=x, a=a, y=x + e)


def lognormal_noise(rng):
    x, noise = rng.normal(size=N), stats.lognorm(1)
    y = x + (noise.rvs(N, random_state=rng) - noise.mean()) / noise.std()
    return table(rng, {"x": by(stats.rankdata(y))}, x=x, y=y)


def far_extrapolation(rng):
    x = rng.lognormal(0, 0.8, N)
    y = x + rng.normal(size=N)
    return table(rng, {"x": by(stats.rankdata(y), 1)}, x=x, y=y)


def steep_dropout(rng):
    visits = 3 * rng.normal(size=N) + 0.3 * np.arange(4)[:, None] + normals(rng, 4)
    leaves = rng.random((3, N)) < stats.logistic.cdf(1.5 * visits[:3] / 10**0.5 - 0.8)
    gone = dict(zip(["v1", "v2", "v3"], np.maximum.accumulate(leaves)))
    return table(rng, gone, **{f"v{k}": visit for k, visit in enumerate(visits)})


def near_copy(rng):
    x, e, f = normals(rng, 3)
    return table(rng, {"y": by(x, 1), "y2": by(x, 1)}, x=x, y=x + e, y2=x + e + 0.1 * f)


def body_mass(rng):
    a, e, f = normals(rng, 3)
    height, bmi = 1.7 + 0.09 * a, 27 * np.exp(0.17 * f)
    y = 0.8 * bmi + 10 * e
    no_weight, no_height = coin(rng, by(y), N), coin(rng, MCAR, N)
    chances = {"weight": no_weight, "height": no_height, "bmi": no_weight + no_height}
    return table(rng, chances, height=height, weight=bmi * height**2, bmi=bmi, y=y)


def change_score(rng):
    before, x, e = normals(rng, 3)
    after = 0.6 * before + 0.5 * x + e
    no_after, no_before = coin(rng, by(before), N), coin(rng, MCAR, N)
    chances = {"after": no_after, "before": no_before, "change": no_after + no_before}
    return table(rng, chances, x=x, before=before, after=after, change=after - before)


def polarised_rating(rng):
    a, e = normals(rng, 2)
    y = 1 + np.digitize(0.5 * a + np.exp(0.3 * a) * e, [-1, -0.3, 0.3, 1])
    return table(rng, {"y": by(a)}, a=a, y=y)


def large_counts(rng):
    x, z = rng.gamma(4, 0.5, N), rng.normal(size=N)
    y = rng.poisson(np.exp(3 + 0.2 * x + 0.1 * z))
    return table(rng, {"x": by(y), "y": 0.1}, x=x, z=z, y=y)


TOP_RATING = stats.norm.expect(
    lambda a: stats.norm.cdf((0.5 * a - 1) / np.exp(0.3 * a)), lb=-8, ub=8
)
LINE = ("y ~ x", "x", 1)
HARD = {
    "share of zeros": design(
        share_of_zeros, "I(affairs > 0) ~ 1", "Intercept", (AFFAIRS["affairs"] > 0).mean()
    ),
    "rating": design(rating, "I(y >= 4) ~ 1", "Intercept", stats.norm.sf(CUTS[2])),
    "skewed mean": design(
        partial(lognormal_outcome, hidden="y"), "y ~ 1", "Intercept", np.exp(0.36)
    ),
    "count's mean": design(count_mean, "y ~ 1", "Intercept", np.exp(0.245)),
    "curve where there are no donors": design(curve_without_donors, "y ~ 1", "Intercept", 0),
    "heap of zeros": design(heap_of_zeros, "y ~ I(x > 0) + x", "I(x > 0)[T.True]", 1),
    "x follows the formula's product": design(follows_product, "y ~ x + a * g", "a:g", 0.5),
    "x follows the formula's square": design(follows_square, "y ~ x + a + I(a**2)", "x", 0.5),
    "x follows a curve outside it": design(follows_outside_curve, "y ~ x + a", "a", 1),
    "unrelated identifier": design(paired_identifier, *LINE),
    "unrelated notes": design(partial(unrelated_text, dates=False), *LINE),
    "unrelated dates": design(partial(unrelated_text, dates=True), *LINE),
    "80 columns of noise": design(noise_columns, *LINE),
    "skewed helper column": design(skewed_helper, *LINE),
    "999 in a helper column": design(wild_helper_value, *LINE),
    "square, with a proxy for y": design(proxy_and_square, "y ~ x + I(x**2)", "I(x ** 2)", 0.5),
    "x again in other units": design(other_units, "y ~ x * a", "x:a", 1),
    "skewed outcome": design(
        partial(lognormal_outcome, hidden="x"), "y ~ x", "x", 0.6 * np.exp(0.36), *ROBUST
    ),
    "unequal noise": design(unequal_noise, *LINE, *ROBUST),
    "root of a count": design(root_of_count, "np.sqrt(y) ~ x", "x", slope_of_root(), *ROBUST),
    "count outcome": design(count_outcome, "y ~ x + a", "x", 0.5, sm.Poisson),
    "slow chains": design(slow_chains, "y ~ x + a", "x", 1),
    "lognormal noise": design(lognormal_noise, *LINE),
    "far extrapolation": design(far_extrapolation, *LINE),
    "steep dropout": design(steep_dropout, "v3 ~ 1", "Intercept", 0.9),
    "incomplete near copy of y": design(near_copy, *LINE),
    "BMI beside height and weight": design(body_mass, "y ~ bmi", "bmi", 0.8),
    "change beside before and after": design(change_score, "change ~ x", "x", 0.5),
    "a rating with unequal noise": design(
        polarised_rating, "I(y == 5) ~ 1", "Intercept", TOP_RATING
    ),
    "large counts, skewed predictor": design(large_counts, "y ~ x + z", "x", 0.2, sm.Poisson),
}
