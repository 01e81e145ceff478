"""The SVM in formulas, from the objective to the dual, with the present numbers."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mlstudio.core.base.arrays import Ints
from mlstudio.core.base.blocks import Block, Cell, Formula, Grid, Text
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.numerals import tex
from mlstudio.core.learning.listing import listed, vector
from mlstudio.core.learning.support_vectors.formulas import (
    HALF_NORM,
    SUBJECT_TO,
    kernel_trick,
    mapped,
    row_table,
    zero_slope,
)
from mlstudio.core.models.svm.algorithm import SvmFit


def primal_value(fit: SvmFit) -> Formula:
    total = f"= {tex(fit.objective)}"
    if fit.hard:
        return Formula((HALF_NORM, total))
    terms = rf"= {tex(fit.solution.norm**2 / 2)} + {tex(fit.C)} \times {tex(fit.total_slack)}"
    # The braces keep the index beside its Σ, so that this stays one line high.
    return Formula((HALF_NORM + r" + C \, {\sum}_i \, \xi_i", terms, total))


def primal(fit: SvmFit) -> Iterator[Block]:
    first, last = fit.problem.labels
    yield Text(_("Write y = −1 for {first}, and y = +1 for {last}.", first=first, last=last))
    yield Text(_("A point’s functional margin is positive when it is on its own side."))
    yield Formula(rf"y_i f(x_i) = y_i (w^\top {mapped(fit.kernel)} + b)")
    yield Text(_("Its geometric margin is its distance from the boundary."))
    yield Formula(r"r_i = y_i f(x_i) \,/\, \|w\|")
    yield from _hard_objective() if fit.hard else _soft_objective(fit)


def _hard_objective() -> Iterator[Block]:
    yield Text(
        _(
            "Scaling w and b does not move the boundary, so let the nearest points have a "
            "functional margin of 1. The band is then 2/‖w‖ wide, and widest when w is shortest."
        )
    )
    yield Formula(r"\min_{w,b} \; " + HALF_NORM)
    yield listed([SUBJECT_TO + r"y_i f(x_i) \geq 1", r"i = 1, \ldots, m"])


def _soft_objective(fit: SvmFit) -> Iterator[Block]:
    yield Text(
        _(
            "Ask each point for a functional margin of 1, so that the band is 2/‖w‖ wide. "
            "A point may fall short by a slack ξ, at a price of C for each unit."
        )
    )
    yield Formula(r"\min_{w,b,\xi} \; " + HALF_NORM + r" + C \sum_{i=1}^{m} \xi_i")
    yield listed([SUBJECT_TO + r"y_i f(x_i) \geq 1 - \xi_i", r"\xi_i \geq 0"])
    if fit.problem.weights is not None:
        yield Text(_("Here each point’s C is multiplied by its weight."), "muted")


def dual(fit: SvmFit) -> Iterator[Block]:
    pairs = r"\frac{1}{2} \sum_{i=1}^{m} \sum_{j=1}^{m} \alpha_i \alpha_j y_i y_j " + (
        r"x_i^\top x_j" if fit.kernel.linear else r"\kappa(x_i, x_j)"
    )
    if fit.hard:
        yield Text(_("Give each constraint a multiplier α ≥ 0, to form the Lagrangian."))
        yield Formula(
            (r"\mathcal{L} = " + HALF_NORM, r"+ \sum_{i=1}^{m} \alpha_i (1 - y_i f(x_i))")
        )
    else:
        yield Text(_("Give the constraints multipliers α ≥ 0 and μ ≥ 0, to form the Lagrangian."))
        prices = (
            r"+ \sum_{i=1}^{m} \alpha_i (1 - \xi_i - y_i f(x_i))",
            r"- \sum_{i=1}^{m} \mu_i \xi_i",
        )
        yield Formula((r"\mathcal{L} = " + HALF_NORM + r" + C \sum_{i=1}^{m} \xi_i", *prices))
    yield Text(_("The primal is its min–max. The problem is convex, so the two may be swapped."))
    inner, outer = ("w,b", r"\alpha") if fit.hard else (r"w,b,\xi", r"\alpha,\mu")
    least, most = rf"\min_{{{inner}}} \, ", rf"\max_{{{outer} \geq 0}} \, "
    yield Formula((least + most + r"\mathcal{L}", "= " + most + least + r"\mathcal{L}"))
    yield Text(_("At the inner minimum, the derivatives are zero."))
    yield zero_slope("w", rf"w = \sum_{{i=1}}^{{m}} \alpha_i y_i {mapped(fit.kernel)}")
    yield zero_slope("b", r"\sum_{i=1}^{m} \alpha_i y_i = 0")
    if not fit.hard:
        yield zero_slope(r"\xi_i", r"C = \alpha_i + \mu_i")
    yield Text(_("Gather its terms. By those equations, only the first two are left."))
    gathered = [
        r"\mathcal{L} = \sum_{i=1}^{m} \alpha_i",
        "- " + HALF_NORM,
        r"- b \sum_{i=1}^{m} \alpha_i y_i",
    ]
    if not fit.hard:
        gathered.append(r"+ \sum_{i=1}^{m} (C - \alpha_i - \mu_i) \xi_i")
    yield Formula(tuple(gathered))
    yield Text(_("Put in the sum for w. This is the dual problem, in α alone."))
    yield Formula((r"\max_\alpha \; \sum_{i=1}^{m} \alpha_i", "- " + pairs))
    bounds = r"\alpha_i \geq 0" if fit.hard else r"0 \leq \alpha_i \leq C"
    yield listed([SUBJECT_TO + r"\sum_{i=1}^{m} \alpha_i y_i = 0", bounds])
    yield from kernel_trick(fit.kernel)
    yield Text(
        _(
            "The KKT conditions include complementary slackness: at the optimum, "
            "a multiplier is 0 unless its constraint holds with equality."
        )
    )
    if fit.hard:
        yield Formula(r"\alpha_i (y_i f(x_i) - 1) = 0")
    else:
        yield listed([r"\alpha_i (y_i f(x_i) - 1 + \xi_i) = 0", r"\mu_i \xi_i = 0"])


def solution(fit: SvmFit) -> Iterator[Block]:
    found = fit.solution
    support = np.flatnonzero(found.alpha)
    free = found.alpha[support] < fit.bounds[support]
    about = N_("Only the support vectors, where α > 0, shape the answer: {count} of {rows} points.")
    yield Text(_(about, count=len(support), rows=len(fit.y)))
    yield _support_table(fit, support[np.argsort(~free, kind="stable")])
    if fit.linear:
        yield Formula((r"w = \sum_{i=1}^{m} \alpha_i y_i x_i", "= " + vector(fit.linear[0])))
    if free.any():
        yield Text(
            _("Each support vector lies on the margin, and so gives b. Take their mean.")
            if fit.hard
            else _("Each point with 0 < α < C lies on the margin, and so gives b. Take their mean.")
        )
        yield _intercept_table(fit)
        mean = rf"b = \frac{{1}}{{|S|}} \sum_{{i \in S}} (y_i - w^\top {mapped(fit.kernel)})"
        yield Formula((mean, f"= {tex(found.b)}"))
    else:
        yield Text(_("No point has 0 < α < C, so b is the middle of the interval that KKT allows."))
        low, high = (tex(found.b + side * found.leeway, 5) for side in (-1, 1))
        yield listed([rf"{low} \leq b \leq {high}", f"b = {tex(found.b, 5)}"])
    yield Text(_("The sign of f(x) is the prediction."))
    inner = r"x_i^\top x" if fit.kernel.linear else r"\kappa(x_i, x)"
    yield Formula(rf"f(x) = \sum_{{i=1}}^{{m}} \alpha_i y_i {inner} + b")
    if fit.width:
        yield Text(_("The margin reaches 1/‖w‖ to each side of the boundary, so its width is:"))
        yield Formula(rf"2 / \|w\| = 2 / {tex(found.norm)} = {tex(fit.width)}")
    yield Text(_("The dual never exceeds the primal. Where they meet, both are optimal."))
    yield primal_value(fit)
    terms = f"= {tex(found.alpha.sum())} - {tex(found.alpha.sum() - found.dual)}"
    yield Formula((r"\sum_{i=1}^{m} \alpha_i - " + HALF_NORM, terms, f"= {tex(found.dual)}"))


def _support_table(fit: SvmFit, support: Ints) -> Grid:
    columns = {"α": fit.solution.alpha, "y·f(x)": fit.functional}
    if not fit.hard:
        columns["ξ"] = fit.slack
    return row_table(support, partial(_label, fit), columns, "support")


def _intercept_table(fit: SvmFit) -> Grid:
    """Each free support vector's own b."""
    projection, intercepts = "wᵀx" if fit.kernel.linear else "wᵀφ(x)", fit.own_intercepts
    columns = {projection: fit.y - intercepts, f"b = y − {projection}": intercepts}
    return row_table(fit.free, partial(_label, fit), columns, "intercepts")


def _label(fit: SvmFit, row: int) -> Cell:
    ids, color = fit.problem.ids[[row]], fit.problem.colors[fit.problem.y[row]]
    return Cell("+1" if fit.y[row] > 0 else "−1", color=color, ids=ids, value=fit.y[row])
