"""What a run of the chains hands back."""

from dataclasses import dataclass, field

import pandas as pd

from ..arrays import Floats
from .ordered import Ordered
from .plan import Planner, Step


@dataclass
class Draws:
    """For each column: a row of draws and a trace per chain, and how it was modelled."""

    values: dict[str, Floats] = field(default_factory=dict)
    traces: dict[str, Floats] = field(default_factory=dict)
    labels: dict[str, list[str]] = field(default_factory=dict)
    reads: dict[str, set[str]] = field(default_factory=dict)
    scales: dict[str, pd.Series] = field(default_factory=dict)
    unmixed: list[str] = field(default_factory=list)

    def describe(self, step: Step, planner: Planner) -> None:
        (name, _, model, outcome), owners = step, planner.table.owners
        blocks = owners(model.used)
        blocks += [*owners(outcome.used), planner.forms[outcome.name][0]] if outcome else []
        labels = [block.label for block in blocks if block.reads != {name}]
        self.labels[name] = list(dict.fromkeys(self.labels.get(name, []) + labels))
        self.reads.setdefault(name, set()).update(*(block.reads for block in blocks))
        if isinstance(model, Ordered):
            self.scales[name] = model.curve(planner.columns[name].distinct[0])
