"""A progress bar that shows only on long runs."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Iterable[Item], total: int, label: str) -> Iterable[Item]:
    """Appears after two seconds and clears itself. TQDM_DISABLE=1 turns it off."""
    return tqdm(items, label, total, leave=False, delay=2)
