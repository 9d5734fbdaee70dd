"""`impute` and `fit`: the stages, in order."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import patsy
from statsmodels.regression.linear_model import OLS

from . import arguments, limits, support
from .analysis import Allowance, fit_formula
from .arguments import Method
from .arrays import Floats, Seed
from .chains import Chain
from .columns import Column, column_names, filled_values, read_table
from .compatible import CompatibleChain
from .diagnostics import trace_statistic
from .fitting import outcome_levels
from .formula import Formula
from .imputations import Imputations
from .misread import listed
from .pooling import Pooled, require_two
from .running import one_thread, progress

ITERATIONS = 20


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
    """Fill the holes m times by chained equations, in m independent chains.

    Parameters
    ----------
    data : DataFrame
        The table. It is not changed. Every column helps to predict the others, except dates and
        text identifiers, which are carried along.
    m : int
        The number of completed tables.
    formula : str, optional
        The analysis to come. The draws then respect its interactions, powers and logs, and
        `C(x)` makes x categorical. Without it they hold main effects only.
    model : sm.OLS or sm.Logit
        The model that goes with `formula`.
    method : "normal", "pmm" or dict by column, optional
        For numeric columns: draws from a Bayesian regression (the default), or predictive mean
        matching with five donors. Other columns get logistic or multinomial draws.
    iterations : int, optional
        Sweeps per chain. The default is 20, or 1 where further sweeps would change nothing.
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
    scope = patsy.EvalEnvironment.capture(1)
    parsed = None if formula is None else Formula(formula, column_names(data), scope)
    return _impute(data, m, parsed, support.check_model(model), method, iterations, shift, seed)


def fit(
    formula: str,
    data: pd.DataFrame,
    model: Any = OLS,
    m: int = 20,
    method: Method = None,
    iterations: int | None = None,
    shift: Mapping[Any, float] | None = None,
    seed: Seed = None,
) -> Pooled:
    """Impute with the formula in mind, fit it to every table, and pool.

    This is `impute(data, formula=formula, ...)` followed by `.fit(formula, model)`, and takes
    the same arguments. Columns outside the formula still help to fill the holes.

    Examples
    --------
    >>> import imputelab as il
    >>> _, observed = il.example_data()
    >>> il.fit("y ~ x", observed, seed=1).summary().index.tolist()
    ['Intercept', 'x']
    """
    parsed = Formula(formula, column_names(data), patsy.EvalEnvironment.capture(1))
    model = support.check_model(model)
    arguments.check_count("m", m)
    require_two(m)
    tables = _impute(data, m, parsed, model, method, iterations, shift, seed)
    return fit_formula(tables, parsed, model, check=False)


@one_thread()
def _impute(
    data: pd.DataFrame,
    m: int,
    formula: Formula | None,
    model: type,
    method: Method,
    iterations: int | None,
    shift: Mapping[Any, float] | None,
    seed: Seed,
) -> Imputations:
    names = column_names(data)
    arguments.check_count("m", m)
    limits.enforce("imputations", m, "m", "Lower it.")
    limits.enforce("rows times imputations", len(data) * m, "The job", "Lower m, or sample rows.")
    limits.enforce("numbers held in memory", len(data) * len(names), "data", "Use fewer columns.")
    if iterations is not None:
        arguments.check_count("iterations", iterations)
        limits.enforce("iterations", iterations, "iterations", "Lower it.")
    data = data.copy(deep=False)  # pandas copies on write, so the caller's edits cannot reach it
    columns = read_table(data, formula.categorical if formula else ())
    arguments.check_size(columns, len(data), m)
    methods = arguments.choose_methods(method, columns)
    shifts = arguments.check_shift({} if shift is None else shift, columns)

    sampler: Chain | CompatibleChain
    if formula and any(columns[name].width for name in formula.columns & methods.keys()):
        sampler = CompatibleChain(columns, methods, formula)
        outcome_levels(sampler.design, sampler.values, model)  # refuse now, not after the run
    else:
        sampler = Chain(columns, methods)
    iterations = iterations or (ITERATIONS if sampler.needs_iterating else 1)
    draws, traces = _run_chains(sampler, columns, m, iterations, np.random.default_rng(seed))

    carried = [name for name, column in columns.items() if column.carried]
    notes = [f"Carried along, not used as predictors: {listed(carried, 20)}."] if carried else []
    allowance = None
    if isinstance(sampler, CompatibleChain):
        design, values = sampler.design, filled_values(columns, draws, 0)
        matrix = design.matrix(design.evaluate_all(values))
        allowance = Allowance(design.formula.columns, design.outcome(values), matrix)
    return Imputations(data, m, columns, methods, draws, traces, notes, allowance).shift(shifts)


def _run_chains(
    sampler: Chain | CompatibleChain,
    columns: Mapping[str, Column],
    m: int,
    iterations: int,
    rng: np.random.Generator,
) -> tuple[dict[str, Floats], dict[str, Floats]]:
    incomplete = {name: column for name, column in columns.items() if column.holes.size}
    # Zeros are already right for a constant column: its only level is number 0.
    draws = {name: np.zeros((m, column.holes.size)) for name, column in incomplete.items()}
    statistics = {name: trace_statistic(c) for name, c in incomplete.items() if c.width}
    traces = {name: np.empty((m, iterations)) for name in statistics}
    for number in progress(range(m), m, "Imputing"):
        for iteration, current in enumerate(sampler.run(iterations, rng)):
            for name, statistic in statistics.items():
                traces[name][number, iteration] = statistic(current[name])
        for name in statistics:
            draws[name][number] = current[name]
    return draws, traces
