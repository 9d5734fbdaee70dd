"""The pictures that explain an idea rather than plot data."""

from collections.abc import Container
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

from .. import Pooled
from .page import COLOURS

type Point = tuple[float, float]
NODES = frozendict({"x": (0.16, 0.78), "y": (0.84, 0.78), "R": (0.5, 0.2)})
# A drawn table's columns are one unit wide, and its rows one unit high.
TABLE_WIDTH = 2.1
CENTRED: frozendict[str, Any] = frozendict(ha="center", va="center")


def _arrow(ax: Axes, start: Point, end: Point, gap: float = 0, colour: str = "0.3") -> None:
    style = {"arrowstyle": "-|>", "color": colour, "shrinkA": gap, "shrinkB": gap, "lw": 1.5}
    ax.annotate("", end, start, arrowprops=style)


def draw_causes(ax: Axes, holed: str, driver: str | None) -> None:
    """The cause diagram for holes in column `holed` whose chance depends on column `driver`."""
    for name, place in NODES.items():
        hollow = name in (holed, "R")
        edge = "black" if name == "R" else COLOURS["observed"]
        ax.scatter(
            *place,
            s=620,
            color="white" if hollow else edge,
            marker="s" if name == "R" else "o",
            edgecolors=edge,
            linewidths=1.8,
            linestyles="--" if name == holed else "-",
            clip_on=False,
        )
        ax.text(*place, f"${name}$", color="black" if hollow else "white", **CENTRED)
    _arrow(ax, NODES["x"], NODES["y"], gap=15)
    if driver is not None:
        _arrow(ax, NODES[driver], NODES["R"], gap=17, colour="black")
    ax.set(xlim=(-0.1, 1.1), ylim=(-0.1, 1))
    ax.set_axis_off()


def _rows_to_show(observed: pd.DataFrame) -> pd.DataFrame:
    """Which cells are holes, in the first two rows of each pattern that has at most one."""
    holes = observed.isna()
    simple = holes[holes.sum(axis=1) <= 1]
    return simple.groupby(["x", "y"]).head(2)


def _table(
    ax: Axes, corner: Point, table: pd.DataFrame, holes: pd.DataFrame, fresh: Container[str]
) -> None:
    """The rows of `table` that `holes` has. The holes of the `fresh` columns are in bold."""
    left, top = corner
    for at, name in enumerate(["x", "y"]):
        right = left + at + 1
        ax.text(right - 0.3, top, f"${name}$", ha="right", va="center")
        for down, (row, hole) in enumerate(holes[name].items(), start=1):
            value = table.loc[row, name]
            ax.text(
                right,
                top - down - 0.2,
                "?" if pd.isna(value) else f"{value:z.2f}".replace("-", "−"),
                color=COLOURS["imputed" if hole else "observed"],
                weight="bold" if hole and name in fresh else "normal",
                style="italic" if hole else "normal",
                size=11,
                ha="right",
                va="center",
            )
    ax.text(left + TABLE_WIDTH / 2, top - len(holes) - 1.1, "⋮", size=11, **CENTRED)
    frame = plt.Rectangle((left, top + 0.6), TABLE_WIDTH, -len(holes) - 2.3, fill=False, ec="0.6")
    ax.add_patch(frame)
    ax.plot([left, left + TABLE_WIDTH], [top - 0.55, top - 0.55], color="0.6", lw=1)


def draw_steps(observed: pd.DataFrame, tables: list[pd.DataFrame], pooled: Pooled) -> None:
    """Impute, analyse, pool: four rows of `observed` and of three `tables`, and their slopes."""
    _, (ax, ruler) = plt.subplots(2, figsize=(5.4, 5.1), height_ratios=[7, 1])
    holes = _rows_to_show(observed)
    slopes = pooled.estimates[:, pooled.names.index("x")]
    _table(ax, (2.5, 0), observed, holes, fresh=["y"])
    for at, (table, slope) in enumerate(zip(tables, slopes)):
        left = 2.5 * at
        middle = left + TABLE_WIDTH / 2
        _arrow(ax, (2.55 + at, -5.8), (middle, -7.3))
        _table(ax, (left, -8), table, holes, fresh=["y"])
        _arrow(ax, (middle, -13.8), (middle, -15.2))
        ax.text(middle, -15.8, f"slope {slope:.2f}", **CENTRED)
        _arrow(ax, (middle, -16.5), (2.75 + 0.8 * at, -17.9))
    for step, height in [("impute", -6.5), ("analyse", -14.5), ("pool", -17.2)]:
        ax.text(-0.2, height, step, weight="bold", ha="right", va="center")
    ax.set(xlim=(-0.1, 7.2), ylim=(-18, 0.7))
    ax.set_axis_off()

    result = pooled.summary().loc["x"]
    ruler.plot(slopes, [1] * len(slopes), "|", color="0.3", ms=12, mew=1.5)
    ruler.plot(result[["ci_low", "ci_high"]], [0, 0], color="black", lw=2)
    ruler.plot(result["estimate"], 0, "o", color="black", ms=8)
    ruler.set_yticks([0, 1], ["interval", "slopes"])
    ruler.set_ylim(-0.7, 1.7)
    ruler.set_title(f"{result.estimate:.2f} ({result.ci_low:.2f} to {result.ci_high:.2f})")
    ruler.spines["left"].set_visible(False)
    ruler.tick_params(left=False)
    ruler.locator_params(axis="x", nbins=4)


def draw_sweep(observed: pd.DataFrame, stages: list[pd.DataFrame]) -> None:
    """Six rows of the three `stages` of one sweep: at the start, after x, and after y."""
    _, ax = plt.subplots(figsize=(5, 3.6))
    holes = _rows_to_show(observed)
    steps = {
        "start:\nthe means": [],
        "1. draw $x$,\ngiven $y$": ["x"],
        "2. draw $y$,\ngiven $x$": ["y"],
    }
    for at, (title, fresh) in enumerate(steps.items()):
        left = 2.8 * at
        ax.text(left + TABLE_WIDTH / 2, 1.8, title, **CENTRED)
        _table(ax, (left, 0), stages[at], holes, fresh)
        if fresh:
            _arrow(ax, (left - 0.6, -3.7), (left - 0.1, -3.7))
    # The way back, from under the last table to under the middle one.
    ax.plot([6.65, 6.65, 3.85], [-7.8, -8.8, -8.8], color="0.3", lw=1.5)
    _arrow(ax, (3.85, -8.8), (3.85, -7.8))
    ax.text(5.25, -9.5, "next sweep", **CENTRED)
    ax.set(xlim=(-0.1, 7.8), ylim=(-10, 2.7))
    ax.set_axis_off()
