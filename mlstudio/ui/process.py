"""What an open window changes in its process, which may be a user's script or notebook.

All of it is put back when the last window closes.
"""

import ctypes
import gc
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from PySide6.QtCore import QTimer
from threadpoolctl import threadpool_limits

SWITCH_INTERVAL = 0.0005  # a fit in a thread must hand Python's lock back well within a frame
COLLECT_EVERY = 0.5  # seconds
_THRESHOLDS = (700, 10, 10)  # Python's usual ones, for the three generations

_windows: set[object] = set()
_changes = ExitStack()
_last_collected = 0.0


def has_windows() -> bool:
    return bool(_windows)


def window_opened(window: object) -> None:
    if not _windows:
        _changes.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(SWITCH_INTERVAL)
        # On small matrices, more threads only fight the window for cores.
        _changes.enter_context(threadpool_limits(1))
        _changes.enter_context(_collecting_on_this_thread())
    _windows.add(window)


def window_closed(window: object) -> None:
    _windows.discard(window)
    if not _windows:
        _changes.close()


@contextmanager
def _collecting_on_this_thread() -> Iterator[None]:
    """Left alone, the collector may destroy Qt objects on a job's thread, which crashes."""
    enabled, closed = gc.isenabled(), threading.Event()
    gc.disable()
    gc.freeze()  # what is loaded by now need not be searched while the window is open
    timer = QTimer(interval=round(1000 * COLLECT_EVERY))
    timer.timeout.connect(_collect)
    timer.start()
    reminder = threading.Thread(target=_remind, args=(closed,), name="collector", daemon=True)
    reminder.start()
    yield
    timer.stop()
    closed.set()
    reminder.join()
    gc.collect()  # the windows' garbage must not be left to another thread
    gc.unfreeze()
    if enabled:
        gc.enable()


def _collect() -> None:
    global _last_collected
    _last_collected = time.monotonic()
    young, middle, old = (n > limit for n, limit in zip(gc.get_count(), _THRESHOLDS, strict=True))
    if young:
        gc.collect(2 if old else 1 if middle else 0)


def _remind(closed: threading.Event) -> None:
    """No timer fires during a user's own long loop, so have Python make the call in its place."""
    while not closed.wait(COLLECT_EVERY):
        if time.monotonic() - _last_collected > 2 * COLLECT_EVERY:
            ctypes.pythonapi.Py_AddPendingCall(_collect_on_main_thread, None)


@ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)
def _collect_on_main_thread(_argument: object) -> int:
    _collect()
    return 0  # success, to Python's C interface
