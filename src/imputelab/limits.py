"""The largest jobs accepted. Each is checked before its memory is taken."""

from numbers import Integral

LIMITS = frozendict(
    {
        "levels in one column": 250,
        "columns in the design": 2_000,
        "imputations": 10_000,
        "iterations": 10_000,
        "rows times imputations": 100_000_000,
        "numbers held in memory": 100_000_000,
    }
)


def enforce(limit: str, size: int, subject: str, way_out: str) -> None:
    """Refuse a job that is past the named limit."""
    if size > LIMITS[limit]:
        raise ValueError(
            f"{subject} is past the limit on {limit}: {size:,} against {LIMITS[limit]:,}. {way_out}"
        )


def check_count(name: str, count: object) -> None:
    if not isinstance(count, Integral) or isinstance(count, bool) or count < 1:
        raise ValueError(f"{name} must be a whole number, at least 1, not {count!r}.")


def check_job(rows: int, columns: int, m: int, iterations: int | None) -> None:
    check_count("m", m)
    enforce("imputations", m, "m", "Lower it.")
    if iterations is not None:
        check_count("iterations", iterations)
        enforce("iterations", iterations, "iterations", "Lower it.")
    enforce("rows times imputations", rows * m, "The job", "Lower m, or sample rows.")
    enforce("numbers held in memory", rows * columns, "data", "Use fewer columns.")


def check_design(rows: int, width: int, draws: int) -> None:
    fewer = "Keep the columns that bear on the analysis, and group levels."
    enforce("columns in the design", width, "data", fewer)
    enforce("numbers held in memory", rows * width + draws, "data", f"{fewer} Lower m.")
