"""What the observed values settle, before any hole is filled."""

from collections.abc import Collection
from dataclasses import dataclass

from .bounds import Bound, find_bounds
from .derived import Identity
from .job import Job
from .turns import Turn, chained_turns, is_monotone, monotone_turns, near_copies


@dataclass(frozen=True, eq=False)
class Structure:
    identities: Collection[Identity]
    bounds: tuple[Bound, ...]
    turns: tuple[Turn, ...]
    weighable: frozenset[str]  # the predictors whose draws the outcome's likelihood could weight
    redundant: frozenset[str]  # outside the formula, and only a repeat of something in it
    is_one_pass: bool

    def partners(self, name: str) -> set[str]:
        """The other columns that share an identity with this one."""
        shared = {*identity.members for identity in self.identities if name in identity.members}
        return shared - {name}


def find_structure(job: Job, identities: Collection[Identity]) -> Structure:
    weighable = frozenset(name for name in job.incomplete if _is_weighable(job, name, identities))
    bounds = tuple(find_bounds(job.columns))
    has_rules = any(identity.members.intersection(job.incomplete) for identity in identities)
    is_one_pass = is_monotone(job) and not (weighable or has_rules or bounds)
    copies = near_copies(job)
    turns = monotone_turns(job) if is_one_pass else chained_turns(job, identities, copies)
    redundant = {*copies.get(name, ()) for name in weighable}
    redundant |= {i.derived for i in identities if i.members & job.inside} - job.inside
    return Structure(identities, bounds, tuple(turns), weighable, frozenset(redundant), is_one_pass)


def _is_weighable(job: Job, name: str, identities: Collection[Identity]) -> bool:
    if name not in job.inside or name == job.outcome or job.methods[name] == "pmm":
        return False
    # An identity with the outcome says more than its likelihood could, unless a curve is wanted.
    is_tied = any({name, job.outcome} <= identity.members for identity in identities)
    return not is_tied or name in job.in_curved_terms
