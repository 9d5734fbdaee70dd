"""The chapter's experiment, run on the reader's own table and analysis."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import special
from statsmodels.regression.linear_model import OLS

from .. import limits
from ..analysis import Analysis, read_analysis
from ..refusals import refuse
from ..simulation import score, simulate
from ..table.columns import Column, read_table
from ..table.formula import read_formula
from .experiment import IMPUTATIONS, Experiment, population
from .holes import learn_holes
from .report import Audit, notes_on

FEWEST_ROWS = 50  # complete ones, to stand for a population
ROWS_PER_COEFFICIENT = 5
Z = special.ndtri(0.975)


def audit(
    formula: str,
    data: pd.DataFrame,
    model: Any = OLS,
    samples: int = 200,
    seed: int | None = None,
    cov_type: str = "nonrobust",
) -> Audit:
    """Do this analysis's 95% intervals cover, on a table like this one?

    The rows that are complete in the formula's columns are the population, each weighted by one
    over its chance of being complete, and their fit is the truth. Each sample is as large as
    `data`, and gets holes like its own, hidden by values that stay observed. The full sample,
    deletion, mean imputation and the default draws are then scored. The arguments are those of
    `fit` and `simulate`.

    Examples
    --------
    >>> import imputelab as il
    >>> _, observed = il.example_data()
    >>> scores = il.audit("y ~ x", observed, samples=20, seed=1)
    >>> bool(scores.loc[("x", "mean imputation"), "coverage"] < 0.5)
    True
    """
    analysis = read_analysis(read_formula(formula, data), model, len(data), cov_type)
    limits.check_count("samples", samples)
    tables = samples * IMPUTATIONS
    limits.enforce("rows times imputations", len(data) * tables, "The audit", "Lower samples.")
    needed = analysis.formula.columns
    columns = read_table(data, needed, analysis.formula.categorical)
    refuse(_obstacles(analysis, columns))
    kept = [at for at, c in enumerate(columns.values()) if c.name in needed or not c.problem]

    planter = learn_holes(columns, needed)
    _require_rows(len(planter.complete), FEWEST_ROWS)
    experiment = Experiment(
        data=data.iloc[:, kept].rename(columns=str),
        planter=planter,
        population=population(planter.weights),
        formula=analysis.formula.text,
        borrowed=analysis.formula.borrowed,
        needed=sorted(needed),
        model=partial(analysis.model, **analysis.options),
        cov_type=analysis.cov_type,
    )
    truth = experiment.truth()
    _require_rows(len(planter.complete), ROWS_PER_COEFFICIENT * len(truth))

    experiment.fit(experiment.data, np.arange(len(data)))  # what `fit` refuses, it refuses now
    every_run = simulate(partial(experiment.run, list(truth.index)), samples, seed)
    answered = every_run.groupby("sample").filter(lambda run: run.notna().all(axis=None))
    failed = samples - answered["sample"].nunique()
    if 2 * failed > samples:
        raise ValueError(
            f"In {failed} of {samples} samples, some method could not fit the formula. Most "
            "likely a level or an event is rare among the complete rows. Merge it, or drop terms."
        )
    terms = answered["method"].str[0]
    answered["method"] = answered["method"].str[1]
    runs = {term: answered[terms == term].reset_index(drop=True) for term in truth.index}

    scores = {term: score(runs[term], truth[term]) for term in truth.index}
    result = Audit(pd.concat(scores, names=["term", "method"]))
    result.runs = runs
    result.truth = truth
    errors = result["width"].xs("deletion", level="method") / (2 * Z)
    result.floor = _coverage_at(Z * experiment.luck() / errors)
    result.notes = notes_on(experiment, columns, samples, failed)
    return result


def _obstacles(analysis: Analysis, columns: Mapping[str, Column]) -> list[str]:
    formula = analysis.formula
    unfit = [c for c in columns.values() if c.name in formula.columns and c.unfit_for_formula]
    obstacles = [f"Column {column.name!r} {column.problem}." for column in unfit]
    rows = len(columns[min(formula.columns)].values)
    for name, value in formula.borrowed.items():
        if isinstance(value, np.ndarray | pd.Series | pd.DataFrame | list) and len(value) == rows:
            obstacles.append(f"{name!r} cannot be sampled with the rows. Make it a column of data.")
    return obstacles


def _require_rows(complete: int, needed: int) -> None:
    if complete < needed:
        raise ValueError(
            f"Only {complete} rows are complete in the formula's columns, and the audit needs "
            f"{needed} to stand for a population. Drop any term that has many holes."
        )


def _coverage_at(bias: pd.Series) -> pd.Series:
    """How often a 95% interval covers, with a bias of so many standard errors."""
    return (special.ndtr(Z - bias) - special.ndtr(-Z - bias)).rename("floor")
