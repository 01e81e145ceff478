"""Least squares, with ridge and lasso."""

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Choice, Number
from mlstudio.core.data.tasks import REGRESSION
from mlstudio.core.learning.linear.gradient_descent import BATCH, RATE, STEPS, needs_scaling
from mlstudio.core.learning.linear.show_descent import RACE, SOLVERS, START
from mlstudio.core.learning.model import Family, Model
from mlstudio.core.learning.spec import DEGREE
from mlstudio.core.models.least_squares.algorithm import fit
from mlstudio.core.models.least_squares.fitted_plane import TURN
from mlstudio.core.models.least_squares.landmarks import MEAN_POINT, W_AND_B
from mlstudio.core.models.least_squares.recipe import recipe
from mlstudio.core.models.least_squares.show import LeastSquaresDisplay

# fmt: off
MODEL = Model(
    id="least-squares",
    title=N_("Least squares"),
    summary=N_("The line or curve with the smallest sum of squared residuals."),
    family=Family.LINEAR,
    rank=3,
    rivals=("", "degree=3", "degree=9"),
    tasks=(REGRESSION,),
    fit=fit,
    display=LeastSquaresDisplay,
    recipe=recipe,
    parameters=(
        Number("l2", N_("Ridge penalty λ₂"), 0.0, 0, 1e6, log=True,
               help=N_("L2 regularisation. It shrinks all the weights, which smooths the curve.")),
        Number("l1", N_("Lasso penalty λ₁"), 0.0, 0, 1e6, log=True,
               help=N_("L1 regularisation. It shrinks the weights, and makes some exactly 0.")),
        Choice("solver", N_("Solver"), "exact", {key: SOLVERS[key] for key in ("exact", "gd")},
               help=N_("Solve for the minimum at once, or walk down to it.")),
        RATE,
        STEPS,
        BATCH,
        DEGREE,
    ),
    view_parameters=(START, RACE, W_AND_B, MEAN_POINT, TURN),
    coding="reference",
    needs_scaling=needs_scaling,
    inference=True,
    stable_basis=True,
)
# fmt: on
