"""The audit's result, and what it says about itself."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..pooling import html_with_notes
from ..table.columns import Column
from ..table.misread import listed
from .experiment import IMPUTATIONS, Experiment

ENOUGH_HOLES = 0.8  # planted for each real one
WORTH_SAYING = 0.94  # a floor above this is as good as 95%


class Audit(pd.DataFrame):
    """`score`'s table, with a row for each term and method.

    `runs[term]` and `truth[term]` are what `plot_intervals` needs. `floor[term]` is the coverage
    down to which the luck of the complete rows may take a sound method. `notes` says what the
    audit did and what it cannot know.
    """

    _metadata = ["runs", "truth", "floor", "notes"]

    def about(self, term: str) -> Audit:
        """The same audit, with the rows of one term alone."""
        if term not in self.runs:
            raise ValueError(f"No term {term!r}. The terms are {listed(self.runs, 100)}.")
        return Audit(self.loc[[term]]).__finalize__(self)

    def __repr__(self) -> str:
        return "\n".join([self._as_text().to_string(), *self._lines_beneath()])

    def _repr_html_(self) -> str:
        return html_with_notes(self._as_text(), self._lines_beneath())

    def _lines_beneath(self) -> list[str]:
        floor = self.floor[self.index.unique("term")]
        if floor.min() > WORTH_SAYING:
            return self.notes
        luck = (
            "The complete rows are themselves a sample: by their luck, a sound method may cover "
            f"as little as {floor.min():.0%} here, for {floor.idxmin()!r}."
        )
        return [*self.notes, luck]

    def _as_text(self) -> pd.DataFrame:
        coverage = self["coverage"].map("{:.0%}".format)
        return pd.DataFrame(
            {
                "bias": self["bias"].map("{:+.2g}".format),
                "width": self["width"].map("{:.3g}".format),
                "coverage": coverage + self["coverage_mc"].map(" ± {:.0%}".format),
            }
        ).rename_axis(index=[None, None])


def notes_on(
    experiment: Experiment, columns: Mapping[str, Column], samples: int, failed: int
) -> list[str]:
    planter = experiment.planter
    rows = len(experiment.data)
    incomplete = rows - len(planter.complete)
    planted = planter.chances.sum(axis=1)[experiment.population].mean()
    hidden_by = "at random"
    if planter.drivers:
        hidden_by = f"by {listed(sorted(planter.drivers))}"
    watched = [columns[name] for name in {*experiment.needed, *planter.drivers}]
    notes = [
        f"{samples} samples of {rows:,} rows, drawn from the {len(planter.complete):,} complete "
        f"ones. The default draws use m = {IMPUTATIONS}."
    ]
    if incomplete:
        notes += [
            f"{planted:.0%} of a sample's rows get holes, hidden {hidden_by}. Of the real rows, "
            f"{incomplete / rows:.0%} have them.",
            "The planted holes are MAR. No audit can tell whether the real ones are.",
            "Incomplete rows beyond the range of the complete ones, where nothing can be tested: "
            f"{_count_beyond(watched, planter.complete):,} of {incomplete:,}.",
        ]
    else:
        notes.append("The formula's columns have no holes, so the four methods are one.")
    if planted < ENOUGH_HOLES * incomplete / rows:
        notes.append(
            "Many incomplete rows resemble no complete one, so this test is easier than your table."
        )
    if failed:
        notes.append(
            f"In {failed} samples some method had no answer. Leaving them out flatters the scores."
        )
    return notes


def _count_beyond(columns: list[Column], complete: Ints) -> int:
    """How many rows have a number outside the complete rows' range, or a level that they lack."""
    beyond = np.zeros(len(columns[0].values), bool)
    for column in columns:
        known = column.values[complete]
        if column.levels is None or column.kind == "date":
            beyond |= (column.values < known.min()) | (column.values > known.max())
        else:
            beyond |= ~np.isnan(column.values) & ~np.isin(column.values, known)
    return int(beyond.sum())
