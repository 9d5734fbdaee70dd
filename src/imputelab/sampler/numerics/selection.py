"""Forward selection of predictors by the BIC, from a matrix of cross-products."""

import numpy as np

from ...arrays import Floats, Ints

MOST_CHOSEN = 25
# The share of a predictor that must be new, if it is wanted anyway, and if it is only offered.
NEW_IF_FORCED = 1e-10
NEW_IF_OFFERED = 1e-4
NEGLIGIBLE = 1e-6  # so small a share of the response's variance is not worth a predictor


def price(rows: float, offered: int) -> float:
    """What a coefficient must add to twice the log likelihood. Many offers raise it."""
    return max(np.log(rows), 2 * np.log(offered + 1))


def choose(cross: Floats, responses: Ints, forced: Ints, offered: Ints, most: int) -> Ints:
    """The intercept, the forced predictors, and those offered that lower the BIC, best first.

    All are positions in `cross`, where the intercept is 0. A predictor that only repeats earlier
    ones is left out, and so is one that does not vary.
    """
    offered = offered[~np.isin(offered, forced)]
    rows = max(cross[0, 0], 1)
    order = np.concatenate([[0], forced, offered, responses])
    offers = slice(1 + len(forced), len(order) - len(responses))
    targets = slice(offers.stop, None)
    # What is left of the cross-products, once the chosen predictors are regressed out.
    left = cross[order[:, None], order]
    sizes = left.diagonal() + NEW_IF_FORCED * rows
    chosen = []

    def take(at: int) -> None:
        chosen.append(at)
        left[:] -= np.outer(left[at], left[at] / left[at, at])

    for at in range(offers.start):
        if left[at, at] > NEW_IF_FORCED * (sizes[at] + rows):
            take(at)

    cost = len(responses) * price(rows, len(offered))
    most = min(most, len(chosen) + MOST_CHOSEN)
    while len(offered) and len(chosen) < most:
        new = left.diagonal()[offers]
        unexplained = left.diagonal()[targets] + NEGLIGIBLE * sizes[targets]
        explained = (left[offers, targets] ** 2 / unexplained).sum(axis=1)
        is_new = new > NEW_IF_OFFERED * (sizes[offers] + 1)
        gains = np.divide(explained, new, out=np.zeros(len(new)), where=is_new)
        if (rows - len(chosen)) * gains.max() <= cost:
            break
        take(offers.start + int(gains.argmax()))
    return order[chosen]


def choose_for(response: Floats, x: Floats, forced: Ints, offered: Ints, most: int) -> Ints:
    """The same choice from a single chain's predictors, for one response."""
    stacked = np.vstack([x, response])
    return choose(stacked @ stacked.T, np.array([len(x)]), forced, offered, most)
