"""Bayes' rule (Zhou, *Machine Learning*, §7.1), for K classes c and an input x:

    P(c | x) ∝ P(c) p(x | c)        posterior ∝ prior × likelihood

Each model brings its own likelihood. The priors are counted, or else chosen.
"""

from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Floats, Targets
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Choice, Number, Settings
from mlstudio.core.learning.adapter import from_logs
from mlstudio.core.learning.fit import Fit

LARGEST_SQUARE = 1e200  # of a distance, so that far-off points still have scores to compare
PRIORS = Choice(
    "priors",
    N_("Class priors"),
    "data",
    {"data": N_("As in the data"), "equal": N_("Equal"), "chosen": N_("Chosen by you")},
    help=N_("How common each class is taken to be. A commoner class gets more room."),
)
PRIOR = Number(
    "prior",
    N_("Prior of the positive class"),
    0.5,
    0.001,
    0.999,
    percent=True,
    when={"priors": ("chosen",)},
    help=N_("The other classes share the rest, in the same proportions as in the data."),
)


def priors_of(counts: Targets, settings: Settings) -> Floats:
    """P(c), for classes with so many rows each. The positive one is last."""
    if settings["priors"] == "equal":
        return np.full(len(counts), 1 / len(counts))
    if settings["priors"] == "chosen":
        others = counts[:-1] / counts[:-1].sum()
        return np.append(others * (1 - settings["prior"]), settings["prior"])
    return counts / counts.sum()


class BayesFit(Fit):
    """It needs `priors` and `log_likelihoods`."""

    log_odds = True
    score_scale = 3.0

    def set_priors(self, settings: Settings) -> None:
        self.priors = priors_of(np.bincount(self.problem.y, self.problem.weights), settings)
        self.prior_terms = from_logs(np.log(self.priors / self.priors.max())[None])[0]

    def log_likelihoods(self, X: Floats) -> Floats:
        """ln p(x | c), as (K, m)."""
        raise NotImplementedError

    def scores(self, X: Floats) -> Floats:
        # Logarithms are added, since a product of many small numbers would round to 0.
        return from_logs((np.log(self.priors)[:, None] + self.log_likelihoods(X)).T)

    def log_likelihood(self) -> float:
        """Σᵢ ln p(xᵢ | yᵢ): how well the classes' distributions explain their training rows."""
        X, y = self.problem.X, self.problem.y
        return float(self.log_likelihoods(X)[y, np.arange(len(y))] @ self.problem.row_weights)

    def report(self) -> dict[str, Any]:
        return {"priors": self.priors}
