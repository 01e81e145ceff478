"""Starting the window. This file imports no Qt itself, so that it can say why Qt will not start."""

import atexit
import ctypes
import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError

if TYPE_CHECKING:
    from mlstudio.api.inputs import Given
    from mlstudio.core.scene import Scene
    from mlstudio.ui.studio import Studio

# What Qt's wheels leave to the system, and the Debian or Ubuntu package that has each.
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_FOR_X11 = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
_SEARCH_SYSTEM32 = 0x800  # a flag of Windows' LoadLibraryEx
_open: list["Studio"] = []  # a window must outlive the variable that a script keeps it in


def check_system() -> None:
    """Load Qt, or raise a `StudioError` that says why it cannot run here."""
    if sys.platform == "win32":
        # Qt needs Windows' own ICU, and would otherwise find Anaconda's, which has the same name.
        with suppress(OSError):
            ctypes.CDLL("icuuc.dll", winmode=_SEARCH_SYSTEM32)
    try:
        if sys.platform == "linux":
            _check_linux()
        for part in ("QtCore", "QtGui", "QtWidgets"):  # each crashes if an earlier one is broken
            import_module(f"PySide6.{part}")
    except ImportError as error:
        text = _(
            "Qt, which draws the window, cannot be loaded. If you use PyQt, open ML Studio before "
            "it; otherwise install ML Studio again. The system says: {reason}",
            reason=" ".join(str(error).split()),
        )
        raise StudioError(text) from error
    os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"  # it would rather take PyQt6
    if getattr(sys.modules.get("pyqtgraph.Qt"), "QT_LIB", "PySide6") != "PySide6":
        raise StudioError(
            _("pyqtgraph is already using PyQt. Restart Python, and open ML Studio first.")
        )


def check_system_for_drawing() -> None:
    """The same in a process that opens no window, and so needs no display."""
    # Elsewhere the platform with no screen has no fonts either.
    os.environ["QT_QPA_PLATFORM"] = "offscreen" if sys.platform == "linux" else ""
    check_system()


def _check_linux() -> None:
    """Qt aborts the process when a library or a display is lacking, so look first."""
    platform = os.environ.get("QT_QPA_PLATFORM") or (
        "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    )
    needed = _ALWAYS | (_FOR_X11 if platform == "xcb" else {})
    if missing := [package for library, package in needed.items() if not _loads(library)]:
        raise StudioError(
            _(
                "Qt needs system libraries that are missing. On Debian or Ubuntu: {command}",
                command="sudo apt install " + " ".join(missing),
            )
        )
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        raise StudioError(_("There is no display to open a window on."))


def open_studio(
    scene: "Scene",
    language: str | None = None,
    file: Path | None = None,
    given: "Given | None" = None,
) -> "Studio":
    check_system()
    from mlstudio.ui.studio import Studio

    _open[:] = [studio for studio in _open if studio.window.isVisible()]
    _open.append(Studio(scene, language, given))
    if file:
        _open[-1].window.documents.open(file)
    if "IPython" in sys.modules:
        from mlstudio.ui.notebooks import share_event_loop

        share_event_loop()
    # Exit functions run last first, so this one must be registered after Qt's own.
    atexit.unregister(_stop_windows)
    atexit.register(_stop_windows)
    return _open[-1]


def run_event_loop() -> int:
    if not any(studio.window.isVisible() for studio in _open):
        return 0
    from mlstudio.ui.application import application, catching_faults

    with catching_faults():
        return application().exec()


def _stop_windows() -> None:
    """A script may end with windows open, whose jobs must stop before Qt does."""
    for studio in _open:
        studio.window.stop()


def _loads(library: str) -> bool:
    """From the system, or from beside Qt, where the installers put some."""
    from importlib.util import find_spec

    qt = find_spec("PySide6")
    try:
        ctypes.CDLL(library)
    except OSError:
        return bool(qt and qt.origin and (Path(qt.origin).parent / "Qt" / "lib" / library).exists())
    return True
