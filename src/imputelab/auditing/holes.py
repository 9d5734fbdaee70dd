"""Holes like a table's own, for planting in its complete rows.

Each pattern of holes gets a chance that depends only on columns which the pattern leaves
observed, so the planted holes are MAR. The model is that of Sun and Tchetgen Tchetgen (2018).
"""

from collections.abc import Mapping, Set
from dataclasses import dataclass

import numpy as np
from scipy import optimize, special

from ..arrays import Floats, Ints
from ..running import one_thread
from ..table.columns import Column

ROWS_PER_DRIVER = 10  # rows with a pattern, for each column that may drive it
PRIOR_SD = 5  # of a log odds per standard deviation. It only keeps a perfect split finite
MOST_WEIGHT = 20  # so that a handful of rows cannot become the population
LEAST_LEFT = 0.01  # a chance of being complete, under which the search is pushed back
MOST_STEPS = 200  # of that search. The notes say how like the real holes it has come
NOTHING_LEFT = 1e-9  # of a column's variance, once others have explained it


@dataclass(frozen=True, eq=False)
class Planter:
    """`chances` has a row for each of the `complete` rows, and a column for each pattern.

    `examples` lists the real rows with each pattern, and `drivers` the columns that hide others.
    """

    complete: Ints
    chances: Floats
    examples: list[Ints]
    drivers: set[str]

    @property
    def weights(self) -> Floats:
        """How many rows each complete row stands for: one over its chance of being complete."""
        return 1 / np.maximum(1 - self.chances.sum(axis=1), 1 / MOST_WEIGHT)

    def lenders(self, chosen: Ints, rng: np.random.Generator) -> Ints:
        """For each chosen one of the complete rows, a real row whose holes it is to take."""
        passed = self.chances[chosen].cumsum(axis=1) < rng.random((len(chosen), 1))
        patterns = passed.sum(axis=1)
        lenders = self.complete[chosen]  # a row that draws no pattern stays as it is
        for pattern, examples in enumerate(self.examples):
            takers = patterns == pattern
            lenders[takers] = rng.choice(examples, takers.sum())
        return lenders


@one_thread()
def learn_holes(columns: Mapping[str, Column], analysed: Set[str]) -> Planter:
    """Fit the chance of each pattern of holes in the `analysed` columns."""
    names = sorted(analysed)
    is_hole = np.column_stack([np.isnan(columns[name].values) for name in names])
    complete = np.flatnonzero(~is_hole.any(axis=1))
    patterns, numbers = np.unique(is_hole, axis=0, return_inverse=True)
    # A column outside the analysis can drive the holes only if it is always there.
    offered = [c for c in columns.values() if c.width and (c.name in analysed or not c.holes.size)]
    owners, features = _features(offered)

    examples = []
    designs = []
    drivers: set[str] = set()
    for number in np.flatnonzero(patterns.any(axis=1)):
        rows = np.flatnonzero(numbers == number)
        visible = np.flatnonzero(~np.isnan(features[rows[0]]))
        both = np.concatenate([complete, rows])
        chosen = visible[_drivers(features[np.ix_(both, visible)], len(rows))]
        examples.append(rows)
        designs.append(np.column_stack([np.ones(len(both)), features[np.ix_(both, chosen)]]))
        drivers.update(owners[at] for at in chosen)
    return Planter(complete, _fit_chances(designs, len(complete)), examples, drivers)


def _features(columns: list[Column]) -> tuple[list[str], Floats]:
    """Standardised numbers and indicators of levels, with the column that each comes from."""
    owners = []
    blocks = []
    for column in columns:
        block = column.values[:, None]
        if column.levels is not None:
            block = np.where(np.isnan(block), np.nan, block == np.arange(len(column.levels)))
        blocks.append((block - np.nanmean(block, axis=0)) / np.nanstd(block, axis=0))
        owners += [column.name] * block.shape[1]
    return owners, np.hstack(blocks)


def _drivers(features: Floats, last: int) -> list[int]:
    """The features that set the `last` rows apart, taken one by one while each lowers the BIC.

    Features that only chance favours would turn holes that are MCAR into holes that are not.
    """
    rows = len(features)
    target = (np.arange(rows) >= rows - last) - last / rows
    left = features - features.mean(axis=0)
    chosen: list[int] = []
    while len(chosen) < min(last // ROWS_PER_DRIVER, features.shape[1]):
        sizes = (left**2).sum(axis=0)
        gains = (target @ left) ** 2 / np.where(sizes > NOTHING_LEFT * rows, sizes, np.inf)
        best = int(gains.argmax())
        if rows * gains[best] <= np.log(rows) * max(target @ target, NOTHING_LEFT):
            break
        chosen.append(best)
        direction = left[:, best] / np.sqrt(sizes[best])
        target = target - direction * (direction @ target)
        left = left - np.outer(direction, direction @ left)
    return chosen


def _fit_chances(designs: list[Floats], complete: int) -> Floats:
    """A logistic curve for each pattern, by maximum likelihood, at each of the complete rows.

    A design holds the complete rows, and then its pattern's own. A row with a pattern has that
    pattern's chance, and a complete row has whatever chance the patterns leave.
    """
    if not designs:
        return np.zeros((complete, 0))
    own_rows = [len(design) - complete for design in designs]
    rows = complete + sum(own_rows)
    widths = [design.shape[1] for design in designs]
    ends = np.cumsum(widths)
    # In units of about a standard error, rare and common patterns are equally easy to search.
    units = np.repeat(1 / np.sqrt(own_rows), widths)

    def chances(steps: Floats) -> list[Floats]:
        parts = np.split(steps * units, ends[:-1])
        return [special.expit(design @ part) for design, part in zip(designs, parts)]

    def loss(steps: Floats) -> tuple[float, Floats]:
        coefficients = steps * units
        curves = chances(steps)
        left = 1 - np.sum([curve[:complete] for curve in curves], axis=0)
        log_left, slope = _log_continued(left, LEAST_LEFT)
        value = log_left.sum() - (coefficients**2).sum() / (2 * PRIOR_SD**2)
        gradients = []
        for design, curve in zip(designs, curves):
            value += np.log(np.maximum(curve[complete:], np.finfo(float).tiny)).sum()
            pull = 1 - curve
            pull[:complete] *= -curve[:complete] * slope
            gradients.append(pull @ design)
        gradient = np.concatenate(gradients) - coefficients / PRIOR_SD**2
        return -value, -gradient * units

    start = np.zeros(ends[-1])
    start[ends - widths] = special.logit(np.divide(own_rows, rows))
    options = {"maxiter": MOST_STEPS}
    best = optimize.minimize(loss, start / units, jac=True, method="L-BFGS-B", options=options).x
    fitted = np.column_stack([curve[:complete] for curve in chances(best)])
    # No row's chances may pass 1. To cut only those rows would let hidden values decide.
    return fitted / max(fitted.sum(axis=1).max(), 1)


def _log_continued(values: Floats, floor: float) -> tuple[Floats, Floats]:
    """The logarithm and its slope, carried on as a parabola below `floor` for a search to cross."""
    above = np.maximum(values, floor)
    shortfall = (above - values) / floor
    return np.log(above) - shortfall - shortfall**2 / 2, (1 + shortfall) / above
