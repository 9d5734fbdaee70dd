"""Signs that a table does not hold what its owner thinks: misread text, codes for holes."""

import re
from collections.abc import Collection, Hashable, Iterable
from difflib import get_close_matches
from unicodedata import normalize

import numpy as np

from .arrays import Floats, Ints

PLAIN_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
WRITTEN_NUMBER = re.compile(
    r"[<>≤≥]?=?\s*[-+−(]?[$€£]?\s*(\d{1,3}([.,'’\s]\d{2,3})*[.,'’\s]\d{3}|\d*)[.,]?\d*"
    r"(?<=[\d.])([eE][-+]?\d+)?\s*[%$€£)]?"
)
WRITTEN_DATE = re.compile(r"(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.](\d{4}|\d\d))([ T].*)?")
PLACEHOLDERS = {"", "?", ".", "--", "n/a", "n.a.", "#n/a", "nan", "null"}
NON_ANSWERS = {"-", "na", "missing", "unknown", "refused", "don't know", "dont know", "no answer"}
ROUND_CODES = [sign * int(d * k) for sign in (1, -1) for d in "789" for k in range(1, 10)]
NUMERIC_CODES = [*ROUND_CODES, -1, 97, 98, 997, 998, 9997, 9998, 99.9, 999.9, -99.9, -99.99, -999.9]


def listed(items: Iterable[object], most: int = 6) -> str:
    """Quote the first few items for a message."""
    quoted = [repr(item) for item in items]
    return ", ".join(quoted[:most]) + (", ..." if len(quoted) > most else "")


def _tidy(text: str) -> str:
    return normalize("NFKC", text).strip().casefold()


def refuse_numbers_as_text(name: str, levels: list[str], counts: Ints) -> None:
    """Refuse a text column that is mostly numbers, by its cells or by its distinct values."""
    numeric = np.array([bool(WRITTEN_NUMBER.fullmatch(v.strip())) and v != "." for v in levels])
    if max(numeric.mean(), counts[numeric].sum() / counts.sum()) > 0.5:
        offending = [v for v in levels if not PLAIN_NUMBER.fullmatch(v)] or levels
        raise ValueError(
            f"Column {name!r} is text but mostly numbers, because of values such as "
            f"{listed(offending)}. Read the file with decimal=, thousands= or na_values=, or "
            "convert it with pd.to_numeric. If these are labels, use .astype('category')."
        )


def refuse_untidy_levels(name: str, levels: list[str], declared: bool) -> None:
    """Refuse levels that stand for a hole, or that are one level typed two ways."""
    spellings: dict[str, str] = {}
    for level in levels:
        tidy = _tidy(level)
        if tidy == "" or (tidy in PLACEHOLDERS and not declared):
            raise ValueError(
                f"Column {name!r} has the level {level!r}, a blank or a sign for one. Make it a "
                "hole with na_values= when reading the file, or give it a real name."
            )
        if spellings.setdefault(tidy.rstrip("."), level) != level:
            raise ValueError(
                f"Column {name!r} has the levels {spellings[tidy]!r} and {level!r}, which differ "
                "only in case, spaces or how they were typed. Merge them, for example with "
                ".str.strip().str.lower(), or rename one."
            )


def suspicious_numbers(observed: Floats) -> list[float]:
    """Customary codes for a hole, such as -999, that lie far from the other values."""
    is_code = np.isin(observed, NUMERIC_CODES)
    if is_code.all():
        return []
    low, high = observed[~is_code].min(), observed[~is_code].max()
    margin = max((high - low) / 2, 2)
    return [
        float(code)
        for code in np.unique(observed[is_code])
        if code > high + margin or code < low - margin or code < 0 <= low
    ]


def suspicious_levels(levels: Iterable[Hashable]) -> list[Hashable]:
    """Levels that read like a refusal to answer."""
    return [v for v in levels if _tidy(str(v)) in NON_ANSWERS]


def no_such_column(name: str, names: Collection[str], where: str) -> ValueError:
    """The error for an unknown column, with the likeliest cause."""
    tidied = {_tidy(known): known for known in names}
    untitled = sum(known.startswith("Unnamed: ") for known in names) >= len(names) / 2
    if len(names) <= 2 and any(re.search(r"[;\t|,]", known) for known in names):
        hint = "The file seems to use another separator: read it with sep=."
    elif not untitled and (close := get_close_matches(_tidy(name), tidied, n=1, cutoff=0.6)):
        hint = f"Did you mean {tidied[close[0]]!r}?"
    else:
        hint = "If the names are not on the file's first line, read it with skiprows=."
    return ValueError(
        f"{where} names {name!r}, which is not a column. "
        f"The columns are {listed(names, 20)}. {hint}"
    )
