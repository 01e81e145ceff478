"""The student's own line, beside the optimum."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Axis, Block, Chart, Formula, Heading, Text, Tile, Tiles
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Handle, Mark, Path, Rings, Segments, Squares
from mlstudio.core.base.numerals import tex
from mlstudio.core.numerics import families

if TYPE_CHECKING:
    from mlstudio.core.learning.linear.descent import DescentFit
    from mlstudio.core.learning.plane import Plane
    from mlstudio.core.models.least_squares.show import LeastSquaresFit

Attempt = tuple[list[Block], list[Mark]]


@dataclass(frozen=True, eq=False, kw_only=True)
class _LineHandle(Handle):
    """The line y = wx + b as the point (w, b). Its two ends keep their places across."""

    across: tuple[float, float]

    def moved(self, x: float, y: float) -> dict[str, Any]:
        left, right = self.across
        return {self.path: (left, x * left + y, right, x * right + y)}


def for_regression(fit: "LeastSquaresFit", ends: Floats, plane: "Plane") -> Attempt:
    (x0, y0), (x1, y1) = ends.tolist()
    if x0 == x1:
        return _no_value(fit, _("An upright line predicts no y. Tilt it.")), []
    places = _places(fit, plane)
    x, y, w = places[:, 0], fit.problem.y, (y1 - y0) / (x1 - x0)
    b, fitted = y0 - w * x0, y0 + w * (x - x0)
    # The penalties see standardised weights.
    unit = 1.0 if plane.features.standardized == "nothing" else x.std()
    value = float(np.sum((y - fitted) ** 2) + fit.l2 * (w * unit) ** 2 + fit.l1 * abs(w * unit))
    blocks = [*_score(fit, value), Formula((f"w = {tex(w)},", rf"\quad b = {tex(b)}"))]
    if x.min() < x.max() and not fit.l1:
        handle = _LineHandle("view.own", w, b, across=(x0, x1), style="own")
        blocks.append(_bowl(x, y, fit.l2 * unit**2, handle))
    kind = Squares if plane.view["squares"] else Segments
    return blocks, [kind(places, np.column_stack([x, fitted]), style="own")]


def _bowl(x: Floats, y: Floats, l2: float, handle: _LineHandle) -> Chart:
    """E(w, b) = its minimum + (Σ(xᵢ − x̄)² + l2)(w − w*)² + m(wx̄ + b − ȳ)²: ellipses."""
    m, mean, level = len(x), x.mean(), y.mean()
    spread = np.sum((x - mean) ** 2) + l2
    best, size = (x - mean) @ (y - level) / spread, y.std() or 1.0
    angle = np.linspace(0, 2 * np.pi, 97)
    dw = size * np.sqrt(m / spread) * np.cos(angle)
    ring = np.column_stack([dw, size * np.sin(angle) - mean * dw])
    centre = np.array([best, level - best * mean])

    def contour(radius: float) -> Floats:
        return centre + radius * ring

    w, b = handle.x, handle.y or 0.0
    own = np.hypot((w - best) * np.sqrt(spread / m), w * mean + b - level) / size
    # Doubling keeps the axes still while the handle moves between them.
    stretch = 2 ** np.ceil(
        np.log2(np.max(np.abs((w, b) - centre) / ring.max(axis=0) / 2, initial=1))
    )
    reach = 2 * stretch * ring.max(axis=0)
    marks: list[Mark] = [Path(contour(stretch * r), style="guide") for r in np.arange(1, 7) * 0.4]
    marks += [Path(contour(own), style="own"), Rings(centre[None], style="boundary"), handle]
    across, up = (Axis(n, (c - r, c + r)) for n, c, r in zip("wb", centre, reach, strict=True))
    return Chart(marks, across, up, _("The bowl E(w, b) of all straight lines"), aspect=0.75)


def for_logistic(fit: "DescentFit", ends: Floats, plane: "Plane") -> Attempt:
    """A line fixes where p = ½ but not how fast p changes, so it gets its best steepness."""
    along, problem = ends[1] - ends[0], fit.problem
    if not along.any():
        return _no_value(fit, _("Pull the two handles apart to make a line.")), []
    normal = np.array([along[1], -along[0]]) / np.hypot(*along)
    distance, cost = (_places(fit, plane) - ends[0]) @ normal, 1.0
    if plane.geometric:  # then made-up rows have places too, and the penalty its own units
        distance = (plane.draw(problem.X) - ends[0]) @ normal
        cost = float(
            np.sum((np.diff(plane.draw(np.eye(3, 2, -1)), axis=0).cumsum(0) @ normal) ** 2)
        )
    weights = np.ones(len(distance)) if problem.weights is None else problem.weights
    y, l2, steepness = problem.y.astype(float), fit.settings["l2"] * cost, 0.0
    margins = (2 * y - 1) * distance
    if not l2 and (margins.min() > 0 or margins.max() < 0):
        why = _("Your line separates the classes, so making it ever steeper takes ℓ towards 0.")
        return [*_score(fit, 0.0), Text(why, "muted")], []
    # Newton's method in one variable. The curvature is greatest at 0, so it never overshoots.
    for _step in range(100):
        loss, slope, curvature = families.logistic(steepness * distance, y)
        value = float(weights @ loss + l2 * steepness**2 / 2)
        gradient = (weights * slope) @ distance + l2 * steepness
        step = gradient / ((weights * curvature) @ distance**2 + l2 + 1e-300)
        if step * gradient <= 1e-10 * value:
            break
        steepness -= step
    blocks = [*_score(fit, value), Text(_("Your line is given its best steepness."), "muted")]
    wrong = problem.ids[(steepness * margins < 0) & (problem.ids >= 0)]
    return blocks, [Rings(plane.locate(wrong), style="own")]


def _places(fit: "DescentFit", plane: "Plane") -> Floats:
    """Where the training rows are. One with no place is put in the middle of those that have."""
    ids = fit.problem.ids
    if ids.min() >= 0 and not np.isnan((places := plane.locate(ids)).sum()):
        return places
    places = np.full((len(ids), 2), np.nan)
    places[ids >= 0] = plane.locate(ids[ids >= 0])
    known = ~np.isnan(places)
    return np.where(known, places, np.nansum(places, axis=0) / np.maximum(known.sum(axis=0), 1))


def _score(fit: "DescentFit", value: float | None) -> Iterator[Block]:
    own = Tile("own_objective", _("Your {name}", name=fit.letter), value)
    best = Tile("best_objective", _("Lowest {name}", name=fit.letter), fit.lowest)
    yield from (Heading(_("Your line")), Tiles((own, best)))


def _no_value(fit: "DescentFit", why: str) -> list[Block]:
    return [*_score(fit, None), Text(why, "note")]
