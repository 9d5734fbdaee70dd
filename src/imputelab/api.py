"""`impute` and `fit`: the stages, in order."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS

from . import limits
from .analysis import Estimator, check_drawable, check_estimable, refuse
from .arrays import Seed
from .imputations import Imputations, check_shift, numeric_column
from .pooling import Pooled, require_two
from .running import one_thread
from .sampler.chains import CAP, run
from .sampler.draws import Draws
from .sampler.plan import Planner, matters
from .table.columns import Column, column_names, read_table
from .table.doubts import doubts, never_observed
from .table.formula import Design, Formula
from .table.misread import listed

type Method = str | Mapping[Any, str] | None
METHODS = frozendict({"binary": "logistic", "categorical": "multinomial", "constant": "constant"})


def impute(
    data: pd.DataFrame,
    m: int = 20,
    formula: str | None = None,
    model: Any = OLS,
    method: Method = None,
    iterations: int | None = None,
    shift: Mapping[Any, float] | None = None,
    seed: Seed = None,
) -> Imputations:
    """Fill the holes m times by chained equations, one chain for each table.

    Parameters
    ----------
    data : DataFrame
        The table. It is not changed. A column that cannot be used, such as a date or free text, is
        carried along, holes and all.
    m : int
        The number of completed tables.
    formula : str, optional
        The analysis to come. The draws then respect its interactions, powers and logs, and
        `C(x)` makes x categorical. Without it they hold main effects only.
    model : statsmodels class
        sm.OLS, Logit, Probit, Poisson, NegativeBinomial or GLM, or a `functools.partial` of one,
        such as a GLM with its family. Under Poisson the draws follow that model, if it fits.
    method : "normal", "pmm" or dict by column, optional
        For numeric columns. The default draws keep a column's shape. "normal" draws from a
        Bayesian linear regression, and "pmm" matches among five donors.
    iterations : int, optional
        Sweeps per chain. By default the chains run until they have mixed, up to 500 sweeps.
    shift : dict, optional
        Amounts to add to some columns' draws, in their own units, once the chains have ended.
    seed : int or Generator, optional
        The same seed gives the same tables.

    Examples
    --------
    >>> import imputelab as il
    >>> _, observed = il.example_data()
    >>> tables = il.impute(observed, m=5, seed=1)
    >>> len(tables), int(tables[0].isna().sum().sum())
    (5, 0)
    """
    parsed = None if formula is None else Formula(formula, column_names(data))
    return _impute(data, m, parsed, Estimator(model), method, iterations, shift, seed)


def fit(
    formula: str,
    data: pd.DataFrame,
    model: Any = OLS,
    m: int = 20,
    method: Method = None,
    iterations: int | None = None,
    shift: Mapping[Any, float] | None = None,
    seed: Seed = None,
    cov_type: str = "nonrobust",
) -> Pooled:
    """Impute with the formula in mind, fit it to every table, and pool.

    This is `impute(data, formula=formula, ...)` followed by `.fit(formula, model)`, and takes
    the same arguments. Columns outside the formula still help to fill the holes. `cov_type`,
    "HC0" to "HC3", chooses robust standard errors. Beyond OLS, statsmodels has only "HC0".

    Examples
    --------
    >>> import imputelab as il
    >>> _, observed = il.example_data()
    >>> il.fit("y ~ x", observed, seed=1).summary().index.tolist()
    ['Intercept', 'x']
    """
    parsed, estimator = Formula(formula, column_names(data)), Estimator(model, cov_type)
    limits.check_count("m", m)
    require_two(m)
    tables = _impute(data, m, parsed, estimator, method, iterations, shift, seed, fitting=True)
    return tables.fit_parsed(parsed, estimator)


@one_thread()
def _impute(
    data: pd.DataFrame, m: int, formula: Formula | None, estimator: Estimator,
    method: Method, iterations: int | None, shift: Mapping[Any, float] | None, seed: Seed,
    fitting: bool = False,
) -> Imputations:  # fmt: skip
    limits.check_job(len(data), len(column_names(data)), m, iterations)
    data = data.copy(deep=False)  # copy on write keeps it out of reach of the caller's later edits
    needed, categorical = (formula.columns, formula.categorical) if formula else (set(), set())
    columns, rng = read_table(data, needed, categorical), np.random.default_rng(seed)
    refuse(
        f"Column {n!r} {c.problem}."
        for n, c in columns.items()
        if n in needed and c.unfit_for_formula
    )
    usable = {name: column for name, column in columns.items() if column.width}
    holes = {name: column.holes.size for name, column in usable.items() if column.holes.size}
    limits.check_design(
        len(data), 1 + sum(c.width for c in usable.values()), m * sum(holes.values())
    )
    methods, shifts = _choose_methods(method, columns, formula), check_shift(shift or {}, columns)
    # Observed values stand in for the holes until the chains start.
    start = {
        name: c.filled(rng.choice(c.observed, c.holes.size)) if c.holes.size else c.values
        for name, c in columns.items()
        if name in usable or name in needed
    }
    design = Design(formula, columns, start) if formula and needed & holes.keys() else None
    if design:
        check_drawable(design, start, methods)
    if design and fitting:  # refuse now, not after the run
        estimator.outcome_levels(design, start)
        check_estimable(design, start)
    watched = [
        name
        for name in holes
        if matters(columns[name]) and (name in needed or not design)
        # A relation that is never observed cannot settle, and is reported as a doubt.
        if not never_observed(columns[name], usable.values())
    ]
    drawn = Draws()
    if holes:
        planner = Planner(usable, methods, start, design, estimator.is_poisson)
        drawn = run(planner, m, iterations, watched, rng)
    for name, column in columns.items():
        if column.kind == "constant" and column.holes.size:  # its only level is number 0
            drawn.values[name] = np.zeros((m, column.holes.size))
    draws = {name: drawn.values[name] for name in columns if name in drawn.values}
    notes = _report(columns, needed, drawn, iterations)
    text = design.formula.text if design else None
    return Imputations(
        data, m, columns, methods, draws, drawn.traces, drawn.labels, drawn.scales, notes, text
    ).shift(shifts)


def _choose_methods(
    method: Method, columns: Mapping[str, Column], formula: Formula | None
) -> dict[str, str]:
    methods = {name: METHODS.get(column.kind, "default") for name, column in columns.items()}
    numeric = [name for name, column in columns.items() if column.kind == "numeric"]
    asked = method if isinstance(method, Mapping) else dict.fromkeys(numeric, method)
    for choice in method.values() if isinstance(method, Mapping) else [method]:
        if choice not in (None, "normal", "pmm"):
            raise ValueError(f"Unknown method {choice!r}. Use 'normal', 'pmm', or a dict of those.")
    # Normal draws would ignore the outcome's transform, which the default draws learn.
    left = (
        formula.reads[formula.outcome] if formula and formula.outcome not in formula.plain else ()
    )
    for label, choice in asked.items():
        name = numeric_column(label, columns, "method=").name
        methods[name] = "default" if not choice or (name in left and choice == "normal") else choice
    return methods


def _report(
    columns: Mapping[str, Column], needed: set[str], drawn: Draws, iterations: int | None
) -> list[str]:
    """The notes on a run. Those that its owner must act on also go into one warning."""
    used = needed.union(*(drawn.reads.get(name, ()) for name in needed)) or columns.keys()
    alerts = [
        f"Column {name!r} {doubt}."
        for name, column in columns.items()
        if name in used or column.kind == "constant"
        for doubt in doubts(
            column, [c for c in columns.values() if c.name in used or name in needed]
        )
    ]
    if drawn.unmixed:
        alerts.append(
            f"The chains for {listed(drawn.unmixed, 20)} have not mixed in {iterations or CAP} "
            "iterations. Most likely other columns determine these almost exactly, or they are "
            "seldom observed together. Drop a derived column or one of a close pair, or "
            + ("leave iterations= out." if iterations else "set iterations=.")
        )
        refuse([] if iterations else alerts)
    carried = [c for c in columns.values() if c.problem and c.name not in needed]
    names = listed((column.name for column in carried), 100)
    notes = [f"Carried along, not imputed and not used as predictors: {names}."] * bool(carried)
    lost = [
        f"Column {c.name!r} {c.problem}." for c in carried if c.holes.size or c.kind == "unusable"
    ]
    if warned := (notes + lost if lost and not needed else []) + alerts:
        warnings.warn("\n".join(warned), stacklevel=5)
    return notes + alerts
