"""Kernels: κ(x, z) = φ(x)ᵀφ(z), an inner product in a feature space (Zhou, §6.3)."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb, factorial, prod

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, thinned
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.numerics.lattice import Lattice

LEAST_EXPONENT = -100  # less changes nothing, and processors are very slow on the tiniest numbers
LARGEST_EXPANDED = 1e3  # a larger ‖v‖² costs the expansion of ‖u − v‖² digits that matter
PIVOT_RANGE = 1e3  # among pivots that are applied together; more would magnify their rounding
_CELLS_AT_ONCE = 60_000  # few enough to stay in the processor's cache
_FEATURES_AT_ONCE = 1_000_000


class Kernel:
    """The linear kernel κ(x, z) = xᵀz, and what all kernels share."""

    @property
    def linear(self) -> bool:
        return type(self) is Kernel

    def __call__(self, X: Floats, Z: Floats) -> Floats:
        """κ for each row of X with each row of Z."""
        return X @ Z.T

    def diagonal(self, X: Floats) -> Floats:
        return np.einsum("ij,ij->i", X, X)

    def sums(self, X: Floats, Z: Floats, weights: Floats) -> Floats:
        """Σⱼ weightsⱼ κ(x, zⱼ) for each row x of X."""
        result, size = np.empty(len(X)), max(64, _CELLS_AT_ONCE // max(1, len(Z)))
        for start in range(0, len(X), size):
            checkpoint()
            result[start : start + size] = self(X[start : start + size], Z) @ weights
        return result


@dataclass(frozen=True)
class Polynomial(Kernel):
    """κ(x, z) = (γxᵀz + 1)ᵖ"""

    gamma: float
    degree: int

    def __call__(self, X: Floats, Z: Floats) -> Floats:
        base = self.gamma * X @ Z.T + 1
        power = base.copy()
        for _ in range(self.degree - 1):  # many times quicker than `**`
            power *= base
        return power

    def diagonal(self, X: Floats) -> Floats:
        return (self.gamma * super().diagonal(X) + 1) ** self.degree

    def width(self, d: int) -> int:
        """How many features `features` makes of d inputs."""
        return comb(d + self.degree, d) - 1

    def features(self, X: Floats) -> Floats:
        """φ(x), by the multinomial theorem. Its constant term is left to b."""
        Z = np.sqrt(self.gamma) * X.T
        Phi = np.empty((self.width(len(Z)), len(X)))
        made: dict[tuple[int, ...], Floats] = {(): np.ones(len(X))}
        terms = (
            factors
            for size in range(1, self.degree + 1)
            for factors in combinations_with_replacement(range(len(Z)), size)
        )
        for feature, factors in zip(Phi, terms, strict=True):
            made[factors] = made[factors[:-1]] * Z[factors[-1]]
            repeats = (*Counter(factors).values(), self.degree - len(factors))
            ways = factorial(self.degree) / prod(map(factorial, repeats))
            np.multiply(made[factors], ways**0.5, out=feature)
        return Phi.T

    def projections(self, X: Floats, w: Floats) -> Floats:
        """wᵀφ(x) for each row x of X."""
        pieces = np.array_split(X, 1 + len(X) * len(w) // _FEATURES_AT_ONCE)
        return np.concatenate([self.features(piece) @ w for piece in pieces])


@dataclass(frozen=True)
class Gaussian(Kernel):
    """κ(x, z) = exp(−γ‖x − z‖²), the RBF kernel."""

    gamma: float

    def __call__(self, X: Floats, Z: Floats) -> Floats:
        centre, root = Z.sum(axis=0) / max(1, len(Z)), np.sqrt(self.gamma)
        U, V = root * (X - centre), root * (Z - centre)
        u, v = super().diagonal(U), super().diagonal(V)
        if v.max(initial=0) < LARGEST_EXPANDED:  # −‖u − v‖² = 2uᵀv − ‖u‖² − ‖v‖², in one product
            left = np.column_stack([2 * U, -u, np.ones(len(U))])
            exponent = left @ np.vstack([V.T, np.ones(len(V)), -v])
        else:
            from scipy.spatial.distance import cdist

            exponent = -self.gamma * cdist(X, Z, "sqeuclidean")
        return np.exp(np.maximum(exponent, LEAST_EXPONENT, out=exponent), out=exponent)

    def diagonal(self, X: Floats) -> Floats:
        return np.ones(len(X))

    def lattice_sums(self, lattice: Lattice, Z: Floats, weights: Floats) -> Floats:
        """The kernel is a product over the inputs, so a whole picture is one matrix product."""
        rest = np.delete(Z - lattice.base, (lattice.across, lattice.up), axis=1)
        weights = weights * np.exp(np.maximum(-self.gamma * (rest**2).sum(axis=1), LEAST_EXPONENT))
        across = self(lattice.xs[:, None], Z[:, [lattice.across]])
        up = self(lattice.ys[:, None], Z[:, [lattice.up]])
        return ((up * weights) @ across.T).ravel()


def low_rank_features(kernel: Kernel, X: Floats, error: float, limit: int) -> Floats | None:
    """Φ (m, r) with every entry of ΦΦᵀ within `error` of κ's; None if that takes r > `limit`.

    This is Cholesky's factorisation of the kernel matrix, largest pivots first, stopped early.
    In few dimensions r stays in the hundreds however many rows there are.
    """
    Phi, rank, left = np.empty((min(limit, len(X)), len(X))), 0, kernel.diagonal(X)
    while (largest := left.max()) > error:
        checkpoint()
        # Pivots are chosen among a few rows, and then applied to all rows at once.
        floor = max(error, largest / PIVOT_RANGE)
        pool = np.flatnonzero(left > floor)
        worst = pool[np.argsort(-left[pool])[:1000:25]]
        rows = np.union1d(pool[thinned(len(pool), 160)], worst)
        known = Phi[:rank, rows]
        chosen, L = _pivots(kernel(X[rows], X[rows]) - known.T @ known, floor)
        if not len(chosen):  # what is left is rounding
            left[rows] = 0
            continue
        if rank + len(chosen) > len(Phi):
            return None
        new = Phi[rank : rank + len(chosen)]
        rest = kernel(X[rows[chosen]], X)
        rest -= known[:, chosen].T @ Phi[:rank]
        np.matmul(np.linalg.inv(L), rest, out=new)
        left -= np.einsum("ij,ij->j", new, new)
        left[rows[chosen]], rank = 0, rank + len(chosen)
    return Phi[:rank].T


def _pivots(G: Floats, floor: float) -> tuple[Ints, Floats]:
    """The rows of G whose pivots exceed `floor`, and the Cholesky factor of those rows."""
    R, left, chosen = np.empty_like(G), G.diagonal().copy(), list[int]()
    for k in range(len(G)):
        i = int(left.argmax())
        if not left[i] > floor:
            break
        R[k] = (G[i] - R[:k, i] @ R[:k]) / left[i] ** 0.5
        left -= R[k] ** 2
        left[i] = 0
        chosen.append(i)
    return np.array(chosen, dtype=int), np.tril(R[: len(chosen), chosen].T)


def automatic_gamma(X: Floats) -> float:
    """It follows the spread of the data, so that their units make no difference."""
    return 1 / (float((X - X[0]).var(axis=0).sum()) or 1)
