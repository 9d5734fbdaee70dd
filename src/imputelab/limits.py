"""The largest jobs accepted. Each is checked before its memory is taken."""

LIMITS = {
    "levels in one column": 250,
    "columns in the design": 1_000,
    "coefficients in one column's model": 5_000,
    "imputations": 10_000,
    "iterations": 10_000,
    "rows times imputations": 100_000_000,
    "numbers held in memory": 500_000_000,
}


def enforce(limit: str, size: int, subject: str, way_out: str) -> None:
    """Refuse a job that is past the named limit."""
    if size > LIMITS[limit]:
        raise ValueError(
            f"{subject} is past the limit on {limit}: {size:,} against {LIMITS[limit]:,}. {way_out}"
        )
