"""Where the benchmarks keep their results, which the page "Benchmarks" is computed from."""

from pathlib import Path

FOLDER = Path(__file__).with_name("results")


def save(name, table):
    print(f"\n{name}\n{table.to_string(index=False, float_format='{:.3g}'.format)}", flush=True)
    FOLDER.mkdir(exist_ok=True)
    partial = FOLDER / f"{name}.partial"
    table.to_csv(partial, index=False, float_format="%.5g")
    partial.replace(FOLDER / f"{name}.csv")
