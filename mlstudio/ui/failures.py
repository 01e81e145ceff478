"""The log, and the box that says why Windows opened no window. Neither needs Qt or NumPy."""

import io
import os
import time
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, suppress
from pathlib import Path

from mlstudio.core.base.i18n import _, set_language

LOG = "errors.log"
MAX_LOG = 1_000_000  # bytes, after which it is begun afresh
_ERROR_ICON = 0x10


def log_error(folder: Path, text: str) -> None:
    path = folder / LOG
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        mode = "w" if path.exists() and path.stat().st_size > MAX_LOG else "a"
        with path.open(mode, encoding="utf-8", errors="backslashreplace") as log:
            print(time.strftime("%Y-%m-%d %H:%M:%S"), text, file=log)


class _LastWords(io.TextIOBase):
    """Keeps only the end of what is written, since a student's model may print without end."""

    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-10_000:]
        return len(text)


def run_without_console(main: Callable[[], int]) -> int:
    """Run `main`. If it fails, log what a console would have shown, and say so in a box."""
    with redirect_stderr(_LastWords()) as said:
        try:
            status = main()
        except Exception:
            traceback.print_exc()
            status = 1
    if status:
        folder = Path(os.environ.get("LOCALAPPDATA", Path.home())) / "mlstudio"
        log_error(folder, said.text)
        _show_box(said.text.strip().rpartition("\n")[2], folder / LOG)
    return status


def _show_box(cause: str, log: Path) -> None:
    import ctypes  # only now, since its own DLL may be the missing one

    lines = []
    for language in ("en", "zh_CN"):  # it is Qt that knows the user's
        set_language(language)
        lines.append(_("ML Studio could not start. The details are in {log}.", log=log))
    text = "\n\n".join([*lines, cause])
    ctypes.CDLL("user32").MessageBoxW(None, text, "ML Studio", _ERROR_ICON)
