"""The soft-margin support vector machine (Zhou, *Machine Learning*, §6.2 and §6.4).

The rows of X (m, d) have labels y = ±1, and f(x) = wᵀφ(x) + b. Without a kernel, φ(x) = x.
The slack ξᵢ is how far row i falls short of its margin, and Cᵢ is C times that row's weight.

    minimise ½‖w‖² + Σᵢ Cᵢξᵢ   subject to   yᵢf(xᵢ) ≥ 1 − ξᵢ,   ξᵢ ≥ 0

The dual problem has a multiplier αᵢ for each row, and its answer gives w = Σᵢ αᵢyᵢφ(xᵢ):

    maximise Σᵢ αᵢ − ½ ΣᵢΣⱼ αᵢαⱼyᵢyⱼκ(xᵢ, xⱼ)   subject to   Σᵢ αᵢyᵢ = 0,   0 ≤ αᵢ ≤ Cᵢ

The textbook solves it by SMO, which is in learning/support_vectors/smo.py.
"""

from collections import deque
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Remedy
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.support_vectors.kernels import kernel_for
from mlstudio.core.learning.support_vectors.machine import (
    LEAST_LEEWAY,
    NOT_CONVERGED,
    Machine,
    optimum,
)
from mlstudio.core.learning.support_vectors.smo import SmoState, smo, solution_at
from mlstudio.core.numerics.kernels import Kernel
from mlstudio.core.numerics.svm.constraints import Constraints
from mlstudio.core.numerics.svm.solution import Solution

LARGEST_C = 1e6
SCORE_ROUNDING = 1e-9  # a smaller score puts its point on the boundary


def fit(problem: Problem, settings: Settings) -> "SvmFit":
    X, C = problem.X, settings["C"]
    kernel = kernel_for(X, settings)
    constraints = Constraints.of_margin(problem.signs, C * problem.row_weights)
    if settings["solver"] == "smo":
        [last] = deque(smo(kernel, X, constraints), maxlen=1)
        return SvmFit(problem, kernel, C, solution_at(last, kernel, X, constraints), last)
    return SvmFit(problem, kernel, C, optimum(kernel, X, constraints))


class SvmFit(Machine):
    """With an infinite `C`, the margin is hard."""

    margins = (-1.0, 1.0)
    per_row, additive = ("alpha", "slack"), ("dual_objective",)

    def __init__(
        self,
        problem: Problem,
        kernel: Kernel,
        C: float,
        solution: Solution,
        state: SmoState | None = None,
    ) -> None:
        self.C, self.hard = C, bool(np.isinf(C))
        self.y, self.bounds = problem.signs, C * problem.row_weights
        constraints = Constraints.of_margin(self.y, self.bounds)
        super().__init__(problem, kernel, constraints, solution, state)
        z = solution.margins  # the functional margins, y·f(x)
        self.functional = np.where(np.abs(z) > SCORE_ROUNDING * min(1, np.abs(z).max()), z, 0)
        self.slack = np.maximum(1 - self.functional, 0)
        self.total_slack = float(problem.row_weights @ self.slack)
        self.objective = solution.norm**2 / 2 + (0 if self.hard else C * self.total_slack)
        self.width = 2 / solution.norm if solution.norm else None
        self.notes = () if self.unfinished else tuple(self._notes())

    @cached_property
    def cases(self) -> dict[str, Ints]:
        """The rows, sorted by their functional margin y·f(x)."""
        z = self.functional
        inside = (z > 0) & (z < 1)
        cases = {
            "outside": z > 1,
            "support": z == 1,
            "slack": inside,
            "edge": z == 0,
            "wrong": z < 0,
        }
        return {case: np.flatnonzero(rows) for case, rows in cases.items()}

    @property
    def free(self) -> Ints:
        """The rows with 0 < α < C, which lie on the margin."""
        return np.flatnonzero((self.solution.alpha > 0) & (self.solution.alpha < self.bounds))

    @property
    def own_intercepts(self) -> Floats:
        """y − wᵀφ(x): the b that would put each row on its margin."""
        return self.y * (1 - self.solution.margins) + self.solution.b

    def report(self) -> dict[str, Any]:
        return {
            "alpha": self.solution.alpha,
            "slack": self.slack,
            "total_slack": self.total_slack,
            "margin_width": self.width,
            **super().report(),
        }

    def _notes(self) -> Iterator[Note]:
        if self.converged:
            yield from self._notes_on_optimum()
        elif self.state:
            yield Note(
                "step-limit",
                "SMO stopped short of the optimum after {count:,} steps. It needs fewer with a "
                "smaller C, or with standardised features.",
                count=self.state.steps,
            ).with_remedy(Remedy(N_("Use the fastest solver"), {"model.solver": "interior-point"}))
        else:
            yield NOT_CONVERGED

    def _notes_on_optimum(self) -> Iterator[Note]:
        found, positive = self.solution, self.y * self.solution.margins > 0
        name = self.problem.labels[1 if positive[0] else 0]
        if not self.width:
            yield Note(
                "no-boundary",
                "No boundary lowers the total slack, so w = 0 and every point is called {name}.",
                name=name,
            ).with_remedy(Remedy(N_("Use the Gaussian kernel"), {"model.kernel": "rbf"}))
        elif positive.all() or not positive.any():
            yield Note(
                "one-sided",
                "Every training point is called {name}: with this C, the slack costs less than "
                "the larger w that would reduce it. Raise C, or standardise.",
                name=name,
            ).with_remedy(Remedy(N_("Raise C"), {"model.C": min(100 * self.C, LARGEST_C)}))
        if found.leeway > LEAST_LEEWAY:
            text = N_(
                "No point lies on the margin to fix b, so any b from {low} to {high} is optimal. "
                "The middle is used."
            )
            yield self.loose_bias(text)
