"""The pictures that explain an idea rather than plot data."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

from .. import Pooled
from .page import COLOURS

type Point = tuple[float, float]
NODES = frozendict({"x": (0.16, 0.78), "y": (0.84, 0.78), "R": (0.5, 0.2)})


def _arrow(ax: Axes, start: Point, end: Point, gap: float = 0, colour: str = "0.3") -> None:
    style = {"arrowstyle": "-|>", "color": colour, "shrinkA": gap, "shrinkB": gap, "lw": 1.5}
    ax.annotate("", end, start, arrowprops=style)


def draw_causes(ax: Axes, holed: str, driver: str | None) -> None:
    """The cause diagram for holes in column `holed` whose chance depends on column `driver`."""
    for name, place in NODES.items():
        hollow = name in (holed, "R")
        edge = "black" if name == "R" else COLOURS["observed"]
        ax.scatter(
            *place, 620, "white" if hollow else edge, marker="s" if name == "R" else "o",
            edgecolors=edge, linewidths=1.8, linestyles="--" if name == holed else "-",
            clip_on=False,
        )  # fmt: skip
        ax.text(*place, f"${name}$", c="black" if hollow else "white", ha="center", va="center")
    _arrow(ax, NODES["x"], NODES["y"], gap=15)
    if driver is not None:
        _arrow(ax, NODES[driver], NODES["R"], gap=17, colour="black")
    ax.set(xlim=(-0.1, 1.1), ylim=(-0.1, 1))
    ax.set_axis_off()


def _table(ax: Axes, left: float, top: float, table: pd.DataFrame, holes: pd.Series) -> None:
    """A table of x and y, about two units wide, with one unit for each row."""
    for across, name in [(left + 0.9, "x"), (left + 1.9, "y")]:
        ax.text(across - 0.2, top, f"${name}$", ha="right", va="center")
        for row, (value, hole) in enumerate(zip(table[name], holes & (name == "y")), 1):
            text = "?" if pd.isna(value) else f"{value:z.1f}".replace("-", "−")
            ax.text(
                across, top - row - 0.2, text, color=COLOURS["imputed" if hole else "observed"],
                weight="bold" if hole else "normal", size=11, ha="right", va="center",
            )  # fmt: skip
    ax.text(left + 1.05, top - len(table) - 1, "⋮", ha="center", va="center", size=11)
    ax.add_patch(plt.Rectangle((left, top + 0.6), 2.1, -len(table) - 2.2, fill=False, ec="0.6"))
    ax.plot([left, left + 2.1], [top - 0.55] * 2, color="0.6", lw=1)


def draw_steps(observed: pd.DataFrame, tables: list[pd.DataFrame], pooled: Pooled) -> None:
    """Impute, analyse, pool: six rows of `observed` and of three `tables`, and their slopes."""
    _, (ax, ruler) = plt.subplots(2, figsize=(5, 6.6), height_ratios=[3.9, 1])
    shown = observed.index[1:7]
    holes = observed.loc[shown, "y"].isna()
    slopes = pooled.estimates[:, pooled.names.index("x")]
    _table(ax, 2.5, 0, observed.loc[shown], holes)
    for at, (table, slope) in enumerate(zip(tables, slopes)):
        left = 2.5 * at
        _arrow(ax, (2.5 + at, -7.6), (left + 1, -9.6))
        _table(ax, left, -10.3, table.loc[shown], holes)
        _arrow(ax, (left + 1, -17.9), (left + 1, -19.8))
        ax.text(left + 1, -20.4, f"slope {slope:.2f}", ha="center", va="center")
        _arrow(ax, (left + 1, -21.1), (2.7 + 0.8 * at, -22.9))
    for step, height in [("impute", -8.6), ("analyse", -18.8), ("pool", -22)]:
        ax.text(-0.2, height, step, weight="bold", ha="right", va="center")
    ax.set(xlim=(-0.1, 7.2), ylim=(-23, 0.8))
    ax.set_axis_off()

    result = pooled.summary().loc["x"]
    ruler.plot(slopes, [1] * len(slopes), "|", color="0.3", ms=12, mew=1.5)
    ruler.plot(result[["ci_low", "ci_high"]], [0, 0], color="black", lw=2)
    ruler.plot(result["estimate"], 0, "o", color="black", ms=8)
    ruler.set_yticks([0, 1], ["interval", "slopes"])
    ruler.set(ylim=(-0.7, 1.7), xlabel="slope")
    ruler.set_title(f"{result.estimate:.2f} ({result.ci_low:.2f} to {result.ci_high:.2f})")
    ruler.spines["left"].set_visible(False)
    ruler.tick_params(left=False)
    ruler.locator_params(axis="x", nbins=4)
