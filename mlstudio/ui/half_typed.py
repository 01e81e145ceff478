"""Text that is still being typed. Every box hands its text to the scene on losing the focus."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QWidget


class Typing(QObject):
    """Buttons and menus take no focus, so a click anywhere else has to finish the typing too."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.window = window

    def finish(self) -> None:
        """Do what Enter would in the box that has the focus, if one has."""
        if not (box := self._box()):
            return
        QApplication.inputMethod().commit()  # what a Chinese input method is still composing
        owner = box.parentWidget()
        box.clearFocus()
        if box.isVisible():
            box.setFocus()
        elif owner:  # a cell's editor has closed
            owner.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """To be installed on the native window, which sees a click before any widget does."""
        if event.type() == QEvent.Type.MouseButtonPress and (box := self._box()):
            assert isinstance(event, QMouseEvent)
            inside = box.rect().contains(box.mapFromGlobal(event.globalPosition().toPoint()))
            if not inside and not QApplication.activePopupWidget():  # the box's own list or menu
                self.finish()
        return False

    def _box(self) -> QWidget | None:
        box = self.window.focusWidget()
        if box and box.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled):
            return None if isinstance(box, QAbstractItemView) else box
        return None
