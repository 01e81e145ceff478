"""Support vector regression (Zhou, *Machine Learning*, §6.5).

The rows of X (m, d) have targets y, and f(x) = wᵀφ(x) + b. An error of up to ε is free. The slack
ξᵢ is how far row i lies below that tube round f, and ξ̂ᵢ how far above it.

    minimise ½‖w‖² + C Σᵢ (ξᵢ + ξ̂ᵢ)
    subject to   f(xᵢ) − yᵢ ≤ ε + ξᵢ,   yᵢ − f(xᵢ) ≤ ε + ξ̂ᵢ,   ξᵢ ≥ 0,   ξ̂ᵢ ≥ 0

The two constraints have multipliers αᵢ and α̂ᵢ, which give w = Σᵢ (α̂ᵢ − αᵢ)φ(xᵢ):

    maximise Σᵢ yᵢ(α̂ᵢ − αᵢ) − ε Σᵢ (α̂ᵢ + αᵢ) − ½ ΣᵢΣⱼ (α̂ᵢ − αᵢ)(α̂ⱼ − αⱼ)κ(xᵢ, xⱼ)
    subject to   Σᵢ (α̂ᵢ − αᵢ) = 0,   0 ≤ αᵢ, α̂ᵢ ≤ C

This is a classifier's dual on 2m multipliers with another linear term, so its solvers serve.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, varies
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal, Remedy
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.amounts import AUTO, spread_of
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.support_vectors.kernels import kernel_for
from mlstudio.core.learning.support_vectors.machine import (
    LEAST_LEEWAY,
    NOT_CONVERGED,
    Machine,
    optimum,
)
from mlstudio.core.learning.support_vectors.smo import SmoState
from mlstudio.core.models.svr.automatic import automatic_epsilon, automatic_penalty
from mlstudio.core.numerics.kernels import Kernel
from mlstudio.core.numerics.svm.constraints import Constraints
from mlstudio.core.numerics.svm.solution import Solution, solution_of

MAX_KERNEL_ROWS = 50_000
FLAT = 0.01  # an f that covers a smaller share of the target's spread looks level
TINY_C = 0.01  # as a share of the automatic one


class Tube(NamedTuple):
    """All that is settled before solving."""

    kernel: Kernel
    C: float
    epsilon: float
    offset: float  # a middling target. The constraints measure from it, which saves digits.
    constraints: Constraints


def fit(problem: Problem, settings: Settings) -> "SvrFit":
    tube = tube_for(problem, settings)
    constraints = tube.constraints
    if np.ptp(problem.y) > 2 * tube.epsilon:
        found = optimum(tube.kernel, problem.X, constraints)
    else:  # a level tube holds every point at no cost
        nothing = np.zeros(len(constraints.y))
        level = solution_of(nothing, nothing, constraints, tolerance=0)
        w = np.zeros(problem.X.shape[1]) if tube.kernel.linear else None
        found = replace(level, w=w, converged=True)
    # Lowering a row's α and α̂ alike leaves f as it is. Only at ε = 0 can both be above 0.
    pairs = found.alpha.reshape(2, -1)
    return SvrFit(problem, tube, replace(found, alpha=(pairs - pairs.min(axis=0)).ravel()))


def tube_for(problem: Problem, settings: Settings) -> Tube:
    X, y, C, epsilon = problem.X, problem.y, settings["C"], settings["epsilon"]
    if settings["kernel"] != "linear" and len(y) > MAX_KERNEL_ROWS:
        text = N_("With a kernel, this model takes at most {most:,} rows. There are {rows:,}.")
        note = Note("too-many-rows", text, most=MAX_KERNEL_ROWS, rows=len(y))
        raise Refusal(note.with_remedy(Remedy(N_("Use no kernel"), {"model.kernel": "linear"})))
    kernel, spread = kernel_for(X, settings), spread_of(y)
    offset = float(np.sort(y)[len(y) // 2])
    if C == AUTO:
        C = automatic_penalty(X, kernel, spread)
    if epsilon == AUTO:
        epsilon = automatic_epsilon(X, y - offset, kernel, spread)
    constraints = Constraints.of_tube(y - offset, epsilon, C * problem.row_weights, spread)
    return Tube(kernel, C, epsilon, offset, constraints)


def insensitive_loss(residuals: Floats, epsilon: float) -> Floats:
    return np.maximum(np.abs(residuals) - epsilon, 0)


class SvrFit(Machine):
    per_row = ("alpha_below", "alpha_above", "slack_below", "slack_above")

    def __init__(
        self, problem: Problem, tube: Tube, solution: Solution, state: SmoState | None = None
    ) -> None:
        super().__init__(problem, tube.kernel, tube.constraints, solution, state, tube.offset)
        self.tube, self.C, self.epsilon = tube, tube.C, tube.epsilon
        self.bounds = self.C * problem.row_weights
        # How far each row is past the upper edge and past the lower: exactly 0 on that edge.
        self.beyond = (tube.constraints.r - solution.margins).reshape(2, -1)
        self.residuals = (self.beyond[0] - self.beyond[1]) / 2  # y − f(x)
        self.slack_hat, self.slack = np.maximum(self.beyond, 0)
        self.alpha_hat, self.alpha = solution.alpha.reshape(2, -1)
        self.total_slack = float(problem.row_weights @ (self.slack + self.slack_hat))
        self.objective = solution.norm**2 / 2 + self.C * self.total_slack
        if varies(problem.y) and not self.unfinished:
            self.notes = tuple(self._notes())

    @cached_property
    def cases(self) -> dict[str, Ints]:
        """The rows, sorted by where they lie."""
        farthest = self.beyond.max(axis=0)
        cases = {
            "inside": farthest < 0,
            "support": farthest == 0,
            "above": self.slack_hat > 0,
            "below": self.slack > 0,
        }
        return {case: np.flatnonzero(rows) for case, rows in cases.items()}

    def report(self) -> dict[str, Any]:
        values = (self.alpha, self.alpha_hat, self.slack, self.slack_hat)
        return {
            "C": self.C,
            "epsilon": self.epsilon,
            **dict(zip(self.per_row, values, strict=True)),
            "total_slack": self.total_slack,
            **super().report(),
        }

    def _notes(self) -> Iterator[Note]:
        if not self.converged:
            yield NOT_CONVERGED
        elif not self.row_terms.any():
            text = N_("A level tube this wide holds every point, so w = 0. Lower ε.")
            remedy = Remedy(N_("Set ε to auto"), {"model.epsilon": AUTO})
            yield Note("tube-holds-all", text).with_remedy(remedy)
        elif self._held_level():
            text = N_(
                "With this C, the slack costs less than the larger w that would reduce it, so "
                "f(x) is almost level. Raise C."
            )
            yield Note("level", text).with_remedy(Remedy(N_("Set C to auto"), {"model.C": AUTO}))
        elif self.solution.leeway > LEAST_LEEWAY * self.constraints.unit:
            yield self.loose_bias(
                N_(
                    "No point on the tube’s edge fixes b, so any b from {low} to {high} is "
                    "optimal. The middle is used."
                )
            )

    def _held_level(self) -> bool:
        """Whether f is level for want of C, and not because the inputs tell nothing."""
        spread = self.constraints.unit
        if np.ptp(self.fitted) > FLAT * spread:
            return False
        return self.C / automatic_penalty(self.problem.X, self.kernel, spread) < TINY_C
