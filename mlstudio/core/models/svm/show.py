"""A fitted SVM, and what it shows: every point's case, its slack, and the objective."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.blocks import Block, Formula, Group, Text
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Mark, Segments, Style
from mlstudio.core.base.notes import Note, Remedy
from mlstudio.core.base.numerals import number
from mlstudio.core.learning.display import Step
from mlstudio.core.learning.features import STANDARDISE
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.models.svm import algorithm as smo
from mlstudio.core.models.svm import attempt as svm_attempt
from mlstudio.core.models.svm import maths as svm_maths
from mlstudio.core.models.svm import player as smo_steps
from mlstudio.core.numerics.kernels import Gaussian, Kernel, Polynomial
from mlstudio.core.numerics.lattice import Lattice
from mlstudio.core.numerics.svm.solution import Solution

if TYPE_CHECKING:
    from mlstudio.core.learning.pipeline import Trained
    from mlstudio.core.learning.plane import Plane

LARGEST_C = 1e6
OUTSIDE, ON_MARGIN, INSIDE, ON_BOUNDARY, WRONG = range(5)
# Key, label, ring, what holds at the optimum, and what holds on the way there.
CASES: tuple[tuple[str, str, Style | None, str, str], ...] = (
    ("outside", N_("Outside the margin"), None, "α = 0", "y·f(x) > 1"),
    ("support", N_("On the margin"), "support", "0 < α < C", "y·f(x) = 1"),
    ("slack", N_("Inside the margin"), "slack", "α = C, ξ < 1", "0 < ξ < 1"),
    ("edge", N_("On the boundary"), "edge", "α = C, ξ = 1", "ξ = 1"),
    ("wrong", N_("Wrong side"), "wrong", "α = C, ξ > 1", "ξ > 1"),
)


class SvmFit(Fit):
    """With an infinite `C`, the margin is hard."""

    margins = (-1.0, 1.0)
    per_row, additive = ("alpha", "slack"), ("dual_objective",)
    solver = N_("Watch SMO")

    def __init__(
        self, problem: Problem, kernel: Kernel, C: float, solution: Solution, by_smo: bool = False
    ) -> None:
        self.problem, self.kernel, self.C, self.solution = problem, kernel, C, solution
        self.hard, self.y = bool(np.isinf(C)), 2.0 * problem.y - 1
        self.weights = np.ones(len(self.y)) if problem.weights is None else problem.weights
        # A point whose score is 0 but for rounding is on the boundary.
        z = solution.margins
        self.functional = np.where(np.abs(z) > 1e-9 * min(1, np.abs(z).max()), z, 0)
        self.slack = np.maximum(1 - self.functional, 0)
        self.total_slack = float(self.weights @ self.slack)
        self.objective = solution.norm**2 / 2 + (0 if self.hard else C * self.total_slack)
        self.width = 2 / solution.norm if solution.norm else None
        self.converged, self.by_smo = solution.converged, by_smo
        self.notes = tuple(self._notes())
        if kernel.linear and solution.w is not None:
            self.linear, self.straight = (solution.w, solution.b), True
            self.challenge = (
                N_("Drag your line to find a wider margin than the SVM’s.")
                if self.hard
                else N_("Drag your line to get a lower objective than the SVM’s.")
            )

    def scores(self, X: Floats) -> Floats:
        w, b = self.solution.w, self.solution.b
        if self.linear:
            return X @ self.linear[0] + b
        if np.array_equal(X, self.problem.X):
            return self.y * self.solution.margins
        if w is None:
            return self.kernel.sums(X, *self._support) + b
        assert isinstance(self.kernel, Polynomial)
        pieces = np.array_split(X, 1 + len(X) * len(w) // 1_000_000)
        return np.concatenate([self.kernel.features(piece) @ w for piece in pieces]) + b

    def lattice_scores(self, lattice: Lattice) -> Floats:
        if isinstance(self.kernel, Gaussian):
            return self.kernel.lattice_sums(lattice, *self._support) + self.solution.b
        return super().lattice_scores(lattice)

    @cached_property
    def _support(self) -> tuple[Floats, Floats]:
        """The support vectors, and αy for each."""
        rows = np.flatnonzero(self.solution.alpha)
        return self.problem.X[rows], self.solution.alpha[rows] * self.y[rows]

    @cached_property
    def cases(self) -> Ints:
        z = self.functional
        return (z <= 1).astype(np.int8) + (z < 1) + (z <= 0) + (z < 0)

    @property
    def bounds(self) -> Floats:
        """The largest α that each row may have."""
        return np.full(len(self.y), np.inf) if self.hard else self.C * self.weights

    def groups(self) -> Iterator[Group]:
        for case, (key, label, ring, optimal, geometric) in enumerate(CASES):
            rows = np.flatnonzero(self.cases == case)
            if len(rows) or case <= ON_MARGIN or not (self.hard or case == ON_BOUNDARY):
                detail = self._margin_detail(rows) if case == ON_MARGIN else optimal
                ids = self.problem.ids[rows]
                yield Group(
                    key, _(label), ids[ids >= 0], detail if self.converged else geometric, ring
                )

    def _margin_detail(self, rows: Ints) -> str:
        """0 < α < C puts a point on the margin, but one may lie there with α at a bound."""
        alpha = self.solution.alpha[rows]
        if self.hard:
            return "α > 0" if alpha.all() else "α ≥ 0"
        free = alpha.all() and (alpha < self.C * self.weights[rows]).all()
        return "0 < α < C" if free else "0 ≤ α ≤ C"

    def marks(self, plane: "Plane") -> Iterator[Mark]:
        """Each slack, as the shortest way from its point to that point's own margin."""
        if not (self.linear and self.width and plane.geometric):
            return
        w = self.linear[0]
        way = np.diff(plane.draw(np.array([0 * w, w / self.solution.norm**2])), axis=0)
        styles: dict[Style, Floats] = {"slack": self.cases == INSIDE, "wrong": self.cases > INSIDE}
        for style, chosen in styles.items():
            if len(rows := np.flatnonzero(chosen)):
                starts = plane.draw(self.problem.X[rows])
                ends = starts + (self.y[rows] * self.slack[rows])[:, None] * way
                yield Segments(starts, ends, style=style)

    def facts(self, row_id: int) -> Iterator[str]:
        for i in np.flatnonzero(self.problem.ids == row_id)[:1]:
            alpha, slack = self.solution.alpha[i], self.slack[i]
            yield f"α = C = {number(alpha)}" if alpha == self.bounds[i] else f"α = {number(alpha)}"
            if not self.hard:
                yield f"ξ = {number(slack)}"
            yield f"y·f(x) = {number(self.functional[i])}"
            if slack and self.width:
                distance = number(slack / self.solution.norm)
                yield _("Distance past its margin: ξ/‖w‖ = {distance}", distance=distance)

    def summary(self) -> Iterator[Block]:
        if isinstance(self.kernel, Gaussian | Polynomial):
            yield Formula((r"\kappa(x, z)", svm_maths.kernel_formula(self.kernel)))
        yield Formula(svm_maths.objective(self))
        remarks = [_("Margin width {width}", width=number(self.width))] if self.width else []
        if self.converged:
            remarks.append(_("optimal: primal = dual"))
        else:
            remarks.append(_("not optimal: dual = {dual}", dual=number(self.solution.dual)))
        yield Text("  ·  ".join(remarks), "muted")

    def report(self) -> dict[str, Any]:
        found = self.solution
        report = {
            "alpha": found.alpha,
            "slack": self.slack,
            "total_slack": self.total_slack,
            "dual_objective": found.dual,
            "margin_width": self.width,
            "support_vectors": int(np.count_nonzero(found.alpha)),
            "bias": found.b,
            "bias_interval": [found.b - found.leeway, found.b + found.leeway],
        }
        if isinstance(self.kernel, Gaussian | Polynomial):
            report["gamma"] = self.kernel.gamma
        return report

    def maths(self, trained: "Trained") -> Iterable[Block]:
        return svm_maths.derivation(self, trained)

    def attempt(self, ends: Floats, plane: "Plane") -> tuple[Iterable[Block], Iterable[Mark]]:
        return svm_attempt.attempt(self, ends, plane)

    def steps(self, start: tuple[float, ...], race: bool) -> Iterator[Step]:
        for state in smo.states(self.kernel, self.problem.X, self.y, self.bounds):
            yield smo_steps.SmoStep(self, state)

    def at(self, state: smo.State) -> "SvmFit":
        """The SVM as it stands at one moment of SMO."""
        found = smo.solution(state, self.kernel, self.problem.X, self.y, self.bounds)
        fit = SvmFit(self.problem, self.kernel, self.C, found, by_smo=True)
        fit.notes = fit.notes if state.last else ()
        return fit

    def _notes(self) -> Iterator[Note]:
        found = self.solution
        if not found.converged and self.by_smo:
            yield Note(
                "step-limit",
                "SMO stopped short of the optimum after {count:,} steps. "
                "It needs fewer with a smaller C, or with standardised attributes.",
                count=smo.step_limit(len(self.y)),
            ).with_remedy(Remedy(N_("Use the fastest solver"), {"model.solver": "interior-point"}))
        elif not found.converged:
            yield Note(
                "not-converged",
                "The solver stopped short of the optimum. Lower C or the degree, or standardise.",
            ).with_remedy(STANDARDISE)
        else:
            yield from self._notes_on_optimum()

    def _notes_on_optimum(self) -> Iterator[Note]:
        found, positive = self.solution, self.y * self.solution.margins > 0
        name = self.problem.labels[int(positive[0])] if self.problem.labels else int(positive[0])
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
        if found.leeway > 1e-6:
            yield Note(
                "no-free-support-vector",
                "No point has 0 < α < C to fix b, so any b from {low} to {high} is optimal. "
                "The middle is used.",
                low=number(found.b - found.leeway, 5),
                high=number(found.b + found.leeway, 5),
            )
