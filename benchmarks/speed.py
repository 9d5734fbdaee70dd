"""Processor time to impute, fit and pool 20 tables, beside R's mice, on the real tables."""

import sys
import time
import warnings

import numpy as np
import pandas as pd
import results
import rival
from real_tables import TABLES, population

import imputelab as il

ROWS = 1500
HOLES = 0.12
ITERATIONS = 5  # mice's default
EVERY = 6  # "normal" and "pmm" are timed on one table in so many


def holed(table):
    rng = np.random.default_rng(0)
    rows = population(table).sample(ROWS, random_state=rng).reset_index(drop=True)
    return rows.mask(rng.random(rows.shape) < HOLES)


def seconds(job):
    start = time.process_time()
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        job()
    return time.process_time() - start


def our_seconds(table, method):
    """The default call, or a method that the book teaches for as many iterations as mice runs."""
    data = holed(table)
    if method is None:
        return seconds(lambda: il.fit(table.formula, data, seed=1))
    options = {"method": method, "iterations": ITERATIONS, "seed": 1}
    return seconds(lambda: il.impute(data, **options).fit(table.formula))


def mice_seconds(table, method):
    data = holed(table)
    units = rival.units_of(data)
    data[units.index] /= units
    return rival.run_r("mice_timing.R", data, table.formula, method, ITERATIONS)["seconds"].item()


def main():
    our_seconds(TABLES[0], "normal")  # loads the libraries
    rows = []
    for at, table in enumerate(TABLES):
        by_matching = mice_seconds(table, "pmm")
        rows.append((table.name, "il.fit", our_seconds(table, None), by_matching))
        if at % EVERY == 0:
            rows.append((table.name, "pmm", our_seconds(table, "pmm"), by_matching))
            by_normal = mice_seconds(table, "norm")
            rows.append((table.name, "normal", our_seconds(table, "normal"), by_normal))
    times = pd.DataFrame(rows, columns=["table", "call", "seconds", "mice_seconds"])
    results.save("speed", times)


if __name__ == "__main__":
    if not rival.INSTALLED:
        sys.exit("Rscript is not on PATH. Install R with mice 3.19: see book/building.md.")
    main()
