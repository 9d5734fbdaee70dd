"""What a table's owner should be told about its columns."""

from collections.abc import Collection, Mapping, Sequence

from .caller import warn
from .table.columns import Column
from .table.doubts import about_rows, doubts
from .table.misread import listed

MOST_NAMED = 100


class Doubt(str):
    """A note that the table's owner must act on, and has been warned of."""


def report(
    columns: Mapping[str, Column],
    needed: Collection[str],
    used: Collection[str],
    troubles: Sequence[str],
) -> list[str]:
    """The notes on a run. Those that its owner must act on also go into one warning.

    A formula's columns are `needed`, and they and their predictors are `used`. `troubles` are
    the sampler's own sentences about the run.
    """
    alerts = [f"Column {name!r} {doubt}." for name, doubt in about_rows(columns.values(), needed)]
    for name, column in columns.items():
        if name in used or column.kind == "constant":
            others = [other for other in columns.values() if other.name in used or name in needed]
            alerts += [f"Column {name!r} {doubt}." for doubt in doubts(column, others)]
    alerts += troubles

    carried = [c for c in columns.values() if c.problem and c.name not in needed]
    notes = []
    if carried:
        names = listed((column.name for column in carried), MOST_NAMED)
        notes.append(f"Carried along, not imputed and not used as predictors: {names}.")
    lost = [column for column in carried if column.holes.size or column.kind == "unusable"]

    warned = alerts
    if lost and not needed:
        warned = notes + [f"Column {c.name!r} {c.problem}." for c in lost] + alerts
    if warned:
        warn("\n".join(warned))
    return notes + [Doubt(alert) for alert in alerts]
