"""The two losses, the KKT conditions, and the tube for a model with many inputs."""

import numpy as np

from mlstudio.core.base.arrays import Floats, thinned
from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.core.base.coordinates import band, xy
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Area, Boxes, Mark, Path, Points, Rule
from mlstudio.core.models.svr.algorithm import SvrFit, insensitive_loss
from mlstudio.core.models.svr.overlays import ORANGE, EdgeHandle

FEW_POINTS, MOST_POINTS = 50, 500


def _reach(fit: SvrFit) -> float:
    """How far a residual axis runs to each side."""
    return float(max(1.15 * np.abs(fit.residuals).max(), 2 * fit.epsilon)) or 1.0


def _points(fit: SvrFit, across: Floats, up: Floats) -> Points:
    rows = thinned(len(across), MOST_POINTS)
    size = 1.0 if len(rows) <= FEW_POINTS else 0.6
    return Points(xy(across[rows], up[rows]), ids=fit.problem.ids[rows], size=size)


def losses(fit: SvrFit) -> tuple[Chart, Chart]:
    """Two charts, since a square is in other units than the residual itself."""
    reach, epsilon, z = _reach(fit), fit.epsilon, fit.residuals
    corners, along = np.array([-reach, -epsilon, epsilon, reach]), np.linspace(-reach, reach, 81)
    insensitive: list[Mark] = [
        Boxes(xy(-epsilon, -reach), xy(epsilon, reach), 0.16, style="accent", name="tube"),
        Path(xy(corners, insensitive_loss(corners, epsilon)), style="accent", name="loss"),
        _points(fit, z, insensitive_loss(z, epsilon)),
        EdgeHandle("model.epsilon", epsilon, name="tube"),
    ]
    squared = [Path(xy(along, along**2), color=ORANGE), _points(fit, z, z**2)]

    def chart(marks: list[Mark], top: float, title: str, key: str) -> Chart:
        x, y = Axis(_("Residual, y − f(x)"), (-reach, reach)), Axis("", (-0.08 * top, top))
        return Chart(marks, x, y, title, aspect=0.5, key=key)

    return (
        chart(insensitive, reach, _("ε-insensitive loss"), "insensitive"),
        chart(squared, reach**2, _("Squared loss"), "squared"),
    )


def kkt(fit: SvrFit) -> Chart:
    """Every row's α̂ − α against its residual. The KKT conditions confine them to one staircase."""
    terms = fit.row_terms / fit.problem.row_weights  # so that every row has the same bound
    reach, epsilon, largest = _reach(fit), fit.epsilon, np.abs(terms).max()
    limited = largest >= fit.C / 5  # or else C is too far above every α to be shown
    top = fit.C if limited else (1.3 * largest or 1)
    risers = xy([-epsilon, -epsilon, np.nan, epsilon, epsilon], [-top, 0, np.nan, 0, top])
    marks: list[Mark] = [
        Path(xy([-epsilon, epsilon], 0), style="series", label=_("Inside the tube"), name="tube"),
        Path(risers, style="accent", label=_("On the edge")),
    ]
    if limited:
        treads = xy([-reach, -epsilon, np.nan, epsilon, reach], [-top, -top, np.nan, top, top])
        marks.append(Path(treads, style="own", label=_("Outside the tube"), name="C"))
    marks.append(_points(fit, fit.residuals, terms))
    x, y = Axis(_("Residual, y − f(x)"), (-reach, reach)), Axis("α̂ − α", (-1.2 * top, 1.2 * top))
    return Chart(marks, x, y, _("The KKT conditions"), aspect=0.8, key="kkt")


def straightened(fit: SvrFit) -> Chart:
    """The canvas shows one slice of the tube. Here every point has its true place in it."""
    ends = np.array([fit.fitted.min(), fit.fitted.max()]) + fit.epsilon * np.array([-1, 1])
    marks: list[Mark] = [
        Area(band(ends, -fit.epsilon, fit.epsilon), outline=False, style="accent", name="tube"),
        *(Rule(y=side * fit.epsilon, style="margin", name="tube") for side in (-1, 1)),
        Rule(y=0, style="boundary"),
        _points(fit, fit.fitted, fit.residuals),
        EdgeHandle("model.epsilon", float(ends.mean()), fit.epsilon, name="tube"),
    ]
    x, y = (
        Axis(_("Prediction, f(x)"), (ends[0], ends[1])),
        Axis(_("Residual, y − f(x)"), (-_reach(fit), _reach(fit))),
    )
    return Chart(marks, x, y, _("The tube, laid flat"), aspect=0.7, key="tube")
