"""Setting up the process for Qt, once, and dressing it in a language and a theme."""

import gc
import logging
import sys
import threading
import traceback
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QLibraryInfo, QStandardPaths, QTimer, QTranslator
from PySide6.QtWidgets import QApplication

from mlstudio.core.i18n import set_language
from mlstudio.ui import theme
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
    # A fit in a thread must hand Python's lock back to the window well within a frame.
    sys.setswitchinterval(0.0005)
    _collect_garbage_on_this_thread(app)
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
    translator, folder = (
        QTranslator(app),
        QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath),
    )
    if language != "en" and translator.load(f"qtbase_{language}", folder):
        app.installTranslator(translator)
    apply_style(app, look)


def catch_faults() -> None:
    """From now on an unexpected exception is logged and shown calmly, and the program goes on."""

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if issubclass(kind, KeyboardInterrupt):
            application().closeAllWindows()
            return
        details = "".join(traceback.format_exception(error))
        windows = [
            w for w in application().topLevelWidgets() if hasattr(w, "session") and w.isVisible()
        ]
        if windows:
            QTimer.singleShot(0, windows[0], lambda: windows[0].session.failed.emit(details))
        else:
            logging.getLogger("mlstudio").error("%s", details)

    sys.excepthook = report
    threading.excepthook = lambda a: report(
        a.exc_type, a.exc_value or a.exc_type(), a.exc_traceback
    )
    logging.basicConfig(format="%(asctime)s %(message)s", handlers=[_Log()], level=logging.ERROR)


class _Log(logging.Handler):
    """The file is made only when there is something to say, and begun afresh when it is large."""

    def emit(self, record: logging.LogRecord) -> None:
        path = data_folder() / "errors.log"
        print(self.format(record), file=sys.stderr)
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open(
                "w" if path.exists() and path.stat().st_size > 1e6 else "a", encoding="utf-8"
            ) as log:
                print(self.format(record), file=log)


def _collect_garbage_on_this_thread(app: QApplication) -> None:
    """Left alone, the collector may run in a lane and destroy Qt objects there, which crashes."""
    gc.disable()
    gc.freeze()  # what is loaded by now lives for ever, and need never be searched

    def collect() -> None:
        due = [count > limit for count, limit in zip(gc.get_count(), (700, 10, 10), strict=True)]
        if due[0]:
            gc.collect(2 if due[2] else 1 if due[1] else 0)

    timer = QTimer(app, interval=500)
    timer.timeout.connect(collect)
    timer.start()
