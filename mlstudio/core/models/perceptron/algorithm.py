"""Rosenblatt's perceptron (Zhou, *Machine Learning*, §5.2).

With the rows of X (m, d) and labels y = ±1, minimise Σᵢ max(0, −yᵢ(wᵀxᵢ + b)).
Start at 0, go round the points in order, and

    wherever yᵢ(wᵀxᵢ + b) ≤ 0:   w ← w + yᵢxᵢ,   b ← b + yᵢ

If a hyperplane separates the classes this comes to an end (Novikoff, 1962). If none does, it never
does. A learning rate would only scale w and b together, so there is none.
"""

from collections import deque
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.features import STANDARDISE
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.models.hard_svm.algorithm import SOFT_MARGIN, widest_margin

PATIENCE = 500  # updates after which it goes on only if the classes can be separated
MAX_UPDATES = 50_000
MAX_CELLS = 1_000_000_000  # read while looking for mistakes


class PerceptronState(NamedTuple):
    beta: Floats  # (d + 1,): w, then b
    updates: int
    row: int | None = None  # whose mistake led here
    ending: Literal["separated", "not-separable", "step-limit"] | None = None


def perceptron(problem: Problem) -> Iterator[PerceptronState]:
    """β at the start, after each update, and once more with how the run ended."""
    # Row i of A is yᵢ(xᵢ; 1), so Aβ holds every yᵢ(wᵀxᵢ + b), and an update adds that row to β.
    A = np.column_stack([problem.X, np.ones(len(problem.y))]) * problem.signs[:, None]
    weighted = A if problem.weights is None else A * problem.weights[:, None]
    beta, visits, updates = np.zeros(A.shape[1]), 0, 0
    yield PerceptronState(beta, updates)
    while (mistake := next_mistake(A, beta, visits)) is not None:
        checkpoint()
        if updates == PATIENCE and not widest_margin(problem):
            yield PerceptronState(beta, updates, ending="not-separable")
            return
        if updates >= PATIENCE and (updates == MAX_UPDATES or visits * len(beta) > MAX_CELLS):
            yield PerceptronState(beta, updates, ending="step-limit")
            return
        i = mistake % len(A)
        beta, visits, updates = beta + weighted[i], mistake + 1, updates + 1
        yield PerceptronState(beta, updates, i)
    yield PerceptronState(beta, updates, ending="separated")


def next_mistake(A: Floats, beta: Floats, start: int) -> int | None:
    """The first visit from `start` on that finds a mistake; None if a whole round finds none."""
    visit, batch = start, 128  # NumPy checks many rows almost as fast as one
    while visit < start + len(A):
        row = visit % len(A)
        wrong = A[row : row + batch].dot(beta) <= 0
        first = int(wrong.argmax())
        if wrong[first]:
            return visit + first
        visit, batch = visit + len(wrong), 4 * batch
    return None


def fit(problem: Problem, settings: Settings) -> "PerceptronFit":
    [last] = deque(perceptron(problem), maxlen=1)
    return PerceptronFit(problem, last)


class PerceptronFit(Fit):
    straight = True
    additive = ("updates",)

    def __init__(self, problem: Problem, state: PerceptronState) -> None:
        self.problem, self.updates = problem, state.updates
        self.w, self.b = self.linear = state.beta[:-1], float(state.beta[-1])
        self.functional = problem.signs * self.scores(problem.X)  # y·f(x)
        self.mistakes = int(np.count_nonzero(self.functional <= 0))
        self.objective = float((problem.row_weights * np.maximum(0, -self.functional)).sum())
        self.score_scale = float(np.abs(self.functional).mean()) / 2 or 1
        self.converged, norm = state.ending == "separated", np.linalg.norm(self.w)
        self.width = None if self.mistakes else float(2 * self.functional.min() / norm)
        if state.ending == "not-separable":
            text = N_(
                "These classes cannot be separated, so the perceptron would never stop. "
                "This is its line after {count:,} updates. Try the soft-margin SVM."
            )
            self.notes = (Note(state.ending, text, count=self.updates).with_remedy(SOFT_MARGIN),)
        elif state.ending == "step-limit":
            text = N_(
                "These classes can be separated, but the perceptron has not got there in "
                "{count:,} updates. Standardising often helps."
            )
            self.notes = (Note(state.ending, text, count=self.updates).with_remedy(STANDARDISE),)

    def scores(self, X: Floats) -> Floats:
        return X @ self.w + self.b

    def widest_width(self) -> float | None:
        """The width of the best margin that any line has."""
        widest = widest_margin(self.problem)
        return 2 / widest.norm if widest else None

    def report(self) -> dict[str, Any]:
        return {"updates": self.updates, "margin_width": self.width}
