"""k-means by Lloyd's algorithm (Zhou, *Machine Learning*, §9.4.1).

    minimise  E = Σᵢ ‖xᵢ − μ_c(i)‖²

over the centres μ (k, d) and each point's cluster c(i). Two moves take turns, and neither can
raise E: assign each point to its nearest centre, then move each centre to the mean of its points.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.blocks import Block, Group
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.marks import Mark
from mlstudio.core.base.notes import Note, Remedy
from mlstudio.core.base.parameters import Integer, Numbers, Settings
from mlstudio.core.data.tasks import CLASSIFICATION as CLASSIFICATION
from mlstudio.core.data.tasks import CLUSTERING
from mlstudio.core.data.tasks import DENSITY as DENSITY
from mlstudio.core.data.tasks import REGRESSION as REGRESSION
from mlstudio.core.data.tasks import Task as Task
from mlstudio.core.learning import scaling
from mlstudio.core.learning.display import Step
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.model import Family, Model
from mlstudio.core.learning.recipe import EXACT_NEWTON as EXACT_NEWTON
from mlstudio.core.learning.recipe import LINEAR_MODELS as LINEAR_MODELS
from mlstudio.core.learning.recipe import NoEquivalent as NoEquivalent
from mlstudio.core.learning.recipe import (
    ScriptDraft,
    Source,
)
from mlstudio.core.learning.seeds import SEED, another_seed, seed_of
from mlstudio.core.models.kmeans import show as explain

if TYPE_CHECKING:
    from mlstudio.core.learning.pipeline import Trained
    from mlstudio.core.learning.plane import Plane

MAX_ROUNDS = 1_000
CLUSTERS = Integer("k", N_("Clusters k"), 3, 1, 12, help=N_("How many groups to look for."))


@dataclass(frozen=True, eq=False)
class Move:
    kind: Literal["start", "assign", "move"]
    centres: Floats  # after it
    chosen_by: Floats  # the centres by which the points were last assigned
    changed: int = 0  # how many points an assignment took to another cluster
    before: Ints | None = None  # the clusters that it took them from

    @property
    def settled(self) -> bool:
        return self.kind == "assign" and not self.changed


def lloyd(X: Floats, centres: Floats) -> Iterator[Move]:
    yield Move("start", centres, centres)
    origin = X[0]  # distances measured from among the points lose no digits
    Z, clusters = np.subtract(X, origin, order="F"), np.full(len(X), -1)
    for round_ in range(MAX_ROUNDS):
        checkpoint()
        before, clusters = clusters, winners(nearness(Z, centres - origin))
        changed = int(np.count_nonzero(clusters != before))
        yield (move := Move("assign", centres, centres, changed, before if round_ else None))
        if move.settled:
            return
        members = (clusters == np.arange(len(centres))[:, None]).astype(float)
        counts = members.sum(axis=1, keepdims=True)
        # A centre that won no point has no mean to go to, and stays.
        centres = np.where(counts > 0, origin + members @ Z / counts.clip(1), centres)
        yield Move("move", centres, move.centres)


def nearness(X: Floats, centres: Floats) -> Floats:
    """(k, m): −½‖x − μ‖², less the ½‖x‖² that every centre shares."""
    near = centres @ X.T
    near -= (centres**2).sum(axis=1, keepdims=True) / 2
    return near


def winners(near: Floats) -> Ints:
    """`near.argmax(axis=0)`, several times faster for a few long rows."""
    best, winner = near[0].copy(), np.zeros(near.shape[1], dtype=np.int8)
    for j in range(1, len(near)):
        np.maximum(winner, (near[j] > best) * np.int8(j), out=winner)
        np.maximum(best, near[j], out=best)
    return winner


def starting_centres(X: Floats, k: int, given: Floats, random: np.random.Generator) -> Floats:
    """The `given` centres, then greedy k-means++: far points are likelier to be drawn."""

    def squares(centre: Floats) -> Floats:
        return ((X.T - centre[:, None]) ** 2).sum(axis=0)

    centres = list(given[:k]) or [X[random.integers(len(X))]]
    gaps = np.min([squares(centre) for centre in centres], axis=0)
    while len(centres) < k and gaps.any():
        running = gaps.cumsum()
        draws = running.searchsorted((1 - random.random(2 + k)) * running[-1])
        tried = ((np.minimum(gaps, squares(X[i])), i) for i in draws)
        gaps, best = min(tried, key=lambda pair: pair[0].sum())
        centres.append(X[best])
    return np.array(centres)


def usable_count(X: Floats, k: int) -> tuple[int, tuple[Note, ...]]:
    """k, or the number of distinct points if that is less, with a note that says so."""
    unseen, count = np.ones(len(X), dtype=bool), 0
    while count < k and unseen.any():
        unseen &= (X[unseen.argmax()][:, None] != X.T).any(axis=0)
        count += 1
    text = N_("There cannot be {k} clusters, as the number of distinct points is only {count}.")
    return count, (Note("few-distinct-points", text, k=k, count=count),) if count < k else ()


class Clusters(Fit):
    """The clustering as it stands after `move`."""

    solver = N_("Watch k-means")

    def __init__(self, problem: Problem, start: Floats, move: Move, dragged: bool) -> None:
        self.problem, self.start, self.move, self.dragged = problem, start, move, dragged
        self.converged, self.rounds = move.settled, 0
        self.score_scale = float(move.chosen_by.var(axis=0).sum()) / 2 or 1.0

    def scores(self, X: Floats) -> Floats:
        origin = self.problem.X[0]
        return nearness(np.subtract(X, origin, order="F"), self.move.chosen_by - origin).T

    @cached_property
    def clusters(self) -> Ints:
        return winners(self.scores(self.problem.X).T).astype(int)

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.clusters, minlength=len(self.start))

    def error(self) -> float:
        return float(((self.problem.X.T - self.move.centres.T.take(self.clusters, 1)) ** 2).sum())

    def steps(self, start: tuple[float, ...], race: bool) -> Iterator[Step]:
        for move in lloyd(self.problem.X, self.start):
            fit = Clusters(self.problem, self.start, move, self.dragged)
            if move.settled or np.array_equal(move.centres, self.move.centres):
                fit.notes = self.notes
            fit.objective = fit.error()
            yield explain.Turn(fit)

    def report(self) -> dict[str, Any]:
        found = {"centres": self.move.centres, "clusters": self.clusters, "sizes": self.sizes}
        return {**found, "iterations": self.rounds}

    def groups(self) -> Iterable[Group]:
        return explain.cluster_groups(self.problem, self.clusters, len(self.start))

    def marks(self, plane: "Plane") -> Iterable[Mark]:
        return explain.marks(self, plane)

    def probe(self, x: Floats, plane: "Plane") -> tuple[Iterable[str], Iterable[Mark]]:
        return explain.probe(self, x, plane)

    def summary(self) -> Iterable[Block]:
        return explain.summary(self)

    def details(self, trained: "Trained", plane: "Plane") -> Iterable[Block]:
        return explain.details(plane)

    def maths(self, trained: "Trained") -> Iterable[Block]:
        return explain.maths(self)


def fit(problem: Problem, settings: Settings) -> Fit:
    X, numbers = problem.X, settings["centres"]
    k, notes = usable_count(X, settings["k"])
    # Centres that were dragged among other inputs mean nothing among these.
    dragged = bool(numbers and X.shape[1]) and len(numbers) % X.shape[1] == 0
    given = np.reshape(numbers, (-1, X.shape[1])).clip(-1e150, 1e150) if dragged else X[:0]
    start = starting_centres(X, k, given, np.random.default_rng(seed_of(problem, settings)))
    ((moves, last),) = deque(enumerate(lloyd(X, start)), maxlen=1)
    result = Clusters(problem, start, last, dragged)
    if not result.sizes.all():
        text = N_("Centre {number} is nearest to no point. Drag its start closer to the points.")
        note = Note("empty-cluster", text, number=int(result.sizes.argmin()) + 1)
        notes += (note.with_remedy(Remedy(N_("Start from random centres"), {"model.centres": ()})),)
    if not last.settled:
        text = N_("Points were still changing cluster after {count} rounds. Try another seed.")
        notes += (
            Note("not-converged", text, count=MAX_ROUNDS).with_remedy(another_seed(settings)),
        )
    result.notes, result.objective, result.rounds = notes, result.error(), (moves + 1) // 2
    return result


def recipe(draft: ScriptDraft) -> Source:
    fit = draft.trained.fit
    assert isinstance(fit, Clusters)
    start = fit.start.tolist()
    return draft.call("sklearn.cluster", "KMeans", len(start), init=start, tol=0, max_iter=1000)


MODEL = Model(
    id="kmeans",
    title=N_("k-means"),
    summary=N_("Finds k groups without labels, each gathered round its own centre."),
    recipe=recipe,
    family=Family.UNSUPERVISED,
    rank=1,
    rivals=("",),
    tasks=(CLUSTERING,),
    fit=fit,
    parameters=(
        CLUSTERS,
        SEED,
        Numbers(
            "centres",
            N_("Starting centres"),
            (),
            hidden=True,
            help=N_("The inputs of each starting centre in turn. Any others are drawn at random."),
        ),
    ),
    needs_scaling=lambda sample, settings: scaling.spreads_differ(sample),
)
