"""What students write in each starter cell, and the words that the check must answer with.

An attempt runs just before the cell's check. Many change the starter's table in place, as
students do. Those that draw take their seed from SEED.
"""

import os

# Any seed should pass. Set LADDER_SEED to try another.
SEED = int(os.environ.get("LADDER_SEED", "2"))
RIGHT = "Correct."

SIMULATE = """
def experiment(rng):
    values = pd.Series(rng.normal(size=200)).mask(rng.random(200) < 0.5)
    column = {column}
    reach = {reach}
    return {{"mine": (column.mean(), column.mean() - reach, column.mean() + reach)}}
runs = il.simulate(experiment, 1500, seed=SEED, workers=1)
coverage = {scale} il.score(runs, truth=0)["coverage"]
"""

TIPPING = """
tables = il.impute(patients, m=100, method="normal", seed=SEED)
shifts = [-5, -2, -1, 0]
ends = [{shifted}.fit("gain ~ treated").summary().loc["treated", "{end}"] for s in shifts]
tipping_point = {sign}np.interp(0, ends, shifts)
"""

DIABETES = """
survey["diabetes"] = survey["diabetes"]{recode}
{tidy}
formula = "diabetes ~ age + bmi + income"
result = il.fit(formula, survey, sm.Logit, m=5, method={method!r}, seed=SEED)
b = result.summary().loc["bmi", "estimate"]
odds_ratio = {ratio}
"""

ONE_LOGIT = """
survey["diabetes"] = survey["diabetes"].map({{"yes": 1, "no": 0, "borderline": 0}})
result = smf.logit("diabetes ~ age + bmi + income", {table}).fit(disp=False)
odds_ratio = np.exp(5 * result.params["bmi"])
"""

POOL_ODDS = """
pooled = il.pool_estimates({estimates}, {variances}).summary().iloc[0]
odds_ratio, low, high = {back}(pooled[["estimate", "ci_low", "ci_high"]])
"""

BY_HAND = """
from scipy import stats
logs = np.log(fits.pop("odds_ratio"))
within, between = (fits["std_error"] ** 2).mean(), 1.2 * logs.var()
t = stats.t.ppf(0.975, 4 * (1 + within / between) ** 2)
odds_ratio, low, high = np.exp(logs.mean() + np.array([0, -1, 1]) * {reach})
"""


def simulate(column="values.fillna(values.mean())", reach="1.96 * column.sem()", scale=""):
    return SIMULATE.format(**locals())


def tipping(shifted='tables.shift({"gain": s})', end="ci_low", sign=""):
    return TIPPING.format(**locals())


def diabetes(
    recode='.map({"yes": 1, "no": 0, "borderline": 0})',
    tidy="",
    ratio="np.exp(5 * b)",
    method="normal",  # the quickest
):
    return DIABETES.format(**locals())


def pool_odds(estimates="np.log(fits.odds_ratio)", variances="fits.std_error**2", back="np.exp"):
    return POOL_ODDS.format(**locals())


def slope_after(fill):
    return f'pooled_slope = smf.ols("y ~ x", {fill}).fit().params["x"]'


def honest_auc(model="trees", table="X"):
    return f'honest_auc = cross_val_score({model}, {table}, y, scoring="roc_auc").mean()'


ATTEMPTS = {
    "L1.5": [
        (RIGHT, "mean_weight = weight[weight < 1000].mean()"),
        (RIGHT, "weight[weight > 7000] = np.nan; mean_weight = round(weight.mean(), 1)"),
        ("still counts the codes", "mean_weight = weight.mean()"),
        ("second code", "mean_weight = weight[weight != 9999].mean()"),
        ("second code", "mean_weight = weight[weight != 7777].mean()"),
        ("became zeros", "mean_weight = weight.replace([7777, 9999], 0).mean()"),
        ("of nothing else", "mean_weight = weight[weight < 400].mean()"),
        ("NaN", "mean_weight = weight.mask(weight > 1000).to_numpy().mean()"),
    ],
    "L2.2a": [
        (RIGHT, "first.ffill(inplace=True); first_filled = first"),
        (RIGHT, "first_filled = [50, 52, 52, 52, 58]"),
        ("interpolation", "first_filled = first.interpolate()"),
        ("backward", "first_filled = first.bfill()"),
        ("there is a hole", "first_filled = first.ffill(limit=1)"),
    ],
    "L2.2b": [
        (RIGHT, "second_filled = second.ffill().bfill()"),
        (RIGHT, "second_filled = second.ffill().fillna(second.mean()).round(1)"),
        (RIGHT, "second = second.ffill(); second_filled = second.fillna(second.mean())"),
        (RIGHT, "second_filled = second.ffill().fillna(second.median())"),
        (RIGHT, "second_filled = second.ffill().dropna()"),
        ("still empty", "second_filled = second.ffill()"),
        ("Fill forward first", "second_filled = second.bfill()"),
        ("took the mean. Fill forward", "second_filled = second.fillna(second.mean())"),
        ("fourth day too", "second_filled = second.dropna()"),
        ("zero", "second_filled = second.ffill().fillna(0)"),
    ],
    "L2.5": [
        (RIGHT, 'log["dose"] = log.groupby("patient")["dose"].ffill(); doses = log'),
        (RIGHT, 'doses = log.groupby("patient")["dose"].apply(lambda d: d.ffill())'),
        (RIGHT, 'doses = pd.concat(log[log.patient == p].dose.ffill() for p in "BA")'),
        (RIGHT, 'doses = list(log.sort_values("patient").groupby("patient").ffill().dose)'),
        (RIGHT, 'doses = log.convert_dtypes().groupby("patient").ffill()'),
        ("crossed from one", 'doses = log["dose"].ffill()'),
        ("Sorting does not", 'doses = log.sort_values("patient").ffill()["dose"]'),
        (
            "later one",
            'doses = log.groupby("patient")["dose"].transform(lambda d: d.ffill().bfill())',
        ),
        ("backward", 'doses = log.groupby("patient")["dose"].bfill()'),
        ("should be a hole", 'doses = log.groupby("patient")["dose"].ffill().fillna(0)'),
        ("Not attempted", 'dosses = log["dose"].ffill()'),
    ],
    "L2.6": [
        (
            RIGHT,
            'fill = smf.ols("score ~ hours", students).fit().predict({"hours": [6]})\n'
            'students.loc[4, "score"] = fill.item()',
        ),
        (RIGHT, "fill = np.polyval(np.polyfit(*students.dropna().T.to_numpy(), 1), 6)"),
        (
            RIGHT,
            'line = smf.ols("score ~ hours", students).fit()\n'
            "fill = students.score.fillna(line.predict(students))",
        ),
        ("mean score", 'fill = students["score"].mean()'),
        ("nearest", 'fill = students["score"].ffill().iloc[-1]'),
        ("intercept", 'fill = 6 * smf.ols("score ~ hours - 1", students).fit().params'),
    ],
    "L4.3b": [
        (RIGHT, honest_auc()),
        (RIGHT, "X = X.fillna(0)\n" + honest_auc("make_pipeline(SimpleImputer(), trees)")),
        ("still reaching", honest_auc(table='X.fillna(X.groupby(y).transform("mean"))')),
        ("still reaching", honest_auc("make_pipeline(SimpleImputer(), trees)", "filled")),
        (
            "not fitted to",
            "from sklearn.metrics import roc_auc_score\n"
            "honest_auc = roc_auc_score(y, trees.fit(X, y).predict_proba(X)[:, 1])",
        ),
    ],
    "L4.4": [
        (
            RIGHT,
            'y = observed.pop("y")\n'
            "tables = il.impute(observed, m=3, seed=SEED)\n"
            'fits = [smf.ols("y ~ x", t.assign(y=y)).fit() for t in tables]\n'
            'pooled_slope = il.pool(fits).summary().loc["x", "estimate"]',
        ),
        (
            RIGHT,
            "rng, x = np.random.default_rng(SEED), observed.x\n"
            "draws = [x.fillna(pd.Series(rng.normal(x.mean(), x.std(), len(x)))) for _ in 'abc']\n"
            "pooled_slope = np.mean([np.polyfit(d, observed.y, 1)[0] for d in draws])",
        ),
        ("Deletion", slope_after("observed")),
        ("mean imputation", slope_after("observed.fillna(observed.mean())")),
        ("draws that use y", slope_after('il.impute(observed, 2, method="normal", seed=SEED)[0]')),
    ],
    "L4.5b": [
        (RIGHT, 'result = il.fit("response ~ C(group) * dose", study, m=3, seed=SEED)'),
        (
            RIGHT,
            'study["product"] = study.dose * study.group\n'
            'tables = il.impute(study, m=3, method="normal", seed=SEED)\n'
            'fits = [smf.ols("response ~ dose + group + product", t).fit() for t in tables]\n'
            'result = il.pool_estimates([f.params["product"] for f in fits], '
            '[f.bse["product"] ** 2 for f in fits])',
        ),
        ("deletion", 'result = smf.ols("response ~ dose * group", study).fit()'),
        ("deletion", 'result = il.fit("response ~ dose * group", study.dropna(), m=2)'),
        ("one filled", 'result = smf.ols("response ~ dose * group", study.fillna(0)).fit()'),
        (
            "main-effects",
            'tables = il.impute(study, m=3, method="normal", seed=SEED)\n'
            'result = il.pool(smf.ols("response ~ dose * group", t).fit() for t in tables)',
        ),
        ("no coefficient", 'result = il.fit("response ~ dose + group", study, m=2, seed=SEED)'),
        ("whole result", "result = 2"),
    ],
    "L4.6b": [
        (RIGHT, pool_odds()),
        (RIGHT, BY_HAND.format(reach="t * (within + between) ** 0.5")),
        ("Pool their logs", pool_odds("fits.odds_ratio", back="")),
        ("still on the log scale", pool_odds(back="")),
        ("Square", pool_odds(variances="fits.std_error")),
        ("between the tables", BY_HAND.format(reach="1.96 * within**0.5")),
        ("t quantile", BY_HAND.format(reach="1.96 * (within + between) ** 0.5")),
    ],
    "L5.3": [
        (RIGHT, simulate()),
        (RIGHT, simulate(reach="1.972 * column.std(ddof=0) / 200**0.5", scale="100 *")),
        ("wide enough", simulate(column="values.dropna()")),
        ("not with 0", simulate(column="values.fillna(0)")),
        ("root of 200", simulate(reach="1.96 * column.std()")),
        ("Use both", simulate(reach="1.96 * values.std() / 200**0.5")),
        ("lacks its 1.96", simulate(reach="column.sem()")),
        ("counted the misses", simulate(scale="1 -")),
    ],
    "L5.4": [
        (RIGHT, tipping()),
        (
            RIGHT,
            "tables, tipping_point = il.impute(patients, m=100, seed=SEED), 0\n"
            'fit = lambda s: tables.shift({"gain": s}).fit("gain ~ treated").summary()\n'
            "while fit(tipping_point).ci_low.iloc[1] > 0:\n"
            "    tipping_point -= 0.1",
        ),
        ("estimate reaches zero", tipping(end="estimate")),
        ("negative shift", tipping(sign="-")),
        (
            "every treated patient",
            'tipping_point = -smf.ols("gain ~ treated", patients).fit().conf_int().iloc[1, 0]',
        ),
    ],
    "L5.5b": [
        (RIGHT, diabetes(method=None)),
        (
            RIGHT,
            'told = survey["diabetes"]\n'
            'survey["diabetes"] = told.eq("yes").astype(float).where(told.notna())\n'
            'tables = il.impute(survey, m=5, method="pmm", seed=SEED)\n'
            'formula = "diabetes ~ income + age + I(bmi / 5)"\n'
            "result = il.pool(smf.logit(formula, t).fit(disp=False) for t in tables)\n"
            'odds_ratio = round(np.exp(result.summary().loc["I(bmi / 5)", "estimate"]), 2)',
        ),
        (RIGHT, diabetes(recode='.replace("borderline", "no")')),
        ("deletion", ONE_LOGIT.format(table="survey")),
        ("deletion", diabetes(tidy="survey = survey.dropna()")),
        ("one filled table", ONE_LOGIT.format(table="survey.fillna(survey.mean())")),
        ("filled or dropped", diabetes(tidy="survey = survey.fillna(survey.median())")),
        ("holes in diabetes", diabetes(recode='.eq("yes").astype(int)')),
        ("one unit", diabetes(ratio="np.exp(b)")),
        ("Multiply by 5 before", diabetes(ratio="5 * np.exp(b)")),
    ],
    "L5.6b": [
        (RIGHT, 'result = il.fit("visit3 ~ treated + visit0", wide, m=10, seed=SEED)'),
        (
            RIGHT,
            'tables = il.impute(wide, m=10, method="normal", seed=SEED)\n'
            'model = "I(visit3 - visit0) ~ C(treated)"\n'
            "result = il.pool(smf.ols(model, t).fit() for t in tables)",
        ),
        (RIGHT, 'result = il.fit("visit3 ~ treated", wide, m=5, method="pmm", seed=SEED)'),
        ("deletion", 'result = smf.ols("visit3 ~ treated", wide).fit()'),
        ("one filled", 'result = smf.ols("visit3 ~ treated", wide.ffill(axis=1)).fit()'),
        (
            "and visit 1",
            'result = il.fit("visit3 ~ treated", wide[["visit3", "treated"]], m=10, seed=SEED)',
        ),
    ],
}
