"""The score on real tables: each is a population, and its own regression is the truth."""

import warnings
import zlib
from typing import NamedTuple

import joblib
import numpy as np
import pandas as pd
import rival
from real_tables import UNTOUCHED, population
from scipy import stats
from study import M, by

import imputelab as il

FEWER_HOLES = 0.1  # the share hidden at random in each of three other columns
TARGETS = ("first slope", "second slope", "mean")
METHODS = ("full data", "default", "no formula", "normal", "mice", "deletion")


class Setting(NamedTuple):
    rows: int
    hidden: str  # "predictor" or "outcome"

    def __str__(self):
        return f"{self.rows:,} rows, {self.hidden} hidden"

    def roles(self, table):
        """The column that loses a third, and the one that hides it."""
        pair = table.predictors[0], table.outcome
        return pair if self.hidden == "predictor" else pair[::-1]


SETTINGS = tuple(
    Setting(rows, hidden) for rows in (400, 2500) for hidden in ("predictor", "outcome")
)


def sample_counts(per_design):
    """For each size of sample. There are many tables, so each needs few."""
    return {400: max(per_design * 3 // 40, 2), 2500: max(per_design // 40, 2)}


def sample(table, setting, number):
    """One sample, whole and with holes. Every method gets the same ones."""
    rng = np.random.default_rng([zlib.crc32(f"{table.name} {setting}".encode()), number])
    whole = population(table).sample(setting.rows, replace=True, random_state=rng)
    whole = whole.reset_index(drop=True)
    hidden, driver = setting.roles(table)
    outside = [name for name in whole if name not in (table.outcome, *table.predictors)]
    others = [table.predictors[1], *outside, *table.predictors[2:]][:3]
    chances = {hidden: by(stats.rankdata(whole[driver]))} | dict.fromkeys(others, FEWER_HOLES)
    masked = {name: whole[name].mask(rng.random(len(whole)) < p) for name, p in chances.items()}
    return whole, whole.assign(**masked)


def estimates(table, setting, data):
    """The two slopes and the hidden column's mean on the complete rows, with HC3 variances."""
    column = data[setting.roles(table)[0]].dropna()
    rows = data[[table.outcome, *table.predictors]].dropna()
    x = pd.get_dummies(rows[table.predictors], drop_first=True).to_numpy(float)
    y = rows[table.outcome].to_numpy(float)
    x = x - x.mean(axis=0)
    weights = np.linalg.pinv(x)
    slopes = weights @ y
    leverage = (x * weights.T).sum(axis=1) + 1 / len(x)
    residuals = (y - y.mean() - x @ slopes) / (1 - leverage)
    variances = weights**2 @ residuals**2
    return [*slopes[:2], column.mean()], [*variances[:2], column.var() / len(column)]


def intervals(table, setting, tables):
    """For each target, the estimate and its interval from one table, or pooled over several."""
    if not tables or any(t[table.predictors].isna().any().any() for t in tables[1:]):
        return np.full((len(TARGETS), 3), np.nan)  # the method stopped, or left holes
    means, variances = zip(*(estimates(table, setting, data) for data in tables))
    df = setting.rows - len(table.predictors) - 1
    if len(tables) > 1:
        pooled = il.pool_estimates(np.array(means), np.array(variances), df).summary()
        return pooled[["estimate", "ci_low", "ci_high"]].to_numpy()
    reach = stats.t.ppf(0.975, df) * np.sqrt(variances[0])
    return np.column_stack([means[0], means[0] - reach, means[0] + reach])


def completed_tables(table, method, whole, holed, seed):
    if method == "full data":
        return [whole]
    if method == "deletion":
        return [holed]
    formula = None if method == "no formula" else table.formula
    how = "normal" if method == "normal" else None
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return list(il.impute(holed, M, formula, method=how, seed=seed))
    except ValueError:
        return []


def runs_of(table, setting, method, samples):
    """One row for each sample and target. A refused run has no estimate."""
    drawn = [sample(table, setting, number) for number in range(samples)]
    if method == "mice":
        completed = rival.completed_tables([holed for _, holed in drawn])
    else:
        completed = (completed_tables(table, method, *pair, at) for at, pair in enumerate(drawn))
    truths, _ = estimates(table, setting, population(table))
    rows = []
    for number, tables in enumerate(completed):
        answers = intervals(table, setting, tables)
        for target, truth, (estimate, low, high) in zip(TARGETS, truths, answers):
            rows.append((number, target, estimate - truth, low <= truth <= high))
    runs = pd.DataFrame(rows, columns=["sample", "target", "miss", "covers"])
    half = "untouched" if table in UNTOUCHED else "tuned"
    return runs.assign(table=table.name, half=half, setting=str(setting), method=method)


def run(tables, methods, samples, workers=-1):
    """`samples` gives their number for each size of sample."""
    jobs = [
        joblib.delayed(runs_of)(table, setting, method, samples[setting.rows])
        for table in tables
        for setting in SETTINGS
        for method in methods
    ]
    return pd.concat(joblib.Parallel(workers)(jobs), ignore_index=True)


def errors(runs):
    """Each method's root mean squared error over the full data's, by table and target."""
    squares = runs.assign(square=runs["miss"] ** 2)
    keys = ["setting", "table", "target", "method"]
    roots = squares.groupby(keys, sort=False)["square"].mean().unstack(sort=False) ** 0.5
    return roots.div(roots["full data"], axis=0)


def score(runs):
    """By setting and method: refused runs, coverage, and the mean and worst error."""
    keys = ["setting", "method"]
    answered = runs.dropna(subset="miss")
    error = errors(runs).stack().groupby(keys, sort=False)
    refused = runs["miss"].isna().groupby([runs[key] for key in keys], sort=False).sum()
    return pd.DataFrame(
        {
            "refused": refused // len(TARGETS),
            "coverage": answered.groupby(keys, sort=False)["covers"].mean(),
            "mean_error": error.mean(),
            "worst_error": error.max(),
        }
    )


def summary(runs):
    """The score on each half of the tables, and on all of them."""
    halves = {"all": runs, **dict(list(runs.groupby("half")))}
    table = pd.concat({half: score(own) for half, own in halves.items()}, names=["half"])
    samples = runs.groupby("setting")["sample"].nunique().rename("samples")
    tables = pd.Series(
        {half: own["table"].nunique() for half, own in halves.items()}, name="tables"
    )
    return table.reset_index().join(samples, on="setting").join(tables, on="half")
