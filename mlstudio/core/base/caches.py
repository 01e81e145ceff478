"""Caches of what is computed from a table, which must not keep old copies of a large one alive."""

from collections.abc import Callable, Sized
from functools import lru_cache
from typing import ParamSpec, Protocol, TypeVar, cast, runtime_checkable

LARGE = 500_000  # cells; all the caches together hold a few dozen copies of a smaller table

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_clearers: list[Callable[[], None]] = []
_token, _cells = b"", 0  # of the table in use


@runtime_checkable
class Table(Protocol):
    """All that the caches and the worker processes need to know of a `Dataset`."""

    @property
    def token(self) -> bytes: ...  # it changes with the contents
    @property
    def columns(self) -> Sized: ...
    def __len__(self) -> int: ...


def table_cache(
    maxsize: int,
) -> Callable[[Callable[_Arguments, _Result]], Callable[_Arguments, _Result]]:
    """`lru_cache`, for a function whose arguments or result hold a table, a sample or a fit."""

    def decorate(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
        cached = lru_cache(maxsize)(function)
        _clearers.append(cached.cache_clear)
        return cast(Callable[_Arguments, _Result], cached)

    return decorate


def turn_to_table(data: Table) -> None:
    """`data` is now the table in use. If the one before was large, empty the caches."""
    global _token, _cells
    if data.token != _token and _cells > LARGE:
        for clear in _clearers:
            clear()
    _token, _cells = data.token, len(data) * len(data.columns)
