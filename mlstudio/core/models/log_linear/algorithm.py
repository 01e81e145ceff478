"""Log-linear regression (Zhou, *Machine Learning*, §3.2): least squares on ln y.

    minimise  Σ(ln yᵢ − wᵀxᵢ − b)²,  and predict exp(wᵀx + b)

The GLM with a log link has the same curve but measures its errors in y, so the two differ.
"""

from dataclasses import replace

import numpy as np

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Remedy, counted_note
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.linear.fit import NoiseModel
from mlstudio.core.models.glm.algorithm import GlmFit, LinkedFit
from mlstudio.core.models.glm.checks import impossible
from mlstudio.core.models.least_squares.algorithm import LeastSquaresFit

_LOG_LINK = Remedy(N_("Use a log link"), {"model": "glm:link=log"})


class LogLinearFit(LinkedFit):
    def __init__(self, problem: Problem) -> None:
        line = LeastSquaresFit(replace(problem, y=np.log(problem.y)))
        super().__init__(problem, "log", line.beta, line.objective)
        self.line, self.notes, self.rank = line, line.notes, line.rank

    def noise_model(self) -> NoiseModel:
        """That of the line through ln y."""
        text = N_("The line is fitted to ln y, so R² and the residuals are those of ln y too.")
        return self.line.noise_model()._replace(curve=np.exp, notes=(Note("on-logs", text),))

    def log_link(self) -> GlmFit:
        """For comparison: the same curve, fitted to y itself."""
        return GlmFit(self.problem, "gaussian", "log")


def fit(problem: Problem, settings: Settings) -> LogLinearFit:
    rows = np.flatnonzero(problem.y <= 0)
    if len(rows):
        note = counted_note(
            "impossible-target",
            "The logarithm needs y to be above 0, but row {row} has {value}. "
            "Move that point, or try the generalised linear model with a log link.",
            "The logarithm needs y to be above 0, but row {row} has {value}, and it is one of "
            "{count} such rows. Move those points, or try the generalised linear model with a log "
            "link.",
            len(rows),
        )
        raise impossible(problem, rows, note, _LOG_LINK)
    return LogLinearFit(problem)
