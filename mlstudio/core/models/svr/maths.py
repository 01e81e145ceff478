"""Support vector regression in formulas, from the objective to the dual, with the live numbers."""

from collections.abc import Iterator, Mapping

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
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
from mlstudio.core.models.svr.algorithm import SvrFit

SUM = r"\sum_{i=1}^{m}"
SLACKS = r"(\xi_i + \hat{\xi}_i)"
TERM = r"(\hat{\alpha}_i - \alpha_i)"
BELOW = r"(f(x_i) - y_i - \varepsilon - \xi_i)"
ABOVE = r"(y_i - f(x_i) - \varepsilon - \hat{\xi}_i)"
GAINS = (rf"{SUM} y_i {TERM}", rf"- \varepsilon {SUM} (\hat{{\alpha}}_i + \alpha_i)")


def objective(half_norm: float, C: float, total_slack: float) -> Formula:
    terms = rf"= {tex(half_norm)} + {tex(C)} \times {tex(total_slack)}"
    total = f"= {tex(half_norm + C * total_slack)}"
    return Formula((HALF_NORM + r" + C \, {\sum}_i \, " + SLACKS, terms, total))


def primal_value(fit: SvrFit) -> Formula:
    return objective(fit.solution.norm**2 / 2, fit.C, fit.total_slack)


def primal(fit: SvrFit) -> Iterator[Block]:
    yield Formula(rf"f(x_i) = w^\top {mapped(fit.kernel)} + b")
    yield Text(
        _(
            "An error of up to ε is free. A point may lie below that tube by a slack ξ, or above "
            "it by a slack ξˆ, at a price of C for each unit. A short w keeps f flat."
        )
    )
    yield Formula((r"\min_{w,b,\xi,\hat{\xi}} \; " + HALF_NORM, f"+ C {SUM} {SLACKS}"))
    yield listed(
        [
            SUBJECT_TO + r"f(x_i) - y_i \leq \varepsilon + \xi_i",
            r"y_i - f(x_i) \leq \varepsilon + \hat{\xi}_i",
            r"\xi_i, \hat{\xi}_i \geq 0",
        ]
    )
    yield Text(_("At the optimum, a point’s slack is its ε-insensitive loss."))
    yield Formula((r"\xi_i + \hat{\xi}_i", r"= \max(0,\; |y_i - f(x_i)| - \varepsilon)"))


def dual(fit: SvrFit) -> Iterator[Block]:
    yield Text(_("Give the constraints multipliers α, α̂, μ and μ̂ ≥ 0, to form the Lagrangian."))
    yield Formula(
        (
            rf"\mathcal{{L}} = {HALF_NORM} + C {SUM} {SLACKS}",
            rf"+ {SUM} \alpha_i {BELOW}",
            rf"+ {SUM} \hat{{\alpha}}_i {ABOVE}",
            rf"- {SUM} (\mu_i \xi_i + \hat{{\mu}}_i \, \hat{{\xi}}_i)",
        )
    )
    yield Text(_("At its minimum over w, b and the slacks, the derivatives are zero."))
    yield zero_slope("w", f"w = {SUM} {TERM} {mapped(fit.kernel)}")
    yield zero_slope("b", f"{SUM} {TERM} = 0")
    yield zero_slope(r"\xi_i", r"C = \alpha_i + \mu_i")
    yield zero_slope(r"\hat{\xi}_i", r"C = \hat{\alpha}_i + \hat{\mu}_i")
    yield Text(_("Put these in, and b and the slacks drop out. This is the dual problem."))
    inner = r"x_i^\top x_j" if fit.kernel.linear else r"\kappa(x_i, x_j)"
    pairs = rf"- \frac{{1}}{{2}} {SUM} \sum_{{j=1}}^{{m}} {TERM}"
    most = r"\max_{\alpha,\hat{\alpha}} \; "
    yield Formula((most + GAINS[0], GAINS[1], pairs, r"(\hat{\alpha}_j - \alpha_j) \, " + inner))
    yield listed([f"{SUBJECT_TO}{SUM} {TERM} = 0", r"0 \leq \alpha_i, \hat{\alpha}_i \leq C"])
    yield from kernel_trick(fit.kernel)
    yield Text(
        _(
            "By the KKT conditions, a point inside the tube has α = α̂ = 0, and a point outside it "
            "has one multiplier at C. No point can be both above and below the tube."
        )
    )
    yield listed([rf"\alpha_i {BELOW} = 0", rf"\hat{{\alpha}}_i {ABOVE} = 0"])
    yield listed([r"(C - \alpha_i) \xi_i = 0", r"(C - \hat{\alpha}_i) \hat{\xi}_i = 0"])
    yield listed([r"\alpha_i \, \hat{\alpha}_i = 0", r"\xi_i \, \hat{\xi}_i = 0"])


def solution(fit: SvrFit) -> Iterator[Block]:
    support = np.flatnonzero(fit.row_terms)
    free = np.abs(fit.row_terms[support]) < fit.bounds[support]
    about = N_(
        "Only the support vectors, where α or α̂ is above 0, shape the answer: {count} of {rows} "
        "points."
    )
    yield Text(_(about, count=len(support), rows=len(fit.residuals)))
    if len(support):
        columns = {"α": fit.alpha, "α̂": fit.alpha_hat, "ξ": fit.slack, "ξˆ": fit.slack_hat}
        yield _table(fit, support[np.argsort(~free, kind="stable")], columns, "support")
    if fit.linear:
        yield Formula((f"w = {SUM} {TERM} x_i", "= " + vector(fit.linear[0])))
    yield from _intercept(fit, support[free])
    inner = r"x_i^\top x" if fit.kernel.linear else r"\kappa(x_i, x)"
    yield Formula(rf"f(x) = {SUM} {TERM} \, {inner} + b")
    yield Text(_("The dual never exceeds the primal. Where they meet, both are optimal."))
    yield primal_value(fit)
    half_norm, cost = fit.solution.norm**2 / 2, fit.epsilon * fit.solution.alpha.sum()
    gain = float((fit.problem.y - fit.tube.offset) @ fit.row_terms)  # the terms add up to 0
    terms = f"= {tex(gain)} - {tex(cost)} - {tex(half_norm)}"
    yield Formula((*GAINS, "- " + HALF_NORM, terms, f"= {tex(fit.solution.dual)}"))


def _intercept(fit: SvrFit, free: Ints) -> Iterator[Block]:
    if not len(free):
        yield Text(_("No point has 0 < α < C, so b is the middle of the interval that KKT allows."))
        low, high = (tex(fit.b + side * fit.solution.leeway, 5) for side in (-1, 1))
        yield listed([rf"{low} \leq b \leq {high}", f"b = {tex(fit.b, 5)}"])
        return
    yield Text(
        _(
            "A point whose multiplier is between 0 and C lies on the edge, and so gives b. "
            "Add ε on the lower edge, and subtract it on the upper."
        )
    )
    yield Formula(rf"b = y_i \pm \varepsilon - w^\top {mapped(fit.kernel)}")
    shifts, projections = -np.sign(fit.row_terms) * fit.epsilon, fit.fitted - fit.b
    columns = {
        "±ε": shifts,
        "wᵀx" if fit.kernel.linear else "wᵀφ(x)": projections,
        "b": fit.problem.y + shifts - projections,
    }
    yield _table(fit, free, columns, "intercepts")


def _table(fit: SvrFit, rows: Ints, columns: Mapping[str, Floats], key: str) -> Grid:
    def target(row: int) -> Cell:
        return Cell.number(fit.problem.y[row], ids=fit.problem.ids[[row]])

    return row_table(rows, target, columns, key)
