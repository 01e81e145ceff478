"""One step of SMO, as it is shown: the pair, their box and parabola, all the α, and the gap."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.blocks import Axis, Block, Chart, Heading, Text, Tile, Tiles
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Area, Boxes, Labels, Line, Mark, Path, Points, Rings, Rule
from mlstudio.core.base.numerals import number, tex
from mlstudio.core.learning.display import Step
from mlstudio.core.learning.places import places_of
from mlstudio.core.learning.plane import Plane
from mlstudio.core.learning.runs import plotted
from mlstudio.core.learning.support_vectors.machine import Machine
from mlstudio.core.learning.support_vectors.smo import PairUpdate, SmoState, solution_at
from mlstudio.core.numerics.svm.solution import Solution

MOST_BARS = 200
CLOSED_GAP = 1e-7  # a smaller share of the primal is what SMO's tolerance leaves, and reads as 0
FitType = TypeVar("FitType", bound=Machine)


class SmoStep(Step, Generic[FitType]):
    """Each model adds its own `fit`, `bars` and words."""

    opening: str  # marked with N_: what is said before the first step
    pair_rule: str  # and of how a pair moves
    balance: str  # the equality that it keeps

    def __init__(self, answer: FitType, state: SmoState) -> None:
        self.answer, self.state, self.size = answer, state, 3 * len(state.alpha)

    def solution(self) -> Solution:
        """Made afresh, so that a run that has been played through is no larger than before."""
        answer = self.answer
        return solution_at(self.state, answer.kernel, answer.problem.X, answer.constraints)

    @cached_property
    def objectives(self) -> tuple[float, float]:
        """Primal and dual."""
        found, constraints = self.solution(), self.answer.constraints
        slack = np.maximum(constraints.r - found.margins, 0)
        return found.norm**2 / 2 + float(constraints.C @ slack), found.dual

    def names(self, update: PairUpdate) -> tuple[str, str]:
        return "α(i)", "α(j)"  # as subscripts, i and j look alike

    def bars(self) -> Chart:
        """Every multiplier as it stands."""
        raise NotImplementedError

    def pair(self) -> Ints:
        """The two rows whose multipliers have just moved."""
        update = self.state.update
        moved = np.array([update.i, update.j] if update else [], dtype=int)
        return moved % len(self.answer.problem.y)

    def sentence(self) -> str:
        update = self.state.update
        if update is None:
            return _(self.opening)
        if self.state.last and self.fit.converged:
            return _(
                "After this step, the KKT conditions hold: primal = dual = {value}.",
                value=number(self.objectives[1]),
            )
        if self.state.last:
            return _("SMO has reached its limit of steps, and is not yet at the optimum.")
        after = self.state.alpha[[update.i, update.j]]
        old_i, old_j, new_i, new_j = map(number, (*update.before, *after))
        # No line may break inside one multiplier's change.
        name_i, name_j = self.names(update)
        changes = f"{name_i}: {old_i} → {new_i}", f"{name_j}: {old_j} → {new_j}"
        first, second = (change.replace(" ", "\N{NO-BREAK SPACE}") for change in changes)
        text = N_("Points i and j take their best step. {first}, {second}.")
        if update.clipped:
            text = N_("The box clips the step of points i and j. {first}, {second}.")
        return _(text, first=first, second=second)

    def formula(self) -> tuple[str, ...]:
        update = self.state.update
        if update is None:
            return (r"\alpha = 0",)
        best = tex(update.violation / update.eta)
        parts = r"t = (E_j - E_i) / \eta", f"= {tex(update.violation)} / {tex(update.eta)} = {best}"
        return (*parts, rf"\;\to\; {tex(update.t)}") if update.clipped else parts

    def marks(self, plane: Plane) -> Iterator[Mark]:
        if self.state.update and not self.state.last:
            places = places_of(self.answer.problem, plane, self.pair())
            yield Path(places, style="accent", name="pair")
            yield Rings(places, style="accent", halo=True)
            yield Labels(places, ("i", "j"), (0, 2), boxed=True, style="accent")

    def blocks(self, run: Sequence[Step], plane: Plane) -> Iterator[Block]:
        primal, dual = self.objectives
        known, gap = None, None
        if not np.isnan(primal):
            known = primal
            gap = primal - dual if primal - dual > CLOSED_GAP * primal else 0
        about_gap = _("Primal minus dual. It is 0 only at the optimum.")
        tiles = (
            Tile("primal", _("Primal"), known, help=_("The objective of the present w and b.")),
            Tile("dual", _("Dual"), dual, help=_("Each step of SMO raises it.")),
            Tile("duality_gap", _("Duality gap"), gap, help=about_gap),
        )
        yield Tiles(tiles)
        if update := self.state.update:
            yield from (Heading(_("The pair in its box")), self._box(update))
            yield self._parabola(update)
            yield Text(_(self.pair_rule), "muted")
        yield from (Heading(_("Multipliers")), self.bars())
        yield from (Heading(_("Primal and dual")), self._closing(plotted(run, SmoStep)))

    def _box(self, update: PairUpdate) -> Chart:
        pair = [update.i, update.j]
        before, after = np.array(update.before), self.state.alpha[pair]
        way, bounds = self.answer.constraints.y[pair] * (1, -1), self.answer.constraints.C[pair]
        # A box far larger than the multipliers is cut off, or their step could not be seen.
        size = min(bounds.max(), 4 * max(*before, *after))
        corner = np.minimum(bounds, 9 * size)
        marks: list[Mark] = [
            Area(corner * np.array([(0, 0), (1, 0), (1, 1), (0, 1)]), style="guide", name="C"),
            Line(before, before + size * way, style="margin", label=self.balance),
        ]
        if update.clipped:
            wanted = before + min(update.violation / update.eta, 9 * size) * way
            marks.append(Path(np.array([after, wanted]), style="wrong", label=_("Clipped off")))
        marks += [
            Path(np.array([before, after]), style="accent", label=_("This step"), name="t"),
            Points(np.array([before, after]), hollow=np.array([True, False])),
            Rings(after[None], style="accent"),
        ]
        span = (-0.2 * size, 1.2 * size)
        x, y = (Axis(name, span) for name in self.names(update))
        return Chart(marks, x, y, equal=True, aspect=0.62, key="pair")

    def _parabola(self, update: PairUpdate) -> Chart:
        """The dual along the pair's line, of which the box allows only an interval."""
        pair, before = [update.i, update.j], np.array(update.before)
        rising, room = (
            self.answer.constraints.y[pair] * (1, -1) > 0,
            self.answer.constraints.C[pair] - before,
        )
        low, high = -np.where(rising, before, room).min(), np.where(rising, room, before).min()
        # Two points in one place have no curvature, and so a top that is endlessly far away.
        top = update.violation / update.eta
        reach = min(top, 4 * update.t) or 1

        def curve(t: ArrayLike) -> Floats:
            t = np.asarray(t, dtype=float)
            return xy(t, update.violation * t - update.eta * t**2 / 2)

        left, right, peak = -0.3 * reach, 1.9 * reach, curve(reach)[0, 1]
        y = Axis(_("Gain in the dual"), (-0.35 * peak, 1.35 * peak))
        corners = xy(max(low, left), -peak), xy(min(high, right), 2 * peak)
        marks: list[Mark] = [
            Boxes(*corners, 0.25, style="guide", label=_("Inside the box"), name="C"),
            Path(curve(np.linspace(left, right, 80)), style="margin", name="dual"),
            Path(curve(np.linspace(0, update.t, 30)), style="accent", name="t"),
            Points(curve([0, update.t]), hollow=np.array([True, False])),
            Rings(curve(update.t), style="accent"),
        ]
        if update.clipped:
            marks.append(Path(curve(np.linspace(update.t, reach, 30)), style="wrong"))
        if reach == top:
            text = _("Top: t = {t}", t=number(top))
            marks.append(Labels(curve(top), [text], (0, 2)))
            if update.clipped:
                marks.append(Points(curve(top), style="wrong", size=0.8))
        return Chart(marks, Axis("t", (left, right)), y, aspect=0.5, key="parabola")

    def _closing(self, steps: list["SmoStep"]) -> Chart:
        numbers = [step.number for step in steps]
        primal, dual = np.array([step.objectives for step in steps]).T
        best = np.array([self.answer.objective, dual[-1]])
        marks = [
            Path(
                np.column_stack([numbers, primal]), style="margin", label=_("Primal"), name="primal"
            ),
            Path(np.column_stack([numbers, dual]), style="accent", label=_("Dual"), name="dual"),
            Rule(x=self.number, style="guide"),
        ]
        # Early primal values can be thousands of times the optimum, so the axis leaves them out.
        top = min(np.nanmax([*primal, *best]), 4 * best.max())
        y = Axis(_("Objective"), (0, 1.05 * top))
        return Chart(marks, Axis(_("Step"), whole=True), y, aspect=0.5, key="duality")
