"""Chained equations: redraw each incomplete column from the others, in turn."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Floats, Ints
from .families.protocol import Cells, Law
from .job import Job
from .numerics.newton import Mode
from .numerics.slicing import Weight
from .plan import Model, Plan
from .trials import Trials, cells_of
from .working import Table

MOST_TRIES = 10

type Modes = Mapping[Model, Mode | None]
type Laws = Mapping[Model, Law]


def sweep(
    job: Job, plan: Plan, table: Table, last: Modes, kept: Laws, rng: np.random.Generator
) -> dict[Model, Law]:
    """One iteration. It changes the table, and returns the laws that it drew from.

    `last` has each model's last mode, and `kept` any laws that need not be drawn afresh.

    Weighting a predictor's draws by the outcome's likelihood makes them compatible with the
    formula (Bartlett, Seaman, White and Carpenter, 2015).
    """
    laws = dict(kept)
    for step in plan.steps:
        # 1. Draw the parameters of each model that the step needs, once a sweep.
        for model in step.models:
            if model not in laws:
                x = table.predictors(model.predictors, model.fitted_rows)
                y = table.values[model.name].take(model.fitted_rows, axis=1)
                laws[model] = model.family.draw(x, y, last.get(model), rng)

        # 2. For a predictor of the formula, ask how well each value would explain the outcome.
        trials = Trials(job, plan, table, step)
        weight = None
        if step.weighted_by:
            weight = trials.likelihood(step.weighted_by, laws[step.weighted_by])

        # 3. Draw a value for each hole.
        law = laws[step.model]
        holes = cells_of(table, step.model, law.coefficients, step.rows)
        drawn = draw_possible(law, holes, weight, trials, rng)

        # 4. Write it, with any cells that are computed from it.
        table.put(step.rows, trials.completed(drawn))
    return laws


def modes_of(laws: Laws) -> Modes:
    """Where the next sweep's searches for the parameters start."""
    return {model: law.mode for model, law in laws.items()}


def draw_possible(
    law: Law, holes: Cells, weight: Weight | None, trials: Trials, rng: np.random.Generator
) -> Floats:
    """Draw again wherever a value makes its row impossible.

    A hole that runs out of tries keeps its value. If that is impossible too, as a stand-in can
    be, it tries the two ends of the column.
    """
    values = holes.values.copy()
    pending = np.arange(len(values))

    def offer(trial: Floats, which: Ints) -> Ints:
        is_possible = trials.are_possible(trial, which)
        values[which[is_possible]] = trial[is_possible]
        return which[~is_possible]

    for _ in range(MOST_TRIES):
        pending = offer(law.sample(holes.take(pending), _among(pending, weight), rng), pending)
        if not pending.size:
            return values
    pending = offer(values[pending], pending)
    observed = trials.job.columns[trials.step.name].observed
    for end in (observed.min(), observed.max()):
        if pending.size:
            pending = offer(np.full(len(pending), end), pending)
    return values


def _among(pending: Ints, weight: Weight | None) -> Weight | None:
    """The weight, for cells that are numbered within those pending."""
    if weight is None:
        return None
    return lambda trial, which: weight(trial, pending.take(which))
