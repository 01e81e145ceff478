"""What the charts of errors share: their axis, and the colours of their curves."""

from collections.abc import Iterable, Sequence

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Axis
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Path
from mlstudio.core.data.sample import Sample
from mlstudio.core.scene import Scene


def loss_axis(sample: Sample, curves: Iterable[Floats]) -> Axis:
    """From 0 to just above the curves. Squared errors can explode, and may then leave the top."""
    known = [finite for curve in curves if len(finite := curve[np.isfinite(curve)])]
    top = max((curve.max() for curve in known), default=0.0)
    if sample.task.predicts_classes:
        top = min(1.0, np.floor(11 * top + 1) / 10)
        return Axis(_("Error rate"), (0.0, float(top)), share=True)
    with np.errstate(all="ignore"):
        telling = max([1.2 * sample.y.var(), *(2 * curve.min() for curve in known)])
    return Axis(_("Mean squared error"), (0.0, float(1.08 * min(top, telling)) or 1.0))


def loss_points(x: Sequence[float] | Floats, losses: Floats, axis: Axis) -> Floats:
    """Kept within reach of the chart, so that a painter never meets a huge number."""
    assert axis.range
    return np.column_stack([x, np.minimum(losses, 100 * axis.range[1])])


def cross_validated(scene: Scene) -> bool:
    return scene.testing["method"] not in ("holdout", "bootstrap")


def loss_paths(
    scene: Scene, x: Sequence[float] | Floats, axis: Axis, curves: Iterable[Floats]
) -> list[Path]:
    """The three errors, in the same colours on every chart. One that is all gaps is left out."""
    training, held_out, true = curves
    tested = _("cross-validation") if cross_validated(scene) else _("test")
    paths = [
        Path(loss_points(x, training, axis), label=_("training")),
        Path(loss_points(x, held_out, axis), color=1, label=tested),
        Path(loss_points(x, true, axis), style="accent", label=_("true")),
    ]
    return [path for path in paths if not np.isnan(path.points[:, 1]).all()]
