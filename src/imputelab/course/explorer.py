"""The explorer: every setting is simulated here, and a small script only looks results up."""

import json
from functools import partial
from html import escape
from itertools import product
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import HTML

from .. import example_data, make_holes, score, simulate
from .page import COLOURS
from .treatments import METHODS, Interval, treat_all

# The column with holes, the mechanism, and the column that drives it.
MECHANISMS = frozendict(
    {
        "MCAR: y hidden by chance": ("y", "MCAR", None),
        "MAR: y hidden by x": ("y", "MAR", "x"),
        "MAR: x hidden by y": ("x", "MAR", "y"),
        "MNAR: y hidden by y": ("y", "MNAR", None),
        "MNAR: x hidden by x": ("x", "MNAR", None),
    }
)
SHARES = [0.2, 0.4, 0.6]
INTERVALS_SHOWN = 50


def _holed(complete: pd.DataFrame, name: str, share: float, seed: Any) -> pd.DataFrame:
    column, mechanism, driver = MECHANISMS[name]
    return make_holes(complete, column, mechanism, share, driver, seed)


def _every_setting(slope: float, rng: np.random.Generator) -> dict[Any, Interval]:
    complete, _ = example_data(seed=rng, slope=slope)
    return {
        (mechanism, share, method): treated.slope
        for mechanism, share in product(MECHANISMS, SHARES)
        for method, treated in treat_all(_holed(complete, mechanism, share, rng), rng).items()
    }


def run_settings(slope: float, samples: int, seed: int) -> pd.DataFrame:
    """Runs of `simulate`, whose method is a tuple: the mechanism, share missing and method."""
    return simulate(partial(_every_setting, slope), samples, seed)


def score_settings(runs: pd.DataFrame, slope: float) -> pd.DataFrame:
    """The slope's bias, width and coverage for each mechanism, share missing and method."""
    scores = score(runs, slope)
    return scores.set_axis(pd.MultiIndex.from_tuples(scores.index))


def explorer(runs: pd.DataFrame, slope: float, seed: int) -> HTML:
    """The controls, scores and first intervals of those runs, beside the running example."""
    complete, _ = example_data(slope=slope)
    scores = score_settings(runs, slope).to_dict("index")
    first_runs = dict(list(runs[runs["sample"] < INTERVALS_SHOWN].groupby("method")))
    settings = {}
    for mechanism, share in product(MECHANISMS, SHARES):
        observed, column = _holed(complete, mechanism, share, seed), MECHANISMS[mechanism][0]
        holes = np.flatnonzero(observed[column].isna())
        for method, treated in treat_all(observed, np.random.default_rng(seed)).items():
            fills = [] if method == "deletion" else getattr(treated, column)[0, holes]
            intervals = first_runs[mechanism, share, method][["ci_low", "ci_high"]]
            settings[f"{mechanism}|{share:.0%}|{method}"] = {
                "column": column,
                "holes": holes.tolist(),
                "fills": np.round(fills, 2).tolist(),
                "line": [round(part.mean(), 4) for part in treated.line[:2]],
                "intervals": intervals.round(4).to_numpy().tolist(),
                **scores[mechanism, share, method],
            }
    data = {**complete.round(2).to_dict("list"), "slope": slope, "settings": settings}
    template = Template(Path(__file__).with_name("explorer.html").read_text(encoding="utf-8"))
    return HTML(
        template.safe_substitute(
            COLOURS,
            data=escape(json.dumps(data, separators=(",", ":"))),
            mechanisms=_options(list(MECHANISMS), 1),
            shares=_options([f"{share:.0%}" for share in SHARES], 1),
            methods=_options(METHODS, 2),
        )
    )


def _options(labels: list[str], selected: int) -> str:
    return "".join(
        f"<option{' selected' * (at == selected)}>{escape(label)}</option>"
        for at, label in enumerate(labels)
    )
