"""The steps of the self-test: a real window is worked, and each answer is checked."""

import sys
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QSettings, QStandardPaths, qInstallMessageHandler
from PySide6.QtGui import QImage, QTextLayout
from PySide6.QtWidgets import QApplication

from mlstudio.core.evaluation.outcome import Result
from mlstudio.core.files.scenes import encode, open_scene
from mlstudio.core.lessons.catalogue import bundled_lessons
from mlstudio.core.scene import changes
from mlstudio.core.scene.from_arrays import dataset_and_spec
from mlstudio.ui import theme
from mlstudio.ui.files.figures import render
from mlstudio.ui.paint.text import formula_image
from mlstudio.ui.studio import Studio

PATIENCE = 180  # seconds; a virus scanner may hold up the first start for long
_CORNERS = [[0.0, 0.0], [0.0, 1.0], [2.0, 0.0], [2.0, 1.0]]


class SelfTestSteps:
    """Settings, progress and autosaves go in `folder`, and the user's own are not even read."""

    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        self.folder, self.cleanup = folder, cleanup
        self.faults: list[object] = []
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
        cleanup.enter_context(
            patch.object(QStandardPaths, "writableLocation", lambda _: str(folder))
        )
        # Qt sends here whatever is raised while it paints or delivers a signal.
        cleanup.enter_context(patch.object(sys, "excepthook", lambda *e: self.faults.append(e[1])))
        cleanup.callback(qInstallMessageHandler, qInstallMessageHandler(_pass_on))

    def attempt(self, step: str) -> None:
        self.faults.clear()
        getattr(self, step)()
        self._settle()

    def open_window(self) -> None:
        self.studio = Studio(changes.example(), "en")
        self.window = self.studio.window
        self.cleanup.callback(self._close)
        self.window.session.failed.connect(self.faults.append)
        self._settle()
        _expect(_shades(self.window.workspace.canvas.grab().toImage()) > 20, "The canvas is blank.")

    def fit_own_model(self) -> None:
        """The widest street between the left corners and the right ones is x₁ − 1 = 0."""
        result = self._fit([0, 0, 1, 1], "svm", C=100)
        found = [*result.coefficients, result.intercept]
        _expect(np.allclose(found, [1, 0, -1], atol=1e-6), f"The line is wrong: {found}.")

    def fit_library_model(self) -> None:
        """No line parts the diagonals, but a kernel does. This runs in a worker process."""
        error = self._fit([0, 1, 1, 0], "svm", C=100, kernel="rbf").metrics.error
        _expect(error == 0, f"The training error is {error}, not 0.")

    def typeset_formula(self) -> None:
        image = formula_image(r"\frac{1}{2}\|w\|^2 + C\sum_i \xi_i", "#000000", 3.0, 1.0)
        _expect(_shades(image) > 20, "The formula is blank.")

    def load_lesson(self) -> None:
        self.window.prefer(language="zh_CN")
        lesson, course = bundled_lessons()[0], self.window.course
        self._settle()
        try:
            course.start(lesson)
            self._settle()
            title, shown = lesson.wording.title, bool(course.panel and course.panel.isVisible())
        finally:
            course.leave()
        _expect(shown and not title.isascii(), "The lesson is not shown in Chinese.")
        layout = QTextLayout(title, theme.current().font())
        layout.beginLayout()
        layout.createLine()
        layout.endLayout()
        glyphs = [glyph for run in layout.glyphRuns() for glyph in run.glyphIndexes()]
        _expect(bool(glyphs) and 0 not in glyphs, "No font has the Chinese characters.")

    def reopen_scene(self) -> None:
        path, documents = self.folder / "场景 1.mlstudio", self.window.documents
        self.window.session.go(scene := changes.example())
        documents.save_to(documents.save_tracker.current, path)
        documents.scene_writer.flush()
        _expect(encode(open_scene(path)) == encode(scene), "The scene came back changed.")

    def export_figure(self) -> None:
        for suffix, sign in {".png": b"PNG", ".svg": b"<svg", ".pdf": b"%PDF"}.items():
            render(changes.example(), path := self.folder / f"图 1{suffix}")
            _expect(sign in path.read_bytes()[:500], f"The {suffix} file is not one.")
        _expect(_shades(QImage(str(path.with_suffix(".png")))) > 20, "The figure is blank.")

    def _fit(self, labels: list[int], model: str, **settings: object) -> Result:
        data, spec = dataset_and_spec(_CORNERS, labels, model, settings)
        self.window.session.go(changes.scene_of(data, spec))
        self._settle()
        result = self.studio.result
        if result is None:
            refusal = self.window.workspace.canvas.loader.frame.refusal
            raise RuntimeError(refusal.text if refusal else "There is no fit.")
        return result

    def _settle(self) -> None:
        QApplication.processEvents()
        self.studio.wait(everything=True, timeout=PATIENCE)
        if self.faults:
            fault = self.faults[0]
            raise fault if isinstance(fault, Exception) else RuntimeError(fault)

    def _close(self) -> None:
        save_tracker = self.window.documents.save_tracker
        for work in save_tracker.unsaved:
            save_tracker.drop(work)
        self.window.close()


def _pass_on(kind: object, context: object, message: str) -> None:
    if not message.startswith("This plugin does not support"):  # off screen, and harmless
        print(message, file=sys.stderr)


def _expect(true: bool, otherwise: str) -> None:
    if not true:
        raise RuntimeError(otherwise)


def _shades(image: QImage) -> int:
    pixels = image.convertToFormat(QImage.Format.Format_ARGB32)
    return 0 if image.isNull() else len(np.unique(np.frombuffer(pixels.constBits(), np.uint32)))
