"""Error against the number of training points."""

from mlstudio.core.base.blocks import Axis, Block, Chart, Text, Tiles
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Mark
from mlstudio.core.base.parameters import Settings
from mlstudio.core.base.progress import Versions, in_progress
from mlstudio.core.evaluation.learning import learning_curve
from mlstudio.core.learning.loss_axis import loss_axis
from mlstudio.core.learning.wording import wording
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.views.panes.loss_charts import closing_remarks, loss_paths, lowest_possible


def blocks(scene: Scene, settings: Settings) -> Versions:
    curve, sample = learning_curve(scene.data, scene.spec, scene.testing), analysis.sample(scene)

    def show() -> list[Block]:
        axis = loss_axis(sample, curve.losses.T)
        marks: list[Mark] = [*loss_paths(scene, curve.sizes, axis, curve.losses.T)]
        marks += lowest_possible(scene)
        ends = float(curve.sizes[0]), float(curve.sizes[-1])
        across = Axis(_("Training points"), ends, log=True)
        return [Chart(marks, across, axis, _("Learning curve"), key="learning")]

    yield from in_progress(curve.run(), len(curve.sizes), show)
    closing = closing_remarks(scene, curve.losses, curve.refusal, curve.notes)
    training, held_out, _true = curve.losses[-1]
    about = _("With the most training points on the chart.")
    loss = wording(scene.task)
    method = "cv" if scene.testing["method"] == "own" else scene.testing["method"]
    tested = _(loss.held_out(method))
    tiles = (
        loss.tile("learning_training", _("Training"), training, about),
        loss.tile("learning_held_out", tested, held_out, about),
        loss.tile("learning_gap", _("Gap"), float(held_out) - float(training), about),
    )
    advice = _(
        "A wide gap means overfitting, and more points will help. If the curves meet at a high "
        "error, the model is underfitting, and only a more flexible one can help."
    )
    yield [*show(), Tiles(tiles), Text(advice, "muted"), *closing]
