"""A random forest (Zhou, *Machine Learning*, §8.3.2): bagged trees, made less alike.

Each node may choose among only k of the d inputs, drawn at random. scikit-learn grows the trees,
and `Bagged` takes the mean of their answers.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.adapter import Adapted, Estimator, badly_scaled, kind
from mlstudio.core.learning.ensembles.bagged import Bagged, Member
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.seeds import seed_of
from mlstudio.core.numerics.lattice import Lattice

CELLS_AT_ONCE = 200_000  # rows × inputs × trees between two checkpoints: about 0.1 s


def estimator(problem: Problem, settings: Settings) -> Estimator:
    arguments = {
        "n_estimators": settings["trees"],
        "max_depth": settings["depth"],
        "min_samples_leaf": settings["leaf"],
        "random_state": seed_of(problem, settings),
    }
    if settings["k"]:
        arguments["max_features"] = min(settings["k"], max(problem.X.shape[1], 1))
    scale_target = problem.task.predicts_numbers and badly_scaled(problem.y)
    name = f"RandomForest{kind(problem)}"
    return Estimator("sklearn.ensemble", name, arguments, badly_scaled(problem.X), scale_target)


class Grower(Adapted):
    def _learn(self) -> None:
        """A few trees at a time, so that it can be stopped. They come out just the same."""
        count = self.estimator.n_estimators
        stride = max(1, CELLS_AT_ONCE // max(self.problem.X.size, 1))
        for size in (*range(stride, count, stride), count):
            checkpoint()
            self.estimator.set_params(n_estimators=size, warm_start=True)
            super()._learn()


class ForestTree(Member):
    def __init__(self, grower: Grower, nodes: Any, drawn: Ints) -> None:
        super().__init__(grower.problem, drawn)
        self.nodes = nodes
        self.values = nodes.value[:, 0] * grower.y_scale + grower.y_shift  # each node's answer

    def answers(self, Z: Floats) -> Floats:
        return self.values.take(self.nodes.apply(Z.astype(np.float32, copy=False)), axis=0)

    def lattice_answers(self, lattice: Lattice) -> Floats:
        return lattice.stepwise(self.answers, self.nodes.feature, self.nodes.threshold)


class Forest(Bagged):
    members: Sequence[ForestTree]

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.grower = Grower(problem, estimator(problem, settings))
        trees, samples = (
            self.grower.estimator.estimators_,
            self.grower.estimator.estimators_samples_,
        )
        self.k = trees[0].max_features_  # inputs that a node chooses among
        grown = zip(trees, samples, strict=True)
        super().__init__(
            problem, [ForestTree(self.grower, tree.tree_, drawn) for tree, drawn in grown]
        )

    def inputs(self, X: Floats) -> Floats:
        return self.grower.inputs(X).astype(np.float32)

    def lattice_scores(self, lattice: Lattice) -> Floats:
        """On the grid as the trees see it, so that each value falls on the right side of a cut."""
        xs = self.inputs(replace(lattice, ys=lattice.ys[:1]).points())[:, lattice.across]
        ys = self.inputs(replace(lattice, xs=lattice.xs[:1]).points())[:, lattice.up]
        base = self.inputs(lattice.base[None])[0]
        return super().lattice_scores(replace(lattice, base=base, xs=xs, ys=ys))

    def report(self) -> dict[str, Any]:
        """`importances` is each input's share of the impurity that the trees removed."""
        width = len(self.problem.names)
        shares = (tree.nodes.compute_feature_importances()[:width] for tree in self.members)
        total = sum(shares, np.zeros(width))
        return {**super().report(), "importances": total / (total.sum() or 1)}
