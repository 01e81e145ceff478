"""What the displays of the models of the form wᵀx + b have in common."""

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Formula
from mlstudio.core.base.marks import Mark
from mlstudio.core.base.numerals import tex
from mlstudio.core.learning.equations import MAX_TERMS, digits_needed
from mlstudio.core.learning.fit import Fit
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.plane import Plane

MAX_POINTS = 2_000  # in a chart


def curve(fit: Fit, plane: Plane) -> Floats:
    """The points of a regression's curve across the canvas."""
    points = np.zeros((200, 2))
    points[:, 0] = np.linspace(*plane.box[:2], len(points))
    points[:, 1] = fit.scores(plane.inputs(points))
    return points


def bands(trained: Trained, plane: Plane) -> tuple[list[Mark], list[str]]:
    """A regression's bands and their captions. Their code loads once one is switched on."""
    wanted = plane.view["confidence_band"] or plane.view["prediction_band"]
    if not (wanted and trained.spec.model.inference):
        return [], []
    from mlstudio.core.learning.linear.bands import marks_and_captions

    return marks_and_captions(trained, plane)


def weights_formula(trained: Trained, beta: Floats) -> Formula:
    """The fit's own β, in the table's units."""
    w, b = trained.features.in_table_units(beta[:-1], beta[-1])
    digits = digits_needed(trained, beta[:-1], beta[-1])
    values = [tex(value, digits) + r";\ " for value in w[:MAX_TERMS]]
    if len(w) > MAX_TERMS:
        values.append(r"\ldots;\ ")
    first, *others = *values, tex(b, digits) + ")"
    return Formula((r"\beta = (" + first, *others))
