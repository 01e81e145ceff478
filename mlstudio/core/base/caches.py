"""Caches of what is computed from a table, which must not keep old copies of a large one alive."""

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, ParamSpec, TypeVar, cast

if TYPE_CHECKING:
    from mlstudio.core.data.dataset import Dataset

LARGE = 500_000  # cells; all the caches together hold a few dozen copies of a smaller table

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_clearers: list[Callable[[], None]] = []
_token, _cells = b"", 0  # of the table in use


def table_cache(
    maxsize: int,
) -> Callable[[Callable[_Arguments, _Result]], Callable[_Arguments, _Result]]:
    """`lru_cache`, for a function whose arguments or result hold a table, a sample or a fit."""

    def decorate(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
        cached = lru_cache(maxsize)(function)
        _clearers.append(cached.cache_clear)
        return cast(Callable[_Arguments, _Result], cached)

    return decorate


def turn_to_table(data: "Dataset") -> None:
    """`data` is now the table in use. If the one before was large, empty the caches."""
    global _token, _cells
    if data.token != _token and _cells > LARGE:
        for clear in _clearers:
            clear()
    _token, _cells = data.token, len(data) * len(data.columns)
