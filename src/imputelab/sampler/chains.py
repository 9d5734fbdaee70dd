"""Chained equations: redraw each incomplete column from the others, in turn, until they mix."""

import math
from collections.abc import Collection

import numpy as np

from ..arrays import Floats, slices
from ..running import progress
from .draws import Draws
from .mixing import memory, r_hat
from .plan import FULL, PLAIN, ROUGH, Planner, Step

CAP = 500
CHECKPOINTS = (8, 12, 18, 27, 40, 60, 90, 135, 200, 300, CAP)
PATIENCE = 40  # the sweeps that are spent on R-hat alone
FORGOTTEN = 0.1  # the most memory of its start that a mixed chain has
# Chains run side by side, which is much faster, in groups of up to this many numbers and rows.
GROUP_NUMBERS, GROUP_ROWS = 2_000_000, 80_000


def sweep(planner: Planner, steps: list[Step], rng: np.random.Generator) -> None:
    """One iteration. A predictor's draws are tilted by how well they explain the outcome, which
    makes them compatible with the formula (Bartlett, Seaman, White and Carpenter, 2015)."""
    table = planner.table
    for model in dict.fromkeys(step.outcome for step in steps if step.outcome):
        model.draw(rng)
    for name, rows, model, outcome in steps:
        model.draw(rng)
        for part in (rows[at] for at in slices(len(rows), model.at_once)):
            values, pending = table.values[name].take(part, 1), np.ones(1, bool)
            tilt = outcome.tilt(name, part) if outcome else None
            for _ in range(30):  # draw again where a value is out of bounds, or of a term's domain
                drawn = model.sample(part, tilt, rng).reshape(values.shape)
                taken = pending & table.accepts(name, part, drawn)
                values, pending = np.where(taken, drawn, values), pending & ~taken
                if not pending.any():
                    break
            table.put(name, part, values)


def warm_up(planner: Planner, rng: np.random.Generator) -> list[Step]:
    """Plan the sweep on a table whose holes are already plausible."""
    holes = max((planner.holes[name].size for name in planner.tilted), default=0)
    stages = [] if planner.one_pass else [(ROUGH, 3)]
    stages += [(PLAIN, 7)] * math.ceil(4 * holes / planner.table.rows)  # more holes settle later
    for stage, sweeps in stages:
        steps = planner.steps(stage)
        for _ in range(sweeps):
            sweep(planner, steps, rng)
    return planner.steps(FULL)


@np.errstate(all="ignore")  # a value outside a domain is NaN, and is rejected
def run(
    planner: Planner, m: int, iterations: int | None, watched: Collection[str],
    rng: np.random.Generator,
) -> Draws:  # fmt: skip
    """Run m chains from one warmed-up table, for `iterations` or until the `watched` have mixed."""
    table, holes, steps = planner.table, planner.holes, warm_up(planner, rng)
    lengths = [iterations] if iterations else [1] if planner.one_pass else list(CHECKPOINTS)
    size = len(table.everything) * max(table.rows, len(table.everything))
    room = max(min(GROUP_NUMBERS // size, GROUP_ROWS // table.rows), 1)
    # A few chains judged alone would stop whenever they chanced to agree.
    chains = m if len(lengths) == 1 else max(m, 4, min(12, room // 4))
    table.widen(math.ceil(chains / math.ceil(chains / room)))
    streams = rng.spawn(math.ceil(chains / table.chains))
    values = {n: np.tile(table.values[n][:, holes[n]], (len(streams), 1, 1)) for n in holes}
    last, terms = {step.name: step for step in steps}, len(table.positions(planner.terms))
    levels = {n: c.distinct[1].argmax() for n, c in planner.columns.items() if c.levels is not None}
    history: dict[str, list[list[Floats]]] = {name: [[] for _ in streams] for name in holes}

    def signs(name: str) -> Floats:
        """The mean draw, then the formula's coefficients or the size of the column's own."""
        draws, (*_, model, outcome) = table.values[name].take(holes[name], 1), last[name]
        mean = (draws == levels[name] if name in levels else draws).mean(axis=1)
        if outcome:
            return np.vstack([mean, outcome.coefficients[:, 0, 1 : 1 + terms].T])
        return np.array([mean, abs(model.coefficients[:, :, 1:]).sum(axis=(1, 2))])

    for done, length in zip([0, *lengths], lengths):
        for group, stream in enumerate(progress(streams, len(streams), "Imputing")):
            for name in () if planner.one_pass else holes:
                table.put(name, holes[name], values[name][group])
            for _ in range(done, length):
                sweep(planner, steps, stream)
                for name in holes:
                    history[name][group].append(signs(name))
            for name in holes:
                values[name][group] = table.values[name][:, holes[name]]
        traces = {name: np.hstack([np.dstack(one) for one in history[name]]) for name in holes}
        most = FORGOTTEN**0.5 if iterations else FORGOTTEN  # a set length must clearly fall short
        unmixed = [
            n for n in watched if not planner.one_pass and max(map(memory, traces[n])) > most
        ]
        agreed = max(r_hat(t[0]) for t in traces.values()) < 1 + max(0.1, 2 / chains)
        if not unmixed and (agreed or length >= PATIENCE):
            break
    drawn = Draws(unmixed=unmixed)
    for step in steps:
        drawn.values[step.name] = values[step.name].reshape(-1, len(holes[step.name]))[:m]
        drawn.traces[step.name] = traces[step.name][0, :m]
        drawn.describe(step, planner)
    return drawn
