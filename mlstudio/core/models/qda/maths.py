"""QDA in formulas, with the present numbers."""

from collections.abc import Iterator

from mlstudio.core.base.blocks import Block, Formula, Heading, SourceLink, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.numerals import tex
from mlstudio.core.base.parameters import Settings
from mlstudio.core.base.phrases import first_few
from mlstudio.core.learning.bayes.show import priors_grid
from mlstudio.core.learning.matrices import square, vectors
from mlstudio.core.models.qda.algorithm import Qda

MEAN = r"\mu_c = \frac{1}{m_c} \sum_{x \in D_c} x"
COVARIANCE = r"\Sigma_c = \frac{1}{m_c} \sum_{x \in D_c} (x - \mu_c)(x - \mu_c)^\top"
POOLED = r"\Sigma = \sum_c \frac{m_c}{m} \Sigma_c"
_MOST_CLASSES = 4


def derivation(fit: Qda, settings: Settings) -> Iterator[Block]:
    yield Text(_("Each class’s likelihood is a Gaussian, with a mean μ and a covariance matrix Σ."))
    distance = r"-\frac{1}{2} (x - \mu_c)^\top \Sigma_c^{-1} (x - \mu_c)"
    yield Formula((r"\ln p(x \mid c) =", distance, r"- \frac{1}{2} \ln |2\pi\Sigma_c|"))
    yield Heading(_("Maximum likelihood"))
    yield Text(_("The points D of a class are likeliest under their own mean and covariance."))
    yield from (Formula(MEAN), Formula(COVARIANCE))
    if settings["covariance"] == "diagonal":
        yield Text(
            _(
                "Here only each matrix’s diagonal is kept, so no ellipse can tilt. "
                "That is naive Bayes."
            )
        )
    if fit.shrinkage:
        yield Text(
            _("The shared covariance is the mean of the classes’ own, weighted by their sizes.")
        )
        yield Formula(POOLED)
    if 0 < fit.shrinkage < 1:
        yield Text(_("Shrinkage moves each class’s covariance part of the way towards it."))
        own, shared = tex(1 - fit.shrinkage), tex(fit.shrinkage)
        yield Formula(rf"\Sigma_c \leftarrow {own} \, \Sigma_c + {shared} \, \Sigma")
    yield Heading(_("The shape of the boundary"))
    yield Text(_("Between two classes, the log-odds is the difference of two quadratic functions."))
    squares = r"= \frac{1}{2} x^\top (\Sigma_1^{-1} - \Sigma_2^{-1}) \, x"
    yield Formula((r"\ln \frac{P(2 \mid x)}{P(1 \mid x)}", squares, r"+ w^\top x + b"))
    yield Text(
        _(
            "With one shared covariance the squares cancel, and the boundary is LDA’s straight "
            "line. The priors change only b."
        )
    )


def numbers(fit: Qda) -> Iterator[Block]:
    names, labels = fit.problem.names, fit.problem.labels
    yield priors_grid(fit)
    if names:
        shown = list(enumerate(fit.gaussians[:_MOST_CLASSES], 1))
        listing = first_few([f"{n} = {labels[n - 1]}" for n, _gaussian in shown], len(labels))
        yield Text(_("The classes are numbered: {classes}.", classes=listing), "muted")
        yield from vectors(names, {rf"\mu_{n}": gaussian.mean for n, gaussian in shown})
        for n, gaussian in shown:
            yield from square(rf"\Sigma_{n}", gaussian.covariance)
    yield SourceLink.to(Qda, _("Read the code"))
