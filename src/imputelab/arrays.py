"""The arrays that pass between the stages."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Ints = NDArray[np.intp]
type Values = Mapping[str, Floats]
type Seed = int | np.random.Generator | None
ALL = slice(None)


def slices(rows: int, size: int = 8192) -> list[slice]:
    """Cut the rows into parts, so that a temporary array need not hold them all."""
    return [slice(start, start + size) for start in range(0, rows, size)]
