"""Diagnostic plots. Each draws on `ax`, or on a new figure, and returns the axes."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
lazy import matplotlib.pyplot as plt
lazy from matplotlib.axes import Axes

from .arrays import Floats
from .diagnostics import patterns
from .table.misread import listed
lazy from .imputations import Imputations

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
OBSERVED = "#0072B2"
IMPUTED = "#D55E00"
MOST_LABELS = 12  # on one axis, before they collide
LONGEST_TICK = 18  # characters
FEWEST_BARS = 5
MOST_BARS = 30
ABOVE: frozendict[str, Any] = frozendict(
    loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False
)


def _axes(ax: Axes | None) -> Axes:
    return plt.subplots(layout="constrained")[1] if ax is None else ax


def _literal(text: object, longest: int = 40) -> str:
    """Text that fits, and that Matplotlib will not read as maths."""
    whole = str(text)  # long names often differ only at the end
    short = whole if len(whole) <= longest else f"{whole[: longest - 7]}…{whole[-6:]}"
    return short.replace("$", r"\$")


def _choice(label: Hashable, available: Iterable[Hashable], fault: str) -> str:
    if str(label) not in map(str, available):
        raise ValueError(f"{label!r} {fault}. Choose from {listed(available, 20)}.")
    return str(label)


def _largest(values: Floats) -> NDArray[np.intp]:
    """The positions of the largest values, as many as a plot can label, in their own order."""
    return np.sort(np.argsort(-values, kind="stable")[:MOST_LABELS])


def plot_patterns(data: pd.DataFrame, most: int = 12, ax: Axes | None = None) -> Axes:
    """The `most` commonest patterns of holes, in the 12 columns that have the most."""
    table = patterns(data.iloc[:, _largest(data.isna().sum().to_numpy())])
    shown = table.head(most)
    ax = _axes(ax)
    across, down = np.nonzero(~shown.T)
    ax.scatter(across, down, 25, OBSERVED, marker="o", label="observed")
    across, down = np.nonzero(shown.T)
    ax.scatter(across, down, 120, IMPUTED, marker="X", label="missing")
    names = [_literal(name, LONGEST_TICK) for name in shown.columns]
    ax.set_xticks(range(len(names)), names, rotation=40, ha="right", rotation_mode="anchor")
    ax.set_yticks(range(len(shown)), [f"{count:,}" for count in shown.index])
    ax.set(xlim=(-0.5, len(names) - 0.5), ylim=(len(shown) - 0.5, -0.5), ylabel="rows")
    rest = {"more rows": sum(table.index[most:]), "columns": data.shape[1] - MOST_LABELS}
    ax.set_xlabel("\n".join(f"{n:,} {what} not shown" for what, n in rest.items() if n > 0))
    ax.legend(**ABOVE)
    return ax


def plot_imputed(tables: Imputations, column: Hashable, ax: Axes | None = None) -> Axes:
    """The distribution of one column's observed values beside that of its draws."""
    name = _choice(column, tables.draws, "was not drawn")
    ax = _axes(ax)
    described = tables.columns[name]
    drawn = tables.draws[name].ravel()
    if described.levels is None:
        _histograms(ax, name, described.observed, drawn)
    else:
        seen = described.shares(described.observed)
        _bars(ax, name, list(described.levels), seen, described.shares(drawn))
    ax.legend(**ABOVE)
    return ax


def _histograms(ax: Axes, name: str, observed: Floats, drawn: Floats) -> None:
    values = np.union1d(observed, drawn)
    low = values[0]
    # A long tail would squeeze all the rest into a bar or two.
    bulk = np.quantile(values, 0.95) - low
    top = min(values[-1], low + 3 * bulk)
    whole = not (observed % 1).any()
    if whole:  # each bar holds equally many whole values
        step = np.ceil((top - low + 1) / MOST_BARS)
        edges = np.arange(np.floor(low) - 0.5, top + step, step)
    else:
        bars = np.clip(1.5 * np.sqrt(len(set(observed))) - 1, FEWEST_BARS, MOST_BARS)
        edges = np.linspace(low, top, int(bars) + 1)
    shared: dict[str, Any] = {"bins": edges.tolist(), "density": True}
    ax.hist(observed.clip(max=top), color=OBSERVED, alpha=0.45, label="observed", **shared)
    ax.hist(drawn.clip(max=top), color=IMPUTED, histtype="step", lw=2, label="imputed", **shared)
    label = _literal(name)
    if top < values[-1]:
        label += "\n(the last bar holds the tail)"
    ax.set(xlabel=label, ylabel="density", yticks=[])
    long_numbers = top >= 1000
    ax.locator_params(axis="x", nbins=4 if long_numbers else 6, integer=whole)


def _bars(ax: Axes, name: str, levels: list[Hashable], seen: Floats, filled: Floats) -> None:
    common = _largest(seen)
    at = np.arange(len(common))
    ax.barh(at - 0.2, seen[common], 0.4, color=OBSERVED, alpha=0.45, label="observed")
    ax.barh(at + 0.2, filled[common], 0.4, fill=False, edgecolor=IMPUTED, lw=2, label="imputed")
    ax.set_yticks(at, [_literal(levels[one], LONGEST_TICK) for one in common])
    label = f"share of {_literal(name)}"
    if len(levels) > MOST_LABELS:
        label += f"\n({len(levels) - MOST_LABELS} rarer levels not shown)"
    ax.set(xlabel=label, ylim=(len(at) - 0.5, -0.5))


def plot_traces(tables: Imputations, column: Hashable, ax: Axes | None = None) -> Axes:
    """One line per chain. Chains that have converged tangle, with no trend."""
    name = _choice(column, tables.traces, "was not drawn")
    ax = _axes(ax)
    trace = tables.traces[name]
    agreement = tables.diagnostics().loc[name, "r_hat"]
    steps = np.arange(1, trace.shape[1] + 1)
    ax.plot(steps, trace.T, color=IMPUTED, alpha=0.5, lw=1, marker="" if len(steps) > 1 else "o")
    ax.set_title(_literal(name) + ("" if np.isnan(agreement) else f", R-hat {agreement:.2f}"))
    numeric = tables.columns[name].levels is None
    ax.set(xlabel="iteration", ylabel="mean draw" if numeric else "share in top level")
    ax.locator_params(axis="x", integer=True, min_n_ticks=1)
    return ax


def plot_intervals(
    runs: pd.DataFrame, method: Hashable, truth: float, most: int = 50, ax: Axes | None = None
) -> Axes:
    """One method's first `most` intervals from `simulate`, with those that miss marked."""
    name = _choice(method, runs["method"].unique(), "was not run")
    ax = _axes(ax)
    shown = runs[runs["method"] == method].head(most).reset_index(drop=True)
    covers = (shown["ci_low"] <= truth) & (truth <= shown["ci_high"])
    for rows, colour, marker in [(shown[covers], "0.6", "."), (shown[~covers], "#882255", "x")]:
        ax.hlines(rows.index, rows["ci_low"], rows["ci_high"], colour, lw=1.3)
        ax.plot(rows["estimate"], rows.index, marker, color=colour, ms=4)
    ax.axvline(truth, color="black", ls="--", lw=1)
    ax.set_title(f"{_literal(name)}\n{(~covers).sum()} of {len(shown)} miss")
    ax.set(xlabel="estimate", yticks=[])
    return ax
