"""R's mice, run on one thread, for the comparisons of coverage and speed."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

INSTALLED = bool(shutil.which("Rscript"))
PREFIX = "column_"  # mice's polyreg ignores a predictor that is named y


def run_r(script, data, *arguments):
    """Give a script the table as a CSV file, and read the one that it writes."""
    with tempfile.TemporaryDirectory() as folder:
        given, made = Path(folder, "given.csv"), Path(folder, "made.csv")
        data.to_csv(given, index=False)
        subprocess.run(
            ["Rscript", Path(__file__).with_name(script), given, made, *map(str, arguments)],
            env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
            check=True,
        )
        return pd.read_csv(made)


def units_of(data):
    """mice stops when its columns differ greatly in size, so it gets them in these units."""
    return 2 ** np.log2(data.select_dtypes("number").std().replace(0, 1)).round()


def completed_tables(samples):
    """For each table with holes, mice's five completed tables, or none if it stopped."""
    given = pd.concat(samples, keys=range(len(samples)))
    units = units_of(given)
    given[units.index] /= units
    given = given.add_prefix(PREFIX).assign(sample=given.index.get_level_values(0))
    long = run_r("mice_draws.R", given).rename(columns=lambda name: name.removeprefix(PREFIX))
    long[units.index] *= units
    return [
        [table for _, table in long[long["sample"] == at].groupby(".imp")]
        for at in range(len(samples))
    ]
