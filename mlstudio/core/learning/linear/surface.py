"""An objective as a landscape: its contours over two of the parameters."""

from dataclasses import dataclass, field

import numpy as np

from mlstudio.core.base.arrays import Box, Floats
from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.marks import Field, Mark, Path
from mlstudio.core.learning.fit import Problem
from mlstudio.core.numerics import families
from mlstudio.core.numerics.objective import Objective

_RINGS = np.array([0.06, 0.15, 0.28, 0.44, 0.63, 0.85])  # as shares of the landscape's depth


@dataclass(frozen=True, eq=False)
class Slice:
    """The plane through `centre` in which only the two parameters at `axes` change."""

    objective: Objective
    centre: Floats
    axes: tuple[int, int]  # places in β, read row by row
    symbols: tuple[str, str]
    names: tuple[str, str]
    _drawn: dict[Box, list[Mark]] = field(default_factory=dict)

    @classmethod
    def of(cls, problem: Problem, objective: Objective, centre: Floats) -> "Slice":
        """w and b if there is one input, and otherwise the first two weights."""
        d, owner = problem.X.shape[1], f" ({problem.labels[0]})" if centre.ndim == 2 else ""
        if d < 2:
            return cls(
                objective, centre, (0, d), ("w" if d else "b", "b"), ("w" + owner, "b" + owner)
            )
        return cls(objective, centre, (0, 1), ("w_1", "w_2"), ("w₁" + owner, "w₂" + owner))

    def beta(self, place: tuple[float, ...]) -> Floats:
        beta = self.centre.copy()
        beta.flat[list(self.axes)] = place
        return beta

    def places(self, betas: Floats) -> Floats:
        return betas.reshape(len(betas), -1)[:, self.axes]

    def chart(self, marks: list[Mark], title: str, holding: tuple[float, ...] = (0, 0)) -> Chart:
        """`marks` over the contours, in a box that shows the optimum, 0 and the place `holding`."""
        box = self._box(holding)
        if box not in self._drawn:
            self._drawn.clear()
            self._drawn[box] = self._contours(box)
        x, y = Axis(self.names[0], box[:2]), Axis(self.names[1], box[2:])
        return Chart([*self._drawn[box], *marks], x, y, title, aspect=0.8)

    def _box(self, holding: tuple[float, ...]) -> Box:
        centre, X = self.places(self.centre[None])[0], self.objective.X[:2_000]
        # Each axis reaches far enough to change the scores as much as the whole optimum does.
        scores = np.sqrt(np.mean(self.objective.scores(self.centre, slice(2_000)) ** 2)) or 1.0
        sizes = [np.sqrt(np.mean(X[:, j] ** 2)) if j < X.shape[1] else 1 for j in self.axes]
        reach = np.maximum(1.4 * np.abs(centre), [1.2 * scores / (size or 1) for size in sizes])
        # Doubling keeps the box, and so its contours, unchanged while a handle moves within it.
        reach *= 2 ** np.ceil(np.log2(np.max(np.abs(holding - centre) / reach, initial=1) - 1e-9))
        (left, bottom), (right, top) = (centre - reach).tolist(), (centre + reach).tolist()
        return left, right, bottom, top

    def _contours(self, box: Box) -> list[Mark]:
        from mlstudio.core.learning.plane import grid_over, outline

        quadratic = self.objective.family is families.squared
        count = 121 if quadratic else 41 if len(self.objective.y) < 5_000 else 21
        across, up = grid_over(box, (count, count))
        values = self._bowl(across, up) if quadratic else self._values(across, up)
        # The root of a bowl is a cone, whose contours are evenly spaced and interpolate well.
        height = np.sqrt(values - values.min())
        if not np.isfinite(height).all() or not height.any():
            return []
        height /= height.max()
        rings = [Path(outline(box, height, level), style="guide") for level in _RINGS]
        return [Field(box, (1 - height) ** 2, style="accent"), *rings]

    def _bowl(self, across: Floats, up: Floats) -> Floats:
        """A quadratic is known everywhere from its slope and curvature at one place."""
        here, (i, j) = self.objective.at(self.centre), self.axes
        u, v, g, H = across - here.beta[i], up[:, None] - here.beta[j], here.gradient, here.hessian
        return g[i] * u + g[j] * v + H[i, i] * u**2 / 2 + H[i, j] * u * v + H[j, j] * v**2 / 2

    def _values(self, across: Floats, up: Floats) -> Floats:
        objective, values = self.objective, np.empty((len(up), len(across)))
        first, second = (
            objective.scores(np.eye(1, self.centre.size, j).reshape(self.centre.shape))
            for j in self.axes
        )
        rest = objective.scores(self.beta((0, 0)))
        for j, v in enumerate(up):
            base = rest + v * second
            for i, u in enumerate(across):
                checkpoint()
                loss = objective.family(base + u * first, objective.y)[0]
                total = loss.sum() if objective.weights is None else objective.weights @ loss
                values[j, i] = total + objective.penalty_at(self.beta((u, v)))
        return values
