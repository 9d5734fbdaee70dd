"""The default model of one column: the simplest that its values bear out."""

from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..table.columns import Column
from .model import Model
from .ordered import Ordered
from .predictors import choose_for
from .rivals import Counts, Skewed
from .scale import Cells, Scale
from .support import Support
from .working import Table

# An outcome's model tilts the other draws. The formula takes that outcome raw, as a Poisson
# count, or transformed.
Role = Literal["column", "raw outcome", "count outcome", "transformed outcome"]
POISSON_LEAD = 0.05  # for each row, if the analysis is Poisson: what 50% more variance would cost
LOG_LEAD = 0.04  # for each hole: the warm-up's matching cuts a long tail short


class Search(NamedTuple):
    """How a column's predictors are chosen: the arguments of `choose`."""

    cross: Floats
    forced: Ints
    offered: Ints
    most: int


def best_model(
    table: Table, column: Column, used: Ints, skip: Ints, search: Search, role: Role, plain: bool,
    twins: Collection[Model],
) -> Model:  # fmt: skip
    """Learn the scale, choose predictors again on it, and learn it again if they changed.

    With `plain`, the scale is straight, and a raw outcome stays raw. `twins` are other models of
    this column, whose power it keeps: on two powers, a row that lacks both sides could run away.
    """
    support, values = Support(column), np.delete(table.values[column.name][0], skip)
    raw, lead = role in ("raw outcome", "count outcome"), LOG_LEAD * column.holes.size * plain

    def merit(model: Ordered | Counts) -> float:
        # Bends in an outcome's scale can stand in for a predictor's unseen tail: they cost double.
        return model.merit - model.positive * (role != "column")

    def fitted(used: Ints, spread: Ints, powers: Iterable[float]) -> Ordered:
        def candidate(power: float, bendy: bool, kind: type[Ordered] = Ordered) -> Ordered:
            scale = Scale(support, values, power, bendy)
            return kind(table, column.name, used, skip, scale, spread)

        if support.few:
            return candidate(1, True)
        straight = max(
            (candidate(power, False) for power in powers),
            key=lambda model: merit(model) + lead * (model.scale.power == 0),
        )
        if plain:
            return straight
        rivals = [straight, candidate(straight.scale.power, True)]
        if role != "column":
            rivals.append(candidate(1 if raw else straight.scale.power, False, Skewed))
        return max(rivals, key=merit)

    powers = [twin.scale.power for twin in twins if isinstance(twin, Ordered)][:1] or support.powers
    model = fitted(used, used[:0], [1] if plain and raw else powers)
    if not plain:
        latent, size = model.residuals()
        again = choose_for(table, latent, *search)
        spread = choose_for(table, size, search.cross, used[:0], again[1:], 4)[1:]
        if spread.size or set(again) != set(used):
            model = fitted(again, np.flatnonzero(np.isin(again, spread)), [model.scale.power])
    # Poisson draws may pass the greatest value, so it must not look like a cap or a rating's top.
    uncapped = skip.size and np.mean(values == values.max()) < 0.02 and values.max() > 4
    if (raw or uncapped) and support.decimals == 0 and values.min() >= 0:
        bare = used[np.isin(used, [0, *search.forced])]  # its log link may need no further forms
        both = (Counts(table, column.name, these, skip) for these in (bare, used))
        counts = max(both, key=lambda model: model.merit - 3 * len(model.used))
        favoured = role == "count outcome" or any(isinstance(twin, Counts) for twin in twins)
        head_start = POISSON_LEAD * len(values) * favoured
        if merit(counts) + head_start - len(counts.used) > merit(model) - len(model.used):
            return counts
    # The cells are found again at the first draw. Dropping them until then lowers the peak memory.
    model.cells = Cells(*(part[:, :0].copy() for part in model.cells))
    return model
