"""The plan: which model draws which holes, and in what order."""

from dataclasses import dataclass

import pandas as pd

from ..arrays import Ints
from .bounds import Bound
from .derived import Rule
from .families.protocol import Family

COMPUTED = "computed"


@dataclass(frozen=True, eq=False)
class Model:
    """One column given some predictors, fitted to some rows."""

    name: str
    family: Family
    predictors: Ints  # their positions among all the forms
    fitted_rows: Ints
    labels: tuple[str, ...]
    reads: frozenset[str]


@dataclass(frozen=True, eq=False)
class Step:
    """Redraw some holes from `model`, and then compute the cells that `rules` give.

    With `weighted_by`, the outcome's model, a value is favoured as far as it explains the outcome.
    The `unread` columns are missing in these rows too, and are redone afterwards.
    """

    model: Model
    rows: Ints
    unread: frozenset[str]
    rules: tuple[Rule, ...]
    weighted_by: Model | None = None

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def models(self) -> tuple[Model, ...]:
        return (self.weighted_by, self.model) if self.weighted_by else (self.model,)


@dataclass(frozen=True, repr=False, eq=False)
class Plan:
    """One sweep. It prints as a table, with a row for each column in the order of their turns."""

    steps: tuple[Step, ...] = ()
    bounds: tuple[Bound, ...] = ()
    rules: tuple[Rule, ...] = ()  # all that could be used, also before the chains start

    @property
    def models(self) -> tuple[Model, ...]:
        return tuple(dict.fromkeys(*step.models for step in self.steps))

    def reads(self, name: str) -> frozenset[str]:
        """The columns that this one is drawn or computed from."""
        models = [*step.models for step in self.steps if step.name == name]
        inputs = [*rule.inputs for rule in self.rules if rule.name == name]
        return frozenset([*inputs, *[*model.reads for model in models]])

    def table(self) -> pd.DataFrame:
        rows = {}
        for name in dict.fromkeys(step.name for step in self.steps):
            steps = [step for step in self.steps if step.name == name]
            labels = [*step.model.labels for step in steps]
            weights = [step.weighted_by for step in steps if step.weighted_by]
            model = steps[0].model.family.name
            if weights:
                model += f", weighted by {weights[0].name}"
                labels += [*weights[0].labels, weights[0].name]
            predictors = [label for label in dict.fromkeys(labels) if not _is_own(label, name)]
            rows[name] = [model, ", ".join(predictors)]
        for rule in self.rules:
            rows.setdefault(rule.name, [COMPUTED, ", ".join(term.name for term in rule.terms)])
        return pd.DataFrame(rows.values(), list(rows), ["model", "predictors"])

    def __repr__(self) -> str:
        return self.table().to_string()

    def _repr_html_(self) -> str:
        return self.table().to_html()


def _is_own(label: str, name: str) -> bool:
    """Whether it labels one of this column's own forms."""
    return label in (name, f"{name} (ranks)", f"{name} (bent)", f"{name}²")
