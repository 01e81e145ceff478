"""Mehrotra's primal-dual interior point method for the soft-margin problem.

    minimise ½ Σⱼ λⱼβⱼ² + Σᵢ cᵢξᵢ   subject to   aᵢᵀβ + ξᵢ − sᵢ = rᵢ,   ξᵢ ≥ 0,   sᵢ ≥ 0

Here β = (w; b), aᵢ = yᵢ(xᵢ; 1), and the λ of b is 0. With multipliers α and μ, the optimum has

    λβ = Σᵢ αᵢaᵢ,   αᵢ + μᵢ = cᵢ,   αᵢsᵢ = 0,   μᵢξᵢ = 0.

The method takes Newton steps towards αᵢsᵢ = μᵢξᵢ = τcᵢ while τ falls to 0. Each step is one
(d + 1) × (d + 1) system, and a dozen or two are enough whatever C is.
See Nocedal and Wright, Numerical Optimization, §16.6.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from mlstudio.core.base.arrays import Floats, Mask
from mlstudio.core.base.cancel import checkpoint

MAX_ITERATIONS = 200
LEAST_GAP = 1e-22  # far past any gap that counts as exact: further steps would only add rounding
# The most that a step takes of its way to the boundary: hugging that can lead to a cycle.
SHORT_STEP, CAUTIOUS_STEP, LONG_STEP = 0.9, 0.95, 0.995


class Programme(NamedTuple):
    A: Floats  # (d + 1, m): column i is aᵢ
    r: Floats  # (m,)
    c: Floats  # (m,)
    ridge: Floats  # (d + 1,): λ


class Iterate(NamedTuple):
    beta: Floats
    alpha: Floats
    gap: float  # Σαs + Σμξ, as a share of the objective
    vanishing: Mask  # (2, m): whether each α, and each μ, is heading for 0


def iterates(programme: Programme, cautious: bool = False) -> Iterator[Iterate]:
    """Ever better points, until rounding stops the progress. `cautious` is slower but surer."""
    A, r, c, ridge = programme
    beta, total = np.zeros(len(A)), 2 * c.sum()
    # Row 0 pairs α with s, and row 1 pairs μ with ξ. A far-off point starts with a small α.
    s, xi = np.maximum(1, np.maximum(np.abs(A).max(axis=0) / 4, -r)), 2 * np.maximum(1, r)
    alpha = c * xi / (xi - 2 + 4 * s)
    dual, primal = np.array([alpha, c - alpha]), np.array([s, xi])
    opposite = np.array([[1.0], [-1.0]])  # α + μ is fixed, so μ moves against α
    factorise, longest = (_by_qr, CAUTIOUS_STEP) if cautious else (_by_normal_equations, LONG_STEP)
    for _ in range(MAX_ITERATIONS):
        checkpoint()
        products = np.vdot(dual, primal)
        gap = products / (ridge @ beta**2 / 2 + c @ primal[1])
        if not gap > LEAST_GAP:
            return
        ratio = primal / dual
        shortfall = r - beta @ A
        try:
            newton = factorise(programme, 1 / (ratio[0] + ratio[1]), A @ dual[0] - ridge * beta)
            # Predictor: aim straight at τ = 0. Changes are held as shares of the present values.
            d_dual = newton(shortfall)[1] * opposite / dual
            yield Iterate(beta, dual[0], gap, d_dual < -0.5)
            length = 1 / max(1, -d_dual.min(), 1 + d_dual.max())
            second_order = -d_dual * (1 + d_dual) * primal
            left = 1 - length + length**2 * np.vdot(second_order, dual) / products
            # Corrector: aim at a τ that is the smaller, the further the predictor got.
            target = (max(left, 0) ** 3 * products / total) * c / dual - second_order
            d_beta, d_alpha = newton(shortfall + target[0] - target[1])
        except np.linalg.LinAlgError:
            return
        d_dual = d_alpha * opposite / dual
        d_primal = target / primal - 1 - d_dual
        # Stop short of the boundary, the more so when it is near.
        room = 1 / max(0.5, -d_dual.min(), -d_primal.min())
        length = min(1, room * min(max(SHORT_STEP, room), longest))
        beta = beta + length * d_beta
        dual, primal = dual * (1 + length * d_dual), primal * (1 + length * d_primal)


Newton = Callable[[Floats], tuple[Floats, Floats]]


def _by_normal_equations(programme: Programme, D: Floats, residual: Floats) -> Newton:
    """Solves λ Δβ − A Δα = residual and AᵀΔβ + Δα / D = h, for any h."""
    A, ridge = programme.A, programme.ridge
    weighted = A * D
    matrix = weighted @ A.T
    matrix.flat[:: len(A) + 1] += ridge

    def solve(h: Floats) -> tuple[Floats, Floats]:
        d_beta = np.linalg.solve(matrix, residual + weighted @ h)
        return d_beta, D * (h - d_beta @ A)

    return solve


def _by_qr(programme: Programme, D: Floats, residual: Floats) -> Newton:
    """The same without forming ADAᵀ, which loses half the digits when inputs are nearly alike."""
    A, ridge = programme.A, programme.ridge
    root = np.sqrt(D)
    Q, R = np.linalg.qr(np.vstack([(A * root).T, np.diag(np.sqrt(ridge))]))
    Q, offset = Q[: len(D)], np.linalg.solve(R.T, residual)

    def solve(h: Floats) -> tuple[Floats, Floats]:
        rotated = offset + (root * h) @ Q
        return np.linalg.solve(R, rotated), D * h - root * (Q @ rotated)

    return solve
