"""Signs that a table's rows are not independent: visits of one person, or copies of one row."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from ..arrays import Floats, Ints
from .columns import FEW, Column

ALIKE = 0.2  # the share of a column's variance, in ranks, that the rows of a group have in common
BEYOND_CHANCE = 4  # standard errors
LARGEST_GROUP = 200  # rows. Larger groups are regions or waves, not people
UNEVEN = 3  # a measurement's common values are this many times as frequent as its middling ones
MOST_COMPARED = 50  # columns
COPIED = 0.2  # the least share of a stack's rows that had no hole, and so are in every table
COPIED_BY_CHANCE = 0.01


def identifier(candidates: Iterable[Column], compared: Iterable[Column]) -> Column | None:
    """The candidate, if any, that repeats and whose groups of rows are alike in `compared`."""
    with_ranks = (c for c in compared if c.width and c.kind != "categorical")
    measured = list(islice(with_ranks, MOST_COMPARED))
    found = []
    for column in filter(_could_label_groups, candidates):
        known = ~np.isnan(column.values)
        _, groups = np.unique(column.observed, return_inverse=True)
        if any(_are_alike(groups, other.ranks[known]) for other in measured if other is not column):
            found.append(column)
    return max(found, key=lambda column: len(column.distinct[0]), default=None)


def _could_label_groups(column: Column) -> bool:
    if column.kind not in ("numeric", "categorical", "identifier") or (column.observed % 1).any():
        return False
    _, counts = column.distinct
    usual = np.median(counts)
    if column.kind == "numeric" and np.quantile(counts, 0.9) > UNEVEN * usual:
        return False
    return len(counts) > FEW and bool(2 <= usual <= LARGEST_GROUP)


def _are_alike(groups: Ints, values: Floats) -> bool:
    """Whether each group's mean differs from the next group's by more than its rows' scatter.

    Rows of one age are alike too, but hardly differ from those of the next age. An identifier is
    arbitrary, so one person's rows are no guide to the next person's.
    """
    seen = ~np.isnan(values)
    groups = groups[seen]
    values = values[seen]
    sizes = np.bincount(groups)
    repeated = sizes > 1
    if repeated.sum() <= FEW:
        return False
    sizes = sizes[repeated]
    means = np.bincount(groups, values)[repeated] / sizes
    squares = np.bincount(groups, values**2)[repeated] / sizes
    noise = np.mean((squares - means**2) / (sizes - 1))  # the variance of a mean, by scatter alone
    steps = np.sort(np.diff(means) ** 2)[:-1]  # one jump, as from none to some, is no sign
    shared = steps.mean() / 2 - noise
    error = noise * np.sqrt(3 / len(sizes) + 2 / (sizes - 1).sum())
    return bool(shared > max(ALIKE * values.var(), BEYOND_CHANCE * error))


def copies(columns: Iterable[Column]) -> int:
    """How many times over the table holds many of its rows. One, unless it is a stack."""
    # A column that counts the rows, or the stacked tables, would tell every copy apart.
    varied = [column for column in columns if column.width and np.ptp(column.distinct[1]) > 0]
    if not varied:
        return 1
    rng = np.random.default_rng(0)  # of its own, so that the verdict is always the same
    parts = [np.nan_to_num(column.ranks, nan=-1) * rng.random() for column in varied]
    rows = len(parts[0])
    _, counts = np.unique(sum(parts), return_counts=True)
    occurring = np.bincount(counts, minlength=3)  # how many distinct rows occur once, twice, ...
    times = 2 + int((occurring * np.arange(len(occurring)))[2:].argmax())
    # Rows that coincide by chance do so twice more often than thrice, and so on.
    if times * occurring[times] < COPIED * rows or occurring[times] <= occurring[times - 1]:
        return 1
    distinct_if_shuffled = len(np.unique(sum(rng.permutation(part) for part in parts)))
    return times if distinct_if_shuffled > (1 - COPIED_BY_CHANCE) * rows else 1
