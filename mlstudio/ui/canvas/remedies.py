"""The buttons under the notes that are written on the canvas."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from mlstudio.core.base.blocks import Changes
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import Remedy
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import push_button


class RemedyButtons:
    def __init__(self, canvas: QWidget, apply: Callable[[Changes], object]) -> None:
        self._canvas, self._apply = canvas, apply
        self._remedies: Sequence[Remedy] = []
        self.buttons: list[QPushButton] = []

    def show(self, remedies: Sequence[Remedy], middle: float, top: float) -> None:
        """From `top` down: side by side if there is room, and else one under another."""
        if remedies != self._remedies:
            self._remedies = remedies
            for button in self.buttons:
                button.hide()
                button.deleteLater()
            self.buttons = list(map(self._button, remedies))
        gap, room = px(6), self._canvas.width()
        lines = [self.buttons]
        if sum(button.width() + gap for button in self.buttons) > room:
            lines = [[button] for button in self.buttons]
        for number, line in enumerate(lines):
            x = round(middle) - (sum(button.width() + gap for button in line) - gap) // 2
            for button in line:
                button.move(x, round(top) + number * (button.height() + gap))
                x += button.width() + gap

    def _button(self, remedy: Remedy) -> QPushButton:
        button = push_button(_(remedy.label), partial(self._apply, remedy.changes))
        button.setParent(self._canvas)
        button.show()
        return button
