"""Logistic regression: minimise ℓ(β) = Σ(−yᵢβᵀx̂ᵢ + ln(1 + exp βᵀx̂ᵢ)) + ½ l2‖w‖²."""

import numpy as np

from mlstudio.core.arrays import Floats
from mlstudio.core.i18n import N_
from mlstudio.core.models.base import Fit, Model, Problem
from mlstudio.core.parameters import Number, Settings


class LogisticFit(Fit):
    straight = log_odds = True
    linear: tuple[Floats, float]

    def __init__(self, problem: Problem, settings: Settings) -> None:
        X, y = np.column_stack([problem.X, np.ones(len(problem.y))]), problem.y
        c = np.ones(len(y)) if problem.weights is None else problem.weights
        ridge = np.append(np.full(X.shape[1] - 1, settings["l2"]), 0)
        beta = np.zeros(X.shape[1])
        for _turn in range(8):
            p = (1 + np.tanh(X @ beta / 2)) / 2
            hessian = (X.T * (c * p * (1 - p))) @ X + np.diag(ridge)
            beta -= np.linalg.lstsq(hessian, X.T @ (c * (p - y)) + ridge * beta)[0]
        self.linear, z = (beta[:-1], float(beta[-1])), X @ beta
        self.objective = float(c @ (np.logaddexp(0, z) - y * z) + ridge @ beta**2 / 2)

    def scores(self, X: Floats) -> Floats:
        return X @ self.linear[0] + self.linear[1]


MODEL = Model(
    "logistic",
    N_("Logistic regression"),
    N_("A straight boundary, with a probability for every point."),
    ("classification",),
    LogisticFit,
    (Number("l2", N_("Ridge penalty"), 0.0, 0, 1e6, log=True),),
)
