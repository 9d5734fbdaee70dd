"""Whether chains have forgotten their start. A trace has a row per chain, a column per sweep."""

import numpy as np

from ..arrays import Floats

SHORTEST_TRACE = 4
CONSTANT = 1e-14  # a trace that varies by less than this share of its size varies by rounding alone


def r_hat(trace: Floats) -> float:
    """The spread of all chains together over the spread within one, in the second half."""
    late = trace[:, trace.shape[1] // 2 :]
    if min(late.shape) < 2:
        return np.nan
    within = late.var(axis=1, ddof=1).mean()
    between = late.mean(axis=1).var(ddof=1)
    if _is_constant(late):
        return 1.0
    if within == 0:
        return np.inf
    return float(np.sqrt(1 - 1 / late.shape[1] + between / within))


def memory(trace: Floats) -> float:
    """The share of a chain's start that is left at its end.

    It is the correlation from one sweep to the next, compounded. Chains that drift together
    raise it, where they would lower R-hat.
    """
    sweeps = trace.shape[1]
    if sweeps < SHORTEST_TRACE:
        return 1.0
    late = trace[:, sweeps // 2 - 1 :]
    if _is_constant(late):
        return 0.0
    correlation = 1 - np.mean(np.diff(late) ** 2) / (2 * late.var())
    return float(max(correlation, 0) ** sweeps)


def _is_constant(trace: Floats) -> bool:
    return bool(np.ptp(trace) <= CONSTANT * np.abs(trace).max())
