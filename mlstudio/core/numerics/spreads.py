"""Each class's covariance, along axes in which the pooled covariance is the identity.

There no input's unit matters, and directions in which nothing varies are already left out.
"""

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.numerics.whitening import whiten

_TRUSTED = 1e-8  # a smaller variance, beside the pooled one's condition, has lost too many digits


class Spreads:
    """With `diagonal`, every covariance between two different inputs is taken to be 0."""

    def __init__(self, X: Floats, y: Ints, weights: Floats | None, diagonal: bool) -> None:
        order, ends = np.argsort(y.astype(np.uint16), kind="stable"), np.bincount(y).cumsum()[:-1]
        weights = np.ones(len(y)) if weights is None else weights
        sizes = np.bincount(y, weights).astype(float)
        # Measured from a point of the data, a constant input is exactly 0 and no digits cancel.
        residuals = X.T.take(order, axis=1)
        residuals -= X[0][:, None]
        parts, means = np.split(residuals, ends, axis=1), np.empty((len(sizes), X.shape[1]))
        for k, (R, own) in enumerate(zip(parts, np.split(weights[order], ends), strict=True)):
            means[k] = R @ own / sizes[k]
            R -= means[k][:, None]
            if (own != 1).any():
                R *= np.sqrt(own)
        if diagonal:
            parts = [np.diag(np.hypot.reduce(R, axis=1)) for R in parts]
            residuals = np.hstack(parts)

        m, centre = sizes.sum(), sizes @ means / sizes.sum()
        self.means = X[0] + means
        self.covariances = np.array([R @ R.T for R in parts]) / sizes[:, None, None]
        self.pooled = (self.covariances.T @ sizes).T / m
        variances = np.diag(self.pooled) + sizes @ (means - centre) ** 2 / m
        self.whitening = whiten(
            m * self.pooled, residuals, m, variances, X[0] + centre, means - centre
        )
        self.T = T = self.whitening.T[:, self.whitening.T.any(axis=0)] * np.sqrt(m)

        # Each class's variances (K, r), along its own axes (K, r, r).
        self.variances, self.axes = np.linalg.eigh(np.nan_to_num(T.T @ self.covariances @ T))
        condition = np.abs(T * np.sqrt(variances)[:, None]).max(initial=1) ** 2
        for k in np.flatnonzero(
            self.variances.min(axis=1, initial=1) < _TRUSTED * condition
        ).tolist():
            checkpoint()
            whitened = T.T @ parts[k]  # the residuals themselves were never squared
            self.variances[k], self.axes[k] = np.linalg.eigh(whitened @ whitened.T / sizes[k])

    def log_volume(self) -> float:
        """½ ln |Σ| for the pooled covariance Σ."""
        scales = np.abs(self.T).max(axis=1, initial=0)
        scales[scales == 0] = 1
        stretches = np.abs(np.diag(np.linalg.qr(self.T / scales[:, None], mode="r")))
        return float(-np.log(scales).sum() - np.log(stretches).sum())
