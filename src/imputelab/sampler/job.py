"""What the sampler is asked to do."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..analysis import Analysis
from ..arrays import Ints
from ..table.columns import Column
from ..table.formula import Design

NOTICEABLE = 0.01  # with no more than this share of holes, a column cannot move a result


@dataclass(frozen=True, eq=False)
class Job:
    """The usable columns, the method for each, and the analysis if its columns have holes."""

    columns: Mapping[str, Column]
    methods: Mapping[str, str]
    analysis: Analysis | None = None
    design: Design | None = None

    @cached_property
    def outcome(self) -> str:
        """Empty if there is no formula."""
        if self.design is None:
            return ""
        formula = self.design.formula
        return min(formula.reads[formula.outcome])

    @cached_property
    def inside(self) -> frozenset[str]:
        """The formula's columns."""
        return frozenset(self.design.formula.columns if self.design else ())

    @cached_property
    def outside(self) -> frozenset[str]:
        return frozenset(self.columns.keys() - self.inside)

    @cached_property
    def incomplete(self) -> tuple[str, ...]:
        return tuple(name for name, column in self.columns.items() if column.holes.size)

    @cached_property
    def missing(self) -> dict[str, np.ndarray]:
        return {name: np.isnan(column.values) for name, column in self.columns.items()}

    @cached_property
    def in_curved_terms(self) -> frozenset[str]:
        """The columns of the formula's products, powers, logs and cut-offs."""
        if self.design is None:
            return frozenset()
        formula = self.design.formula
        curved = [term for term in self.design.info.terms if not formula.is_main_effect(term)]
        return frozenset(*formula.columns_of(term) for term in curved)

    @cached_property
    def commonest_levels(self) -> dict[str, int]:
        with_levels = [column for column in self.columns.values() if column.levels is not None]
        return {column.name: int(column.distinct[1].argmax()) for column in with_levels}

    def observed_rows(self, name: str) -> Ints:
        return np.flatnonzero(~self.missing[name])

    def matters(self, name: str) -> bool:
        return self.missing[name].mean() > NOTICEABLE
