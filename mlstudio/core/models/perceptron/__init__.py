"""Rosenblatt's perceptron. With labels y = ±1, start at 0, go round the points in order, and

    wherever yᵢ(wᵀxᵢ + b) ≤ 0:   w ← w + yᵢxᵢ,   b ← b + yᵢ

If a hyperplane separates the classes this comes to an end (Novikoff, 1962). If none does, it never
does. A learning rate would only scale w and b together, so there is none.
"""

from collections import deque
from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Settings
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.data.tasks import CLUSTERING as CLUSTERING
from mlstudio.core.data.tasks import DENSITY as DENSITY
from mlstudio.core.data.tasks import REGRESSION as REGRESSION
from mlstudio.core.data.tasks import Task as Task
from mlstudio.core.learning import scaling
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.model import Family, Model
from mlstudio.core.learning.recipe import EXACT_NEWTON as EXACT_NEWTON
from mlstudio.core.learning.recipe import (
    LINEAR_MODELS,
    ScriptDraft,
    Source,
)
from mlstudio.core.learning.recipe import NoEquivalent as NoEquivalent
from mlstudio.core.models.hard_svm import widest_margin
from mlstudio.core.models.perceptron.show import PerceptronFit, State

PATIENCE = 500  # updates after which it goes on only if the classes can be separated
MAX_UPDATES = 50_000
MAX_CELLS = 1_000_000_000  # read while looking for mistakes


def fit(problem: Problem, settings: Settings) -> Fit:
    [last] = deque(states(problem), maxlen=1)
    return PerceptronFit(problem, last, states)


def states(problem: Problem) -> Iterator[State]:
    """β = (w; b) at the start, after each update, and once more with how the run ended."""
    A = np.column_stack([problem.X, np.ones(len(problem.y))]) * (2.0 * problem.y - 1)[:, None]
    pushes = A if problem.weights is None else A * problem.weights[:, None]
    beta, visits, updates, ending = np.zeros(A.shape[1]), 0, 0, "separated"
    yield State(beta, updates)
    while (passed := _right_in_a_row(A, beta, visits % len(A))) < len(A):
        checkpoint()
        if updates == PATIENCE and not widest_margin(problem):
            ending = "not-separable"
            break
        if updates >= PATIENCE and (updates == MAX_UPDATES or visits * len(beta) > MAX_CELLS):
            ending = "step-limit"
            break
        i = (visits + passed) % len(A)
        beta, visits, updates = beta + pushes[i], visits + passed + 1, updates + 1
        yield State(beta, updates, i)
    yield State(beta, updates, ending=ending)


def _right_in_a_row(A: Floats, beta: Floats, start: int) -> int:
    """How many points, going round from `start`, come before the next mistake."""
    passed, batch = 0, 128
    while passed < len(A):
        at = (start + passed) % len(A)
        wrong = A[at : at + batch].dot(beta) <= 0
        if wrong[first := int(wrong.argmax())]:
            return passed + first
        passed, batch = passed + len(wrong), 4 * batch
    return passed


def recipe(draft: ScriptDraft) -> Source:
    draft.shows_weights = draft.same_scores = True
    rounds = 1 + draft.trained.fit.report()["updates"]  # each but the last has at least one
    arguments = {"shuffle": False, "tol": None, "max_iter": rounds, **draft.class_weight()}
    return draft.call(LINEAR_MODELS, "Perceptron", **arguments)


MODEL = Model(
    id="perceptron",
    title=N_("Perceptron"),
    summary=N_("Nudges a line at each mistake, and stops at the first line that makes none."),
    recipe=recipe,
    family=Family.NETWORKS,
    rank=1,
    tasks=(CLASSIFICATION,),
    fit=fit,
    needs_scaling=lambda sample, settings: scaling.sizes_differ(sample),
)
