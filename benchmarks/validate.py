"""The full coverage study. Fails if a design is outside 92% to 98%, or Table 3.1 is missed."""

import sys

import table_3_1
from designs import HELD_OUT, STANDARD

import imputelab as il

SAMPLES = 1000
failures = []

runs = il.simulate(table_3_1.experiment, 10_000, seed=1)
print("| Method | Coverage | Published | Width | Published |\n|---|---|---|---|---|")
for method, row in il.score(runs, table_3_1.SLOPE).iterrows():
    coverage, width = table_3_1.PUBLISHED[method]
    print(f"| {method} | {row.coverage:.3f} | {coverage} | {row.width:.3f} | {width} |")
    own = runs[runs["method"] == method]
    width_error = (own["ci_high"] - own["ci_low"]).sem()
    # Three standard errors of a difference between two studies, plus the table's rounding.
    for gap, error in [
        (row.coverage - coverage, row.coverage_mc),
        (row.width - width, width_error),
    ]:
        if abs(gap) > 3 * 2**0.5 * error + 0.0005:
            failures.append(method)

print("\n| Design | Formula | Truth | Bias | Coverage |\n|---|---|---|---|---|")
for name, design in (STANDARD | HELD_OUT).items():
    row = il.score(il.simulate(design.experiment, SAMPLES, seed=1), design.truth).iloc[0]
    cells = f"`{design.formula}` | {design.truth} | {row.bias:z.3f} | {row.coverage:.1%}"
    print(f"| {name} | {cells} |", flush=True)
    if not 0.92 <= row.coverage <= 0.98:
        failures.append(name)

sys.exit(f"Outside their bounds: {failures}" if failures else 0)
