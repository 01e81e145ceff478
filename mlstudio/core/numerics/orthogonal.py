"""Least squares by orthogonal factorisations. Forming XᵀX would lose half of the digits.

Golub and Van Loan, *Matrix Computations*, chapters 5 and 6.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlstudio.core.base.arrays import Floats, sum_of_squares
from mlstudio.core.base.cancel import checkpoint

EPSILON = float(np.finfo(float).eps)
_CELLS_AT_ONCE = 16_000  # few enough to stay in the processor's cache
_OFF_THE_VALLEY = 1e-12  # an input that depends on no other has this share of it, from rounding
_CANCELLATION = 1e9  # terms this much larger than their sum leave it about seven digits


def lengths(A: Floats) -> Floats:
    """The length of each column, without squares, which could overflow."""
    return np.hypot.reduce(A, axis=0, initial=0.0)


def centred(X: Floats) -> Floats:
    shifted = X - X[0]  # so that a constant column comes out as exactly 0
    return shifted - shifted.mean(axis=0)


@dataclass(frozen=True, eq=False)
class SumOfSquares:
    """However many rows there are, Σ(yᵢ − wᵀxᵢ − b)² = ‖z − Rw‖² at the best b, ȳ − wᵀx̄."""

    R: Floats  # (at most d + 1, d)
    z: Floats
    x_mean: Floats
    y_mean: float
    rows: int

    @classmethod
    def of(cls, X: Floats, y: Floats) -> "SumOfSquares":
        """Take the QR factorisation of (1, X, y), a few rows at a time."""
        m, d = X.shape
        size = max(_CELLS_AT_ONCE // (d + 2), 8 * d)
        T: Floats = np.empty((0, d + 2))
        for start in range(0, m, size):
            checkpoint()
            rows, kept = slice(start, start + size), len(T)
            A = np.empty((kept + len(y[rows]), d + 2), order="F")
            # Measuring from the first row makes a constant column exactly 0.
            A[:kept], A[kept:, 0], A[kept:, -1] = T, 1, y[rows] - y[0]
            np.subtract(X[rows], X[0], out=A[kept:, 1:-1])
            T = np.asarray(np.linalg.qr(A, mode="r"))
        means = T[0, 1:] / T[0, 0]
        return cls(T[1:, 1:-1], T[1:, -1], X[0] + means[:-1], float(y[0] + means[-1]), m)

    def at(self, w: Floats) -> float:
        return sum_of_squares(self.z - self.R @ w, self.z)

    def intercept(self, w: Floats) -> float:
        return float(self.y_mean - self.x_mean @ w)

    @cached_property
    def svd(self) -> "TruncatedSvd":
        return self.svd_with(None)

    def svd_with(self, ridge: Floats | None) -> "TruncatedSvd":
        """The decomposition of R, with the rows diag(`ridge`) under it if they are given."""
        R = self.R if ridge is None else np.vstack([self.R, np.diag(ridge)])
        # What rounding can put into each column: in the factorisation, and in the numbers as given.
        noise = (self.rows + R.shape[1]) * lengths(R) + 4 * self.rows**0.5 * np.abs(self.x_mean)
        used = R.any(axis=0)
        U, sigma, Vt = np.linalg.svd(R[:, used] / noise[used], full_matrices=len(R) < used.sum())
        rank = int(np.sum(sigma > EPSILON))
        V = np.zeros((R.shape[1], len(Vt)))
        V[used] = Vt.T
        z = U[: len(self.R), :rank].T @ self.z
        return TruncatedSvd(z, sigma[:rank], V, np.where(used, noise, 1))


@dataclass(frozen=True, eq=False)
class TruncatedSvd:
    """R = U diag(σ) Vᵀ diag(scale), without the singular values σ that are only rounding.

    The scale makes the rank the same in any units. Up to a constant, the sum of squares is now
    ‖z − rows w‖².
    """

    z: Floats  # Uᵀ times that of the `SumOfSquares`
    sigma: Floats
    V: Floats  # its columns past the rank are the directions that change no prediction
    scale: Floats

    @property
    def rank(self) -> int:
        return len(self.sigma)

    @cached_property
    def rows(self) -> Floats:
        """Uᵀ R: as many independent rows as the rank."""
        return self.sigma[:, None] * self.V[:, : self.rank].T * self.scale

    @cached_property
    def inverse(self) -> Floats:
        """`inverse @ c` solves `rows @ w = c`, with the smallest w once the columns are scaled."""
        return self.V[:, : self.rank] / self.sigma / self.scale[:, None]

    def shortest(self, W: Floats) -> Floats:
        """Slide weights along the valley of equally good ones to where ‖w‖ is least."""
        valley = self.V[:, self.rank :]
        if not valley.size:
            return W
        involved = lengths(valley.T) > _OFF_THE_VALLEY
        valley = np.where(involved[:, None], valley, 0) / self.scale[:, None]
        slid = W - valley @ np.linalg.lstsq(valley, W)[0]
        return slid if self.can_hold(slid) else W

    def can_hold(self, W: Floats) -> bool:
        """Whether the terms of wᵀx are small enough to add up without losing the answer."""
        predictions, size = self.rows @ W, lengths(self.rows)
        needed = size @ np.abs(self.inverse @ predictions)
        return bool(np.all(size @ np.abs(W) <= 10 * needed + _CANCELLATION * lengths(predictions)))


def principal_axes(centred: Floats) -> tuple[Floats, Floats]:
    """The two unit directions (2, d) of greatest variance, and their shares of all of it."""
    _u, roots, axes = np.linalg.svd(np.linalg.qr(centred, mode="r"), full_matrices=False)
    axes = axes[:2] * np.sign(axes[[0, 1], np.abs(axes[:2]).argmax(axis=1)])[:, None]
    variances = (roots / (roots[0] or 1)) ** 2
    return axes, variances[:2] / (variances.sum() or 1)
