"""One widget for each kind of parameter."""

import unicodedata

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QLineEdit,
    QListView,
    QPlainTextEdit,
    QWidget,
)

from mlstudio.core.base.i18n import _
from mlstudio.core.base.parameters import Choice, Integer, Number, Parameter, Switch
from mlstudio.ui.blocks.base import BlockWidget
from mlstudio.ui.session import Session
from mlstudio.ui.slider import Slider
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import column, countdown, label, row, tip

_STOPS = 900


class _Control(BlockWidget):
    gap = 6

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.name, self.hint = label(wrap=True), label(name="muted", wrap=True)
        self.hint.setContentsMargins(0, 0, 0, px(6))  # or it would seem to be about the next one
        self._parameter: Parameter | None = None

    def arrange(self, inputs: tuple[QWidget, ...], *rows: QWidget | QBoxLayout) -> None:
        self.inputs = inputs
        self.setLayout(column(*rows, self.hint, gap=2))

    def refresh(self) -> None:
        parameter = self.block.parameter
        if parameter != self._parameter:
            self._parameter = parameter
            name, about = _(parameter.label), _(parameter.help)
            self.name.setText(name)
            self.name.setVisible(bool(name) and self.block.path != "testing.method")
            self.hint.setText(about)
            self.setToolTip(tip(about))
            for widget in self.inputs:
                widget.setAccessibleName(name or about)
            self.declare(parameter)
        self.hint.setVisible(self.block.explained and bool(parameter.help))
        self.show_value()

    def declare(self, parameter: Parameter) -> None:
        pass

    def show_value(self) -> None:
        raise NotImplementedError

    def propose(self, value: object, gesture: object = None) -> None:
        if not self.session.change({self.block.path: value}, gesture):
            self.show_value()


class NumberControl(_Control):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.slider, self.box = Slider(), QLineEdit()
        self.box.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.box.setFixedWidth(px(68))
        self.arrange((self.box, self.slider), row(self.name, self.box), self.slider)
        self.slider.valueChanged.connect(self._slid)
        self.box.editingFinished.connect(self._typed)

    def declare(self, parameter: Parameter) -> None:
        assert isinstance(parameter, Number)
        whole = isinstance(parameter, Integer) and not parameter.log
        self._stops = max(1, min(_STOPS, int(parameter.high - parameter.low))) if whole else _STOPS
        self.slider.setSingleStep(max(1, self._stops // 90))
        self.slider.setPageStep(max(1, self._stops // 9))

    def show_value(self) -> None:
        parameter, value = self.block.parameter, self.block.value
        text = f"{100 * value:.4g}%" if parameter.percent else f"{value:.7g}"
        self.box.setText(_(parameter.zero) if parameter.zero and not value else text)
        self.box.setCursorPosition(0)
        # While keys or a hand move it, it stays put: several stops may share one value.
        if parameter.at(self.slider.value() / self._stops) != value or not self.slider.hasFocus():
            self.slider.show_value(round(parameter.position(value) * self._stops), self._stops)

    def _slid(self, stop: int) -> None:
        parameter, along = self.block.parameter, stop / self._stops
        usual = parameter.default
        sticky = self.slider.gesture and abs(parameter.position(usual) - along) < 0.008
        self.propose(
            usual if sticky and self._stops == _STOPS else parameter.at(along), self.slider.gesture
        )

    def _typed(self) -> None:
        if not self.box.isModified():
            return
        self.box.setModified(False)
        # A Chinese input method types full-width digits and its own full stop.
        text = unicodedata.normalize("NFKC", self.box.text()).replace("。", ".").replace("−", "-")
        share, zero = self.block.parameter.percent, self.block.parameter.zero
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

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(px(420), self.view().sizeHintForColumn(0) + px(16)))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ChoiceControl(_Control):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.menu = Menu()
        self.arrange((self.menu,), self.name, self.menu)
        self.menu.activated.connect(lambda index: self.propose(self.menu.itemData(index)))

    def declare(self, parameter: Parameter) -> None:
        assert isinstance(parameter, Choice)
        self.menu.clear()
        items = self.menu.model()
        assert isinstance(items, QStandardItemModel)
        for value, text in parameter.options.items():
            # Not addItem: PySide never learns that an item made by Qt is gone, and would then
            # take whatever comes to its address for it.
            item = QStandardItem(text if parameter.verbatim else _(text))
            item.setData(value, Qt.ItemDataRole.UserRole)
            if value in parameter.headings:
                item.setEnabled(False)
                item.setFont(self.look.font("heading", bold=True))
            items.appendRow(item)

    def show_value(self) -> None:
        self.menu.setCurrentIndex(self.menu.findData(self.block.value))


class SwitchControl(_Control):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.box = QCheckBox()
        line = row(self.box, self.name, gap=0)
        line.setStretch(1, 1)  # the name is a label of its own, since a check box's cannot wrap
        self.arrange((self.box,), line)
        self.box.clicked.connect(self.propose)

    def show_value(self) -> None:
        self.box.setChecked(self.block.value)

    def mouseReleaseEvent(self, event: object) -> None:
        self.box.click()


class WordsControl(_Control):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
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

    def declare(self, parameter: Parameter) -> None:
        self.editor.setFixedHeight(px(14 + 18 * getattr(parameter, "lines", 1)))

    def show_value(self) -> None:
        if self.editor.toPlainText() != self.block.value:
            self.editor.setPlainText(self.block.value)
            self._pause.stop()


def control_for(parameter: Parameter) -> type[BlockWidget]:
    kinds = {Number: NumberControl, Choice: ChoiceControl, Switch: SwitchControl}
    return next((w for kind, w in kinds.items() if isinstance(parameter, kind)), WordsControl)
