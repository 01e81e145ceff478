"""An experiment is a question, its settings, and a function that yields ever fuller pages."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Block, in_progress
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Integer, Parameter, Settings

Result = TypeVar("Result")
SEED = Integer("seed", N_("Seed"), 0, 0, 2**31, hidden=True)


@dataclass(frozen=True)
class Experiment:
    id: str
    title: str
    question: str
    parameters: tuple[Parameter, ...]
    run: Callable[[Settings], Iterator[list[Block]]]


def runs(default: int, most: int) -> Integer:
    about = N_("How many times to draw fresh data. More runs give steadier numbers.")
    return Integer("runs", N_("Runs"), default, 10, most, log=True, help=about)


def points(default: int, fewest: int, most: int) -> Integer:
    about = N_("How many points each run draws.")
    return Integer("points", N_("Points m"), default, fewest, most, log=True, help=about)


def repeat(
    total: int, trial: Callable[[int], Result], page: Callable[[list[Result]], list[Block]]
) -> Iterator[list[Block]]:
    """Call `trial` with 0, 1, 2, …, and now and then yield the `page` of the results so far."""
    results: list[Result] = []

    def work() -> Iterator[int]:
        for run in range(total):
            if run:
                yield run
            results.append(trial(run))

    yield from in_progress(work(), total, lambda: page(results))
    yield page(results)


def stream(seed: int, run: int) -> np.random.Generator:
    """Each run has random numbers of its own, so adding runs never changes the earlier ones."""
    return np.random.default_rng([seed, run])


def xy(x: ArrayLike, y: ArrayLike) -> Floats:
    """Points (n, 2) from their coordinates, either of which may be one number for all."""
    return np.stack(np.broadcast_arrays(np.atleast_1d(x), y), axis=-1).astype(float)


def band(x: Floats, low: ArrayLike, high: ArrayLike) -> Floats:
    """The outline of the area between two curves."""
    return np.vstack([xy(x, low), xy(x, high)[::-1]])
