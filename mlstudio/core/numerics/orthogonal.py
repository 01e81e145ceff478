"""Least squares by orthogonal factorisations. Forming XᵀX would lose half of the digits.

Golub and Van Loan, *Matrix Computations*, chapters 5 and 6.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Floats, sum_of_squares
from mlstudio.core.base.cancel import checkpoint

EPSILON = float(np.finfo(float).eps)
_CELLS_AT_ONCE = 16_000  # few enough to stay in the processor's cache


def lengths(A: Floats) -> Floats:
    """The length of each column, without squares, which could overflow."""
    return np.hypot.reduce(A, axis=0, initial=0.0)


@dataclass(frozen=True, eq=False)
class Reduced:
    """However many rows there are, Σ(yᵢ − wᵀxᵢ − b)² = ‖z − Rw‖² at the best b, ȳ − wᵀx̄."""

    R: Floats  # (at most d + 1, d)
    z: Floats
    x_mean: Floats
    y_mean: float
    rows: int

    @classmethod
    def of(cls, X: Floats, y: Floats) -> "Reduced":
        """Take the QR factorisation of (1, X, y), a few rows at a time."""
        m, d = X.shape
        size = max(_CELLS_AT_ONCE // (d + 2), 8 * d)
        T: Any = np.empty((0, d + 2))
        for start in range(0, m, size):
            checkpoint()
            rows, kept = slice(start, start + size), len(T)
            A = np.empty((kept + len(y[rows]), d + 2), order="F")
            # Measuring from the first row makes a constant column exactly 0.
            A[:kept], A[kept:, 0], A[kept:, -1] = T, 1, y[rows] - y[0]
            np.subtract(X[rows], X[0], out=A[kept:, 1:-1])
            T = np.linalg.qr(A, mode="r")
        means = T[0, 1:] / T[0, 0]
        return cls(T[1:, 1:-1], T[1:, -1], X[0] + means[:-1], float(y[0] + means[-1]), m)

    def squares(self, w: Floats) -> float:
        return sum_of_squares(self.z - self.R @ w, self.z)

    def intercept(self, w: Floats) -> float:
        return float(self.y_mean - self.x_mean @ w)

    def spectrum(self, ridge: Floats | None = None) -> "Spectrum":
        """The decomposition of R, with the rows diag(`ridge`) under it if they are given."""
        R = self.R if ridge is None else np.vstack([self.R, np.diag(ridge)])
        # What rounding can put into each column: in the factorisation, and in the numbers as given.
        noise = (self.rows + R.shape[1]) * lengths(R) + 4 * self.rows**0.5 * np.abs(self.x_mean)
        used = R.any(axis=0)
        U, sigma, Vt = np.linalg.svd(R[:, used] / noise[used], full_matrices=len(R) < used.sum())
        rank = int(np.sum(sigma > EPSILON))
        V = np.zeros((R.shape[1], len(Vt)))
        V[used] = Vt.T
        return Spectrum(U[: len(self.R), :rank], sigma[:rank], V, np.where(used, noise, 1))


@dataclass(frozen=True, eq=False)
class Spectrum:
    """R = U diag(σ) Vᵀ diag(scale), without the singular values σ that are only rounding.

    The scale makes the rank the same in any units.
    """

    U: Floats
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
        # An input that depends on no other has no part in the valley, but for rounding.
        valley = valley * (lengths(valley.T) > 1e-12)[:, None] / self.scale[:, None]
        slid = W - valley @ np.linalg.lstsq(valley, W)[0]
        return slid if self.can_hold(slid) else W

    def can_hold(self, W: Floats) -> bool:
        """Whether the terms of wᵀx are small enough to add up without losing the answer."""
        predictions, size = self.rows @ W, lengths(self.rows)
        needed = size @ np.abs(self.inverse @ predictions)
        return bool(np.all(size @ np.abs(W) <= 10 * needed + 1e9 * lengths(predictions)))


def ridge_in_units(spectrum: Spectrum, z: Floats, l2: float, units: Floats) -> tuple[Floats, bool]:
    """Minimise ‖z − Rw‖² + l2‖units w‖²; with l2 = 0, take the limit, the minimum norm.

    Also tells whether it had to settle for small weights w in place of small `units @ w`.
    """
    rows, c, size = spectrum.rows, spectrum.U.T @ z, np.abs(units).max(axis=0)
    if not spectrum.rank:
        return np.zeros(len(units)), False
    # Scaling the columns lets the choice of pivots see a penalty that is far below the data.
    scale = size if l2**0.5 * size.max() < 1 else np.ones(len(size))
    weight = l2**0.5 or 1e-25 * lengths(rows / scale)[lengths(rows) > 0].min()
    w = _solve_graded(np.vstack([rows / scale, weight * (units / scale)]), c) / scale
    if spectrum.can_hold(w):
        return w, False
    if not l2:
        return spectrum.inverse @ c, True
    return _solve_graded(
        np.vstack([rows, weight * units, np.diag(EPSILON * spectrum.scale)]), c
    ), True


def _solve_graded(A: Floats, c: Floats) -> Floats:
    """The least-squares solution of Aw = (c; 0), where rows differ by many powers of ten.

    Sorting the rows and pivoting the columns keeps the small rows from being lost in the
    rounding of the large (Cox and Higham, 1998).
    """
    from scipy.linalg import qr_multiply, solve_triangular

    order = np.argsort(-np.abs(A).max(axis=1), kind="stable")
    rotated, R, columns = qr_multiply(
        A[order], np.pad(c, (0, len(A) - len(c)))[order], pivoting=True
    )
    if not R.diagonal().all():  # rounding has swallowed the small rows after all
        return np.full(len(R), np.nan)
    return solve_triangular(R, rotated)[np.argsort(columns)]
