"""The perceptron as it is shown: its line, each update, and the widest margin beside its own."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, cast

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
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Mark, Path, Rings, Rule
from mlstudio.core.base.notes import Note
from mlstudio.core.base.numerals import number, tex
from mlstudio.core.learning.display import Step
from mlstudio.core.learning.features import STANDARDISE
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.listing import listed
from mlstudio.core.learning.losses import margin_losses
from mlstudio.core.learning.places import places_of
from mlstudio.core.models.hard_svm import SOFT_MARGIN, widest_margin
from mlstudio.core.models.svm.maths import vector

if TYPE_CHECKING:
    from mlstudio.core.learning.pipeline import Trained
    from mlstudio.core.learning.plane import Plane

MOST_PLOTTED = 200
LOSS = r"\sum_i \max(0, -y_i f(x_i))"
TROUBLE = {
    "not-separable": N_(
        "These classes cannot be separated, so the perceptron would never stop. "
        "This is its line after {count:,} updates. Try the soft-margin SVM."
    ),
    "step-limit": N_(
        "These classes can be separated, but the perceptron has not got there in {count:,} "
        "updates. Standardising often helps."
    ),
}


class State(NamedTuple):
    beta: Floats
    updates: int
    row: int | None = None  # whose mistake led here
    ending: str = ""  # on the last state: "separated", or one of `TROUBLE`


class PerceptronFit(Fit):
    straight = True
    additive = ("updates",)
    solver = N_("Watch the perceptron")

    def __init__(
        self, problem: Problem, state: State, run: Callable[[Problem], Iterator[State]]
    ) -> None:
        self.problem, self.state, self.run = problem, state, run
        self.w, self.b = self.linear = state.beta[:-1], float(state.beta[-1])
        self.functional = (2 * problem.y - 1) * self.scores(problem.X)
        self.mistakes = int(np.count_nonzero(self.functional <= 0))
        losses = np.maximum(0, -self.functional)
        self.objective = float(
            losses.sum() if problem.weights is None else problem.weights @ losses
        )
        self.score_scale = float(np.abs(self.functional).mean()) / 2 or 1
        self.converged, self.norm = state.ending == "separated", float(np.linalg.norm(self.w))
        self.width = None if self.mistakes else 2 * float(self.functional.min()) / self.norm
        if state.ending in TROUBLE:
            note = Note(state.ending, TROUBLE[state.ending], count=state.updates)
            remedy = SOFT_MARGIN if state.ending == "not-separable" else STANDARDISE
            self.notes = (note.with_remedy(remedy),)

    def scores(self, X: Floats) -> Floats:
        return X @ self.w + self.b

    def facts(self, row_id: int) -> Iterator[str]:
        for margin in self.functional[self.problem.ids == row_id][:1]:
            yield f"y·f(x) = {number(margin)}"

    def summary(self) -> Iterator[Block]:
        yield Formula((LOSS, f"= {tex(self.objective)}"))
        remarks = [_("Updates: {count:,}", count=self.state.updates)]
        if self.width:
            remarks.append(_("Margin width {width}", width=number(self.width)))
        yield Text("  ·  ".join(remarks), "muted")

    def report(self) -> dict[str, Any]:
        return {"updates": self.state.updates, "margin_width": self.width}

    def details(self, trained: "Trained", plane: "Plane") -> Iterator[Block]:
        if self.width and (widest := widest_margin(self.problem)):
            own = _("Twice the distance from the perceptron’s line to the nearest point.")
            best = _("The margin of the hard-margin SVM.")
            yield Tiles(
                (
                    Tile("perceptron_margin", _("Its margin"), self.width, help=own),
                    Tile("best_margin", _("Widest margin"), 2 / widest.norm, help=best),
                )
            )

    def maths(self, trained: "Trained") -> Iterator[Block]:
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
        yield Heading(_("With your numbers"))
        if trained.features.rescaled:
            yield Text(_("These numbers are for the inputs after centring and scaling."), "muted")
        yield listed([f"w = {vector(self.w)}", f"b = {tex(self.b)}"])
        yield from self.summary()
        yield Heading(_("Loss"))
        yield Text(_("Unlike the hinge loss, it asks for no margin: any separating line will do."))
        colors = np.array(self.problem.colors)[self.problem.y]
        yield margin_losses(self.functional, colors, self.problem.ids, "perceptron")
        yield SourceLink(_("Read the code that solves it"), self.run.__module__, "states")

    def steps(self, start: tuple[float, ...], race: bool) -> Iterator[Step]:
        before = self.state._replace(beta=0 * self.state.beta)
        for state in self.run(self.problem):
            yield Update(self, before.beta, state)
            before = state


class Update(Step):
    def __init__(self, answer: PerceptronFit, before: Floats, state: State) -> None:
        self.answer, self.before, self.state, self.size = answer, before, state, 2 * len(before)

    def _fit(self, state: State) -> PerceptronFit:
        return PerceptronFit(self.answer.problem, state, self.answer.run)

    @property
    def fit(self) -> PerceptronFit:  # type: ignore[override]
        """Made afresh, so that a run that has been played through is no larger than before."""
        return self._fit(self.state)

    @cached_property
    def mistakes(self) -> int:
        return self.fit.mistakes

    def sentence(self) -> str:
        state, problem = self.state, self.answer.problem
        if state.ending == "separated":
            return _("A whole round has passed with no mistake, so the perceptron stops.")
        if state.ending:
            return _("The perceptron is stopped here. Mistakes left: {count}.", count=self.mistakes)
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

    def marks(self, plane: "Plane") -> Iterator[Mark]:
        if (row := self.state.row) is not None:
            if self.before[:-1].any():
                yield plane.contour(self._fit(State(self.before, 0)), 0, "ghost")
            place = places_of(self.answer.problem, plane, np.array([row]))
            yield Rings(place, style="accent", halo=True)

    def blocks(self, run: Sequence[Step], plane: "Plane") -> Iterator[Block]:
        steps = cast(list[Update], [*run[: -1 : 1 + len(run) // MOST_PLOTTED], run[-1]])
        counts = np.array([(step.state.updates, step.mistakes) for step in steps], dtype=float)
        marks = [Path(counts, style="accent"), Rule(x=self.state.updates, style="guide")]
        mistakes = Axis(_("Mistakes"), (0, 1.05 * counts[:, 1].max()), whole=True)
        yield Tiles((Tile("mistakes", _("Mistakes"), self.mistakes),))
        yield Chart(marks, Axis(_("Updates"), whole=True), mistakes, aspect=0.5)
