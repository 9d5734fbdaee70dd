"""The audit, on tables where the answer is known."""

import pickle
from functools import partial

import joblib
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special, stats

import imputelab as il
from imputelab.auditing.holes import learn_holes
from imputelab.table.columns import read_table

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

SAMPLES = 25
# An honest interval covers less often than this in one run of 10,000.
HONEST = stats.binom.ppf(1e-4, SAMPLES, 0.95) / SAMPLES


@pytest.fixture(autouse=True)
def one_worker():
    with joblib.parallel_config(backend="sequential"):
        yield


@pytest.fixture
def line(rng):
    x, noise = rng.normal(size=(2, 800))
    return pd.DataFrame({"x": x, "y": x + noise})


def test_deletion_fails_when_the_outcome_hides_a_predictor(line):
    data = il.make_holes(line, "x", "MAR", 0.4, driver="y", seed=1)
    scores = il.audit("y ~ x", data, samples=SAMPLES, seed=1, cov_type="HC3")
    coverage = scores.loc["Intercept", "coverage"]
    assert coverage["deletion"] < 0.1 and coverage["mean imputation"] < 0.1
    assert coverage["full data"] >= HONEST
    bias = scores.loc["Intercept", "bias"].abs()
    assert bias["default draws"] < bias["deletion"] / 5
    # The weights undo what deletion does to the complete rows.
    np.testing.assert_allclose(scores.truth, [0, 1], atol=0.15)
    assert "hidden by 'y'" in repr(scores)


def test_deletion_passes_under_mcar(line):
    data = il.make_holes(line, "x", share=0.4, seed=1)
    scores = il.audit("y ~ x", data, samples=SAMPLES, seed=1)
    assert (scores["coverage"].drop("mean imputation", level="method") >= HONEST).all()
    deleted = smf.ols("y ~ x", data).fit().params
    np.testing.assert_allclose(scores.truth, deleted, atol=0.002)
    assert "hidden at random" in repr(scores)


def test_the_default_fails_on_a_table_built_to_break_it(rng):
    """The outcome holds the product of three signs. They hide it, and no model has that term."""
    signs = pd.DataFrame(rng.choice([-1.0, 1.0], (4000, 3)), columns=list("abc"))
    x, noise = rng.normal(size=(2, 4000))
    y = 10 * x + 3 * signs.prod(axis=1) + noise
    hidden = rng.random(4000) < special.expit(signs.sum(axis=1) - 2)
    scores = il.audit("y ~ a + x", signs.assign(x=x, y=y.mask(hidden)), samples=SAMPLES, seed=1)
    coverage = scores.loc["a", "coverage"]
    assert coverage["full data"] >= HONEST
    assert coverage["default draws"] < 0.5 < scores.floor["a"]


def test_the_result_is_scores_table_and_can_be_drawn():
    observed = il.example_data()[1]
    before = observed.copy()
    scores = il.audit("y ~ x", observed, samples=5, seed=1)
    expected = il.score(scores.runs["x"], scores.truth["x"])
    pd.testing.assert_frame_equal(scores.loc["x"], expected, check_names=False)
    ax = il.plot_intervals(scores.runs["x"], "mean imputation", scores.truth["x"])
    assert "5 of 5 miss" in ax.get_title()
    assert repr(pickle.loads(pickle.dumps(scores))) == repr(scores)
    assert observed.equals(before)

    x = observed["x"]
    beyond = (~x.between(*x[observed["y"].notna()].agg(["min", "max"]))).sum()
    assert beyond and f"nothing can be tested: {beyond} of 108" in repr(scores)
    assert f"as little as {scores.floor['x']:.0%}" in repr(scores.about("x"))
    assert "Intercept" not in repr(scores.about("x"))
    assert "planted holes are MAR" in scores._repr_html_()


def test_workers_see_the_callers_names_and_change_nothing(holed):
    cut = 0.5

    def hinge(values):
        return np.maximum(values, cut)

    alone = il.audit("y ~ x + hinge(z)", holed, samples=2, seed=1)
    with joblib.parallel_config(backend="loky"):
        assert il.audit("y ~ x + hinge(z)", holed, samples=2, seed=1).equals(alone)


@pytest.mark.parametrize("key", ["exposure", "offset"])
def test_an_exposure_goes_with_its_rows(rng, key):
    x = rng.normal(size=400)
    years = np.exp(x + rng.normal(size=400))  # left behind, it would double the slope
    data = pd.DataFrame({"x": x, "n": rng.poisson(5 * years * np.exp(x))}, index=np.arange(400) + 7)
    given = pd.Series(years if key == "exposure" else np.log(years), data.index)
    model = partial(sm.Poisson, **{key: given})
    scores = il.audit("n ~ x", il.make_holes(data, "n", seed=1), model, samples=4, seed=1)
    assert scores.truth["x"] == pytest.approx(1, abs=0.03)
    assert (scores.loc["x", "bias"].drop("mean imputation").abs() < 0.03).all()


def test_levels_and_columns_that_are_no_part_of_it(holed, rng):
    holed["up"] = (holed.pop("y") > 0).map({True: "yes", False: "no"}).mask(holed.index % 9 == 0)
    holed["name"] = [f"person {at}" for at in range(200)]
    holed["seldom"] = np.where(holed.index % 5 == 1, rng.normal(size=200), np.nan)
    scores = il.audit("up ~ x + g", holed, sm.Logit, samples=3, seed=1)
    assert f"the {len(holed.dropna(subset=['up', 'x']))} complete" in repr(scores)
    assert list(scores.truth.index) == ["Intercept", "g[T.b]", "x"]


def test_each_pattern_is_planted_as_often_and_by_the_same_cause(rng):
    a, b, c = rng.normal(size=(3, 20_000))
    luck = rng.random(20_000)
    chance_a = special.expit(b / 2 - 2)
    chance_b = special.expit(-a / 2 - 2)
    hides_a = luck < chance_a
    hides_b = luck > 1 - chance_b
    data = pd.DataFrame({"a": a, "b": b, "c": c}).mask(np.c_[hides_a, hides_b, luck < 0])
    planter = learn_holes(read_table(data, set(), set()), {"a", "b"})
    assert planter.drivers == {"a", "b"}
    expected = np.c_[chance_b, chance_a][planter.complete]
    assert np.abs(planter.chances - expected).mean() < 0.01

    chosen = rng.choice(len(planter.complete), 20_000, p=planter.weights / planter.weights.sum())
    planted = data.isna().iloc[planter.lenders(chosen, rng)]
    np.testing.assert_allclose(planted.mean(), data.isna().mean(), atol=0.01)


def test_the_floor_is_what_luck_does_to_deletion_where_it_is_sound(rng):
    """With holes in y alone, the weighted fit differs from deletion's by chance only."""
    beneath = 0
    for _ in range(30):
        data = il.example_data(seed=rng)[1]
        scores = il.audit("y ~ x", data, samples=1, seed=1)
        gap = scores.truth["x"] - smf.ols("y ~ x", data).fit().params["x"]
        gap /= scores.loc[("x", "deletion"), "width"] / (2 * 1.96)
        beneath += special.ndtr(1.96 - gap) - special.ndtr(-1.96 - gap) < scores.floor["x"]
        assert scores.floor["x"] > 0.1
    assert beneath <= stats.binom.ppf(0.999, 30, 0.05)


def test_holes_that_no_complete_row_could_have(complete):
    data = complete.assign(y=complete["y"].mask(complete["g"] == "b"))
    shown = repr(il.audit("y ~ x", data, samples=1, seed=1))
    lost = data["y"].isna().sum()
    assert f"nothing can be tested: {lost} of {lost}" in shown and "test is easier" in shown


def test_samples_with_no_answer_are_counted(holed):
    holed.loc[holed.dropna().index[:2], "g"] = "rare"
    scores = il.audit("y ~ x + g", holed, samples=12, seed=1)
    failed = 12 - scores.runs["x"]["sample"].nunique()
    assert failed and f"In {failed} samples some method had no answer" in repr(scores)


def test_refusals(holed, rng):
    with pytest.raises(ValueError, match=r"Only \d+ rows are complete.*needs 50"):
        il.audit("y ~ x", holed[:60])
    with pytest.raises(ValueError, match="Only .* needs 205"):
        il.audit("y ~ x + C(k)", holed.assign(k=rng.permutation(200) % 40))
    with pytest.raises(ValueError, match="spline"):
        il.audit("y ~ bs(x, 4)", holed, samples=2)
    with pytest.raises(ValueError, match="limit on rows times imputations"):
        il.audit("y ~ x", holed, samples=10**6)
    w = rng.normal(size=200)  # noqa: F841  # the formula reads it
    with pytest.raises(ValueError, match="'w' cannot be sampled"):
        il.audit("y ~ x + I(z * w)", holed)
