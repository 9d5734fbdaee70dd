"""What only a table's owner can settle. `describe` and the fit both ask here."""

from collections.abc import Collection

import numpy as np

from .columns import FEW, Column
from .misread import listed, tidy

NON_ANSWERS = {"-", "na", "missing", "unknown", "refused", "don't know", "dont know", "no answer"}
LARGE = [int(digit * k) for digit in "789" for k in range(1, 10)] + [9.99, 99.9, 99.99, 999.9]
LARGE += [96, 97, 98, 996, 997, 998, 9997, 9998]
CODES = [*LARGE, *(-code for code in LARGE), *range(-6, 0)]


def codes(column: Column) -> list[object]:
    """Values that may be holes in disguise."""
    if column.problem:
        return []
    if column.levels is not None and column.levels.dtype.kind not in "iuf":
        return [level for level in column.levels if tidy(str(level)) in NON_ANSWERS]
    values, counts = column.distinct
    values = column.decode(values).to_numpy(float)
    rest = values[~np.isin(values, CODES)]
    if not rest.size:
        return []
    # High codes lie beyond a wide gap or, if several rows share them, beyond an unusual one.
    thin_tail = counts[values == rest[-1]].item() < 0.01 * counts.sum()
    wide, usual = max(np.ptp(rest) / 2, 4 if thin_tail else 2), np.diff(rest[-6:]).max(initial=1)
    gap = np.diff(values, prepend=values[0]) > np.where(counts >= 3, min(wide, 5 * usual), wide)
    found = np.cumsum(gap & (values > max(rest[-1], 0))) > 0
    # Low codes are the only negative values, unless the scale is one such as -2 to 2.
    if not (values[-1] <= -values[0] < 7 and 2 * counts[0] > counts[-1]):
        found |= values < (0 if rest[0] >= 0 else rest[0] - max(wide, 6))
    if values[0] == 0 and 3 <= counts[0] < counts.sum() / 3 and len(values) > FEW:
        low, middle = np.quantile(values[1:].repeat(counts[1:]), [0.01, 0.5])
        found[0] = low > 0.4 * middle and values[1] > 3 * np.diff(values).min()  # far below all
    return [int(value) if value % 1 == 0 else value for value in values[found].tolist()]


def doubts(column: Column, others: Collection[Column]) -> list[str]:
    """Each as a sentence that follows the column's name. Any codes come first."""
    said, observed = [], column.observed
    if suspects := codes(column):
        said.append(f"holds {listed(suspects)}: if that marks a hole, .replace() it with np.nan")
    if column.kind == "numeric" and len(observed) > FEW and observed.min() >= 0:
        top = observed.max()
        if abs(observed.sum() - 2 * top) < 1e-3 * top and top > 3 * np.sort(observed)[-2]:
            said.append(f"holds {top:.10g}, the sum of the rest: if that is a totals row, drop it")
    if column.kind == "constant" and column.holes.size:
        only = listed(column.decode(observed[:1]))
        said.append(f"is {only} wherever it is not blank: if a blank means no, use .fillna()")
    return said + never_observed(column, others)


def never_observed(column: Column, others: Collection[Column]) -> list[str]:
    """The doubts that other columns, or some of their levels, never occur beside this one."""
    said, seen = list[str](), ~np.isnan(column.values)
    if column.problem or seen.all():
        return said
    others, count = [o for o in others if o.width and o is not column], seen.sum()
    apart = [o.name for o in others if o.holes.size >= count == seen[o.holes].sum()]
    if apart:
        said.append(f"is never observed with {listed(apart)}: their link is a guess. Drop one")
    for other in (o for o in others if o.makes_groups and o.name not in apart):
        (values, counts), hidden = other.distinct, 1 - np.delete(seen, other.holes).mean()
        too_many = (counts >= 5) & (hidden**counts < 1e-5)  # for chance to hide them all
        if (absent := values[too_many & ~np.isin(values, other.values[seen])]).size:
            said.append(
                f"is never observed where {other.name!r} is {listed(other.decode(absent))}: if it "
                "does not apply there, give it a value such as 0 or 'none', or drop those rows"
            )
    return said
