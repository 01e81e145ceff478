"""QDA on show: an ellipse for each class, a cut through the Gaussians, and how they are learned."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Axis, Block, Button, Chart, Heading, Text
from mlstudio.core.base.coordinates import band, xy
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Area, Mark, Path, Rule
from mlstudio.core.base.phrases import clipped
from mlstudio.core.learning import shading
from mlstudio.core.learning.bayes.show import BayesDisplay, BayesStep, first_sentence
from mlstudio.core.learning.display import Turn
from mlstudio.core.learning.places import cloud_marks, drawable, gaussian_marks, places_of
from mlstudio.core.learning.plane import Plane, grid_over
from mlstudio.core.learning.wrappers.costs import with_costs
from mlstudio.core.models.qda import maths
from mlstudio.core.models.qda.algorithm import ClassGaussian, Qda, gaussians
from mlstudio.core.models.qda.own import PATH, DrawnRows
from mlstudio.core.numerics.lattice import Lattice
from mlstudio.core.numerics.spreads import Spreads

_ALONG = np.linspace(-1.5, 2.5, 321)  # the cut, from 0 at one mean to 1 at the other
_MOST_CURVES = 12


class QdaDisplay(BayesDisplay[Qda]):
    player_title = N_("Watch the Gaussians take shape")

    def marks(self, plane: Plane) -> Iterator[Mark]:
        if attempt := self._attempt(plane):
            yield from self._own_marks(*attempt, plane)
        elif drawable(plane):
            for gaussian, color in zip(self.fit.gaussians, self.problem.colors, strict=True):
                outline, *centre = gaussian_marks(gaussian.mean, gaussian.covariance, color, plane)
                yield replace(outline, name="covariance")
                yield from (replace(mark, name="mean") for mark in centre)
        else:
            places = places_of(self.problem, plane)
            for k, color in enumerate(self.problem.colors):
                yield from cloud_marks(places, (self.problem.y == k).astype(float), color, plane)

    def details(self, plane: Plane) -> Iterator[Block]:
        if attempt := self._attempt(plane):
            sheet, rows = attempt
            yield from (
                Heading(_("You are the learner")),
                Button(_("Done"), {PATH: ()}, corner=True),
            )
            advice = _(
                "Drag each ellipse over its class, then turn and stretch it. A good one holds "
                "about 86% of the class’s points."
            )
            yield Text(advice, "muted", hint=True)
            yield from self.scoreboard(*sheet.fits(rows, self.settings))
            if not plane.geometric:
                yield Text(_("Both are scored on just the two axes of the canvas."), "muted")
            return
        yield Heading(_("A Gaussian for each class"))
        if turn := self.turn(plane):
            yield Button(_("Be the learner"), turn.changes, turn.about, corner=True)
        yield self._cut()

    def turn(self, plane: Plane) -> Turn | None:
        about = _("Place the ellipses yourself, and compare them with the model’s.")
        if self._attempt(plane):
            return Turn(about, {PATH: ()}, taken=True)
        blank = DrawnRows.of(self.problem, plane) if plane.view["step"] < 0 else None
        return Turn(about, {PATH: blank.first_guess()}) if blank else None

    def maths(self) -> Iterator[Block]:
        yield from self.rule()
        yield from maths.derivation(self.fit, self.settings)
        yield from self.with_your_numbers()
        yield from maths.numbers(self.fit)

    def steps(self) -> Iterator["QdaStep"]:
        fit, problem, labels = self.fit, self.problem, self.problem.labels
        upright = gaussians(Spreads(problem.X, problem.y, problem.weights, diagonal=True), 1)
        centre = fit.priors @ fit.spreads.means
        yield QdaStep(fit, [replace(upright[0], mean=centre)] * len(labels), "priors")
        yield QdaStep(fit, upright, "means")
        shared = gaussians(fit.spreads, 1)
        if self.settings["covariance"] != "diagonal":
            yield QdaStep(fit, shared, "shared")
        for k in range(len(labels) if fit.shrinkage < 1 else 0):
            yield QdaStep(fit, [*fit.gaussians[: k + 1], *shared[k + 1 :]], "own", labels[k])

    def _attempt(self, plane: Plane) -> tuple[DrawnRows, Floats] | None:
        numbers = self.view["own_ellipses"]
        sheet = DrawnRows.of(self.problem, plane) if numbers and plane.view["step"] < 0 else None
        rows = sheet.ellipses(numbers) if sheet else None
        return (sheet, rows) if sheet and rows is not None else None

    def _own_marks(self, sheet: DrawnRows, rows: Floats, plane: Plane) -> Iterator[Mark]:
        own = with_costs(sheet.fits(rows, self.settings)[0], self.settings)
        xs, ys = grid_over(plane.box, plane.shape)
        scores = own.scores(Lattice(np.zeros(2), 0, xs, 1, ys).points())
        yield shading.borders(scores.reshape(len(ys), len(xs), *scores.shape[1:]), plane.box, "own")
        yield from sheet.marks(rows)

    def _cut(self) -> Chart:
        """Prior × likelihood along the line from the first class's mean to the last one's."""
        fit, problem = self.fit, self.problem
        start, end = fit.spreads.means[[0, -1]]
        X = start + _ALONG[:, None] * (end - start)
        logs = np.log(fit.priors)[:, None] + fit.log_likelihoods(X)
        marks: list[Mark] = []
        for k, heights in enumerate(np.exp(logs - logs.max())[:_MOST_CURVES]):
            color, label = problem.colors[k], problem.labels[k]
            marks.append(Area(band(_ALONG, 0, heights), outline=False, color=color, name="joint"))
            marks.append(Path(xy(_ALONG, heights), color=color, label=label, name="joint"))
        scores = with_costs(fit, self.settings).scores(X)
        winners = problem.task.decide(scores, np.arange(len(logs)), 0)
        middles = (_ALONG[1:] + _ALONG[:-1]) / 2
        marks += [Rule(x=x, style="boundary") for x in middles[np.diff(winners) != 0].tolist()]
        names = tuple(clipped(problem.labels[k], 12) for k in (0, -1))
        across = Axis(_("Along the line through the means"), (_ALONG[0], _ALONG[-1]), names=names)
        up = Axis(range=(0, 1.05), hidden=True)
        return Chart(marks, across, up, _("Prior × likelihood"), key="cut")


class QdaStep(BayesStep):
    def __init__(self, whole: Qda, so_far: list[ClassGaussian], kind: str, name: str = "") -> None:
        self.fit: Qda = whole.with_gaussians(so_far)
        self.kind, self.name = kind, name

    def sentence(self) -> str:
        if self.kind == "priors":
            return first_sentence(self.fit)
        if self.kind == "means":
            return _("Move each class’s Gaussian to the mean of its points.")
        if self.kind == "shared":
            return _(
                "Tilt them all alike, by the shared covariance. This is LDA, "
                "so the boundary is straight."
            )
        return _("Give class {name} its own covariance. The boundary bends.", name=self.name)

    def formula(self) -> tuple[str, ...]:
        formulas = {"priors": r"P(c \mid x) = P(c)", "means": maths.MEAN, "shared": maths.POOLED}
        return (formulas.get(self.kind, maths.COVARIANCE),)
