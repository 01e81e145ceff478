"""Penalties on the weights of plain powers, which for x far from 0 are too alike to tell apart.

    minimise  ‖z − Rw‖² + l2‖v‖² + l1‖v‖₁,  where v = `units @ w`

The fit is made in well-behaved powers, with the weights w, but the penalties measure v.
"""

from decimal import Decimal, localcontext

import numpy as np
from numpy.typing import NDArray

from mlstudio.core.base.arrays import Floats
from mlstudio.core.numerics.lasso import active_set_lasso, column_scale, search, with_ridge
from mlstudio.core.numerics.orthogonal import EPSILON, TruncatedSvd, lengths

_LARGEST = 1e270  # numbers up to this, and down to its inverse, leave room for sums and products
_VANISHING = 1e-25  # a penalty this far below the data only chooses among equally good fits
_MAX_DECIMAL_INPUTS = 45  # with more, long decimals are too slow
# Digits lost in telling each power from the lower ones: that go unnoticed, that will do where
# decimals are too slow, and that even decimals cannot make up for.
_HARMLESS, _BEARABLE, _HOPELESS = 3, 6, 200
_decimals = np.vectorize(Decimal, otypes=[object])


def penalised_powers(
    svd: TruncatedSvd, l2: float, l1: float, units: Floats, start: Floats | None
) -> tuple[Floats, bool] | None:
    """The best w, and whether it had to settle for a small w in place of a small v.

    None if it is out of reach. With no penalty, take the limit: the v of minimum norm.
    """
    if not (np.abs(units).max() < _LARGEST and units.diagonal().min() > 1 / _LARGEST):
        return None
    if not svd.rank:
        return np.zeros(len(units)), False
    if not l1:
        return _ridge(svd, l2, units)
    w = _lasso(svd, l2, l1, units, start)
    return (w, False) if w is not None and svd.can_hold(w) else None


def _ridge(svd: TruncatedSvd, l2: float, units: Floats) -> tuple[Floats, bool]:
    rows, size = svd.rows, np.abs(units).max(axis=0)
    # Scaling the columns lets the choice of pivots see a penalty that is far below the data.
    scale = size if l2**0.5 * size.max() < 1 else np.ones(len(size))
    weight = l2**0.5 or _VANISHING * lengths(rows / scale)[lengths(rows) > 0].min()
    w = _solve_graded(np.vstack([rows / scale, weight * (units / scale)]), svd.z) / scale
    if svd.can_hold(w):
        return w, False
    if not l2:
        return svd.inverse @ svd.z, True
    damped = np.vstack([rows, weight * units, np.diag(EPSILON * svd.scale)])
    return _solve_graded(damped, svd.z), True


def _solve_graded(A: Floats, z: Floats) -> Floats:
    """The least-squares solution of Aw = (z; 0), where rows differ by many powers of ten.

    Sorting the rows and pivoting the columns keeps the small rows from being lost in the
    rounding of the large (Cox and Higham, 1998).
    """
    from scipy.linalg import qr_multiply, solve_triangular  # too slow to import at the start

    order = np.argsort(-np.abs(A).max(axis=1), kind="stable")
    padded = np.pad(z, (0, len(A) - len(z)))
    rotated, R, columns = qr_multiply(A[order], padded[order], pivoting=True)
    if not R.diagonal().all():  # rounding has swallowed the small rows after all
        return np.full(len(R), np.nan)
    return solve_triangular(R, rotated)[np.argsort(columns)]


def _lasso(
    svd: TruncatedSvd, l2: float, l1: float, units: Floats, start: Floats | None
) -> Floats | None:
    inverse = np.linalg.inv(units)
    A, z = with_ridge(svd.rows @ inverse, svd.z, l2)
    v = active_set_lasso(A, z, l1, start)
    lost = np.log10(np.max(lengths(inverse) * units.diagonal()))
    few = len(units) <= _MAX_DECIMAL_INPUTS
    if lost < (_HARMLESS if few else _BEARABLE):
        return np.linalg.solve(units, v)
    if not (few and lost < _HOPELESS):
        return None
    with localcontext(prec=int(4 * lost) + 80):
        return _in_decimals(svd, l2, l1, units, column_scale(A), v if start is None else start)


def _in_decimals(
    svd: TruncatedSvd, l2: float, l1: float, units: Floats, scale: Floats, start: Floats
) -> Floats:
    """The search runs over v · scale, and with so many digits the normal equations are safe."""
    size, thresholds = _decimals(scale), l1 / 2 / scale
    to_w = _back_substitute(_decimals(units), _decimals(np.eye(len(units)))) / size
    A = _decimals(svd.rows) @ to_w
    gram, target = A.T @ A, _decimals(svd.z) @ A
    tiny = (Decimal(1).next_plus() - 1).scaleb(20)  # in case the active inputs are dependent
    gram[np.diag_indices(len(gram))] += Decimal(l2) / size**2 + tiny

    def exactly(signs: Floats) -> NDArray:
        active, v = np.flatnonzero(signs), _decimals(np.zeros(len(signs)))
        right = target - _decimals(thresholds * signs)
        M = np.column_stack([gram[np.ix_(active, active)], right[active]])
        for k in range(len(M) - 1):  # Gaussian elimination, as NumPy's solvers take only floats
            M[k + 1 :, k:] -= np.outer(M[k + 1 :, k] / M[k, k], M[k, k:])
        v[active] = _back_substitute(M[:, :-1], M[:, -1])
        return v

    def solve(signs: Floats) -> tuple[Floats, Floats]:
        v = exactly(signs)
        shrunk = v / max(np.abs(v).max().scaleb(-280), 1)  # so far off, only the direction counts
        return shrunk.astype(float), (target - gram @ v).astype(float)

    return (to_w @ exactly(np.sign(search(solve, thresholds, start * scale)))).astype(float)


def _back_substitute(upper: NDArray, right: NDArray) -> NDArray:
    solution = right.copy()
    for k in reversed(range(len(upper))):
        solution[k] = (right[k] - upper[k, k + 1 :] @ solution[k + 1 :]) / upper[k, k]
    return solution
