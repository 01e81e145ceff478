"""The one mapping between the canvas and a model's inputs."""

from dataclasses import dataclass

import numpy as np

from mlstudio.core.base.arrays import Box, Floats, Ints
from mlstudio.core.base.marks import Mark, Path, Style
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.case import Case
from mlstudio.core.learning.features import Features
from mlstudio.core.learning.fit import Fit
from mlstudio.core.learning.layout import Layout
from mlstudio.core.numerics.lattice import Lattice

_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class Plane:
    layout: Layout
    features: Features
    view: Settings
    box: Box  # what is to be drawn
    shape: tuple[int, int] = (96, 72)  # how many samples across and up a field gets
    case: Case | None = None  # for a model that explains one

    @property
    def affine(self) -> bool:
        """Whether straight lines on the canvas are straight lines among the inputs."""
        layout = self.layout
        return self.features.linear and not (layout.x.names or layout.y.names or layout.following)

    @property
    def geometric(self) -> bool:
        """Whether the inputs are just the two axes, so that `draw` can carry shapes over."""
        directions = self.layout.directions
        return self.affine and directions.shape == (2, 2) and np.linalg.det(directions) != 0

    def direction_of(self, w: Floats) -> Floats:
        """On a `geometric` plane, the direction on the canvas in which wᵀx grows fastest."""
        return self.layout.directions @ (w / self.features.scale)

    def inputs(self, points: Floats) -> Floats:
        """The model's inputs (n, d) at places (n, 2) on the canvas."""
        return self.features(self.layout.attributes(points))

    def draw(self, inputs: Floats) -> Floats:
        """The places of inputs (n, d) on the canvas. It needs an `affine` plane."""
        attributes = np.asarray(inputs) * self.features.scale + self.features.shift
        layout = self.layout
        back = layout.directions.T if layout.columns else np.linalg.pinv(layout.directions)
        return (attributes - layout.base) @ back

    def locate(self, ids: Ints) -> Floats:
        """The places of rows of the table. It works on every plane."""
        return self.layout.locate(ids)

    def grid(self, shape: tuple[int, int] | None = None) -> tuple[Floats, Floats]:
        return grid_over(self.box, shape or self.shape)

    def scores(self, fit: Fit, shape: tuple[int, int] | None = None) -> Floats:
        """The fit's scores on the grid: (up, across), or (up, across, K)."""
        xs, ys = self.grid(shape)
        first, second = (np.flatnonzero(direction) for direction in self.layout.directions)
        if self.affine and self.layout.columns and len(first) == len(second) == 1:
            i, j, shift, scale = first[0], second[0], self.features.shift, self.features.scale
            base = (self.layout.base - shift) / scale
            across, up = (xs - shift[i]) / scale[i], (ys - shift[j]) / scale[j]
            pieces = [fit.lattice_scores(Lattice(base, i, across, j, p)) for p in self._strips(up)]
        else:
            pieces = [
                fit.scores(self.inputs(Lattice(np.zeros(2), 0, xs, 1, strip).points()))
                for strip in self._strips(ys)
            ]
        scores = pieces[0] if len(pieces) == 1 else np.concatenate(pieces)
        return scores.reshape(len(ys), len(xs), *scores.shape[1:])

    def contour(self, fit: Fit, level: float, style: Style, color: int | None = None) -> Mark:
        """Where the score of a two-class fit equals `level`."""
        # A straight contour is fixed exactly by the scores at the four corners.
        scores = self.scores(fit, (2, 2) if fit.straight and self.affine else None)
        return Path(self.outline(scores, level), style=style, color=color)

    def outline(self, values: Floats, level: float = 0.0) -> Floats:
        return self.squared(outline(self.box, values, level), (values.shape[1], values.shape[0]))

    def squared(self, points: Floats, shape: tuple[int, int]) -> Floats:
        """A line traced on a grid of this `shape`, made to jump just halfway between two words.

        Tracing interpolates between samples, so it would slant where the scores jump.
        """
        points = points.copy()
        for k, axis in enumerate((self.layout.x, self.layout.y)):
            if axis.names and shape[k] > 1:
                step = (self.box[2 * k + 1] - self.box[2 * k]) / (shape[k] - 1)
                edges = np.floor(points[:, k]) + 0.5
                near = np.abs(points[:, k] - edges) < step
                points[near, k] = edges[near]
        return points

    def _strips(self, ys: Floats) -> list[Floats]:
        cells = self.shape[0] * len(ys) * len(self.features.powers)
        return np.array_split(ys, min(len(ys), 1 + cells // _CELLS_AT_ONCE))


def grid_over(box: Box, shape: tuple[int, int]) -> tuple[Floats, Floats]:
    return np.linspace(box[0], box[1], shape[0]), np.linspace(box[2], box[3], shape[1])


def outline(box: Box, values: Floats, level: float = 0.0) -> Floats:
    """The points of a `Path` along which `values`, sampled over `box`, equal `level`."""
    if values.shape == (2, 2):
        return _crossings(box, (values - level).ravel().tolist())
    return contour_points(*grid_over(box, (values.shape[1], values.shape[0])), values, level)


def contour_points(xs: Floats, ys: Floats, values: Floats, level: float) -> Floats:
    """The contour of `values` (len(ys), len(xs)) at `level`, with NaN between its pieces."""
    from contourpy import contour_generator

    lines = contour_generator(xs, ys, values, line_type="ChunkCombinedNan").lines(level)
    points = lines[0][0]
    return np.empty((0, 2)) if points is None else np.asarray(points)


def _crossings(box: Box, corners: list[float]) -> Floats:
    """Where a straight contour meets the box's edges. Far quicker than the general way."""
    places = [(x, y) for y in box[2:] for x in box[:2]]
    found = []
    for i, j in ((0, 1), (1, 3), (3, 2), (2, 0)):
        if (corners[i] > 0) != (corners[j] > 0):
            t = corners[i] / (corners[i] - corners[j])
            found.append([a + t * (b - a) for a, b in zip(places[i], places[j], strict=True)])
    return np.reshape(found, (-1, 2))
