"""The order of a sweep, and for each hole the columns that its draw must not read.

A cell that will be redone straight afterwards has nothing to add but an echo of the last draw.
Reading it would stall the chain.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from ..arrays import Ints
from .derived import Identity, Rule
from .job import Job

NEAR_COPY = 0.9  # the share of variance that two columns have in common
ROWS_COMPARED = 2000
LEAST_ROWS_COMPARED = 10
MOST_COPIES = 3  # each one can double a column's turns


@dataclass(frozen=True, eq=False)
class Turn:
    """Some holes of one column. `rules` then compute the cells that depend on them."""

    name: str
    rows: Ints
    unread: frozenset[str]
    rules: tuple[Rule, ...] = ()


def is_monotone(job: Job) -> bool:
    """Whether each column is missing wherever one with fewer holes is, as under dropout."""
    masks = sorted((job.missing[name] for name in job.incomplete), key=np.count_nonzero)
    return all(later[earlier].all() for earlier, later in pairwise(masks))


def monotone_turns(job: Job) -> list[Turn]:
    """Each column reads only those before it, so one pass is exact."""
    order = sorted(
        job.incomplete, key=lambda name: (job.columns[name].holes.size, _rank(job, name))
    )
    return [
        Turn(name, job.columns[name].holes, frozenset(order[at + 1 :]))
        for at, name in enumerate(order)
    ]


def near_copies(job: Job) -> dict[str, list[str]]:
    """For each column, the later incomplete ones outside the formula that all but repeat it."""
    numeric = [name for name in _in_order(job, job.incomplete) if job.columns[name].levels is None]
    copies: dict[str, list[str]] = defaultdict(list)
    taken = set()
    for first, second in combinations(numeric, 2):
        has_room = second in job.outside and len(copies[first]) < MOST_COPIES
        # A copy's own copies must be among the original's, or they would not be drawn next.
        is_in_step = first not in taken or second in taken
        if has_room and is_in_step and _are_copies(job, first, second):
            copies[first].append(second)
            taken.add(second)
    return copies


def chained_turns(
    job: Job, identities: Collection[Identity], copies: dict[str, list[str]]
) -> list[Turn]:
    """The formula's predictors, its outcome, then each other column followed by its copies."""
    first = _in_order(job, job.inside.intersection(job.incomplete))
    order = [*first, *[*copies.get(name, ()) for name in first]]
    for name in _in_order(job, job.outside.intersection(job.incomplete)):
        order += [name, *copies.get(name, ())]
    order = list(dict.fromkeys(order))

    drawn = _drawn_cells(job, identities, order)
    turns = []
    for name in order:
        own_copies = copies.get(name, [])
        for rules, rows in drawn[name].items():
            for lacking, part in _by_pattern(job, own_copies, rows):
                unread = frozenset([*lacking, *(rule.name for rule in rules)])
                turns.append(Turn(name, part, unread, rules))
    return turns


def _rank(job: Job, name: str) -> int:
    return 1 if name == job.outcome else 0 if name in job.inside else 2


def _in_order(job: Job, names: Collection[str]) -> list[str]:
    listed = [name for name in job.columns if name in names]
    return sorted(listed, key=lambda name: (_rank(job, name), job.columns[name].holes.size))


def _are_copies(job: Job, first: str, second: str) -> bool:
    a = job.columns[first].values[:ROWS_COMPARED]
    b = job.columns[second].values[:ROWS_COMPARED]
    both = ~np.isnan(a + b)
    if both.sum() < LEAST_ROWS_COMPARED:
        return False
    a = a[both] - a[both].mean()
    b = b[both] - b[both].mean()
    return bool((a @ b) ** 2 > NEAR_COPY * (a @ a) * (b @ b))


def _by_pattern(job: Job, names: Sequence[str], rows: Ints) -> list[tuple[list[str], Ints]]:
    """These rows, grouped by which of the named columns they lack."""
    if not names:
        return [([], rows)]
    missing = np.array([job.missing[name][rows] for name in names])
    patterns, numbers, counts = np.unique(missing, False, True, True, axis=1)
    groups = np.split(rows[numbers.argsort(kind="stable")], counts.cumsum()[:-1])
    lacking = [[n for n, lacks in zip(names, pattern) if lacks] for pattern in patterns.T]
    return list(zip(lacking, groups))


def _drawn_cells(
    job: Job, identities: Collection[Identity], order: Sequence[str]
) -> dict[str, dict[tuple[Rule, ...], Ints]]:
    """For each column, the holes that are drawn, grouped by the rules that follow them."""
    members = {*identity.members for identity in identities}
    drawn: dict[str, dict[tuple[Rule, ...], Ints]] = {}
    for name in order:
        drawn[name] = {} if name in members else {(): job.columns[name].holes}
    related = [name for name in order if name in members]
    if not related:
        return drawn
    # Draw first what no rule could compute, and last what is derived.
    derived = {identity.derived for identity in identities}
    solvable = {*identity.rules for identity in identities}
    related.sort(key=lambda name: (name in derived, name in solvable))

    groups = defaultdict(list)
    every_row = np.arange(len(job.missing[related[0]]))
    for lacking, rows in _by_pattern(job, related, every_row):
        free, rules = _resolve(lacking, identities)
        for name in free:
            groups[name, _depending_on(name, rules)].append(rows)
    for (name, following), parts in groups.items():
        drawn[name][following] = np.sort(np.concatenate(parts))
    return drawn


def _resolve(lacking: list[str], identities: Collection[Identity]) -> tuple[list[str], list[Rule]]:
    """For one pattern of holes: which are drawn, and the rules that compute the rest."""
    unknown = list(lacking)
    free = []
    rules = []
    while unknown:
        for identity in identities:
            left = identity.members.intersection(unknown)
            if len(left) == 1 and (rule := identity.rules.get(min(left))):
                rules.append(rule)
                unknown.remove(rule.name)
                break
        else:
            free.append(unknown.pop(0))
    return free, rules


def _depending_on(name: str, rules: list[Rule]) -> tuple[Rule, ...]:
    changed = {name}
    following = []
    for rule in rules:
        if rule.inputs & changed:
            following.append(rule)
            changed.add(rule.name)
    return tuple(following)
