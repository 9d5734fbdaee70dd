"""`impute` and `fit`: the stages, in order."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS

from . import limits
from .analysis import Analysis, read_analysis
from .arrays import Seed
from .checks import check_drawable, check_estimable
from .fitting import outcome_levels
from .imputations import Imputations, check_shift, numeric_column
from .notes import report
from .pooling import Pooled, require_two
from .refusals import refuse
from .running import one_thread
from .sampler.chains import CAP, run
from .sampler.draws import Draws
from .sampler.plan import Planner, matters
from .table.columns import Column, column_names, read_table
from .table.doubts import never_observed
from .table.formula import Design, Formula, read_formula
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
    analysis = None
    if formula is not None:
        analysis = read_analysis(read_formula(formula, data), model, len(data))
    with one_thread():
        return _impute(data, m, analysis, method, iterations, shift, seed)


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
    analysis = read_analysis(read_formula(formula, data), model, len(data), cov_type)
    return impute_and_fit(analysis, data, m, method, iterations, shift, seed)


def impute_and_fit(
    analysis: Analysis,
    data: pd.DataFrame,
    m: int,
    method: Method = None,
    iterations: int | None = None,
    shift: Mapping[Any, float] | None = None,
    seed: Seed = None,
) -> Pooled:
    """`fit`, for an analysis that has been read already."""
    limits.check_count("m", m)
    require_two(m)
    with one_thread():
        tables = _impute(data, m, analysis, method, iterations, shift, seed, fitting=True)
        return tables.fit_analysis(analysis)


def _impute(
    data: pd.DataFrame,
    m: int,
    analysis: Analysis | None,
    method: Method,
    iterations: int | None,
    shift: Mapping[Any, float] | None,
    seed: Seed,
    fitting: bool = False,
) -> Imputations:
    formula = analysis.formula if analysis else None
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
    if analysis and design and fitting:  # refuse now, not after the run
        outcome_levels(analysis, design, start)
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
        is_poisson = analysis is not None and "Poisson" in analysis.name
        planner = Planner(usable, methods, start, design, is_poisson)
        drawn = run(planner, m, iterations, watched, rng)
    for name, column in columns.items():
        if column.kind == "constant" and column.holes.size:  # its only level is number 0
            drawn.values[name] = np.zeros((m, column.holes.size))
    draws = {name: drawn.values[name] for name in columns if name in drawn.values}
    used = needed.union(*(drawn.reads.get(name, ()) for name in needed)) or columns.keys()
    troubles = []
    if drawn.unmixed:
        troubles.append(
            f"The chains for {listed(drawn.unmixed, 20)} have not mixed in {iterations or CAP} "
            "iterations. Most likely other columns determine these almost exactly, or they are "
            "seldom observed together. Drop a derived column or one of a close pair, or "
            + ("leave iterations= out." if iterations else "set iterations=.")
        )
        refuse([] if iterations else troubles)
    notes = report(columns, needed, used, troubles)
    offset = analysis.offset if analysis and design else None
    text = design.formula.text if design else None
    return Imputations(
        data,
        m,
        columns,
        methods,
        draws,
        drawn.traces,
        drawn.labels,
        drawn.scales,
        notes,
        text,
        offset,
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
