"""What a student answers: a table's code, five numbers and a paragraph."""

import json
import math
from collections.abc import Mapping

NUMBERS = ("holes", "deletion", "estimate", "ci_low", "ci_high")
PLACEHOLDER = "Write here."

type Answers = dict[str, str | float | None]


def _unwrapped(value: object) -> object:
    """R's jsonlite puts a list around each value, and around the row of a data frame."""
    while isinstance(value, list) and len(value) == 1:
        value = value[0]
    return value


def number(value: object) -> float:
    """NaN, which earns no mark, for whatever is not one finite number."""
    value = _unwrapped(value)
    if isinstance(value, list | dict):
        return math.nan
    try:
        result = float(str(value))
    except ValueError:
        return math.nan
    return result if math.isfinite(result) else math.nan


def encodable(text: str) -> str:
    """JSON and the names of files can hold half a character, which no table will store."""
    return text.encode(errors="replace").decode()


def _text(value: object) -> str:
    """Text, or R's vector of lines, as one string."""
    value = _unwrapped(value)
    lines = value if isinstance(value, list) else [value]
    return encodable("\n".join(line for line in lines if isinstance(line, str))).strip()


def blanks(answers: Mapping[str, object]) -> list[str]:
    return [name for name in NUMBERS if math.isnan(number(answers.get(name)))]


def tidy(given: Mapping[str, object]) -> Answers:
    """The fields that are marked, each as one plain value. A missing number is None."""
    missing = blanks(given)
    return {
        "trial": _text(given.get("trial")),
        **{name: None if name in missing else number(given[name]) for name in NUMBERS},
        "paragraph": _text(given.get("paragraph")).removeprefix(PLACEHOLDER).strip(),
    }


def parse(content: bytes) -> Answers:
    """The answers in a file. Anything else raises a ValueError that says what it is."""
    try:
        given = _unwrapped(json.loads(content))
    except UnicodeDecodeError:
        raise ValueError("It is not text in UTF-8.") from None
    except RecursionError:
        raise ValueError("It is nested too deeply.") from None
    except ValueError as error:
        raise ValueError(f"It is not JSON ({error}).") from None
    if not isinstance(given, dict) or not _text(given.get("trial")):
        raise ValueError("It is not a file of answers: it names no trial.")
    return tidy(given)
