"""The plumbing of the page "Your own data", and its paragraph for a paper."""

import csv
import platform
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from importlib.metadata import version

import pandas as pd

from ..pooling import Pooled


@contextmanager
def explaining_the_file() -> Iterator[None]:
    """Turn pandas' complaints about a file into advice on the options that read it."""
    try:
        # pandas only warns when it cuts a long row short.
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            yield
    except (csv.Error, pd.errors.ParserError, pd.errors.ParserWarning) as error:
        raise ValueError(
            f"The rows cannot be split into columns: {error}\nCheck sep=, decimal= and skiprows=. "
            "If a cell holds a lone quotation mark, remove it or set quoting=3."
        ) from None
    except UnicodeError:
        raise ValueError(
            'The file is not text in this encoding. Try encoding="cp1252", or "utf-16". For '
            "Excel, Stata or SPSS, use that format's line."
        ) from None


@contextmanager
def going_on() -> Iterator[None]:
    """For a step that the later ones do not need: if it is refused, say why and go on."""
    try:
        # The doubts about the data have been printed already.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            yield
    except ValueError as refusal:
        print(f"This step was skipped. {refusal}")


@dataclass(frozen=True)
class Paragraph:
    """Text that a notebook wraps, and never reads as markup or maths."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f'<blockquote class="mathjax_ignore">{escape(self.text)}</blockquote>'


def methods_paragraph(result: Pooled, sensitivity: str = "") -> Paragraph:
    """What was done to get this result of `il.fit`. `sensitivity` is a sentence on any shift."""
    data = result.imputations.data.rename(columns=str)
    is_hole = data[result.columns].isna()
    analysis = result.notes[0].removesuffix(".")
    libraries = [f"{name} {version(name)}" for name in ("imputelab", "statsmodels", "pandas")]
    software = f"We used Python {platform.python_version()}, with {_and(libraries)}."
    if not is_hole.any(axis=None):
        return Paragraph(f"The analysis was {analysis}, and none lacked a value. {software}")

    counts = is_hole.sum().sort_values(ascending=False, kind="stable")
    lacking = [f"{name} in {_share(count, len(data))}" for name, count in counts.items() if count]
    sentences = [
        f"Of {len(data):,} rows, {_share(is_hole.any(axis=1).sum(), len(data))} lacked a variable "
        f"of the analysis: {_and(lacking)}.",
        "We assumed that values were missing at random, given the variables named here, and made "
        f"{result.m} completed tables by multiple imputation.",
        *_models(result),
        f"The analysis was {analysis}, fitted to each table and pooled by Rubin's rules with "
        "Barnard and Rubin's degrees of freedom.",
        sensitivity,
        software,
    ]
    return Paragraph(" ".join(filter(None, sentences)))


def _models(result: Pooled) -> Iterator[str]:
    """A sentence for each imputed column of the analysis, and one for those that only helped."""
    checks = result.imputations.diagnostics()
    models = checks["model"]
    analysed = [name for name in checks.index if name in result.columns]
    for name in analysed:
        predictors = checks.loc[name, "predictors"] or "no other variable"
        yield f"The model for {name} ({models[name]}) used {predictors}."
    if others := [f"{name} ({models[name]})" for name in checks.index if name not in analysed]:
        yield f"Outside the analysis, we also imputed {_and(others)}."


def _share(count: int, rows: int) -> str:
    return f"{count:,} ({count / rows:.1%})"


def _and(items: Sequence[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last
