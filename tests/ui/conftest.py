import gc
import threading

import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QGraphicsView

from mlstudio.core.scene import changes
from mlstudio.ui import launch
from tests.ui.forking import fork_workers


@pytest.fixture(scope="module", autouse=True)
def _forked_workers():
    with pytest.MonkeyPatch.context() as patch:
        fork_workers(patch)
        yield


@pytest.fixture
def open_studio(qtbot, profile):
    """Opens windows. The test fails if one meets a fault, or leaves a runner running."""
    opened, faults = [], []

    def open_one(scene=None, language="en", size=(1366, 768)):
        studio = launch.open_studio(scene or changes.example(), language)
        opened.append(studio)
        studio.window.session.failed.connect(faults.append)
        studio.window.resize(*size)
        studio.window.activateWindow()
        qtbot.waitUntil(studio.window.isActiveWindow)
        studio.wait()
        return studio

    yield open_one
    for studio in opened:
        studio.window.documents.may_close = lambda: True
        studio.window.close()
        studio.window.deleteLater()
    launch._open.clear()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    assert not faults, faults[0]
    assert not [thread for thread in threading.enumerate() if thread.name == "runner"]


@pytest.fixture
def studio(open_studio):
    return open_studio()


class Hand:
    """Real mouse events, at places in a widget."""

    def __init__(self):
        self.held = Qt.MouseButton.NoButton

    def send(self, widget, kind, at, button, modifiers=Qt.KeyboardModifier.NoModifier):
        if isinstance(widget, QGraphicsView):
            widget = widget.viewport()
        at = QPointF(at)
        event = QMouseEvent(kind, at, widget.mapToGlobal(at), button, self.held, modifiers)
        QApplication.sendEvent(widget, event)

    def press(self, widget, at, button=Qt.MouseButton.LeftButton, **keys):
        self.held = button
        self.send(widget, QEvent.Type.MouseButtonPress, at, button, **keys)

    def move(self, widget, at):
        self.send(widget, QEvent.Type.MouseMove, at, Qt.MouseButton.NoButton)

    def release(self, widget, at):
        button, self.held = self.held, Qt.MouseButton.NoButton
        self.send(widget, QEvent.Type.MouseButtonRelease, at, button)

    def drag(self, widget, start, end, button=Qt.MouseButton.LeftButton, steps=5, **keys):
        start, end = QPointF(start), QPointF(end)
        self.press(widget, start, button, **keys)
        for step in range(1, steps + 1):
            self.move(widget, start + (end - start) * (step / steps))
        self.release(widget, end)

    def click(self, widget, at=None, button=Qt.MouseButton.LeftButton, **keys):
        at = widget.rect().center() if at is None else at
        self.drag(widget, at, at, button, 0, **keys)


@pytest.fixture
def hand():
    return Hand()
