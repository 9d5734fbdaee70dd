"""The forms in which a column may predict others, and the choice among them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from ..arrays import Floats, Ints, Values, slices
from ..table.columns import Column
from ..table.formula import Design
from .working import Block, Table

SMALLEST_LEVEL = 5  # rarer levels are merged with the commonest
MOST_CHOSEN = 25


def standardised(label: str, name: str, form: Callable[[Floats], Floats], seen: Floats) -> Block:
    numbers = form(seen)
    centre, scale = numbers.mean(), numbers.std() or 1.0
    return Block(
        label,
        frozenset([name]),
        lambda values: ((form(values[name]) - centre) / scale)[None],
        lambda encoded: centre + scale * encoded,
    )


def forms(column: Column, curved: bool) -> list[Block]:
    """The column's main effect and then, if `curved`, the other forms that may be chosen."""
    name, seen = column.name, column.observed
    distinct, counts = column.distinct
    if column.levels is not None:
        own = counts >= SMALLEST_LEVEL
        baseline, runner_up = np.argsort(-counts, kind="stable")[:2]
        own[baseline], own[runner_up] = False, True  # so that the block is never empty
        return [Block(name, frozenset([name]), lambda v: 1.0 * (v[name] == distinct[own, None]))]
    if not curved:
        return [standardised(name, name, np.asarray, seen)]
    # One wild value must not throw another column's draw as far.
    low, high = distinct[[len(distinct) // 100, -1 - len(distinct) // 100]]
    low, high = 2 * low - high, 2 * high - low
    straight = standardised(name, name, lambda v: np.minimum(np.maximum(v, low), high), seen)
    scores = special.ndtri((counts.cumsum() - counts / 2) / len(seen))
    grid = np.unique(scores.searchsorted(np.linspace(scores[0], scores[-1], 25)))
    knots, heights = distinct[grid], scores[grid]
    ranked = standardised(f"{name} (ranks)", name, lambda v: np.interp(v, knots, heights), seen)
    skewed = np.mean(straight.encode({name: seen}) * ranked.encode({name: seen})) < 0.97
    chosen = [ranked, straight] if skewed else [straight]
    chosen.append(Block(f"{name}²", straight.reads, lambda v: chosen[0].encode(v) ** 2))
    for block in chosen[1:]:
        block.role = "spare"
    return chosen


def term_block(design: Design, term: Any, start: Values) -> Block:
    numbers = np.nan_to_num(design.term_columns(term, start).T, nan=0, posinf=0, neginf=0)
    # A term with zeros keeps them, so that the prior can tell a rare level.
    centre = (numbers.mean(axis=1) * numbers.all(axis=1))[:, None]
    scale = numbers.std(axis=1, keepdims=True)
    scale[scale == 0] = 1
    return Block(
        term.name(),
        design.formula.columns_of(term),
        lambda values: (design.term_columns(term, values).T - centre) / scale,
        role="main" if design.formula.plain.keys() >= set(term.factors) else "bounded",
    )


def outcome_domain(design: Design) -> Block:
    """A block of zeros, which is undefined where the formula's left side is."""
    reads = frozenset(design.formula.reads[design.formula.outcome])
    return Block(
        "", reads, lambda values: 0 * design.outcome(values).reshape(1, -1), role="bounded"
    )


def choose(
    cross: Floats, responses: Ints, forced: Ints, offered: Ints, most: int
) -> tuple[Ints, float]:
    """The intercept, the forced predictors, and those offered that lower the BIC, best first.

    All are positions in a matrix of cross-products. A copy of what is already in is left out.
    The second result is the share of the responses' variance that they explain.
    """
    offered = np.setdiff1d(offered, forced, assume_unique=True)
    rows, order = max(cross[0, 0], 1), np.concatenate([[0], forced, offered, responses])
    left, first, last = cross[order[:, None], order], 1 + len(forced), len(order) - len(responses)
    sizes, chosen = left.diagonal().copy(), []

    def take(at: int) -> None:
        chosen.append(at)
        left[:] -= left[at, :, None] * (left[at] / left[at, at])

    for at in range(first):
        # A predictor that is zero in these rows stays, so that its prior speaks for it.
        if sizes[at] < 1e-9 * rows:
            chosen.append(at)
        elif left[at, at] > 1e-10 * sizes[at]:
            take(at)
    totals = sizes[last:] - cross[0, responses] ** 2 / rows + 1e-9
    price = len(responses) * max(np.log(rows), 2 * np.log(len(offered) + 1))
    most = min(most, len(chosen) + MOST_CHOSEN)
    while len(offered) and len(chosen) < most:
        own, unexplained = left.diagonal()[first:last], left.diagonal()[last:] + 1e-3 * totals
        gains = (left[first:last, last:] ** 2 / unexplained).sum(axis=1) / (own + 1e-9 * rows)
        gains[own <= 1e-4 * sizes[first:last]] = 0
        if (rows - len(chosen)) * gains.max() <= price:
            break
        take(first + int(gains.argmax()))
    return order[chosen], 1 - left.diagonal()[last:].sum() / (totals.sum() + 1e-9)


def choose_for(
    table: Table, response: Floats, cross: Floats, forced: Ints, offered: Ints, most: int
) -> Ints:
    """The same choice for a response that is not in the table."""
    moments = sum(table.matrix[0, :, p].astype(float) @ response[p] for p in slices(table.rows))
    bordered = np.vstack(
        [np.column_stack([cross, moments]), np.append(moments, response @ response)]
    )
    return choose(bordered, np.array([len(cross)]), forced, offered, most)[0]
