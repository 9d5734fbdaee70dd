"""Some chains that run side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, Values
from .chain import Laws, Modes, modes_of, sweep
from .forms import Form
from .job import Job
from .plan import Plan
from .working import Table

HELPERS_REFIT = 3  # sweeps


@dataclass(frozen=True, eq=False)
class Start:
    """What every chain starts from. `holes` includes those that observed values determine."""

    job: Job
    plan: Plan
    values: Values
    forms: Sequence[Form]
    holes: Mapping[str, Ints]


class Group:
    """Between runs it keeps only its draws, so that one working table is in memory at a time."""

    def __init__(self, start: Start, chains: int, rng: np.random.Generator) -> None:
        self.start = start
        self.chains = chains
        self.rng = rng
        self.draws: dict[str, Floats] = {}
        self.modes: Modes = {}
        self.history: list[dict[str, Floats]] = []

    def run_to(self, sweeps: int) -> None:
        start = self.start
        table = Table(start.values, start.forms, self.chains)
        for name, draws in self.draws.items():
            table.put(start.holes[name], {name: draws})
        laws: Laws = {}
        while len(self.history) < sweeps:
            laws = sweep(start.job, start.plan, table, self.modes, self._kept(laws), self.rng)
            self.modes = modes_of(laws)
            for name, holes in start.holes.items():
                self.draws[name] = table.values[name].take(holes, axis=1)
            self.history.append({name: self._signs_now(name, laws) for name in start.holes})

    def _kept(self, laws: Laws) -> Laws:
        """Columns outside a formula keep their parameters for a few sweeps, to save time."""
        job = self.start.job
        if not job.design or len(self.history) % HELPERS_REFIT == 0:
            return {}
        return {model: law for model, law in laws.items() if model.name in job.outside}

    def signs(self, name: str) -> Floats:
        """What is watched of one column: by sign, chain and sweep."""
        return np.dstack([now[name] for now in self.history])

    def _signs_now(self, name: str, laws: Laws) -> Floats:
        """The mean draw, or the commonest level's share. Then the coefficients: the outcome's if
        they weight this column, or else the total size of its own."""
        draws = self.draws[name]
        if name in self.start.job.commonest_levels:
            draws = 1.0 * (draws == self.start.job.commonest_levels[name])
        signs = [draws.mean(axis=1)]
        step = next((step for step in self.start.plan.steps if step.name == name), None)
        if step and step.weighted_by:
            signs.extend(laws[step.weighted_by].coefficients[:, 0, 1:].T)
        elif step:
            signs.append(np.abs(laws[step.model].coefficients[:, :, 1:]).sum(axis=(1, 2)))
        return np.array(signs)
