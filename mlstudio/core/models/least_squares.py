"""Least squares: minimise E = Σ(yᵢ − wᵀxᵢ − b)² + l2‖w‖²."""

import numpy as np

from mlstudio.core.arrays import Floats
from mlstudio.core.i18n import N_
from mlstudio.core.models.base import Fit, Model, Problem
from mlstudio.core.parameters import Number, Settings


class LeastSquaresFit(Fit):
    straight = True
    linear: tuple[Floats, float]

    def __init__(self, problem: Problem, settings: Settings) -> None:
        X, y, l2 = problem.X, problem.y, settings["l2"]
        units = np.eye(X.shape[1]) if problem.units is None else problem.units
        centre = X.mean(axis=0)
        A = np.vstack([X - centre, np.sqrt(l2) * units])
        w = np.linalg.lstsq(A, np.append(y - y.mean(), np.zeros(len(units))))[0]
        self.linear = w, float(y.mean() - centre @ w)
        self.objective = float(np.sum((y - self.scores(X)) ** 2) + l2 * np.sum((units @ w) ** 2))

    def scores(self, X: Floats) -> Floats:
        return X @ self.linear[0] + self.linear[1]


MODEL = Model(
    "least-squares",
    N_("Least squares"),
    N_("The line or curve with the smallest sum of squared residuals."),
    ("regression",),
    LeastSquaresFit,
    (
        Number("l2", N_("Ridge penalty"), 0.0, 0, 1e6, log=True),
        Number("l1", N_("Lasso penalty"), 0.0, 0, 1e6, log=True),
    ),
    stable_basis=True,
)
