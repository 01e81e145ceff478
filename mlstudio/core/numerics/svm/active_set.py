"""From nearly optimal to exact.

Once it is known which α are 0 and which are at their bound, the other rows lie on the margin,
and the optimum solves linear equations. The KKT conditions then say whether the guess was right.
"""

from typing import NamedTuple

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.numerics.svm.interior_point import Iterate, Programme, iterates

ROUNDING = 2e-14  # how far a sum may be off, as a share of the sizes of its terms
RANK_TOLERANCE = 1e-14  # a singular value that is a smaller share of the largest is rounding
# Duality gaps, as shares of the primal.
GUESSING_GAP = 1e-4  # from here on, a guess at which α vanish is worth polishing
CONVERGED_GAP = 1e-8  # this will do as the answer, even unpolished
GOOD_GAP = 1e-10  # not worth a second, slower run
EXACT_GAP = 1e-13  # nothing better can be told from it


class Optimum(NamedTuple):
    beta: Floats
    alpha: Floats
    gap: float  # primal minus dual as a share of the primal, leaving out what rounding explains


def minimise(programme: Programme) -> Optimum:
    """The optimum, or the nearest to it that floating point could get."""
    found = [Optimum(np.zeros(len(programme.A)), np.zeros(len(programme.c)), np.inf)]
    for cautious in (False, True):
        tried, point = None, None
        for point in iterates(programme, cautious):
            guess = point.vanishing.tobytes()
            if point.gap < GUESSING_GAP and (guess != tried or point.gap < GOOD_GAP):
                tried = guess
                found.append(with_gap(programme, *polish(programme, point)))
                if found[-1].gap < EXACT_GAP:
                    return found[-1]
                if point.gap < CONVERGED_GAP:
                    found.append(with_gap(programme, point.beta, point.alpha))
        if point is not None:
            found.append(with_gap(programme, point.beta, point.alpha))
        if min(optimum.gap for optimum in found) < GOOD_GAP:
            break
    return min(found, key=lambda optimum: optimum.gap)


def polish(programme: Programme, point: Iterate) -> tuple[Floats, Floats]:
    """The β and α that are optimal if `point` is right about which multipliers vanish."""
    A, r, c, ridge = programme
    at_zero, at_bound = point.vanishing
    free = np.flatnonzero(~(at_zero | at_bound))
    alpha, beta = np.where(at_bound, c, 0), point.beta.copy()
    bound_sum = A @ alpha  # Σαᵢaᵢ over the rows at their bound
    bound_sum[np.abs(bound_sum) < ROUNDING / 10 * (np.abs(A) @ alpha)] = 0
    if not len(free):
        beta[:-1] = bound_sum[:-1] / ridge[:-1]
        return beta, alpha
    # More rows than needed may lie on the margin, so this takes the least change that will do.
    rows = A[:, free].T
    unit = 1 / np.sqrt((rows**2).mean(axis=0) + ridge / alpha.max(initial=point.alpha.max()))
    U, S, V = np.linalg.svd(rows * unit, full_matrices=len(free) < len(A))
    rank = np.count_nonzero(RANK_TOLERANCE * S[0] < S)
    V = V * unit
    inverse, null_space = (U[:, :rank] / S[:rank]) @ V[:rank], V[rank:]
    alpha[free] = point.alpha[free]
    for _ in range(2):  # the second turn removes the rounding of the first
        beta += (r[free] - rows @ beta) @ inverse
        if len(null_space):
            slope = null_space @ (bound_sum + alpha[free] @ rows - ridge * beta)
            beta += np.linalg.lstsq((null_space * ridge) @ null_space.T, slope)[0] @ null_space
        alpha[free] += inverse @ (ridge * beta - bound_sum - alpha[free] @ rows)
    return beta, np.clip(alpha, 0, c)


def with_gap(programme: Programme, beta: Floats, alpha: Floats) -> Optimum:
    """The duality gap is a sum of terms, each of which is 0 when one KKT condition holds."""
    A, r, c, ridge = programme
    sizes = np.abs(A)
    excess = _without_rounding(beta @ A - r, np.abs(beta) @ sizes)
    residual = _without_rounding(A @ alpha - ridge * beta, sizes @ alpha)
    slack = np.maximum(-excess, 0)
    gap = alpha @ excess + c @ slack + residual[:-1] ** 2 @ (0.5 / ridge[:-1])
    gap += abs(residual[-1]) * (1 + abs(beta[-1]))
    share = gap / (ridge @ beta**2 / 2 + c @ slack)
    return Optimum(beta, alpha, float(share) if np.isfinite(share) else np.inf)


def _without_rounding(values: Floats, sizes: Floats) -> Floats:
    return np.where(np.abs(values) < ROUNDING * sizes, 0, values)
