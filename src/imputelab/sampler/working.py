"""The working table: every column as it now stands in each chain, and the predictors from them."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from ..arrays import Floats, Ints, Values
from .forms import Form


class Table:
    """Chains run side by side, along the first axis of every array."""

    def __init__(self, start: Values, forms: Sequence[Form], chains: int = 1) -> None:
        self.chains = chains
        self.forms = forms
        self.values = {name: np.tile(column, (chains, 1)) for name, column in start.items()}
        # The predictors' own numbers, in the order in which the matrix holds them.
        self.held = np.concatenate([[0], *(form.positions for form in forms)])
        self.rows = len(next(iter(start.values())))
        self.matrix = np.ones((chains, len(self.held), self.rows))
        for form in forms:
            self.matrix[:, self._span(form)] = _finite(form.encode(start))

    def _span(self, form: Form) -> slice:
        first = int(self.held.searchsorted(form.start))
        return slice(first, first + form.width)

    def predictors(self, positions: Ints, rows: Ints) -> Floats:
        """By chain, predictor and row."""
        held = self.held.searchsorted(positions)
        if len(rows) == self.rows:
            return self.matrix.take(held, axis=1)
        cells = held[:, None] * self.rows + rows
        return self.matrix.reshape(self.chains, -1).take(cells, axis=1)

    def cells(self, names: Iterable[str], rows: Ints) -> dict[str, Floats]:
        """These rows of these columns, with the chains end to end."""
        return {name: self.values[name].take(rows, axis=1).ravel() for name in names}

    def reading(self, names: Collection[str]) -> list[Form]:
        return [form for form in self.forms if not form.reads.isdisjoint(names)]

    def put(self, rows: Ints, new: Values) -> None:
        """Write cells, laid out as `cells` gives them, and bring their predictors up to date."""
        for name, values in new.items():
            self.values[name][:, rows] = values.reshape(self.chains, -1)
        for form in self.reading(new):
            encoded = _finite(form.encode(self.cells(form.reads, rows)))
            by_chain = encoded.reshape(form.width, self.chains, -1).swapaxes(0, 1)
            self.matrix[:, self._span(form), rows] = by_chain


def _finite(predictors: Floats) -> Floats:
    """A stand-in value may lie outside a term's domain until its first draw."""
    return np.where(np.isfinite(predictors), predictors, 0)
