"""The forms in which a column, or a term of the formula, may predict others."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np
import patsy
from scipy import special

from ..arrays import Floats, Ints, Values
from ..table.columns import Column
from ..table.formula import Design
from .job import Job

OFFSET = "(offset)"  # the analysis's offset, which the working table holds like a column
SMALLEST_LEVEL = 5  # rarer levels are merged with the commonest
RANK_KNOTS = 25
BENDS = (0.15, 0.5, 0.85)  # the quantiles at which a line may bend
SKEWED = 0.97  # with a lower correlation between values and ranks, the ranks are worth offering
TAIL = 0.02  # the share of values at each end that could be wild
MARGIN = 0.5  # how many ranges beyond the observed values a draw still counts as a predictor
WILD = 10  # a wild value is this many times as far from the median as the next one


@dataclass(frozen=True, eq=False)
class Form:
    """Some predictors, as a function of the columns that they read: one array row for each."""

    label: str
    role: Literal["main", "curve", "term", "offset"]
    reads: frozenset[str]
    encode: Callable[[Values], Floats]
    width: int = 1
    start: int = 0  # among all the predictors, of which the intercept is number 0
    corner: float | None = None  # where a bent line bends

    @property
    def positions(self) -> Ints:
        return np.arange(self.start, self.start + self.width)


def all_forms(job: Job, start: Values) -> list[Form]:
    """Every predictor that any column's model may have, numbered."""
    forms = []
    is_plain = not any(job.methods[name] not in ("normal", "pmm") for name in _modelled(job))
    for column in job.columns.values():
        if column.levels is not None:
            forms.append(_indicators(column))
        elif is_plain:
            forms.append(_standardised(column.name, "main", column, np.asarray))
        else:
            forms += _numeric_forms(column)
    if job.design:
        forms += [_term(job.design, term, start) for term in job.design.info.terms if term.factors]
    if OFFSET in start:
        forms.append(Form(OFFSET, "offset", frozenset([OFFSET]), lambda v: v[OFFSET][None]))
    starts = np.cumsum([1, *(form.width for form in forms)]).tolist()
    return [replace(form, start=start) for form, start in zip(forms, starts)]


def _modelled(job: Job) -> list[str]:
    """The columns whose methods say whether curves are wanted: the numeric ones, if any."""
    numeric = [name for name in job.incomplete if job.columns[name].levels is None]
    return numeric or list(job.incomplete)


def _indicators(column: Column) -> Form:
    levels, counts = column.distinct
    baseline, runner_up = np.argsort(-counts, kind="stable")[:2]
    has_own = counts >= SMALLEST_LEVEL
    has_own[baseline] = False
    has_own[runner_up] = True  # so that the form is never empty
    marked = levels[has_own, None]

    def encode(values: Values) -> Floats:
        return (values[column.name] == marked).astype(float)

    return Form(column.name, "main", frozenset([column.name]), encode, len(marked))


def _numeric_forms(column: Column) -> list[Form]:
    """The column itself, and its curves: a square, some bends, and its ranks if it is skewed."""
    name = column.name
    low, high = _tame_range(column.observed)
    values, counts = column.distinct
    shares = (counts.cumsum() - counts / 2) / counts.sum()
    scores = special.ndtri(shares)
    grid = np.unique(scores.searchsorted(np.linspace(scores[0], scores[-1], RANK_KNOTS)))

    def ranks(numbers: Floats) -> Floats:
        return np.interp(numbers, values[grid], scores[grid])

    main = _standardised(name, "main", column, partial(_between, low, high))
    ranked = _standardised(f"{name} (ranks)", "curve", column, ranks)
    seen = {name: column.observed}
    is_skewed = np.mean(main.encode(seen) * ranked.encode(seen)) < SKEWED
    squared = ranked if is_skewed else main
    forms = [main, Form(f"{name}²", "curve", main.reads, lambda v: squared.encode(v) ** 2)]
    if is_skewed:
        forms.append(ranked)
    for corner in np.unique(values[shares.searchsorted(BENDS).clip(1, len(values) - 2)]):
        bent = _standardised(f"{name} (bent)", "curve", column, partial(_between, corner, high))
        forms.append(replace(bent, corner=corner))
    return forms


def _between(low: float, high: float, numbers: Floats) -> Floats:
    return np.minimum(np.maximum(numbers, low), high)


def _tame_range(observed: Floats) -> tuple[float, float]:
    """One wild value, such as a 999, must not throw another column's draw as far.

    Nor must a far draw, or two columns could feed each other's curves and run away.
    """
    median = np.median(observed)
    distances = np.unique(np.abs(observed - median))
    tail = distances[-2 - int(TAIL * len(distances)) :]
    jumps = np.flatnonzero((tail[:-1] > 0) & (tail[1:] > WILD * tail[:-1]))
    reach = 2 * tail[jumps[0]] if jumps.size else np.inf
    margin = MARGIN * np.ptp(observed)
    low = max(median - reach, observed.min() - margin)
    high = min(median + reach, observed.max() + margin)
    return low, high


def _standardised(
    label: str, role: Literal["main", "curve"], column: Column, shape: Callable[[Floats], Floats]
) -> Form:
    numbers = shape(column.observed)
    centre = numbers.mean()
    scale = numbers.std() or 1.0

    def encode(values: Values) -> Floats:
        return ((shape(values[column.name]) - centre) / scale)[None]

    return Form(label, role, frozenset([column.name]), encode)


def _term(design: Design, term: patsy.Term, start: Values) -> Form:
    numbers = np.nan_to_num(design.term_columns(term, start).T, nan=0, posinf=0, neginf=0)
    # A term with zeros keeps them, so that the prior can tell a rare level.
    centre = np.where(numbers.all(axis=1), numbers.mean(axis=1), 0)[:, None]
    scale = numbers.std(axis=1, keepdims=True)
    scale[scale == 0] = 1

    def encode(values: Values) -> Floats:
        return (design.term_columns(term, values).T - centre) / scale

    return Form(term.name(), "term", design.formula.columns_of(term), encode, len(numbers))
