"""What students do with their tables, and what their teacher does with the answers."""

import io
import json
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

import imputelab as il
from imputelab.course.homework import FORMULA, MARKS, NUMBERS, Trial, main

SECRET = "varied-only the instructor knows this"
FULL = sum(MARKS.values())
IMPUTATIONS = 100  # as the page asks


def clean(text):
    """What a student does, from the page's description alone."""
    table = pd.read_csv(io.StringIO(text), na_values=[999]).drop_duplicates("patient")
    table["drug"] = (table["arm"].str.strip().str.lower() == "drug").astype(int)
    return table[["drug", "baseline", "week4", "week12"]].reset_index(drop=True)


def ends(fit):
    return np.array([fit.params["drug"], *fit.conf_int().loc["drug"]])


def least_squares(table, formula=FORMULA):
    return ends(smf.ols(formula, table).fit())


def imputed(table, method=None, m=IMPUTATIONS):
    summary = il.fit(FORMULA, table, m=m, method=method, seed=1).summary()
    return summary.loc["drug", ["estimate", "ci_low", "ci_high"]]


def unpooled(table, m):
    """The mean of the estimates, with the mean of their standard errors."""
    tables = il.impute(table, m=m, method="normal", seed=1)
    return np.mean([least_squares(filled) for filled in tables], axis=0)


def regression_imputation(table):
    fills = smf.ols(f"{FORMULA} + week4", table).fit().predict(table)
    return least_squares(table.fillna({"week12": fills}))


def weighted(table, predictors="drug + week4"):
    stayed = table["week12"].notna()
    model = smf.logit(f"stayed ~ {predictors}", table.assign(stayed=stayed.astype(int)))
    weights = 1 / model.fit(disp=False).predict()[stayed]
    return ends(smf.wls(FORMULA, table[stayed], weights=weights).fit(cov_type="HC1"))


# Each method, and what it should earn of the four marks for the estimate and the interval.
METHODS = {
    "default draws": (imputed, 4),
    "normal draws": (partial(imputed, method="normal"), 4),
    "matching": (partial(imputed, method="pmm"), 4),
    "weighting": (weighted, 4),
    "weighting by arm": (partial(weighted, predictors="drug * (baseline + week4)"), 4),
    "standard errors averaged": (partial(unpooled, m=5), 2),
    "one imputed table": (partial(unpooled, m=1), 2),
    "regression imputation": (regression_imputation, 2),
    "deletion": (least_squares, 0),
    "deletion minus 3": (lambda table: least_squares(table) - 3, 0),
    "mean imputation": (lambda table: least_squares(table.fillna(table.mean())), 0),
    "forward fill": (lambda table: least_squares(table.ffill(axis=1)), 0),
    "week 4 left out": (lambda table: imputed(table.drop(columns="week4"), "normal", m=5), 0),
    "week 4 adjusted for": (partial(least_squares, formula=f"{FORMULA} + week4"), 0),
}


def solve(trial, method=weighted):
    table = clean(trial.csv)
    numbers = [int(table["week12"].isna().sum()), least_squares(table)[0], *method(table)]
    return {"trial": trial.code, "paragraph": "Words.", **dict(zip(NUMBERS, numbers))}


@cache
def right_answers(student):
    return frozendict(solve(Trial(student, SECRET)))


def as_json(student, **changes):
    return json.dumps({**right_answers(student), **changes})


def send(name, text, encoding="utf-8"):
    path = Path("answers", name)
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding=encoding)


def marked(answers="answers", *options):
    main(["mark", "class.csv", answers, "marks.csv", *options])
    marks = pd.read_csv("marks.csv", dtype={"student": str, "remarks": str, "paragraph": str})
    return marks.fillna({"total": -1, "remarks": "", "paragraph": ""}).set_index("student")
