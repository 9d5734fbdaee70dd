"""Columns that others determine: copies, totals, differences, shares, ratios and logs."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Values
from ..table.columns import Column
from .families.support import decimals_of

# Whether a column, and the columns that it is made from, are taken as logs.
SCALES = ((False, False), (True, True), (True, False), (False, True))
ROWS_SEARCHED = 2000
ROWS_FITTED = 200
SPARE_ROWS = 12  # beyond one for each coefficient, so that chance cannot make a fit exact
MOST_INPUTS = 60
MOST_ROUNDING = 0.1  # in standard deviations: beyond this, what is unexplained counts as noise
MARGIN = 1.5  # the coefficients are estimates, so an error may pass the rounding a little
TIGHT_MARGIN = 1.2
PRECISION = 1e-6  # in standard deviations, for a column that was not rounded
RIDGE = 1e-3
MOST_MAGNIFIED = 2  # a rule's error, over that of a regression on the same columns
WHOLE = 0.02  # a power this near a whole number is one


class Term(NamedTuple):
    name: str
    coefficient: float
    is_logged: bool

    def of(self, values: Values) -> Floats:
        return self.coefficient * _on_scale(values[self.name], self.is_logged)


@dataclass(frozen=True)
class Rule:
    """One column from others: a constant plus some terms, on its raw or its log scale."""

    name: str
    is_logged: bool
    constant: float
    terms: tuple[Term, ...]
    decimals: int | None
    signed_by: tuple[str, ...] = ()  # logs lose the signs of a product's factors

    @property
    def inputs(self) -> frozenset[str]:
        return frozenset(term.name for term in self.terms)

    def compute(self, values: Values) -> Floats:
        result = self.constant + np.sum([term.of(values) for term in self.terms], axis=0)
        if self.is_logged:
            result = np.exp(result)
        for name in self.signed_by:
            result = result * np.sign(values[name])
        return result if self.decimals is None else result.round(self.decimals)


@dataclass(frozen=True)
class Identity:
    """An exact relation, with a rule for each member that the others determine.

    `derived` is the member that is computed whenever it is missing. It `is_loose` if the derived
    column's own rounding does not explain its errors, but the rounding of all its members does.
    """

    derived: str
    members: frozenset[str]
    rules: Mapping[str, Rule]
    is_loose: bool


def find_identities(columns: Mapping[str, Column], candidates: Sequence[str]) -> list[Identity]:
    """Try each candidate in turn as a function of the numeric and yes-or-no columns."""
    usable = {name: c for name, c in columns.items() if c.levels is None or len(c.levels) == 2}
    names = [name for name in candidates if name in usable]
    if len(names) < 2:
        return []
    stride = -(-len(usable[names[0]].values) // ROWS_SEARCHED)
    raw = np.array([usable[name].values[::stride] for name in names])
    logs = _on_scale(raw, is_logged=True)
    logs[~np.isfinite(logs)] = np.nan
    logs[[usable[name].levels is not None for name in names]] = np.nan
    closeness = _closeness(np.vstack([raw, logs]))

    identities = []
    is_free = np.ones(len(names), bool)
    for target in range(len(names)):
        is_free[target] = False
        for is_logged, inputs_logged in SCALES:
            response = (logs if is_logged else raw)[target]
            offered = logs if inputs_logged else raw
            near = closeness[target + len(names) * is_logged].reshape(2, -1).max(axis=0)
            order = [at for at in np.argsort(-near).tolist() if is_free[at]]
            inputs = _observed_together(response, offered, order)
            if not inputs:
                continue
            *_, residuals = _fit(response, offered[inputs], ROWS_FITTED + len(inputs))
            if not _is_small(residuals, response):  # a quick look rules out nearly all
                continue
            sources = [usable[names[at]] for at in inputs]
            if found := _identity(usable[names[target]], is_logged, sources, inputs_logged):
                identities.append(found)
                break
        else:
            is_free[target] = True
    return identities


def deduce(columns: Mapping[str, Column], identities: Collection[Identity]) -> dict[str, Column]:
    """The columns with every hole filled that observed values alone determine."""
    values = {name: column.values for name, column in columns.items()}
    rules = [*identity.rules.values() for identity in identities]
    is_changing = True
    while is_changing:
        is_changing = False
        for rule in rules:
            computed = within_levels(rule.compute(values), columns[rule.name])
            is_known = np.isnan(values[rule.name]) & np.isfinite(computed)
            if is_known.any():
                values[rule.name] = np.where(is_known, computed, values[rule.name])
                is_changing = True
    return {
        name: column if values[name] is column.values else replace(column, values=values[name])
        for name, column in columns.items()
    }


def within_levels(values: Floats, column: Column) -> Floats:
    return values if column.levels is None else values.clip(0, len(column.levels) - 1)


def _on_scale(values: Floats, is_logged: bool) -> Floats:
    return np.log(np.abs(values)) if is_logged else values


def _closeness(numbers: Floats) -> Floats:
    """Partial correlations within each scale, with holes at the mean. They rank the inputs."""
    counts = np.maximum(np.isfinite(numbers).sum(axis=1, keepdims=True), 1)
    centred = np.nan_to_num(numbers - np.nansum(numbers, axis=1, keepdims=True) / counts)
    centred /= np.linalg.norm(centred, axis=1, keepdims=True) + np.finfo(float).tiny
    correlations = centred @ centred.T
    result = np.abs(correlations)
    half = len(numbers) // 2
    for scale in (slice(0, half), slice(half, None)):
        precision = np.linalg.inv(correlations[scale, scale] + RIDGE * np.eye(half))
        sizes = np.sqrt(precision.diagonal())
        result[scale, scale] = np.abs(precision) / np.outer(sizes, sizes)
    return result


def _observed_together(response: Floats, offered: Floats, order: list[int]) -> list[int]:
    """As many of the offered columns as leave enough complete rows."""
    is_complete = np.isfinite(response)
    inputs: list[int] = []
    for at in order[:MOST_INPUTS]:
        narrower = is_complete & np.isfinite(offered[at])
        if np.count_nonzero(narrower) > len(inputs) + SPARE_ROWS:
            is_complete = narrower
            inputs.append(at)
    return inputs


def _fit(response: Floats, inputs: Floats, most_rows: int) -> tuple[Floats, float, Floats]:
    """On complete rows: the slopes, the constant, and every row's residual."""
    complete = np.flatnonzero(np.isfinite(response + inputs.sum(axis=0)))
    rows = complete[:: -(-len(complete) // most_rows)]
    x = inputs[:, rows].T
    centres = x.mean(axis=0)
    units = x.std(axis=0) + np.finfo(float).tiny
    centre = response[rows].mean()
    slopes = np.linalg.lstsq((x - centres) / units, response[rows] - centre, 1e-9)[0] / units
    residuals = response - centre - slopes @ (inputs - centres[:, None])
    return slopes, centre - slopes @ centres, residuals


def _is_small(residuals: Floats, response: Floats) -> bool:
    is_complete = np.isfinite(residuals)
    return bool(residuals[is_complete].std() < MOST_ROUNDING * response[is_complete].std())


def _identity(
    target: Column, is_logged: bool, sources: list[Column], inputs_logged: bool
) -> Identity | None:
    """Drop each source that the relation can do without. None if it is not exact."""
    response = _on_scale(target.values, is_logged)
    errors = {c.name: _rounding(c, inputs_logged) for c in sources}
    own_error = _rounding(target, is_logged)

    def exact_terms(kept: list[Column]) -> tuple[list[Term], float] | None:
        inputs = np.array([_on_scale(column.values, inputs_logged) for column in kept])
        slopes, constant, residuals = _fit(response, inputs, ROWS_SEARCHED)
        allowed = own_error + np.abs(slopes) @ [errors[column.name] for column in kept]
        is_complete = np.isfinite(residuals)
        is_rounding = (np.abs(residuals) <= MARGIN * allowed)[is_complete].all()
        if not is_rounding or not _is_small(residuals, response):
            return None
        return [Term(c.name, slope, inputs_logged) for c, slope in zip(kept, slopes)], constant

    found = exact_terms(sources)
    for source in reversed(sources if found else []):
        fewer = [column for column in sources if column is not source]
        if fewer and (simpler := exact_terms(fewer)):
            sources = fewer
            found = simpler
    if not found:
        return None
    terms, constant = found
    terms.append(Term(target.name, -1.0, is_logged))
    members = {column.name: column for column in [target, *sources]}
    values = {name: column.values for name, column in members.items()}
    solvable = [term for term in terms if _has_weight(term, terms, constant, members)]
    rules = {t.name: rule for t in solvable if (rule := _solve_for(t, terms, constant, members))}
    if target.name not in rules or not any(column.holes.size for column in members.values()):
        return None
    errors_left = response - constant - np.sum([term.of(values) for term in terms[:-1]], axis=0)
    is_loose = (np.abs(errors_left) > TIGHT_MARGIN * own_error)[np.isfinite(errors_left)].any()
    return Identity(target.name, frozenset(members), frozendict(rules), bool(is_loose))


def _rounding(column: Column, is_logged: bool) -> Floats:
    """How far rounding may have moved each value, on this scale."""
    decimals = decimals_of(column.observed)
    error = PRECISION * column.observed.std()
    if decimals is not None and column.levels is None:
        error += 10.0**-decimals / 2
    return error / np.abs(column.values) if is_logged else np.full(len(column.values), error)


def _has_weight(
    own: Term, terms: list[Term], constant: float, members: Mapping[str, Column]
) -> bool:
    """A member may only mop up a little of the others' error. Solving for it would magnify that."""
    values = {name: column.values for name, column in members.items()}
    parts = np.array([term.of(values) for term in terms])
    at = terms.index(own)
    *_, by_regression = _fit(parts[at], np.delete(parts, at, axis=0), ROWS_SEARCHED)
    by_rule = constant + parts.sum(axis=0)
    rounding = own.coefficient * _rounding(members[own.name], own.is_logged)
    is_complete = np.isfinite(by_rule)
    unavoidable = np.linalg.norm(np.hypot(by_regression, rounding)[is_complete])
    return bool(np.linalg.norm(by_rule[is_complete]) < MOST_MAGNIFIED * unavoidable)


def _solve_for(
    own: Term, terms: list[Term], constant: float, members: Mapping[str, Column]
) -> Rule | None:
    """The rule for one member, if it gives back that member's observed values."""
    column = members[own.name]
    others = [t._replace(coefficient=-t.coefficient / own.coefficient) for t in terms if t != own]
    signed_by = []
    if own.is_logged:
        powers = {term.name: term.coefficient for term in others if term.is_logged}
        signed_by = [name for name, power in powers.items() if abs(power % 2 - 1) < WHOLE]
    decimals = decimals_of(column.observed)
    constant = -constant / own.coefficient
    rule = Rule(own.name, own.is_logged, constant, tuple(others), decimals, tuple(signed_by))
    is_complete = ~np.isnan(np.array([member.values for member in members.values()])).any(axis=0)
    computed = rule.compute({name: c.values[is_complete] for name, c in members.items()})
    misses = computed - column.values[is_complete]
    return rule if np.sqrt(np.mean(misses**2)) < 2 * MOST_ROUNDING * column.observed.std() else None
