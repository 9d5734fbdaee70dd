"""An outcome of yes or no, under the analysis's own link."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ..numerics.newton import Mode
from ..numerics.slicing import Weight
from .means import Glm
from .protocol import Cells, Law

LEAST_CHANCE = 1e-12


@dataclass(frozen=True, eq=False)
class Binary:
    """Values are 0 and 1."""

    mean: Glm

    @property
    def name(self) -> str:
        link = type(self.mean.family.link).__name__.lower()
        return "logistic regression" if link == "logit" else f"binary regression, {link} link"

    def draw(self, x: Floats, y: Floats, last: Mode | None, rng: np.random.Generator) -> Law:
        mode = self.mean.fit(x, y, last)
        return BinaryLaw(self.mean.with_offset(mode.draw(rng))[:, None], mode, self.mean)


@dataclass(frozen=True, eq=False)
class BinaryLaw:
    coefficients: Floats
    mode: Mode
    mean: Glm

    def sample(self, cells: Cells, weight: Weight | None, rng: np.random.Generator) -> Floats:
        chances = self.mean.predict(cells.scores[0])
        return 1.0 * (rng.random(len(chances)) < chances)

    def log_likelihood(self, cells: Cells) -> Floats:
        chances = self.mean.predict(cells.scores[0]).clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
        return np.log(np.where(cells.values == 1, chances, 1 - chances))
