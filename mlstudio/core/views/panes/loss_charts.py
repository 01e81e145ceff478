"""What the charts of errors share: their colours and the remarks under them."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Axis, Block, Text
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Path, Rule
from mlstudio.core.base.notes import Note, Refusal
from mlstudio.core.data.generators import truth_of
from mlstudio.core.learning.loss_axis import loss_points
from mlstudio.core.learning.wording import wording
from mlstudio.core.scene import Scene
from mlstudio.core.scene.remedies import remarks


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
