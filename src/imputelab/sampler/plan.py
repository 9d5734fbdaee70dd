"""Which model draws each column's holes, from which predictors, and in which order."""

from collections.abc import Mapping, Set
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ..arrays import Ints, Values
from ..table.columns import Column
from ..table.formula import Design
from .levels import Levels
from .linear import Matching, Normal
from .model import Model
from .predictors import choose, choose_for, forms, outcome_domain, term_block
from .selection import Role, Search, best_model
from .working import Table

ROWS_PER_COEFFICIENT = 15  # with fewer, main effects must earn their place too
MOST_COEFFICIENTS, FEW_COEFFICIENTS = 400, 30  # the second is for a column with few holes
COPY = 0.94  # the share of variance explained from which columns would only echo each other
# A rough sweep only matches. A plain one takes the formula at its word. A full one is the last.
ROUGH, PLAIN, FULL = range(3)


class Step(NamedTuple):
    """Redraw some holes of one column from `model`, times the likelihood under `outcome`."""

    name: str
    rows: Ints
    model: Model
    outcome: Model | None = None


class Planner:
    def __init__(
        self, columns: Mapping[str, Column], methods: Mapping[str, str], start: Values,
        design: Design | None, is_poisson: bool = False,
    ) -> None:  # fmt: skip
        self.columns, self.methods = columns, methods
        self.outcome, self.inside, self.terms = "", set(), []
        if design:
            (self.outcome,) = design.formula.reads[design.formula.outcome]
            self.inside = design.formula.columns
            self.terms = [
                term_block(design, term, start) for term in design.info.terms if term.factors
            ]
        self.holes = {name: column.holes for name, column in columns.items() if column.holes.size}
        self.order = sorted(self.holes, key=lambda n: (self.holes[n].size, n not in self.inside))
        drawn = {methods[name] for name in self.order}
        curved = "default" in drawn or not drawn & {"normal", "pmm"}
        self.forms = {
            name: forms(column, curved and not (methods[name] == "normal" and name in self.holes))
            for name, column in columns.items()
        }
        blocks = [*sum(self.forms.values(), []), *self.terms]
        self.role: Role = "count outcome" if is_poisson else "raw outcome"
        if design and design.formula.outcome not in design.formula.plain:
            self.role = "transformed outcome"
            blocks.append(outcome_domain(design))
        self.table = Table(start, blocks)
        self.tilted = {n for n in self.order if methods[n] != "pmm"} & self.inside - {self.outcome}
        self.followers: dict[str, set[str]] = {name: set() for name in self.order}
        nested = [self._relate(*pair) for pair in permutations(self.order, 2)]
        self.one_pass = not self.tilted and 2 * sum(nested) == len(nested)

    def _relate(self, first: str, second: str) -> bool:
        """Note whether `second` must follow `first`. True if it is missing wherever `first` is.

        There it has nothing to add but an echo of the last draw of `first`, as has a copy.
        """
        if second in self.tilted or {first, second} <= self.inside:
            return False
        shared = np.count_nonzero(np.isnan(self.columns[second].values[self.holes[first]]))
        earlier = self.order.index(first) < self.order.index(second)
        nested = shared == self.holes[first].size and earlier
        leads = second not in self.inside and (earlier or first in self.inside)
        if nested or (leads and shared and _are_copies(self.columns[first], self.columns[second])):
            self.followers[first].add(second)
        return nested

    def steps(self, stage: int) -> list[Step]:
        """One sweep, planned on the table as it now stands."""
        self.table.refresh()
        self.stage, self._outcomes = stage, dict[frozenset[str], Model]()
        self._helpers = {n for x in self.tilted if stage != ROUGH for n in self._helpers_of(x)}
        outcome_last = sorted(self.order, key=self.outcome.__eq__)  # it follows its tilting model
        planned = {n: [self._step(n, *part) for part in self._parts(n)] for n in outcome_last}
        steps, stale = list[Step](), set[str]()
        for name in [*self.order, ""]:  # followers catch up before anything reads them
            due = [n for n in self.order if n in stale - self.followers.get(name, set()) - {name}]
            for now in [*due, name] if name else due:
                steps += planned[now]
                stale = stale - {now} | self.followers[now]
        models = [model for step in steps for model in (step.model, step.outcome) if model]
        self.table.tracked = any(isinstance(model, Normal) for model in models)
        self.table.narrow_to(np.concatenate([model.used for model in models]))
        return steps

    def _parts(self, name: str) -> list[tuple[Ints, set[str]]]:
        """The holes whose followers are observed, and the rest, with what each must not read."""
        holes, followers = self.holes[name], self.followers[name]
        missing = {n: np.isnan(self.columns[n].values[holes]) for n in followers}
        useless = {n for n in followers if missing[n].all()}
        alone = np.any([holes < 0, *(missing[n] for n in followers - useless)], axis=0)
        parts = [(holes[~alone], useless), (holes[alone], followers)]
        return [(rows, unread) for rows, unread in parts if rows.size]

    def _step(self, name: str, rows: Ints, unread: set[str]) -> Step:
        if name not in self.tilted or self.stage == ROUGH:
            others = self.table.values.keys() - unread - {name}
            skip = self._not_yet_drawn(name, others) if self.stage == ROUGH else self.holes[name]
            return Step(name, rows, self._model(name, others, others, skip))
        helping = frozenset(self._helpers - unread)
        readable = self.inside - {self.outcome} | helping
        if helping not in self._outcomes:
            self._outcomes[helping] = self._model(self.outcome, readable, helping, rows[:0])
        own = self._model(name, readable - {name}, helping, rows[:0])
        return Step(name, rows, own, self._outcomes[helping])

    def _not_yet_drawn(self, name: str, others: Set[str]) -> Ints:
        """Its holes and those of its closest companions, while enough rows are left.

        Stand-in values weaken a strong relation, and a chain is slow to find it again.
        """
        skip, at = self.holes[name], self.forms[name][0].span.start
        enough = 20 + 3 * sum(column.width for column in self.columns.values())
        closeness = {
            n: abs(self.table.cross[0, at, self.forms[n][0].span.start])
            for n in self.order
            if n in others and self.columns[n].levels is None
        }
        for other in sorted(closeness, key=closeness.__getitem__)[:-3:-1]:
            wider = np.union1d(skip, self.holes[other])
            skip = wider if self.table.rows - len(wider) >= enough else skip
        return skip

    def _helpers_of(self, name: str) -> set[str]:
        """Columns outside the formula that tell of this predictor once the outcome is known.

        A proxy for the outcome does not, and in the outcome's model it would bend the terms.
        Incomplete columns that all but determine the predictor would freeze its chain.
        """
        table, skip = self.table, np.union1d(self.holes[name], self.columns[self.outcome].holes)
        cross, most = table.cross_without(skip)[0], (table.rows - len(skip)) // 5
        own = [table.positions([form]) for form in self.forms[name][:2]]  # its ranks, and itself
        known = table.positions(b for b in table.blocks if b.reads <= self.inside - {name})
        followers = self.followers[name]
        for barred in (self.inside | followers, self.inside | self.holes.keys()):
            offered = table.positions(b for b in table.blocks if not b.reads & barred)
            used, explained = zip(*(choose(cross, form, known, offered, most) for form in own))
            if max(explained) < COPY:
                break
        copies = followers - self._parts(name)[0][1]  # which are observed in some of its holes
        return copies.union(*(block.reads for block in table.owners(used[0]))) - self.inside

    def _model(self, name: str, readable: Set[str], wanted: Set[str], skip: Ints) -> Model:
        """A model with the formula's terms, the main effects `wanted`, and what else helps."""
        table, column, method = self.table, self.columns[name], self.methods[name]
        rows, sets = table.rows - len(skip), column.width if column.kind == "categorical" else 1
        tilting = name == self.outcome and not skip.size
        needed = [block for block in self.terms if block.reads <= readable]
        needed += self.forms[self.outcome][:1] if self.outcome in readable else []
        mains = [self.forms[n][0] for n in self.columns if n in wanted - {self.outcome}]
        worth = MOST_COEFFICIENTS if matters(column) else FEW_COEFFICIENTS
        room = min(rows / ROWS_PER_COEFFICIENT, worth) / sets
        most, cross = int(min(rows / 5, 2 * MOST_COEFFICIENTS / sets)), table.cross_without(skip)[0]
        forced = table.positions(needed + mains)
        if len(forced) > max(room, min(3, rows - 3), 1):
            forced = table.positions(needed)
            forced = forced if name in self.inside or len(forced) <= room else forced[:0]
            # What predicts the holes is kept as well: leaving it out is what would do harm.
            holes = np.isnan(column.values).astype(float)
            spare = table.positions(mains)
            forced = choose_for(table, holes, table.cross[0], forced, spare, most // 2)[1:]
        plain = tilting and self.stage == PLAIN
        offered = table.positions(
            b for b in table.blocks if b.reads <= (wanted if plain else readable)
        )
        used = choose(cross, table.positions(self.forms[name][:1]), forced, offered, most)[0]
        rough = skip.size and self.stage != FULL
        if method in ("logistic", "multinomial") or (rough and column.levels is not None):
            return Levels(table, name, used, skip)
        if method == "normal" or (method == "pmm" and tilting):
            return Normal(table, name, used, skip)
        if method == "pmm" or rough:
            return Matching(table, name, used, skip)
        search, role = Search(cross, forced, offered, most), self.role if tilting else "column"
        twins = self._outcomes.values() if name == self.outcome and not tilting else ()
        return best_model(table, column, used, skip, search, role, self.stage == PLAIN, twins)


def matters(column: Column) -> bool:
    """Whether it has enough holes to move a result."""
    return column.holes.size > len(column.values) / 100


def _are_copies(first: Column, second: Column) -> bool:
    a, b = first.values[:2000], second.values[:2000]
    both = ~np.isnan(a + b)
    if first.levels is not None or second.levels is not None or both.sum() < 10:
        return False
    a, b = a[both] - a[both].mean(), b[both] - b[both].mean()
    return bool((a @ b) ** 2 > COPY * (a @ a) * (b @ b))
