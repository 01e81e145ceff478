"""Setting up the process for Qt, once, and dressing it in a language and a theme."""

import logging
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QStandardPaths, QTimer, QTranslator
from PySide6.QtWidgets import QApplication

from mlstudio.core.base.i18n import set_language
from mlstudio.ui import theme
from mlstudio.ui.failures import log_error
from mlstudio.ui.shell import Shell
from mlstudio.ui.style import apply_style


def data_folder() -> Path:
    """Where the log, the autosaved work and the lessons' progress are kept."""
    root = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(root) / "mlstudio"


@cache
def application() -> QApplication:
    app = QApplication.instance() or QApplication(["mlstudio"])
    assert isinstance(app, QApplication)
    app.setStyle("Fusion")
    app.setDesktopFileName("mlstudio")
    return app


def dress(language: str, look: theme.Theme) -> None:
    set_language(language)
    theme.set_current(look)
    _dress(language, look)


@lru_cache(maxsize=1)  # restyling is slow, and another window may want just the same
def _dress(language: str, look: theme.Theme) -> None:
    app = application()
    for earlier in app.findChildren(QTranslator):
        app.removeTranslator(earlier)
        earlier.setParent(None)
    translator = QTranslator(app)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if language != "en" and translator.load(f"qtbase_{language}", folder):
        app.installTranslator(translator)
    apply_style(app, look)


@contextmanager
def catching_faults() -> Iterator[None]:
    """Meanwhile an unexpected exception is logged and shown calmly, and the program goes on."""

    def report(error: BaseException | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            application().closeAllWindows()
            return
        details = "".join(traceback.format_exception(error))
        shown = (w for w in application().topLevelWidgets() if w.isVisible())
        if window := next((w for w in shown if isinstance(w, Shell)), None):
            QTimer.singleShot(0, window, partial(window.session.failed.emit, details))
        else:
            logging.getLogger("mlstudio").error("%s", details)

    hooks, log = (sys.excepthook, threading.excepthook), _Log()
    sys.excepthook = lambda kind, error, trace: report(error)
    threading.excepthook = lambda fault: report(fault.exc_value)
    logging.getLogger("mlstudio").addHandler(log)
    try:
        yield
    finally:
        sys.excepthook, threading.excepthook = hooks
        logging.getLogger("mlstudio").removeHandler(log)


class _Log(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)
        log_error(data_folder(), record.getMessage())
