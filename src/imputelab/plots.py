"""Diagnostic plots. Each draws on `ax`, or on a new figure, and returns the axes."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
lazy import matplotlib.pyplot as plt
lazy from matplotlib.axes import Axes

from .diagnostics import patterns
from .table.misread import listed
lazy from .imputations import Imputations

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
OBSERVED, IMPUTED = "#0072B2", "#D55E00"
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


def plot_patterns(data: pd.DataFrame, most: int = 12, ax: Axes | None = None) -> Axes:
    """The `most` commonest patterns of holes, in the 12 columns that have the most."""
    worst = np.sort(np.argsort(-data.isna().sum().to_numpy(), kind="stable")[:12])
    table, ax = patterns(data.iloc[:, worst]), _axes(ax)
    shown = table.head(most)
    across, down = np.nonzero(~shown.T)
    ax.scatter(across, down, 25, OBSERVED, marker="o", label="observed")
    across, down = np.nonzero(shown.T)
    ax.scatter(across, down, 120, IMPUTED, marker="X", label="missing")
    names = [_literal(name, 18) for name in shown.columns]
    ax.set_xticks(range(len(names)), names, rotation=40, ha="right", rotation_mode="anchor")
    ax.set_yticks(range(len(shown)), [f"{count:,}" for count in shown.index])
    ax.set(xlim=(-0.5, len(names) - 0.5), ylim=(len(shown) - 0.5, -0.5), ylabel="rows")
    rest = {"more rows": sum(table.index[most:]), "columns": data.shape[1] - 12}
    ax.set_xlabel("\n".join(f"{n:,} {what} not shown" for what, n in rest.items() if n > 0))
    ax.legend(**ABOVE)
    return ax


def plot_imputed(tables: Imputations, column: Hashable, ax: Axes | None = None) -> Axes:
    """The distribution of one column's observed values beside that of its draws."""
    name, ax = _choice(column, tables.draws, "was not drawn"), _axes(ax)
    observed, drawn = tables.columns[name].observed, tables.draws[name].ravel()
    levels, label = tables.columns[name].levels, _literal(name)
    if levels is None:
        both, whole = np.union1d(observed, drawn), not (observed % 1).any()
        # A long tail would squeeze all the rest into a bar or two.
        low, top = both[0], min(both[-1], 3 * np.quantile(both, 0.95) - 2 * both[0])
        edges = np.linspace(low, top, int(np.clip(1.5 * len(set(observed)) ** 0.5, 6, 31)))
        if whole:  # each bar holds equally many whole values
            step = np.ceil((top - low + 1) / 30)
            edges = np.arange(np.floor(low) - 0.5, top + step, step)
        observed, drawn = observed.clip(max=top), drawn.clip(max=top)
        bins = edges.tolist()
        ax.hist(observed, bins, density=True, color=OBSERVED, alpha=0.45, label="observed")
        ax.hist(drawn, bins, density=True, color=IMPUTED, histtype="step", lw=2, label="imputed")
        rest = "\n(the last bar holds the tail)" * bool(top < both[-1])
        ax.set(xlabel=label + rest, ylabel="density", yticks=[])
        ax.locator_params(axis="x", nbins=4 if top > 999 else 6, integer=whole)
    else:
        seen, filled = map(tables.columns[name].shares, (observed, drawn))
        common = np.sort(np.argsort(-seen, kind="stable")[:12])
        at, seen, filled = np.arange(len(common)), seen[common], filled[common]
        ax.barh(at - 0.2, seen, 0.4, color=OBSERVED, alpha=0.45, label="observed")
        ax.barh(at + 0.2, filled, 0.4, fill=False, edgecolor=IMPUTED, lw=2, label="imputed")
        ax.set_yticks(at, [_literal(level, 18) for level in levels[common]])
        rest = f"\n({len(levels) - 12} rarer levels not shown)" * (len(levels) > 12)
        ax.set(xlabel=f"share of {label}{rest}", ylim=(len(at) - 0.5, -0.5))
    ax.legend(**ABOVE)
    return ax


def plot_traces(tables: Imputations, column: Hashable, ax: Axes | None = None) -> Axes:
    """One line per chain. Chains that have converged tangle, with no trend."""
    name, ax = _choice(column, tables.traces, "was not drawn"), _axes(ax)
    trace, agreement = tables.traces[name], tables.diagnostics().loc[name, "r_hat"]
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
    name, ax = _choice(method, runs["method"].unique(), "was not run"), _axes(ax)
    shown = runs[runs["method"] == method].head(most).reset_index(drop=True)
    covers = (shown["ci_low"] <= truth) & (truth <= shown["ci_high"])
    for rows, colour, marker in [(shown[covers], "0.6", "."), (shown[~covers], "#882255", "x")]:
        ax.hlines(rows.index, rows["ci_low"], rows["ci_high"], colour, lw=1.3)
        ax.plot(rows["estimate"], rows.index, marker, color=colour, ms=4)
    ax.axvline(truth, color="black", ls="--", lw=1)
    ax.set_title(f"{_literal(name)}\n{(~covers).sum()} of {len(shown)} miss")
    ax.set(xlabel="estimate", yticks=[])
    return ax
