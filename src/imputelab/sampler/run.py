"""From a job to its draws: plan on one chain, then run them all until they have mixed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Floats, Values
from ..running import keep_freed_memory, progress
from ..table.doubts import never_observed
from .chain import Modes, modes_of, sweep
from .derived import Identity, deduce, find_identities
from .forms import OFFSET, all_forms
from .group import Group, Start
from .job import Job
from .mixing import memory, r_hat
from .plan import Plan
from .planning import make_plan, weighted_predictors
from .structure import Structure, find_structure
from .working import Table

CAP = 500
CHECKPOINTS = (5, 7, 10, 14, 20, 28, 40, 56, 80, 112, 160, 224, 320, CAP)
FORGOTTEN = 0.05  # the most memory of its start that a mixed chain has
AGREED = 1.2  # the greatest R-hat of chains that agree
LONG = 40  # sweeps; in fewer, chance alone can take R-hat past that
PLAIN_WARM_UP = 3  # sweeps
WEIGHTED_WARM_UP = 7
LEAST_CHAINS = 4
ENOUGH_CHAINS = 10
CHEAP = 16  # further chains are run only while they fill less than a group over this
# Chains run side by side, which is much faster, in groups of up to this many numbers.
GROUP_NUMBERS = 1_500_000


@dataclass(frozen=True)
class Draws:
    """For each incomplete column, a row of draws and a trace for each chain."""

    plan: Plan = field(default_factory=Plan)
    values: Mapping[str, Floats] = field(default_factory=dict)
    traces: Mapping[str, Floats] = field(default_factory=dict)
    unmixed: Sequence[str] = ()  # their chains still remember their start
    apart: Sequence[str] = ()  # theirs have forgotten it, and yet disagree


@np.errstate(all="ignore")  # a value outside a domain is NaN, and is rejected
def draw_tables(
    job: Job, stand_ins: Values, m: int, iterations: int | None, rng: np.random.Generator
) -> Draws:
    """Run m chains, for `iterations` sweeps or until they have mixed."""
    keep_freed_memory()
    holes = {name: job.columns[name].holes for name in job.incomplete}
    found = find_identities(job.columns, _likeliest_derived_first(job))
    identities = [identity for identity in found if _is_believed(job, identity)]
    job = replace(job, columns=deduce(job.columns, identities))
    structure = find_structure(job, identities)
    table, plan = _warm_up(job, structure, stand_ins, rng)

    in_use = {*model.predictors.tolist() for model in plan.models}
    forms = [form for form in table.forms if in_use.intersection(form.positions.tolist())]
    values = {name: column[0] for name, column in table.values.items()}
    del table  # it holds every form, used or not
    start = Start(job, plan, values, forms, holes)
    if structure.is_one_pass:
        return _run(start, m, [iterations or 1], [], rng)
    watched = [name for name in job.incomplete if _is_watched(job, name)]
    return _run(start, m, [iterations] if iterations else CHECKPOINTS, watched, rng)


def _likeliest_derived_first(job: Job) -> list[str]:
    """Columns outside the formula, then those with more holes, then later ones."""
    names = reversed(list(job.columns))
    return sorted(names, key=lambda name: (name in job.inside, -job.columns[name].holes.size))


def _is_believed(job: Job, identity: Identity) -> bool:
    """A little noise looks like the rounding of several columns. So a loose identity is believed
    only where it could stall the chains, and not if it is what the analysis estimates."""
    could_stall = len(identity.members.intersection(job.incomplete)) > 1
    is_analysed = job.outcome in identity.members and identity.members <= job.inside
    return not identity.is_loose or (could_stall and not is_analysed)


def _is_watched(job: Job, name: str) -> bool:
    """A relation that is never observed cannot settle, and is reported as a doubt instead."""
    is_wanted = job.matters(name) and (name in job.inside or not job.design)
    return is_wanted and not never_observed(job.columns[name], job.columns.values())


def _warm_up(
    job: Job, structure: Structure, stand_ins: Values, rng: np.random.Generator
) -> tuple[Table, Plan]:
    """One chain whose holes are plausible, and the plan that is made on it."""
    values = dict(stand_ins)
    for name, column in job.columns.items():
        values[name] = np.where(job.missing[name], values[name], column.values)
    if job.analysis and job.analysis.offset is not None:
        values[OFFSET] = job.analysis.offset
    table = Table(values, all_forms(job, values))

    def settle(weighted: frozenset[str], sweeps: int) -> None:
        plan = make_plan(job, structure, table, weighted, is_final=False)
        modes: Modes = {}
        for _ in progress(range(sweeps), sweeps, "Warming up"):
            modes = modes_of(sweep(job, plan, table, modes, {}, rng))

    # Weights need a good start, so at first every column is drawn straight from the others.
    if not structure.is_one_pass:
        settle(frozenset(), PLAIN_WARM_UP)
    weighted = weighted_predictors(job, structure, table)
    if weighted:
        settle(weighted, WEIGHTED_WARM_UP)
    return table, make_plan(job, structure, table, weighted)


def _run(
    start: Start, m: int, lengths: Sequence[int], watched: Sequence[str], rng: np.random.Generator
) -> Draws:
    """Stop at the first of these lengths at which the watched columns have mixed."""
    is_set = len(lengths) == 1
    room = _room(start)
    # A few chains, judged alone, would stop whenever they chanced to agree.
    chains = m if is_set else max(m, LEAST_CHAINS, min(ENOUGH_CHAINS, room // CHEAP))
    parts = np.array_split(np.arange(chains), math.ceil(chains / room))
    groups = [Group(start, len(part), own) for part, own in zip(parts, rng.spawn(len(parts)))]
    # A length that the caller set is reported only if it clearly falls short.
    most_memory = FORGOTTEN**0.5 if is_set else FORGOTTEN
    for length in lengths:
        for group in progress(groups, len(groups), "Imputing"):
            group.run_to(length)
        signs = {name: np.hstack([group.signs(name) for group in groups]) for name in start.holes}
        unmixed = [name for name in watched if max(map(memory, signs[name])) > most_memory]
        disagreeing = [name for name in watched if r_hat(signs[name][0]) >= AGREED]
        if not unmixed and not disagreeing:
            break
    apart = [name for name in disagreeing if name not in unmixed and length >= LONG]
    values = {name: np.vstack([group.draws[name] for group in groups])[:m] for name in start.holes}
    traces = {name: signs[name][0, :m] for name in start.holes}
    return Draws(start.plan, values, traces, unmixed, apart)


def _room(start: Start) -> int:
    """How many chains fit in one group."""
    rows = len(next(iter(start.values.values())))
    width = 1 + len(start.values) + sum(form.width for form in start.forms)
    return max(GROUP_NUMBERS // (width * max(rows, width)), 1)
