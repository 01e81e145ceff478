"""What the charts of errors share: their axis, their colours and the remarks under them."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Axis, Block, Text
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Path, Rule
from mlstudio.core.base.notes import Note, Refusal
from mlstudio.core.data.generators import truth_of
from mlstudio.core.data.sample import Sample
from mlstudio.core.learning.wording import wording
from mlstudio.core.scene import Scene
from mlstudio.core.scene.remedies import remarks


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


def cross_validated(scene: Scene) -> bool:
    return scene.testing["method"] not in ("holdout", "bootstrap")


def loss_paths(scene: Scene, x: ArrayLike, axis: Axis, curves: Iterable[Floats]) -> list[Path]:
    """The three errors, in the same colours on every chart. One that is all gaps is left out."""
    training, held_out, true = curves
    tested = _("cross-validation") if cross_validated(scene) else _("test")
    paths = [
        Path(loss_points(x, training, axis), label=_("training"), name="training-error"),
        Path(loss_points(x, held_out, axis), color=1, label=tested),
        Path(loss_points(x, true, axis), style="accent", label=_("true error"), name="true-error"),
    ]
    return [path for path in paths if not np.isnan(path.points[:, 1]).all()]


def lowest_possible(scene: Scene) -> list[Rule]:
    """The true error of the best possible model, where the distribution is known."""
    if scene.data.origin is None:
        return []
    lowest, name = truth_of(scene.data.origin).lowest_error(), _(wording(scene.task).lowest)
    return [Rule(y=lowest, style="truth", label=name, name="lowest")]


def closing_remarks(
    scene: Scene, losses: Floats, gap: Note | None = None, notes: Iterable[Note] = ()
) -> list[Block]:
    """`gap` is why some `losses` are missing. If all are, it is raised as a `Refusal`."""
    if gap and np.isnan(losses).all():
        raise Refusal(gap)
    if gap:
        text = N_("Where the curve is broken, no fit exists. {reason}")
        notes = (Note(gap.code, text, reason=Refusal(gap)).with_remedy(*gap.remedies), *notes)
    moved = scene.view["threshold"] and scene.task.predicts_classes
    usual = Text(
        _("These errors are for the usual threshold of 0, not the one you have set."), "muted"
    )
    return [usual, *remarks(scene, notes)] if moved else remarks(scene, notes)
