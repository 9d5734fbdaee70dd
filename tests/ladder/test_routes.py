"""A check that reads a result judges the work, whichever way its fits were pooled."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pytest
import statsmodels.api as sm
from attempts import RIGHT, SEED

import imputelab as il
from imputelab.course.answers import QUESTIONS
from imputelab.course.exercises import given

DIABETES = "diabetes ~ age + bmi + income"
impute = partial(il.impute, m=3, method="normal", seed=SEED)


@dataclass
class Work:
    """Completed tables and their analysis. `term` is the coefficient that is asked for."""

    tables: object
    formula: str
    term: str
    model: type = sm.OLS

    def fits(self):
        options = {"disp": False} if self.model is sm.Logit else {}
        return [self.model.from_formula(self.formula, t).fit(**options) for t in self.tables]

    def results(self):
        """The pooled result by each route."""
        fits = self.fits()
        estimates = [fit.params for fit in fits]
        variances = [fit.bse**2 for fit in fits]
        results = {
            "pool": il.pool(fits),
            "labelled rows": il.pool_estimates(estimates, variances),
            "bare rows": il.pool_estimates(np.array(estimates), np.array(variances)),
        }
        if self.term:
            results["one number"] = il.pool_estimates(
                [row[self.term] for row in estimates], [row[self.term] for row in variances]
            )
        if isinstance(self.tables, il.Imputations):
            results["fit"] = self.tables.fit(self.formula, self.model)
        return results


def assert_replies(verdicts, reply):
    """`reply` is a tuple where some routes hide the cause, and can only be told the fault."""
    for route, verdict in verdicts.items():
        assert verdict.startswith(RIGHT) == (reply == RIGHT), (route, verdict)
        assert any(words in verdict for words in np.atleast_1d(reply)), (route, verdict)


def interaction(study, formula="response ~ dose * group", term="dose:group"):
    return Work(impute(study, formula=formula), formula, term)


def by_hand(study, name):
    study[name] = study["dose"] * study["group"]
    return Work(impute(study), f"response ~ dose + group + {name}", name)


def each_group_apart(study):
    first, second = (impute(rows.drop(columns="group")) for _, rows in study.groupby("group"))
    tables = [study.fillna(a).fillna(b) for a, b in zip(first, second)]
    return Work(tables, "response ~ dose * group", "dose:group")


def product_made_too_late(study):
    tables = [t.assign(product=t["dose"] * t["group"]) for t in impute(study)]
    return Work(tables, "response ~ dose + group + product", "product")


INTERACTIONS = {
    "formula": (RIGHT, interaction),
    "product by hand": (RIGHT, partial(by_hand, name="product")),
    "product named for both": (RIGHT, partial(by_hand, name="dose_x_group")),
    "each group apart": (RIGHT, each_group_apart),
    "groups swapped": (RIGHT, lambda study: interaction(study.assign(group=1 - study["group"]))),
    "product made too late": ("main-effects", product_made_too_late),
    "deletion": (("deletion", "dropped"), lambda study: interaction(study.dropna())),
    "mean fill": ("filled", lambda study: interaction(study.fillna(study.mean()))),
    "no interaction": (
        ("no coefficient", "too low", "main-effects"),
        partial(interaction, formula="response ~ dose + group", term=None),
    ),
}


@pytest.mark.parametrize("name", INTERACTIONS)
def test_the_interaction(name):
    reply, work = INTERACTIONS[name]
    results = work(given("L4.5")).results()
    assert_replies({route: QUESTIONS["L4.5b"].verdict(r) for route, r in results.items()}, reply)


def memory(wide, formula="visit3 ~ treated", term="treated"):
    return Work(impute(wide), formula, term)


def drawn_without_the_arm(wide):
    tables = impute(wide.drop(columns="treated"))
    return Work([t.join(wide["treated"]) for t in tables], "visit3 ~ treated", "treated")


def with_named_arms(wide):
    wide["arm"] = wide.pop("treated").map({0: "control", 1: "drug"})
    return memory(wide, "visit3 ~ arm + visit0", "arm[T.drug]")


MEMORY = {
    "plain": (RIGHT, memory),
    "change": (RIGHT, partial(memory, formula="I(visit3 - visit0) ~ treated")),
    "named arms": (RIGHT, with_named_arms),
    "no visit 1": ("and visit 1", lambda wide: memory(wide.drop(columns="visit1"))),
    "no arm": ("the arm", drawn_without_the_arm),
    "adjusted": (
        ("later visit", "does not adjust"),
        partial(memory, formula="visit3 ~ treated + visit1"),
    ),
    "wrong visit": ("of visit 3", partial(memory, formula="visit2 ~ treated")),
    "forward fill": ("filled", lambda wide: memory(wide.ffill(axis=1))),
}


@pytest.mark.parametrize("name", MEMORY)
def test_the_last_visit(name):
    reply, work = MEMORY[name]
    results = work(given("L5.6")).results()
    assert_replies({route: QUESTIONS["L5.6b"].verdict(r) for route, r in results.items()}, reply)


def recoded(survey, **codes):
    codes = {"yes": 1, "no": 0, "borderline": 0} | codes
    return survey.assign(diabetes=survey["diabetes"].map(codes))


def logit(table, formula=DIABETES, term="bmi", model=sm.Logit, **options):
    return Work(impute(table, **options), formula, term, model)


def as_a_list(work):
    return replace(work, tables=list(work.tables))


def renamed_and_rescaled(survey):
    table = recoded(survey).rename(columns={"diabetes": "sick"}).sort_values("age")
    table["bmi5"] = table.pop("bmi") / 5
    return logit(table, "sick ~ income + bmi5 + age", "bmi5")


def recoded_after_the_draws(survey):
    return Work([recoded(t) for t in impute(survey, m=20)], DIABETES, "bmi", sm.Logit)


def compared_into_a_new_column(survey):
    survey["sick"] = survey["diabetes"].eq("yes").astype(int)
    return logit(survey, "sick ~ age + bmi + income")


def weight_put_back_afterwards(survey):
    work = logit(recoded(survey).drop(columns="weight"))
    return replace(work, tables=work.tables.map(lambda table: table.join(survey["weight"])))


def drawn_as_a_share(survey):
    table = recoded(survey)
    shares = np.random.default_rng(SEED).random(3)
    tables = [t.assign(diabetes=table["diabetes"].fillna(p)) for t, p in zip(impute(table), shares)]
    return Work(tables, DIABETES, "bmi", sm.Logit)


NOT_ASKED_FOR = "not the ones asked for"
SURVEY = {
    "plain": (RIGHT, lambda s: logit(recoded(s))),
    "matching": (RIGHT, lambda s: logit(recoded(s), method="pmm")),
    "renamed and rescaled": (RIGHT, renamed_and_rescaled),
    "recoded after the draws": (RIGHT, recoded_after_the_draws),
    "some rows dropped": ("deletion", lambda s: logit(recoded(s).dropna(subset="diabetes"))),
    "income filled": ("holes in income", lambda s: logit(recoded(s).fillna({"income": 2.5}))),
    "bmi filled": ("holes in bmi", lambda s: as_a_list(logit(recoded(s).fillna({"bmi": 30})))),
    "compared": ("holes in diabetes", lambda s: logit(recoded(s).fillna({"diabetes": 0}))),
    "compared into a new column": ("holes in diabetes", compared_into_a_new_column),
    "borderline as yes": ("as yes", lambda s: logit(recoded(s, borderline=1))),
    "borderline as holes": ("became holes", lambda s: logit(recoded(s, borderline=np.nan))),
    "event reversed": ("Code yes as 1", lambda s: logit(recoded(s, yes=0, no=1, borderline=1))),
    "drawn as a share": ("neither yes nor no", drawn_as_a_share),
    "no weight": ("Keep weight", weight_put_back_afterwards),
    "weight in the formula": (
        ("out of the formula", NOT_ASKED_FOR),
        lambda s: logit(recoded(s), f"{DIABETES} + weight"),
    ),
    "no income": (NOT_ASKED_FOR, lambda s: logit(recoded(s), "diabetes ~ age + bmi")),
    "least squares": ("sm.Logit", lambda s: logit(recoded(s), model=sm.OLS)),
}


@pytest.mark.parametrize("name", SURVEY)
def test_the_odds_ratio(name):
    reply, do = SURVEY[name]
    work = do(given("L5.5"))
    results = work.results()
    units = 1 if work.term == "bmi5" else 5
    odds_ratio = np.exp(units * results["one number"].estimates.mean())
    verdicts = {
        route: QUESTIONS["L5.5b"].verdict([result, odds_ratio, work.tables])
        for route, result in results.items()
    }
    assert_replies(verdicts, reply)


def test_the_odds_ratio_needs_the_tables_that_were_pooled():
    work = logit(recoded(given("L5.5")))
    results = work.results()
    verdict = QUESTIONS["L5.5b"].verdict
    ratio = np.exp(5 * results["one number"].estimates.mean())
    assert verdict([results["fit"], ratio]) == RIGHT
    assert "Hand them in too" in verdict([results["pool"], ratio])
    assert "Hand them in too" in verdict([results["pool"], ratio, work.tables[0]])
    assert "there are 2 tables" in verdict([results["pool"], ratio, work.tables[:2]])
    others = impute(work.tables.data, seed=SEED + 1)
    assert NOT_ASKED_FOR in verdict([results["pool"], ratio, others])
    ratios = il.pool_estimates(np.exp(5 * results["one number"].estimates), [[0.01]] * 3)
    assert "Pool their logs" in verdict([ratios, ratio, work.tables])


@pytest.mark.parametrize(
    ("label", "do"),
    [("L4.5b", interaction), ("L5.6b", memory), ("L5.5b", lambda s: logit(recoded(s)))],
)
def test_standard_errors_must_be_squared(label, do):
    work = do(given(label.removesuffix("b")))
    fits = work.fits()
    result = il.pool_estimates(
        [f.params[work.term] for f in fits], [f.bse[work.term] for f in fits]
    )
    answer = [result, 1.5, work.tables] if label == "L5.5b" else result
    assert "standard error squared" in QUESTIONS[label].verdict(answer)
