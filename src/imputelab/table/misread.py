"""Signs that a file was misread or mistyped. Each check returns what it found, or nothing.

In advice, `code` is how the reader writes the column, such as data['age'].
"""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from numbers import Real
from unicodedata import normalize

import numpy as np

from ..arrays import Ints

PLAIN_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
WRITTEN_NUMBER = re.compile(
    r"[<>≤≥]?=?\s*[-+−(]?[$€£]?\s*(\d{1,3}([.,'’\s]\d{2,3})*[.,'’\s]\d{3}|\d*)[.,]?\d*"
    r"(?<=[\d.])([eE][-+]?\d+)?\s*[%$€£)]?"
)
# A comma that cannot be marking thousands, as in 1,5 or 0,125 or 1.250,000.
DECIMAL_COMMA = re.compile(r",(\d\d?|\d{4,})\D*$|^\D*(0|\d{4,}),|\.\d*,")
MONTH = r"(jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
DAY = r"\d\d?(st|nd|rd|th|\.)?"
WRITTEN_DATE = re.compile(
    r"(?i)([a-z]+, )?(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?"
    rf"|({DAY}[- /]?{MONTH}|{MONTH} {DAY}),?[- /]?\d\d(\d\d)?)([ T].*)?"
)
PLACEHOLDERS = frozenset(["", "?", ".", "--", "n/a", "n.a.", "#n/a", "nan", "null"])
BOUNDS = ("<", ">", "≤", "≥")
SEPARATORS = ",;\t|"
FROM_FILE = 0.7  # the least share of a table's columns that were not added after reading it
MOST_READ = 2_000  # levels that are enough to tell what a column holds
MOST_WORDS = 20  # that advice will list
SIMILAR = 0.65  # enough for one name to be a slip for another


def listed(items: Iterable[object], most: int = 6) -> str:
    """Quote the first few items for a message."""
    quoted = [repr(item) for item in items]
    return ", ".join(quoted[:most]) + (", ..." if len(quoted) > most else "")


def tidy(text: str) -> str:
    return normalize("NFKC", text).strip().casefold().rstrip(".")


def _is_number(text: str) -> bool:
    return bool(WRITTEN_NUMBER.fullmatch(text.strip())) and any(map(str.isdigit, text))


def are_dates(levels: list[str]) -> bool:
    first = levels[:MOST_READ]
    return 2 * sum(bool(WRITTEN_DATE.fullmatch(level)) for level in first) >= len(first)


def numbers_as_text(levels: list[str], counts: Ints, code: str) -> str:
    """For a text column that is mostly numbers, by its cells or by its distinct values."""
    is_number = np.array([_is_number(level) for level in levels[:MOST_READ]])
    share = max(is_number.mean(), np.average(is_number, weights=counts[:MOST_READ]))
    if share <= 0.5 or all(level.startswith(BOUNDS) for level in levels):  # bands: <40, >=40
        return ""
    odd = [level for level in levels if not PLAIN_NUMBER.fullmatch(level)]
    return (
        f"is text but mostly numbers, because of values such as {listed(odd or levels, 4)}. "
        f"{_conversion(odd, code)}. If they are labels, run `{code} = {code}.astype('category')`"
    )


def _conversion(odd: list[str], code: str) -> str:
    """One line that turns these values into numbers, and what it takes them to mean."""
    numbers = [text for text in odd if _is_number(text)]
    words = [text for text in odd if not _is_number(text)]
    if len(words) > MOST_WORDS:
        return "Correct those that are not numbers"
    marks = set("".join(numbers))
    has_decimal_commas = any(map(DECIMAL_COMMA.search, numbers))
    steps = [f"{code}.astype('str')"]
    meanings = []
    if words:
        steps.append(f".replace({words}, None)")
        meanings.append(f"{listed(words, 4)} as a hole")
    if any(mark.isdigit() and not mark.isascii() for mark in marks):
        steps.append(".str.normalize('NFKC')")  # full-width digits
    if marks & set("(−"):
        steps.append(".str.replace('[(−]', '-', regex=True)")
    if numbers:
        point = "," if has_decimal_commas else "."
        steps.append(f".str.replace('[^-+0-9eE{point}]', '', regex=True)")
    if has_decimal_commas:
        steps.append(".str.replace(',', '.')")
        meanings.append("a comma as the decimal point (decimal= in pd.read_csv)")
    elif "," in marks:
        meanings.append("a comma as marking thousands (thousands= in pd.read_csv)")
    if bounded := [text for text in numbers if text.startswith(BOUNDS)]:
        meanings.append(f"{bounded[0]!r} as its bound")
    purpose = f"To read {' and '.join(meanings)}" if meanings else "To convert it"
    return f"{purpose}, run `{code} = {''.join(steps)}.astype(float)`"


def untidy_levels(levels: list[str], declared: bool, code: str) -> str:
    """For levels that stand for a hole, or that are one level typed two ways."""
    meaningless = {""} if declared else PLACEHOLDERS
    if blanks := [level for level in levels if level.strip().lower() in meaningless]:
        return (
            f"has {listed(blanks)}, a blank, as a level. Give it a name or, if it marks a hole, "
            f"run `{code} = {code}.mask({code}.isin({blanks}))`"
        )
    first_spellings: dict[str, str] = {}
    merged = {level: first_spellings.setdefault(tidy(level), level) for level in levels}
    merged = {level: first for level, first in merged.items() if level != first}
    if declared or not merged:
        return ""
    level, first = next(iter(merged.items()))
    return (
        f"has the levels {first!r} and {level!r}, which differ only in how they were typed. To "
        f"merge them, run `{code} = {code}.astype('str').replace({merged})`. To keep them apart, "
        f"run `{code} = {code}.astype('category')`"
    )


def partly_labelled(levels: list[object], few: int) -> str:
    """For a measurement from Stata or SPSS, which one labelled value turns into a category."""
    labels = [level for level in levels if isinstance(level, str)]
    if not labels or sum(isinstance(level, Real) for level in levels) <= few:
        return ""
    return (
        f"holds numbers, but the file gives some a label, such as {labels[0]!r}. Read it with "
        "`convert_categoricals=False`, and write numbered groups as C(group)"
    )


def initials(levels: list[object]) -> dict[str, str]:
    """Levels such as Y and N beside the words that they stand for. Not blood groups A and AB."""
    texts = [level for level in levels if isinstance(level, str)]
    letters = [text for text in texts if len(text) == 1 and text.isalpha()]
    words = [text for text in texts if len(text) > 1 and text.isalpha()]
    found = {}
    for letter in letters:
        match [word for word in words if word[0].casefold() == letter.casefold()]:
            case [word] if len(set(word)) > 1:  # I and II are numerals
                found[letter] = word
    return found if 2 * len(found) > len(letters) else {}


def swallowed_rows(cell: str, columns: int) -> int:
    """How many lines of a file a cell holds, if it has nearly a row's separators for each."""
    lines = cell.count("\n")
    separators = max(map(cell.count, SEPARATORS))
    return lines if separators >= lines * max(FROM_FILE * (columns - 1), 2) else 0


def no_such_column(name: str, names: Collection[str], where: str) -> ValueError:
    """The error for an unknown column, with the likeliest cause."""
    tidied = {tidy(known): known for known in names}
    hint = "If the names are not on the file's first line, read it with skiprows=."
    if len(names) <= 2 and set("".join(names)) & set(SEPARATORS):
        hint = f"If the file uses another separator, read it with sep=. {hint}"
    elif close := get_close_matches(tidy(name), tidied, n=1, cutoff=SIMILAR):
        hint = f"Did you mean {tidied[close[0]]!r}?"
    elif any(WRITTEN_NUMBER.fullmatch(known) for known in names):
        hint = "If the file has no line of names, read it with names=[...]."
    problem = f"{where} names {name!r}, which is not a column"
    return ValueError(f"{problem}. The columns are {listed(names, 20)}. {hint}")
