"""The tables, figure and sentences of the page "Benchmarks", from the saved results."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from results import FOLDER

from imputelab.course.page import COLOURS, shared_legend

RIVALS = ("normal", "mice", "deletion")
SHOWN = frozendict(
    {
        "default": {"color": COLOURS["imputed"], "marker": "X"},
        "normal": {"color": "0.45", "marker": "^"},
        "mice": {"color": COLOURS["observed"], "marker": "o"},
    }
)
PERCENT = "{:.1%}"
FORMATS = frozendict(
    coverage=PERCENT,
    published_coverage=PERCENT,
    samples="{:,}",
    rows="{:,}",
    truth="{:.3g}",
    bias="{:z.3f}",
    width="{:.3f}",
    published_width="{:.3f}",
    memory_mb="{:.0f}",
)


def load(name):
    return pd.read_csv(FOLDER / f"{name}.csv")


def show(table):
    table = table.rename_axis(index=[None] * table.index.nlevels)
    formats = {name: FORMATS[name] for name in table if name in FORMATS}
    style = table.style.format(formats, precision=2, na_rep="", escape="html")
    return style.relabel_index([name.replace("_", " ") for name in table], axis=1)


def real(half):
    table = load("real").query("half == @half").set_index(["setting", "method"])
    return table[["coverage", "mean_error", "worst_error", "refused"]]


def by_setting(half, measure):
    return real(half)[measure].unstack(sort=False)


def goals(half):
    """In how many of the settings the default call meets each goal."""
    coverage, mean, worst, refused = (by_setting(half, measure) for measure in real(half))
    met = {
        "is never refused": refused["default"] == 0,
        "covers within a point of the full data": coverage["default"]
        > coverage["full data"] - 0.01,
        "has a lower mean error than every rival": mean["default"]
        < mean.filter(RIVALS).min(axis=1),
    }
    if "mice" in worst:
        met["has at most half of mice's worst error"] = worst["default"] <= worst["mice"] / 2
    *first, last = (f"{goal} in {own.sum()}" for goal, own in met.items())
    return f"{', '.join(first)}, and {last}"


def plot_real():
    figure, axes = plt.subplots(1, 2, sharey=True, figsize=(6, 3.2))
    for ax, measure in zip(axes, ["mean_error", "worst_error"]):
        table = by_setting("all", measure).filter(SHOWN)
        for at, method in enumerate(table):
            heights = np.arange(len(table)) + 0.2 * (at - 1)
            ax.plot(table[method], heights, linestyle="", label=method, **SHOWN[method])
        ax.set(xlabel=measure.replace("_", " "), xlim=(1, None))
    settings = [setting.replace(", ", ",\n") for setting in table.index]
    axes[0].set_yticks(range(len(settings)), settings)
    axes[0].invert_yaxis()
    shared_legend(figure)
    plt.show()


def speed():
    """How many times as fast as mice, by table and call."""
    table = load("speed")
    return table.assign(times=table["mice_seconds"] / table["seconds"])


def speed_summary():
    times = speed().groupby("call", sort=False)["times"]
    typical = times.agg(lambda own: np.exp(np.log(own).mean()))
    table = {"tables": times.size(), "mean": typical, "least": times.min(), "most": times.max()}
    return pd.DataFrame(table)
