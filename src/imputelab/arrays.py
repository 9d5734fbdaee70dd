"""Names for the types that pass between the stages."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Rows = Ints | slice
Seed = int | np.random.Generator | None
