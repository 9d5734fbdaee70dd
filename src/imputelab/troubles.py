"""Signs that a run has gone wrong, or rests on a guess, each as a sentence."""

from collections.abc import Collection, Iterator

import numpy as np

from .arrays import Floats
from .sampler.job import Job
from .sampler.predictors import has_room
from .sampler.run import AGREED, CAP, Draws
from .table.misread import listed

FAR = 5  # in observed ranges, beyond the observed values
MOST_NAMED = 20


def not_mixed(names: Collection[str], iterations: int | None) -> str:
    way_out = "leave iterations= out" if iterations else "set iterations="
    return (
        f"The chains for {listed(names, MOST_NAMED)} have not mixed in {iterations or CAP} "
        "iterations. Most likely other columns determine these almost exactly, or they are "
        f"seldom observed together. Drop a derived column or one of a close pair, or {way_out}."
    )


def apart(drawn: Draws) -> Iterator[str]:
    """Pooling counts the chains' disagreement, so this is no reason to refuse them."""
    if drawn.apart:
        yield (
            f"The chains for {listed(drawn.apart, MOST_NAMED)} settled in different places (R-hat "
            f"above {AGREED}), so the data say little about some of those holes. Look at "
            "il.plot_traces, and try fewer columns."
        )


def left_out(job: Job, drawn: Draws) -> Iterator[str]:
    """With no formula any column may be wanted later, and a left-out effect is drawn as zero."""
    if job.design:
        return
    drawn_names = dict.fromkeys(step.name for step in drawn.plan.steps)
    crowded = [
        n for n in drawn_names if job.matters(n) and not has_room(job, n, job.columns.keys() - {n})
    ]
    if crowded:
        yield (
            f"The models of {listed(crowded, MOST_NAMED)} have too few rows to hold every column, "
            "so weak effects are drawn as zero. Give the formula, or keep fewer columns."
        )


def far_draws(job: Job, drawn: Draws, used: Collection[str]) -> Iterator[str]:
    for name, values in drawn.values.items():
        column = job.columns[name]
        if name not in used or column.levels is not None:
            continue
        seen = _as_analysed(job, name, column.observed)
        filled = _as_analysed(job, name, values.ravel())
        beyond = np.maximum(seen.min() - filled, filled - seen.max())
        if beyond.max() > FAR * np.ptp(seen):
            low = column.observed.min()
            high = column.observed.max()
            yield (
                f"Draws of {name!r} reach {values.flat[beyond.argmax()]:.3g}, far outside the "
                f"observed {low:.3g} to {high:.3g}, so they rest on the model alone. Check for a "
                "wild value in its predictors."
            )


def _as_analysed(job: Job, name: str, values: Floats) -> Floats:
    """An outcome is judged on the formula's scale."""
    if job.design and name == job.outcome:
        return job.design.as_analysed(values)
    return values
