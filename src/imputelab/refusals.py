"""The errors that several stages raise."""

from collections.abc import Iterable

UNCHECKED_ROUTE = (
    "run `tables = il.impute(data)`, fit each table yourself and give the results to il.pool. "
    "Nothing checks that route, so make sure that the draws suit the analysis, as the book's "
    "recipes do."
)
OTHER_ROWS = (
    "The function given to map must return a table with the same rows. For a subgroup, impute it "
    "alone, as in `il.fit(formula, data[chosen])`, or put its interaction in il.fit's formula. "
    "Draws that lack the interaction pull a subgroup's slopes towards everyone else's."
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
