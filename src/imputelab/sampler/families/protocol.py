"""What the loop asks of every way to draw a column."""

from typing import NamedTuple, Protocol

import numpy as np

from ...arrays import Floats, Ints
from ..numerics.newton import Mode
from ..numerics.slicing import Weight


class Cells(NamedTuple):
    """Some cells of one column, from any of the chains, in one flat list."""

    scores: Floats  # each cell's linear predictors: a row for each that the law needs
    chain: Ints
    values: Floats  # as they now stand

    def take(self, which: Ints) -> Cells:
        return Cells(self.scores.take(which, 1), self.chain.take(which), self.values.take(which))


class Law(Protocol):
    """A column's distribution given its predictors, under one draw of the parameters a chain."""

    @property
    def coefficients(self) -> Floats:
        """By chain, score and predictor."""

    @property
    def mode(self) -> Mode | None:
        """Where the next search for the parameters may start."""

    def sample(self, cells: Cells, weight: Weight | None, rng: np.random.Generator) -> Floats:
        """A new value for each cell. NaN means that it must be drawn again.

        Only the families that draw a formula's predictors are given a weight.
        """


class OutcomeLaw(Law, Protocol):
    """The outcome's law also weights the draws of its predictors."""

    def log_likelihood(self, cells: Cells) -> Floats:
        """Of each cell's value, up to a constant."""


class Family(Protocol):
    @property
    def name(self) -> str:
        """In the words of a methods paragraph."""

    def draw(self, x: Floats, y: Floats, last: Mode | None, rng: np.random.Generator) -> Law:
        """Draw each chain's parameters, given these rows' predictors and values."""
