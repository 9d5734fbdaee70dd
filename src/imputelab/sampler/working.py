"""The working table: every column as it now stands, and the predictors made from them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..arrays import ALL, Floats, Ints, Values, slices


@dataclass(eq=False)
class Block:
    """One form of a column, or one term of the formula, as predictors: one array row for each."""

    label: str
    reads: frozenset[str]
    encode: Callable[[Values], Floats]
    decode: Callable[[Floats], Floats] = np.asarray
    role: str = "main"  # or "spare" for a further form, or "bounded" if it has a domain
    span: slice = field(default_factory=lambda: slice(0))


class Table:
    """Chains run side by side, along the first axis of every array.

    `matrix` has the intercept and then a span of predictors for each block. With `tracked`, its
    cross-products follow every change, so a linear draw takes time for the holes alone.
    """

    def __init__(self, values: Values, blocks: Sequence[Block]) -> None:
        self.values = {name: column[None] for name, column in values.items()}
        self.blocks, self.tracked, self.writes = blocks, False, dict.fromkeys(values, 0)
        (self.chains, self.rows), top = next(iter(self.values.values())).shape, 1
        for block in blocks:
            width = len(block.encode({name: values[name][:1] for name in block.reads}))
            block.span, top = slice(top, top + width), top + width
        self.matrix = np.ones((1, top, self.rows), np.float32)  # single precision halves the memory
        self.everything = np.arange(top)

    def refresh(self) -> None:
        """Bring every block up to date."""
        self.reading = {name: [b for b in self.blocks if name in b.reads] for name in self.values}
        for block in self.blocks:
            numbers = block.encode({name: self.values[name][0] for name in block.reads})
            self.matrix[0, block.span] = np.where(np.isfinite(numbers), numbers, 0)
        self.rarity = self.rows / np.maximum([np.count_nonzero(row) for row in self.matrix[0]], 1)
        self.cross = self._cross(np.arange(self.rows))

    def narrow_to(self, used: Ints) -> None:
        """Until the next refresh, do not keep up the spare forms that no model uses."""
        idle = {block for block in self.blocks if block.role == "spare"} - set(self.owners(used))
        self.reading = {n: [b for b in read if b not in idle] for n, read in self.reading.items()}

    def widen(self, chains: int) -> None:
        if chains > 1:
            self.values = {name: column.repeat(chains, 0) for name, column in self.values.items()}
            self.matrix, self.cross = self.matrix.repeat(chains, 0), self.cross.repeat(chains, 0)
            self.chains = chains

    def _cross(self, rows: Ints) -> Floats:
        parts = (self.matrix.take(rows[part], 2).astype(float) for part in slices(len(rows)))
        return sum((x @ x.mT for x in parts), np.zeros(()))

    def cross_without(self, rows: Ints) -> Floats:
        return self.cross - self._cross(rows)

    def positions(self, blocks: Iterable[Block]) -> Ints:
        return np.concatenate([self.everything[:0], *(self.everything[b.span] for b in blocks)])

    def owners(self, used: Ints) -> list[Block]:
        inside = set(used.tolist())
        return [b for b in self.blocks if inside.intersection(range(b.span.start, b.span.stop))]

    def predictors(self, used: Ints, rows: Ints | slice, chains: slice = ALL) -> np.ndarray:
        if isinstance(rows, slice):
            return self.matrix[chains, used, rows]
        cells = used[:, None] * self.rows + rows
        return self.matrix.reshape(self.chains, -1)[chains].take(cells, 1)

    def encoder(
        self, block: Block, name: str, rows: Ints
    ) -> Callable[[Floats, Ints | slice], Floats]:
        """A block as a function of trial values of one column, in some of these rows' cells."""
        others = {n: self.values[n].take(rows, 1).ravel() for n in block.reads - {name}}
        return lambda trial, which: block.encode(
            {name: trial} | {n: v[which] for n, v in others.items()}
        )

    def accepts(self, name: str, rows: Ints, values: Floats) -> np.ndarray:
        """Which of these values are numbers, and within every block's domain."""
        for block in self.reading[name]:
            if block.role == "bounded":
                numbers = self.encoder(block, name, rows)(values.ravel(), slice(None))
                values = values + 0 * numbers.sum(axis=0).reshape(values.shape)
        return np.isfinite(values)

    def put(self, name: str, rows: Ints, values: Floats) -> None:
        self.values[name][:, rows] = values
        self.writes[name] += 1
        for block in self.reading[name]:
            new = self.encoder(block, name, rows)(values.ravel(), slice(None)).astype(np.float32)
            new = new.reshape(len(new), *values.shape).swapaxes(0, 1)
            if self.tracked:
                old = self.matrix.take(rows, 2).astype(float)
                change = new - old[:, block.span]
                old[:, block.span] += change / 2
                gain = change @ old.mT
                self.cross[:, block.span] += gain
                self.cross[:, :, block.span] += gain.mT
            self.matrix[:, block.span, rows] = new
