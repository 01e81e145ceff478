"""The student's own line against the SVM's."""

from typing import TYPE_CHECKING

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Block, Heading, Text, Tile, Tiles
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Area, Mark
from mlstudio.core.learning.places import drawable

if TYPE_CHECKING:
    from mlstudio.core.learning.plane import Plane
    from mlstudio.core.models.svm.show import SvmFit


def attempt(fit: "SvmFit", ends: Floats, plane: "Plane") -> tuple[list[Block], list[Mark]]:
    """A line fixes w only up to its length and sign, so the line gets the best of those."""
    along = ends[1] - ends[0]
    if not along.any():
        return [Text(_("This line cannot be scored here. Move one of its ends."), "note")], []
    along = along / np.hypot(*along)
    if not drawable(plane):
        why = _("A line of your own needs two numeric attributes on the axes, and degree 1.")
        return [Text(why, "note")], []
    # A step of `across` on the canvas moves the inputs one unit away from the line.
    normal = np.array([along[1], -along[0]])
    w = plane.features.scale * (np.linalg.pinv(plane.layout.directions) @ normal)
    across = normal * np.linalg.norm(w)
    distances = fit.y * ((plane.draw(fit.problem.X) - ends[0]) @ normal) / np.linalg.norm(w)
    objective, norm = _hard(distances) if fit.hard else _soft(distances, fit.bounds)
    blocks: list[Block] = [Heading(_("Your line")), *_tiles(fit, objective, norm)]
    blocks.append(Text(_remark(fit, objective), "muted"))
    if not plane.geometric:
        blocks.append(Text(_("The SVM uses every input, and your line only two."), "muted"))
    if not norm:
        return blocks, []
    box = np.reshape(plane.box, (2, 2)).T
    reach = 2 * np.abs(box - ends[0]).sum() * along
    corners = np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)]) @ np.array([reach, across / norm])
    return blocks, [Area(ends[0] + corners, style="own", outline=False)]


def _hard(distances: Floats) -> tuple[float | None, float]:
    """½‖w‖² and ‖w‖ when the margin reaches the nearest point; None if a point is misplaced."""
    nearest = float(max(distances.min(), -distances.max()))
    return (0.5 / nearest**2, 1 / nearest) if nearest > 1e-100 else (None, 0.0)


def _soft(distances: Floats, C: Floats) -> tuple[float, float]:
    """The least ½t² + Σ Cᵢ max(0, 1 − t·distanceᵢ), and the t = ‖w‖ that gives it."""
    z = distances if C @ distances >= 0 else -distances
    # As t grows, the farthest points leave the margin first, and each then stops pulling on t.
    order = np.argsort(-z)[: np.count_nonzero(z > 0)]
    pulls = C @ z - np.append(0, np.cumsum((C * z)[order]))
    t = max(0.0, float(np.minimum(pulls, np.append(1 / z[order], np.inf)).max()))
    return t**2 / 2 + float(C @ np.maximum(0, 1 - t * z)), t


def _tiles(fit: "SvmFit", objective: float | None, norm: float) -> list[Block]:
    lower, wide = _("Lower is better."), _("The width of the margin, 2/‖w‖.")
    objectives = (
        Tile("own_objective", _("Your objective"), objective, help=lower),
        Tile("best_objective", _("Best objective"), fit.objective, help=lower),
    )
    widths = (
        Tile("own_margin", _("Your margin"), 2 / norm if norm else None, help=wide),
        Tile("best_margin", _("The SVM’s margin"), fit.width, help=wide),
    )
    return [Tiles(widths), Tiles(objectives)] if fit.hard else [Tiles(objectives), Tiles(widths)]


def _remark(fit: "SvmFit", objective: float | None) -> str:
    if objective is None:
        return _("Your line does not separate the classes, so it has no margin.")
    if fit.hard:
        return _("Your margin reaches as far as the point nearest to your line.")
    return _("Your line is given the margin that makes its objective lowest.")
