"""Every new row beside its prediction, in a table that scrolls, sorts and copies."""

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QHeaderView, QTableView

from mlstudio.core.base.i18n import _
from mlstudio.core.data.dataset import Column
from mlstudio.core.files.predictions import id_columns
from mlstudio.core.views.panes.predict import Sheet, cell_of
from mlstudio.core.views.panes.table import copied
from mlstudio.ui import theme
from mlstudio.ui.blocks.base import BlockWidget
from mlstudio.ui.blocks.view import WIDGETS
from mlstudio.ui.paint.text import LEFT, RIGHT, width_of
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import column

Role = Qt.ItemDataRole
_TOP = QModelIndex()
_LINE, _LINES_IN_SIGHT, _MEASURED = 24, 11, 30


class _SheetModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.columns: list[Column] = []
        self.said: list[Column] = []  # those of them that came from the model
        self.stale = False  # and from an earlier one
        self.rows = np.zeros(0, dtype=int)  # in the order shown

    def show(self, columns: list[Column], said: list[Column]) -> None:
        self.beginResetModel()
        self.columns, self.said, self.rows = columns, said, np.arange(len(columns[0].values))
        self.endResetModel()

    def sort(self, j: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if 0 <= j < len(self.columns):
            sign = 1 if order == Qt.SortOrder.AscendingOrder else -1
            self.layoutAboutToBeChanged.emit()
            self.rows = np.argsort(sign * self.columns[j].values, kind="stable")
            self.layoutChanged.emit()

    def rowCount(self, parent: QModelIndex | QPersistentModelIndex = _TOP) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: QModelIndex | QPersistentModelIndex = _TOP) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: QModelIndex | QPersistentModelIndex, role: int = 0) -> object:
        shown = self.columns[index.column()]
        if role == Role.DisplayRole:
            return cell_of(shown, self.rows[index.row()]).text[:200]
        if role == Role.TextAlignmentRole:
            return RIGHT if shown.kind == "numeric" else LEFT
        if role == Role.ForegroundRole:
            said = "idle" if self.stale else "accent"
            return theme.current().color(said if shown in self.said else "ink")
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        if role != Role.DisplayRole or orientation == Qt.Orientation.Vertical:
            return None
        return self.columns[section].name[:60]


class SheetBlock(BlockWidget[Sheet]):
    def build(self) -> None:
        self.cells, self.view = _SheetModel(), QTableView()
        self.cells.setParent(self)
        self.view.setModel(self.cells)
        self.view.setAccessibleName(_("Predictions"))
        self.view.setObjectName("sheet")
        self.view.setWordWrap(False)
        self.view.setTabKeyNavigation(False)
        self.view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.view.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.view.setSortingEnabled(True)
        lines = self.view.verticalHeader()
        lines.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        lines.setDefaultSectionSize(px(_LINE))
        lines.hide()
        copy = QShortcut(QKeySequence.StandardKey.Copy, self.view, self._copy)
        copy.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.setLayout(column(self.view))

    def set_block(self, block: Sheet, stale: bool = False) -> None:
        self.cells.stale = stale
        self.view.viewport().update()
        super().set_block(block)

    def refresh(self) -> None:
        scene, said = self.session.scene, list(self.block.said)
        if scene.new is None or scene.new.token != self.block.token:
            return  # its successor is on its way
        ids = id_columns(scene.data, scene.new)
        self.cells.show([*ids, *said, *(c for c in scene.new.columns if c not in ids)], said)
        header, font = self.view.horizontalHeader(), self.look.font(bold=True)
        self.cells.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        for j, shown in enumerate(self.cells.columns[:_MEASURED]):
            texts = [cell_of(shown, row).text for row in self.cells.rows[:_MEASURED]]
            widest = max(width_of(text[:60], font) for text in (shown.name, *texts))
            self.view.setColumnWidth(j, min(round(widest) + px(26), px(260)))

    def height_for(self, width: int) -> int:
        return px(_LINE) * min(len(self.cells.rows), _LINES_IN_SIGHT) + px(46)

    def _copy(self) -> None:
        selection, chosen = self.view.selectionModel().selection(), set[int]()
        lines = np.zeros(len(self.cells.rows), dtype=bool)
        for run in map(selection.at, range(selection.count())):
            lines[run.top() : run.bottom() + 1] = True
            chosen.update(range(run.left(), run.right() + 1))
        if columns := [self.cells.columns[j] for j in sorted(chosen)]:
            self.session.change({"copy": copied(columns, self.cells.rows[lines])})


WIDGETS[Sheet] = SheetBlock
