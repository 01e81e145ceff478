"""The lasso, exactly: minimise ‖z − Aw‖² + l1‖w‖₁.

Once it is known which weights are not 0, and their signs s, the penalty is the linear l1 sᵀw and
least squares finishes the job. So we search for that active set (Osborne, Presnell and Turlach,
2000): let in weights that want to move, and let out any that would pass through 0.
"""

import numpy as np

from mlstudio.core.arrays import Floats
from mlstudio.core.cancel import checkpoint
from mlstudio.core.models.solvers.orthogonal import EPSILON, lengths


def lasso(A: Floats, z: Floats, l1: float, start: Floats | None = None) -> Floats:
    """`start` only shortens the search, as when l1 goes along a path."""
    scale = np.where(A.any(axis=0), lengths(A), 1)
    A, price = A / scale, l1 / 2 / scale
    w = np.zeros(len(scale)) if start is None else start * scale
    signs, tried = np.sign(w), set()
    while signs.tobytes() not in tried:  # E always falls, so only rounding can bring a set back
        tried.add(signs.tobytes())
        w, signs, residual = _settle(A, z, price, w, signs)
        pull = A.T @ residual
        # A weight at 0 stays there unless the residuals pull on it harder than its price.
        excess = (np.abs(pull) - price * (1 + 1e-10) - 4 * EPSILON * lengths(residual)) * (w == 0)
        if not np.any(excess > 0):
            break
        keenest = np.argsort(-excess, kind="stable")[: 1 + np.count_nonzero(w) // 4]
        signs[keenest] += np.sign(pull[keenest]) * (excess[keenest] > 0)
    return w / scale


def _settle(
    A: Floats, z: Floats, price: Floats, w: Floats, signs: Floats
) -> tuple[Floats, Floats, Floats]:
    """Move to the best weights with these signs, dropping each that reaches 0 on the way."""
    while (active := np.flatnonzero(signs)).size:
        checkpoint()
        # The rows of rounding's size keep R invertible when the active inputs are dependent.
        Q, R = np.linalg.qr(np.vstack([A[:, active], 4 * EPSILON * np.eye(len(active))]))
        fitted = z @ Q[: len(z)] - np.linalg.solve(R.T, (price * signs)[active])
        here, goal = w[active], np.linalg.solve(R, fitted)
        crossing = goal * signs[active] < 0
        if not crossing.any():
            w[active] = goal
            return w, np.sign(w), z - Q[: len(z)] @ fitted
        reach = np.full(len(active), np.inf)
        reach[crossing] = here[crossing] / (here - goal)[crossing]
        w[active] = here + reach.min() * (goal - here)
        first = active[reach.argmin()]
        w[first] = signs[first] = 0
    return w, signs, z
