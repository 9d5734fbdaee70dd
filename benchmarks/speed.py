"""Time impute, fit and pool beside R's mice and statsmodels' MICE, one thread each."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from statsmodels.imputation.mice import MICE, MICEData
from statsmodels.regression.linear_model import OLS
from threadpoolctl import threadpool_limits

import imputelab as il

SURVEY_FORMULA = "sbp ~ age * sex + bmi"


def random_table(rows, columns):
    """Correlated normal columns, with a fifth of each one missing."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1))
    values[rng.random(values.shape) < 0.2] = np.nan
    return pd.DataFrame(values).add_prefix("x")


def median_seconds(job, repeats):
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def ours(data, formula, method, iterations):
    return il.impute(data, m=5, method=method, iterations=iterations).fit(formula).summary()


def statsmodels_mice(data, formula, iterations):
    MICE(formula, OLS, MICEData(data, k_pmm=5), n_skip=iterations - 1).fit(0, 5).conf_int()


def r_mice(data, formula, method, iterations, repeats):
    with tempfile.TemporaryDirectory() as folder:
        data.to_csv(path := Path(folder, "data.csv"), index=False)
        arguments = [path, formula, {"normal": "norm"}.get(method, method), iterations, repeats]
        answer = subprocess.check_output(
            ["Rscript", Path(__file__).with_name("mice.R"), *map(str, arguments)],
            env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        )
    version, seconds = answer.decode().split()
    return version, float(seconds)


def main():
    if not shutil.which("Rscript"):
        sys.exit("Rscript is not on PATH. Install R with mice 3.19: see book/building.md.")
    three = "x0 ~ x1 + x2 + x3"
    jobs = [("section 8.4", il.example_data()[1], "y ~ x", 1, 21)]
    jobs += [
        (f"{rows:,} x {columns}", random_table(rows, columns), three, 5, 3)
        for rows, columns in [(2_000, 10), (50_000, 10), (3_000, 40)]
    ]
    jobs += [("NHANES", il.load_nhanes(), "sbp ~ age + sex + bmi", 5, 3)]
    print("| Table | Method | imputelab (s) | Times faster than mice | Than statsmodels |")
    print("|---|---|---|---|---|")
    for name, data, formula, iterations, repeats in jobs:
        for method in ("normal", "pmm"):
            own = median_seconds(partial(ours, data, formula, method, iterations), 2 * repeats + 1)
            version, in_r = r_mice(data, formula, method, iterations, repeats)
            versus = ""
            if method == "pmm" and name != "NHANES":  # statsmodels only matches, on numbers
                job = partial(statsmodels_mice, data, formula, iterations)
                versus = f"{median_seconds(job, repeats // 2) / own:.0f}"
            print(f"| {name} | {method} | {own:.3f} | {in_r / own:.1f} | {versus} |", flush=True)
    survey = median_seconds(partial(il.fit, SURVEY_FORMULA, il.load_nhanes()), 3)
    print(
        f"\nmice {version}. il.fit({SURVEY_FORMULA!r}) on NHANES, at its defaults: {survey:.1f} s"
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
