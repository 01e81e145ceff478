"""Least squares, with ridge and lasso (Zhou, *Machine Learning*, §3.2 and §11.4).

    minimise  E(w, b) + l2‖w‖² + l1‖w‖₁,  where E(w, b) = Σ(yᵢ − wᵀxᵢ − b)²

X (m, d) has a row xᵢ for each point, y (m,) has the targets, and w (d,) the weights.

∂E/∂b = 0 gives b = ȳ − wᵀx̄, so centre X and y, and only w is left to find. Factorising X = QR,
with z = Qᵀy, then turns the sum over m rows into ‖z − Rw‖², where R has only about d rows.
`SumOfSquares` holds that small problem, and each method below starts from it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal, Remedy
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.features import STANDARDISE, plain_weights, powers_too_large
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.linear.fit import DescentFit, NoiseModel, rank_notes
from mlstudio.core.learning.linear.gradient_descent import DescentState
from mlstudio.core.numerics.lasso import active_set_lasso, with_ridge
from mlstudio.core.numerics.objective import Losses, Objective
from mlstudio.core.numerics.orthogonal import SumOfSquares, lengths
from mlstudio.core.numerics.powers import penalised_powers


def squared_loss(z: Floats, y: Floats) -> Losses:
    """Each row's (z − y)² at its prediction z, with the slope and the curvature of that in z."""
    residual = z - y
    return residual**2, 2 * residual, np.full(z.shape, 2.0)


def differentiable_part(problem: Problem, l2: float) -> Objective:
    """The objective without the lasso's term, for gradient descent."""
    penalty = None
    if l2:
        units = np.eye(problem.X.shape[1]) if problem.units is None else problem.units
        penalty = (2 * l2) ** 0.5 * units
    return Objective(squared_loss, problem.X, problem.y, penalty=penalty)


def normal_equations(squares: SumOfSquares) -> Floats:
    """Solve XᵀXw = Xᵀy, which says that the gradient of E is 0.

    Forming XᵀX would lose half of the digits. With X = QR and R = UΣVᵀ, most factors cancel and
    leave w = VΣ⁻¹Uᵀz. If the rank is too low to fix w, the shortest solution is taken.
    """
    svd = squares.svd
    return svd.shortest(svd.inverse @ svd.z)


def ridge(squares: SumOfSquares, l2: float) -> Floats:
    """Solve (XᵀX + l2 I)w = Xᵀy: least squares with one more row, √l2 wⱼ = 0, for each weight."""
    svd = squares.svd
    padded = replace(squares, R=svd.rows, z=svd.z).svd_with(np.full(len(svd.scale), l2**0.5))
    return svd.shortest(padded.inverse @ padded.z)


def lasso(squares: SumOfSquares, l2: float, l1: float, start: Floats | None) -> Floats:
    """|wⱼ| has a corner at 0, where wⱼ stays while |2 Σ xᵢⱼ(yᵢ − f(xᵢ))| ≤ l1.

    No formula tells which weights do so, and they have to be searched for.
    """
    A, z = with_ridge(squares.svd.rows, squares.svd.z, l2)
    return active_set_lasso(A, z, l1, start)


class LeastSquaresFit(DescentFit):
    straight = quadratic = True
    row_curvature = 2.0

    def __init__(self, problem: Problem, l2: float = 0.0, l1: float = 0.0) -> None:
        self.problem, self.l2, self.l1 = problem, l2, l1
        self.squares = squares = SumOfSquares.of(problem.X, problem.y)
        if not np.isfinite(squares.z @ squares.z + squares.R.sum()):
            raise Refusal(_TOO_LARGE)
        w, rescaled = self.solve(l2, l1)
        self.best = np.append(w, squares.intercept(w))
        self.lowest = squares.at(w) + sum(self.penalties(w))
        self.move_to(self.best, self.lowest)
        self.loss, self.rank = differentiable_part(problem, l2), squares.svd.rank

        if not (l2 or l1):
            self.notes = rank_notes(problem, self.rank, rescaled)
        elif rescaled:
            self.notes = (_BEYOND_PRECISION,)

    def solve(self, l2: float, l1: float, start: Floats | None = None) -> tuple[Floats, bool]:
        """The best w, and whether rounding forced its size to be measured in the inputs' units."""
        svd, units = self.squares.svd, self.problem.units
        if units is not None and (l2 or l1 or svd.rank < len(units)):
            found = penalised_powers(svd, l2, l1, units, start)  # the same, with more care
            if found is None:
                raise powers_too_large()
            return found
        if l1 and svd.rank:
            return lasso(self.squares, l2, l1, start), False
        return ridge(self.squares, l2) if l2 else normal_equations(self.squares), False

    def path(self, penalties: Iterable[tuple[float, float]]) -> Iterator[Floats]:
        """The weights for each (l2, l1) in turn. Each search starts from the answer before it."""
        weights = None
        for l2, l1 in penalties:
            checkpoint()
            weights = self.plain(self.solve(l2, l1, weights)[0])
            yield weights

    def plain(self, w: Floats) -> Floats:
        """The weights that the penalties measure: see `Problem.units`."""
        return w if self.problem.units is None else plain_weights(self.problem.units, w)

    def penalties(self, w: Floats) -> tuple[float, float]:
        """l2‖w‖² and l1‖w‖₁. One that is off is 0, even where the weights overflow."""
        v = self.plain(w)
        squares = float(np.sum((self.l2**0.5 * v) ** 2)) if self.l2 else 0.0
        return squares, float(self.l1 * np.abs(v).sum()) if self.l1 else 0.0

    def squared_error(self) -> float:
        w, b = self.beta[:-1], self.beta[-1]
        return self.squares.at(w) + self.squares.rows * (b - self.squares.intercept(w)) ** 2

    def noise_model(self) -> NoiseModel:
        """y = wᵀx + b + ε, where ε is Gaussian with one variance for every row."""
        alike, total = np.ones(self.squares.rows), float(self.squares.z @ self.squares.z)
        return NoiseModel(alike, self.lowest, total, gaussian=True, additive=True)

    def newton_run(self, start: Floats) -> Iterator[DescentState]:
        """E is its own parabola, so from anywhere Newton's first step is the exact solution."""
        yield DescentState(start, self.loss.value(start))
        yield DescentState(self.best, self.lowest, steps=1).ended()

    def report(self) -> dict[str, object]:
        v = self.plain(self.beta[:-1])
        return {
            "squared_error": float(self.squared_error()),
            "rank": self.squares.svd.rank + 1,
            "weight_norm": float(lengths(v)),
            "zero_weights": int(np.sum(v == 0)),
            "steps": self.steps_taken,
        }


def fit(problem: Problem, settings: Settings) -> LeastSquaresFit:
    exact = LeastSquaresFit(problem, settings["l2"], settings["l1"])
    if settings["solver"] != "gd":
        return exact
    if not exact.l1:
        return exact.by_gradient_descent(settings)
    exact.notes += (_NO_GRADIENT,)
    return exact


_TOO_LARGE = Note("overflow", "These numbers are too large to square. Rescale them.").with_remedy(
    STANDARDISE
)
_BEYOND_PRECISION = Note(
    "beyond-precision",
    "The exact answer swings too far for a computer’s numbers to hold, so a calmer curve that "
    "fits as well is shown. Standardise, or lower the degree.",
).with_remedy(STANDARDISE)
_NO_GRADIENT = Note(
    "no-gradient",
    "The lasso penalty has corners with no gradient, so the exact solution is shown. "
    "Set it to 0 to use gradient descent.",
).with_remedy(Remedy(N_("Remove the lasso penalty"), {"model.l1": 0}))
