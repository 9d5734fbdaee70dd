"""`impute` and `fit`: the stages, in order."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS

from . import limits
from .analysis import Analysis, read_analysis
from .arrays import Floats, Seed
from .checks import check_drawable, check_estimable
from .fitting import outcome_levels
from .imputations import Imputations, check_shift, numeric_column
from .notes import report
from .pooling import Pooled, require_two
from .refusals import refuse
from .running import one_thread
from .sampler.job import Job
from .sampler.run import Draws, draw_tables
from .table.columns import Column, column_names, read_table
from .table.formula import Design, Formula, read_formula
from .troubles import apart, far_draws, left_out, not_mixed

type Method = str | Mapping[Any, str] | None
# An `ordered` flag is often set by the file's reader, not its owner, so the draws do not trust it.
METHODS = frozendict(
    binary="logistic", categorical="multinomial", ordered="multinomial", constant="constant"
)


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
        such as a GLM with its family, or Poisson with `exposure=`. The draws follow that model.
    method : "normal", "pmm" or dict by column, optional
        For numeric columns. The default draws keep a column's mean and shape. "normal" draws
        from a Bayesian linear regression, and "pmm" matches among five donors.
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
        tables = _impute(data, m, analysis, method, iterations, shift, seed, will_fit=True)
        return tables.fit_analysis(analysis)


def _impute(
    data: pd.DataFrame,
    m: int,
    analysis: Analysis | None,
    method: Method,
    iterations: int | None,
    shift: Mapping[Any, float] | None,
    seed: Seed,
    will_fit: bool = False,
) -> Imputations:
    limits.check_job(len(data), len(column_names(data)), m, iterations)
    data = data.copy(deep=False)  # copy on write keeps it out of reach of the caller's later edits
    rng = np.random.default_rng(seed)
    formula = analysis.formula if analysis else None
    needed = formula.columns if formula else set()
    columns = _read_columns(data, formula, m)
    methods = _choose_methods(method, columns, analysis)
    shifts = check_shift(shift or {}, columns)

    usable = {name: column for name, column in columns.items() if column.width}
    job = Job(usable, methods)
    stand_ins = {
        name: _with_stand_ins(column, rng)
        for name, column in columns.items()
        if name in usable or name in needed
    }
    if analysis and needed.intersection(job.incomplete):
        design = Design(analysis.formula, columns, stand_ins)
        check_drawable(design, stand_ins, methods)
        if will_fit or analysis.model is not OLS:  # OLS is also the default for no model at all
            outcome_levels(analysis, design, stand_ins)
        if will_fit:  # refuse now, not after the run
            check_estimable(design, stand_ins)
        job = Job(usable, methods, analysis, design)
    drawn = draw_tables(job, stand_ins, m, iterations, rng) if job.incomplete else Draws()

    tables = Imputations(
        data=data,
        m=m,
        columns=columns,
        methods=methods,
        draws=_all_draws(columns, drawn, m),
        traces=dict(drawn.traces),
        plan=drawn.plan,
        notes=_notes(job, columns, needed, drawn, iterations),
        formula=job.analysis.formula.text if job.analysis else None,
        offset=job.analysis.offset if job.analysis else None,
    )
    return tables.shift(shifts)


def _read_columns(data: pd.DataFrame, formula: Formula | None, m: int) -> dict[str, Column]:
    """Every column, once the formula's are known to be usable and the job within the limits."""
    needed = formula.columns if formula else set()
    columns = read_table(data, needed, formula.categorical if formula else set())
    refuse(
        f"Column {name!r} {column.problem}."
        for name, column in columns.items()
        if name in needed and column.unfit_for_formula
    )
    width = 1 + sum(column.width for column in columns.values())
    holes = sum(column.holes.size for column in columns.values() if column.width)
    limits.check_design(len(data), width, m * holes)
    return columns


def _with_stand_ins(column: Column, rng: np.random.Generator) -> Floats:
    """Observed values stand in for the holes until the chains start."""
    if not column.holes.size:
        return column.values
    return column.filled(rng.choice(column.observed, column.holes.size))


def _choose_methods(
    method: Method, columns: Mapping[str, Column], analysis: Analysis | None
) -> dict[str, str]:
    for choice in method.values() if isinstance(method, Mapping) else [method]:
        if choice not in (None, "normal", "pmm"):
            raise ValueError(f"Unknown method {choice!r}. Use 'normal', 'pmm', or a dict of those.")
    methods = {name: METHODS.get(column.kind, "default") for name, column in columns.items()}
    numeric = [name for name, column in columns.items() if column.kind == "numeric"]
    asked = method if isinstance(method, Mapping) else dict.fromkeys(numeric, method)
    for label, choice in asked.items():
        methods[numeric_column(label, columns, "method=").name] = choice or "default"
    if analysis:
        # Normal draws would ignore the outcome's transform, or the analysis's family.
        formula = analysis.formula
        if formula.outcome not in formula.plain or analysis.model is not OLS:
            for name in formula.reads[formula.outcome]:
                if methods[name] == "normal":
                    methods[name] = "default"
    return methods


def _all_draws(columns: Mapping[str, Column], drawn: Draws, m: int) -> dict[str, Floats]:
    """The sampler's draws, and for a constant column its only level, which is number 0."""
    draws = {}
    for name, column in columns.items():
        if name in drawn.values:
            draws[name] = drawn.values[name]
        elif column.kind == "constant" and column.holes.size:
            draws[name] = np.zeros((m, column.holes.size))
    return draws


def _notes(
    job: Job, columns: Mapping[str, Column], needed: set[str], drawn: Draws, iterations: int | None
) -> list[str]:
    """What the table's owner should know. Chains that have not mixed at the cap are refused."""
    used = needed.union(*map(drawn.plan.reads, needed)) or set(columns)
    troubles = [*far_draws(job, drawn, used), *left_out(job, drawn), *apart(drawn)]
    if drawn.unmixed:
        troubles.append(not_mixed(drawn.unmixed, iterations))
        if not iterations:
            refuse(troubles)
    return report(columns, needed, used, troubles)
