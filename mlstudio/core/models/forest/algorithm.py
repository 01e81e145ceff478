"""A random forest (Zhou, *Machine Learning*, §8.3): trees on bootstrap samples, averaged."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.adapter import Adapted, Estimator, badly_scaled, from_shares, kind
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.seeds import seed_of
from mlstudio.core.numerics.lattice import Lattice


def estimator(problem: Problem, settings: Settings) -> Estimator:
    arguments = {
        "n_estimators": settings["trees"],
        "max_depth": settings["depth"],
        "min_samples_leaf": settings["leaf"],
        "random_state": seed_of(problem, settings),
    }
    scale_target = problem.task.predicts_numbers and badly_scaled(problem.y)
    name = f"RandomForest{kind(problem)}"
    return Estimator("sklearn.ensemble", name, arguments, badly_scaled(problem.X), scale_target)


class Forest(Adapted):
    def __init__(self, problem: Problem, settings: Settings) -> None:
        super().__init__(problem, estimator(problem, settings))
        self.trees = [member.tree_ for member in self.estimator.estimators_]

    def lattice_scores(self, lattice: Lattice) -> Floats:
        """A tree is constant between its cuts, so it is asked once for each box that they make."""
        if self.problem.task.predicts_numbers or self.recipe.scale_inputs:
            return super().lattice_scores(lattice)
        total = np.zeros((len(lattice.ys), len(lattice.xs), len(self.problem.labels)))
        for nodes in self.trees:
            xs, columns = _between_cuts(nodes, lattice.across, lattice.xs)
            ys, rows = _between_cuts(nodes, lattice.up, lattice.ys)
            points = self.inputs(replace(lattice, xs=xs, ys=ys).points()).astype(np.float32)
            shares = nodes.predict(points).reshape(len(ys), len(xs), -1)
            total += shares.take(columns, axis=1).take(rows, axis=0)
        return from_shares(total.reshape(-1, total.shape[2]) / len(self.trees))

    def answers_of_trees(self, x: Floats) -> Floats:
        """Each tree's prediction for one input: a number, or a row of the classes' shares."""
        point = self.inputs(x[None]).astype(np.float32)
        answers = np.array([nodes.predict(point).ravel() for nodes in self.trees])
        return answers * self.y_scale + self.y_shift

    def report(self) -> dict[str, Any]:
        return {"importances": self.estimator.feature_importances_[: len(self.problem.names)]}


def _between_cuts(nodes: Any, j: int, values: Floats) -> tuple[Floats, Ints]:
    """One of `values` from each gap between the cuts on input j, and each value's gap."""
    gaps = np.sort(nodes.threshold[nodes.feature == j]).searchsorted(values.astype(np.float32))
    _gaps, first, which = np.unique(gaps, return_index=True, return_inverse=True)
    return values[first], which
