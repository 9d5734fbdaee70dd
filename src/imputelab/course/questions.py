"""What an exercise asks, and the verdict on an answer to it."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np


class Mistake(Exception):
    """Raised on reading an answer that is wrong whatever its numbers are. Its text is the reply."""


@dataclass(frozen=True)
class Choice:
    """A multiple-choice question. `options` maps each option to its explanation."""

    prompt: str
    right: str
    options: dict[str, str]


@dataclass(frozen=True)
class Value:
    """A number or an array, typed into the book or computed in a notebook.

    Any answer may be a function that computes it, so that slow ones run only when asked for.

    Attributes
    ----------
    wrong, also : dict
        Each maps a reply to the answer that earns it: a likely mistake, or another right answer.
    hint : str
        The next step, for an answer that nobody foresaw.
    share : bool
        Whether the answer lies between 0 and 1, so that a larger number must be a percentage.
    read : callable, optional
        Takes the numbers out of what the student hands in, or raises `Mistake`.
    """

    prompt: str
    right: Any
    wrong: dict[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    hint: str
    also: dict[str, Any] = field(default_factory=dict)
    tolerance: float = 0.006
    share: bool = False
    read: Callable[[Any], Any] | None = None

    def answers(self) -> list[tuple[str, np.ndarray]]:
        """Each foreseen answer with its reply, the right one first."""
        replies = {"Correct.": self.right}
        replies |= {f"Correct. {remark}": value for remark, value in self.also.items()}
        replies |= {f"Not yet. {why}": value for why, value in self.wrong.items()}
        return [
            (reply, np.asarray(v() if callable(v) else v, float)) for reply, v in replies.items()
        ]

    def verdict(self, answer: Any) -> str:
        parts = answer if isinstance(answer, list | tuple) else [answer]
        if answer is None or any(part is ... for part in parts):
            return "Not attempted."
        try:
            given = _numbers(self.read(answer) if self.read else answer)
        except Mistake as mistake:
            return f"Not yet. {mistake}"
        percent = self.share and bool(np.all(given > 1))
        if percent:
            given = given / 100
        foreseen = self.answers()
        for reply, value in foreseen:
            if given.shape == value.shape and self._close(given, value).all():
                return reply
        right = foreseen[0][1]
        if given.shape != right.shape:
            return f"Not yet. Give {_size(right)}, not {_size(given)}. {self.hint}"
        at = int(np.argmin(self._close(given, right).ravel()))
        mine, true = given.flat[at], right.flat[at]
        shown = f"{100 * mine:.4g}%" if percent else f"{mine:.4g}"
        if np.isnan(mine):
            fault = "there is a hole" if right.ndim else "That is NaN: a hole has reached the sum"
        elif np.isnan(true):
            fault = f"{shown} should be a hole"
        else:
            fault = f"{shown} is too {'high' if mine > true else 'low'}"
        where = f"At position {at}, " if right.ndim else ""
        return f"Not yet. {where}{fault}. {self.hint}"

    def _close(self, given: np.ndarray, value: np.ndarray) -> np.ndarray:
        return np.isclose(given, value, rtol=0, atol=self.tolerance, equal_nan=True)


def _numbers(answer: Any) -> np.ndarray:
    try:
        return np.asarray(answer, float).squeeze()
    except TypeError, ValueError:
        kind = type(answer).__name__
        raise Mistake(f"The answer should hold only numbers; this is a {kind}.") from None


def _size(array: np.ndarray) -> str:
    return "one number" if array.ndim == 0 else " by ".join(map(str, array.shape)) + " numbers"


type Question = Choice | Value
