"""What would follow if one step's holes took some trial values."""

from collections.abc import Callable
from functools import cached_property
from typing import cast

import numpy as np

from ..arrays import Floats, Ints, Values
from .derived import within_levels
from .families.protocol import Cells, Law, OutcomeLaw
from .job import Job
from .plan import Model, Plan, Step
from .working import Table

ROUNDING = 1e-9  # as a share of a column's greatest value


def cells_of(table: Table, model: Model, coefficients: Floats, rows: Ints) -> Cells:
    """These rows of the model's column in every chain, scored by these coefficients."""
    scores = (coefficients @ table.predictors(model.predictors, rows)).swapaxes(0, 1)
    chain = np.arange(table.chains).repeat(len(rows))
    values = table.cells([model.name], rows)[model.name]
    return Cells(scores.reshape(len(scores), -1), chain, values)


class Trials:
    """`which` numbers the step's cells, in the order of `cells_of`, that the values are for."""

    def __init__(self, job: Job, plan: Plan, table: Table, step: Step) -> None:
        self.job = job
        self.table = table
        self.step = step
        self.changing = {step.name, *(rule.name for rule in step.rules)}
        # A bound with a cell that is about to be redrawn would only ratchet this one along.
        stale = step.unread - self.changing
        self.bounds = [b for b in plan.bounds if b.names & self.changing and not b.names & stale]
        self.domains = _domains(job, self.changing)

    @cached_property
    def now(self) -> dict[str, Floats]:
        """The other cells of these rows, as far as they are needed."""
        names = {*form.reads for form in self.table.reading(self.changing)}
        names |= self.job.inside if self.domains else set()
        names |= {*rule.inputs for rule in self.step.rules}
        names |= {*bound.names for bound in self.bounds}
        return self.table.cells(names - self.changing, self.step.rows)

    def rows_with(self, trial: Floats, which: Ints) -> dict[str, Floats]:
        values = {name: cells.take(which) for name, cells in self.now.items()}
        values[self.step.name] = trial
        for rule in self.step.rules:
            values[rule.name] = rule.compute(values)
        return values

    def are_possible(self, trial: Floats, which: Ints) -> np.ndarray:
        """Whether each row keeps its bounds, its computed cells and the formula's domains."""
        possible = np.isfinite(trial)
        if not (self.step.rules or self.bounds or self.domains):
            return possible
        values = self.rows_with(np.where(possible, trial, 0), which)
        for bound in self.bounds:
            possible &= bound.holds(values)
        for rule in self.step.rules:
            low, high = self._limits(rule.name)
            possible &= (low <= values[rule.name]) & (values[rule.name] <= high)
        for evaluate in self.domains:
            possible &= np.isfinite(evaluate(values))
        return possible

    def _limits(self, name: str) -> tuple[float, float]:
        """A computed value must be one of the levels, or keep the sign of the observed ones."""
        column = self.job.columns[name]
        if column.levels is not None:
            return 0, len(column.levels) - 1
        largest = np.finfo(float).max
        is_signed = np.nanmin(column.values) < 0
        return -largest if is_signed else -ROUNDING * np.nanmax(column.values), largest

    def completed(self, drawn: Floats) -> dict[str, Floats]:
        """The cells to write: the drawn ones, and those computed from them."""
        if not self.step.rules:
            return {self.step.name: drawn}
        values = self.rows_with(drawn, np.arange(len(drawn)))
        old = self.table.cells(self.changing, self.step.rows)
        new = {name: np.where(np.isfinite(values[name]), values[name], old[name]) for name in old}
        return {name: within_levels(cells, self.job.columns[name]) for name, cells in new.items()}

    def likelihood(self, outcome: Model, law: Law) -> Callable[[Floats, Ints], Floats]:
        """How well trial values explain the outcome in their rows, as a log likelihood."""
        steady = law.coefficients.copy()
        moving = []
        for form in self.table.reading(self.changing):
            within = outcome.predictors - form.start
            own = np.flatnonzero((within >= 0) & (within < form.width))
            if own.size:
                moving.append((form, within[own], steady[:, :, own].T))
                steady[:, :, own] = 0
        cells = cells_of(self.table, outcome, steady, self.step.rows)

        def log_likelihood(trial: Floats, which: Ints) -> Floats:
            is_undefined = np.isnan(trial)
            values = self.rows_with(trial, which)
            tried = cells.take(which)
            for form, parts, coefficients in moving:
                for slopes, numbers in zip(coefficients, form.encode(values)[parts]):
                    tried.scores[:] += slopes.take(tried.chain, axis=1) * numbers
            return np.where(is_undefined, np.nan, cast(OutcomeLaw, law).log_likelihood(tried))

        return log_likelihood


def _domains(job: Job, changing: set[str]) -> list[Callable[[Values], Floats]]:
    """The parts of the formula that these columns could make undefined, such as a log."""
    if job.design is None:
        return []
    design = job.design
    formula = design.formula
    factors = [
        f for f, names in formula.reads.items() if names & changing and f not in formula.plain
    ]

    def domain(factor: object) -> Callable[[Values], Floats]:
        return lambda values: np.atleast_2d(design.evaluate(factor, values).T).sum(axis=0)

    return [domain(factor) for factor in factors]
