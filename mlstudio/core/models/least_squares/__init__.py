"""Least squares, with ridge and lasso (Zhou, *Machine Learning*, §3.2 and §11.4).

    minimise  E(w, b) = Σ(yᵢ − wᵀxᵢ − b)² + l2‖w‖² + l1‖w‖₁

The best b is always ȳ − wᵀx̄. An orthogonal factorisation turns the rest of the sum into
‖z − Rw‖², where R is small, and one of the three methods below finds w.
"""

from dataclasses import dataclass, replace

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal
from mlstudio.core.base.parameters import Choice, Number, Settings
from mlstudio.core.data.tasks import CLASSIFICATION as CLASSIFICATION
from mlstudio.core.data.tasks import CLUSTERING as CLUSTERING
from mlstudio.core.data.tasks import DENSITY as DENSITY
from mlstudio.core.data.tasks import REGRESSION
from mlstudio.core.data.tasks import Task as Task
from mlstudio.core.learning.features import STANDARDISE, plain_weights, powers_too_large
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.linear import gradient_descent
from mlstudio.core.learning.linear.descent import RACE, START
from mlstudio.core.learning.model import Family, Model
from mlstudio.core.learning.spec import DEGREE
from mlstudio.core.models.least_squares.recipe import recipe
from mlstudio.core.models.least_squares.show import LeastSquaresFit
from mlstudio.core.numerics.lasso import lasso
from mlstudio.core.numerics.lasso_on_powers import lasso_on_powers
from mlstudio.core.numerics.orthogonal import Reduced, Spectrum, ridge_in_units


@dataclass(frozen=True, eq=False)
class SumOfSquares:
    """The sum of squares for some rows, ready to be minimised with any penalties."""

    reduced: Reduced
    spectrum: Spectrum
    units: Floats | None  # see `Problem.units`

    @classmethod
    def of(cls, problem: Problem) -> "SumOfSquares":
        reduced = Reduced.of(problem.X, problem.y)
        if not np.isfinite(reduced.z @ reduced.z + reduced.R.sum()):
            note = Note("overflow", "These numbers are too large to square. Rescale them.")
            raise Refusal(note.with_remedy(STANDARDISE))
        return cls(reduced, reduced.spectrum(), problem.units)

    def solve(self, l2: float, l1: float, near: Floats | None = None) -> tuple[Floats, bool]:
        """The best w, and whether rounding forced its size to be measured in the inputs' units."""
        spectrum, z = self.spectrum, self.reduced.z
        if l1 and spectrum.rank:
            return self._lasso(l2, l1, near), False
        if self.units is not None and (l2 or spectrum.rank < len(self.units)):
            return ridge_in_units(spectrum, z, l2, self._usable_units())
        if l2:  # Ridge is least squares with one more row, √l2 wⱼ = 0, for each weight.
            exact = replace(self.reduced, R=spectrum.rows, z=spectrum.U.T @ z)
            spectrum, z = exact.spectrum(np.full(len(spectrum.scale), l2**0.5)), exact.z
        return self.spectrum.shortest(spectrum.inverse @ (spectrum.U.T @ z)), False

    def plain(self, w: Floats) -> Floats:
        """The weights that the penalties measure."""
        return w if self.units is None else plain_weights(self.units, w)

    def value(self, w: Floats, l2: float, l1: float) -> float:
        v = self.plain(w)
        ridge, lasso = np.sum((l2**0.5 * v) ** 2) if l2 else 0, l1 * np.abs(v).sum() if l1 else 0
        return self.reduced.squares(w) + float(ridge + lasso)

    def _lasso(self, l2: float, l1: float, near: Floats | None) -> Floats:
        A, z = self.spectrum.rows, self.spectrum.U.T @ self.reduced.z
        if self.units is None:
            ridge = l2**0.5 * np.eye(A.shape[1] * bool(l2), A.shape[1])
            return lasso(np.vstack([A, ridge]), np.pad(z, (0, len(ridge))), l1, near)
        start = None if near is None else self.plain(near)
        w = lasso_on_powers(A, z, l2, l1, self._usable_units(), start)
        if w is None or not self.spectrum.can_hold(w):
            raise powers_too_large()
        return w

    def _usable_units(self) -> Floats:
        assert self.units is not None
        if not (np.abs(self.units).max() < 1e270 and self.units.diagonal().min() > 1e-270):
            raise powers_too_large()
        return self.units


def fit(problem: Problem, settings: Settings) -> Fit:
    found = LeastSquaresFit(problem, settings, SumOfSquares.of(problem))
    return found.by_gradient_descent() if settings["solver"] == "gd" else found


# fmt: off
MODEL = Model(
    id="least-squares",
    title=N_("Least squares"),
    summary=N_("The line or curve with the smallest sum of squared residuals."),
    recipe=recipe,
    family=Family.LINEAR,
    rank=3,
    rivals=("", "degree=3", "degree=9"),
    tasks=(REGRESSION,),
    fit=fit,
    parameters=(
        Number("l2", N_("Ridge penalty λ₂"), 0.0, 0, 1e6, log=True,
               help=N_("Shrinks all the weights, which calms the curve.")),
        Number("l1", N_("Lasso penalty λ₁"), 0.0, 0, 1e6, log=True,
               help=N_("Shrinks the weights, and sets some of them to exactly 0.")),
        Choice("solver", N_("Solver"), "exact",
               {"exact": N_("Exact solution"), "gd": N_("Gradient descent")},
               help=N_("Solve for the minimum at once, or walk down to it.")),
        *gradient_descent.PARAMETERS,
        DEGREE,
    ),
    view_parameters=(START, RACE),
    coding="reference",
    needs_scaling=gradient_descent.needs_scaling,
    stable_basis=True,
)
# fmt: on
