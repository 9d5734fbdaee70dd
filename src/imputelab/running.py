"""How long jobs run: on one thread, with a progress bar."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
import scipy.linalg  # noqa: F401  # its threads can be limited only once it is loaded
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

_thread_pools = cache(ThreadpoolController)  # finding the libraries takes milliseconds
LARGE_ARRAY = 30_000_000  # bytes, just under the most that glibc will learn from


def keep_freed_memory() -> None:
    """Once one large array has been freed, glibc keeps the memory of smaller ones for reuse.

    Until then it hands each temporary array back to the system, which takes a third of the time.
    """
    np.empty(LARGE_ARRAY, np.uint8)


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep linear algebra on one thread.

    The matrices are small, so threads mostly wait for each other: on a busy machine, many times
    longer than the work takes. One thread also makes the rounding the same on any number of cores.
    """
    with _thread_pools().limit(limits=1):
        yield


def progress[Item](items: Iterable[Item], total: int, label: str) -> Iterable[Item]:
    """Appears after two seconds and clears itself. TQDM_DISABLE=1 turns it off."""
    # On standard error, a notebook would keep an empty red box where the bar was.
    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr
    return tqdm(items, label, total, leave=False, delay=2, file=stream)
