"""The student as the learner: they drag each class's ellipse over its points on the canvas.

Their numbers are kept in a view setting. Each class has its mean, then the arrow from there to the
end of one of its ellipse's axes, and then the other axis's length as a share of that one's.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.marks import Handle, Mark, Points, Segments
from mlstudio.core.base.parameters import Numbers, Settings
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.places import ellipse_marks, places_of
from mlstudio.core.learning.plane import Plane
from mlstudio.core.learning.wrappers.committee import rows_of
from mlstudio.core.models.qda.algorithm import ClassGaussian, Qda

OWN_ELLIPSES = Numbers("own_ellipses", "", (), hidden=True)
PATH = "view.own_ellipses"
MOST_CLASSES = 6
_REACH = 2  # standard deviations, at which an ellipse is drawn
_SHORTEST = 0.02  # an axis, in the points' own standard deviations


@dataclass(frozen=True, eq=False)
class DrawnRows:
    """The training rows as the canvas shows them: a problem in just two inputs."""

    problem: Problem
    unit: Floats  # (2,) in which the two axes of an ellipse are at right angles

    @classmethod
    def of(cls, problem: Problem, plane: Plane) -> "DrawnRows | None":
        if plane.layout.x.names or plane.layout.y.names or len(problem.labels) > MOST_CLASSES:
            return None
        places = places_of(problem, plane)
        drawn = np.flatnonzero(~np.isnan(places).any(axis=1))
        flat = rows_of(replace(problem, X=places, names=("x", "y")), drawn)
        if not np.bincount(flat.y, minlength=len(problem.labels)).all():
            return None
        unit = flat.X.std(axis=0)
        if plane.layout.equal:
            unit = np.full(2, unit.mean())
        return cls(flat, unit) if unit.all() else None

    def first_guess(self) -> tuple[float, ...]:
        """Equal circles in a row, which know nothing of the classes."""
        centre, classes = self.problem.X.mean(axis=0), len(self.problem.labels)
        across = centre[0] + self.unit[0] * np.linspace(-1.2, 1.2, classes)
        return tuple(float(v) for x in across for v in (x, centre[1], 1.1, 0, 1))

    def ellipses(self, numbers: tuple[float, ...]) -> Floats | None:
        """A row for each class, if the numbers suit these classes."""
        if len(numbers) != 5 * len(self.problem.labels):
            return None
        rows = np.reshape(numbers, (-1, 5))
        return rows if (rows[:, 2:4].any(axis=1) & (rows[:, 4] > 0)).all() else None

    def arms(self, row: Floats) -> Floats:
        """The arrows (2, 2) from an ellipse's mean to the ends of its two axes."""
        across, up, share = row[2:]
        return np.array([(across, up), (-share * up, share * across)]) * self.unit

    def fits(self, rows: Floats, settings: Settings) -> tuple[Qda, Qda]:
        """The student's, and the learner's on the same two inputs."""
        best, gaussians = Qda(self.problem, settings), []
        for row in rows:
            root = self.arms(row) / _REACH  # Σ = rootᵀroot
            log_peak = -np.log(2 * np.pi) - np.linalg.slogdet(root)[1]
            gaussians.append(ClassGaussian(row[:2], root.T @ root, np.linalg.pinv(root), log_peak))
        return best.with_gaussians(gaussians), best

    def marks(self, rows: Floats) -> Iterator[Mark]:
        for k, (row, color) in enumerate(zip(rows, self.problem.colors, strict=True)):
            mean, arms = row[:2], self.arms(row)
            outline, *_centre = ellipse_marks(mean, arms.T @ arms / _REACH**2, color)
            yield replace(outline, name="covariance")
            yield Points(mean[None], np.array([color]), name="mean")
            yield Segments(np.array([mean, mean]), mean + arms, style="dashed", color=color)
            for part, (x, y) in enumerate(np.vstack([mean, mean + arms]).tolist()):
                yield EllipseHandle(
                    PATH, x, y, rows=rows, unit=self.unit, k=k, part=part, style="own"
                )


@dataclass(frozen=True, eq=False, kw_only=True)
class EllipseHandle(Handle):
    """Part 0 moves the ellipse. Parts 1 and 2 turn it, and stretch one axis each."""

    rows: Floats
    unit: Floats
    k: int
    part: int

    def moved(self, x: float, y: float) -> dict[str, object]:
        rows = self.rows.copy()
        row = rows[self.k]
        across, up = ((x, y) - row[:2]) / self.unit
        pulled, first = np.hypot(across, up), np.hypot(*row[2:4])
        if self.part == 0:
            row[:2] = x, y
        elif self.part == 1 and pulled > _SHORTEST:
            row[2:] = across, up, row[4] * first / pulled
        elif pulled > _SHORTEST:
            row[2:] = up * first / pulled, -across * first / pulled, pulled / first
        return {self.path: tuple(rows.ravel().tolist())}
