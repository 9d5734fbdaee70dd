from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest

matplotlib.use("Agg")


@pytest.fixture
def reference():
    """Reads a file of results from R's mice 3.19.0."""
    folder = Path(__file__).parent / "reference"
    return lambda name: pd.read_csv(folder / f"{name}.csv")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def complete(rng):
    x, z, noise = rng.normal(size=(3, 200))
    return pd.DataFrame({"x": x, "z": z, "g": rng.choice(["a", "b"], 200), "y": x + z + noise})


@pytest.fixture
def holed(complete, rng):
    return complete.mask((rng.random(complete.shape) < 0.2) & complete.columns.isin(["x", "y"]))
