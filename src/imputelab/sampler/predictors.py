"""Which columns help which."""

from collections.abc import Iterable, Set
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints, slices
from .forms import Form
from .job import Job
from .numerics.least_squares import LeastSquares
from .numerics.selection import NEW_IF_OFFERED, choose, price
from .working import Table

LEAST_ROWS = 3  # for each coefficient
LEAST_BEYOND_A_BEND = 5  # rows, as a level needs for an effect of its own
MOST_COEFFICIENTS = 400
SMALLEST_MODEL = 4  # coefficients that any table has room for, if two rows are left for the noise
# Given a formula, the columns outside it are all kept only where that costs little.
PLENTY_OF_ROWS = 15
FEW_COEFFICIENTS = 30


def positions(forms: Iterable[Form]) -> Ints:
    return np.concatenate([np.zeros(0, np.intp), *(form.positions for form in forms)])


def has_room(job: Job, name: str, others: Iterable[str]) -> bool:
    """Whether this column's model can simply take the main effects of all these."""
    column = job.columns[name]
    rows = len(column.values) - column.holes.size
    coefficients = column.width * (1 + sum(job.columns[other].width for other in others))
    if coefficients <= min(SMALLEST_MODEL, rows - 2):
        return True
    if job.design or not job.matters(name):
        return coefficients <= min(rows / PLENTY_OF_ROWS, FEW_COEFFICIENTS)
    return coefficients <= min(rows / LEAST_ROWS, MOST_COEFFICIENTS)


class Predictors:
    """Chooses among the forms in one chain's table, and gives their positions.

    A model may read the `readable` columns, and has the main effects of those `kept`.
    """

    def __init__(self, job: Job, table: Table) -> None:
        self.job = job
        self.table = table
        self.matrix = table.matrix[0]
        self.mains = {min(form.reads): form for form in table.forms if form.role == "main"}
        self.owners = {at: form for form in table.forms for at in form.positions.tolist()}
        self.bends = [form for form in table.forms if form.corner is not None]

    @cached_property
    def cross(self) -> Floats:
        return self.matrix @ self.matrix.T

    @cached_property
    def sides_of_bends(self) -> np.ndarray:
        """For each bend and row: -1 below its corner, 0 on it, and 1 above."""
        sides = np.zeros((len(self.bends), self.table.rows), np.int8)
        for at, bend in enumerate(self.bends):
            (name,) = bend.reads
            sides[at] = np.sign(self.table.values[name][0] - bend.corner)
        return sides

    def forms_at(self, used: Ints) -> list[Form]:
        return list(dict.fromkeys(self.owners[at] for at in used[1:].tolist()))

    def _with_role(self, role: str, readable: Set[str] | None = None) -> Ints:
        forms = [form for form in self.table.forms if form.role == role]
        return positions(form for form in forms if readable is None or form.reads <= readable)

    def _offered(self, readable: Set[str]) -> Ints:
        return np.append(self._with_role("main", readable), self._with_role("curve", readable))

    def _offered_in(self, rows: Ints, readable: Set[str]) -> Ints:
        """Less each bend that has too few of these rows on one side to show a slope there."""
        sides = self.sides_of_bends[:, rows]
        below = np.count_nonzero(sides < 0, axis=1)
        above = np.count_nonzero(sides > 0, axis=1)
        thin = positions(self.bends)[np.minimum(below, above) < LEAST_BEYOND_A_BEND]
        offered = self._offered(readable)
        return offered[~np.isin(offered, thin)]

    def always_kept(self, name: str, readable: Set[str]) -> set[str]:
        """The columns that need not earn their place: all, if there is room.

        An effect that is left out is drawn as zero. So otherwise the formula's columns stay, and
        those that predict the holes.
        """
        columns = set(readable & self.job.columns.keys())
        if has_room(self.job, name, columns):
            return columns
        return (columns & self.job.inside) | self._tell_of_holes(name, columns & self.job.outside)

    def _tell_of_holes(self, name: str, candidates: Set[str]) -> set[str]:
        if not candidates or not self.job.matters(name):
            return set()
        holes = 1.0 * self.job.missing[name]
        rows = np.arange(len(holes))
        offered = self._offered(candidates)
        chosen = self._choose_for(holes, rows, offered[:0], offered, FEW_COEFFICIENTS)
        return {*form.reads for form in self.forms_at(chosen)}

    def choose(self, name: str, readable: Set[str], kept: Set[str], rows: Ints) -> Ints:
        """The formula's terms, the main effects kept, and whatever else lowers the BIC."""
        most = min(len(rows) // LEAST_ROWS, MOST_COEFFICIENTS) // self.job.columns[name].width
        terms = np.append(self._with_role("term", readable), self._with_role("offset"))
        # Main effects come first: they are tamed, and a term that only repeats one then drops out.
        forced = np.append(self._with_role("main", kept & readable), terms)
        offered = self._offered_in(rows, readable)
        if name not in self.job.inside and len(forced) > 2 * most:  # too many to fit
            forced = forced[:0]
        return choose(self._cross_in(rows), self.mains[name].positions, forced, offered, most)

    def _cross_in(self, rows: Ints) -> Floats:
        others = np.delete(np.arange(self.table.rows), rows)
        cross = self.cross.copy()
        for part in slices(len(others)):
            left_out = self.matrix[:, others[part]]
            cross -= left_out @ left_out.T
        return cross

    def _choose_for(
        self, response: Floats, rows: Ints, forced: Ints, offered: Ints, most: int
    ) -> Ints:
        """For a response in these rows that is not among the forms."""
        in_every_row = np.zeros(self.table.rows)
        in_every_row[rows] = response
        moments = self.matrix @ in_every_row
        cross = np.block([[self._cross_in(rows), moments[:, None]], [moments, response @ response]])
        return choose(cross, np.array([len(moments)]), forced, offered, most)

    def helpers(self, name: str, candidates: Set[str]) -> set[str]:
        """The candidates that tell of this column, once the formula's others are known."""
        if not candidates:
            return set()
        known = self.job.inside - {name}
        chosen = self.choose(name, known | candidates, known, self.job.observed_rows(name))
        return {*form.reads for form in self.forms_at(chosen)} & candidates

    def analysis_terms(self, unread: Set[str] = frozenset()) -> Ints:
        """The intercept, the formula's terms that can be told apart, and then any offset."""
        rows = self.job.observed_rows(self.job.outcome)
        terms = np.append(0, self._with_role("term", self.job.inside - unread))
        x = self.matrix[np.ix_(terms, rows)]
        numbers = np.arange(len(terms))
        distinct = choose(x @ x.T, numbers[:0], numbers[1:], numbers[:0], len(terms))
        return np.append(terms[distinct], self._with_role("offset"))

    def choose_beside(
        self, terms: Ints, response: Floats, readable: Set[str], kept: Set[str], rows: Ints
    ) -> Ints:
        """The same choice as `choose`, to go with `analysis_terms`. The offset stays last."""
        offset = self._with_role("offset")
        forced = np.append(np.setdiff1d(terms[1:], offset), self._with_role("main", kept))
        most = min(len(rows) // LEAST_ROWS, MOST_COEFFICIENTS)
        offered = self._offered_in(rows, readable)
        chosen = self._choose_for(response, rows, forced, offered, most)
        return np.append(chosen, offset)

    def without_echoes(self, used: Ints, response: Floats, rows: Ints) -> Ints:
        """An incomplete helper that the other predictors all but repeat must earn its place.

        Its coefficient is so loose that a draw just off their pattern throws a prediction far.
        """
        helpers = self.job.outside.intersection(self.job.incomplete)
        numeric = [name for name in helpers if self.job.columns[name].levels is None]
        drawn = positions(self.mains[name] for name in numeric)
        while (is_drawn := np.isin(used, drawn)).any():
            fit = LeastSquares.fit(self.table.predictors(used, rows), response[None])
            variances = fit.variances()[0]
            own_share = fit.noise_variance / (len(rows) * variances)
            is_weak = fit.estimate[0] ** 2 / variances < price(len(rows), 0)
            echoes = np.flatnonzero(is_drawn & is_weak & (own_share < NEW_IF_OFFERED))
            if not echoes.size:
                break
            used = np.delete(used, echoes[-1])
        return used

    def without_doubtful_curves(
        self, used: Ints, response: Floats, rows: Ints, robust_for: Set[str]
    ) -> Ints:
        """A curve must clear a higher bar if it reaches further in the holes than where it was
        fitted. Unequal noise or a wild value can pass for a curve, so any form of the columns
        `robust_for`, beyond the formula's own terms, must clear it by a robust test, and the
        more such columns there are, the higher it is."""
        needs_robust = self._offered(robust_for)
        doubtful = np.append(self._with_role("curve"), needs_robust)
        while (is_doubtful := np.isin(used, doubtful)).any():
            x = self.matrix[used]
            fit = LeastSquares.fit(x[None, :, rows], response[None])
            variances = fit.variances()[0]
            if (is_robust := np.isin(used, needs_robust)).any():
                variances[is_robust] = fit.robust_variances()[0, is_robust]
            evidence = (fit.estimate[0] ** 2 / variances)[is_doubtful]
            # What each curve adds to the other predictors, in every row.
            added = (fit.root[0].T @ fit.root[0])[is_doubtful] @ x
            reach = (added**2).mean(axis=1) / (added[:, rows] ** 2).mean(axis=1)
            chances = np.maximum(reach, 1) * np.where(is_robust[is_doubtful], len(robust_for), 1)
            margins = evidence - price(len(rows), 0) - 2 * np.log(chances)
            if margins.min() > 0:
                break
            used = np.delete(used, np.flatnonzero(is_doubtful)[margins.argmin()])
        return used
