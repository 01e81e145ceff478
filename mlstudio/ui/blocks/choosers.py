"""Buttons and lists."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QProgressBar

from mlstudio.core.base.blocks import Button, Checklist, Progress, SourceLink
from mlstudio.core.base.i18n import _
from mlstudio.ui.blocks.base import BlockWidget
from mlstudio.ui.blocks.code import SourceDialog
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import column, label, literal, push_button, restyle, row, tip

_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class ButtonBlock(BlockWidget[Button]):
    gap = 6

    def build(self) -> None:
        self.button = push_button("", lambda: self.session.change(self.block.changes))
        self.setLayout(row(self.button))

    def refresh(self) -> None:
        self.button.setText(literal(self.block.label))
        self.button.setToolTip(tip(self.block.help))
        restyle(self.button, "corner" if self.block.corner else "")


class SourceLinkBlock(BlockWidget[SourceLink]):
    def build(self) -> None:
        self.button = push_button("", self._open, "link")
        self.setLayout(row(self.button))

    def refresh(self) -> None:
        self.button.setText(literal(self.block.label) + " →")

    def _open(self) -> None:
        SourceDialog(self.window(), self.block.module, self.block.name).show()


class ProgressBlock(BlockWidget[Progress]):
    def build(self) -> None:
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(_("Progress"))
        self.cancel = push_button(_("Cancel"), partial(self.session.cancelled.emit, self))
        self.setLayout(row(self.bar, self.cancel, gap=10))

    def refresh(self) -> None:
        self.bar.setRange(0, max(1, self.block.total))
        self.bar.setValue(self.block.done)


class ChecklistBlock(BlockWidget[Checklist]):
    def build(self) -> None:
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
            item.setCheckState(_TICKED if item.text() in chosen else _UNTICKED)
        self.list.blockSignals(False)
        self.list.setFixedHeight(min(len(options), 7) * self.list.sizeHintForRow(0) + px(8))

    @property
    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(k) for k in range(self.list.count())]

    def _ticked(self) -> None:
        self._propose(tuple(item.text() for item in self._items if item.checkState() == _TICKED))

    def _propose(self, names: tuple[str, ...]) -> None:
        self.session.change({self.block.path: names})
