"""The exercises' tables that are too long to type. Each call makes a fresh one."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from ... import example_data, load_nhanes, make_holes


def traces(noise: float) -> pd.DataFrame:
    """Five chains' mean draws, for two readings of one quantity that are mostly missing together.

    These are plain chained equations. The helper's would not get stuck on such a pair.
    """
    rng, iterations = np.random.default_rng(1), 20
    readings = rng.normal(rng.normal(size=300), noise, (2, 300))
    holes = [np.arange(120), np.arange(3, 123)]
    seen = [np.setdiff1d(np.arange(300), rows) for rows in holes]
    means = np.empty((iterations, 5))
    for chain, start in enumerate(np.linspace(-0.5, 0.5, 5)):
        filled = readings.copy()
        filled[1, holes[1]] = rng.normal(start, 1, 120)
        for iteration in range(iterations):
            for column in (0, 1):
                y, x = filled[column], filled[1 - column]
                rows = rng.choice(seen[column], 180)  # a bootstrap, for doubt about the line
                line = np.polyval(np.polyfit(x[rows], y[rows], 1), x)
                y[holes[column]] = rng.normal(line[holes[column]], (y - line)[rows].std())
            means[iteration, chain] = filled[0, holes[0]].mean()
    return pd.DataFrame(means, pd.RangeIndex(1, iterations + 1, name="iteration"))


def coin_tosses() -> pd.DataFrame:
    """Four columns of noise with holes, and an outcome that has nothing to do with them."""
    rng = np.random.default_rng(1)
    noise = pd.DataFrame(rng.normal(size=(2000, 4)), columns=list("abcd"))
    return noise.mask(rng.random(noise.shape) < 0.4).assign(y=rng.integers(2, size=2000))


def holes_in_x() -> pd.DataFrame:
    """A line of slope 2, with 30% of the predictor MCAR."""
    complete, _ = example_data(n=20_000, slope=2)
    return make_holes(complete, "x", "MCAR", share=0.3, seed=1)


def dose_study() -> pd.DataFrame:
    """A dose with slopes of 0 and 2 in two groups, and 40% of the response MCAR."""
    rng = np.random.default_rng(1)
    dose, group = rng.normal(size=20_000), rng.integers(2, size=20_000)
    study = pd.DataFrame({"dose": dose, "group": group, "response": rng.normal(2 * dose * group)})
    return make_holes(study, "response", "MCAR", share=0.4, seed=2)


def five_odds_ratios() -> pd.DataFrame:
    """What five completed tables gave: an odds ratio, and the standard error of its log."""
    return pd.DataFrame(
        {"odds_ratio": [1.4, 3.9, 1.8, 2.0, 3.2], "std_error": [0.28, 0.33, 0.29, 0.3, 0.32]}
    )


def trial() -> pd.DataFrame:
    """A simulated trial of 400 patients, in which some of the treated dropped out."""
    rng = np.random.default_rng(0)
    treated = np.repeat([0, 1], 200)
    gain = rng.normal(2 * treated, 4)
    dropped_out = (treated == 1) & (rng.random(400) < 0.3)
    return pd.DataFrame({"treated": treated, "gain": np.where(dropped_out, np.nan, gain)})


def diabetes_survey() -> pd.DataFrame:
    return load_nhanes()[["diabetes", "age", "bmi", "income", "weight"]]


def memory_trial() -> pd.DataFrame:
    """Scores that fall by 2 a visit, or by 3 if treated. Low scorers at visit 1 tend to leave."""
    rng = np.random.default_rng(1)
    # Both arms start alike, so that adjusting for the first visit leaves the estimate alone.
    start = rng.normal(40, 2, 2000)
    arms = []
    for treated, fall, leaving in [(0, 2, 0.1), (1, 3, 0.5)]:
        scores = np.column_stack([start, rng.normal(-fall, 2, (2000, 3))]).cumsum(axis=1)
        arm = pd.DataFrame(scores, columns=[f"visit{number}" for number in range(4)])
        lowest = np.argsort(rng.normal(scores[:, 1], 4))[: round(leaving * 2000)]
        arm.loc[lowest, ["visit2", "visit3"]] = np.nan
        arms.append(arm.assign(treated=treated))
    return pd.concat(arms, ignore_index=True)


TABLES: frozendict[str, Callable[[], pd.DataFrame]] = frozendict(
    {
        "L3.4a": partial(traces, 1.5),
        "L3.4b": partial(traces, 0.05),
        "L4.3": coin_tosses,
        "L4.4": holes_in_x,
        "L4.5": dose_study,
        "L4.6": five_odds_ratios,
        "L5.4": trial,
        "L5.5": diabetes_survey,
        "L5.6": memory_trial,
    }
)
