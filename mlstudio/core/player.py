"""A solver's run, kept so that it can be played and scrubbed."""

from collections.abc import Iterable

import numpy as np

from mlstudio.core import analysis
from mlstudio.core.caches import table_cache
from mlstudio.core.cancel import checkpoint
from mlstudio.core.models.base import Fit, Step
from mlstudio.core.scene import Scene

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
    return _run(analysis.trained(scene).fit, scene.view["start"], scene.view["race"])


def shown_step(scene: Scene) -> Step | None:
    """The step that the scene looks at; None if it looks at the answer."""
    if scene.view["step"] < 0 or not (run := run_of(scene)):
        return None
    return run[min(scene.view["step"], len(run) - 1)]


@table_cache(maxsize=2)
def _run(fit: Fit, start: tuple[float, ...], race: bool) -> list[Step]:
    with np.errstate(all="ignore"):  # a run that diverges says so itself
        return record(fit.steps(start, race))
