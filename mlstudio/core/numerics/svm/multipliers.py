"""The method of multipliers, for an SVM with the hundreds of features that a kernel gives.

With β = (b; w), aᵢ = yᵢ(1; φ(xᵢ)), earlier multipliers α⁰ and a penalty parameter σ, let

    αᵢ(β) = clip(α⁰ᵢ + σ(rᵢ − aᵢᵀβ), 0, Cᵢ).

Newton's method solves w = Σ αᵢ(β) yᵢφ(xᵢ). Then α becomes α⁰, σ grows, and so on until the KKT
conditions hold. Only rows with 0 < α < C enter a Newton step, and they are few.
See Yan and Li, "An efficient augmented Lagrangian method for support vector machine" (2020).
"""

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.numerics.svm.constraints import Constraints
from mlstudio.core.numerics.svm.solution import rightly_bounded, violation

MAX_ROUNDS = 100
MAX_NEWTON_STEPS = 50
SIGMA_GROWTH, LARGEST_SIGMA = 3.5, 1e10  # any larger, and rounding in f(x) would show in α
LEAST_CURVATURE = 0.01  # beside the 1 that ½‖w‖² gives, a feature that adds less needs no Hessian
# b is the weight of a constant feature, and is penalised only for its change within a round.
# A large constant makes even that penalty small.
CONSTANT = 30.0


def minimise(Phi: Floats, constraints: Constraints, tolerance: float) -> tuple[Floats, Floats]:
    """α and each wᵀφ(xᵢ), for features Phi that come roughly in falling order of size."""
    y, r, C = constraints[:3]
    A = np.empty((len(y), 1 + Phi.shape[1]))
    A[:, 0] = CONSTANT * y
    np.multiply(Phi[constraints.rows], y[:, None], out=A[:, 1:])
    sizes = np.einsum("ij,ij->j", Phi, Phi)
    beta, gradient = np.zeros((2, A.shape[1]))
    alpha, excess = np.zeros(len(y)), -r  # the excess is yf(x) − r
    sigma, reach = min(1, C.min()) / 10, np.inf
    for _ in range(MAX_ROUNDS):
        # A round leaves out rows that are well clear of the margin, and its Newton steps leave
        # out features that are too small to bend the objective.
        rows = np.flatnonzero(~rightly_bounded(excess, alpha, C) | (np.abs(excess) <= reach))
        curved = 2 + int(np.flatnonzero(sigma * sizes > LEAST_CURVATURE).max(initial=0))
        near = A if len(rows) == len(A) else A[rows]
        step, alpha[rows], gradient = _round(
            near, C[rows], alpha[rows], excess[rows], gradient, sigma, curved, tolerance / 10
        )
        beta += step
        gradient[0] -= step[0]
        earlier, excess = excess, A @ beta - r
        reach = np.abs(excess - earlier).max() / 10
        if max(violation(excess, alpha, C), np.abs(gradient).max()) < tolerance:
            break
        sigma = min(SIGMA_GROWTH * sigma, LARGEST_SIGMA)
    return alpha, (Phi @ beta[1:])[constraints.rows]


def _round(
    A: Floats,
    C: Floats,
    before: Floats,
    excess: Floats,
    gradient: Floats,
    sigma: float,
    curved: int,
    tolerance: float,
) -> tuple[Floats, Floats, Floats]:
    """Newton's method for one σ: the change in β, the new α, and the gradient that is left.

    Only the first `curved` entries of β enter the Hessian.
    """
    unclipped, alpha = before - sigma * excess, before
    total, moved = np.zeros(len(gradient)), np.inf
    for steps_left in reversed(range(MAX_NEWTON_STEPS)):
        checkpoint()
        earlier, alpha = alpha, np.clip(unclipped, 0, C)
        changed = np.flatnonzero(alpha != earlier)
        rows = changed if 4 * len(changed) < len(A) else slice(None)
        gradient = gradient - (alpha - earlier)[rows] @ A[rows]
        # There is no point in more accuracy than the next round's change of α will leave.
        enough = moved < max(np.abs(alpha - before).max(initial=0) / sigma, tolerance)
        if enough or not steps_left or np.abs(gradient).max() < tolerance:
            break
        step = -gradient
        free = (unclipped > 0) & (unclipped < C)
        step[:curved] = _newton_step(A[free, :curved], sigma, gradient[:curved])
        rate = -sigma * (A @ step)
        length = _best_length(unclipped, rate, C, float(gradient @ step), float(step @ step), sigma)
        total, gradient = total + length * step, gradient + length * step
        unclipped, moved = unclipped + length * rate, np.abs(rate).max(initial=0) / sigma
    return total, alpha, gradient


def _newton_step(free: Floats, sigma: float, gradient: Floats) -> Floats:
    """Solve (I + σFᵀF) step = −gradient, in whichever of its two forms is the smaller."""
    if len(free) > len(gradient):
        return np.linalg.solve(sigma * (free.T @ free) + np.eye(len(gradient)), -gradient)
    inner = np.linalg.solve(free @ free.T + np.eye(len(free)) / sigma, free @ gradient)
    return inner @ free - gradient


def _best_length(
    start: Floats, rate: Floats, C: Floats, slope: float, least: float, sigma: float
) -> float:
    """Where the objective is lowest along a Newton step, up to the whole step.

    The unclipped α go from `start` to `start + rate`. The objective's `slope` grows at a rate of
    at least `least`, which changes wherever an α meets a bound.
    """
    end = start + rate
    low, high = np.flatnonzero((start > 0) != (end > 0)), np.flatnonzero((start < C) != (end < C))
    if len(low) == len(high) == 0:
        return 1.0
    times = np.concatenate([-start[low] / rate[low], (C[high] - start[high]) / rate[high]])
    bends = np.concatenate([rate[low] * np.abs(rate[low]), -rate[high] * np.abs(rate[high])])
    order = np.argsort(times)
    times = np.concatenate([[0], times[order], [1]])
    growth = np.maximum(np.concatenate([[-slope], bends[order] / sigma]).cumsum(), least)
    slopes = np.concatenate([[slope], growth * np.diff(times)]).cumsum()
    return float(np.interp(0, slopes, times))
