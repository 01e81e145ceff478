"""A regression's 95% bands: for the true curve, and for the y of a new row."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Area, Mark, Path
from mlstudio.core.base.notes import Refusal
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.plane import Plane
from mlstudio.core.learning.uncertainty import uncertainty_of

_POINTS = 400


def marks_and_captions(trained: Trained, plane: Plane) -> tuple[list[Mark], list[str]]:
    """The marks of those that are switched on, and captions that name them or say why not."""
    try:
        found = uncertainty_of(trained)
    except Refusal as refusal:
        return [], [_("No band can be drawn. {reason}", reason=refusal.note.text)]
    xs = np.linspace(*plane.box[:2], _POINTS)
    X, marks, captions = plane.inputs(xy(xs, 0)), list[Mark](), []

    def edges(new_row: bool) -> Iterator[Floats]:
        for ys in found.band(X, new_row):
            yield plane.squared(xy(xs, ys), (_POINTS, 1))

    if plane.view["confidence_band"]:
        low, high = edges(new_row=False)
        # What lies far out of sight, or overflows, must not break the outline.
        outline, (bottom, top) = np.vstack([low, high[::-1]]), plane.box[2:]
        outline[:, 1] = outline[:, 1].clip(2 * bottom - top, 2 * top - bottom)
        label = _("95% confidence band")
        marks.append(Area(outline, False, style="accent", label=label, name="confidence_band"))
        captions.append(_("Shaded: the 95% confidence band, for the true curve"))
    if plane.view["prediction_band"] and found.noise.additive:
        low, high = edges(new_row=True)
        lines, label = np.vstack([low, [np.nan, np.nan], high]), _("95% prediction band")
        marks.append(Path(lines, style="dashed", label=label, name="prediction_band"))
        captions.append(_("Dashed: the 95% prediction band, for a new point"))
    elif plane.view["prediction_band"]:
        captions.append(_("This family and link have a confidence band, but no prediction band."))
    return marks, captions
