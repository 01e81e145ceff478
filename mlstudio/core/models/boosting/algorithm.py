"""Gradient boosting (Friedman, 2001): each small tree is fitted to what is left to fit.

    F₀(x) = the best constant
    rᵢ = yᵢ − Fₜ₋₁(xᵢ)              the residuals, which are the loss's negative gradient
    hₜ = a regression tree on the rᵢ
    Fₜ(x) = Fₜ₋₁(x) + η hₜ(x)        η is the learning rate

For classes F is the log-odds, and rᵢ = yᵢ − pᵢ. More than two classes have an F and a tree each.

scikit-learn runs the loop, and its stages are replayed here. Its histogram version is used, which
tries at most 255 cuts of each input, and is up to ten times as fast for it.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import cache, cached_property
from itertools import islice
from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Remedy
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.adapter import (
    LARGEST_SIZE,
    Adapted,
    Estimator,
    badly_scaled,
    from_logs,
    kind,
)
from mlstudio.core.learning.ensembles.staged import Staged
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.trees.nodes import NO_QUESTION, Tree
from mlstudio.core.numerics.families import sigmoid
from mlstudio.core.numerics.lattice import Lattice

# A leaf of a classifier answers Σr / (Σp(1 − p) + λ). Without λ, a rare class makes that explode.
DAMPING = 1.0


def estimator(problem: Problem, settings: Settings) -> Estimator:
    arguments = {
        "max_iter": settings["rounds"],
        "learning_rate": settings["rate"],
        "max_depth": settings["depth"],
        "max_leaf_nodes": None,
        "min_samples_leaf": settings["leaf"],
        "early_stopping": False,  # or a large table would quietly lose a tenth of its rows
        "random_state": 0,  # a very large table's cuts are chosen from a sample
    }
    if problem.task.predicts_classes:
        arguments["l2_regularization"] = DAMPING
    huge = bool(np.abs(problem.X).max(initial=0) > LARGEST_SIZE)
    scale_target = problem.task.predicts_numbers and badly_scaled(problem.y)
    name = f"HistGradientBoosting{kind(problem)}"
    return Estimator("sklearn.ensemble", name, arguments, huge, scale_target)


class Boosted(Adapted, Staged):
    least_share = 0.0

    def __init__(self, problem: Problem, settings: Settings) -> None:
        with _one_thread():
            super().__init__(problem, estimator(problem, settings))
        self.size, self.rate = settings["rounds"], settings["rate"]
        # Each round's nodes, for one tree or for one to a class. They have no public name.
        self._nodes = [[tree.nodes for tree in trees] for trees in self.estimator._predictors]
        unsplit = all(len(nodes) == 1 for nodes in self._nodes[0])
        if unsplit and settings["leaf"] > 1 and np.ptp(problem.y) and np.ptp(problem.X, 0).any():
            self.notes += (_too_few(settings["leaf"]),)

    @cached_property
    def start(self) -> Floats:
        """F₀: the mean, or the log-odds of the classes."""
        y, weights = self.problem.y, self.problem.row_weights
        if self.problem.task.predicts_numbers:
            return np.average(y, weights=weights)
        logs = np.log(np.bincount(y, weights))
        return from_logs(logs[None] - logs.mean())[0]

    def answers(self, Z: Floats) -> Floats:
        with _one_thread():
            if self.problem.task.predicts_numbers:
                return super().answers(Z)
            return self.estimator.decision_function(Z)

    def staged_scores(self, X: Floats) -> Iterator[Floats]:
        with _one_thread():
            if self.problem.task.predicts_numbers:
                for scores in self.estimator.staged_predict(self.inputs(X)):
                    yield scores * self.y_scale + self.y_shift
            else:
                yield from self.estimator.staged_decision_function(self.inputs(X))

    def scores_after(self, count: int, X: Floats) -> Floats:
        if not count or not len(X):
            return np.full((len(X), *self.start.shape), self.start)
        return next(islice(self.staged_scores(X), count - 1, None))

    def lattice_scores(self, lattice: Lattice) -> Floats:
        return lattice.stepwise(self.scores, *self.cuts(self.size))

    def cuts(self, count: int) -> tuple[Ints, Floats]:
        """The input and the threshold of every question in the first `count` rounds."""
        nodes = np.concatenate([n for trees in self._nodes[: max(count, 1)] for n in trees])
        return self._questions(nodes)

    def tree(self, number: int, output: int = 0) -> Tree:
        """hₜ for t = `number`, as a tree of our own. `output` is its class, among more than two."""
        nodes = self._nodes[number - 1][output]
        order, parent = [0], [-1]
        for place, node in enumerate(order):  # ours are numbered level by level
            if not nodes["is_leaf"][node]:
                order += [nodes["left"][node], nodes["right"][node]]
                parent += [place, place]
        nodes = nodes[order]
        branches, points = np.where(nodes["is_leaf"], 0, 2), nodes["count"].astype(float)
        answer = nodes["value"][:, None] * self.y_scale / self.rate
        return Tree(
            *self._questions(nodes), 1 + branches.cumsum() - branches, branches, np.array(parent),
            nodes["depth"].astype(int), points, points / points[np.maximum(parent, 0)], answer,
        )  # fmt: skip

    def _questions(self, nodes: Any) -> tuple[Ints, Floats]:
        j = nodes["feature_idx"]
        thresholds = nodes["num_threshold"] * self.scale[j] + self.shift[j]
        return np.where(nodes["is_leaf"], NO_QUESTION, j), thresholds

    def report(self) -> dict[str, Any]:
        return {"start": self.start}


def residuals(problem: Problem, scores: Floats) -> Floats:
    """What is left to fit, (m, 1); or with more than two classes (m, K)."""
    if problem.task.predicts_numbers:
        return (problem.y - scores)[:, None]
    if scores.ndim == 1:
        return (problem.y - sigmoid(scores))[:, None]
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.eye(odds.shape[1])[problem.y] - odds / odds.sum(axis=1, keepdims=True)


def mean_loss(problem: Problem, scores: Floats) -> float:
    """What the rounds make small: the squared error, or the cross-entropy."""
    if problem.task.predicts_numbers:
        losses = (problem.y - scores) ** 2
    elif scores.ndim == 1:
        losses = np.logaddexp(0, -problem.signs * scores)
    else:
        losses = np.logaddexp.reduce(scores, axis=1) - scores[np.arange(len(scores)), problem.y]
    return float(np.average(losses, weights=problem.weights))


def _one_thread() -> AbstractContextManager[object]:
    """Its threads wait for each other at every node, which takes ages if a core is busy."""
    return _thread_pools().limit(limits=1, user_api="openmp")


@cache
def _thread_pools() -> Any:
    import sklearn.ensemble  # noqa: F401  (only the pools that are loaded can be found)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _too_few(leaf: int) -> Note:
    text = N_("No useful cut leaves {leaf} points on each side, so the trees add nothing.")
    smaller = Remedy(N_("Allow leaves of one point"), {"model.leaf": 1})
    return Note("too-few-to-split", text, leaf=leaf).with_remedy(smaller)
