"""Multiple imputation with honest intervals.

`api` runs the stages in order: `table`, `sampler`, `imputations`, `analysis` and `pooling`.
`auditing` repeats them on tables like the reader's own, and `course` holds the book's furniture.
Each name is loaded, with its libraries, when first used.
"""

lazy from .api import fit, impute
lazy from .auditing.report import Audit
lazy from .auditing.run import audit
lazy from .datasets import load_antidepressant, load_nhanes, load_r_imputations
lazy from .diagnostics import describe, patterns
lazy from .example import EXAMPLE_SLOPE, example_data, make_holes
lazy from .imputations import Imputations
lazy from .plots import plot_imputed, plot_intervals, plot_patterns, plot_traces
lazy from .pooling import Pooled, pool, pool_estimates
lazy from .simulation import score, simulate

__all__ = [
    "EXAMPLE_SLOPE",
    "Audit",
    "Imputations",
    "Pooled",
    "audit",
    "describe",
    "example_data",
    "fit",
    "impute",
    "load_antidepressant",
    "load_nhanes",
    "load_r_imputations",
    "make_holes",
    "patterns",
    "plot_imputed",
    "plot_intervals",
    "plot_patterns",
    "plot_traces",
    "pool",
    "pool_estimates",
    "score",
    "simulate",
]
