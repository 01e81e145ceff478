"""The loss surface: an objective's contours over two of the parameters."""

from dataclasses import dataclass

import numpy as np

from mlstudio.core.base.arrays import Box, Floats
from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.core.base.caches import table_cache
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.marks import Field, Mark, Path
from mlstudio.core.base.numerals import subscripted
from mlstudio.core.learning.linear.fit import DescentFit
from mlstudio.core.learning.plane import grid_over, outline

_LEVELS = np.array([0.06, 0.15, 0.28, 0.44, 0.63, 0.85])  # as shares of the surface's depth
_SCORES_AT_ONCE = 8_000  # few enough to stay in the processor's cache
_ROWS_MEASURED = 2_000
_ON_THE_EDGE = 1e-9  # a place that only rounding puts outside the box is inside


def doubled(reach: Floats, offset: Floats) -> Floats:
    """`reach`, doubled until it holds `offset`, so that axes keep still while a handle moves."""
    needed = np.max(np.abs(offset) / reach, initial=1)
    return reach * 2 ** np.ceil(np.log2(needed - _ON_THE_EDGE))


@dataclass(frozen=True)
class Slice:
    """The plane through a fit's best β in which only the first two parameters change.

    They are w and b if there is one input, and otherwise the first two weights.
    """

    fit: DescentFit

    @property
    def axes(self) -> dict[str, int]:
        """Each one's symbol, and its place in β, read row by row. With no input there is only b."""
        inputs = self.fit.problem.X.shape[1]
        if inputs > 1:
            return {"w_1": 0, "w_2": 1}
        return {"w": 0, "b": 1} if inputs else {"b": 0}

    def beta(self, place: tuple[float, ...]) -> Floats:
        beta = self.fit.best.copy()
        beta.flat[: len(self.axes)] = place[-len(self.axes) :]
        return beta

    def places(self, betas: list[Floats]) -> Floats:
        return np.array([beta.flat[:2] for beta in betas])

    def chart(self, marks: list[Mark], title: str, holding: tuple[float, ...] = (0, 0)) -> Chart:
        """`marks` over the contours, in a box that shows the optimum, 0 and the place `holding`."""
        box, fit = self._box(holding), self.fit
        owner = f" ({fit.problem.labels[0]})" if fit.best.ndim == 2 else ""
        across, up = (subscripted(symbol) + owner for symbol in self.axes)
        x, y = Axis(across, box[:2]), Axis(up, box[2:])
        return Chart([*self._contours(box), *marks], x, y, title, aspect=0.8, key="contours")

    def _box(self, holding: tuple[float, ...]) -> Box:
        loss, best = self.fit.loss, self.fit.best
        centre, X = best.flat[:2], loss.X[:_ROWS_MEASURED]
        # Each axis reaches far enough to change the scores as much as the whole optimum does.
        scores = np.sqrt(np.mean(loss.scores(best, slice(_ROWS_MEASURED)) ** 2)) or 1.0
        sizes = [np.sqrt(np.mean(X[:, j] ** 2)) if j < X.shape[1] else 1 for j in (0, 1)]
        reach = np.maximum(1.4 * np.abs(centre), [1.2 * scores / (size or 1) for size in sizes])
        reach = doubled(reach, holding - centre)
        (left, bottom), (right, top) = (centre - reach).tolist(), (centre + reach).tolist()
        return left, right, bottom, top

    @table_cache(maxsize=4)
    def _contours(self, box: Box) -> list[Mark]:
        if self.fit.quadratic:
            values = self._bowl(*grid_over(box, (121, 121)))
        else:
            count = 41 if len(self.fit.loss.y) < 5_000 else 21
            values = self._values(*grid_over(box, (count, count)))
        # The root of a bowl is a cone, whose contours are evenly spaced and interpolate well.
        height = np.sqrt(values - values.min())
        if not np.isfinite(height).all() or not height.any():
            return []
        height /= height.max()
        lines = (outline(box, height, level) for level in _LEVELS)
        rings = [Path(line, style="guide", name="contours") for line in lines]
        return [Field(box, (1 - height) ** 2, style="accent", name="contours"), *rings]

    def _bowl(self, across: Floats, up: Floats) -> Floats:
        """A quadratic is known everywhere from its slope and curvature at one place."""
        here = self.fit.loss.at(self.fit.best)
        u, v, g, H = across - here.beta[0], up[:, None] - here.beta[1], here.gradient, here.hessian
        return g[0] * u + g[1] * v + H[0, 0] * u**2 / 2 + H[0, 1] * u * v + H[1, 1] * v**2 / 2

    def _values(self, across: Floats, up: Floats) -> Floats:
        """The scores are linear in the two parameters, so X is needed only three times."""
        objective, best, rest = self.fit.loss, self.fit.best, self.beta((0, 0))
        betas = [rest, *(e.reshape(best.shape) for e in np.eye(2, best.size))]
        u, v = (grid.reshape(-1, 1) for grid in np.meshgrid(across, up))
        places = np.hstack([np.ones_like(u), u, v])  # how much of each of the three βs
        scores = np.stack([objective.scores(beta) for beta in betas], axis=-2)
        totals, at_once = [], max(1, _SCORES_AT_ONCE // len(objective.y))
        for start in range(0, len(places), at_once):
            checkpoint()
            some = places[start : start + at_once]
            z = (some @ scores).reshape(*best.shape[:-1], -1)  # as if the rows were repeated
            loss = objective.row_loss(z, np.tile(objective.y, len(some)))[0].reshape(len(some), -1)
            totals.append(loss.sum(1) if objective.weights is None else loss @ objective.weights)
        values = np.concatenate(totals)
        if objective.penalty is not None:
            penalised = np.array([(beta[..., :-1] @ objective.penalty.T).ravel() for beta in betas])
            values += np.sum((places @ penalised) ** 2, axis=1) / 2
        return values.reshape(len(up), len(across))
