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

from ..example import example_data, make_holes
from ..simulation import Answers, score, simulate
from .page import COLOURS
from .treatments import METHODS, treat

# The column with holes, the mechanism, and the column that drives it.
MECHANISMS = {
    "MCAR: y missing by chance": ("y", "MCAR", None),
    "MAR: y missing where x is high": ("y", "MAR", "x"),
    "MAR: x missing where y is high": ("x", "MAR", "y"),
    "MNAR: y missing where y is high": ("y", "MNAR", None),
}
SHARES = [0.2, 0.4, 0.6]


def _holed(complete: pd.DataFrame, name: str, share: float, seed: Any) -> pd.DataFrame:
    column, mechanism, driver = MECHANISMS[name]
    return make_holes(complete, column, mechanism, share, driver, seed)


def _every_setting(slope: float, rng: np.random.Generator) -> Answers:
    complete, _ = example_data(seed=rng, slope=slope)
    answers: dict[Any, Any] = {}
    for mechanism, share in product(MECHANISMS, SHARES):
        observed = _holed(complete, mechanism, share, rng)
        for method in METHODS:
            answers[mechanism, share, method] = treat(observed, method, rng).slope
    return answers


def score_settings(slope: float, samples: int, seed: int) -> pd.DataFrame:
    """The slope's bias, width and coverage for each mechanism, share missing and method."""
    scores = score(simulate(partial(_every_setting, slope), samples, seed), slope)
    return scores.set_axis(pd.MultiIndex.from_tuples(scores.index))


def explorer(scores: pd.DataFrame, slope: float, seed: int) -> HTML:
    """The controls and picture for those scores, drawn on the running example's points."""
    complete, _ = example_data(slope=slope)
    settings = {}
    for (mechanism, share, method), row in scores.iterrows():
        observed, column = _holed(complete, mechanism, share, seed), MECHANISMS[mechanism][0]
        holes = np.flatnonzero(observed[column].isna())
        treated = treat(observed, method, np.random.default_rng(seed))
        fills = [] if method == "deletion" else getattr(treated, column)[0, holes].round(2).tolist()
        settings[f"{mechanism}|{share:.0%}|{method}"] = {
            "column": column,
            "holes": holes.tolist(),
            "fills": fills,
            "line": [round(part.mean(), 4) for part in treated.line[:2]],
            **row.round(4),
        }
    data = {**complete.round(2).to_dict("list"), "slope": slope, "settings": settings}
    template = Template(Path(__file__).with_name("explorer.html").read_text(encoding="utf-8"))
    return HTML(
        template.safe_substitute(
            COLOURS,
            data=escape(json.dumps(data, separators=(",", ":"))),
            mechanisms=_options(list(MECHANISMS), 1),
            shares=_options([f"{share:.0%}" for share in SHARES], 1),
            methods=_options(METHODS, 1),
        )
    )


def _options(labels: list[str], selected: int) -> str:
    return "".join(
        f"<option{' selected' * (at == selected)}>{escape(label)}</option>"
        for at, label in enumerate(labels)
    )
