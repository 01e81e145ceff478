"""The Maths tab for logistic regression: from the step to the sigmoid, and on to the likelihood."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.arrays import thinned
from mlstudio.core.base.blocks import Axis, Block, Chart, Formula, Heading, Text, Tile, Tiles
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Mark, Path, Points
from mlstudio.core.base.numerals import tex
from mlstudio.core.learning.linear.show import MAX_POINTS, weights_formula
from mlstudio.core.learning.losses import margin_losses
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.models.logistic.algorithm import LogisticFit
from mlstudio.core.numerics.families import sigmoid

_Z = r"\beta^{\mathsf{T}}\hat{x}_i"


def step_to_curve(fit: LogisticFit) -> Iterator[Block]:
    yield Heading(_("From a step to a curve"))
    yield Text(
        _(
            "The unit step turns the score z into a class: 0 below zero, ½ at zero and 1 above. "
            "It has no slope to follow, so the smooth logistic function stands in for it."
        )
    )
    yield Formula((r"p = \frac{1}{1 + e^{-z}},", r"\quad z = w^{\mathsf{T}} x + b"))
    problem, rows = fit.problem, thinned(len(fit.problem.y), MAX_POINTS)
    z = fit.z(problem.X[rows])
    reach = float(np.clip(1.1 * np.abs(z).max(), 5, 30))
    along = np.linspace(-reach, reach, 161)
    step = np.array([(-reach, 0), (0, 0), (np.nan, np.nan), (0, 1), (reach, 1)])
    marks: list[Mark] = [
        Path(step, style="margin", label=_("Unit step")),
        Points(np.array([(0, 0.5)]), size=0.6),
        Path(xy(along, sigmoid(along)), style="accent", label=_("Logistic function")),
        Points(xy(z, sigmoid(z)), problem.row_colors[rows], problem.ids[rows], size=0.8),
    ]
    chance = Axis(f"P({problem.labels[1]})", (-0.08, 1.08))
    yield Chart(marks, Axis("z", (-reach, reach)), chance, key="sigmoid")
    yield Text(
        _(
            "Solve for z, and it is the logarithm of the odds: the logit, which gives the model "
            "its name. Despite that name, it is a classifier."
        )
    )
    yield Formula(r"\ln\frac{p}{1 - p} = w^{\mathsf{T}} x + b")


def softmax() -> Iterator[Block]:
    yield Heading(_("Softmax"))
    yield Text(
        _("Each class has a score of its own. Their exponentials are scaled to add up to 1.")
    )
    yield Formula(
        (r"p_k = \frac{e^{z_k}}{\sum_l e^{z_l}},", r"\quad z_k = w_k^{\mathsf{T}} x + b_k")
    )
    yield Text(
        _(
            "Adding the same to every score changes nothing, so the weights are chosen to add up "
            "to 0 over the classes. With two classes this is the logistic function."
        )
    )


def likelihood(fit: LogisticFit) -> Iterator[Block]:
    losses = fit.row_losses()
    chances, total = np.exp(-losses), float(losses.sum())
    # Not multiplied in turn, which can stick at the smallest number instead of reaching 0.
    product = float(np.exp(-total))
    yield Heading(_("Maximum likelihood"))
    yield Text(_("The likelihood is the probability that the model gives to all the true labels."))
    factors = [rf"{tex(p)} \times {{}}" for p in chances[: min(3, len(chances) - 1)]]
    if len(chances) > 4:
        factors.append(r"\cdots \times {}")
    yield Formula((r"L = \prod P(y_i \mid x_i) = {}", *factors, tex(chances[-1])))
    yield Tiles((Tile("product", _("The product L"), product), Tile("log_product", "ln L", -total)))
    if product:
        yield Text(
            _(
                "Each new point shrinks the product. With enough points it falls below 10⁻³²⁴ and "
                "the computer rounds it to 0. Its logarithm is a sum, and stays an ordinary number."
            )
        )
    else:
        yield Text(
            _(
                "The product has underflowed: it has about {zeros:,} zeros after the point, and "
                "the computer rounds it to 0. Its logarithm is a sum, and is still exact.",
                zeros=int(total / np.log(10)),
            ),
            "note",
        )


def objective(fit: LogisticFit) -> Iterator[Block]:
    def with_ridge(term: str, *parts: str) -> Formula:
        return Formula((*parts, "{}+ " + term) if fit.l2 else parts)

    problem = fit.problem
    total = r"\sum" if problem.weights is None else r"\sum c_i"
    penalty = r"\frac{1}{2}\lambda_2\|w\|^2"
    yield Heading(_("The objective"))
    yield Text(_("Put b with w, and minimise ℓ = −ln L."))
    yield Formula((r"\beta = (w; b),", r"\quad \hat{x} = (x; 1)"))
    if fit.straight:
        yield Formula(
            (r"P(y_i \mid x_i) = p_i^{y_i}(1 - p_i)^{1 - y_i},", r"\quad y_i \in \{0, 1\}")
        )
        yield with_ridge(
            penalty, rf"\ell(\beta) = {total} (-y_i {_Z}", rf"{{}}+ \ln(1 + e^{{{_Z}}}))"
        )
    else:
        yield with_ridge(
            penalty, rf"\ell(\beta) = {total} (-z_{{i y_i}} + \ln \sum_k e^{{z_{{ik}}}})"
        )
    if problem.weights is not None:
        yield Text(_("Here cᵢ is the weight of point i."), "muted")
    if fit.straight:
        yield Text(_("With y = ±1, a point’s loss falls smoothly as y·f(x) grows."))
        yield margin_losses(problem, problem.signs * fit.z(problem.X), "logistic")
    yield Text(_("Differentiate once for the gradient, and again for the curvature."))
    slope, outer = r"\lambda_2 (w; 0)", r"\hat{x}_i \hat{x}_i^{\mathsf{T}}"
    if fit.straight:
        yield with_ridge(slope, rf"\nabla\ell = -{total} \hat{{x}}_i (y_i - p_i)")
        yield with_ridge(r"\lambda_2 I_w", rf"H = {total} {outer} p_i (1 - p_i)")
    else:
        yield with_ridge(slope, rf"\nabla_k\ell = -{total} \hat{{x}}_i ([y_i = k] - p_{{ik}})")
        yield Formula(rf"H_{{kl}} = {total} {outer} p_{{ik}} ([k = l] - p_{{il}})")
    if fit.l2:
        yield Text(_("The penalty adds λ₂ to the curvature of each weight, but not of b."), "muted")


def solution(fit: LogisticFit, trained: Trained) -> Iterator[Block]:
    yield Heading(_("The solution"))
    yield Text(
        _(
            "The curvature is never negative, so ℓ is convex and a zero gradient is a global "
            "minimum. No formula gives it, so we walk there: by gradient descent, or by Newton’s "
            "method."
        )
    )
    yield Formula(r"\beta \leftarrow \beta - \eta\,\nabla\ell / m")
    yield Formula(r"\beta \leftarrow \beta - H^{-1}\nabla\ell")
    if fit.straight:
        yield weights_formula(trained, fit.beta)
    slope = float(np.linalg.norm(fit.loss.at(fit.beta, curved=False).gradient))
    yield Formula((rf"\ell = {tex(fit.objective, 5)},", rf"\quad \|\nabla\ell\| = {tex(slope, 2)}"))
    if fit.maximum.verdict == "separable":
        yield Text(
            _(
                "Here every point is on its own side, so doubling β lowers every loss. ℓ nears 0 "
                "without reaching it, and the gradient is never 0."
            )
        )
        scales = np.linspace(0, 3, 31)
        values = [fit.loss.value(t * fit.best) for t in scales]
        ray = Path(np.column_stack([scales, values]), style="accent")
        yield Chart([ray], Axis(_("Multiple of β")), Axis("ℓ", log=True), aspect=0.5, key="ray")
