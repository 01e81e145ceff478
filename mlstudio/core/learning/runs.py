"""A player's run, thinned out for a chart."""

from collections.abc import Sequence
from typing import TypeVar

from mlstudio.core.learning.display import Step

MOST_PLOTTED = 150
StepType = TypeVar("StepType", bound=Step)


def plotted(run: Sequence[Step], kind: type[StepType]) -> list[StepType]:
    """As many evenly spaced steps as a chart has room for, and the last."""
    *earlier, last = (step for step in run if isinstance(step, kind))
    stride = 1 + len(run) // MOST_PLOTTED
    return [*earlier[::stride], last]
