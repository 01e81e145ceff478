"""A Gaussian mixture (Zhou, *Machine Learning*, §9.4.3): clusters with soft edges.

    maximise Σᵢ ln p(xᵢ),   where p(x) = Σⱼ αⱼ N(x; μⱼ, Σⱼ)

over the shares α (k,), the means μ (k, d) and the covariances Σ (k, d, d). scikit-learn runs EM.
"""

from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal, Remedy
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.adapter import Adapted, Estimator
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.seeds import seed_of
from mlstudio.core.models.kmeans.algorithm import usable_count

TOLERANCE = 1e-4  # EM stops once a round adds less than this to the mean of ln p(xᵢ)


def estimator(problem: Problem, settings: Settings) -> Estimator:
    arguments = {
        "n_components": usable_count(problem.X, settings["k"])[0],
        "tol": TOLERANCE,
        "max_iter": 500,
        "random_state": seed_of(problem, settings),
    }
    return Estimator("sklearn.mixture", "GaussianMixture", arguments, scale_inputs=True)


class Mixture(Adapted):
    log_odds, least_share = True, 0.0
    score_scale = 3.0

    def __init__(self, problem: Problem, settings: Settings) -> None:
        if len(problem.X) < 2:
            raise Refusal(Note("one-point", "One point has no spread to measure. Place some more."))
        fewer = Remedy(N_("Use one cluster fewer"), {"model.k": settings["k"] - 1})
        try:
            super().__init__(problem, estimator(problem, settings))
        except ValueError:
            text = N_(
                "A cluster has too few samples for this many features. Lower k or the degree."
            )
            raise Refusal(Note("collapsed-cluster", text).with_remedy(fewer)) from None
        mixture, Z = self.estimator, self.inputs(problem.X)
        self.means = mixture.means_ * self.scale + self.shift
        self.covariances = mixture.covariances_ * self.scale * self.scale[:, None]
        self.responsibilities = mixture.predict_proba(Z)  # (m, k): the E step's γ
        self.clusters = self.responsibilities.argmax(axis=1)
        self.objective = float(len(Z) * (mixture.score(Z) - np.log(self.scale).sum()))
        self.notes += usable_count(problem.X, settings["k"])[1]
        if np.linalg.eigvalsh(mixture.covariances_).min() < 2 * mixture.reg_covar:
            text = N_(
                "A cluster has no spread in some direction, where its likelihood has no limit. "
                "It was given a tiny spread. Try a lower k, or more points."
            )
            self.notes += (Note("collapsed-cluster", text).with_remedy(fewer),)

    def answers(self, Z: Floats) -> Floats:
        """ln α + ln p(x | cluster), which stays exact where `predict_proba` rounds to 0."""
        mixture = self.estimator
        parts = zip(mixture.weights_, mixture.means_, mixture.precisions_cholesky_, strict=True)
        logs = []
        for share, mean, root in parts:  # Σ⁻¹ = root rootᵀ
            squares = ((root.T @ (Z - mean).T) ** 2).sum(axis=0)
            logs.append(np.log(share) + np.log(np.diag(root)).sum() - squares / 2)
        return np.array(logs).T

    def report(self) -> dict[str, Any]:
        return {
            "shares": self.estimator.weights_,
            "centres": self.means,
            "covariances": self.covariances,
            "clusters": self.clusters,
        }
