"""The coverage of each recipe in notebooks/recipes.ipynb: python benchmarks/recipes.py [SAMPLES]

One sample is one run of the page's own cells, with a fresh generator.
"""

import json
import sys
import warnings
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtr

import imputelab as il

PAGE = Path(__file__).parents[1] / "notebooks/recipes.ipynb"
M = 5
LEVEL = 0.05


def mean_item(mood):
    """The mean of the page's questionnaire item: 1, plus the chance of passing each threshold."""
    thresholds = np.array([1.5, 2.5, 3.5, 4.5])
    return 1 + ndtr((3 + mood - thresholds) / np.hypot(1, 0.7)).sum()


# For each recipe: the page's summary table, the row to score, and its true value.
INTERVALS = frozendict(
    {
        "subgroups": ("slopes", "sex[male]:marker", 8),
        "contrast": ("contrast", "quantity", 2),
        "ordinal outcome": ("ordinal", "marker", 2),
        "multinomial outcome": ("multinomial", "rehab: marker", 2),
        "splines": ("spline", "np.maximum(marker - knot, 0)", 1.5),
        "person-time": ("rate_ratios", "marker", 1.5),
        "Cox model": ("hazard_ratios", "marker", 2),
        "propensity score": ("propensity", "treated", -5),
        "scale score": ("scale", "male", 4 * (mean_item(0.5) - mean_item(0))),
        "clustered errors": ("clustered", "clustered errors", -3),
        "GEE": ("clustered", "GEE", -3),
        "mixed model": ("clustered", "mixed model", -3),
    }
)
# For each test, the page's result. Its null hypothesis is true.
TESTS = frozendict({"ANOVA": "anova", "chi-square test": "chi_square"})


def run_page(rng):
    """The page's variables, after running it with `rng` and M in place of its settings."""
    variables = {"rng": rng, "m": M}
    for cell in json.loads(PAGE.read_bytes())["cells"]:
        if cell["cell_type"] == "code" and cell["id"] != "settings":
            with redirect_stdout(StringIO()), warnings.catch_warnings():
                # Now and then a simulated count raises a doubt, such as being a code.
                warnings.filterwarnings("ignore", "Column .*'falls'")
                exec("".join(cell["source"]), variables)
    return variables


def experiment(rng):
    """Each recipe's estimate and interval, less the truth."""
    page = run_page(rng)
    errors = {}
    for recipe, (table, row, truth) in INTERVALS.items():
        errors[recipe] = page[table].loc[row, ["estimate", "ci_low", "ci_high"]] - truth
    for recipe, test in TESTS.items():
        # A test accepts at every level from 0 up to its p-value.
        p_value = page[test]["p_value"]
        errors[recipe] = np.array([p_value, 0, p_value]) - LEVEL
    return errors


def study(samples: int) -> pd.DataFrame:
    """One row per recipe. A test's coverage is one minus its rate of false rejections."""
    scores = il.score(il.simulate(experiment, samples, seed=1), truth=0)
    return scores[["coverage"]].assign(samples=samples).reset_index(names="recipe")


if __name__ == "__main__":
    print(study(int(sys.argv[1]) if sys.argv[1:] else 400).to_string(index=False))
