"""Many rows, few of which matter.

A subsample shows roughly where the margin is. Rows far inside or outside it are merged into
their means, which changes nothing as long as each stays on its side. That is then checked for
every row, so the answer is the optimum of the whole problem.
See Portnoy and Koenker, "The Gaussian hare and the Laplacian tortoise" (1997).
"""

import numpy as np

from mlstudio.core.base.arrays import Floats, Mask, thinned
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.numerics.svm import active_set
from mlstudio.core.numerics.svm.active_set import ROUNDING, Optimum
from mlstudio.core.numerics.svm.interior_point import Programme, iterates
from mlstudio.core.numerics.svm.solution import rightly_bounded

ROUGH_GAP = 1e-2  # a subsample's optimum is no nearer than this to the whole problem's anyway
LEAST_BAND = 1e-3  # in units of the margin: a narrower rounding is too sharp for Newton's method


def minimise(programme: Programme) -> Optimum:
    A, r, c, _ridge = programme
    size = max(500, int(2 * A.size**0.5), 6 * len(A))
    if len(c) < 2.5 * size:
        return active_set.minimise(programme)
    excess = _refined(programme, _rough(programme, size), size) @ A - r
    working, inside = _nearest(excess, size), excess < 0
    while working.sum() < len(c) / 2:
        optimum = _merged_optimum(programme, working, inside)
        excess = optimum.beta @ A - r
        violators = ~(working | rightly_bounded(excess, optimum.alpha, c))
        doubtful = np.flatnonzero(violators)
        sizes = np.abs(optimum.beta) @ np.abs(A.take(doubtful, axis=1))
        violators[doubtful] = np.abs(excess[doubtful]) > ROUNDING * sizes
        if not violators.any():
            return optimum
        if violators.sum() > size:
            size *= 2
            violators = _nearest(excess, size)
        working, inside = working | violators, excess < 0
    return active_set.minimise(programme)


def _rough(programme: Programme, size: int) -> Floats:
    """β from a subsample in which each class keeps its total cost."""
    A, r, c, ridge = programme
    picks, costs = [], []
    for rows in (np.flatnonzero(A[-1] > 0), np.flatnonzero(A[-1] < 0)):
        picked = rows[thinned(len(rows), size // 2)]
        picks.append(picked)
        costs.append(c[picked] * (c[rows].sum() / c[picked].sum()))
    few = np.concatenate(picks)
    sample = Programme(A.take(few, axis=1), r[few], np.concatenate(costs), ridge)
    beta: Floats = np.zeros(len(A))
    for point in iterates(sample):
        beta = point.beta
        if point.gap < ROUGH_GAP:
            break
    return beta


def _refined(programme: Programme, beta: Floats, size: int) -> Floats:
    """A better β, by Newton's method on all rows with the hinge's corner rounded off.

    The rounding covers a band of rows round the margin, which shrinks to about `size` of them.
    """
    A, r, c, ridge = programme
    excess, band = beta @ A - r, max(size, len(c) // 6)
    for _ in range(12):
        checkpoint()
        distances = np.abs(excess)
        sample = np.sort(distances[thinned(len(c), 4000)])
        half = sample[len(sample) * band // len(c)]  # of the band's width
        if not half > LEAST_BAND:
            break
        near = np.flatnonzero(distances <= half)
        few = near[thinned(len(near), 2 * size)]
        B = A.take(few, axis=1)
        hessian = (B * c[few]) @ B.T * (len(near) / len(few) / (2 * half)) + np.diag(ridge)
        downhill = A @ _alpha(c, excess / half) - ridge * beta
        step = np.linalg.lstsq(hessian, downhill)[0]
        change = step @ A
        for _ in range(10):  # halve a step that would end far up the other side
            slope = ridge * (beta + step) @ step - _alpha(c, (excess + change) / half) @ change
            if slope <= downhill @ step / 2:
                break
            step, change = step / 2, change / 2
        beta, excess = beta + step, excess + change
        if np.abs(change[few]).mean() < half / 2:
            if band == size:
                break
            band = max(size, band // 3)
    return beta


def _alpha(c: Floats, place: Floats) -> Floats:
    """α under the rounded hinge: it falls from c to 0 as `place` goes from −1 to 1."""
    return c * np.clip((1 - place) / 2, 0, 1)


def _nearest(excess: Floats, size: int) -> Mask:
    chosen = np.zeros(len(excess), dtype=bool)
    chosen[np.argpartition(np.abs(excess), min(size, len(excess) - 1))[:size]] = True
    return chosen


def _merged_optimum(programme: Programme, working: Mask, inside: Mask) -> Optimum:
    """The optimum when the rows that are not `working` become one row per class and side."""
    A, r, c, ridge = programme
    positive, rows = A[-1] > 0, np.flatnonzero(working)
    groups = [~working & y & side for y in (positive, ~positive) for side in (inside, ~inside)]
    members = np.where([group for group in groups if group.any()], c, 0)
    costs = members.sum(axis=1)
    merged = Programme(
        np.hstack([A.take(rows, axis=1), A @ members.T / costs]),
        np.append(r[rows], members @ r / costs),
        np.append(c[rows], costs),
        ridge,
    )
    beta, few, gap = active_set.minimise(merged)
    alpha = (few[len(rows) :] / costs) @ members
    alpha[rows] = few[: len(rows)]
    return Optimum(beta, alpha, gap)
