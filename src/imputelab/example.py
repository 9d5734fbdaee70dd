"""The chapter's running example, and holes made on purpose."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from scipy import optimize, special

from .arrays import Floats, Seed
from .limits import check_count
from .table.misread import no_such_column

EXAMPLE_SLOPE = 1.5
"""The true slope of the running example. Every page follows it."""
NOISE_SD = 0.7
STEEPNESS = 1.6  # log odds of a hole, per standard deviation of whatever drives it
BASE_LOG_ODDS = -0.7  # of a hole, where that is at its mean
DISCARDED_WORDS = 51
TWISTER_WORDS = 624


class RStream:
    """The numbers that R gives after `set.seed(seed)`, under its default generators."""

    def __init__(self, seed: int) -> None:
        # R fills the Mersenne Twister from a congruential generator.
        words = [int(seed)]
        for _ in range(DISCARDED_WORDS + TWISTER_WORDS):
            words.append((69069 * words[-1] + 1) % 2**32)
        self.bits = np.random.MT19937()
        state = {"key": np.array(words[-TWISTER_WORDS:], np.uint32), "pos": TWISTER_WORDS}
        self.bits.state = {"bit_generator": "MT19937", "state": state}  # type: ignore[typeddict-item]

    def random(self, size: int) -> Floats:
        return np.maximum(self.bits.random_raw(size), 0.5) / 2**32

    def standard_normal(self, size: int) -> Floats:
        coarse, fine = self.random(2 * size).reshape(size, 2).T
        return special.ndtri((np.floor(2**27 * coarse) + fine) / 2**27)


def _check_mechanism(mechanism: str) -> None:
    if mechanism not in ("MCAR", "MAR", "MNAR"):
        raise ValueError(f"mechanism must be 'MCAR', 'MAR' or 'MNAR', not {mechanism!r}.")


def example_data(
    n: int = 300,
    seed: int | np.random.Generator = 123,
    mechanism: str = "MAR",
    slope: float = EXAMPLE_SLOPE,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The running example, y = slope * x + noise, with and without its holes in y.

    Parameters
    ----------
    n : int
        The number of rows.
    seed : int or Generator
        An integer gives the sample that R draws after `set.seed(seed)`.
    mechanism : "MCAR", "MAR" or "MNAR"
        Whether the chance of a hole is constant, rises with x, or rises with y.
    slope : float
        The true slope.

    Returns
    -------
    complete, observed : DataFrame

    Examples
    --------
    >>> import imputelab as il
    >>> complete, observed = il.example_data()
    >>> int(observed["y"].isna().sum())
    108
    """
    check_count("n", n)
    _check_mechanism(mechanism)
    stream = seed if isinstance(seed, np.random.Generator) else RStream(seed)
    x = stream.standard_normal(n)
    y = slope * x + NOISE_SD * stream.standard_normal(n)
    driver = y / np.hypot(slope, NOISE_SD) if mechanism == "MNAR" else x
    chance = special.expit(STEEPNESS * driver + BASE_LOG_ODDS)
    hidden = stream.random(n) < (chance.mean() if mechanism == "MCAR" else chance)
    complete = pd.DataFrame({"x": x, "y": y})
    return complete, pd.DataFrame({"x": x, "y": np.where(hidden, np.nan, y)})


def make_holes(
    data: pd.DataFrame,
    column: Hashable,
    mechanism: str = "MCAR",
    share: float = 0.3,
    driver: Hashable | None = None,
    seed: Seed = None,
) -> pd.DataFrame:
    """A copy of `data` with about `share` of one column hidden.

    Under "MCAR" every row has the same chance. Under "MAR" the chance rises with the column
    named by `driver`, and under "MNAR" with the hidden column itself.

    Examples
    --------
    >>> import imputelab as il
    >>> complete, _ = il.example_data()
    >>> holed = il.make_holes(complete, "x", "MAR", share=0.4, driver="y", seed=1)
    >>> holed.isna().any().to_dict()
    {'x': True, 'y': False}
    """
    _check_mechanism(mechanism)
    if not 0 < share < 1:
        raise ValueError(f"share must be between 0 and 1, not {share}.")
    if (mechanism == "MAR") != (driver is not None) or driver == column:
        raise ValueError("'MAR' needs driver=, another column; the other mechanisms take none.")
    cause = column if driver is None else driver
    for label in (column, cause):
        if label not in data.columns:
            raise no_such_column(str(label), [str(name) for name in data], "make_holes")
    chance: float | Floats = share
    if mechanism != "MCAR":
        values = data[cause].to_numpy()
        if values.dtype.kind not in "biuf" or not np.isfinite(values).all() or values.std() == 0:
            raise ValueError(
                f"To drive the holes, {cause!r} must be numeric, complete and varying."
            )
        push = STEEPNESS * (values - values.mean()) / values.std()
        base = optimize.brentq(lambda base: special.expit(base + push).mean() - share, -1e4, 1e4)
        chance = special.expit(base + push)
    holed = data.copy()
    holed[column] = data[column].mask(np.random.default_rng(seed).random(len(data)) < chance)
    return holed
