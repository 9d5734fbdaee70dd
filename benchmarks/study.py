"""What a design of the coverage study is, and one repetition of it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import patsy
from scipy.special import expit
from statsmodels.regression.linear_model import OLS

import imputelab as il

M = 5


class Target(NamedTuple):
    formula: str
    term: str
    truth: float
    model: Any = OLS
    cov_type: str = "nonrobust"

    def plain_fit(self, data):
        """statsmodels alone, on the complete rows."""
        y, x = patsy.dmatrices(self.formula, data, return_type="dataframe")
        return self.model(y.iloc[:, -1], x).fit(cov_type=self.cov_type, disp=False)

    def plain_interval(self, data):
        fitted = self.plain_fit(data)
        return fitted.params[self.term], *fitted.conf_int().loc[self.term]

    def interval(self, pooled):
        return pooled.summary().loc[self.term, ["estimate", "ci_low", "ci_high"]].tolist()


class Design(NamedTuple):
    draw: Callable  # from a generator to the complete table and the one with holes
    targets: list[Target]
    formula: str | None  # the one that the draws are told of

    def ours(self, rng):
        tables = il.impute(self.draw(rng)[1], M, self.formula, self.targets[0].model, seed=rng)
        return {
            at: target.interval(tables.fit(target.formula, target.model, target.cov_type))
            for at, target in enumerate(self.targets)
        }

    def full_data(self, rng):
        complete = self.draw(rng)[0]
        return {at: target.plain_interval(complete) for at, target in enumerate(self.targets)}


def design(draw, formula, *target):
    """A design with one target, whose formula the draws are told of, as by `il.fit`."""
    return Design(draw, [Target(formula, *target)], formula)


def table(rng, chances, **columns):
    """The columns as a table, and a copy with each one in `chances` hidden with that chance."""
    complete = pd.DataFrame(columns)
    masked = {k: complete[k].mask(rng.random(len(complete)) < p) for k, p in chances.items()}
    return complete, complete.assign(**masked)


def by(values, offset=-0.8):
    """The chance of a hole that rises with these values: a third on average, by default."""
    return expit((values - np.mean(values)) / np.std(values) + offset)
