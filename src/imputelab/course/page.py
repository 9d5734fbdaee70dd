"""The look that every page shares."""

from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib_inline.backend_inline import set_matplotlib_formats

from ..plots import IMPUTED, OBSERVED

COLOURS = {"observed": OBSERVED, "imputed": IMPUTED, "hidden": "0.45"}
MARKERS = {"observed": "o", "imputed": "X", "hidden": "^"}


def use_style() -> None:
    """Give figures and tables the book's look."""
    plt.style.use(Path(__file__).with_name("book.mplstyle"))
    set_matplotlib_formats("retina")
    pd.set_option("display.float_format", _short_number, "display.max_colwidth", 300)


def _short_number(number: float) -> str:
    if 0 < abs(number) < 0.001:
        return f"{number:.1g}"
    return f"{number:.0f}" if abs(number) >= 10 and number % 1 == 0 else f"{number:z.3f}"


def draw_cloud(ax: Axes, table: pd.DataFrame, holes: pd.Series, label: str = "imputed") -> None:
    """Scatter y against x, marking the rows in `holes` as "imputed" or as "hidden"."""
    status = holes.loc[table.index].map({False: "observed", True: label})
    order = [kind for kind in MARKERS if (status == kind).any()]
    sns.scatterplot(
        table, x="x", y="y", hue=status, style=status, hue_order=order, style_order=order,
        palette=COLOURS, markers=MARKERS, s=20, alpha=0.75, linewidth=0, ax=ax,
    )  # fmt: skip


def shared_legend(figure: Figure, columns: int = 3) -> None:
    """Replace the panels' legends by one above them all."""
    entries: dict[str, Artist] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries.update(zip(labels, handles))
        if legend := ax.get_legend():
            legend.remove()
    if entries:
        figure.legend(entries.values(), list(entries), loc="outside upper center", ncols=columns)


def show_scores(scores: pd.DataFrame) -> "pd.io.formats.style.Styler":
    """A table from `il.score`, with each Monte Carlo error beside its figure."""
    shown = {
        "bias": [f"{v:+z.3f} ± {e:.3f}" for v, e in zip(scores["bias"], scores["bias_mc"])],
        "width": [f"{v:.3f}" for v in scores["width"]],
        "coverage, %": [
            f"{100 * v:.1f} ± {100 * e:.1f}"
            for v, e in zip(scores["coverage"], scores["coverage_mc"])
        ],
    }
    return pd.DataFrame(shown, scores.index).style.format_index(escape="html")
