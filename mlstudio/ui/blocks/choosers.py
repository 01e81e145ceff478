"""Buttons and lists."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QProgressBar, QPushButton

from mlstudio.core.base.i18n import _
from mlstudio.core.views.panes.sidebar import model_menu
from mlstudio.ui.blocks.base import BlockWidget
from mlstudio.ui.session import Session
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import column, label, literal, push_button, row, tip


class ButtonBlock(BlockWidget):
    gap = 6

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.button = push_button("", lambda: session.change(self.block.changes))
        self.setLayout(row(self.button))

    def refresh(self) -> None:
        self.button.setText(literal(self.block.label))
        self.button.setToolTip(tip(self.block.help))
        self.button.setObjectName("corner" if self.block.corner else "")
        self.button.style().polish(self.button)


class SourceLinkBlock(BlockWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.button = push_button("", self._open, "link")
        self.setLayout(row(self.button))

    def refresh(self) -> None:
        self.button.setText(literal(self.block.label) + " →")

    def _open(self) -> None:
        from mlstudio.ui.source import SourceDialog

        SourceDialog(self.window(), self.block.module, self.block.name).show()


class ProgressBlock(BlockWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(_("Progress"))
        self.cancel = push_button(_("Cancel"), lambda: session.cancelled.emit(self))
        self.setLayout(row(self.bar, self.cancel, gap=10))

    def refresh(self) -> None:
        self.bar.setRange(0, max(1, self.block.total))
        self.bar.setValue(self.block.done)


class PickerBlock(BlockWidget):
    gap = 6

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.buttons: list[QPushButton] = []
        self.more = push_button("", lambda: None, "quiet")
        self.more.setMenu(menu := QMenu(self))
        menu.setToolTipsVisible(True)
        menu.aboutToShow.connect(self._fill_menu)
        self._column = column(self.more, gap=1)
        self.setLayout(self._column)

    def refresh(self) -> None:
        while len(self.buttons) < len(self.block.options):
            button = push_button("", partial(self._choose, len(self.buttons)), "option")
            button.setCheckable(True)
            self._column.insertWidget(len(self.buttons), button)
            self.buttons.append(button)
        for k, button in enumerate(self.buttons):
            button.setVisible(k < len(self.block.options))
        for button, (value, text, about) in zip(self.buttons, self.block.options, strict=False):
            button.setText(literal(text))
            button.setToolTip(tip(about))
            button.setChecked(value == self.block.value)
        self.more.setText(self.block.more)
        self.more.setVisible(bool(self.block.more))

    def _choose(self, index: int) -> None:
        if (value := self.block.options[index][0]) != self.block.value:
            self.session.change({self.block.path: value})
        self.refresh()

    def _fill_menu(self) -> None:
        menu = self.more.menu()
        menu.clear()
        for heading, options in model_menu(self.session.scene).items():
            menu.addSeparator()
            title = menu.addAction(heading)
            title.setEnabled(False)
            title.setFont(self.look.font("heading", bold=True))
            for value, text, about in options:
                entry = menu.addAction(text, partial(self.session.change, {self.block.path: value}))
                entry.setToolTip(tip(about))


class ChecklistBlock(BlockWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.name, self.list = label(), QListWidget()
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setUniformItemSizes(True)
        everything = push_button(_("All"), lambda: self._propose(self.block.options), "link")
        self.setLayout(column(row(self.name, None, everything), self.list, gap=2))
        self.list.itemChanged.connect(self._ticked)

    def refresh(self) -> None:
        options, chosen = self.block.options, set(self.block.value)
        self.name.setText(self.block.label)
        self.list.setAccessibleName(self.block.label)
        self.list.blockSignals(True)
        if tuple(item.text() for item in self._items) != options:
            self.list.clear()
            self.list.addItems(list(options))
        for item in self._items:
            item.setCheckState(
                Qt.CheckState.Checked if item.text() in chosen else Qt.CheckState.Unchecked
            )
        self.list.blockSignals(False)
        self.list.setFixedHeight(min(len(options), 7) * self.list.sizeHintForRow(0) + px(8))

    @property
    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(k) for k in range(self.list.count())]

    def _ticked(self) -> None:
        self._propose([i.text() for i in self._items if i.checkState() == Qt.CheckState.Checked])

    def _propose(self, names: list[str]) -> None:
        self.session.change({self.block.path: names})
