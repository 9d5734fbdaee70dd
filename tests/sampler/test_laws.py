"""The laws of the default draws, quickly. Law 3 has its own file, and `make validate` runs the
first two at length."""

from functools import partial

import laws
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from study import by

import imputelab as il
from imputelab.sampler import run

pytestmark = pytest.mark.filterwarnings("ignore:Column .* (holds|is never observed):UserWarning")


def hidden_by(values, rng):
    return rng.random(len(values)) < by(stats.rankdata(values))


def slope(result, term="x"):
    return result.summary().loc[term]


@pytest.mark.parametrize("case", [case for case in laws.LAW_1 if case.columns < 40][::5], ids=str)
def test_1_where_deletion_is_best_they_agree_with_it(case):
    ratio, error = laws.error_ratio(case, 60, workers=1)
    assert ratio - 2 * error < laws.AGAINST_DELETION
    assert error < 0.1  # so that the check above can fail


def heavy_tail(rng):
    x = rng.lognormal(0, 2, 2000)
    return x, x + rng.normal(size=2000), hidden_by(x, rng)


def slipped_decimals(rng):
    x, e = rng.normal(size=(2, 3000))
    y, hidden = 70 + 3 * x + 6 * e, hidden_by(x, rng)
    y[np.flatnonzero(~hidden)[:3]] *= 10
    return x, y, hidden


def chance_tie_at_the_top(rng):
    x = rng.integers(20, size=600)
    return x, np.round(100 + 2 * x + 1.2 * rng.normal(size=600)), x > 15


def long_tailed_laboratory_values(rng):
    x, e = rng.normal(size=(2, 1500))
    return x, np.exp(0.3 * x + 1.3 * e).round(1), rng.random(1500) < 0.4


@pytest.mark.parametrize(
    "make", [heavy_tail, slipped_decimals, chance_tie_at_the_top, long_tailed_laboratory_values]
)
def test_1_in_sample_after_sample(make, rng):
    """A gap of 0.46 standard errors, independent of deletion's error, would raise that by 1.1."""
    gaps = []
    for _ in range(20):
        x, y, hidden = make(rng)
        data = pd.DataFrame({"x": x, "y": np.where(hidden, np.nan, y)})
        deleted = smf.ols("y ~ x", data).fit(cov_type="HC3")
        gap = slope(il.fit("y ~ x", data, seed=rng)).estimate - deleted.params["x"]
        gaps.append(gap / deleted.bse["x"])
    assert np.sqrt(np.mean(np.square(gaps))) < (laws.AGAINST_DELETION**2 - 1) ** 0.5


def test_1_costs_with_zeros_are_unbiased(rng):
    errors = []
    for _ in range(40):
        x, e = rng.normal(size=(2, 3000))
        y = (rng.random(3000) > 0.25) * np.exp(4 + 0.4 * x + 1.5 * e)
        data = pd.DataFrame({"x": x, "y": np.where(hidden_by(x, rng), np.nan, y)})
        errors.append(slope(il.fit("y ~ x", data, m=5, seed=rng)).estimate - np.polyfit(x, y, 1)[0])
    assert abs(np.mean(errors)) < 3 * stats.sem(errors) < 10  # the slope is about 55


@pytest.mark.parametrize("rows, columns, samples", [(60, 2, 40), (300, 5, 25), (60, 28, 10)])
def test_2_where_normal_draws_are_right_so_are_they(rows, columns, samples):
    case = laws.normal_table(rows, columns, "x", "MCAR")
    ratio, error = laws.error_ratio(case, samples, workers=1)
    assert ratio - 2 * error < laws.AGAINST_NORMAL


def test_2_even_far_from_any_donor(rng):
    """A chance curve, rare as it is, would cost more there than all the other samples' errors."""
    errors = []
    for _ in range(200):
        x, e = rng.normal(size=(2, 300))
        data = pd.DataFrame({"x": x, "y": np.where(x > 0.2, np.nan, x + e)})
        tables = [il.impute(data, 20, method=method, seed=rng) for method in (None, "normal")]
        errors.append([each.draws["y"].mean() - x[x > 0.2].mean() for each in tables])
    default, normal = np.linalg.norm(errors, axis=0)
    assert default < laws.AGAINST_NORMAL * normal


RELABELLINGS = {
    "columns reordered": lambda t: t.iloc[:, ::-1],
    "rows sorted": lambda t: t.sort_values("y"),
    "a column renamed": lambda t: t.rename(columns={"w": "a first"}),
    "levels renamed": lambda t: t.assign(g=t["g"].map(dict(zip("abcde", "daecb")))),
    "levels flagged as ordered": lambda t: t.assign(g=pd.Categorical(t["g"], ordered=True)),
    "other units": lambda t: t.assign(w=1000 * t["w"] - 40),
}


@pytest.mark.parametrize("formula", [None, "y ~ x + g"])
@pytest.mark.parametrize("change", RELABELLINGS)
def test_4_labels_carry_no_meaning(change, formula, rng):
    (z, e, f), group = rng.normal(size=(3, 500)), rng.integers(5, size=500)
    x = np.exp(z / 2)
    data = pd.DataFrame({"x": x, "g": np.array(list("abcde"))[group], "w": (z + f).round()})
    data = data.mask(rng.random(data.shape) < 0.25).assign(y=x + 2 * (group % 2) + e)
    first, second = (
        il.impute(table, 40, formula, seed=seed).fit("y ~ x + g")
        for seed, table in enumerate([data, RELABELLINGS[change](data)])
    )
    gap = slope(first).estimate - slope(second).estimate
    assert abs(gap) < 4 * np.hypot(first.mc_error["x"], second.mc_error["x"])


@pytest.mark.parametrize("hidden", ["x", "g"])
def test_4_an_outcome_of_levels_has_no_order(hidden, rng):
    group = rng.integers(3, size=2000)
    x = 2 * (group == 1) + rng.normal(size=2000)
    data = pd.DataFrame({"x": x, "g": np.array([*"abc"])[group]})
    data[hidden] = data[hidden].mask(rng.random(2000) < 0.4)
    means = il.impute(data, 2, "g ~ x", seed=1)[0].groupby("g")["x"].mean()
    np.testing.assert_allclose(means, [0, 2, 0], atol=0.2)


def test_4_an_ordered_flag_flattens_nothing(rng):
    group = rng.integers(5, size=3000)
    labels = pd.Categorical.from_codes(
        np.where(rng.random(3000) < 0.35, -1, group), [*"abcde"], True
    )
    data = pd.DataFrame({"g": labels, "y": 2 * (group % 2) + rng.normal(size=3000)})
    row = slope(il.impute(data, 10, seed=1).fit("y ~ g"), "g[T.b]")
    assert abs(row.estimate - 2) < 3 * row.std_error < 0.25


def person_time(x, rng):
    time = rng.gamma(1, 3, len(x)) + 0.05
    return rng.poisson(time * np.exp(0.5 * x)), partial(sm.Poisson, exposure=time)


def logit_with_offset(x, rng):
    offset = 2 * rng.normal(size=len(x))
    y = rng.random(len(x)) < stats.logistic.cdf(x + offset)
    return 1 * y, partial(sm.Logit, offset=offset)


def line_with_offset(x, rng):
    offset = rng.lognormal(1, 1, len(x))
    return x + offset + rng.normal(size=len(x)), partial(sm.GLM, offset=offset)


def overdispersed(x, rng):
    return rng.poisson(np.exp(1 + x) * rng.gamma(0.5, 2, len(x))), sm.NegativeBinomial


def overdispersed_in_proportion(x, rng):
    counts = rng.poisson(rng.gamma(np.exp(1 + x) / 3, 3))
    return counts, partial(sm.NegativeBinomial, loglike_method="nb1")


def large_counts(x, rng):
    return rng.poisson(np.exp(7 + x)), sm.Poisson


def rare_events(x, rng):
    family = sm.families.Binomial(sm.families.links.CLogLog())
    return 1 * (rng.random(len(x)) < family.fitted(x - 1)), partial(sm.GLM, family=family)


def risk_ratio(x, rng):
    return 1 * (rng.random(len(x)) < np.exp(0.4 * x - 2)), sm.Poisson


def gamma_costs(x, rng):
    family = sm.families.Gamma(sm.families.links.Log())
    return rng.gamma(3, 100 * np.exp(0.7 * x)), partial(sm.GLM, family=family)


@pytest.mark.parametrize("hidden", ["x", "y"])
@pytest.mark.parametrize(
    "make",
    [
        person_time,
        logit_with_offset,
        line_with_offset,
        overdispersed,
        overdispersed_in_proportion,
        large_counts,
        rare_events,
        risk_ratio,
        gamma_costs,
    ],
)
def test_5_the_draws_use_the_analysis_own_model(make, hidden, rng):
    x = rng.normal(size=3000)
    y, model = make(x, rng)
    whole = pd.DataFrame({"x": x, "y": y}, dtype=float)
    holed = whole.assign(**{hidden: whole[hidden].mask(hidden_by(y if hidden == "x" else x, rng))})
    full, ours = (slope(il.fit("y ~ x", t, model, m=10, seed=1)) for t in (whole, holed))
    assert abs(ours.estimate - full.estimate) < 2.5 * ours.std_error < 7 * full.std_error


def test_5_what_they_cannot_follow_is_refused(holed):
    weights = np.arange(1, 201)
    with pytest.raises(ValueError, match="var_weights= in sm.GLM, which the draws could not"):
        il.fit("y ~ x", holed, partial(sm.GLM, var_weights=weights))
    with pytest.raises(ValueError, match="did not allow for the offset"):
        il.impute(holed, 2, seed=1).fit("y ~ x", partial(sm.GLM, offset=weights))


@pytest.mark.parametrize("formula", [None, "y ~ x"])
def test_6_a_weak_effect_is_not_left_out(formula, rng):
    """Drawn as zero, it would lose 35% of its size."""
    kept = []
    for _ in range(60):
        x, e, *noise = rng.normal(size=(16, 150))
        data = pd.DataFrame(np.transpose(noise)).add_prefix("z").assign(y=0.2 * x + e)
        data["x"] = np.where(rng.random(150) < 0.35, np.nan, x)
        drawn = slope(il.impute(data, 10, formula, seed=rng).fit("y ~ x")).estimate
        kept.append([drawn, smf.ols("y ~ x", data).fit().params["x"]])
    ours, deletion = np.mean(kept, axis=0)
    assert ours == pytest.approx(deletion, rel=0.15)


def test_6_where_there_is_no_room_it_says_so(rng):
    data = pd.DataFrame(rng.normal(size=(60, 40))).add_prefix("v")
    data.loc[:19, "v0"] = np.nan
    with pytest.warns(UserWarning, match="'v0' have too few rows.*Give the formula"):
        il.impute(data, 2, seed=1)


@pytest.mark.parametrize("formula", [None, "y ~ v + a", "v ~ y + a"])
@pytest.mark.parametrize("rows", [60, 2000])
@pytest.mark.parametrize("shape", laws.SHAPES)
def test_7_a_draw_is_a_value_that_its_column_could_hold(shape, rows, formula, rng):
    a, e, f = rng.normal(size=(3, rows))
    v = laws.SHAPES[shape](0.6 * a + 0.8 * e)
    data = pd.DataFrame({"a": a, "v": np.where(hidden_by(a, rng), np.nan, v), "y": v + f})
    draws = il.impute(data, 10, formula, seed=1).draws["v"]
    assert np.isfinite(draws).all()
    assert (draws % 1).any() == (v % 1).any()
    assert draws.min() > 0 or v.min() <= 0
    assert draws.max() <= 0.7 or shape != "capped"


def test_7_a_helper_that_is_constant_where_the_column_is_seen_is_left_out(rng):
    (y, e), site = rng.normal(size=(2, 2000)), rng.choice(["near", "far"], 2000)
    data = pd.DataFrame({"site": site, "y": np.where(site == "far", np.nan, y), "said": y + e / 5})
    with pytest.warns(UserWarning, match="never observed where 'site' is 'far'.*assume"):
        row = slope(il.fit("y ~ 1", data, seed=1), "Intercept")
    assert row.estimate == pytest.approx(y.mean(), abs=0.02)
    assert row.std_error < 0.03


def test_8_draws_far_outside_anything_observed_are_reported(rng):
    x, e = rng.normal(size=(2, 200))
    x[0] = 300
    data = pd.DataFrame({"x": x, "y": [np.nan, *(x + e)[1:]]})
    with pytest.warns(UserWarning, match="Draws of 'y' reach .* far outside"):
        result = il.fit("y ~ x", data, seed=1)
    assert any("far outside" in note for note in result.notes)


@pytest.fixture
def stuck_chains(monkeypatch):
    """Each chain is given a level of its own, and moves freely about it."""
    signs = run.Group.signs

    def apart(group, name):
        own = signs(group, name)
        levels = np.linspace(-3, 3, group.chains)[:, None]
        return own + levels * own.std(axis=(1, 2), keepdims=True)

    monkeypatch.setattr(run.Group, "signs", apart)


@pytest.mark.parametrize("iterations", [None, 60])
def test_8_chains_that_disagree_are_reported(iterations, holed, stuck_chains):
    with pytest.warns(UserWarning, match="settled in different places"):
        tables = il.impute(holed, 5, iterations=iterations, seed=1)
    assert any("different places" in note for note in tables.fit("y ~ x").notes)
