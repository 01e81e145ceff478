"""Showing what a long job has so far, while it goes on."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias, TypeVar

from mlstudio.core.base.blocks import Block, Progress
from mlstudio.core.base.cancel import Pace

Versions: TypeAlias = Iterator[list[Block]]  # all of a pane's blocks, again as more becomes known
Result = TypeVar("Result")


def in_progress(
    work: Iterable[int], total: int, show: Callable[[], list[Block]] = list
) -> Versions:
    """Do `work`, which yields how much is done. If it takes long, `show` what there is so far."""
    pace = Pace()
    for done in work:
        if pace.due():
            yield [*show(), Progress(done, total)]


def repeat(
    total: int, trial: Callable[[int], Result], page: Callable[[list[Result]], list[Block]]
) -> Versions:
    """Call `trial` with 0, 1, 2, …, and now and then yield the `page` of the results so far."""
    results: list[Result] = []

    def work() -> Iterator[int]:
        for run in range(total):
            if run:
                yield run
            results.append(trial(run))

    yield from in_progress(work(), total, lambda: page(results))
    yield page(results)
