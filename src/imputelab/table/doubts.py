"""What only a table's owner can settle. `describe` and the fit both ask here.

Each doubt is a sentence that follows a column's name. Code to run stands between backticks.
"""

from collections.abc import Collection, Iterator

import numpy as np

from . import misread, repeats
from .codes import codes
from .columns import FEW, Column
from .misread import listed

TOTAL_WITHIN = 1e-3  # how near a total is to the sum, for it may have been rounded
TOTAL_ABOVE = 3  # times the largest of the rest
FEWEST_IN_GROUP = 5
TOO_UNLIKELY = 1e-5  # the chance that holes at random would cover a whole group
NOT_INDEPENDENT = (
    "so the rows are not independent and the intervals will be too narrow. If it is a stack of "
    "imputations, give il.fit the first table alone, with its holes"
)


def doubts(column: Column, others: Collection[Column]) -> list[str]:
    """The doubts about one column's values."""
    return [] if column.problem else [*_about_values(column), *never_observed(column, others)]


def _about_values(column: Column) -> Iterator[str]:
    code = column.code
    if suspects := codes(column):
        yield (
            f"holds {listed(suspects)}: if that marks a hole, run "
            f"`{code} = {code}.mask({code}.isin({suspects}))`"
        )
    if column.levels is not None and (words := misread.initials(list(column.levels))):
        yield (
            f"holds {listed(words)} beside {listed(words.values())}: if they mean the same, run "
            f"`{code} = {code}.astype('str').replace({words})`"
        )
    if column.kind == "numeric" and _has_total(column):
        top = column.observed.max()
        yield (
            f"holds {top:.10g}, the sum of the rest: if that is a totals row, run "
            f"`data = data.drop({code}.idxmax())`"
        )
    if column.kind == "constant" and column.holes.size:
        (only,) = column.decode(column.observed[:1])
        yield (
            f"is {only!r} wherever it is not blank: if a blank means no, run "
            f"`{code} = {code}.notna()`"
        )


def _has_total(column: Column) -> bool:
    observed = column.observed
    if len(observed) <= FEW or observed.min() < 0:
        return False
    runner_up, top = np.sort(observed)[-2:]
    rest = observed.sum() - top
    return bool(abs(rest - top) < TOTAL_WITHIN * top and top > TOTAL_ABOVE * runner_up)


def never_observed(column: Column, others: Collection[Column]) -> list[str]:
    """The doubts that other columns, or some of their levels, never occur beside this one."""
    if column.problem or not column.holes.size:
        return []
    said = []
    seen = ~np.isnan(column.values)
    count = seen.sum()
    others = [other for other in others if other.width and other is not column]
    apart = [o.name for o in others if o.holes.size >= count and seen[o.holes].sum() == count]
    if apart:
        said.append(f"is never observed with {listed(apart)}: their link is a guess. Drop one")
    for other in others:
        if not other.makes_groups or other.name in apart:
            continue
        values, counts = other.distinct
        hidden = 1 - np.delete(seen, other.holes).mean()
        beyond_chance = (counts >= FEWEST_IN_GROUP) & (hidden**counts < TOO_UNLIKELY)
        absent = values[beyond_chance & ~np.isin(values, other.values[seen])]
        if absent.size:
            said.append(
                f"is never observed where {other.name!r} is {listed(other.decode(absent))}, so "
                "the draws assume that those rows are like the rest: if it "
                "does not apply there, give it a value such as 0 or 'none', or drop those rows"
            )
    return said


def about_rows(columns: Collection[Column], needed: Collection[str]) -> Iterator[tuple[str, str]]:
    """The doubts about the rows, each with a column that shows it. A formula reads `needed`."""
    for column in columns:
        if swallowed := misread.swallowed_rows(column.tallest_cell, len(columns)):
            rows = f"{swallowed:,} rows" if swallowed > 1 else "1 row"
            doubt = (
                f"has a cell that seems to have swallowed {rows} of the file, after "
                f"{column.tallest_cell.splitlines()[0][:40]!r}: remove the lone quotation marks "
                "there, or read the file with `quoting=3`"
            )
            yield column.name, doubt

    analysed = [column for column in columns if column.name in needed] or list(columns)
    # The formula's own groups come first: if they are the identifier, it has allowed for them.
    allowed_for = [c for c in analysed if c.name in needed and c.levels is not None]
    outside = [column for column in columns if column.name not in needed]
    label = repeats.identifier(allowed_for + outside, analysed)
    if label and label.name not in needed:
        doubt = (
            f"has {len(label.distinct[0]):,} values that repeat, and rows that share one are "
            f"alike, {NOT_INDEPENDENT}. If they are visits or clusters, follow Clusters on the "
            "book's page of recipes"
        )
        yield label.name, doubt
    elif (times := repeats.copies(columns)) > 1:
        doubt = f"is in a table that holds many of its rows {times} times, {NOT_INDEPENDENT}"
        yield analysed[0].name, doubt
