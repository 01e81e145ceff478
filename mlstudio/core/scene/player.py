"""A solver's run, kept so that it can be played and scrubbed."""

from collections.abc import Iterable

import numpy as np

from mlstudio.core.base.caches import table_cache
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.display import Step
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.wrappers import show_imbalance
from mlstudio.core.scene import Scene, analysis

MAX_STEPS = 1_000
MAX_NUMBERS = 4_000_000


def record(steps: Iterable[Step]) -> list[Step]:
    """The steps of a run, in bounded memory.

    The opening moves and the last one are always kept. Between them, whenever room runs out,
    every other step is dropped.
    """
    kept: list[Step] = []
    stride, step = 1, None
    for number, step in enumerate(steps):
        checkpoint()
        step.number = number
        room = min(MAX_STEPS, max(12, MAX_NUMBERS // step.size))
        if number % stride == 0:
            kept.append(step)
        if len(kept) >= room:
            stride *= 2
            kept = [s for s in kept if s.number < room // 3 or s.number % stride == 0]
    return kept if step is None or kept[-1] is step else [*kept, step]


def run_of(scene: Scene) -> list[Step]:
    return _run(analysis.trained(scene), scene.model_view)


def shown_step(scene: Scene) -> Step | None:
    """The step that the scene looks at; None if it looks at the answer."""
    if scene.view["step"] < 0 or not (run := run_of(scene)):
        return None
    return run[min(scene.view["step"], len(run) - 1)]


def shown_model(scene: Scene) -> Trained:
    """The trained model, or how it stood at the step that the scene looks at."""
    trained, step = analysis.trained(scene), shown_step(scene)
    return trained if step is None else step.shown(trained)


@table_cache(maxsize=2)
def _run(trained: Trained, view: Settings) -> list[Step]:
    with np.errstate(all="ignore"):  # a run that diverges says so itself
        return record(show_imbalance.displays(trained, view)[0].steps())
