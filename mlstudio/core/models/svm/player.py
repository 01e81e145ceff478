"""One step of SMO, as it is shown: the pair, their box, all the α, and the gap closing."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, cast

import numpy as np

from mlstudio.core.base.arrays import Floats, thinned
from mlstudio.core.base.blocks import Axis, Block, Chart, Heading, Text, Tile, Tiles
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Area, Boxes, Labels, Line, Mark, Path, Points, Rings, Rule
from mlstudio.core.base.numerals import number, tex
from mlstudio.core.learning.display import Step
from mlstudio.core.learning.places import places_of
from mlstudio.core.models.svm.algorithm import Move, State

if TYPE_CHECKING:
    from mlstudio.core.learning.plane import Plane
    from mlstudio.core.models.svm.show import SvmFit

MOST_BARS = 200
MOST_PLOTTED = 150


class SmoStep(Step):
    def __init__(self, answer: "SvmFit", state: State) -> None:
        self.answer, self.state, self.size = answer, state, 3 * len(state.alpha)

    @property
    def fit(self) -> "SvmFit":  # type: ignore[override]
        """Made afresh, so that a run that has been played through is no larger than before."""
        return self.answer.at(self.state)

    @cached_property
    def objectives(self) -> tuple[float, float]:
        """Primal and dual. A hard margin has a primal value only once w separates the classes."""
        fit = self.fit
        if not fit.hard:
            return cast(float, fit.objective), fit.solution.dual
        least = fit.functional.min()
        return (fit.solution.norm / least) ** 2 / 2 if least > 0 else np.nan, fit.solution.dual

    def sentence(self) -> str:
        move = self.state.move
        if move is None:
            return _("SMO starts with every α at 0, so w = 0. Each step will move two of them.")
        if self.state.last and self.fit.converged:
            value = number(self.objectives[1])
            return _("No pair breaks the KKT conditions now: primal = dual = {value}.", value=value)
        if self.state.last:
            return _("SMO has reached its limit of steps, and is not yet at the optimum.")
        after = self.state.alpha[[move.i, move.j]]
        old_i, old_j, new_i, new_j = map(number, (*move.before, *after))
        words = {
            "violation": number(move.violation),
            "changes": f"αᵢ: {old_i} → {new_i}, αⱼ: {old_j} → {new_j}",
        }
        if move.clipped:
            return _(
                "i and j break KKT by {violation}. The box clips their step: {changes}.", **words
            )
        return _("i and j break KKT by {violation}. They take their best step: {changes}.", **words)

    def formula(self) -> tuple[str, ...]:
        if (move := self.state.move) is None:
            return (r"\alpha = 0",)
        ratio = f"= {tex(move.violation)} / {tex(move.eta)} = {tex(move.violation / move.eta)}"
        clip = (rf"\;\to\; {tex(move.t)}",) if move.clipped else ()
        return (r"t = (E_j - E_i) / \eta", ratio, *clip)

    def marks(self, plane: "Plane") -> Iterator[Mark]:
        if (move := self.state.move) and not self.state.last:
            places = places_of(self.answer.problem, plane, np.array([move.i, move.j]))
            yield Path(places, style="accent")
            yield Rings(places, style="accent", halo=True)
            yield Labels(places, ("i", "j"), (0, 2), boxed=True, style="accent")

    def blocks(self, run: Sequence[Step], plane: "Plane") -> Iterator[Block]:
        primal, dual = self.objectives
        known = None if np.isnan(primal) else primal
        yield Tiles(
            (
                Tile("primal", _("Primal"), known, help=_("The objective of the present w and b.")),
                Tile("dual", _("Dual"), dual, help=_("Each step of SMO raises it.")),
                Tile(
                    "duality_gap",
                    _("Duality gap"),
                    known and (known - dual) * (known - dual > 1e-7 * known),
                    help=_("Primal minus dual. It is 0 only at the optimum."),
                ),
            )
        )
        if move := self.state.move:
            yield from (Heading(_("The pair in its box")), self._box(move))
            about = _(
                "To keep Σαy = 0, αᵢ changes by yᵢt and αⱼ by −yⱼt. "
                "E = f(x) − y is a point’s error, and η is the pair’s squared distance."
            )
            yield Text(about, "muted")
        yield from (Heading(_("Multipliers")), self._bars())
        yield from (Heading(_("Primal and dual")), self._closing(cast(Sequence[SmoStep], run)))

    def _box(self, move: Move) -> Chart:
        pair = [move.i, move.j]
        before, after = np.array(move.before), self.state.alpha[pair]
        way, bounds = self.answer.y[pair] * (1, -1), self.answer.bounds[pair]
        # A box far larger than the multipliers is cut off, or their step could not be seen.
        size = min(bounds.max(), 4 * max(*before, *after))
        corner = np.minimum(bounds, 9 * size)
        marks: list[Mark] = [
            Area(corner * np.array([(0, 0), (1, 0), (1, 1), (0, 1)]), style="guide"),
            Line(before, before + size * way, style="margin", label="Σαy = 0"),
        ]
        if move.clipped:
            wanted = before + min(move.violation / move.eta, 9 * size) * way
            marks.append(Path(np.array([after, wanted]), style="wrong", label=_("Clipped off")))
        marks += [
            Path(np.array([before, after]), style="accent", label=_("This step")),
            Points(np.array([before, after]), hollow=np.array([True, False])),
            Rings(after[None], style="accent"),
        ]
        span = (-0.2 * size, 1.2 * size)
        return Chart(marks, Axis("αᵢ", span), Axis("αⱼ", span), equal=True, aspect=0.75)

    def _bars(self) -> Chart:
        """One class after the other. Of many points, the pair and a fixed sample are shown."""
        problem, alpha, move = self.answer.problem, self.state.alpha, self.state.move
        pair = np.array([move.i, move.j] if move else [], dtype=int)
        rows = np.union1d(thinned(len(alpha), MOST_BARS), pair)
        rows = rows[np.argsort(problem.y[rows], kind="stable")]
        tops = np.column_stack([np.arange(1, len(rows) + 1), alpha[rows]])
        colors = np.array(problem.colors)[problem.y[rows]]
        marks: list[Mark] = [
            Boxes(tops * (1, 0) - (0.4, 0), tops + np.array([0.4, 0]), colors=colors),
            Rings(tops[np.isin(rows, pair)], style="accent"),
        ]
        top = max(alpha.max(), self.answer.solution.alpha.max())
        if top >= self.answer.C / 2 and problem.weights is None:
            top = self.answer.C
            marks += [Rule(y=top, style="margin"), Labels(np.array([[0, top]]), ["C"], (1, 1))]
        x = Axis(_("Points"), (0, len(rows) + 1), hidden=True)
        return Chart(marks, x, Axis("α", (0, 1.2 * top)), aspect=0.4)

    def _closing(self, run: Sequence["SmoStep"]) -> Chart:
        steps = [*run[: -1 : 1 + len(run) // MOST_PLOTTED], run[-1]]
        numbers = [step.number for step in steps]
        primal, dual = np.array([step.objectives for step in steps]).T
        best: Floats = np.array([self.answer.objective, dual[-1]])
        marks = [
            Path(np.column_stack([numbers, primal]), style="margin", label=_("Primal")),
            Path(np.column_stack([numbers, dual]), style="accent", label=_("Dual")),
            Rule(x=self.number, style="guide"),
        ]
        # Early primal values can be thousands of times the optimum, so the axis leaves them out.
        top = min(np.nanmax([*primal, *best]), 4 * best.max())
        y = Axis(_("Objective"), (0, 1.05 * top))
        return Chart(marks, Axis(_("Step"), whole=True), y, aspect=0.5)
