"""A fit of the form f(x) = Σ αᵢyᵢκ(xᵢ, x) + b, and the quickest way to find it."""

from functools import cached_property
from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.notes import Note
from mlstudio.core.base.numerals import number
from mlstudio.core.learning.features import STANDARDISE
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.support_vectors.smo import SmoState
from mlstudio.core.numerics.kernels import Gaussian, Kernel, Polynomial
from mlstudio.core.numerics.lattice import Lattice
from mlstudio.core.numerics.svm import kernel_svm, linear_svm
from mlstudio.core.numerics.svm.constraints import Constraints
from mlstudio.core.numerics.svm.solution import Solution

LEAST_LEEWAY = 1e-6  # a narrower interval for b is the solver's inexactness, and gets no note
NOT_CONVERGED = Note(
    "not-converged",
    "The solver stopped short of the optimum. Lower C or the degree, or standardise.",
).with_remedy(STANDARDISE)


def optimum(kernel: Kernel, X: Floats, constraints: Constraints) -> Solution:
    """Where SMO is heading. It needs very many steps when C is large, and these solvers do not."""
    if constraints.unit != 1:
        return optimum(kernel, X, constraints.in_units()).times(constraints.unit)
    if isinstance(kernel, Gaussian | Polynomial):
        return kernel_svm.solve(kernel, X, constraints)
    return linear_svm.solve(X, constraints)


class Machine(Fit):
    """`state` is given if SMO found the `solution`."""

    objective: float

    def __init__(
        self,
        problem: Problem,
        kernel: Kernel,
        constraints: Constraints,
        solution: Solution,
        state: SmoState | None,
        offset: float = 0.0,  # that was taken from the targets before the constraints were made
    ) -> None:
        self.problem, self.kernel, self.constraints = problem, kernel, constraints
        self.solution, self.state, self.converged = solution, state, solution.converged
        self.unfinished = state is not None and not state.last
        self.b = solution.b + offset
        self.fitted = (constraints.y * solution.margins)[: len(problem.y)] + offset  # each f(xᵢ)
        if kernel.linear and solution.w is not None:
            self.linear, self.straight = (solution.w, self.b), True

    def scores(self, X: Floats) -> Floats:
        w = self.solution.w
        if self.linear:
            return X @ self.linear[0] + self.b
        if np.array_equal(X, self.problem.X):
            return self.fitted
        if w is not None and isinstance(self.kernel, Polynomial):
            return self.kernel.projections(X, w) + self.b
        return self.kernel.sums(X, *self._support) + self.b

    def lattice_scores(self, lattice: Lattice) -> Floats:
        if isinstance(self.kernel, Gaussian):
            return self.kernel.lattice_sums(lattice, *self._support) + self.b
        return super().lattice_scores(lattice)

    @cached_property
    def row_terms(self) -> Floats:
        """What multiplies each row's κ(xᵢ, x): the sum of αy over its constraints."""
        terms = self.solution.alpha * self.constraints.y
        return terms.reshape(-1, len(self.problem.y)).sum(axis=0)

    @cached_property
    def _support(self) -> tuple[Floats, Floats]:
        rows = np.flatnonzero(self.row_terms)
        return self.problem.X[rows], self.row_terms[rows]

    def loose_bias(self, text: str) -> Note:
        """A note on the interval, from {low} to {high}, in which b is free."""
        low, high = self.b - self.solution.leeway, self.b + self.solution.leeway
        digits = 7 if number(low) == number(high) else 3
        ends = {"low": number(low, digits), "high": number(high, digits)}
        return Note("no-free-support-vector", text, **ends)

    def report(self) -> dict[str, Any]:
        leeway = self.solution.leeway
        report = {
            "dual_objective": self.solution.dual,
            "support_vectors": int(np.count_nonzero(self.row_terms)),
            "bias": self.b,
            "bias_interval": [self.b - leeway, self.b + leeway],
        }
        if isinstance(self.kernel, Gaussian | Polynomial):
            report["gamma"] = self.kernel.gamma
        return report
