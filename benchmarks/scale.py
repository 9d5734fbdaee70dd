"""How time and peak memory grow with the rows, for impute, fit and pool with m = 5."""

import tracemalloc
from functools import partial

from speed import median_seconds, ours, random_table
from threadpoolctl import threadpool_limits

import imputelab as il

FORMULA = "x0 ~ x1 + x2 + x3"
ROUTES = {
    "normal": lambda data: ours(data, FORMULA, "normal", 5),
    "pmm": lambda data: ours(data, FORMULA, "pmm", 5),
    "il.fit": lambda data: il.fit(FORMULA, data, m=5, iterations=5),
}

print("| Rows x 10 | Route | Seconds | Peak memory, less the draws, in tables |\n|---|---|---|---|")
for route, job in ROUTES.items():
    for rows in (50_000, 500_000):
        data = random_table(rows, 10)
        with threadpool_limits(1):
            seconds = median_seconds(partial(job, data), 1)
            tracemalloc.start()
            job(data)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        tables = (peak - 5 * 8 * data.isna().sum().sum()) / data.memory_usage().sum()
        print(f"| {rows:,} | {route} | {seconds:.1f} | {tables:.1f} |", flush=True)
