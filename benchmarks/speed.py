"""CPU time to impute, fit and pool, beside R's mice: 20 imputations of 10 iterations each."""

import statistics
import sys
import time
import warnings

import numpy as np
import pandas as pd
import rival
import statsmodels.api as sm
from sklearn.datasets import load_diabetes

import imputelab as il

THREE = "x0 ~ x1 + x2 + x3"


def hide_a_fifth(table, rng):
    values = np.where(rng.random(table.shape) < 0.2, np.nan, table)
    return pd.DataFrame(values).add_prefix("x")


def random_table(rows, columns):
    """Correlated normal columns."""
    rng = np.random.default_rng(0)
    return hide_a_fifth(rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1)), rng)


def real_tables():
    """Complete numeric tables from packages. The first column serves as the outcome."""
    tables = {
        "diabetes": load_diabetes(as_frame=True, scaled=False).frame.iloc[:, ::-1],
        "1996 US election": sm.datasets.anes96.load_pandas().data.iloc[:, 1:],
        "RAND health insurance": sm.datasets.randhie.load_pandas().data.sample(
            5000, random_state=0
        ),
        "Fair's marriages": sm.datasets.fair.load_pandas().data.iloc[:, ::-1],
    }
    for name, table in tables.items():
        size = f"{len(table):,} × {table.shape[1]}"
        yield f"{name}, {size}", hide_a_fifth(table, np.random.default_rng(0)), THREE


def as_text(column, levels):
    return pd.qcut(column, levels, labels=[f"level {k}" for k in range(levels)]).astype(object)


def mixed_table(rows):
    """Four normal columns, an amount, a count, a rating, a yes or no, and two of text."""
    t = random_table(rows, 10)
    numbers = {
        "x2": np.exp(t.x2 / 2).round(2),
        "x4": (t.x4**2).round(),
        "x5": t.x5.round().clip(-2, 2),
    }
    return t.assign(**numbers, x3=as_text(t.x3, 2), x6=as_text(t.x6, 3), x7=as_text(t.x7, 5))


def median_seconds(job, repeats):
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        job()
        seconds.append(time.process_time() - start)
    return statistics.median(seconds)


def routes(data, formula, **options):
    def without_formula(method):
        return lambda: il.impute(data, method=method, seed=1, **options).fit(formula)

    return {
        "il.fit": lambda: il.fit(formula, data, seed=1, **options),
        "no formula": without_formula(None),
        "pmm": without_formula("pmm"),
        "normal": without_formula("normal"),
    }


def main():
    if not rival.INSTALLED:
        sys.exit("Rscript is not on PATH. Install R with mice 3.19: see book/building.md.")
    warnings.simplefilter("ignore", UserWarning)
    jobs = [
        ("section 8.4", il.example_data()[1], "y ~ x"),
        ("normal, 2,000 × 10", random_table(2_000, 10), THREE),
        ("skewed, 2,000 × 10", np.exp(random_table(2_000, 10) / 2).round(2), THREE),
        ("mixed, 2,000 × 10", mixed_table(2_000), THREE),
        ("normal, 10,000 × 10", random_table(10_000, 10), THREE),
        *real_tables(),
        ("NHANES", il.load_nhanes(), "sbp ~ age + sex + bmi"),
    ]
    print("| Table | mice (s) | `il.fit` | No formula | `pmm` | `normal` |\n" + "|---" * 6 + "|")
    for name, data, formula in jobs:
        repeats = 5 if len(data) < 1000 else 1
        in_r = {
            how: rival.run_r("mice_timing.R", data, formula, how, repeats).iloc[0]
            for how in ("pmm", "norm")
        }
        cells = []
        for route, job in routes(data, formula, iterations=10).items():
            own, theirs = median_seconds(job, 3), in_r["norm" if route == "normal" else "pmm"]
            cells.append(f"{own:.2f} s, {theirs.seconds / own:.0f}×")
        print(f"| {name} | {in_r['pmm'].seconds:.1f} | {' | '.join(cells)} |", flush=True)
    print(f"\nmice {theirs.version}")


if __name__ == "__main__":
    main()
