"""The lasso, exactly: minimise ‖z − Aw‖² + l1‖w‖₁.

Once it is known which weights are not 0, and their signs s, the penalty is the linear l1 sᵀw and
least squares finishes the job. So we search for that active set (Osborne, Presnell and Turlach,
2000): let in weights that want to move, and let out any that would pass through 0.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.numerics.orthogonal import EPSILON, lengths

# Given the signs: the best weights under the linear penalty, and each input's pull Aᵀ(z − Aw).
Solver: TypeAlias = Callable[[Floats], tuple[Floats, Floats]]


def lasso(A: Floats, z: Floats, l1: float, start: Floats | None = None) -> Floats:
    """`start` only shortens the search, as when l1 goes along a path."""
    scale = np.where(A.any(axis=0), lengths(A), 1)
    A, price = A / scale, l1 / 2 / scale

    def solve(signs: Floats) -> tuple[Floats, Floats]:
        active, w = np.flatnonzero(signs), np.zeros(len(signs))
        # The rows of rounding's size keep R invertible when the active inputs are dependent.
        Q, R = np.linalg.qr(np.vstack([A[:, active], 4 * EPSILON * np.eye(len(active))]))
        fitted = z @ Q[: len(z)] - np.linalg.solve(R.T, (price * signs)[active])
        w[active], residual = np.linalg.solve(R, fitted), z - Q[: len(z)] @ fitted
        pull = A.T @ residual
        return w, pull * (np.abs(pull) > 4 * EPSILON * lengths(residual))

    return search(solve, price, np.zeros(len(scale)) if start is None else start * scale) / scale


def search(solve: Solver, price: Floats, w: Floats) -> Floats:
    """A weight at 0 stays there unless the residuals pull on it harder than its `price`."""
    signs, tried = np.sign(w), set()
    while signs.tobytes() not in tried:  # E always falls, so only rounding can bring a set back
        tried.add(signs.tobytes())
        w, pull = _settle(solve, w, signs)
        signs, excess = np.sign(w), (np.abs(pull) - price * (1 + 1e-10)) * (w == 0)
        if not np.any(excess > 0):
            break
        keenest = np.argsort(-excess, kind="stable")[: 1 + np.count_nonzero(w) // 4]
        signs[keenest] += np.sign(pull[keenest]) * (excess[keenest] > 0)
    return w


def _settle(solve: Solver, w: Floats, signs: Floats) -> tuple[Floats, Floats]:
    """Move to the best weights with these signs, dropping each that reaches 0 on the way."""
    while True:
        checkpoint()
        goal, pull = solve(signs)
        if not (crossing := np.flatnonzero(goal * signs < 0)).size:
            return goal, pull
        reach = w[crossing] / (w - goal)[crossing]
        w, first = w + reach.min() * (goal - w), crossing[reach.argmin()]
        w[first] = signs[first] = 0
