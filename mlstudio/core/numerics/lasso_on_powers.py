"""The lasso on plain powers, which for x far from 0 are too alike for floating point.

The search is the one in lasso.py. Where it has to, it solves its small systems in long decimals.
"""

from decimal import Decimal, localcontext
from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.numerics.lasso import lasso, search
from mlstudio.core.numerics.orthogonal import lengths

MAX_INPUTS = 45  # in decimals
_decimals: Any = np.frompyfunc(Decimal, 1, 1)


def lasso_on_powers(
    R: Floats, z: Floats, l2: float, l1: float, units: Floats, start: Floats | None
) -> Floats | None:
    """Minimise ‖z − Rw‖² + l2‖v‖² + l1‖v‖₁, where v = `units @ w`. None if it is out of reach."""
    identity = np.eye(len(units))
    inverse = np.linalg.solve(units, identity)
    A = np.vstack([R @ inverse, l2**0.5 * identity[: len(units) * bool(l2)]])
    v = lasso(A, np.pad(z, (0, len(A) - len(z))), l1, start)
    # The digits lost in telling each power from the lower ones.
    lost = np.log10(np.max(lengths(inverse) * units.diagonal()))
    if lost < (3 if len(units) <= MAX_INPUTS else 6):
        return np.linalg.solve(units, v)
    if len(units) > MAX_INPUTS or not lost < 200:
        return None
    with localcontext(prec=int(4 * lost) + 80):
        scale = np.where(A.any(axis=0), lengths(A), 1)
        return _in_decimals(R, z, l2, l1, units, scale, (v if start is None else start) * scale)


def _in_decimals(
    R: Floats, z: Floats, l2: float, l1: float, units: Floats, scale: Floats, start: Floats
) -> Floats:
    """The search runs over v · scale, and with so many digits the normal equations are safe."""
    size, price = _decimals(scale), l1 / 2 / scale
    to_w = _back_substitute(_decimals(units), _decimals(np.eye(len(units)))) / size
    A = _decimals(R) @ to_w
    gram, target = A.T @ A, _decimals(z) @ A
    tiny = (Decimal(1).next_plus() - 1).scaleb(20)  # in case the active inputs are dependent
    gram[np.diag_indices(len(gram))] += Decimal(l2) / size**2 + tiny

    def exactly(signs: Floats) -> Floats:
        active, v = np.flatnonzero(signs), _decimals(0 * signs)
        M = np.column_stack(
            [gram[np.ix_(active, active)], (target - _decimals(price * signs))[active]]
        )
        for k in range(len(M) - 1):
            M[k + 1 :, k:] -= np.outer(M[k + 1 :, k] / M[k, k], M[k, k:])
        v[active] = _back_substitute(M[:, :-1], M[:, -1])
        return v

    def solve(signs: Floats) -> tuple[Floats, Floats]:
        v = exactly(signs)
        shrunk = v / max(np.abs(v).max().scaleb(-280), 1)  # so far off, only the direction counts
        return shrunk.astype(float), (target - gram @ v).astype(float)

    return (to_w @ exactly(np.sign(search(solve, price, start)))).astype(float)


def _back_substitute(upper: Floats, right: Floats) -> Floats:
    solution = right.copy()
    for k in reversed(range(len(upper))):
        solution[k] = (right[k] - upper[k, k + 1 :] @ solution[k + 1 :]) / upper[k, k]
    return solution
