"""Gradient descent and Newton's method in the player, alone or in a race."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from mlstudio.core.base.arrays import TINY
from mlstudio.core.base.blocks import (
    Axis,
    Block,
    Chart,
    Control,
    Formula,
    Heading,
    Text,
    Tile,
    Tiles,
)
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Mark, Path, PointHandle, Points, Rings
from mlstudio.core.base.numerals import number, tex
from mlstudio.core.base.parameters import Numbers, Settings, Switch
from mlstudio.core.base.phrases import paragraph
from mlstudio.core.learning.display import Display, Step
from mlstudio.core.learning.linear.fit import DescentFit
from mlstudio.core.learning.linear.gradient_descent import RATE, DescentState
from mlstudio.core.learning.linear.show import curve
from mlstudio.core.learning.linear.surface import Slice
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.plane import Plane
from mlstudio.core.numerics.likelihood import CLOSE

RACE = Switch("race", N_("Race gradient descent against Newton"), False)
START = Numbers("start", "", (), hidden=True)  # of the watched descent, on the loss surface
SOLVERS = {
    "gd": N_("Gradient descent"),
    "newton": N_("Newton’s method"),
    "exact": N_("Exact solution"),
}
_COLORS = {"gd": 1, "newton": 2, "exact": 2}
DescentType = TypeVar("DescentType", bound=DescentFit)


class DescentDisplay(Display[DescentType]):
    letter: str  # the objective's name

    def __init__(self, trained: Trained, view: Settings) -> None:
        super().__init__(trained, view)
        if self.can_be_watched():
            self.player_title = SOLVERS[self.settings["solver"]]

    def can_be_watched(self) -> bool:
        return True

    def own_score(self, value: float | None) -> list[Block]:
        """The objective of the student's line, beside the lowest."""
        own = Tile("own_objective", _("Your {name}", name=self.letter), value)
        best = Tile("best_objective", _("Lowest {name}", name=self.letter), self.fit.lowest)
        return [Heading(_("Your line")), Tiles((own, best))]

    def update_rule(self, *advice: str) -> Iterator[Block]:
        """The loss that gradient descent's rate applies to, since courses differ on that."""
        if self.fit.steps_taken is None:
            return
        name = self.letter.replace("ℓ", r"\ell")
        yield Formula(rf"\beta \leftarrow \beta - \eta\,\nabla {name} / m")
        text = _(
            "The learning rate η applies to the mean loss: the sum {name} divided by the {rows:,} "
            "training rows, with no further ½.",
            name=self.letter,
            rows=len(self.problem.y),
        )
        sentences = [text, *advice]
        if self.trained.features.rescaled:
            sentences.append(_("The steps are taken after centring and scaling the features."))
        yield Text(paragraph(sentences), "muted")

    def steps(self) -> Iterator[Step]:
        if not self.player_title:
            return
        fit, place = self.fit, self.view["start"]
        start = Slice(fit).beta(place) if len(place) == 2 else np.zeros_like(fit.best)
        if not np.isfinite(fit.loss.value(start)):
            start = np.zeros_like(fit.best)
        runs = {}
        if self.view["race"] or self.settings["solver"] == "gd":
            runs["gd"] = fit.gradient_run(start, self.settings)
        if self.view["race"] or self.settings["solver"] != "gd":
            runs["exact" if fit.quadratic else "newton"] = fit.newton_run(start)
        first = now = {solver: next(run) for solver, run in runs.items()}
        leader = next(iter(runs))
        before = first[leader]
        yield DescentStep(self, first, before, now)
        while not all(iterate.finished for iterate in now.values()):
            if not now[leader].finished:
                before = now[leader]
            now = {solver: next(run, now[solver]) for solver, run in runs.items()}
            yield DescentStep(self, first, before, now)


class DescentStep(Step):
    """Where each solver started, and where it is `now`. The canvas follows the first, the lead."""

    def __init__(
        self,
        display: DescentDisplay,
        first: dict[str, DescentState],
        before: DescentState,
        now: dict[str, DescentState],
    ) -> None:
        self.answer: DescentFit = display.fit
        self.display, self.first, self.before, self.now = display, first, before, now
        self.solver, self.lead = next(iter(now.items()))
        batch = self.lead.batch
        self.size = 64 + 4 * self.answer.best.size + (0 if batch is None else len(batch))

    @cached_property
    def fit(self) -> DescentFit:  # type: ignore[override]
        ended = [iterate for iterate in self.now.values() if iterate.finished]
        notes = {note.code: note for last in ended for note in self.answer.ending(last)}
        fit = self.answer.at(self.lead, tuple(notes.values()))
        fit.converged = self.lead.finished and not notes
        return fit

    def sentence(self) -> str:
        lead, old, new = self.lead, self.before.value, self.lead.value
        words = {"name": self.display.letter, "old": number(old, 5), "new": number(new, 5)}
        if len(self.now) > 1 and self.now is not self.first:
            return " ".join(self._standing(*entry) for entry in self.now.items())
        if not lead.steps:
            return _(
                "At the start, {name} = {new}. Click the contours to start elsewhere.", **words
            )
        if self.solver == "exact":
            return _(
                "{name} is a quadratic bowl, so its lowest point is solved for in one go: "
                "{name} = {new}.",
                **words,
            )
        if lead.finished and not self.fit.notes:
            return _("This step reaches the minimum: {name} = {new}.", **words)
        if self.solver == "newton" and lead.step_size < 1:
            return _(
                "The full Newton step would overshoot, so it is cut to {share} of its length: "
                "{name} falls from {old} to {new}.",
                share=number(lead.step_size),
                **words,
            )
        if self.solver == "newton":
            return _(
                "Newton’s method jumps to the bottom of the bowl that matches the slope and "
                "curvature here: {name} falls from {old} to {new}.",
                **words,
            )
        if lead.batch is not None:
            return _(
                "A step down the gradient of the ringed points alone takes {name} from {old} to "
                "{new}.",
                **words,
            )
        if new > old:
            return _(
                "The step is too long and overshoots: {name} rises from {old} to {new}.", **words
            )
        return _("A step down the gradient lowers {name} from {old} to {new}.", **words)

    def _standing(self, solver: str, iterate: DescentState) -> str:
        words = {"method": _(SOLVERS[solver]), "name": self.display.letter, "count": iterate.steps}
        words["value"] = number(iterate.value, 5)
        if not iterate.finished:
            return _("{method} is at {name} = {value}.", **words)
        if self.answer.ending(iterate):
            return _("{method} stopped at step {count}, with {name} = {value}.", **words)
        return _("{method} reached the minimum, {name} = {value}, at step {count}.", **words)

    def formula(self) -> tuple[str, ...]:
        lead, name = self.lead, self.display.letter.replace("ℓ", r"\ell")
        if self.solver == "gd":
            parts = [rf"\beta \leftarrow \beta - \eta\,\nabla {name} / m:"]
        elif self.solver == "exact":
            parts = [rf"\nabla {name}(\beta) = 0:"]
        else:
            share = "t" if lead.step_size < 1 else ""
            parts = [rf"\beta \leftarrow \beta - {share}H^{{-1}}\nabla {name}:"]
        for symbol, j in Slice(self.answer).axes.items():
            old, new = self.before.beta.item(j), lead.beta.item(j)
            if not lead.steps or self.solver == "exact":
                parts.append(rf"\quad {symbol} = {tex(new)}")
            elif lead.gradient is not None:
                rate, slope = tex(lead.step_size), tex(lead.gradient.item(j))
                parts.append(rf"\quad {symbol} = {tex(old)} - {rate} \cdot ({slope}) = {tex(new)}")
            else:
                parts.append(rf"\quad {symbol} = {tex(old)} - ({tex(old - new)}) = {tex(new)}")
        return tuple(parts)

    def marks(self, plane: Plane) -> Iterator[Mark]:
        problem = self.answer.problem
        if self.lead.batch is not None:
            ids = problem.ids[self.lead.batch]
            yield Rings(plane.locate(ids[ids >= 0]), style="accent")
        if len(self.now) > 1 and self.answer.best.ndim == 1:
            solver, iterate = list(self.now.items())[1]
            rival = self.answer.at(iterate)
            if problem.task.predicts_classes:
                yield plane.contour(rival, 0, "dashed", _COLORS[solver])
            else:
                yield Path(curve(rival, plane), style="dashed", color=_COLORS[solver])

    def blocks(self, run: Sequence[Step], plane: Plane) -> Iterator[Block]:
        # The start is not taken from `run`, which may have been thinned down to this one step.
        past = [s.now for s in run if isinstance(s, DescentStep) and s.number <= self.number]
        trails = {
            solver: list({now[solver].steps: now[solver] for now in (self.first, *past)}.values())
            for solver in self.now
        }
        if self.answer.problem.X.shape[1]:
            yield from self._contours(trails)
        race = RACE
        if self.answer.quadratic:
            race = replace(RACE, label=N_("Race gradient descent against the exact solution"))
        yield Control("view.race", race, len(self.now) > 1)
        if "gd" in self.now:
            yield Control("model.rate", RATE, self.display.settings["rate"])
        yield self._progress(trails)

    def _contours(self, trails: dict[str, list[DescentState]]) -> Iterator[Block]:
        surface, best, marks = Slice(self.answer), self.answer.best, list[Mark]()
        if self.answer.has_minimum:
            marks.append(Rings(surface.places([best]), style="boundary"))
        for solver, trail in trails.items():
            places, color = surface.places([iterate.beta for iterate in trail]), _COLORS[solver]
            marks.append(Path(places, color=color, label=_(SOLVERS[solver]), name=solver))
            marks.append(Points(places[:40], color=color, size=0.5, name=solver))
            marks.append(Points(places[-1:], color=color, name=solver))
        start = tuple(places[0].tolist())
        marks.append(PointHandle("view.start", *start, values=start, index=0, style="accent"))
        yield surface.chart(marks, _("Contours of {name}", name=self.display.letter), start)
        if best.size > 2:
            text = _(
                "A slice through two of the {count} parameters, with the others at their "
                "best values. The path moves in all of them, and this is its shadow.",
                count=best.size,
            )
            yield Text(text, "muted")

    def _progress(self, trails: dict[str, list[DescentState]]) -> Chart:
        lowest, marks = self.answer.lowest, list[Mark]()
        for solver, trail in trails.items():
            points = np.array([(iterate.steps, iterate.value - lowest) for iterate in trail])
            points[:, 1] = np.maximum(points[:, 1], CLOSE * points[0, 1] + TINY)  # for a log axis
            color = _COLORS[solver]
            marks += [Path(points, color=color), Points(points[-1:], color=color, size=0.8)]
        steps = Axis(_("Step"), (0, max(10, 1.1 * self.number)), whole=True)
        title = _("How far {name} is above its lowest value", name=self.display.letter)
        # One point alone would leave the axis with no scale.
        span = None if self.number else (points[0, 1] / 100, points[0, 1] * 2)
        return Chart(marks, steps, Axis(range=span, log=True), title, aspect=0.5, key="progress")
