"""Gradient descent and Newton's method, step by step, alone or in a race."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING, Self

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Axis, Block, Chart, Control, Text
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Mark, Path, PointHandle, Points, Rings
from mlstudio.core.base.notes import Note
from mlstudio.core.base.numerals import number, tex
from mlstudio.core.base.parameters import Numbers, Settings, Switch
from mlstudio.core.learning.display import Step
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.linear.fit import LinearFit, curve
from mlstudio.core.learning.linear.gradient_descent import RATE, Stride, gradient_descent, safe_rate
from mlstudio.core.learning.linear.surface import Slice
from mlstudio.core.numerics.objective import Objective

if TYPE_CHECKING:
    from mlstudio.core.learning.plane import Plane

NAMES = {
    "gd": N_("Gradient descent"),
    "newton": N_("Newton’s method"),
    "exact": N_("Exact solution"),
}
# A run that stops further above the minimum than these shares of it, and of the way there, failed.
_NEAR_LOWEST, _NEAR_ENOUGH = 0.25, 0.01
_COLORS = {"gd": 1, "newton": 2}
RACE = Switch("race", N_("Race gradient descent against Newton"), False)
START = Numbers("start", "", (), hidden=True)  # of the watched descent, on the loss surface


class DescentFit(LinearFit):
    """A fit whose objective can be walked down."""

    letter: str  # the objective's name
    landscape: Objective
    lowest: float  # the objective's minimum, or the bound that it never reaches
    steps_taken: int | None = None  # by gradient descent
    exact = False  # the objective is quadratic, so one Newton step is the closed form
    bottomless = False  # the objective falls for ever, so `best` is only where the fit stopped

    def __init__(self, problem: Problem, settings: Settings, beta: Floats, value: float) -> None:
        super().__init__(problem, beta, value)
        self.settings, self.best, self.lowest = settings, beta, value
        self.method = "gd" if settings["solver"] == "gd" else "newton"
        self.solver = NAMES[settings["solver"]]

    def name_of(self, method: str) -> str:
        return _(NAMES["exact" if self.exact and method == "newton" else method])

    def newton_strides(self, start: Floats) -> Iterator[Stride]:
        raise NotImplementedError

    def gradient_strides(self, start: Floats) -> Iterator[Stride]:
        batch, seed = self.settings["batch"], self.problem.seed
        return gradient_descent(self.landscape, start, self.rate, batch, self.lowest, seed)

    @cached_property
    def rate(self) -> float:
        return self.settings["rate"] or safe_rate(self.landscape, self.settings["batch"])

    def by_gradient_descent(self) -> Self:
        """This fit as gradient descent leaves it, starting from β = 0."""
        count, last = deque(enumerate(self.gradient_strides(np.zeros_like(self.best))), 1)[0]
        fit = self.at(last, self.ending(last))
        fit.steps_taken, fit.converged = count, self.converged and last.trouble is None
        if last.trouble and not self.bottomless:
            first = self.landscape.at(np.zeros_like(self.best), curved=False).value
            near = _NEAR_LOWEST * self.lowest + _NEAR_ENOUGH * (first - self.lowest)
            fit.failed |= last.value - self.lowest > near
        return fit

    def ending(self, last: Stride) -> tuple[Note, ...]:
        """What there is to say when a run stops at `last`."""
        return (last.trouble,) if last.trouble else ()

    def at(self, stride: Stride, notes: tuple[Note, ...]) -> Self:
        fit = copy(self)
        fit.move_to(stride.beta, stride.value)
        fit.notes = notes
        fit.failed = stride.trouble is not None and stride.trouble.code == "diverged"
        return fit

    @cached_property
    def slice(self) -> Slice:
        return Slice.of(self.problem, self.landscape, self.best)

    def steps(self, start: tuple[float, ...], race: bool) -> Iterator[Step]:
        if not self.solver:
            return
        beta = self.slice.beta(start) if len(start) == 2 else np.zeros_like(self.best)
        if not np.isfinite(self.landscape.at(beta, curved=False).value):
            beta = np.zeros_like(self.best)
        runs = {"gd": self.gradient_strides, "newton": self.newton_strides}
        methods = tuple(runs) if race else (self.method,)
        runners: dict[str, _Runner] = {}
        for count, news in enumerate(zip_longest(*(_ends(runs[name](beta)) for name in methods))):
            for name, new in zip(methods, news, strict=True):
                if new is not None:
                    before = runners[name].stride if count else new[0]
                    runners[name] = _Runner(before, new[0], new[1], count)
            yield _Moment(self, dict(runners))


def _ends(strides: Iterator[Stride]) -> Iterator[tuple[Stride, bool]]:
    """Each stride, and whether it is the last."""
    held = next(strides)
    for stride in strides:
        yield held, False
        held = stride
    yield held, True


@dataclass(frozen=True, eq=False)
class _Runner:
    before: Stride
    stride: Stride
    finished: bool
    count: int


class _Moment(Step):
    def __init__(self, answer: DescentFit, runners: dict[str, _Runner]) -> None:
        self.answer, self.runners = answer, runners
        self.method, self.lead = next(iter(runners.items()))
        batch = self.lead.stride.batch
        self.size = 64 + 4 * answer.best.size + (0 if batch is None else len(batch))

    @cached_property
    def fit(self) -> DescentFit:  # type: ignore[override]
        ended = [runner.stride for runner in self.runners.values() if runner.finished]
        notes = {note.code: note for stride in ended for note in self.answer.ending(stride)}
        fit = self.answer.at(self.lead.stride, tuple(notes.values()))
        fit.converged = self.lead.finished and not notes
        return fit

    def sentence(self) -> str:
        lead, name = self.lead, self.answer.letter
        words = {
            "name": name,
            "old": number(lead.before.value, 5),
            "new": number(lead.stride.value, 5),
        }
        if len(self.runners) > 1 and any(runner.count for runner in self.runners.values()):
            return " ".join(self._standing(*entry) for entry in self.runners.items())
        if not lead.count:
            return _(
                "At the start, {name} = {new}. Click the contours to start elsewhere.", **words
            )
        if self.method == "newton" and self.answer.exact:
            return _(
                "{name} is a quadratic bowl, so its lowest point is solved for in one go: "
                "{name} = {new}.",
                **words,
            )
        if lead.finished and not self.fit.notes:
            return _("This step reaches the minimum: {name} = {new}.", **words)
        if self.method == "newton" and lead.stride.length < 1:
            return _(
                "The full Newton step would overshoot, so it is cut to {share} of its length: "
                "{name} falls from {old} to {new}.",
                share=number(lead.stride.length),
                **words,
            )
        if self.method == "newton":
            return _(
                "Newton’s method jumps to the bottom of the bowl that matches the slope and "
                "curvature here: {name} falls from {old} to {new}.",
                **words,
            )
        if lead.stride.batch is not None:
            return _(
                "A step down the gradient of the ringed points alone takes {name} from {old} to "
                "{new}.",
                **words,
            )
        if lead.stride.value > lead.before.value:
            return _(
                "The step is too long and overshoots: {name} rises from {old} to {new}.", **words
            )
        return _("A step down the gradient lowers {name} from {old} to {new}.", **words)

    def _standing(self, method: str, runner: _Runner) -> str:
        words = {
            "method": self.answer.name_of(method),
            "name": self.answer.letter,
            "count": runner.count,
        }
        words["value"] = number(runner.stride.value, 5)
        if not runner.finished:
            return _("{method} is at {name} = {value}.", **words)
        if self.answer.ending(runner.stride):
            return _("{method} stopped at step {count}, with {name} = {value}.", **words)
        return _("{method} reached the minimum, {name} = {value}, at step {count}.", **words)

    def formula(self) -> tuple[str, ...]:
        lead, cut = self.lead, self.answer.slice
        name = r"\ell" if self.answer.letter == "ℓ" else self.answer.letter
        if self.method == "gd":
            rule = rf"\beta \leftarrow \beta - \eta\,\nabla {name} / m"
        elif self.answer.exact:
            rule = r"\nabla E(\beta) = 0"
        else:
            rule = (
                rf"\beta \leftarrow \beta - {'t' * (lead.stride.length < 1)}H^{{-1}}\nabla {name}"
            )
        parts = [rule + ":"]
        for symbol, j in dict(zip(cut.symbols, cut.axes, strict=True)).items():
            old, new = lead.before.beta.flat[j], lead.stride.beta.flat[j]
            if not lead.count or (self.method == "newton" and self.answer.exact):
                parts.append(rf"\quad {symbol} = {tex(new)}")
            elif self.method == "gd":
                rate, slope = tex(self.answer.rate), tex(lead.stride.gradient.flat[j])
                parts.append(rf"\quad {symbol} = {tex(old)} - {rate} \cdot ({slope}) = {tex(new)}")
            else:
                parts.append(rf"\quad {symbol} = {tex(old)} - ({tex(old - new)}) = {tex(new)}")
        return tuple(parts)

    def marks(self, plane: "Plane") -> Iterator[Mark]:
        problem = self.answer.problem
        if (batch := self.lead.stride.batch) is not None:
            ids = problem.ids[batch]
            yield Rings(plane.locate(ids[ids >= 0]), style="accent")
        if len(self.runners) > 1 and self.answer.best.ndim == 1:
            rival = self.answer.at(self.runners["newton"].stride, ())
            if problem.task.predicts_classes:
                yield plane.contour(rival, 0, "dashed", _COLORS["newton"])
            else:
                yield Path(curve(rival, plane), style="dashed", color=_COLORS["newton"])

    def blocks(self, run: Sequence[Step], plane: "Plane") -> Iterable[Block]:
        past = [s for s in run if isinstance(s, _Moment) and s.number <= self.number]
        trails = {
            method: list({s.runners[method].count: s.runners[method] for s in past}.values())
            for method in self.runners
        }
        yield from self._contours(trails)
        race = RACE
        if self.answer.exact:
            race = replace(RACE, label=N_("Race gradient descent against the exact solution"))
        yield Control("view.race", race, len(self.runners) > 1)
        if "gd" in self.runners:
            yield Control("model.rate", RATE, self.answer.settings["rate"])
        yield self._progress(trails)

    def _contours(self, trails: dict[str, list[_Runner]]) -> Iterator[Block]:
        cut, marks = self.answer.slice, list[Mark]()
        if not self.answer.problem.X.shape[1]:
            return
        if not self.answer.bottomless:
            marks.append(Rings(cut.places(cut.centre[None]), style="boundary"))
        for method, trail in trails.items():
            places = cut.places(np.array([runner.stride.beta for runner in trail]))
            color = _COLORS[method]
            marks.append(Path(places, color=color, label=self.answer.name_of(method)))
            marks += [Points(places[:40], color=color, size=0.5), Points(places[-1:], color=color)]
        start = tuple(places[0].tolist())
        marks.append(PointHandle("view.start", *start, values=start, index=0, style="accent"))
        yield cut.chart(marks, _("Contours of {name}", name=self.answer.letter), start)
        if self.answer.best.size > 2:
            yield Text(
                _(
                    "A slice through two of the {count} parameters, with the others at their "
                    "best values. The path moves in all of them, and this is its shadow.",
                    count=self.answer.best.size,
                ),
                "muted",
            )

    def _progress(self, trails: dict[str, list[_Runner]]) -> Chart:
        lowest, marks = self.answer.lowest, list[Mark]()
        for method, trail in trails.items():
            points = np.array([(runner.count, runner.stride.value - lowest) for runner in trail])
            points[:, 1] = np.maximum(points[:, 1], 1e-10 * points[0, 1] + 1e-300)
            color = _COLORS[method]
            marks += [Path(points, color=color), Points(points[-1:], color=color, size=0.8)]
        steps = Axis(_("Step"), (0, max(10, 1.1 * self.number)), whole=True)
        title = _("How far {name} is above its lowest value", name=self.answer.letter)
        # One point alone would leave the axis with no scale.
        span = None if self.number else (points[0, 1] / 100, points[0, 1] * 2)
        return Chart(marks, steps, Axis(range=span, log=True), title, aspect=0.5)
