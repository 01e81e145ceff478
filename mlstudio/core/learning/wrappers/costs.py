"""Deciding by cost (Zhou, *Machine Learning*, §7.1): predict the class whose risk is least.

Missing a point of the positive class costs `miss`, and any other mistake costs 1. The least risky
class is then the one with the largest P(c | x), once the positive class's is multiplied by `miss`.
That moves the threshold by ln(miss), and leaves the probabilities as they are.
"""

from typing import Any

import numpy as np

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal, Remedy
from mlstudio.core.base.parameters import Number, Settings
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.wrappers.committee import Learner
from mlstudio.core.learning.wrappers.threshold import Moved

# A model that gives probabilities takes costs by listing this among its parameters.
MISS = Number(
    "miss",
    N_("Cost of a false negative"),
    1.0,
    0.01,
    100,
    log=True,
    help=N_("What missing a positive point costs, if a false alarm costs 1."),
)


class Cheapest(Moved):
    def __init__(self, inner: Fit, miss: float) -> None:
        classes, favour = len(inner.problem.labels), np.log(miss) / (inner.odds_scale or 1)
        terms = favour if classes == 2 else np.append(np.zeros(classes - 1), favour)
        super().__init__(inner, inner.problem, -terms)
        self.miss, self.cost_terms = miss, terms

    def report(self) -> dict[str, Any]:
        report = self.inner.report()
        return {**report, "threshold": report.get("threshold", 0) + self.shift}


def with_costs(fit: Fit, settings: Settings) -> Fit:
    miss = settings.get(MISS.key, 1)
    return fit if miss == 1 else Cheapest(fit, miss)


def fit(learn: Learner, problem: Problem, settings: Settings) -> Fit:
    return with_costs(learn(problem, settings), settings)


def check_scheme(settings: Settings) -> None:
    """Each learner of a multi-class scheme has a positive class of its own."""
    if settings.get(MISS.key, 1) != 1 or settings.get("priors") == "chosen":
        text = N_(
            "Your prior and your cost are for one class among all the others, but this "
            "multi-class strategy splits the classes up."
        )
        whole = Remedy(N_("Fit all the classes together"), {"model.multiclass": "auto"})
        raise Refusal(Note("split-classes", text).with_remedy(whole))
