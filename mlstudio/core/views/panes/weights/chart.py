"""The weights on one scale, so that features in different units can be compared."""

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Boxes, Mark, Points, Rule, Segments
from mlstudio.core.learning.inference import Inference
from mlstudio.core.learning.pipeline import Trained

_MOST = 10  # terms
_LONGEST = 22  # letters of a name


def effects(trained: Trained, weights: Floats, found: Inference | None) -> Chart | None:
    """Each weight times its term's standard deviation. A power's weight means little alone."""
    if len(weights) > 1 or weights.shape[1] < 3 or trained.features.degree != 1:
        return None
    spreads = trained.problem.X.std(axis=0) * trained.features.scale
    sizes = weights[0, 1:] * spreads
    if not np.isfinite(sizes).all():
        return None
    order = np.argsort(-np.abs(sizes), kind="stable")[:_MOST][::-1]
    places = np.arange(len(order))
    marks: list[Mark] = [Rule(x=0, style="guide")]
    if found:
        low, high = ((found.columns[end][0, 1:] * spreads)[order] for end in ("low", "high"))
        marks.append(Segments(xy(low, places), xy(high, places), color=0, name="intervals"))
        marks.append(Points(xy(sizes[order], places), color=0, name="weights"))
    else:
        marks.append(Boxes(xy(0, places - 0.3), xy(sizes[order], places + 0.3), color=0))
    names = [trained.problem.names[j] for j in order]
    short = tuple(name if len(name) <= _LONGEST else name[: _LONGEST - 1] + "…" for name in names)
    title = _("The weights on one scale")
    if len(sizes) > _MOST:
        title = _("The {count} largest weights on one scale", count=_MOST)
    x = Axis(_("Weight × the term’s standard deviation"))
    return Chart(marks, x, Axis(names=short), title, aspect=0.3 + 0.04 * len(order), key="effects")
