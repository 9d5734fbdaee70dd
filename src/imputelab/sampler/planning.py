"""From a table and an analysis to a plan: a model and a turn for every hole."""

from collections.abc import Set
from functools import cache

import numpy as np

from ..arrays import Ints
from .families.levels import Levels
from .families.matching import Matching
from .families.means import Line
from .families.normal import Normal
from .families.ordered import Ordered
from .families.protocol import Family
from .families.residuals import LocalResiduals
from .job import Job
from .outcome import Outcome
from .plan import Model, Plan, Step
from .predictors import Predictors
from .structure import Structure
from .working import Table


def weighted_predictors(job: Job, structure: Structure, table: Table) -> frozenset[str]:
    """Those whose draws the outcome's likelihood will weight.

    A straight line with smooth noise is no likelihood for a rating, a cost or any other outcome
    that runs into an end. Then only a predictor in a curved term is weighted, as nothing else
    would hold that term.
    """
    if not structure.weighable:
        return frozenset()
    predictors = Predictors(job, table)
    rows = job.observed_rows(job.outcome)
    if Outcome(job).has_likelihood(table.predictors(predictors.analysis_terms(), rows)):
        return structure.weighable
    return structure.weighable & job.in_curved_terms


def make_plan(
    job: Job, structure: Structure, table: Table, weighted: Set[str], is_final: bool = True
) -> Plan:
    """Choose and fit every model on one chain's table as it now stands.

    Until the plan `is_final`, the outcome's model takes the formula at its word: a curve in a
    weighted predictor would only fit the faults of that predictor's first draws.
    """
    predictors = Predictors(job, table)
    everything = frozenset(table.values)
    helpers = _shared_helpers(job, predictors, weighted, job.outside - structure.redundant)

    @cache
    def model(name: str, unread: frozenset[str]) -> Model:
        partners = structure.partners(name)
        if name == job.outcome:
            kept = (helpers | partners) - unread
            readable = everything - structure.redundant - unread - {name}
            if weighted:
                readable -= job.outside | (set() if is_final else weighted)
            return _outcome_model(job, predictors, readable | kept, kept, unread)
        if name in weighted:
            copies = predictors.helpers(name, structure.redundant - unread)
            kept = (helpers | partners | copies) - unread - {job.outcome}
            readable = everything - job.outside - unread - {name, job.outcome}
            return _weighted_model(job, predictors, name, readable | kept, kept)
        return _plain_model(job, predictors, name, everything - unread - {name}, partners)

    steps = []
    for turn in structure.turns:
        own = model(turn.name, turn.unread)
        if turn.name not in weighted:
            steps.append(Step(own, turn.rows, turn.unread, turn.rules))
            continue
        outcome = model(job.outcome, structure.redundant & structure.partners(job.outcome))
        # A missing outcome says nothing, and it will be drawn next.
        has_outcome = ~job.missing[job.outcome][turn.rows]
        steps.append(Step(own, turn.rows[has_outcome], turn.unread, turn.rules, outcome))
        steps.append(Step(own, turn.rows[~has_outcome], turn.unread, turn.rules))
    rules = tuple(*identity.rules.values() for identity in structure.identities)
    return Plan(tuple(step for step in steps if step.rows.size), structure.bounds, rules)


def _shared_helpers(
    job: Job, predictors: Predictors, weighted: Set[str], candidates: Set[str]
) -> set[str]:
    """The columns outside the formula that the weighted predictors and the outcome all read.

    Each tells of an incomplete one of those, once the formula's other columns are known. A mere
    proxy for a complete outcome does not, and in the outcome's model it would bend the terms.
    """
    if not weighted:
        return set()
    helped = [name for name in job.incomplete if name in weighted or name == job.outcome]
    return {*predictors.helpers(name, candidates) for name in helped}


def _plain_model(
    job: Job, predictors: Predictors, name: str, readable: Set[str], kept: Set[str]
) -> Model:
    """A regression of one column on the others, fitted to the rows where it is observed."""
    column = job.columns[name]
    rows = job.observed_rows(name)
    kept = kept | predictors.always_kept(name, readable)
    used = predictors.choose(name, readable, kept, rows)
    y = column.observed[None]
    family: Family
    if column.levels is not None:
        family = Levels.learn(predictors.table.predictors(used, rows), y, len(column.levels))
    elif job.methods[name] == "normal":
        family = Normal()
    elif job.methods[name] == "pmm":
        family = Matching()
    else:
        used = predictors.without_echoes(used, y[0], rows)
        used = predictors.without_doubtful_curves(used, y[0], rows, robust_for=set())
        family = LocalResiduals.learn(predictors.table.predictors(used, rows), y, Line())
    return _described(predictors, name, family, used, rows)


def _weighted_model(
    job: Job, predictors: Predictors, name: str, readable: Set[str], kept: Set[str]
) -> Model:
    """A predictor given the others, but not the outcome. It is fitted to its own draws too."""
    column = job.columns[name]
    rows = np.arange(predictors.table.rows)
    used = predictors.choose(name, readable, kept, rows)
    x = predictors.table.predictors(used, rows)
    y = predictors.table.values[name]
    family: Family
    if column.levels is not None:
        family = Levels.learn(x, y, len(column.levels))
    elif job.methods[name] == "normal":
        family = Normal()
    else:
        family = Ordered.learn(x, y, ~job.missing[name])
    return _described(predictors, name, family, used, rows)


def _outcome_model(
    job: Job, predictors: Predictors, readable: Set[str], kept: Set[str], unread: Set[str]
) -> Model:
    """The analysis's own model, with any helpers and clear curves beside its terms."""
    outcome = Outcome(job)
    rows = job.observed_rows(job.outcome)
    kept = (kept | predictors.always_kept(job.outcome, readable)) & job.outside
    if outcome.is_multinomial:
        readable |= job.inside - unread - {job.outcome}
        used = predictors.choose(job.outcome, readable, kept, rows)
    else:
        terms = predictors.analysis_terms(unread)
        response = outcome.working_response(predictors.table.predictors(terms, rows))
        used = predictors.choose_beside(terms, response, readable, kept, rows)
        used = predictors.without_echoes(used, response, rows)
        used = predictors.without_doubtful_curves(used, response, rows, robust_for=job.inside)
    family = outcome.family(predictors.table.predictors(used, rows))
    return _described(predictors, job.outcome, family, used, rows)


def _described(predictors: Predictors, name: str, family: Family, used: Ints, rows: Ints) -> Model:
    forms = predictors.forms_at(used)
    labels = tuple(dict.fromkeys(form.label for form in forms))
    return Model(name, family, used, rows, labels, frozenset(*form.reads for form in forms))
