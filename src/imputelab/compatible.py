"""Draws that agree with the analysis formula (Bartlett, Seaman, White and Carpenter, 2015).

A predictor's hole is drawn with chance proportional to two things: how plausible the value is
given the other predictors, and how well it explains that row's outcome under the formula.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from . import support
from .arrays import Floats, Ints
from .chains import Chain
from .columns import Column
from .draws import Regression, match, standardising_map
from .formula import Design, Formula, take_rows
from .outcome import LinearOutcome, LogisticOutcome, outcome_map
from .predictors import PredictorModels
from .slicing import LogDensity

WARM_UP = 3  # main-effects sweeps, which start the sampler close to where it must end


class CompatibleChain:
    """Like `Chain`, but with draws that respect one formula."""

    def __init__(
        self, columns: Mapping[str, Column], methods: Mapping[str, str], formula: Formula
    ) -> None:
        # Observed values stand in for the holes until the chain starts.
        self.values = {
            name: _filled_with_observed(column, position)
            for position, (name, column) in enumerate(columns.items())
            if name in formula.columns
        }
        self.design = design = Design(formula, columns, self.values)
        self.outcome = columns[support.check_sampler(design, self.values, methods)]
        self.chain = Chain(columns, methods)
        self.factors = design.evaluate_all(self.values)
        self.others = self.chain.positions_without(formula.columns)
        everything = np.nan_to_num(self._terms(np.arange(design.rows)), False, 0, 0, 0)
        self.mapping = outcome_map(everything, self.outcome.seen)
        support.check_enough_observed(self.outcome, self.mapping.shape[1])
        matched = methods.get(self.outcome.name) == "pmm"
        self.model = (
            LogisticOutcome(self.outcome, self.mapping.shape[1])
            if self.outcome.kind == "binary"
            else LinearOutcome(self.outcome, design, self.values, matched)
        )
        # Matching reads the outcome's draws, so it goes first, while those are fresh.
        self.incomplete = sorted(
            (column for column in self.chain.incomplete if column is not self.outcome),
            key=lambda column: methods[column.name] != "pmm",
        )
        self.needs_iterating = bool(self.incomplete)

    def run(self, iterations: int, rng: np.random.Generator) -> Iterator[dict[str, Floats]]:
        """Start afresh, and yield the holes' values after each sweep."""
        if self.incomplete:
            self._start(rng)
            models = PredictorModels(self.chain, self.outcome.name)
        for _ in range(iterations):
            self.model.draw_coefficients(self._predictors, rng)
            for column in self.incomplete:
                with np.errstate(all="ignore"):  # a value outside a domain is NaN, and rejected
                    if self.chain.methods[column.name] == "pmm":
                        self._put(column, self._match(column, rng))
                    else:
                        self._put(column, models.draw(column, self._log_likelihood(column), rng))
                models.follow(column)
            if self.outcome.holes.size:
                self._put(self.outcome, self.model.draw_holes(self._predictors, rng))
            yield self.chain.current

    def _start(self, rng: np.random.Generator) -> None:
        *_, start = self.chain.run(WARM_UP, rng)
        outside = np.zeros(self.design.rows, bool)
        # A main-effects draw may lie outside a logarithm's domain: start those rows elsewhere.
        for _ in range(100):
            for column in self.chain.incomplete:
                spare = rng.choice(column.observed, column.holes.size)
                self._put(column, np.where(outside[column.holes], spare, start[column.name]))
            outside[:] = False
            for numbers in [*self.factors.values(), self.design.outcome(self.values)]:
                outside |= ~np.isfinite(numbers.reshape(len(outside), -1).sum(axis=1))
            if not outside.any():
                return
        raise support.undefined(self.design.formula.text, int(outside.sum()))

    def _put(self, column: Column, draws: Floats) -> None:
        self.chain.put(column, draws)
        if column.name in self.values:
            self.values[column.name][column.holes] = draws
            for factor in self.factors:
                if column.name in self.design.formula.reads[factor]:
                    self.factors[factor] = self.design.evaluate(factor, self.values)

    def _terms(self, rows: Ints) -> Floats:
        """The outcome's model in some rows: the columns outside the formula, then its design."""
        outside = self.chain.matrix.take(rows, axis=0).take(self.others, axis=1)
        return np.hstack([outside, self.design.matrix(take_rows(self.factors, rows), len(rows))])

    def _predictors(self, rows: Ints) -> Floats:
        return self._terms(rows) @ self.mapping

    def _log_likelihood(self, column: Column) -> LogDensity:
        """How well trial values for some of the holes explain those rows' outcomes."""
        weights = self.mapping @ self.model.coefficients
        contribution = self._contribution(column, weights)
        now = contribution(self.chain.current[column.name], np.arange(column.holes.size))
        rest = self._terms(column.holes) @ weights - now
        # A row whose outcome is missing too says nothing, but still has to be inside the domain.
        y = self.model.y[column.holes]
        y, counts = np.where(np.isnan(y), 0, y), 1.0 - np.isnan(y)
        return lambda trial, which: (
            counts[which]
            * self.model.log_likelihood(y[which], rest[which] + contribution(trial, which))
        )

    def _contribution(self, column: Column, weights: Floats) -> LogDensity:
        """The part of the outcome's linear predictor that moves with this column."""
        design, name, reads = self.design, column.name, self.design.formula.reads
        if name not in self.values:
            own = self.chain.padded(weights[: len(self.others)], self.others)
            return lambda trial, _: column.encode(trial) @ own[self.chain.spans[name]]
        weights = weights[len(self.others) :]
        terms = [(t, weights[design.info.term_slices[t]]) for t in design.terms_reading(name)]
        factors = {factor for term, _ in terms for factor in term.factors}
        moving = [factor for factor in factors if name in reads[factor]]
        fixed = {f: self.factors[f][column.holes] for f in factors.difference(moving)}
        partners = {n: self.values[n][column.holes] for f in moving for n in reads[f] - {name}}

        def contribution(trial: Floats, which: Ints) -> Floats:
            values, evaluated = {**take_rows(partners, which), name: trial}, take_rows(fixed, which)
            evaluated.update({factor: design.evaluate(factor, values) for factor in moving})
            parts = [design.term_columns(term, evaluated).dot(weight) for term, weight in terms]
            return sum(parts[1:], parts[0])

        return contribution

    def _match(self, column: Column, rng: np.random.Generator) -> Floats:
        """Match on the outcome and on all of its predictors but this column's main effect."""
        own, span = np.zeros(len(self.mapping), bool), self.chain.spans[column.name]
        own[: len(self.others)] = self.others == span.start
        for term in self.design.terms_reading(column.name):
            own[len(self.others) :][self.design.info.term_slices[term]] = True
        predictors = self._terms(np.arange(self.design.rows))[:, ~own]
        predictors = np.column_stack([predictors, self.design.outcome(self.values)])
        predictors = predictors @ standardising_map(predictors)[0]
        x, y = predictors[column.seen], self.chain.matrix[column.seen, span.start]
        line = Regression(x.T @ x, len(x)).draw(y @ x, y @ y, rng)
        hole_scores = predictors[column.holes] @ line.coefficients
        return column.observed[match(x @ line.estimate, hole_scores, rng)]


def _filled_with_observed(column: Column, position: int) -> Floats:
    # Shuffled, so that two stand-ins are not alike merely because their holes line up.
    rng = np.random.default_rng(position)
    return column.filled(rng.choice(column.observed, column.holes.size))
