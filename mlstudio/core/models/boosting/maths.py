"""Gradient boosting's rules, why they are gradient descent, and one leaf worked out."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.blocks import Block, Formula, Heading, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.numerals import tex
from mlstudio.core.learning.fit import Problem
from mlstudio.core.models.boosting.algorithm import DAMPING, Boosted, residuals


def sum_formula(whole: Boosted, count: int) -> Formula:
    start = "F_0" if whole.start.ndim else tex(float(whole.start))
    if not count:
        return Formula(f"F(x) = {start}")
    return Formula((f"F(x) = {start}", rf"+ {whole.rate:g} \sum_{{t=1}}^{{{count}}} h_t(x)"))


def rules(problem: Problem) -> Iterator[Block]:
    yield Heading(_("Each round"))
    yield Text(_("Work out the residuals: what is left to fit at each point."))
    if problem.task.predicts_numbers:
        yield Formula(r"r_i = y_i - F_{t-1}(x_i)")
        yield Text(_("Fit a small regression tree h to them. A leaf answers their mean."))
    else:
        yield from _class_residuals(len(problem.labels))
    yield Text(_("Add the tree to the model, shrunk by the learning rate η."))
    yield Formula(r"F_t(x) = F_{t-1}(x) + \eta\, h_t(x)")
    yield Heading(_("Why “gradient”"))
    yield Text(_("A residual is the negative gradient of a point’s loss with respect to F."))
    if problem.task.predicts_numbers:
        yield Formula((r"-\frac{\partial}{\partial F}\, \tfrac{1}{2}(y - F)^2", "= y - F"))
    else:
        yield Formula((r"-\frac{\partial}{\partial F}\, (-\ln P(y \mid x))", "= y - p"))
    yield Text(_("So each round is a step of gradient descent, which the tree extends to every x."))


def _class_residuals(classes: int) -> Iterator[Block]:
    if classes == 2:
        yield Formula((r"r_i = y_i - p_i, \quad", r"p_i = \frac{1}{1 + e^{-F_{t-1}(x_i)}}"))
        yield Text(_("F is the log-odds, and y is 1 for the positive class or else 0."), "muted")
    else:
        yield Formula((r"r_i = y_i - p_i, \quad", r"p = \frac{e^{F}}{\sum_{k=1}^{K} e^{F_k}}"))
        about = _("Each class has its own F and its own trees, and y is 1 for it or else 0.")
        yield Text(about, "muted")
    yield Text(_("Fit a small tree h to them. A leaf answers with one step of Newton’s method."))
    leaf = r"h_t = \frac{\sum_{i} r_i}{\sum_{i} p_i (1 - p_i) + " + tex(DAMPING) + "}"
    yield Formula(leaf)
    yield Text(_("The sums run over the leaf’s points. The added 1 limits its answer."), "muted")


def worked(fit: Boosted) -> Iterator[Block]:
    """The whole model, and the first tree's fullest leaf."""
    problem, tree = fit.problem, fit.tree(1)
    yield sum_formula(fit, fit.size)
    rows, leaves, _shares = tree.ends(problem.X)
    leaf = np.bincount(leaves).argmax()
    rows = rows[leaves == leaf]
    weights, left = problem.row_weights[rows], residuals(problem, fit.scores_after(0, problem.X))
    if problem.task.predicts_numbers:
        below = tex(weights.sum())
    else:  # p is y − r, and y is 0 or 1
        sizes = np.abs(left[rows, 0])
        below = f"{tex(weights @ (sizes * (1 - sizes)))} + {tex(DAMPING)}"
    yield Text(_("In the first tree’s fullest leaf (points: {count:,}):", count=len(rows)))
    total = tex(weights @ left[rows, 0])
    yield Formula((rf"h_1 = \frac{{{total}}}{{{below}}}", f"= {tex(tree.answer[leaf, 0])}"))
