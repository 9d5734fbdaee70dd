"""The look that every page shares."""

from html import escape
from importlib.util import find_spec
from io import StringIO
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from IPython.display import HTML
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib_inline.backend_inline import set_matplotlib_formats

from ..plots import IMPUTED, OBSERVED

COLOURS = frozendict({"observed": OBSERVED, "imputed": IMPUTED, "hidden": "0.45"})
MARKERS = frozendict({"observed": "o", "imputed": "X", "hidden": "^"})
SVG_METADATA = ["Creator", "Date", "Format", "Type"]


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
        table,
        x="x",
        y="y",
        hue=status,
        style=status,
        hue_order=order,
        style_order=order,
        palette=dict(COLOURS),
        markers=dict(MARKERS),
        s=20,
        alpha=0.75,
        linewidth=0,
        ax=ax,
    )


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


def glue_figure(name: str, figure: Figure, alt: str, caption: str) -> None:
    """Close a figure, and keep it under `name` for another page of the book to paste.

    It travels as HTML, because an image pasted across pages loses its alt text.
    """
    plt.close(figure)
    if not find_spec("myst_nb"):  # a notebook on its own has no other page
        return
    from myst_nb import glue

    with StringIO() as file, plt.rc_context({"svg.hashsalt": name}):
        figure.savefig(file, format="svg", metadata=dict.fromkeys(SVG_METADATA))
        drawing = file.getvalue().partition("<svg ")[2]
    width = figure.get_figwidth() * figure.dpi
    style = f"display: block; margin: auto; width: {width:.0f}px; max-width: 100%; height: auto"
    picture = f'<svg role="img" aria-label="{escape(alt)}" style="{style}" {drawing}'
    html = f"<figure>{picture}<figcaption><p>{escape(caption)}</p></figcaption></figure>"
    glue(name, HTML(html), display=False)


def show_scores(scores: pd.DataFrame) -> pd.io.formats.style.Styler:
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
