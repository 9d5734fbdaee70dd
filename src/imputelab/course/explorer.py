"""The explorer: every setting is simulated here, and a small script only looks results up."""

import json
from html import escape
from itertools import product
from pathlib import Path
from string import Template

import numpy as np
import pandas as pd
from IPython.display import HTML

from .. import example_data, make_holes, score
from ..arrays import Seed
from .bulk import SAMPLE_ROWS, study_in_bulk
from .page import COLOURS
from .treatments import METHODS, treat_all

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


type Runs = dict[tuple[str, float], pd.DataFrame]


def _holed(complete: pd.DataFrame, name: str, share: float, seed: Seed) -> pd.DataFrame:
    column, mechanism, driver = MECHANISMS[name]
    return make_holes(complete, column, mechanism, share, driver, seed)


def run_settings(slope: float, samples: int, seed: int) -> Runs:
    """Every method's intervals for the slope, for each mechanism and share missing."""
    rng = np.random.default_rng(seed)
    complete, _ = example_data(samples * SAMPLE_ROWS, rng, slope=slope)
    runs = {}
    for mechanism, share in product(MECHANISMS, SHARES):
        observed = _holed(complete, mechanism, share, rng)
        runs[mechanism, share] = study_in_bulk(observed, ["slope"], rng)["slope"]
    return runs


def score_settings(runs: Runs, slope: float) -> pd.DataFrame:
    """The slope's bias, width and coverage for each mechanism, share missing and method."""
    return pd.concat({setting: score(table, slope) for setting, table in runs.items()})


def explorer(runs: Runs, slope: float, seed: int) -> HTML:
    """The controls, scores and first intervals of those runs, beside the running example."""
    complete, _ = example_data(slope=slope)
    settings = {}
    for (mechanism, share), table in runs.items():
        scores = score(table, slope)
        observed = _holed(complete, mechanism, share, seed)
        column = MECHANISMS[mechanism][0]
        holes = np.flatnonzero(observed[column].isna())
        for method, treated in treat_all(observed, np.random.default_rng(seed)).items():
            fills = [] if method == "deletion" else getattr(treated, column)[0, holes]
            shown = table[table["method"] == method].head(INTERVALS_SHOWN)
            settings[f"{mechanism}|{share:.0%}|{method}"] = {
                "column": column,
                "holes": holes.tolist(),
                "fills": np.round(fills, 2).tolist(),
                "line": [round(part.mean(), 4) for part in treated.line[:2]],
                "intervals": shown[["ci_low", "ci_high"]].round(4).to_numpy().tolist(),
                **scores.loc[method].to_dict(),
            }
    data = {**complete.round(2).to_dict("list"), "slope": slope, "settings": settings}
    template = Template(Path(__file__).with_name("explorer.html").read_text(encoding="utf-8"))
    return HTML(
        template.safe_substitute(
            COLOURS,
            data=escape(json.dumps(data, separators=(",", ":"))),
            mechanisms=_options(list(MECHANISMS), "MAR: y hidden by x"),
            shares=_options([f"{share:.0%}" for share in SHARES], "40%"),
            methods=_options(METHODS, "regression imputation"),
        )
    )


def _options(labels: list[str], first: str) -> str:
    options = []
    for label in labels:
        selected = " selected" if label == first else ""
        options.append(f"<option{selected}>{escape(label)}</option>")
    return "".join(options)
