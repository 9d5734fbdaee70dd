"""Signs that a table's rows are not independent: visits of one person, or copies of one row."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
import pandas as pd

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
    labels = list(filter(_could_label_groups, candidates))
    if not labels:
        return None
    has_order = (c for c in compared if c.width and c.kind != "categorical")
    ranks = {c: pd.Series(c.values).rank().to_numpy() for c in islice(has_order, MOST_COMPARED)}
    found = []
    for label in labels:
        known = ~np.isnan(label.values)
        _, groups = np.unique(label.observed, return_inverse=True)
        if any(_are_alike(groups, ranks[other][known]) for other in ranks if other is not label):
            found.append(label)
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
    rows = len(varied[0].values)
    _, counts = np.unique(_fingerprints(c.values for c in varied), return_counts=True)
    occurring = np.bincount(counts, minlength=3)  # how many distinct rows occur once, twice, ...
    times = 2 + int((occurring * np.arange(len(occurring)))[2:].argmax())
    # Rows that coincide by chance do so twice more often than thrice, and so on.
    if times * occurring[times] < COPIED * rows or occurring[times] <= occurring[times - 1]:
        return 1
    rng = np.random.default_rng(0)  # of its own, so that the verdict is always the same
    shuffled = _fingerprints(rng.permutation(column.values) for column in varied)
    return times if len(np.unique(shuffled)) > (1 - COPIED_BY_CHANCE) * rows else 1


def _fingerprints(columns: Iterable[Floats]) -> np.ndarray:
    """A number for each row, the same for rows with the same values."""
    prints = np.zeros(1, np.uint64)
    for values in columns:
        prints = pd.util.hash_array(prints ^ pd.util.hash_array(np.nan_to_num(values, nan=np.inf)))
    return prints
