"""LDA in formulas, with the present numbers."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.blocks import Block, Formula, Heading, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.numerals import tex
from mlstudio.core.learning.listing import listed
from mlstudio.core.learning.matrices import MOST_COLUMNS, square, vectors
from mlstudio.core.models.lda.algorithm import LdaFit

RATIO = r"J = \frac{w^\top S_b w}{w^\top S_w w}"
WITHIN = r"S_w = \sum_k \sum_{x \in X_k} (x - \mu_k)(x - \mu_k)^\top"


def objective(fit: LdaFit) -> Iterator[Block]:
    yield Heading(_("Objective"))
    yield Text(_("Project each sample x to wᵀx. The within-class scatter should be small:"))
    yield Formula(WITHIN)
    yield Text(_("The between-class scatter should be large:"))
    if fit.linear:
        yield Formula(r"S_b = (\mu_1 - \mu_0)(\mu_1 - \mu_0)^\top")
    else:
        yield Formula(r"S_b = \sum_{k=1}^{N} m_k (\mu_k - \mu)(\mu_k - \mu)^\top")
    yield Text(_("So LDA maximises their ratio, the generalised Rayleigh quotient:"))
    yield Formula(r"\max_w \; " + RATIO)


def derivation(fit: LdaFit) -> Iterator[Block]:
    yield Heading(_("Derivation"))
    yield Text(_("The length of w does not change J, so fix the denominator at 1."))
    yield Formula((r"\min_w \; -w^\top S_b w", r"\quad \text{s.t.} \; w^\top S_w w = 1"))
    yield Text(_("Bring in a Lagrange multiplier λ, and set the gradient to zero."))
    yield Formula((r"\mathcal{L} = -w^\top S_b w", r"+ \lambda (w^\top S_w w - 1)"))
    yield Formula(r"S_b w = \lambda S_w w")
    yield from _two_classes() if fit.linear else _many_classes()
    if np.ptp(fit.priors):
        yield from _priors(fit)


def _two_classes() -> Iterator[Block]:
    yield Text(_("Whatever w is, the left side is a number times μ₁ − μ₀."))
    yield Formula((r"S_b w = (\mu_1 - \mu_0)", r"\cdot \, [(\mu_1 - \mu_0)^\top w]"))
    yield Text(_("Only the direction of w matters, so drop that number, and λ too."))
    yield Formula(r"w = S_w^{-1} (\mu_1 - \mu_0)")
    yield Text(_("With equal priors, the boundary lies midway between the projected means."))
    yield Formula(r"b = -\frac{1}{2} w^\top (\mu_0 + \mu_1)")


def _many_classes() -> Iterator[Block]:
    yield Text(_("This is a generalised eigenvalue problem. Each direction’s J is its λ."))
    yield Text(_("The N means span at most N − 1 dimensions, so at most N − 1 of the λ are not 0."))
    yield Text(_("Make those directions the columns of W. The nearest projected mean wins."))
    yield Formula(r"\hat{y} = \arg\min_k \| W^\top (x - \mu_k) \|")


def _priors(fit: LdaFit) -> Iterator[Block]:
    yield Text(
        _(
            "Here the classes are not equally common. Each one’s share is its prior π, and Bayes’ "
            "rule moves the boundary away from the commoner class."
        )
    )
    if fit.linear:
        midway = r"b = -\frac{1}{2} w^\top (\mu_0 + \mu_1)"
        yield Formula((midway, r"+ \frac{1}{m} \ln \frac{\pi_1}{\pi_0}"))
        yield listed(rf"\pi_{k} = {tex(prior)}" for k, prior in enumerate(fit.priors))
    else:
        cost = r"\, (\frac{m}{2} (x - \mu_k)^\top S_w^{-1} (x - \mu_k) - \ln \pi_k)"
        yield Formula((r"\hat{y} = \arg\min_k", cost))


def numbers(fit: LdaFit) -> Iterator[Block]:
    scatter, names = fit.scatter, fit.problem.names
    if not names:
        return
    if fit.linear:
        negative, positive = fit.problem.labels
        yield Text(_("Class 0 is {first}, and class 1 is {last}.", first=negative, last=positive))
        yield from vectors(names, {r"\mu_0": scatter.means[0], r"\mu_1": scatter.means[1]})
    yield from square("S_w", scatter.within)
    if fit.linear:
        yield from vectors(names, {"w": fit.linear[0]})
        yield Formula(f"b = {tex(fit.linear[1])}")
        return
    yield from square("S_b", scatter.between)
    values = fit.eigenvalues[:MOST_COLUMNS]
    if len(values):
        yield listed(rf"\lambda_{n} = {tex(value)}" for n, value in enumerate(values, 1))
        yield from vectors(names, {f"w_{n + 1}": fit.directions[:, n] for n in range(len(values))})
        yield Text(_("Each is scaled so that the pooled variance along it is 1."), "muted")
