"""Gradient descent on the mean loss: β ← β − η∇ / m, where η is the rate.

With batches, each step estimates the gradient ∇ from a few rows.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Remedy
from mlstudio.core.base.parameters import Integer, Number, Settings
from mlstudio.core.data.sample import Sample
from mlstudio.core.learning import scaling
from mlstudio.core.learning.features import STANDARDISE
from mlstudio.core.numerics import families
from mlstudio.core.numerics.objective import Objective

MAX_STEPS = 5_000
MAX_BATCH_STEPS = 1_000
# The most that each loss can curve, as a function of a row's score.
_GREATEST_CURVATURE: dict[families.Family, float] = {
    families.squared: 2.0,
    families.logistic: 0.25,
    families.softmax: 0.5,
}
_AUTOMATIC_RATE = Remedy(N_("Use the automatic rate"), {"model.rate": 0})

# fmt: off
RATE = Number("rate", N_("Learning rate"), 0.0, 0, 1e3, log=True, zero=N_("auto"),
              when={"solver": ("gd",)},
              help=N_("How far each step goes down the gradient of the mean loss. At 0, or auto, "
                      "it follows from the curvature, and never overshoots."))
BATCH = Integer("batch", N_("Batch size"), 0, 0, 10_000, log=True, floor=1,
                when={"solver": ("gd",)},
                help=N_("How many points each step looks at. 0 means all of them."))
# fmt: on
PARAMETERS = (RATE, BATCH)


def needs_scaling(sample: Sample, settings: Settings) -> bool:
    """One rate must suit every weight. The other solvers do not mind units."""
    return settings["solver"] == "gd" and scaling.sizes_differ(sample)


def safe_rate(objective: Objective, batch: int) -> float:
    """1 / L, where L is the greatest curvature of the mean loss. Up to 2 / L, steps go down."""
    m = len(objective.y)
    A = np.column_stack([objective.X, np.ones(m)])
    if objective.weights is not None:
        A *= np.sqrt(objective.weights)[:, None]
    widest = np.linalg.eigvalsh(A.T @ A)[-1] / m
    if 0 < batch < m:  # a batch that holds the farthest row curves more than the whole
        widest += (A**2).sum(axis=1).max() / batch
    curvature = _GREATEST_CURVATURE[objective.family] * widest
    if objective.penalty is not None and objective.penalty.size:
        curvature += np.linalg.norm(objective.penalty, 2) ** 2 / m
    return float(1 / curvature)


@dataclass(frozen=True, eq=False)
class Stride:
    """Where a step has led."""

    beta: Floats
    value: float
    gradient: Floats  # the estimate of ∇ / m that the step followed
    batch: Ints | None = None
    trouble: Note | None = None  # why the run ends here, short of the minimum
    length: float = 1.0  # the share of a full Newton step, when that method takes the stride


def gradient_descent(
    objective: Objective, beta: Floats, rate: float, batch: int, lowest: float, seed: int
) -> Iterator[Stride]:
    """The start, then each step, until the objective is as good as `lowest` or hope is lost."""
    m, here = len(objective.y), objective.at(beta, curved=False)
    cap = MAX_BATCH_STEPS if 0 < batch < m else MAX_STEPS
    first, before, rises = here.value, here.value, 0
    stride = Stride(beta, here.value, here.gradient / m)
    for number, rows in enumerate(_batches(m, batch, seed)):
        if here.value <= lowest * (1 + 1e-10) + 1e-14 * first:
            yield stride
            return
        slope = here if rows is None else objective.sampled(rows).at(here.beta, curved=False)
        before, here = here.value, objective.at(here.beta - rate * slope.gradient / m, curved=False)
        rises += here.value > before and number > cap // 2
        diverged = not here.value < 1e12 * first  # true of NaN too
        if diverged or number == cap:
            why = "batches" if rows is not None else "bouncing" if rises else "slow"
            trouble = _trouble("diverged" if diverged else why, number)
            yield replace(stride, trouble=trouble)
            return
        yield stride
        stride = Stride(here.beta, here.value, slope.gradient / m, rows)


def _batches(m: int, size: int, seed: int) -> Iterator[Ints | None]:
    """Each pass deals the shuffled rows into batches. None stands for every row."""
    while not 0 < size < m:
        yield None
    generator = np.random.default_rng(seed)
    while True:
        order = generator.permutation(m)
        for start in range(0, m, size):
            yield order[start : start + size].copy()


def _trouble(why: str, steps: int) -> Note:
    return {
        "diverged": Note(
            "diverged",
            "Gradient descent blew up, as each step overshot more than the last, and was stopped "
            "at step {steps:,}. Lower the learning rate.",
            steps=steps,
        ).with_remedy(_AUTOMATIC_RATE),
        "batches": Note(
            "step-limit",
            "Stopped at step {steps:,}. Each batch pulls its own way, so the weights never come "
            "to rest. A lower rate or a larger batch calms them.",
            steps=steps,
        ).with_remedy(Remedy(N_("Use every point in each step"), {"model.batch": 0})),
        "bouncing": Note(
            "never-settles",
            "At step {steps:,} gradient descent was still jumping from side to side of the "
            "minimum. Lower the learning rate.",
            steps=steps,
        ).with_remedy(_AUTOMATIC_RATE),
        "slow": Note(
            "step-limit",
            "Gradient descent had not reached the minimum by step {steps:,}. It is slow when "
            "the rate is low, or when attributes are unlike in size or strongly correlated.",
            steps=steps,
        ).with_remedy(_AUTOMATIC_RATE, STANDARDISE),
    }[why]
