"""Values that may be holes in disguise, such as -999 or "Refused"."""

import numpy as np

from ..arrays import Floats, Ints
from .columns import FEW, Column
from .misread import PLAIN_NUMBER, tidy

NON_ANSWERS = frozenset(
    ["-", "na", "missing", "unknown", "refused", "don't know", "dont know", "no answer"]
)
REPEATED_DIGITS = tuple(int(digit * times) for digit in "789" for times in range(1, 10))
JUST_UNDER_ROUND = (9.99, 96, 97, 98, 99.9, 99.99, 996, 997, 998, 999.9, 9997, 9998)
LARGE = REPEATED_DIGITS + JUST_UNDER_ROUND
CUSTOMARY = (*LARGE, *(-code for code in LARGE), *range(-6, 0))

MOST_CODES = 3  # at one end of a column: refused, does not know, not asked
SEVERAL = 3  # rows
# How far "far" is, in widths of the rest of the column. Doses and bands are spaced unevenly.
FAR = 1.5
FAR_AMONG_FEW = 10
GAP = 2  # the widest that ratings and small counts leave by themselves
GAP_IN_TAIL = 4  # and that they leave among rare values
THIN_TAIL = 0.01  # the share of the rows under which a value is rare
UNUSUAL_STEP = 5  # times the widest of the last few steps between values
WIDEST_SCALE = 6  # a rating runs from -6 to 6 at most
FAR_ABOVE_ZERO = 0.4  # the first percentile, as a share of the median


def codes(column: Column) -> list[object]:
    if column.problem:
        return []
    if column.levels is not None and column.levels.dtype.kind not in "iuf":
        return _among_labels(list(column.levels))
    values, counts = column.distinct
    values = column.decode(values).to_numpy(float)
    found = _far_and_repeated(values, counts) | _customary(values, counts)
    found[0] |= _is_lone_zero(values, counts)
    return [int(value) if value % 1 == 0 else value for value in values[found].tolist()]


def _among_labels(levels: list[object]) -> list[object]:
    """Words for "no answer", and numbers among labels that are otherwise words."""
    texts = [tidy(str(level)) for level in levels]
    numbers = {text for text in texts if PLAIN_NUMBER.fullmatch(text)}
    words = {text for text in texts if not any(map(str.isdigit, text))}
    stray = {text for text in numbers if float(text) < 0 or float(text) in LARGE}
    if stray != numbers or len(numbers) + len(words) < len(set(texts)):
        stray = {text for text in numbers if float(text) < -WIDEST_SCALE}
    return [level for level, text in zip(levels, texts) if text in NON_ANSWERS | stray]


def _far_and_repeated(values: Floats, counts: Ints) -> np.ndarray:
    """Any value that repeats far outside the rest. Zero is often real, and has its own sign."""
    above = _beyond_a_gap(values, counts)
    below = _beyond_a_gap(-values[::-1], counts[::-1])[::-1]
    if len(values) > FEW and values[0] < 0 <= values[1] and counts[0] >= SEVERAL:
        below[0] |= values[0] % 1 == 0  # the only negative value
    is_typed = np.isclose(values, values.round(2), rtol=1e-7, atol=0)  # not worked out
    return (above | below) & is_typed & (counts > 1) & (values != 0)


def _beyond_a_gap(values: Floats, counts: Ints) -> np.ndarray:
    """The last few values, if a minority of rows hold them and a wide gap comes before them."""
    for start in range(max(len(values) - MOST_CODES, 2), len(values)):
        rest = values[:start]
        width = 2 * (rest[-1] - np.median(rest))  # which a code at the other end cannot stretch
        far = FAR if len(rest) > FEW else FAR_AMONG_FEW
        if values[start] - rest[-1] > far * width and 2 * counts[start:].sum() < counts.sum():
            return values >= values[start]
    return np.zeros(len(values), bool)


def _customary(values: Floats, counts: Ints) -> np.ndarray:
    """Codes such as 9, 98 or -1, which may lie just outside the real values, or occur once."""
    is_real = ~np.isin(values, CUSTOMARY)
    if not is_real.any():
        return np.zeros(len(values), bool)
    real = values[is_real]
    has_thin_tail = counts[is_real][-1] < THIN_TAIL * counts.sum()
    wide = max(np.ptp(real) / 2, GAP_IN_TAIL if has_thin_tail else GAP)
    unusual = UNUSUAL_STEP * np.diff(real[-6:]).max(initial=1)

    # High codes lie beyond a wide gap or, if several rows share them, beyond an unusual one.
    needed = np.where(counts >= SEVERAL, min(wide, unusual), wide)
    needed[counts == 1] = max(wide, GAP_IN_TAIL)
    after_gap = np.diff(values, prepend=values[0]) > needed
    high = np.cumsum(after_gap & (values > max(real[-1], 0))) > 0
    high &= len(real) > 1 or counts[-1] >= SEVERAL

    # Low codes are the only negative values, unless the scale is one such as -2 to 2.
    if values[-1] <= -values[0] <= WIDEST_SCALE and 2 * counts[0] > counts[-1]:
        return high
    floor = 0 if real[0] >= 0 else real[0] - max(wide, WIDEST_SCALE)
    return high | (values < floor)


def _is_lone_zero(values: Floats, counts: Ints) -> bool:
    """Whether a minority of zeros lies far below all else, as in a blood pressure."""
    if values[0] != 0 or len(values) <= FEW or not SEVERAL <= counts[0] < counts.sum() / 3:
        return False
    low, middle = np.quantile(values[1:].repeat(counts[1:]), [0.01, 0.5])
    return bool(low > FAR_ABOVE_ZERO * middle and values[1] > 3 * np.diff(values).min())
