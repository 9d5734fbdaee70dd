"""Least squares for every chain at once."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats

RIDGE = 1e-12  # for each row, so that a predictor that stops varying in one chain can be inverted
UNSEEN = 100 * RIDGE  # a predictor that adds less variance to those before it was not seen to vary
MOST_LEVERAGE = 0.99


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """`root` is a matrix W such that W'W is the inverse of the predictors' cross-products."""

    x: Floats
    root: Floats
    estimate: Floats
    residuals: Floats

    @classmethod
    def fit(cls, x: Floats, y: Floats) -> LeastSquares:
        _, width, rows = x.shape
        root = np.linalg.inv(np.linalg.cholesky(x @ x.mT + RIDGE * rows * np.eye(width)))
        # A rare level can vanish from a chain's rows, and a flat prior would make its effect wild.
        added_variances = 1 / (rows * root.diagonal(0, 1, 2) ** 2)
        root[added_variances < UNSEEN] = 0
        centre = y[0].mean()  # taken out first, or a far origin would swamp the digits
        centred = y - centre
        estimate = _solve(x, root, centred)
        residuals = centred - combine(estimate, x)
        estimate[:, 0] += centre
        return cls(x, root, estimate, residuals)

    @property
    def df(self) -> int:
        _, width, rows = self.x.shape
        return max(rows - width, 1)

    @property
    def noise_variance(self) -> Floats:
        return np.vecdot(self.residuals, self.residuals) / self.df

    def whitened(self) -> tuple[Floats, Floats]:
        """The first chain's predictors made orthonormal, and every chain's residuals as they would
        be if no row pulled the fit towards itself. HC2 standard errors do the same.

        Chains differ little in their leverages. Finding each one's own took a tenth of the time.
        """
        whitened = self.root[0] @ self.x[0]
        leverage = np.einsum("pn,pn->n", whitened, whitened)
        return whitened, self.residuals / np.sqrt(1 - np.minimum(leverage, MOST_LEVERAGE))

    def variances(self) -> Floats:
        """Of the coefficients, if the noise has one spread."""
        return (self.root**2).sum(axis=1) * self.noise_variance[:, None]

    def robust_variances(self) -> Floats:
        """The same, whatever its spread."""
        whitened, residuals = self.whitened()
        return residuals**2 @ (whitened.T @ self.root[0]) ** 2


def combine(coefficients: Floats, x: Floats) -> Floats:
    """Each chain's linear predictor."""
    return (coefficients[:, None] @ x)[:, 0]


def moments(x: Floats, amounts: Floats) -> Floats:
    """For each chain and predictor, the sum over rows of the predictor times the amount."""
    return (x @ amounts[:, :, None])[:, :, 0]


def _solve(x: Floats, root: Floats, y: Floats) -> Floats:
    return np.vecmat(np.matvec(root, moments(x, y)), root)
