"""The coverage studies. The command fails if a law, or the floor under a design, is broken."""

import argparse
import sys
import warnings
from functools import partial

import laws
import pandas as pd
import real_score
import recipes
import results
import rival
import table_3_1
from designs import STANDARD
from further_designs import FURTHER
from hard_designs import HARD
from real_tables import TABLES

import imputelab as il

FLOOR = 0.90  # for each design or recipe
AVERAGE_FLOOR = 0.94
DOUBTFUL = 0.92  # a design that seems to cover less is run on three times the samples
MARGIN = 2  # a law is broken if its ratio is this many Monte Carlo errors too high


def quietly(experiment, rng):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return experiment(rng)


def check_laws(samples):
    rows = []
    for law, cases, most in [
        (1, laws.LAW_1, laws.AGAINST_DELETION),
        (2, laws.LAW_2, laws.AGAINST_NORMAL),
    ]:
        for case in cases:
            try:
                ratio, error = laws.error_ratio(case, samples // 4)
            except ValueError as refusal:  # it fails the command, but the other studies still run
                yield f"law {law}: {case}: {refusal}"
                continue
            rows.append((law, str(case), samples // 4, ratio, error))
            if ratio - MARGIN * error > most:
                yield f"law {law}: {case}"
    results.save("laws", pd.DataFrame(rows, columns=["law", "table", "samples", "ratio", "error"]))


def score_real_tables(samples):
    """Its goals are published, and fail nothing. A refused run does."""
    methods = [method for method in real_score.METHODS if rival.INSTALLED or method != "mice"]
    runs = real_score.run(TABLES, methods, real_score.sample_counts(samples))
    results.save("real", real_score.summary(runs))
    if runs[runs["method"].isin(["default", "no formula"])]["miss"].isna().any():
        yield "a real table was refused"


def check_designs(samples):
    rows = []
    for name, design in (STANDARD | HARD | FURTHER).items():
        (target,) = design.targets
        experiment = partial(quietly, design.ours)
        runs = il.simulate(experiment, samples, seed=1)
        if il.score(runs, target.truth)["coverage"].item() < DOUBTFUL:
            runs = pd.concat([runs, il.simulate(experiment, 2 * samples, seed=2)])
        score = il.score(runs, target.truth).iloc[0]
        rows.append((name, target.formula, target.truth, score.bias, len(runs), score.coverage))
        print(*rows[-1], flush=True)
        if score.coverage < FLOOR:
            yield name
    headings = ["design", "analysis", "truth", "bias", "samples", "coverage"]
    table = pd.DataFrame(rows, columns=headings)
    results.save("designs", table)
    if table["coverage"].mean() < AVERAGE_FLOOR:
        yield "the designs' average"


def check_recipes(samples):
    table = recipes.study(samples)
    results.save("recipes", table)
    yield from table[table["coverage"] < FLOOR]["recipe"]


def check_published(samples):
    """Repeat van Buuren's Table 3.1."""
    runs = il.simulate(table_3_1.experiment, 25 * samples, seed=1)
    rows = []
    for method, row in il.score(runs, table_3_1.SLOPE).iterrows():
        coverage, width = table_3_1.PUBLISHED[method]
        rows.append((method, 25 * samples, row.coverage, coverage, row.width, width))
        own = runs[runs["method"] == method]
        width_error = (own["ci_high"] - own["ci_low"]).sem()
        gaps = [(row.coverage - coverage, row.coverage_mc), (row.width - width, width_error)]
        # Three standard errors of a difference between two studies, plus the table's rounding.
        if any(abs(gap) > 3 * 2**0.5 * error + 0.0005 for gap, error in gaps):
            yield method
    headings = ["method", "samples", "coverage", "published_coverage", "width", "published_width"]
    results.save("published", pd.DataFrame(rows, columns=headings))


PARTS = frozendict(
    laws=check_laws,
    real=score_real_tables,
    designs=check_designs,
    recipes=check_recipes,
    published=check_published,
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=400)
    parser.add_argument("--only", choices=list(PARTS), action="append")
    asked = parser.parse_args()
    failed = [*PARTS[part](asked.samples) for part in asked.only or PARTS]
    sys.exit(f"Outside their bounds: {failed}" if failed else 0)
