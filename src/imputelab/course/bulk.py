"""Every treatment on thousands of samples, cut from one long table.

Making a DataFrame and its holes costs more than treating it, so that is done once for them all.
The rows are independent, so each run of them is a sample of its own.
"""

import joblib
import numpy as np
import pandas as pd

from ..arrays import Floats, Seed
from .treatments import METHODS, treat_all

SAMPLE_ROWS = 300
BLOCKS = 10  # fixed, so that the number of cores does not change the result


def study_in_bulk(
    observed: pd.DataFrame, targets: list[str], seed: Seed
) -> dict[str, pd.DataFrame]:
    """For each target, "slope" or "mean", its intervals in the form that `simulate` gives."""
    samples = observed[["x", "y"]].to_numpy().reshape(-1, SAMPLE_ROWS, 2)
    blocks = np.array_split(samples, min(BLOCKS, len(samples)))
    streams = np.random.default_rng(seed).spawn(len(blocks))
    jobs = [joblib.delayed(_treat)(block, targets, rng) for block, rng in zip(blocks, streams)]
    intervals = np.concatenate(joblib.Parallel(-1)(jobs))
    index = pd.MultiIndex.from_product([range(len(samples)), METHODS], names=["sample", "method"])
    columns = ["estimate", "ci_low", "ci_high"]
    return {
        target: pd.DataFrame(intervals[:, at], index, columns).reset_index()
        for at, target in enumerate(targets)
    }


def _treat(samples: Floats, targets: list[str], rng: np.random.Generator) -> Floats:
    """One row for each sample and method, which holds an interval for each target."""
    intervals = []
    for sample in samples:
        columns = {"x": sample[:, 0], "y": sample[:, 1]}
        for treated in treat_all(columns, rng).values():
            intervals.append([getattr(treated, target) for target in targets])
    return np.array(intervals)
