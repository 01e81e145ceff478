"""A fit that stands in for another."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from mlstudio.core.arrays import Floats
from mlstudio.core.blocks import Block, Group
from mlstudio.core.marks import Mark
from mlstudio.core.models.base import Fit, Lattice, Problem, Step
from mlstudio.core.models.wrappers.committee import narrowed

if TYPE_CHECKING:
    from mlstudio.core.canvas.plane import Plane
    from mlstudio.core.models.pipeline import Trained


class Wrapped(Fit):
    """Answers and explains just as `inner` does, which was fitted to `problem`."""

    def __init__(self, inner: Fit, problem: Problem) -> None:
        self.inner, self.problem = inner, problem
        for name in Fit.__annotations__:
            setattr(self, name, getattr(inner, name))

    def scores(self, X: Floats) -> Floats:
        return self.inner.scores(X)

    def lattice_scores(self, lattice: Lattice) -> Floats:
        return self.inner.lattice_scores(lattice)

    def marks(self, plane: "Plane") -> Iterable[Mark]:
        return self.inner.marks(plane)

    def groups(self) -> Iterable[Group]:
        return self.inner.groups()

    def facts(self, row_id: int) -> Iterable[str]:
        return self.inner.facts(row_id) if row_id in self.problem.ids else ()

    def probe(self, x: Floats, plane: "Plane") -> tuple[Iterable[str], Iterable[Mark]]:
        return self.inner.probe(x, plane)

    def summary(self) -> Iterable[Block]:
        return self.inner.summary()

    def report(self) -> dict[str, Any]:
        return self.inner.report()

    def details(self, trained: "Trained", plane: "Plane") -> Iterable[Block]:
        return self.inner.details(narrowed(trained, self.problem, self.inner), plane)

    def maths(self, trained: "Trained") -> Iterable[Block]:
        return self.inner.maths(narrowed(trained, self.problem, self.inner))

    def attempt(self, ends: Floats, plane: "Plane") -> tuple[Iterable[Block], Iterable[Mark]]:
        return self.inner.attempt(ends, plane)

    def steps(self, start: tuple[float, ...], race: bool) -> Iterator[Step]:
        return self.inner.steps(start, race)
