"""The weights on one scale, so that features in different units can be compared."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Boxes, Mark, Points, Rule, Segments
from mlstudio.core.base.phrases import clipped
from mlstudio.core.learning.inference import Inference
from mlstudio.core.learning.pipeline import Trained

_MOST = 10  # terms
_LONGEST = 22  # letters of a name


def effects(trained: Trained, weights: Floats, found: Inference | None) -> Iterator[Chart]:
    """Each weight times its term's standard deviation. A power's weight means little alone."""
    if len(weights) > 1 or weights.shape[1] < 3 or trained.features.degree != 1:
        return
    spreads = trained.problem.X.std(axis=0) * trained.features.scale
    sizes = weights[0, 1:] * spreads
    if not np.isfinite(sizes).all():
        return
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
    short = tuple(clipped(name, _LONGEST) for name in names)
    title = _("The weights on one scale")
    if len(sizes) > _MOST:
        title = _("The {count} largest weights on one scale", count=_MOST)
    x = Axis(_("Weight × standard deviation"))
    y, aspect = Axis(names=short, ruled=False), 0.1 + 0.045 * len(order)
    yield Chart(marks, x, y, title, aspect=aspect, key="effects")
