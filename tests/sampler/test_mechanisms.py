"""Each mechanism earns its place: a check passes with it, and fails when it is switched off."""

from importlib import import_module

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from study import by

import imputelab as il
from imputelab.sampler.numerics.noise import NormalNoise
from imputelab.sampler.numerics.slicing import slice_draw

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
MECHANISMS = {}


def switched_off_by(place, value):
    """Register a check. `place` is a module of the sampler and a name in it."""
    return lambda check: MECHANISMS.setdefault(check.__name__, (check, place, value))


def draws(hidden, m=20, formula=None, model=sm.OLS, **columns):
    """Hide some of the first column, and draw it."""
    data = pd.DataFrame(columns)
    name = data.columns[0]
    return il.impute(
        data.assign(**{name: data[name].mask(hidden)}), m, formula, model, seed=1
    ).draws[name]


def mcar(rng, rows, share=0.35):
    return rng.random(rows) < share


def mar(rng, values):
    return rng.random(len(values)) < by(stats.rankdata(values))


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


@switched_off_by("families.residuals:DONORS_PER_ROOT", 1000)
def near_donors(rng):
    x, e = rng.normal(size=(2, 2000))
    hidden = mcar(rng, 2000)
    spreads = draws(hidden, y=x + np.exp(x / 2) * e, x=x).std(axis=0)
    return np.corrcoef(np.log(spreads), x[hidden])[0, 1] > 0.7


@switched_off_by("families.residuals:_changes_along", lambda *_: True)
def every_row_a_donor(rng):
    x, e = rng.normal(size=(2, 300))
    spreads = draws(mcar(rng, 300), 1000, y=x + e, x=x).std(axis=0)
    return spreads.std() < 0.06


@switched_off_by("families.residuals:_misfit", lambda residuals, _: np.ones(len(residuals)))
def centred_pools(rng):
    x, e = rng.normal(size=(2, 1000))
    y, hidden = x + np.exp(x / 3) * e, mcar(rng, 1000)
    line = np.polyval(np.polyfit(x[~hidden], y[~hidden], 1), x[hidden])
    return rms(draws(hidden, 400, "y ~ x", y=y, x=x).mean(axis=0) - line) < 0.11


@switched_off_by("families.residuals:_misfit", lambda residuals, _: np.zeros(len(residuals)))
def misfit_kept(rng):
    x, e = rng.uniform(0, 20, 2000), rng.normal(size=2000)
    hidden, mean = mcar(rng, 2000), x + np.sin(2 * x)
    return rms(draws(hidden, y=mean + e / 3, x=x).mean(axis=0) - mean[hidden]) < 0.4


@switched_off_by("families.residuals:_restoring_factor", lambda *_: 1)
def restored_variance(rng):
    y = rng.normal(size=30)
    hidden = np.arange(30) < 22
    return draws(hidden, 3000, y=y).var(axis=1, ddof=1).mean() > 0.9 * y[~hidden].var(ddof=1)


@switched_off_by("families.means:_top_up", lambda *_: 0)
def never_less_doubt_than_normal_draws(rng):
    x, e = rng.normal(size=(2, 100))
    x[0], e[abs(x) > 1] = 20, 0
    return draws(np.arange(100) < 1, 1000, "y ~ x", y=x + e, x=x).std() > 1.5


@switched_off_by("families.residuals:NEAR_AN_END", 0)
def stretching_near_an_end(rng):
    x, e = rng.normal(size=(2, 600))
    y, hidden = np.exp(x / 2 + 1.2 * e), mcar(rng, 600)
    return np.mean(draws(hidden, y=y, x=x) <= y[~hidden].min()) < 0.08


@switched_off_by("families.residuals:SMALL_GAP", 0)
def heaps(rng):
    x, e = rng.normal(size=(2, 1000))
    y = np.where(rng.random(1000) < 0.4, 0, x + e)
    return np.mean(draws(mcar(rng, 1000), y=y, x=x) == 0) > 0.3


@switched_off_by("families.support:SHOULD_HAVE_PASSED", np.inf)
def closed_ends(rng):
    x, e = rng.normal(size=(2, 1000))
    y = -stats.norm.cdf(1.5 * x + e)
    return draws(mcar(rng, 1000), y=y, x=x).max() < 0


@switched_off_by("numerics.selection:MOST_CHOSEN", 0)
def curves(rng):
    x, z, e = rng.normal(size=(3, 600))
    hidden, mean = mcar(rng, 600), x**2 + z
    return rms(draws(hidden, y=mean + e, x=x, z=z).mean(axis=0) - mean[hidden]) < 0.5


@switched_off_by("predictors:price", lambda *_: -np.inf)
def doubt_about_curves(rng):
    gaps = []
    for _ in range(25):
        x, e = rng.normal(size=(2, 200))
        y, hidden = x + np.exp(x) * e, x > 1
        line = np.polyval(np.polyfit(x[~hidden], y[~hidden], 1), x[hidden])
        gaps.append(np.mean(draws(hidden, 40, "y ~ x", y=y, x=x) - line))
    return rms(gaps) < 0.3


@switched_off_by("predictors:LEAST_BEYOND_A_BEND", 0)
def rows_beyond_a_bend(rng):
    """Only one row is seen past the top corner, at 8.6, and it lies well off the line."""
    x = np.arange(101) / 10
    y = 10 * x + rng.normal(size=101) + 12 * (x == 8.7)
    return abs(draws(x > 8.7, y=y, x=x).mean() - y[88:].mean()) < 10


@switched_off_by("predictors:NEW_IF_OFFERED", 0)
def leaving_out_echoes(rng):
    """A pupil's number all but repeats the school's, and one school's pupils have none."""
    school = np.repeat(np.arange(40), 10)
    pupil = 10_000 * school + 7 * rng.integers(3, size=400)
    hidden = mcar(rng, 400) | (school == 20)
    pupil = np.where(school == 20, np.nan, pupil)
    return abs(draws(hidden, y=rng.normal(size=400), school=school, pupil=pupil)).max() < 6


@switched_off_by("numerics.least_squares:UNSEEN", 0)
def unseen_effects(rng):
    """Only a draw can give the rare level to a row in which y is known."""
    largest = 0
    for _ in range(10):
        x, e = rng.normal(size=(2, 200))
        hidden = mcar(rng, 200) | (np.arange(200) < 6)
        rare = np.where(mcar(rng, 200) & ~hidden, np.nan, np.arange(200) < 6)
        largest = max(largest, abs(draws(hidden, y=x + e, x=x, rare=rare)).max())
    return largest < 30


@switched_off_by("derived:MOST_MAGNIFIED", np.inf)
def only_weighty_members_are_solved_for(rng):
    """The total owes next to nothing to y, and the rows that lack y have a slip in it."""
    a, b, e = rng.normal(size=(3, 300))
    y, hidden = a + b + e / 20, np.arange(300) < 3
    total = (100 * (a + b) + 2 * y).round() + 40 * hidden
    return abs(draws(hidden, y=y, a=a, b=b, total=total) - y[hidden]).max() < 10


@switched_off_by("forms:WILD", np.inf)
def taming_wild_values(rng):
    x, e = rng.normal(size=(2, 300))
    hidden = mcar(rng, 300) | (np.arange(300) == 0)
    return draws(hidden, y=x + e, x=[999, *x[1:]]).max() < 15


@switched_off_by("forms:MARGIN", np.inf)
def taming_far_draws(rng):
    x, e, f = rng.normal(size=(3, 500))
    x[:3] = [8, 16, 32]
    data = pd.DataFrame({"x": x, "a": x + 2 * e, "b": (x + 2 * e) ** 2 + f})
    data.loc[:2, "a"] = data.loc[:9, "b"] = np.nan
    return il.impute(data, 5, seed=1).draws["b"].max() < 400


@switched_off_by("predictors:LEAST_ROWS", 20)
def keeping_every_main_effect(rng):
    x, e, *noise = rng.normal(size=(16, 150))
    data = pd.DataFrame(np.transpose(noise)).assign(x=np.where(mcar(rng, 150), np.nan, x), y=e)
    return "y" in il.impute(data, 2, seed=1).plan.reads("x")


@switched_off_by("run:weighted_predictors", lambda *_: frozenset())
def weights(rng):
    x, e = rng.normal(size=(2, 2000))
    y, hidden = x**2 + e / 2, mcar(rng, 2000)
    drawn = draws(hidden, 5, "y ~ x + I(x**2)", x=x, y=y)
    return rms(y[hidden] - drawn**2) < 0.6


@switched_off_by("outcome:Outcome.has_likelihood", lambda *_: True)
def no_weights_from_an_outcome_with_an_end(rng):
    x, e = rng.normal(size=(2, 4000))
    y = np.maximum(x + e - 0.5, 0) ** 2
    hidden = mar(rng, y)
    drawn = draws(hidden, 5, "y ~ x", x=x, y=y)
    is_zero = y[hidden] == 0
    return stats.ks_2samp(drawn[:, is_zero].ravel(), x[y == 0]).statistic < 0.04


@switched_off_by("families.ordered:powers_for", lambda _: (1,))
def powers(rng):
    x = rng.lognormal(0, 0.8, 300)
    y = x + rng.normal(size=300)
    data = pd.DataFrame({"x": np.where(mcar(rng, 300), np.nan, x), "y": y})
    scale = il.impute(data, 2, "y ~ x", seed=1).scales["x"]
    return np.corrcoef(np.log(scale.index), scale)[0, 1] > 0.999


@switched_off_by("families.ordered:Scale.bent", lambda scale, _: scale)
def bends_in_the_scale(rng):
    x = 5 * mcar(rng, 1000, 0.5) + 0.7 * rng.normal(size=1000)
    drawn = draws(mcar(rng, 1000), 5, "y ~ x", x=x, y=x / 5 + rng.normal(size=1000))
    return np.mean(abs(drawn - 2.5) < 0.7) < 0.1


@switched_off_by("families.ordered:MOST_SPREAD_PREDICTORS", 0)
def a_predictors_unequal_noise(rng):
    z, e, f = rng.normal(size=(3, 1000))
    x, hidden = np.exp(z / 2) * e, mcar(rng, 1000)
    spreads = draws(hidden, 20, "y ~ x + z", x=x, z=z, y=x / 5 + f).std(axis=0)
    return np.corrcoef(np.log(spreads), z[hidden])[0, 1] > 0.7


@switched_off_by("families.residuals:Noise", lambda _, *rows: NormalNoise(*rows))
def the_noise_shape(rng):
    x, e = rng.normal(size=(2, 2000))
    y, hidden = x + np.exp(e), mcar(rng, 2000)
    return np.mean(y[hidden] - draws(hidden, 5, "y ~ x", x=x, y=y) < -0.2) < 0.02


@switched_off_by("numerics.noise:MOST_TREND", 0)
def the_outcomes_unequal_noise(rng):
    x, e = rng.normal(size=(2, 4000))
    y = x + np.exp(x / 2) * e
    data = pd.DataFrame({"x": np.where(mar(rng, y), np.nan, x), "y": y})
    ours = il.fit("y ~ x", data, m=5, seed=1).summary().loc["x", "estimate"]
    return abs(ours - np.polyfit(x, y, 1)[0]) < 0.04


@switched_off_by("numerics.slicing:_jump", lambda weight, z, _: (z, weight(z, np.arange(len(z)))))
def jumps_between_peaks(rng):
    values = np.full(1000, 3.0)
    for _ in range(200):
        values = slice_draw(lambda z, _: stats.norm.logpdf(z**2, 9, 1), values, rng)
    return np.mean(values < 0) > 0.2


@switched_off_by("families.counts:dispersion", lambda y, *_: np.full(len(y), 1e-8))
def dispersion(rng):
    x = rng.normal(size=1000)
    y = rng.poisson(10 * np.exp(x / 10) * rng.gamma(2, 0.5, 1000))
    return draws(mcar(rng, 1000), 5, "y ~ x", sm.Poisson, y=y, x=x).std() > 0.8 * y.std()


@switched_off_by("families.levels:BALANCING_STEPS", 0)
def balanced_levels(rng):
    noise = {f"z{at}": rng.normal(size=300) for at in range(15)}
    flag = np.where(np.arange(300) < 4, "yes", "no")
    return draws(np.arange(300) >= 200, 400, flag=flag, **noise).mean() < 0.065


@switched_off_by("run:find_identities", lambda *_: [])
def identities(rng):
    a, b = rng.normal(size=(2, 300))
    data = pd.DataFrame({"a": a, "b": b, "c": a + b}).mask(rng.random((300, 3)) < 0.2)
    return il.impute(data, 2, iterations=2, seed=1)[0].eval("abs(a + b - c)").max() < 1e-9


@switched_off_by("structure:find_bounds", lambda _: [])
def bounds(rng):
    trials = 1 + rng.poisson(5, 500)
    hidden = mcar(rng, 500)
    return (
        draws(hidden, trials=trials, wins=(wins := rng.binomial(trials, 0.8))) >= wins[hidden]
    ).all()


@switched_off_by("turns:NEAR_COPY", 1)
def near_copies(rng):
    x, e = rng.normal(size=(2, 300))
    data = pd.DataFrame({"a": x, "b": x + e / 8}).mask(rng.random((300, 2)) < 0.5)
    return not il.impute(data, iterations=7, seed=1).notes


@switched_off_by("structure:is_monotone", lambda _: False)
def one_pass(rng):
    visits = pd.DataFrame(rng.normal(size=(300, 3)).cumsum(axis=1))
    data = visits.mask((rng.random((300, 3)) < [0, 0.2, 0.2]).cumsum(axis=1) > 0)
    return il.impute(data, seed=1).traces["2"].shape[1] == 1


@switched_off_by("run:PLAIN_WARM_UP", 0)
def the_plain_warm_up(rng):
    """Stand-ins blur a close relation, and with it the curve that the plan should find."""
    x, e = rng.normal(size=(2, 300))
    data = pd.DataFrame({"x": x, "y": 3 * x + x**2 / 8 + e / 4})
    data = data.mask(rng.random(data.shape) < 0.3)
    return il.impute(data, 2, seed=1).diagnostics().loc["y", "predictors"] != "x"


@switched_off_by("run:WEIGHTED_WARM_UP", 0)
def the_weighted_warm_up(rng):
    """Without it, the outcome's model takes the faults of the first draws for curves."""
    curved = 0
    for _ in range(12):
        x = rng.lognormal(0, 0.8, 1500)
        y = x + rng.normal(size=1500)
        data = pd.DataFrame({"x": np.where(mar(rng, y), np.nan, x), "y": y})
        outcome, _ = il.impute(data, 1, "y ~ x", iterations=1, seed=1).plan.models
        curved += outcome.labels != ("x",)
    return curved <= 2


@pytest.mark.parametrize("name", MECHANISMS)
def test_it_works(name, rng):
    check, _, _ = MECHANISMS[name]
    assert check(rng)


@pytest.mark.parametrize("name", MECHANISMS)
def test_it_is_needed(name, rng, monkeypatch):
    check, place, value = MECHANISMS[name]
    module, path = place.split(":")
    *owners, attribute = path.split(".")
    holder = import_module(f"imputelab.sampler.{module}")
    for owner in owners:
        holder = getattr(holder, owner)
    monkeypatch.setattr(holder, attribute, value)
    assert not check(rng)
