"""Repeat an experiment on fresh samples, and score its intervals against the truth."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from math import ceil

import joblib
import numpy as np
import pandas as pd

from .limits import check_count
from .running import one_thread, progress

type Answers = Mapping[Hashable, Sequence[float]]
type Experiment = Callable[[np.random.Generator], Answers]

BATCHES = 40  # few enough to be cheap to send, and enough to move the progress bar


def simulate(
    experiment: Experiment, samples: int = 1000, seed: int | None = None, workers: int = -1
) -> pd.DataFrame:
    """Run `experiment(rng)` once per sample, in parallel.

    Parameters
    ----------
    experiment : callable
        Draws a sample from `rng` and returns `{method: (estimate, ci_low, ci_high)}`.
    samples : int
        The number of repetitions.
    seed : int, optional
        Each sample gets its own stream from it, so `workers` does not change the result.
    workers : int
        The number of processes; -1 means one per core.

    Returns
    -------
    DataFrame
        Columns `sample`, `method`, `estimate`, `ci_low` and `ci_high`.

    Examples
    --------
    >>> import imputelab as il
    >>> def experiment(rng):
    ...     mean = rng.normal(size=100).mean()
    ...     return {"z interval": (mean, mean - 0.196, mean + 0.196)}
    >>> runs = il.simulate(experiment, samples=2000, seed=1, workers=1)
    >>> coverage = il.score(runs, truth=0).loc["z interval", "coverage"]
    >>> bool(0.93 < coverage < 0.97)
    True
    """
    check_count("samples", samples)
    streams = np.random.SeedSequence(seed).spawn(samples)
    parallel = joblib.Parallel(workers, return_as="generator", batch_size=ceil(samples / BATCHES))
    answers = parallel(joblib.delayed(_run_once)(experiment, stream) for stream in streams)
    rows = [
        (sample, method, *numbers)
        for sample, answer in enumerate(progress(answers, samples, "Simulating"))
        for method, numbers in answer.items()
    ]
    return pd.DataFrame(rows, columns=["sample", "method", "estimate", "ci_low", "ci_high"])


@one_thread()
def _run_once(experiment: Experiment, stream: np.random.SeedSequence) -> Answers:
    answer = experiment(np.random.default_rng(stream))
    if not isinstance(answer, Mapping) or any(np.shape(v) != (3,) for v in answer.values()):
        raise ValueError(
            f"The experiment must return {{method: (estimate, ci_low, ci_high)}}, not {answer}."
        )
    return answer


def score(runs: pd.DataFrame, truth: float) -> pd.DataFrame:
    """Each method's bias, mean interval width and coverage, with Monte Carlo errors.

    `runs` comes from `simulate`. The two `_mc` columns are standard errors that come from having
    only so many samples (Morris, White and Crowther, 2019).
    """
    failed = runs[["estimate", "ci_low", "ci_high"]].isna().any(axis=1)
    if failed.any():
        raise ValueError(
            f"{failed.sum()} runs have no answer, first for {runs['method'][failed].iloc[0]!r}. "
            "Leaving them out would flatter the method: mend the experiment."
        )
    groups = pd.DataFrame(
        {
            "bias": runs["estimate"] - truth,
            "width": runs["ci_high"] - runs["ci_low"],
            "coverage": (runs["ci_low"] <= truth) & (truth <= runs["ci_high"]),
        }
    ).groupby(runs["method"].to_numpy(), sort=False)
    table = groups.mean()
    table.insert(1, "bias_mc", groups["bias"].sem())
    table["coverage_mc"] = np.sqrt(table["coverage"] * (1 - table["coverage"]) / groups.size())
    return table
