"""Gradient descent on the mean loss: β ← β − η∇ / m, where η is the rate.

With batches, each step estimates the gradient ∇ from a few rows.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Remedy
from mlstudio.core.base.parameters import Integer, Number, Settings
from mlstudio.core.data.sample import Sample
from mlstudio.core.learning import scaling
from mlstudio.core.learning.features import STANDARDISE
from mlstudio.core.numerics.likelihood import CLOSE
from mlstudio.core.numerics.objective import Objective

MAX_STEPS = 5_000
MAX_BATCH_STEPS = 1_000
# As multiples of the objective's first value: what is as good as 0, and what is past return.
_VANISHED, _BLOWN_UP = 1e-14, 1e12
_AUTOMATIC_RATE = Remedy(N_("Use the automatic rate"), {"model.rate": 0})

# fmt: off
RATE = Number("rate", N_("Learning rate"), 0.0, 0, 1e3, log=True, zero=N_("auto"),
              when={"solver": ("gd",)},
              help=N_("How far each step goes down the gradient of the mean loss. At 0, or auto, "
                      "it follows from the curvature, and never overshoots."))
BATCH = Integer("batch", N_("Batch size"), 0, 0, 10_000, log=True, floor=1,
                when={"solver": ("gd",)},
                help=N_("How many points each step looks at. 0 means all of them."))
STEPS = Integer("steps", N_("Number of steps"), 0, 0, 100_000, log=True, floor=1, zero=N_("auto"),
                when={"solver": ("gd",)},
                help=N_("Exactly this many steps are taken, from weights of 0. At 0, or auto, the "
                        "descent goes on until it reaches the minimum or gives up."))
# fmt: on


class DescentState(NamedTuple):
    """Where gradient descent or Newton's method stands, and the step that led there."""

    beta: Floats
    value: float
    steps: int = 0  # taken so far
    step_size: float = 1.0  # the rate η, or the share of a full Newton step
    gradient: Floats | None = None  # the estimate of ∇ / m that gradient descent followed
    batch: Ints | None = None  # and the rows that it came from, unless that is all of them
    finished: bool = False
    trouble: Note | None = None  # why the run ends here, short of the minimum

    def ended(self, trouble: Note | None = None) -> "DescentState":
        return self._replace(finished=True, trouble=trouble)


def gradient_descent(
    objective: Objective,
    start: Floats,
    rate: float,
    batch: int,
    lowest: float,
    seed: int,
    steps: int = 0,
) -> Iterator[DescentState]:
    """The start, then each step: so many `steps`, or else until the objective reaches `lowest`."""
    m, here = len(objective.y), objective.at(start, curved=False)
    limit = steps or (MAX_BATCH_STEPS if 0 < batch < m else MAX_STEPS)
    now, first, bouncing = DescentState(start, here.value), here.value, False
    batches, good_enough = _batches(m, batch, seed), lowest * (1 + CLOSE) + _VANISHED * first
    while now.steps < steps or not now.value <= good_enough:
        rows = next(batches)
        slope = here if rows is None else objective.sampled(rows).at(now.beta, curved=False)
        here = objective.at(now.beta - rate * slope.gradient / m, curved=False)

        if here.value > now.value and now.steps > limit // 2:
            bouncing = True
        diverged = not here.value <= _BLOWN_UP * first  # true of NaN too
        if diverged or now.steps == limit:
            yield now.ended(_trouble(now.steps, diverged, rows is not None, bouncing, steps > 0))
            return
        yield now
        now = DescentState(here.beta, here.value, now.steps + 1, rate, slope.gradient / m, rows)
    yield now.ended()


def _batches(m: int, size: int, seed: int) -> Iterator[Ints | None]:
    """Each pass deals the shuffled rows into batches. None stands for every row."""
    while not 0 < size < m:
        yield None
    generator = np.random.default_rng(seed)
    while True:
        order = generator.permutation(m)
        for start in range(0, m, size):
            yield order[start : start + size].copy()


def safe_rate(objective: Objective, row_curvature: float, batch: int) -> float:
    """1 / L, where L is the greatest curvature of the mean loss. Up to 2 / L, steps go down."""
    m = len(objective.y)
    A = np.column_stack([objective.X, np.ones(m)])
    if objective.weights is not None:
        A *= np.sqrt(objective.weights)[:, None]
    widest = np.linalg.eigvalsh(A.T @ A)[-1] / m
    if 0 < batch < m:  # a batch that holds the farthest row curves more than the whole
        widest += (A**2).sum(axis=1).max() / batch
    curvature = row_curvature * widest
    if objective.penalty is not None and objective.penalty.size:
        curvature += np.linalg.norm(objective.penalty, 2) ** 2 / m
    return float(1 / curvature)


def needs_scaling(sample: Sample, settings: Settings) -> bool:
    """One rate must suit every weight. The other solvers do not mind units."""
    return settings["solver"] == "gd" and scaling.sizes_differ(sample)


def _trouble(steps: int, diverged: bool, batched: bool, bouncing: bool, asked: bool) -> Note:
    if diverged:
        return Note(
            "diverged",
            "Gradient descent blew up, as each step overshot more than the last, and was stopped "
            "at step {steps:,}. Lower the learning rate.",
            steps=steps,
        ).with_remedy(_AUTOMATIC_RATE)
    if batched:
        return Note(
            "step-limit",
            "Stopped at step {steps:,}. Each batch pulls its own way, so the weights never come "
            "to rest. A lower rate or a larger batch calms them.",
            steps=steps,
        ).with_remedy(Remedy(N_("Use every point in each step"), {"model.batch": 0}))
    if bouncing:
        return Note(
            "never-settles",
            "At step {steps:,} gradient descent was still jumping from side to side of the "
            "minimum. Lower the learning rate.",
            steps=steps,
        ).with_remedy(_AUTOMATIC_RATE)
    if asked:
        return Note(
            "step-limit",
            "Gradient descent stopped at step {steps:,}, as asked. It had not yet reached the "
            "minimum.",
            steps=steps,
        ).with_remedy(Remedy(N_("Go on to the minimum"), {"model.steps": 0}))
    return Note(
        "step-limit",
        "Gradient descent had not reached the minimum by step {steps:,}. It is slow when the "
        "rate is low, or when features are unlike in size or strongly correlated.",
        steps=steps,
    ).with_remedy(_AUTOMATIC_RATE, STANDARDISE)
