"""Where a model's rows, centres and spreads lie on the canvas."""

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.marks import Mark, Path, Points, Rings
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.plane import Plane

_TURN = np.linspace(0, 2 * np.pi, 73)
CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


def drawable(plane: Plane) -> bool:
    """Whether `plane.draw` puts any input just where a row with that input would be plotted."""
    layout = plane.layout
    two_inputs = bool(layout.columns) and bool(layout.directions.any(axis=1).all())
    return plane.geometric or (plane.affine and two_inputs)


def place_of(x: Floats, plane: Plane) -> Floats | None:
    """The place of the input `x` under the cursor, if it can be told from `x`."""
    layout, width = plane.layout, len(plane.features.shift)
    coded = width != len(layout.base) or layout.x.names or layout.y.names
    if coded or len(x) < width or not layout.directions.any(axis=1).all():
        return None
    return plane.draw(x[None, :width])[0]  # the first powers come first


def places_of(problem: Problem, plane: Plane, rows: Ints | slice = slice(None)) -> Floats:
    """The places of the problem's `rows`, on any plane. One that has no place is NaN."""
    if drawable(plane):
        return plane.draw(problem.X[rows])
    ids = problem.ids[rows]
    places = np.full((len(ids), 2), np.nan)
    places[ids >= 0] = plane.locate(ids[ids >= 0])
    return places


def moments(places: Floats, shares: Floats) -> tuple[Floats, Floats] | None:
    """The mean and covariance of `places` (m, 2), each counting by its share, if any does."""
    if np.isnan(places.sum()):
        known = ~np.isnan(places).any(axis=1)
        places, shares = places[known], shares[known]
    total = shares.sum()
    if not total > 0:
        return None
    mean = shares @ places / total
    offsets = places.T - mean[:, None]
    return mean, offsets * shares @ offsets.T / total


def ellipse_marks(mean: Floats, covariance: Floats, color: int) -> list[Mark]:
    """The mean, and the curve two standard deviations from it, which holds 86% of a Gaussian."""
    variances, axes = np.linalg.eigh(covariance)
    outline = Path(mean + 2 * CIRCLE * np.sqrt(variances.clip(0)) @ axes.T, color=color)
    return [outline, *centre_marks(mean[None], np.array([color]))]


def centre_marks(places: Floats, colors: Ints) -> list[Mark]:
    """Large ringed symbols, so that no centre is taken for a point of the data."""
    return [Points(places, colors, size=1.5), Rings(places, style="boundary")]


def gaussian_marks(mean: Floats, covariance: Floats, color: int, plane: Plane) -> list[Mark]:
    """A Gaussian over the inputs, as it is seen on a `drawable` plane."""
    onto = plane.features.scale[:, None] * np.linalg.pinv(plane.layout.directions)
    return ellipse_marks(plane.draw(mean[None])[0], onto.T @ covariance @ onto, color)


def cloud_marks(places: Floats, shares: Floats, color: int, plane: Plane) -> list[Mark]:
    """The mean and the ellipse of `places`, each counting by its share. Words have neither."""
    cloud = None if plane.layout.x.names or plane.layout.y.names else moments(places, shares)
    return ellipse_marks(*cloud, color) if cloud else []
