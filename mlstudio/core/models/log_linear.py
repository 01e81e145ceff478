"""Log-linear regression (Zhou, *Machine Learning*, §3.2): least squares on ln y.

    minimise  Σ(ln yᵢ − wᵀxᵢ − b)²,  and predict exp(wᵀx + b)

The log-link model in glm.py has the same curve but measures its errors in y, so the two differ.
"""

from dataclasses import replace

import numpy as np

from mlstudio.core.i18n import N_
from mlstudio.core.models.base import Fit, Model, Problem
from mlstudio.core.models.explain.linear import rank_notes
from mlstudio.core.models.explain.links import LogLinearFit, require
from mlstudio.core.models.least_squares import SumOfSquares
from mlstudio.core.notes import Remedy
from mlstudio.core.parameters import Settings


def fit(problem: Problem, settings: Settings) -> Fit:
    require(
        problem,
        problem.y > 0,
        N_(
            "Only a y above 0 has a logarithm, but row {row} has {value} (such rows: {count}). "
            "Move those points, or try the generalised linear model with a log link."
        ),
        Remedy(N_("Use a log link"), {"model": "glm:link=log"}),
    )
    squares = SumOfSquares.of(replace(problem, y=np.log(problem.y)))
    w, rescaled = squares.solve(l2=0, l1=0)
    beta, value = np.append(w, squares.reduced.intercept(w)), squares.reduced.squares(w)
    return LogLinearFit(problem, beta, value, rank_notes(problem, squares.spectrum.rank, rescaled))


MODEL = Model(
    "log-linear",
    N_("Log-linear regression"),
    N_("A straight line through ln y, which is an exponential curve through y."),
    ("regression",),
    fit,
    coding="reference",
    stable_basis=True,
)
