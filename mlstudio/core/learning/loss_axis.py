"""The axis on which a chart shows errors."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Axis
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import _
from mlstudio.core.data.sample import Sample
from mlstudio.core.learning.wording import wording


def loss_axis(sample: Sample, curves: Iterable[Floats]) -> Axis:
    """From 0 to just above the curves. Squared errors can explode, and may then leave the top."""
    known = [curve[np.isfinite(curve)] for curve in curves if np.isfinite(curve).any()]
    top = max((curve.max() for curve in known), default=0.0)
    loss = wording(sample.task)
    if loss.share:
        top = min(1.0, np.floor(11 * top + 1) / 10)
    else:
        with np.errstate(all="ignore"):
            telling = max([1.2 * sample.y.var(), *(2 * curve.min() for curve in known)])
        top = 1.08 * min(top, telling) or 1.0
    return Axis(_(loss.name), (0.0, float(top)), share=loss.share)


def loss_points(x: ArrayLike, losses: Floats, axis: Axis) -> Floats:
    """Kept within reach of the chart, so that a painter never meets a huge number."""
    assert axis.range
    return xy(x, np.minimum(losses, 100 * axis.range[1]))
