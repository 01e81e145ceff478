"""AdaBoost's rules, where α comes from, and the same with the present numbers."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.blocks import Axis, Block, Chart, Formula, Heading, Text
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Path, Pick, Points, Rule
from mlstudio.core.base.numerals import tex
from mlstudio.core.models.adaboost.algorithm import AdaBoost, Round, alpha_for

_TERMS = 3  # of the vote that are written out


def alpha_formula(latest: Round, number: int, classes: int) -> tuple[str, ...]:
    error = tex(latest.error)
    parts = [rf"\alpha_{{{number}}} = \tfrac{{1}}{{2}} \ln \frac{{1 - {error}}}{{{error}}}"]
    if classes > 2:
        parts.append(rf"+ \tfrac{{1}}{{2}} \ln {classes - 1}")
    return *parts, f"= {tex(latest.alpha)}"


def vote_formula(fit: AdaBoost) -> Formula:
    """Its first terms and its last."""
    two = len(fit.problem.labels) == 2
    member = "h_{{{}}}(x)" if two else r"\mathbb{{I}}(h_{{{}}}(x) = k)"
    terms = [rf"{tex(alpha)}\, {member.format(t)}" for t, alpha in enumerate(fit.alphas, 1)]
    if len(terms) > _TERMS:
        terms = [*terms[: _TERMS - 1], r"\cdots", terms[-1]]
    first, *others = terms or ["0"]
    return Formula((f"{'f' if two else 'f_k'}(x) = {first}", *(f"+ {term}" for term in others)))


def rules(classes: int) -> Iterator[Block]:
    yield Heading(_("Each round"))
    yield Text(_("Grow a tree on the weighted points, and add up the weights of its mistakes."))
    yield Formula((r"\varepsilon_t", r"= \sum_{i=1}^{m} D_t(i)\, \mathbb{I}(h_t(x_i) \ne y_i)"))
    yield Text(_("The lower its weighted error, the larger its vote."))
    alpha = r"\alpha_t = \tfrac{1}{2} \ln \frac{1 - \varepsilon_t}{\varepsilon_t}"
    if classes == 2:
        yield Formula(alpha)
    else:
        yield Formula((alpha, r"+ \tfrac{1}{2} \ln (K - 1)"))
        about = _("With K classes, the last term lets any tree vote that beats a guess (SAMME).")
        yield Text(about, "muted")
    yield Text(_("Its mistakes (+) gain weight and the rest (−) lose it. Z keeps the sum at 1."))
    yield Formula(r"D_{t+1}(i) = D_t(i)\, e^{\pm\alpha_t} / Z_t")
    yield Heading(_("The vote"))
    if classes == 2:
        yield Text(_("Each tree answers −1 or +1, and the sign of the sum is the prediction."))
        yield Formula(r"f(x) = \sum_{t=1}^{T} \alpha_t h_t(x)")
    else:
        yield Text(_("The class k with the most votes is the prediction."))
        yield Formula(r"f_k(x) = \sum_{t=1}^{T} \alpha_t\, \mathbb{I}(h_t(x) = k)")


def derivation() -> Iterator[Block]:
    """For two classes."""
    yield Heading(_("Derivation"))
    yield Text(_("AdaBoost lowers the exponential loss, one term of the vote at a time."))
    yield Formula(r"L = \frac{1}{m} \sum_{i=1}^{m} e^{-y_i f(x_i)}")
    yield Text(_("A new tree with the vote α multiplies this loss by Z."))
    yield Formula(r"Z_t = (1 - \varepsilon_t)\, e^{-\alpha} + \varepsilon_t\, e^{\alpha}")
    yield Text(_("Setting its derivative to 0 gives the α above, and the smallest Z."))
    yield Formula(r"Z_t = 2\sqrt{\varepsilon_t (1 - \varepsilon_t)}")
    yield Text(_("Each mistake costs at least 1, so the loss is a bound on the training error."))
    yield Formula(r"E \le L = \prod_{t=1}^{T} Z_t")


def worked(fit: AdaBoost) -> Iterator[Block]:
    """The first round, the vote and the bound."""
    classes = len(fit.problem.labels)
    if fit.size and fit.errors[0]:
        yield Formula(alpha_formula(fit.rounds[0], 1, classes))
    yield vote_formula(fit)
    if fit.size and classes == 2:
        wrong = np.average(fit.margins_of_rows <= 0, weights=fit.problem.weights)
        product = rf"\le \prod_{{t=1}}^{{{fit.size}}} Z_t = {tex(fit.bounds[-1])}"
        yield Formula((f"E = {tex(wrong)}", product))


def alpha_chart(fit: AdaBoost) -> Chart:
    """Every round, on the curve of α against ε."""
    classes, rounds = len(fit.problem.labels), np.flatnonzero(fit.errors)
    guess = 1 - 1 / classes
    errors = guess * np.linspace(0.03, 1, 80) ** 2
    curve = xy(errors, [alpha_for(error, classes) for error in errors])
    picks = [Pick(str(t), tip=_("Round {number}", number=t + 1)) for t in rounds.tolist()]
    marks = [
        Rule(x=guess, style="dashed", label=_("guessing")),
        Path(curve, style="accent", name="alpha"),
        Points(xy(fit.errors, fit.alphas)[rounds], size=0.7, label=_("rounds"), picks=picks),
    ]
    across = Axis(_("Weighted error ε"), (0, 1.1 * guess))
    return Chart(marks, across, Axis(_("Vote α")), key="alpha")
