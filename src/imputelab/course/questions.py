"""What an exercise asks, and the verdict on an answer to it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Choice:
    """A multiple-choice question. `options` maps each option to its explanation."""

    prompt: str
    right: str
    options: dict[str, str]


@dataclass(frozen=True)
class Value:
    """A number or an array, typed into the book or computed in a notebook.

    `wrong` maps an explanation to the mistaken answer that earns it. Any answer may be a function
    that computes it, so that slow ones run only when asked for.
    """

    prompt: str
    right: Any
    wrong: dict[str, Any] = field(default_factory=dict)
    tolerance: float = 0.006
    hint: str = "Go over the steps again."

    def answers(self) -> list[tuple[str, np.ndarray]]:
        """Each foreseen answer with its reply, the right one first."""
        replies = {"Correct.": self.right} | {f"Not yet. {why}": v for why, v in self.wrong.items()}
        return [(reply, np.asarray(_resolve(v), float)) for reply, v in replies.items()]

    def verdict(self, answer: Any) -> str:
        if answer is None or answer is ...:
            return "Not attempted."
        try:
            given = np.asarray(answer, float).squeeze()
        except (TypeError, ValueError):
            return (
                f"Not yet. The answer should hold only numbers; this is a {type(answer).__name__}."
            )
        foreseen = self.answers()
        for reply, value in foreseen:
            if given.shape == value.shape and self._close(given, value).all():
                return reply
        right = foreseen[0][1]
        if given.shape != right.shape:
            return f"Not yet. Give {_size(right)}, not {_size(given)}. {self.hint}"
        at = int(np.argmin(self._close(given, right).ravel()))
        mine, true = given.flat[at], right.flat[at]
        fault = "too high" if mine > true else "too low" if mine < true else "wrong"
        where = f"At position {at}, " if right.ndim else ""
        return f"Not yet. {where}{mine:.4g} is {fault}. {self.hint}"

    def _close(self, given: np.ndarray, value: np.ndarray) -> np.ndarray:
        return np.isclose(given, value, rtol=0, atol=self.tolerance, equal_nan=True)


def _resolve(value: Any | Callable[[], Any]) -> Any:
    return value() if callable(value) else value


def _size(array: np.ndarray) -> str:
    return "one number" if array.ndim == 0 else " by ".join(map(str, array.shape)) + " numbers"


Question = Choice | Value
