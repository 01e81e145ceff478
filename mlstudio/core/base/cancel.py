"""How a long computation learns that its answer is no longer wanted."""

import time
from collections.abc import Callable
from contextvars import ContextVar

unwanted: ContextVar[Callable[[], bool]] = ContextVar("unwanted", default=lambda: False)


class Cancelled(BaseException):
    """Not an `Exception`, so that no handler of errors swallows it."""


def checkpoint() -> None:
    """Call this once per turn of any loop that may be long."""
    if unwanted.get()():
        raise Cancelled


class Pace:
    """Tells a long job when a partial result is worth showing. Asking is a checkpoint too."""

    def __init__(self, seconds: float = 0.1) -> None:
        self._seconds = seconds
        self._next = time.monotonic() + seconds

    def due(self) -> bool:
        checkpoint()
        if time.monotonic() < self._next:
            return False
        self._next = time.monotonic() + self._seconds
        return True
