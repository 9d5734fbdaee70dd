"""The sampler's model of the outcome: the formula, plus main effects of all other columns."""

from collections.abc import Callable

import numpy as np

from .arrays import Floats, Ints, slices
from .columns import Column
from .draws import Multinomial, Regression, log_chances, match, pick_levels, standardising_map
from .formula import Design, Values
from .support import not_built

Predictors = Callable[[Ints], Floats]  # the standardised predictors in the given rows
Transform = Callable[[Floats], Floats]
INVERSES: list[tuple[Transform, Transform]] = [
    (np.positive, np.positive),
    (np.log, np.exp),
    (np.log1p, np.expm1),
    (np.sqrt, np.square),
]


def outcome_map(terms: Floats, seen: Ints) -> Floats:
    """A matrix that standardises the terms on the rows whose outcome is observed.

    A term that those rows say nothing about, such as a level found only elsewhere, keeps a
    column of its own. That one is scaled like a 0/1 column, which is what its prior expects.
    """
    known = terms[seen]
    mapping, kept = standardising_map(known)
    unknown = np.setdiff1d(standardising_map(terms)[1], kept)
    extra = np.eye(terms.shape[1])[:, unknown]
    extra -= mapping @ (mapping.T @ (known.T @ known[:, unknown])) / len(seen)
    return np.hstack([mapping, extra / np.abs(terms @ extra).max(axis=0)])


class LogisticOutcome:
    """A two-level outcome."""

    def __init__(self, column: Column, width: int) -> None:
        self.column, self.y = column, column.values
        self.model = Multinomial(2, width)

    def draw_coefficients(self, predictors: Predictors, rng: np.random.Generator) -> None:
        seen = self.column.seen
        self.coefficients = self.model.draw(predictors(seen), self.y[seen], rng)[0]

    def log_likelihood(self, y: Floats, means: Floats) -> Floats:
        return -np.logaddexp(0, (1 - 2 * y) * means)

    def draw_holes(self, predictors: Predictors, rng: np.random.Generator) -> Floats:
        return pick_levels(log_chances(predictors(self.column.holes), self.coefficients[None]), rng)


class LinearOutcome:
    """A numeric outcome, normal on the scale that the formula gives it."""

    def __init__(self, column: Column, design: Design, values: Values, matched: bool) -> None:
        self.column, self.matched = column, matched
        y = design.outcome(values)[:, 0]
        self.y = (y - y[column.seen].mean()) / y[column.seen].std()
        self.y[column.holes] = np.nan
        if column.holes.size and not matched:
            self.restore = _inverse(column.observed, self.y[column.seen], design)

    def draw_coefficients(self, predictors: Predictors, rng: np.random.Generator) -> None:
        seen, cross = self.column.seen, np.zeros(())
        for part in slices(len(seen)):
            both = np.column_stack([predictors(seen[part]), self.y[seen[part]]])
            cross = cross + both.T @ both
        line = Regression(cross[:-1, :-1], len(seen)).draw(cross[-1, :-1], cross[-1, -1], rng)
        self.estimate, self.coefficients, self.sigma = line

    def log_likelihood(self, y: Floats, means: Floats) -> Floats:
        return (y - means) ** 2 * (-0.5 / self.sigma**2)

    def draw_holes(self, predictors: Predictors, rng: np.random.Generator) -> Floats:
        means = predictors(self.column.holes) @ self.coefficients
        if self.matched:
            donors = match(predictors(self.column.seen) @ self.estimate, means, rng)
            return self.column.observed[donors]
        return self.restore(means + self.sigma * rng.standard_normal(len(means)))


def _inverse(observed: Floats, transformed: Floats, design: Design) -> Transform:
    """The way back from the formula's scale to the column's, found by trying the usual ones."""
    for forward, backward in INVERSES:
        with np.errstate(all="ignore"):
            tried = forward(observed)
            centre, scale = tried.mean(), tried.std() * np.sign(np.cov(tried, transformed)[0, 1])
            if np.abs((tried - centre) / scale - transformed).max() < 1e-5:
                return lambda y: backward(centre + scale * y)  # noqa: B023
    raise not_built(
        f"the outcome {design.formula.outcome.name()}, whose column has holes",
        "Logs and square roots work; for anything else, make the outcome a column first.",
    )
