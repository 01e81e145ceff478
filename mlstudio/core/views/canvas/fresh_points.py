"""Fresh test points from the true distribution, and how the drawn model does on them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlstudio.core.base.arrays import Floats, Targets
from mlstudio.core.base.blocks import Axis, Chart, Tiles
from mlstudio.core.base.charts import LARGEST
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import _, ngettext
from mlstudio.core.base.marks import Mark, Path, Points, Rings, Rule, Segments
from mlstudio.core.data.generators import truth_of
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.wording import wording
from mlstudio.core.scene import Scene
from mlstudio.core.scene.layout import layout_of
from mlstudio.core.scene.view import FRESH_COUNT


@dataclass(frozen=True, eq=False)
class FreshPoints:
    X: Floats
    y: Targets
    predicted: Targets
    losses: Floats  # each one's squared residual, or else 1 if it is misclassified


def wanted(scene: Scene) -> bool:
    return scene.view["fresh"] and scene.data.origin is not None and scene.task.supervised


def tested(scene: Scene, trained: Trained) -> FreshPoints:
    """A larger count only adds points, so they seem to arrive one by one."""
    origin = scene.data.origin
    assert origin
    rng = np.random.default_rng([origin.settings["seed"], 0, 1])  # not the table's own stream
    X, y = truth_of(origin).draw(scene.view["fresh_count"], rng)
    predicted = trained.predict(X, scene.view["threshold"])
    losses = (predicted - y) ** 2 if scene.task.predicts_numbers else predicted != y
    return FreshPoints(X, y, predicted, losses.astype(float))


def marks(scene: Scene, fresh: FreshPoints) -> Iterator[Mark]:
    if not layout_of(scene).usual:
        return
    if scene.task.predicts_numbers:
        places, classes = xy(fresh.X[:, 0], fresh.y), np.zeros(len(fresh.y), dtype=int)
        if scene.view["workings"]:
            on_curve = xy(fresh.X[:, 0], fresh.predicted)
            yield Segments(places, on_curve, style="residual", name="fresh-errors")
    else:
        places = fresh.X
        classes = fresh.y.astype(int) if scene.view["labels"] else np.full(len(places), -1)
        if scene.view["errors"] and scene.view["labels"]:
            yield Rings(places[fresh.losses > 0], style="wrong", name="fresh-errors")
    yield Points(places, classes, hollow=np.ones(len(places), bool), size=0.85, name="fresh")


def caption(fresh: FreshPoints) -> str:
    return ngettext(
        "Hollow: {count:,} fresh point that the model has never seen",
        "Hollow: {count:,} fresh points that the model has never seen",
        len(fresh.y),
    )


def tiles(scene: Scene, fresh: FreshPoints) -> Tiles:
    loss = wording(scene.task)
    about = _("The more fresh points there are, the closer this comes to the true error.")
    return Tiles((loss.tile("fresh_error", _(loss.fresh), float(fresh.losses.mean()), about),))


def settling(scene: Scene, fresh: FreshPoints, true: float) -> Iterator[Chart]:
    """The test error of the first 1, 2, 3, … fresh points, which tends to the true error."""
    counts, loss = np.arange(1, len(fresh.y) + 1), wording(scene.task)
    so_far = xy(counts, fresh.losses.cumsum() / counts)
    top = 1.1 * max(so_far[:, 1].max(), 2 * true)
    if not 0 < top < LARGEST:
        return
    marks = [
        Rule(y=true, style="accent", label=_("true error"), name="true-error"),
        Path(so_far, color=1, label=_("test")),
        Points(so_far[-1:], style="boundary"),
    ]
    across = Axis(_(FRESH_COUNT.label), (1, FRESH_COUNT.high), log=True)
    up = Axis(_(loss.name), (0, top), share=loss.share)
    yield Chart(marks, across, up, _("The test error as fresh points arrive"), key="fresh")
