"""The same model on fresh samples from the true distribution. The spread is its variance."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mlstudio.core.base.cancel import Pace
from mlstudio.core.base.marks import Mark, Path
from mlstudio.core.base.notes import Refusal
from mlstudio.core.data.generators import truth_of
from mlstudio.core.data.paired import paired_draw
from mlstudio.core.learning import shading
from mlstudio.core.learning.pipeline import train
from mlstudio.core.learning.plane import Plane
from mlstudio.core.scene import Scene, analysis

FITS = 30


def marks(scene: Scene, plane: Plane) -> Iterator[list[Mark]]:
    """The cloud so far, again as it grows. Data with no known distribution has none."""
    origin = scene.data.origin
    if origin is None or not scene.task.supervised:
        yield []
        return
    own, truth, pace = analysis.training_sample(scene), truth_of(origin), Pace()
    names = [column.name for column in scene.data.columns]
    used = [names.index(name) for name in scene.data.features]
    cloud: list[Mark] = []
    for run in range(FITS):
        X, y = paired_draw(truth, len(own), origin.settings["seed"], run)
        try:
            trained = train(replace(own, X=X[:, used], y=y, ids=np.arange(len(y))), scene.spec)
        except Refusal:
            continue  # such as a hard margin, on a sample that happens to overlap
        with np.errstate(all="ignore"):
            cloud += shading.boundary(trained, replace(plane, features=trained.features), "faint")
        if pace.due():
            yield list(cloud)
    if scene.task.predicts_numbers and cloud:
        with np.errstate(all="ignore"):
            mean = np.mean([curve.points for curve in cloud if isinstance(curve, Path)], axis=0)
        cloud.append(Path(mean, style="accent"))
    yield cloud
