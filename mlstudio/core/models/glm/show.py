"""What the models with a link function show: log-linear regression and the GLMs."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, Mask
from mlstudio.core.base.blocks import Axis, Block, Chart, Formula, Heading, Row, SourceLink, Text
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Mark, Path, Points, Rings
from mlstudio.core.base.notes import Note, Refusal, Remedy
from mlstudio.core.base.numerals import number, tex
from mlstudio.core.base.parameters import resolve
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.linear.fit import (
    LinearFit,
    charted,
    curve,
    rank_notes,
    stalled,
    weights_formula,
)
from mlstudio.core.models import model_named
from mlstudio.core.numerics.families import sigmoid
from mlstudio.core.numerics.likelihood import LikelihoodMaximum

if TYPE_CHECKING:
    from mlstudio.core.learning.layout import Layout
    from mlstudio.core.learning.pipeline import Trained
    from mlstudio.core.learning.plane import Plane

_Z = r"w^{\mathsf{T}} x + b"
_ZI = r"w^{\mathsf{T}} x_i - b"


@dataclass(frozen=True)
class Link:
    forward: Callable[[Floats], Floats]  # g
    inverse: Callable[[Floats], Floats]
    symbol: str  # g(μ)
    mean: str  # g⁻¹(wᵀx + b)


def _logit(p: Floats) -> Floats:
    return np.log(p) - np.log1p(-p)


LINKS = {
    "identity": Link(np.positive, np.positive, r"\mu", _Z),
    "log": Link(np.log, np.exp, r"\ln \mu", f"e^{{{_Z}}}"),
    "logit": Link(_logit, sigmoid, r"\ln\frac{\mu}{1-\mu}", rf"\frac{{1}}{{1 + e^{{-({_Z})}}}}"),
}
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


def require(problem: Problem, possible: Mask, sentence: str, remedy: Remedy) -> None:
    """Refuse unless every y is possible. `sentence` names the first that is not."""
    if len(rows := np.flatnonzero(~possible)):
        first, ids = rows[0], problem.ids[rows]
        words = {"row": int(ids[0]) + 1, "value": number(problem.y[first]), "count": len(rows)}
        note = Note("impossible-target", sentence, **words).with_remedy(remedy)
        raise Refusal(note, partial(_ringed, ids))


def _ringed(ids: Ints, layout: "Layout") -> list[Mark]:
    return [Rings(layout.locate(ids), style="wrong")]


class _LinkedFit(LinearFit):
    link = "log"

    def scores(self, X: Floats) -> Floats:
        return LINKS[self.link].inverse(self.z(X))

    def rival(self) -> tuple[str, Fit]:
        """The model that this one is most often taken for, and its name."""
        raise NotImplementedError

    def _fitted(self, name: str, **settings: str) -> Fit:
        model = model_named(name)
        return model.fit(self.problem, resolve(model.parameters, settings))

    def probe(self, x: Floats, plane: "Plane") -> tuple[Iterable[str], Iterable[Mark]]:
        z = self.z(x[None])[0]
        if self.link != "logit":
            return (f"wᵀx + b = {number(z)}",), ()
        odds = _("odds = {value}", value=number(np.exp(z)))
        return (odds, _("log-odds = {value}", value=number(z))), ()

    def details(self, trained: "Trained", plane: "Plane") -> Iterator[Block]:
        if self.link == "identity":
            return
        ids = self.problem.ids[charted(len(self.problem.ids))]
        places, (name, rival) = plane.locate(ids), self.rival()
        curves = curve(self, plane), curve(rival, plane)
        across = replace(plane.layout.x, range=plane.box[:2])

        def chart(g: Callable[[Floats], Floats], label: str) -> Chart:
            points, own, other = (
                np.column_stack([p[:, 0], np.where(np.isfinite(g(p[:, 1])), g(p[:, 1]), np.nan)])
                for p in (places, *curves)
            )
            marks = [Path(other, style="dashed", color=1), Path(own, style="boundary")]
            heights = np.append(points[:, 1], g(self.scores(self.problem.X[:2_000])))
            up = Axis(label, _span(heights))
            return Chart([*marks, Points(points, ids=ids, color=0, size=0.7)], across, up)

        yield Heading(_("Before and after the link"))
        with np.errstate(all="ignore"):
            linked = chart(
                LINKS[self.link].forward, "ln y" if self.link == "log" else _("log-odds")
            )
            row = Row((chart(np.positive, "y"), linked))
        yield row
        yield Text(_("The dashed curve is another model: {name}.", name=name), "muted")


def _span(values: Floats) -> tuple[float, float]:
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    room = 0.1 * (high - low or abs(high) or 1)
    return low - room, high + room


class LogLinearFit(_LinkedFit):
    symbol = r"\ln f(x)"

    def rival(self) -> tuple[str, Fit]:
        return _("Gaussian GLM with a log link"), self._fitted("glm", link="log")

    def summary(self) -> Iterator[Block]:
        yield Formula((r"E = \sum (\ln y_i - \ln f(x_i))^2", "{}= " + tex(self.objective, 4)))

    def maths(self, trained: "Trained") -> Iterator[Block]:
        yield Heading(_("The model"))
        yield Text(_("If y grows by the same factor with each step in x, then ln y is a line."))
        yield Formula((rf"\ln y \approx {_Z},", rf"\quad f(x) = e^{{{_Z}}}"))
        yield Heading(_("The objective"))
        yield Text(_("So use least squares with ln y in the place of y."))
        yield Formula(rf"E = \sum (\ln y_i - {_ZI})^2")
        yield Formula(r"\nabla E = 2X^{\mathsf{T}}(X\beta - \ln y) = 0")
        yield Formula(r"X^{\mathsf{T}} X\beta = X^{\mathsf{T}} \ln y")
        yield from _solution(self, trained, "E")
        yield Text(
            _(
                "Errors are measured as ratios, so small values count as much as large ones. The "
                "GLM with a log link measures them in y itself, and finds a different curve."
            )
        )
        yield SourceLink(
            _("Read the source of the model"), "mlstudio.core.models.log_linear", "fit"
        )


class GlmFit(_LinkedFit):
    def __init__(self, problem: Problem, family: str, link: str, found: LikelihoodMaximum) -> None:
        super().__init__(problem, found.beta, found.value)
        self.family, self.link, self.symbol = family, link, LINKS[link].symbol
        self.converged, self.straight = found.verdict == "optimum", link == "identity"
        if self.converged:
            self.notes = rank_notes(problem, found.rank, problem.units is not None)
        elif link == "identity":
            self.notes = (
                Note(
                    "not-converged",
                    "The best line would fall to 0, and a Poisson mean must stay above it. "
                    "Try the log link.",
                ).with_remedy(Remedy(N_("Use a log link"), {"model.link": "log"})),
            )
        elif found.verdict == "stalled":
            self.notes = (stalled(),)
        else:
            self.notes = (
                Note(
                    "separable",
                    "A steeper curve always fits these points better, so no optimum exists. The "
                    "fit stops at finite weights. More points, or a lower degree, may settle it.",
                ),
            )

    @cached_property
    def _straight_line(self) -> Fit:
        return self._fitted("least-squares")

    def rival(self) -> tuple[str, Fit]:
        if self.link == "log" and self.problem.y.min() > 0:
            return _("Log-linear regression"), self._fitted("log-linear")
        return _("Least squares"), self._straight_line

    def marks(self, plane: "Plane") -> Iterator[Mark]:
        if self.family == "binomial":
            line = curve(self._straight_line, plane)
            yield Path(line, style="dashed", color=1, label=_("Least squares"))

    def summary(self) -> Iterator[Block]:
        yield Formula((*_FAMILIES[self.family][0], "{}= " + tex(self.objective, 4)))
        if self.family == "binomial":
            yield Text(
                _("The dashed curve is another model: {name}.", name=_("Least squares")), "muted"
            )

    def report(self) -> dict[str, Any]:
        return {"family": self.family, "link": self.link, "deviance": self.objective}

    def maths(self, trained: "Trained") -> Iterator[Block]:
        link, (deviance, variance, meaning) = LINKS[self.link], _FAMILIES[self.family]
        yield Heading(_("The model"))
        yield Text(_("The link g turns μ, the mean of y, into a line. Its inverse predicts."))
        yield Formula((rf"g(\mu) = {link.symbol}", f"{{}}= {_Z}"))
        yield Formula((rf"\mu = g^{{-1}}({_Z})", f"{{}}= {link.mean}"))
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
        yield from _solution(self, trained, "D")
        if self.family == "binomial":
            yield Text(
                _(
                    "A far point on its own side costs this curve almost nothing. Least squares "
                    "charges for passing 0 or 1, so the same point tilts its line."
                )
            )
        yield SourceLink(_("Read the source of the model"), "mlstudio.core.models.glm", "fit")


def _solution(fit: _LinkedFit, trained: "Trained", letter: str) -> Iterator[Block]:
    w, _b = trained.features.in_table_units(fit.beta[:-1], fit.beta[-1])
    yield Heading(_("The solution"))
    yield weights_formula(trained, fit.beta)
    yield Formula(f"{letter} = {tex(fit.objective, 4)}")
    if len(w) == 1 and fit.link == "log":
        yield Text(
            _("Adding 1 to x multiplies the prediction by {factor}.", factor=number(np.exp(w[0])))
        )
    if len(w) == 1 and fit.link == "logit":
        yield Text(_("Adding 1 to x multiplies the odds by {factor}.", factor=number(np.exp(w[0]))))
