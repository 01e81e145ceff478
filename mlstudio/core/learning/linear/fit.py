"""What the fits of the form wᵀx + b have in common."""

from typing import TYPE_CHECKING, Any

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.blocks import Formula
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Remedy
from mlstudio.core.base.numerals import tex
from mlstudio.core.learning.equations import MAX_TERMS, digits_needed
from mlstudio.core.learning.fit import Fit, Problem

if TYPE_CHECKING:
    from mlstudio.core.learning.pipeline import Trained
    from mlstudio.core.learning.plane import Plane

RIDGE = Remedy(N_("Add a ridge penalty"), {"model.l2": 1.0})
MAX_POINTS = 2_000  # in a chart


class LinearFit(Fit):
    """β = (w; b), or one such row for each class."""

    objective: float

    def __init__(
        self, problem: Problem, beta: Floats, objective: float, notes: tuple[Note, ...] = ()
    ) -> None:
        self.problem, self.notes = problem, notes
        self.move_to(beta, objective)

    def move_to(self, beta: Floats, objective: float) -> None:
        self.beta, self.objective = beta, objective
        b: Any = float(beta[-1]) if beta.ndim == 1 else beta[:, -1]
        self.linear = beta[..., :-1], b

    def z(self, X: Floats) -> Floats:
        return (self.beta[..., :-1] @ X.T + self.beta[..., -1:]).T

    def scores(self, X: Floats) -> Floats:
        return self.z(X)

    def row_of(self, row_id: int) -> int | None:
        rows = np.flatnonzero(self.problem.ids == row_id)
        return int(rows[0]) if len(rows) else None


def curve(fit: Fit, plane: "Plane") -> Floats:
    """The points of a regression's curve across the canvas."""
    points = np.zeros((200, 2))
    points[:, 0] = np.linspace(*plane.box[:2], len(points))
    points[:, 1] = fit.scores(plane.inputs(points))
    return points


def weights_formula(trained: "Trained", beta: Floats) -> Formula:
    """The fit's own β, in the table's units."""
    w, b = trained.features.in_table_units(beta[:-1], beta[-1])
    digits = digits_needed(trained, beta[:-1], beta[-1])
    values = [tex(value, digits) + r";\ " for value in w[:MAX_TERMS]]
    if len(w) > MAX_TERMS:
        values.append(r"\ldots;\ ")
    first, *others = *values, tex(b, digits) + ")"
    return Formula((r"\beta = (" + first, *others))


def charted(count: int) -> Ints:
    """Which of `count` rows a chart has room for."""
    return np.arange(0, count, 1 + (count - 1) // MAX_POINTS)


def rank_notes(problem: Problem, rank: int, rescaled: bool = False) -> tuple[Note, ...]:
    """Says so if the inputs do not fix the weights. `rescaled` is how the smallest were chosen."""
    m, d = problem.X.shape
    if rank == d:
        return ()
    if rescaled:
        note = Note(
            "rank-deficient",
            "Many sets of weights fit equally well, as the points fix only {rank} of the {count}. "
            "Shown are the smallest once each attribute is rescaled. Try a lower degree.",
            rank=rank + 1,
            count=d + 1,
        )
    elif m <= d:
        note = Note(
            "rank-deficient",
            "There are fewer points ({rows}) than weights ({count}), so many fits are equally "
            "good. The one with the smallest weights is shown. Add points to settle it.",
            rows=m,
            count=d + 1,
        )
    else:
        note = Note(
            "rank-deficient",
            "Some inputs are constant or follow from others (rank {rank} of {count}), so many "
            "sets of weights fit equally well. The smallest is shown.",
            rank=rank + 1,
            count=d + 1,
        )
    return (note.with_remedy(RIDGE),)


def stalled() -> Note:
    return Note(
        "not-converged",
        "Newton’s method could get no further, so this may not be the best fit. Try fewer inputs.",
    )
