"""What the models with a link function show."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from mlstudio.core.base.arrays import Floats, distinct, mean_filled, thinned
from mlstudio.core.base.blocks import (
    Axis,
    Block,
    Chart,
    Control,
    Formula,
    Heading,
    Row,
    SourceLink,
    Text,
)
from mlstudio.core.base.charts import corners, range_of
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Arrows, Labels, Mark, Path, Points, Segments
from mlstudio.core.base.numerals import number, tex
from mlstudio.core.base.parameters import Settings, Switch
from mlstudio.core.learning.display import Display
from mlstudio.core.learning.fit import Fit
from mlstudio.core.learning.linear.show import MAX_POINTS, curve, weights_formula
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.plane import Plane
from mlstudio.core.models.glm.algorithm import LINKS, GlmFit, LinkedFit, irls
from mlstudio.core.models.glm.family import distributions
from mlstudio.core.models.least_squares.maths import SUM

LinkedType = TypeVar("LinkedType", bound=LinkedFit)
RIVAL = Switch("rival", N_("Show a similar model for comparison"), True)
_FLATTEST = 100  # if y spans this many times what z does, on shared axes the line would look flat
_FEW = 50  # points
Z = r"w^\top x + b"
_LINK = {"identity": r"\mu", "log": r"\ln \mu", "logit": r"\ln\frac{\mu}{1-\mu}"}
_INVERSE = {"identity": Z, "log": f"e^{{{Z}}}", "logit": rf"\frac{{1}}{{1 + e^{{-({Z})}}}}"}
# Each family's deviance, its variance, and what that means.
_FAMILIES = {
    "gaussian": (
        (rf"D = {SUM} (y_i - \mu_i)^2",),
        "1",
        N_("In the Gaussian family, y scatters equally widely everywhere."),
    ),
    "poisson": (
        (f"D = 2{SUM}" + r"(y_i \ln\frac{y_i}{\mu_i}", r"{}- y_i + \mu_i)"),
        r"\mu",
        N_("In the Poisson family, y is a count whose variance equals its mean."),
    ),
    "binomial": (
        (
            f"D = 2{SUM}" + r"(y_i \ln\frac{y_i}{\mu_i}",
            r"{}+ (1 - y_i) \ln\frac{1 - y_i}{1 - \mu_i})",
        ),
        r"\mu(1 - \mu)",
        N_(
            "In the binomial family, μ is the probability that y is 1. This is logistic regression."
        ),
    ),
}


def _arrow(start: Floats, end: Floats, text: str, name: str, color: int) -> Iterator[Mark]:
    yield Arrows(start, end, color=color, name=name)
    yield Labels((start + end) / 2, [text], boxed=True, name=name)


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
        if self.fit.link == "identity":
            return
        g, name = LINKS[self.fit.link].g, "ln y" if self.fit.link == "log" else _("log-odds")
        others = []
        if self.view["rival"]:
            label, rival = self.rival()
            others.append(Path(curve(rival, plane), style="dashed", color=1, label=label))
        with np.errstate(all="ignore"):
            before = self.chart(plane, plane.layout.y.label, others=others)
            after = self.chart(plane, name, g, others)
        before = replace(before, title=_("On the original scale"), key="before_link")
        after = replace(after, title=_("On the scale of {name}", name=name), key="after_link")
        yield Heading(_("Straightening the curve"))
        yield Row((before, after))
        yield Control("view.rival", RIVAL, self.view["rival"])
        low, high = plane.box[2:]
        if high - low < _FLATTEST * np.ptp(self.fit.z(self.problem.X)):
            with np.errstate(all="ignore"):
                both = self._both_ways(plane)
            yield both

    def chart(
        self,
        plane: Plane,
        name: str,
        g: Callable[[Floats], Floats] | None = None,
        others: Sequence[Path] = (),
    ) -> Chart:
        """The curves, the residuals and the points, with y or else g(y) on the upright axis."""
        rows = thinned(len(self.problem.ids), MAX_POINTS)
        ids = self.problem.ids[rows]

        def linked(places: Floats) -> Floats:
            heights = g(places[:, 1]) if g else places[:, 1]
            return xy(places[:, 0], np.where(np.isfinite(heights), heights, np.nan))

        points = linked(plane.locate(ids))
        fitted = linked(xy(points[:, 0], self.fit.scores(self.problem.X[rows])))
        line = linked(curve(self.fit, plane))
        label = _(self.trained.spec.model.title) if others else ""
        marks = [
            Path(line, style="boundary", label=label),
            *(replace(other, points=linked(other.points), name="rival") for other in others),
            Segments(points, fitted, style="residual"),
            Points(points, ids=ids, color=0, size=1 if len(ids) < _FEW else 0.7, name="points"),
        ]
        in_sight = [points, fitted, line] if self.trained.features.linear else [points, fitted]
        heights = range_of(Axis(), np.vstack(in_sight)[:, 1]) if g else plane.box[2:]
        across = replace(plane.layout.x, range=plane.box[:2])
        return Chart(marks, across, Axis(name, heights), aspect=0.8)

    def _both_ways(self, plane: Plane) -> Chart:
        """The curve and the line on the same axes: g leads from one to the other, and g⁻¹ back."""

        def on_line(x: Floats) -> Floats:
            return xy(x, self.fit.z(plane.inputs(xy(x, 0))))

        def on_curve(x: Floats) -> Floats:
            return xy(x, self.fit.scores(plane.inputs(xy(x, 0))))

        plain, bent = self.chart(plane, ""), curve(self.fit, plane)
        _curve, _residuals, points = plain.marks
        straight = on_line(bent[:, 0])
        marks: list[Mark] = [
            Path(bent, style="boundary", label="y = g⁻¹(z)"),
            Path(straight, style="accent", label="z = wᵀx + b", name="line"),
            points,
        ]
        # One arrow stands at the sample where the two are furthest apart, and one further in.
        x = mean_filled(plane.locate(self.problem.ids[thinned(len(self.problem.ids), _FEW)]))[:, 0]
        outer = x[[np.abs(on_curve(x) - on_line(x))[:, 1].argmax()]]
        inner = (outer + x.mean()) / 2
        marks += _arrow(on_curve(inner), on_line(inner), "g", "link", color=2)
        marks += _arrow(on_line(outer), on_curve(outer), "g⁻¹", "inverse", color=3)
        up = Axis(range=range_of(Axis(), np.append(straight[:, 1], plane.box[2:])))
        return Chart(marks, plain.x, up, _("The link and its inverse"), key="link")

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

    def details(self, plane: Plane) -> Iterator[Block]:
        yield from super().details(plane)
        if plane.layout.x.names:
            return
        fit, plain = self.fit, self.chart(plane, plane.layout.y.label)
        x = mean_filled(plane.locate(fit.problem.ids))[:, 0]
        evenly = x.min() + np.ptp(x) * np.linspace(0.12, 0.9, 4)
        across = distinct(x[np.abs(x - evenly[:, None]).argmin(axis=1)])  # where samples are
        means = xy(across, fit.scores(plane.inputs(xy(across, 0))))
        spread = np.sqrt(fit.objective / len(fit.problem.y))  # if the deviance is the Gaussian's
        shapes = list(distributions(fit.family, means, float(np.ptp(x)) / 10, spread))
        heights = [ends[:, 1] for shape in shapes for ends in corners(shape)]
        up = replace(plain.y, range=range_of(Axis(), np.concatenate([plane.box[2:], *heights])))
        line, _residuals, points = plain.marks
        marks = [*shapes, replace(line, label=_("The mean μ")), points]
        yield Chart(marks, plain.x, up, _("Distribution of y"), key="family")
        if plane.layout.hidden:
            yield Text(_("The curve holds the other features at their typical values."), "muted")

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
        yield Formula(
            rf"\nabla D = -2{SUM}" + r"\frac{y_i - \mu_i}{V(\mu_i)\,g'(\mu_i)}\,\hat{x}_i"
        )
        yield Text(_("Newton’s method drives this gradient to 0."))
        outer = r"\hat{x}_i \hat{x}_i^\top"
        yield Formula(rf"H = 2{SUM} \frac{{{outer}}}{{V(\mu_i)\,g'(\mu_i)^2}}")
        yield Formula(r"\beta \leftarrow \beta - H^{-1}\nabla D")
        yield from self.solution("D")
        if self.fit.family == "binomial":
            yield Text(
                _(
                    "A far point on its own side adds almost nothing to the deviance. Least "
                    "squares counts passing 0 or 1 as an error, so the same point tilts its line."
                )
            )
        yield SourceLink.to(irls, _("Read the source of the model"))
