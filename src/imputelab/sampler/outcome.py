"""The outcome's one model, which is the analysis's own: its scale, family, link and offset."""

import numpy as np
lazy from statsmodels.genmod import families

from ..arrays import Floats
from .families.binary import Binary
from .families.counts import Counts
from .families.levels import Levels
from .families.matching import Matching
from .families.means import Glm, Line
from .families.normal import Normal
from .families.protocol import Family
from .families.residuals import LocalResiduals
from .families.transformed import Transform, Transformed
from .job import Job


class Outcome:
    """Each `x` is one chain's predictors where the outcome is observed, with any offset last."""

    def __init__(self, job: Job) -> None:
        assert job.analysis and job.design
        self.analysis = job.analysis
        self.design = job.design
        self.column = job.columns[job.outcome]
        self.method = job.methods[job.outcome]
        self.transform = self._learn_transform()
        observed = self.column.observed
        self.y = (self.transform(observed) if self.transform else observed)[None]
        self.is_binary = bool(((self.y == 0) | (self.y == 1)).all())
        self.is_multinomial = self.column.levels is not None and not self.is_binary

    def family(self, x: Floats) -> Family:
        if self.method == "pmm" and self.column.holes.size:
            return Matching()
        if self.is_multinomial:
            return Levels.learn(x, self.column.observed[None], len(self.column.distinct[0]))
        family = self._on_formulas_scale(x)
        return Transformed(family, self.transform) if self.transform else family

    def has_likelihood(self, x: Floats) -> bool:
        """Whether its model could be the truth, and not only an account of the mean."""
        if self.is_multinomial or not self._is_straight():
            return True
        if self.is_binary:
            return False
        family = self._on_formulas_scale(x)
        return not (isinstance(family, LocalResiduals) and family.support.has_an_end)

    def working_response(self, x: Floats) -> Floats:
        """What further predictors should explain: the outcome, less any bend from its link."""
        mean = self._mean(x)
        if isinstance(mean, Line):
            return (self.y[0] - self.y.mean()) / (self.y.std() or 1)
        residuals = mean.residuals(x, self.y)
        return (residuals / np.sqrt(mean.scale * mean.family.variance(self.y - residuals)))[0]

    def _on_formulas_scale(self, x: Floats) -> Family:
        mean = self._mean(x)
        if isinstance(mean, Line):
            is_asked = self.method in ("normal", "pmm")
            return Normal() if is_asked else LocalResiduals.learn(x, self.y, mean)
        if self.is_binary:
            return Binary(mean)
        if self.analysis.is_count and not (self.y % 1).any():
            power = 1 if self.analysis.options.get("loglike_method") == "nb1" else 2
            return Counts.learn(x, self.y, mean, power)
        return LocalResiduals.learn(x, self.y, mean)

    def _is_straight(self) -> bool:
        family = self.analysis.family
        is_identity = type(family.link) is families.links.Identity
        return isinstance(family, families.Gaussian) and is_identity

    def _mean(self, x: Floats) -> Line | Glm:
        family = self.analysis.family
        has_offset = self.analysis.offset is not None
        if self.is_binary and not (self.analysis.is_binary or self.analysis.is_count):
            family = families.Binomial()  # a straight line could leave the range of a chance
        elif self._is_straight() and not has_offset:
            return Line()
        return Glm.learn(x, self.y, family, has_offset, self.is_binary)

    def _learn_transform(self) -> Transform | None:
        """From the column's values to the numbers that the analysis fits, if they differ."""
        formula = self.design.formula
        if formula.outcome in formula.plain:
            return None

        evaluate = self.design.as_analysed
        observed = self.column.observed
        results = np.unique(evaluate(observed))
        if len(results) == 2:  # the analysis takes them as no and yes
            return Transform.learn(observed, lambda v: 1.0 * (evaluate(v) == results[1]), False)
        return Transform.learn(observed, evaluate, self.column.levels is None)
