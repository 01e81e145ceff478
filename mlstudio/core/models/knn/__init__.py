"""k-nearest neighbours (Zhou, *Machine Learning*, §10.1): the k nearest training points vote."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.blocks import Block, Formula, Heading, SourceLink, Text
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Mark, Path, Rings, Segments
from mlstudio.core.base.notes import Note
from mlstudio.core.base.numerals import number
from mlstudio.core.base.parameters import Integer, Settings
from mlstudio.core.data.tasks import CLASSIFICATION, REGRESSION
from mlstudio.core.data.tasks import CLUSTERING as CLUSTERING
from mlstudio.core.data.tasks import DENSITY as DENSITY
from mlstudio.core.data.tasks import Task as Task
from mlstudio.core.learning import scaling
from mlstudio.core.learning.adapter import Adapted, Estimator, from_shares, kind
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.model import Family, Model, always
from mlstudio.core.learning.places import CIRCLE, place_of, places_of
from mlstudio.core.learning.recipe import recipe_of

if TYPE_CHECKING:
    from mlstudio.core.learning.pipeline import Trained
    from mlstudio.core.learning.plane import Plane

_NEIGHBOURS_AT_ONCE = 1_000_000


def estimator(problem: Problem, settings: Settings) -> Estimator:
    arguments = {"n_neighbors": min(settings["k"], len(problem.y))}
    # The brute-force search expands ‖x − y‖², which loses digits far from the origin.
    if (np.abs(problem.X[0]) > 1e4 * np.ptp(problem.X, axis=0).max(initial=0)).any():
        arguments["algorithm"] = "kd_tree"
    return Estimator("sklearn.neighbors", f"KNeighbors{kind(problem)}", arguments)


class Neighbours(Adapted):
    def __init__(self, problem: Problem, settings: Settings) -> None:
        super().__init__(problem, estimator(problem, settings))
        self.k = self.estimator.n_neighbors
        if self.k < settings["k"]:
            text = N_("k is {k}, more than the number of training points, so all {count} vote.")
            self.notes = (Note("k-too-large", text, k=settings["k"], count=self.k),)

    def answers(self, Z: Floats) -> Floats:
        pieces = np.array_split(Z, 1 + len(Z) * self.k // _NEIGHBOURS_AT_ONCE)
        return np.concatenate(
            [
                self._vote(self.estimator.kneighbors(piece, return_distance=False))
                for piece in pieces
            ]
        )

    def _vote(self, rows: Ints) -> Floats:
        """scikit-learn finds the neighbours. They vote here, where a row's weight can count."""
        problem, y = self.problem, self.problem.y[rows]
        weights = np.ones(rows.shape) if problem.weights is None else problem.weights[rows]
        if problem.task.predicts_numbers:
            return np.average(y, axis=1, weights=weights)
        count = len(problem.labels)
        boxes = y + count * np.arange(len(y))[:, None]
        votes = np.bincount(boxes.ravel(), weights.ravel(), len(y) * count).reshape(-1, count)
        return from_shares(votes / votes.sum(axis=1, keepdims=True))

    def probe(self, x: Floats, plane: "Plane") -> tuple[Iterable[str], Iterable[Mark]]:
        problem = self.problem
        (distances,), (rows,) = self.estimator.kneighbors(self.inputs(x[None]))
        places = places_of(problem, plane, rows)
        marks: list[Mark] = [Rings(places, style="accent")]
        if (place := place_of(x, plane)) is not None:
            marks.append(Segments(np.broadcast_to(place, places.shape), places, style="accent"))
        if plane.geometric:
            marks.append(Path(plane.draw(x + distances[-1] * CIRCLE), style="guide"))
        reach = _(
            "The {k} nearest lie within {distance}.", k=self.k, distance=number(distances[-1])
        )
        if problem.task.predicts_numbers:
            return [reach], marks
        votes = np.bincount(problem.y[rows])
        return [
            reach,
            *(
                _("Neighbours in class {name}: {count}", name=problem.labels[k], count=votes[k])
                for k in np.argsort(-votes, kind="stable")[: min(4, np.count_nonzero(votes))]
            ),
        ], marks

    def report(self) -> dict[str, Any]:
        return {"k": self.k}

    def summary(self) -> Iterator[Block]:
        yield Text(_("Point at the canvas to see which neighbours decide there."), "muted")

    def maths(self, trained: "Trained") -> Iterator[Block]:
        yield Heading(_("The rule"))
        yield Text(_("Nothing is fitted. N(x) is the set of the k training points nearest to x."))
        if self.problem.task.predicts_numbers:
            yield Formula(rf"f(x) = \frac{{1}}{{{self.k}}} \sum_{{i \in N(x)}} y_i")
        else:
            yield Formula(rf"p(c \mid x) = \frac{{1}}{{{self.k}}} \sum_{{i \in N(x)}} [y_i = c]")
        if trained.features.rescaled:
            yield Text(_("Distance depends on units, so it is measured after standardising."))
        else:
            yield Text(_("Distance depends on units, so standardise attributes of unlike sizes."))
        yield SourceLink(_("Read the code"), __name__, "Neighbours")


MODEL = Model(
    id="knn",
    title=N_("k-nearest neighbours"),
    summary=N_("Asks the nearest training points, and goes with their vote or their mean."),
    family=Family.NEIGHBOURS,
    rank=1,
    rivals=("",),
    tasks=(CLASSIFICATION, REGRESSION),
    fit=Neighbours,
    parameters=(
        Integer(
            "k",
            N_("Neighbours k"),
            5,
            1,
            500,
            log=True,
            help=N_("More neighbours, smoother answer."),
        ),
    ),
    multiclass=True,
    needs_scaling=lambda sample, settings: scaling.spreads_differ(sample),
    recipe=recipe_of(estimator),
    isolated=always,
)
