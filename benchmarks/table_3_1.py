"""Table 3.1 of van Buuren, Flexible Imputation of Missing Data, 2nd edition."""

import numpy as np
import pandas as pd

from imputelab.course.treatments import treat

SLOPE = -0.29
# Coverage and mean width, over 10,000 samples.
PUBLISHED = {
    "regression fill": (0.652, 0.114),
    "noise, pooled": (0.908, 0.226),
    "normal draws": (0.951, 0.314),
    "deletion": (0.946, 0.251),
}


def experiment(rng):
    x = rng.normal(5, 3, 50)
    y = 5.49 + SLOPE * x + rng.normal(0, 0.86, 50)
    observed = pd.DataFrame({"x": x, "y": np.where(rng.random(50) < 0.5, np.nan, y)})
    return {method: treat(observed, method, rng).slope for method in PUBLISHED}
