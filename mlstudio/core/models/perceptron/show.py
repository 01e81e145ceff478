"""The perceptron as it is shown: its line, each update, and the widest margin beside its own."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import (
    Axis,
    Block,
    Chart,
    Formula,
    Heading,
    SourceLink,
    Text,
    Tile,
    Tiles,
)
from mlstudio.core.base.i18n import N_, _, ngettext
from mlstudio.core.base.marks import Mark, Path, Rings, Rule
from mlstudio.core.base.numerals import number, tex
from mlstudio.core.learning.display import Display, Step
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.listing import listed, vector
from mlstudio.core.learning.losses import margin_losses
from mlstudio.core.learning.places import places_of
from mlstudio.core.learning.plane import Plane
from mlstudio.core.learning.runs import plotted
from mlstudio.core.models.perceptron.algorithm import PerceptronFit, PerceptronState, perceptron

LOSS = r"\sum_{i=1}^{m} \max(0, -y_i f(x_i))"


class PerceptronDisplay(Display[PerceptronFit]):
    player_title = N_("Watch the perceptron")

    def facts(self, row: int) -> Iterator[str]:
        yield f"y·f(x) = {number(self.fit.functional[row])}"

    def summary(self) -> Iterator[Block]:
        yield Formula((LOSS, f"= {tex(self.fit.objective)}"))
        remarks = [ngettext("{count:,} update", "{count:,} updates", self.fit.updates)]
        if self.fit.width:
            remarks.append(_("Margin width {width}", width=number(self.fit.width)))
        yield Text("  ·  ".join(remarks), "muted")

    def details(self, plane: Plane) -> Iterator[Block]:
        if self.fit.width and (widest := self.fit.widest_width()):
            own = _("Twice the distance from the perceptron’s line to the nearest point.")
            best = _("The margin of the hard-margin SVM.")
            tiles = (
                Tile("perceptron_margin", _("Its margin"), self.fit.width, help=own),
                Tile("best_margin", _("Widest margin"), widest, help=best),
            )
            yield Tiles(tiles)

    def maths(self) -> Iterator[Block]:
        first, last = self.problem.labels
        yield Heading(_("Objective"))
        yield Text(_("Write y = −1 for {first}, and y = +1 for {last}.", first=first, last=last))
        yield Text(_("A misclassified point costs |f(x)|. Other points cost nothing."))
        yield Formula(r"\min_{w,b} \; " + LOSS)
        yield Heading(_("Derivation"))
        yield Text(_("For one mistake, the loss and its gradient are:"))
        yield Formula(r"\ell_i = -y_i (w^\top x_i + b)")
        yield listed([r"\nabla_w \ell_i = -y_i x_i", r"\nabla_b \ell_i = -y_i"])
        yield Text(_("Start at 0, and step against that gradient wherever y·f(x) ≤ 0."))
        yield listed([r"w \leftarrow w + y_i x_i", r"b \leftarrow b + y_i"])
        yield Text(
            _(
                "Suppose that every (x; 1) is within R of the origin, and that a boundary "
                "separates them with a geometric margin r. Then the number of updates is limited:"
            )
        )
        yield Formula(r"k \leq (R / r)^2")
        yield from self.with_your_numbers()
        yield listed([f"w = {vector(self.fit.w)}", f"b = {tex(self.fit.b)}"])
        yield from self.summary()
        yield Heading(_("Loss"))
        yield Text(_("Unlike the hinge loss, it asks for no margin: any separating line will do."))
        yield margin_losses(self.problem, self.fit.functional, "perceptron")
        yield SourceLink.to(perceptron, _("Read the code that solves it"))

    def steps(self) -> Iterator[Step]:
        before: Floats = np.zeros(len(self.fit.w) + 1)
        for state in perceptron(self.problem):
            yield PerceptronStep(self.problem, before, state)
            before = state.beta


class PerceptronStep(Step):
    def __init__(self, problem: Problem, before: Floats, state: PerceptronState) -> None:
        self.problem, self.before, self.state, self.size = problem, before, state, 2 * len(before)

    @property
    def fit(self) -> PerceptronFit:  # type: ignore[override]
        """Made afresh, so that a run that has been played through is no larger than before."""
        return PerceptronFit(self.problem, self.state)

    @cached_property
    def mistakes(self) -> int:
        return self.fit.mistakes

    def sentence(self) -> str:
        state, problem = self.state, self.problem
        if state.ending == "separated":
            return _("A whole round has passed with no mistake, so the perceptron stops.")
        if state.ending:
            return ngettext(
                "The perceptron is stopped here, with {count} mistake left.",
                "The perceptron is stopped here, with {count} mistakes left.",
                self.mistakes,
            )
        if state.row is None:
            return _("The perceptron starts at w = 0 and b = 0, and visits the points in turn.")
        y, x = 2 * problem.y[state.row] - 1, problem.X[state.row]
        return _(
            "This point had y·f(x) = {before}, a mistake. The update makes it {after}.",
            before=number(y * (self.before @ np.append(x, 1))),
            after=number(y * (state.beta @ np.append(x, 1))),
        )

    def formula(self) -> tuple[str, ...]:
        w, b = vector(self.state.beta[:-1]), tex(self.state.beta[-1])
        if self.state.row is None:
            return rf"w = {w}, \quad", f"b = {b}"
        return rf"w \leftarrow w + y_i x_i = {w}, \quad", rf"b \leftarrow b + y_i = {b}"

    def marks(self, plane: Plane) -> Iterator[Mark]:
        if (row := self.state.row) is not None:
            if self.before[:-1].any():
                yield plane.contour(
                    PerceptronFit(self.problem, PerceptronState(self.before, 0)), 0, "ghost"
                )
            place = places_of(self.problem, plane, np.array([row]))
            yield Rings(place, style="accent", halo=True)

    def blocks(self, run: Sequence[Step], plane: Plane) -> Iterator[Block]:
        steps = plotted(run, PerceptronStep)
        counts = np.array([(step.state.updates, step.mistakes) for step in steps], dtype=float)
        marks = [Path(counts, style="accent"), Rule(x=self.state.updates, style="guide")]
        mistakes = Axis(_("Mistakes"), (0, 1.05 * counts[:, 1].max(initial=1)), whole=True)
        yield Tiles((Tile("mistakes", _("Mistakes"), self.mistakes),))
        yield Chart(marks, Axis(_("Updates"), whole=True), mistakes, aspect=0.5, key="mistakes")
