"""The lasso, exactly: minimise ‖z − Aw‖² + l1‖w‖₁.

Once it is known which weights are not 0, and their signs s, the penalty is the linear l1 sᵀw and
least squares finishes the job. So we search for that active set (Osborne, Presnell and Turlach,
2000): let in the inputs most correlated with the residuals, and let out any weight that would
pass through 0.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.numerics.orthogonal import EPSILON, lengths

# Given the signs: the best weights under the linear penalty, and the correlations Aᵀ(z − Aw).
Solver: TypeAlias = Callable[[Floats], tuple[Floats, Floats]]
_ROUNDING = 4 * EPSILON  # what a factorisation can leave in a column of length 1
_TIE = 1e-10  # a correlation must pass its threshold by this share, so that a tie stays out


def with_ridge(A: Floats, z: Floats, l2: float) -> tuple[Floats, Floats]:
    """A ridge penalty is one more row, √l2 wⱼ = 0, for each weight."""
    if not l2:
        return A, z
    return np.vstack([A, l2**0.5 * np.eye(A.shape[1])]), np.pad(z, (0, A.shape[1]))


def column_scale(A: Floats) -> Floats:
    return np.where(A.any(axis=0), lengths(A), 1)


def active_set_lasso(A: Floats, z: Floats, l1: float, start: Floats | None = None) -> Floats:
    """`start` only shortens the search, as when l1 goes along a path."""
    scale = column_scale(A)
    A, thresholds = A / scale, l1 / 2 / scale

    def solve(signs: Floats) -> tuple[Floats, Floats]:
        active, w = np.flatnonzero(signs), np.zeros(len(signs))
        # The rows of rounding's size keep R invertible when the active inputs are dependent.
        Q, R = np.linalg.qr(np.vstack([A[:, active], _ROUNDING * np.eye(len(active))]))
        fitted = z @ Q[: len(z)] - np.linalg.solve(R.T, (thresholds * signs)[active])
        w[active], residual = np.linalg.solve(R, fitted), z - Q[: len(z)] @ fitted
        correlations = A.T @ residual
        correlations[np.abs(correlations) <= _ROUNDING * lengths(residual)] = 0
        return w, correlations

    first = np.zeros(len(scale)) if start is None else start * scale
    return search(solve, thresholds, first) / scale


def search(solve: Solver, thresholds: Floats, w: Floats) -> Floats:
    """A weight at 0 stays there unless its input's correlation passes its threshold."""
    signs, tried = np.sign(w), set()
    while signs.tobytes() not in tried:  # E always falls, so only rounding can bring a set back
        tried.add(signs.tobytes())
        w, correlations = _best_with_signs(solve, w, signs)
        signs = np.sign(w)
        violations = np.where(w == 0, np.abs(correlations) - thresholds * (1 + _TIE), 0)
        worst = np.argsort(-violations, kind="stable")[: 1 + np.count_nonzero(w) // 4]
        entering = worst[violations[worst] > 0]
        if not len(entering):
            break
        signs[entering] = np.sign(correlations[entering])
    return w


def _best_with_signs(solve: Solver, w: Floats, signs: Floats) -> tuple[Floats, Floats]:
    """Move to the best weights with these signs, dropping each that reaches 0 on the way."""
    while True:
        checkpoint()
        goal, correlations = solve(signs)
        crossing = np.flatnonzero(goal * signs < 0)
        if not len(crossing):
            return goal, correlations
        shares = w[crossing] / (w - goal)[crossing]  # of the way, at which each reaches 0
        w, leaving = w + shares.min() * (goal - w), crossing[shares.argmin()]
        w[leaving] = signs[leaving] = 0
