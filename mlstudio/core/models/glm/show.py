"""What the models with a link function show."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

from mlstudio.core.base.arrays import Floats, thinned
from mlstudio.core.base.blocks import Axis, Block, Chart, Formula, Heading, Row, SourceLink, Text
from mlstudio.core.base.charts import range_of
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Mark, Path, Points
from mlstudio.core.base.numerals import number, tex
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.display import Display
from mlstudio.core.learning.fit import Fit
from mlstudio.core.learning.linear.show import MAX_POINTS, curve, weights_formula
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.plane import Plane
from mlstudio.core.models.glm.algorithm import LINKS, GlmFit, LinkedFit, irls

LinkedType = TypeVar("LinkedType", bound=LinkedFit)
Z = r"w^{\mathsf{T}} x + b"
_LINK = {"identity": r"\mu", "log": r"\ln \mu", "logit": r"\ln\frac{\mu}{1-\mu}"}
_INVERSE = {"identity": Z, "log": f"e^{{{Z}}}", "logit": rf"\frac{{1}}{{1 + e^{{-({Z})}}}}"}
# Each family's deviance, its variance, and what that means.
_FAMILIES = {
    "gaussian": (
        (r"D = \sum (y_i - \mu_i)^2",),
        "1",
        N_("In the Gaussian family, y scatters equally widely everywhere."),
    ),
    "poisson": (
        (r"D = 2\sum (y_i \ln\frac{y_i}{\mu_i}", r"{}- y_i + \mu_i)"),
        r"\mu",
        N_("In the Poisson family, y is a count whose variance equals its mean."),
    ),
    "binomial": (
        (r"D = 2\sum (y_i \ln\frac{y_i}{\mu_i}", r"{}+ (1 - y_i) \ln\frac{1 - y_i}{1 - \mu_i})"),
        r"\mu(1 - \mu)",
        N_(
            "In the binomial family, μ is the probability that y is 1. This is logistic regression."
        ),
    ),
}


class LinkedDisplay(Display[LinkedType]):
    def rival(self) -> tuple[str, Fit]:
        """The model that this one is most often taken for, and its name."""
        raise NotImplementedError

    def probe(self, x: Floats, plane: Plane) -> tuple[Iterable[str], Iterable[Mark]]:
        z = self.fit.z(x[None])[0]
        if self.fit.link != "logit":
            return (f"wᵀx + b = {number(z)}",), ()
        odds = _("odds = {value}", value=number(np.exp(z)))
        return (odds, _("log-odds = {value}", value=number(z))), ()

    def details(self, plane: Plane) -> Iterator[Block]:
        fit, problem = self.fit, self.problem
        if fit.link == "identity":
            return
        ids = problem.ids[thinned(len(problem.ids), MAX_POINTS)]
        places, (name, rival) = plane.locate(ids), self.rival()
        curves = curve(fit, plane), curve(rival, plane)
        across = replace(plane.layout.x, range=plane.box[:2])

        def chart(g: Callable[[Floats], Floats], label: str, key: str) -> Chart:
            points, own, other = (
                np.column_stack([p[:, 0], np.where(np.isfinite(g(p[:, 1])), g(p[:, 1]), np.nan)])
                for p in (places, *curves)
            )
            marks = [Path(other, style="dashed", color=1), Path(own, style="boundary")]
            heights = np.append(points[:, 1], g(fit.scores(problem.X[:MAX_POINTS])))
            up = Axis(label, range_of(Axis(), heights))
            return Chart([*marks, Points(points, ids=ids, color=0, size=0.7)], across, up, key=key)

        with np.errstate(all="ignore"):
            before = chart(np.positive, "y", "before_link")
            label = "ln y" if fit.link == "log" else _("log-odds")
            after = chart(LINKS[fit.link].g, label, "after_link")
        yield Heading(_("Before and after the link"))
        yield Row((before, after))
        yield Text(_("The dashed curve is another model: {name}.", name=name), "muted")

    def solution(self, letter: str) -> Iterator[Block]:
        fit = self.fit
        w, _b = self.trained.features.in_table_units(fit.beta[:-1], fit.beta[-1])
        yield Heading(_("The solution"))
        yield weights_formula(self.trained, fit.beta)
        yield Formula(f"{letter} = {tex(fit.objective, 4)}")
        if len(w) == 1 and fit.link != "identity":
            if fit.link == "log":
                sentence = N_("Adding 1 to x multiplies the prediction by {factor}.")
            else:
                sentence = N_("Adding 1 to x multiplies the odds by {factor}.")
            yield Text(_(sentence, factor=number(np.exp(w[0]))))


class GlmDisplay(LinkedDisplay[GlmFit]):
    def __init__(self, trained: Trained, view: Settings) -> None:
        super().__init__(trained, view)
        self.symbol = _LINK[self.fit.link]

    def rival(self) -> tuple[str, Fit]:
        if self.fit.link == "log" and self.problem.y.min() > 0:
            return _("Log-linear regression"), self.fit.log_linear()
        return _("Least squares"), self.fit.least_squares

    def marks(self, plane: Plane) -> Iterator[Mark]:
        if self.fit.family == "binomial":
            line = curve(self.fit.least_squares, plane)
            yield Path(line, style="dashed", color=1, label=_("Least squares"))

    def summary(self) -> Iterator[Block]:
        yield Formula((*_FAMILIES[self.fit.family][0], "{}= " + tex(self.fit.objective, 4)))
        if self.fit.family == "binomial":
            yield Text(
                _("The dashed curve is another model: {name}.", name=_("Least squares")), "muted"
            )

    def maths(self) -> Iterator[Block]:
        link, (deviance, variance, meaning) = self.fit.link, _FAMILIES[self.fit.family]
        yield Heading(_("The model"))
        yield Text(_("The link g turns μ, the mean of y, into a line. Its inverse predicts."))
        yield Formula((rf"g(\mu) = {_LINK[link]}", f"{{}}= {Z}"))
        yield Formula((rf"\mu = g^{{-1}}({Z})", f"{{}}= {_INVERSE[link]}"))
        yield Text(_(meaning))
        yield Formula(rf"\mathrm{{Var}}(y) \propto V(\mu) = {variance}")
        yield Heading(_("The objective"))
        yield Text(_("The most likely weights are those with the smallest deviance D."))
        yield Formula(deviance)
        yield Text(_("Its gradient is a weighted sum of the residuals."))
        yield Formula(r"\nabla D = -2\sum \frac{y_i - \mu_i}{V(\mu_i)\,g'(\mu_i)}\,\hat{x}_i")
        yield Text(_("Newton’s method drives this gradient to 0."))
        outer = r"\hat{x}_i \hat{x}_i^{\mathsf{T}}"
        yield Formula(rf"H = 2\sum \frac{{{outer}}}{{V(\mu_i)\,g'(\mu_i)^2}}")
        yield Formula(r"\beta \leftarrow \beta - H^{-1}\nabla D")
        yield from self.solution("D")
        if self.fit.family == "binomial":
            yield Text(
                _(
                    "A far point on its own side costs this curve almost nothing. Least squares "
                    "charges for passing 0 or 1, so the same point tilts its line."
                )
            )
        yield SourceLink.to(irls, _("Read the source of the model"))
