"""A multi-layer perceptron (Zhou, *Machine Learning*, §5): layers of simple units, stacked.

    minimise Σᵢ loss(f(xᵢ), yᵢ) + (λ/2) Σₗ ‖Wₗ‖²,   where h₀ = x and hₗ = g(Wₗhₗ₋₁ + bₗ)

and f is a linear model of the last h. scikit-learn finds the weights.
"""

from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Remedy
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.adapter import Adapted, Estimator, from_logs, kind
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.seeds import another_seed, seed_of

LEAST_PROBABILITY = 1e-16  # 1 − p cannot be told from 0 below this, and 0 has no logarithm
MAX_ITERATIONS = 1_000


def estimator(problem: Problem, settings: Settings) -> Estimator:
    arguments = {
        "hidden_layer_sizes": (settings["units"],) * settings["layers"],
        "activation": settings["activation"],
        "alpha": settings["l2"],
        "solver": "lbfgs",  # on small tables it needs no learning rate, and far fewer passes
        "max_iter": MAX_ITERATIONS,
        "random_state": seed_of(problem, settings),
    }
    scaled = {"scale_inputs": True, "scale_target": problem.task.predicts_numbers}
    return Estimator("sklearn.neural_network", f"MLP{kind(problem)}", arguments, **scaled)


class Network(Adapted):
    least_share = 0.0  # its probabilities are no shares of a vote

    def __init__(self, problem: Problem, settings: Settings) -> None:
        super().__init__(problem, estimator(problem, settings))
        calmer = Remedy(N_("Raise the weight decay"), {"model.l2": max(1, settings["l2"])})
        self.notes = tuple(note.with_remedy(calmer, another_seed(settings)) for note in self.notes)
        self.weight_count = sum(w.size for w in self.estimator.coefs_ + self.estimator.intercepts_)

    def answers(self, Z: Floats) -> Floats:
        if self.problem.task.predicts_numbers:
            return super().answers(Z)
        return from_logs(np.log(self.estimator.predict_proba(Z).clip(LEAST_PROBABILITY)))

    def report(self) -> dict[str, Any]:
        return {"weights": self.weight_count, "iterations": int(self.estimator.n_iter_)}
