"""One sample of the audit: draw it, plant its holes, and fit it by each method."""

import warnings
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import patsy
from statsmodels.genmod.generalized_linear_model import GLM

from ..analysis import Analysis, read_analysis
from ..api import impute_and_fit
from ..arrays import Floats, Ints
from ..checks import finite_arrays
from ..fitting import coded_outcome
from ..simulation import Answers
from ..standardising import standardising_map
from ..table.columns import Column, read_table, write_table
from ..table.formula import Design, Formula
from .holes import Planter

METHODS = ("full data", "deletion", "mean imputation", "default draws")
ENDS = ["estimate", "ci_low", "ci_high"]
IMPUTATIONS = 5  # enough for an honest interval, though a little wider than that of 20
POPULATION = 20_000  # rows at least, so that rounding each weight to whole rows does not matter


def population(weights: Floats) -> Ints:
    """Each complete row's position, repeated in proportion to its weight."""
    size = max(POPULATION, 2 * weights.sum())
    ends = np.round(weights.cumsum() * size / weights.sum()).astype(int)
    return np.arange(len(weights)).repeat(np.diff(ends, prepend=0))


@dataclass(frozen=True, eq=False)
class Experiment:
    """All that a worker needs. The formula travels as text, with the variables that it borrows."""

    data: pd.DataFrame
    planter: Planter
    population: Ints
    formula: str
    borrowed: dict[str, Any]
    needed: list[str]
    model: partial[Any]
    cov_type: str

    def truth(self) -> pd.Series:
        rows = self.planter.complete[self.population]
        return self.fit(self.data[self.needed].iloc[rows], rows)["estimate"].rename("truth")

    def run(self, terms: list[str], rng: np.random.Generator) -> Answers:
        """Each method's answer for each term, in one sample. NaN if the method has none."""
        chosen = rng.choice(self.population, len(self.data))
        rows = self.planter.complete[chosen]
        full = self.data.iloc[rows].reset_index(drop=True)
        is_hole = self.data.isna().to_numpy()[self.planter.lenders(chosen, rng)]
        holed = full.copy()
        for at in np.flatnonzero(is_hole.any(axis=0)):
            holed.isetitem(at, full.iloc[:, at].mask(is_hole[:, at]))
        is_complete = holed[self.needed].notna().all(axis=1).to_numpy()

        fits = [
            lambda: self.fit(full[self.needed], rows),
            lambda: self.fit(holed.loc[is_complete, self.needed], rows[is_complete]),
            lambda: self.fit(self.fill_with_means(holed[self.needed]), rows),
            lambda: self.fit(holed, rows, IMPUTATIONS, rng),
        ]
        answers: dict[Hashable, list[float]] = {}
        for method, fit in zip(METHODS, fits):
            table = pd.DataFrame(columns=ENDS)
            with suppress(ValueError):
                table = fit()
            answers |= {(term, method): row for term, row in zip(terms, _rows_of(table, terms))}
        return answers

    def analysis(self, rows: Ints) -> Analysis:
        """The analysis of these rows of the table. An offset or an exposure goes with them."""
        options = dict(self.model.keywords)
        for key in ("offset", "exposure"):
            if options.get(key) is not None:
                options[key] = np.asarray(options[key], float)[rows]
        formula = Formula(self.formula, self.needed, patsy.EvalEnvironment([self.borrowed]))
        return read_analysis(formula, partial(self.model, **options), len(rows), self.cov_type)

    def fit(
        self, table: pd.DataFrame, rows: Ints, m: int = 2, rng: np.random.Generator | None = None
    ) -> pd.DataFrame:
        """`il.fit`, which for a table with no holes is the ordinary fit."""
        with warnings.catch_warnings(action="ignore"):  # doubts about a sample are not the reader's
            return impute_and_fit(self.analysis(rows), table, m, seed=rng).summary()[ENDS]

    def columns(self, table: pd.DataFrame) -> dict[str, Column]:
        formula = self.analysis(self.planter.complete).formula
        return read_table(table, formula.columns, formula.categorical)

    def fill_with_means(self, table: pd.DataFrame) -> pd.DataFrame:
        """A column of levels gets its commonest."""
        columns = self.columns(table)
        fills = {}
        for name, column in columns.items():
            if column.holes.size:
                values, counts = column.distinct
                fill = column.observed.mean() if column.levels is None else values[counts.argmax()]
                fills[name] = np.full((1, column.holes.size), fill)
        return write_table(table, columns, fills, 0)

    def luck(self) -> pd.Series:
        """The standard error of the gap between the complete rows' weighted and plain fits.

        The complete rows are a sample, so the two differ a little even where deletion is sound.
        The audit takes that gap for bias.
        """
        rows = self.planter.complete
        analysis = self.analysis(rows)
        columns = self.columns(self.data[self.needed].iloc[rows])
        values = {name: column.values for name, column in columns.items()}
        design = Design(analysis.formula, columns, values)
        x, _ = finite_arrays(design, values)
        y = coded_outcome(analysis, design, values)
        mapping, kept = standardising_map(x)
        influences = []
        for weights in (self.planter.weights, None):
            glm = GLM(y, x @ mapping, analysis.family, analysis.offset, var_weights=weights)
            with warnings.catch_warnings(action="ignore"):
                best = glm.fit().params
            information = -glm.hessian(best, scale=1, observed=False)
            influences.append(glm.score_obs(best, scale=1) @ np.linalg.pinv(information))
        gaps = (influences[0] - influences[1]) @ mapping[kept].T
        return pd.Series(np.linalg.norm(gaps, axis=0), [design.names[at] for at in kept])


def _rows_of(table: pd.DataFrame, terms: list[str]) -> list[list[float]]:
    """With a level absent, the other coefficients may mean something else, so none is kept."""
    if list(table.index) != terms:
        return [[np.nan] * len(ENDS)] * len(terms)
    return table.to_numpy().tolist()
