"""The learned scale: straight pieces between knots, laid on the raw, root or log scale."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from ..arrays import Floats, Ints
from .support import Support


class Cells(NamedTuple):
    """Where values' intervals lie on the scale, in units of the piece that holds each."""

    piece: np.ndarray
    centre: np.ndarray  # for an interval that runs to infinity, its finite edge
    width: np.ndarray
    side: np.ndarray  # -1 or 1 for such an interval, and else 0

    def slots(self, pieces: int) -> Ints:
        """Each cell's place in an array of chains by pieces."""
        return self.piece + pieces * np.arange(len(self.piece))[:, None]

    def totals(self, pieces: int, *amounts: Floats) -> list[np.ndarray]:
        """Each amount summed by chain and piece."""
        if pieces == 1:
            return [amount.sum(axis=1, keepdims=True) for amount in amounts]
        slots, size = self.slots(pieces).ravel(), pieces * len(self.piece)
        return [np.bincount(slots, v.ravel(), size).reshape(-1, pieces) for v in amounts]


def place(cells: Cells, rises: Floats) -> tuple[Floats, Floats]:
    """The centre and width of each cell, given each chain's rise over each piece."""
    rises = rises.astype(cells.centre.dtype)
    if rises.shape[1] == 1:
        return cells.centre * rises, cells.width * rises
    rise = rises.take(slots := cells.slots(rises.shape[1]))
    return (rises.cumsum(axis=1) - rises).take(slots) + cells.centre * rise, cells.width * rise


class Scale:
    def __init__(self, support: Support, values: Floats, power: float, bendy: bool) -> None:
        self.support, self.power = support, power
        distinct, counts = np.unique(values, return_counts=True)
        self.unit, self.tiny = distinct[-1], 1e-9 * (distinct[-1] - distinct[0])
        low, high = (self.base(edge) for edge in support.edges(distinct))
        knots = [
            high[:1] if support.closed[0] else low[:1],
            low[-1:] if support.closed[1] else high[-1:],
        ]
        if bendy:
            rows, middles = len(values), self.base(distinct.clip(support.floor))
            reach = min(-special.ndtri(min(8 / rows, 0.3)), 2.3)
            shares = special.ndtr(np.linspace(-reach, reach, min(rows // 40 + 2, 11)))
            # A heap gets a piece of its own, as does a value beside one or beside a wide gap.
            own = (counts >= max(5, 0.03 * rows)) | support.few
            wide = (np.diff(middles) > (knots[1] - knots[0]) / 4) | own[1:] | own[:-1]
            own |= np.append(wide, False) | np.append(False, wide)
            knots += [low[counts.cumsum().searchsorted(shares * rows)], low[own], high[own]]
        places = np.unique(np.concatenate(knots))
        places = places[np.isfinite(places)]
        self.knots = places[np.append(True, np.diff(places) > 1e-7 * (places[-1] - places[0]))]
        self.lengths = np.diff(self.knots)

    def base(self, values: Floats) -> Floats:
        if self.power == 1:
            return values - self.unit
        return np.where(values < 0, -np.inf, special.boxcox(values / self.unit, self.power))

    def locate(self, values: Floats) -> Cells:
        low, high = (self.base(edge) for edge in self.support.edges(values))
        side = np.isinf(high).astype(np.int8) - np.isinf(low)
        low, high = np.where(side < 0, high, low), np.where(side > 0, low, high)
        # An exact value has a sliver, which is the same on every power's scale.
        stretch = 1 if self.power == 1 else (values / self.unit) ** (self.power - 1) / self.unit
        width = np.where(side, 0, np.maximum(high - low, self.tiny * stretch))
        piece = self.knots[1:-1].searchsorted((low + high) / 2)
        centre, length = (low + high) / 2 - self.knots[piece], self.lengths[piece]
        centre, width = (centre / length).astype(np.float32), (width / length).astype(np.float32)
        return Cells(piece.astype(np.uint8), centre, width, side)

    def inverse(self, rises: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
        """From the learned scale back to values. The chains' scales are laid end to end, so the
        first result is the offset to add to each chain's points."""
        heights, reach = np.hstack([0 * rises[:, :1], rises.cumsum(axis=1)]), 2 * rises.sum() + 100
        knots = self.knots + 0 * heights
        for end, sign in ((0, -1), (-1, 1)):  # the end pieces run on
            heights[:, end] += sign * reach
            knots[:, end] += sign * reach * self.lengths[end] / rises[:, end]
        offsets = 3 * reach * np.arange(len(rises))[:, None]
        points = (heights + offsets).ravel(), knots.ravel()
        return offsets, lambda latent: self.support.nearest(self._raw(np.interp(latent, *points)))

    def _raw(self, base: Floats) -> Floats:
        if self.power == 1:
            return base + self.unit
        return self.unit * (np.exp(base) if self.power == 0 else (root := 1 + base / 3) * root**2)
