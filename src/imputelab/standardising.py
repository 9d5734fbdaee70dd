"""A design matrix as uncorrelated columns, which shows the ones that add nothing."""

import numpy as np

from .arrays import Floats, Ints, slices

NOTHING_NEW = 1e-12  # the share of a column's size that rounding alone leaves unexplained


def standardising_map(design: Floats) -> tuple[Floats, Ints]:
    """A matrix that turns `design` into uncorrelated columns of unit size, and the columns kept.

    A column that is a combination of earlier ones is not kept.
    """
    triangle = design[:0]
    for part in slices(len(design)):
        triangle = np.linalg.qr(np.vstack([triangle, design[part]]), mode="r")
    sizes = np.linalg.norm(triangle, axis=0)
    kept = np.arange(design.shape[1])
    while True:
        root = np.linalg.qr(triangle[:, kept], mode="r")
        is_new = np.zeros(len(kept), bool)
        is_new[: len(root)] = np.abs(root.diagonal()) > NOTHING_NEW * sizes[kept[: len(root)]]
        if is_new.all():
            break
        kept = np.delete(kept, is_new.argmin())
    mapping = np.zeros((design.shape[1], len(kept)))
    mapping[kept] = np.linalg.inv(root) * len(design) ** 0.5
    return mapping, kept
