"""The errors that several stages raise."""

from collections.abc import Iterable

UNCHECKED_ROUTE = (
    "call tables = il.impute(data), fit each table yourself and give the results to il.pool. "
    "Nothing checks that route, so make sure that the draws suit the analysis."
)


def refuse(problems: Iterable[str]) -> None:
    """Report any problems together."""
    if message := "\n".join(problems):
        raise ValueError(message)


def not_built(what: str, advice: str) -> ValueError:
    return ValueError(f"il.fit is not built for {what}. {advice} Or {UNCHECKED_ROUTE}")


def undefined(what: str, rows: int) -> ValueError:
    return ValueError(
        f"{what} is undefined or infinite in {rows} rows, as the log of zero would be. Change the "
        "transform or correct those values, and check that no shift= leaves its domain."
    )
