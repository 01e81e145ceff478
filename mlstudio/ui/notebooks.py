"""Keeping the windows alive between the commands of IPython and the cells of Jupyter.

IPython's own `%gui qt` will not do: if PyQt is loaded it takes that, and forbids PySide6.
"""

import asyncio
import sys
from importlib import import_module
from typing import Any

from PySide6.QtCore import QEventLoop, QTimer

from mlstudio.ui import process

TURN = 10  # milliseconds that the windows run before the shell is heard again
_next_turn: asyncio.Handle | None = None


def share_event_loop() -> None:
    shell = sys.modules["IPython"].get_ipython()
    if shell is None or shell.active_eventloop:  # the user's own `%gui` is at work
        return
    if hasattr(shell, "kernel"):
        _ask_kernel_for_turn()
    elif getattr(shell, "pt_app", None):  # a terminal's prompt
        import_module("IPython.terminal.pt_inputhooks").register("mlstudio", _run_until_input)
        shell.enable_gui("mlstudio")


def _take_turn() -> None:
    loop = QEventLoop()
    QTimer.singleShot(TURN, loop.quit)
    loop.exec()


def _ask_kernel_for_turn() -> None:
    def turn() -> None:
        _take_turn()
        if process.has_windows():
            _ask_kernel_for_turn()

    global _next_turn
    if _next_turn:
        _next_turn.cancel()
    _next_turn = asyncio.get_running_loop().call_soon(turn)


def _run_until_input(context: Any) -> None:
    while process.has_windows() and not context.input_is_ready():
        _take_turn()
