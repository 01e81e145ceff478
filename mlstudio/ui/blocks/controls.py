"""One widget for each kind of parameter."""

import unicodedata
from collections.abc import Container, Mapping
from typing import Generic, TypeVar, cast

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent, QStandardItem, QStandardItemModel, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QListView, QPlainTextEdit, QWidget

from mlstudio.core.base.blocks import Control
from mlstudio.core.base.i18n import _
from mlstudio.core.base.parameters import (
    Choice,
    Integer,
    Number,
    Parameter,
    Rows,
    Switch,
    TypedLine,
    Words,
)
from mlstudio.ui import theme
from mlstudio.ui.blocks.base import BlockWidget
from mlstudio.ui.slider import Slider
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import Item, column, countdown, label, push_button, row, tip

_STOPS = 900  # along a slider
_SNAP = 0.008  # of a slider's length: a hand this near the default means the default

T = TypeVar("T")
P = TypeVar("P", bound=Parameter)


class _Control(BlockWidget[Control], Generic[P]):
    gap = 6
    _declared: Parameter | None = None

    @property
    def parameter(self) -> P:
        return cast(P, self.block.parameter)  # `control_for` chose this widget by its kind

    def build(self) -> None:
        self.name, self.hint = label(wrap=True), label(name="muted", wrap=True)
        self.hint.setContentsMargins(0, 0, 0, px(6))  # or it would seem to be about the next one

    def arrange(self, inputs: tuple[QWidget, ...], *rows: Item) -> None:
        self.inputs = inputs
        self.setLayout(column(*rows, self.hint, gap=2))

    def refresh(self) -> None:
        if self.parameter != self._declared:
            self._declared = self.parameter
            name, about = self.block.title or _(self.parameter.label), _(self.parameter.help)
            self.name.setText(name)
            self.name.setVisible(bool(name) and self.block.path != "testing.method")
            self.hint.setText(about)
            self.setToolTip(tip(about))
            for widget in self.inputs:
                widget.setAccessibleName(name or about)
            self.declare()
        self.hint.setVisible(self.block.explained and bool(self.parameter.help))
        self.show_value()

    def declare(self) -> None:
        """Follow `self.parameter`, which has changed."""

    def show_value(self) -> None:
        raise NotImplementedError

    def propose(self, value: object, gesture: object = None) -> None:
        if not self.session.change({self.block.path: value}, gesture):
            self.show_value()


class NumberControl(_Control[Number]):
    def build(self) -> None:
        super().build()
        self.slider, self.box = Slider(), QLineEdit()
        self.box.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.box.setFixedWidth(px(68))
        self.arrange((self.box, self.slider), row(self.name, self.box), self.slider)
        self.slider.valueChanged.connect(self._slid)
        self.box.editingFinished.connect(self._typed)

    def declare(self) -> None:
        parameter = self.parameter
        whole = isinstance(parameter, Integer) and not parameter.log
        self._stops = max(1, min(_STOPS, int(parameter.high - parameter.low))) if whole else _STOPS
        self.slider.setSingleStep(max(1, self._stops // 90))
        self.slider.setPageStep(max(1, self._stops // 9))

    def show_value(self) -> None:
        parameter, value = self.parameter, self.block.value
        self.box.setText(parameter.text(value))
        self.box.setCursorPosition(0)
        # While keys or a hand move it, it stays put: several stops may share one value.
        if parameter.at(self.slider.value() / self._stops) != value or not self.slider.hasFocus():
            self.slider.show_value(round(parameter.position(value) * self._stops), self._stops)

    def _slid(self, stop: int) -> None:
        along, default, gesture = stop / self._stops, self.parameter.default, self.slider.gesture
        near = abs(self.parameter.position(default) - along) < _SNAP
        # A lesson may narrow the range, but a default that is a word keeps its place.
        offered = isinstance(default, str) or self.parameter.low <= default <= self.parameter.high
        snaps = near and offered and gesture and self._stops == _STOPS
        self.propose(default if snaps else self.parameter.at(along), gesture)

    def _typed(self) -> None:
        if not self.box.isModified():
            return
        self.box.setModified(False)
        # A Chinese input method types full-width digits and its own full stop.
        text = unicodedata.normalize("NFKC", self.box.text()).replace("。", ".").replace("−", "-")
        share, zero = self.parameter.percent, self.parameter.zero
        text = "0" if zero and text.strip() in ("", _(zero)) else text
        self.propose(text.strip().removesuffix("%") + "e-2" if share else text)
        self.show_value()


class Menu(QComboBox):
    def __init__(self) -> None:
        super().__init__()
        self.setView(QListView())
        self.setMaxVisibleItems(24)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def set_entries(self, titles: Mapping[T, str], headings: Container[T] = ()) -> None:
        """By value. Those among `headings` only head a section."""
        self.clear()
        items = self.model()
        assert isinstance(items, QStandardItemModel)
        for value, title in titles.items():
            # Not addItem: PySide never learns that an item made by Qt is gone, and would then
            # take whatever comes to its address for it.
            item = QStandardItem(title)
            item.setData(value, Qt.ItemDataRole.UserRole)
            if value in headings:
                item.setEnabled(False)
                item.setFont(theme.current().font("heading", bold=True))
            items.appendRow(item)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(px(420), self.view().sizeHintForColumn(0) + px(16)))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ChoiceControl(_Control[Choice]):
    def build(self) -> None:
        super().build()
        self.menu = Menu()
        self.arrange((self.menu,), self.name, self.menu)
        self.menu.activated.connect(lambda index: self.propose(self.menu.itemData(index)))

    def declare(self) -> None:
        choice = self.parameter
        titles = {value: choice.text(value) for value in choice.options}
        self.menu.set_entries(titles, choice.headings)

    def show_value(self) -> None:
        self.menu.setCurrentIndex(self.menu.findData(self.block.value))


class SwitchControl(_Control[Switch]):
    def build(self) -> None:
        super().build()
        self.box = QCheckBox()
        # The name is a label of its own, since a check box's cannot wrap.
        self.arrange((self.box,), row(self.box, self.name, gap=0, grow=self.name))
        self.box.clicked.connect(self.propose)

    def show_value(self) -> None:
        self.box.setChecked(self.block.value)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.box.click()


class WordsControl(_Control[Words]):
    def build(self) -> None:
        super().build()
        self.editor = QPlainTextEdit()
        self.editor.setTabChangesFocus(True)
        self.editor.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.arrange((self.editor,), self.name, self.editor)
        self._pause = countdown(self, 400, lambda: self.propose(self.editor.toPlainText(), self))
        self.editor.textChanged.connect(self._pause.start)
        self.editor.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut and self._pause.isActive():
            self._pause.stop()
            self.propose(self.editor.toPlainText(), self)
        return False

    def declare(self) -> None:
        self.editor.setFixedHeight(px(14 + 18 * getattr(self.parameter, "lines", 1)))

    def show_value(self) -> None:
        if self.editor.toPlainText() != self.block.value:
            self.editor.setPlainText(self.block.value)
            self._pause.stop()


class LineControl(_Control[TypedLine]):
    def build(self) -> None:
        super().build()
        self.box = QLineEdit(maxLength=200)
        self.box.setObjectName("entry")
        self.arrange((self.box,), self.name, self.box)
        self.box.textEdited.connect(lambda text: self.propose(text, self))

    def declare(self) -> None:
        self.box.setPlaceholderText(self.parameter.hint)

    def show_value(self) -> None:
        if self.box.text() != self.block.value:
            self.box.setText(self.block.value)


class RowsControl(_Control[Rows]):
    def build(self) -> None:
        super().build()
        self.listed = label(name="muted", wrap=True)
        self.take = push_button(_("Use the selected rows"), self._take)
        self.clear = push_button(_("Clear"), lambda: self.propose(()))
        self.arrange((self.take,), self.name, self.listed, self.take, self.clear)

    def show_value(self) -> None:
        self.listed.setText(self.parameter.text(self.block.value))
        self.clear.setVisible(bool(self.block.value))

    def _take(self) -> None:
        if len(self.session.selection):
            self.propose((self.session.selection + 1).tolist())
        else:
            self.session.said.emit(_("First select some rows, in the Table tab or on the canvas."))


def control_for(parameter: Parameter) -> type[BlockWidget[Control]]:
    if isinstance(parameter, Number):
        return NumberControl
    if isinstance(parameter, Choice):
        return ChoiceControl
    if isinstance(parameter, Rows):
        return RowsControl
    if isinstance(parameter, TypedLine):
        return LineControl
    return SwitchControl if isinstance(parameter, Switch) else WordsControl
