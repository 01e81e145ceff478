"""A plain function as a job."""

from collections.abc import Callable, Iterator
from typing import Any


def single(function: Callable[..., Any], *arguments: Any) -> Iterator[Any]:
    yield function(*arguments)
