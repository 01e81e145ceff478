"""A plain function as a job."""

from collections.abc import Callable, Iterator

from mlstudio.core.jobs.worker import Result


def single(function: Callable[..., Result], *arguments: object) -> Iterator[Result]:
    yield function(*arguments)
