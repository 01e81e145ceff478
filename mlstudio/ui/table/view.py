"""The grid itself: its two-line headings, its editors and its marks on rows."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np
from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QItemSelectionRange,
    QRect,
    QRectF,
    Qt,
)
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from mlstudio.core.base.arrays import Ints
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data.dataset import Column
from mlstudio.core.views.table_edits import typed
from mlstudio.ui import theme
from mlstudio.ui.blocks.controls import Menu
from mlstudio.ui.paint.text import RIGHT, draw_line, width_of
from mlstudio.ui.session import NO_ROWS
from mlstudio.ui.table.model import Index, TableModel
from mlstudio.ui.theme import px

MAX_LISTED = 200  # levels in a cell's menu
_WIDE = 160  # pixels, enough for a date with its time
_ARROWS = {"ascending": "↑", "descending": "↓", "size": "↓±"}
_MAX_RUNS = 300  # Qt is slow on a selection in more pieces


class _Header(QHeaderView):
    def __init__(self, rows: TableModel) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.rows = rows
        self.setSectionsClickable(True)
        self.setFixedHeight(px(38))
        self.setStretchLastSection(True)
        self.setMinimumSectionSize(px(44))
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def paintSection(self, painter: QPainter, rect: QRect, j: int) -> None:
        look, rows = theme.current(), self.rows
        painter.fillRect(rect, look.color("well"))
        painter.fillRect(rect.adjusted(rect.width() - 1, 0, 0, 0), look.color("border"))
        line = QRectF(rect.left() + px(5), rect.top() + px(3), rect.width() - px(9), px(17))
        name = _heading(rows, j)
        draw_line(painter, line, name, look.font("small", bold=True), look.color("ink"))
        target = rows.own_column(j) and rows.name(j) == rows.table.target
        ink = look.color("accent" if target else "muted")
        line.translate(0, px(15))
        draw_line(painter, line, rows.caption(j), look.font("heading"), ink)


def _heading(rows: TableModel, j: int) -> str:
    arrow = _ARROWS[rows.sorting.order] if rows.sorting and rows.is_sorted_by(j) else ""
    return arrow + rows.name(j)


class _Editors(QStyledItemDelegate):
    def __init__(self, rows: TableModel) -> None:
        super().__init__(rows)
        self.rows, self.session = rows, rows.session

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        column = self.rows.column(index.column())
        assert column is not None
        editor: QLineEdit | QComboBox = QLineEdit()
        if column.levels and len(column.levels) <= MAX_LISTED:
            editor = menu = Menu()
            menu.setEditable(True)
            menu.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            menu.setCompleter(None)  # type: ignore[arg-type]  # it would finish a new word as an old
            menu.addItems(column.levels)
            menu.activated.connect(lambda: self._picked(menu))
        editor.setParent(parent)
        editor.setAccessibleName(column.name)
        cell = self.rows.ids_on(np.array([index.row()])), column.name
        _box_of(editor).textEdited.connect(lambda text: self._announce(*cell, text))
        return editor

    def destroyEditor(self, editor: QWidget, index: Index) -> None:
        self.session.typing.emit(None)
        super().destroyEditor(editor, index)

    def _picked(self, menu: QComboBox) -> None:
        if menu.hasFocus():  # it also says so on losing the focus, when the cell is done already
            self.commitData.emit(menu)

    def _announce(self, ids: Ints, name: str, text: str) -> None:
        """So that autosave has the cell, though the user has not finished it."""
        with suppress(StudioError):  # "1e" is on its way to being a number
            self.session.typing.emit(typed(self.session.scene, ids, name, text))

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        text = index.data(Qt.ItemDataRole.EditRole)
        if isinstance(editor, QComboBox):
            editor.setCurrentIndex(editor.findText(text))
        _box_of(editor).setText(text)
        _box_of(editor).selectAll()

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        model.setData(index, _box_of(editor).text())

    def updateEditorGeometry(
        self, editor: QWidget, option: QStyleOptionViewItem, index: Index
    ) -> None:
        box, room = QRect(option.rect), editor.parentWidget()
        box.setWidth(max(box.width(), px(_WIDE)))  # for all of a number's digits
        box.moveRight(min(box.right(), room.width() - 1 if room else box.right()))
        editor.setGeometry(box)


def _box_of(editor: QWidget) -> QLineEdit:
    box = editor.lineEdit() if isinstance(editor, QComboBox) else editor
    assert isinstance(box, QLineEdit)
    return box


class TableView(QTableView):
    def __init__(self, rows: TableModel) -> None:
        super().__init__()
        self.rows, self.session = rows, rows.session
        self._mirroring = False
        self._selection: Ints | None = None  # the session's, when it was last shown
        self._selected, self._lit = NO_ROWS, NO_ROWS  # lines
        self.setHorizontalHeader(_Header(rows))
        self.horizontalHeader().sectionPressed.disconnect()  # a click opens the column's menu
        self.setModel(rows)
        self.setItemDelegate(_Editors(rows))
        self.setAccessibleName(_("Table"))
        self.setMouseTracking(True)
        self.setWordWrap(False)
        self.setCornerWidget(QWidget())
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(px(24))
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag(RIGHT))
        self.setObjectName("table")

    def fit_columns(self, places: Iterable[int]) -> None:
        """By the first lines only, since there may be very many."""
        rows, look = self.rows, theme.current()
        for j in places:
            lines = range(min(rows.rowCount(), 20 if j < 30 else 2))
            widths = [width_of(rows.index(i, j).data() or "", look.font()) for i in lines]
            levels = column.levels if (column := rows.column(j)) else None
            widths += [width_of(level, look.font()) for level in (levels or ())[:10]]
            widths += [width_of(_heading(rows, j), look.font("small", bold=True))]
            widths += [width_of(rows.caption(j), look.font("heading"))]
            self.setColumnWidth(j, min(max(widths) + px(13), px(_WIDE)))

    def widen_results(self) -> None:
        """Their numbers change with each fit. They never shrink, so that they do not tremble."""
        font = theme.current().font()
        for j in self.rows.result_places:
            for text in self.rows.extremes(j):
                self.setColumnWidth(j, max(self.columnWidth(j), width_of(text, font) + px(13)))

    def reveal(self, column: Column) -> None:
        places = range(self.rows.columnCount())
        j = next(j for j in places if self.rows.column(j) is column)
        self.updateGeometries()  # so that it can scroll that far
        self.scrollTo(self.rows.index(max(self.rowAt(0), 0), j))

    def ranges(self) -> list[QItemSelectionRange]:
        selection = self.selectionModel().selection()
        return [selection.at(k) for k in range(selection.count())]

    def mirror(self, again: bool = False) -> None:
        """Show the session's selection and lit rows, and bring a single one into sight."""
        lit = self.rows.lines_of(self.session.lit)
        moved = again or self._selection is not self.session.selection
        if not moved and np.array_equal(lit, self._lit):
            return
        self._lit, wanted = lit, lit
        if moved:
            self._selection = self.session.selection
            self._selected = self.rows.lines_of(self._selection)
            self._select(self._selected)
            wanted = NO_ROWS if again else self._selected[:1]
        editing = self.state() == QTableView.State.EditingState
        if len(wanted) == 1 and not editing and not self.underMouse():
            self.scrollTo(self.rows.index(int(wanted[0]), max(self.columnAt(px(20)), 0)))
        self.viewport().update()

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._mirroring and self.isVisible():
            chosen = np.zeros(self.rows.rowCount(), dtype=bool)
            for run in self.ranges():
                chosen[run.top() : run.bottom() + 1] = True
            self._selected = np.flatnonzero(chosen)
            self._selection = self.rows.ids_on(self._selected)
            self.session.point(selection=self._selection)
            self.session.choose_case(self._selection)
            self.viewport().update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        line = self.rowAt(int(event.position().y()))
        lines = np.array([line]) if line >= 0 else NO_ROWS
        if not np.array_equal(lines, self._lit):
            self.session.point(lit=self.rows.ids_on(lines))

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.session.point(lit=NO_ROWS)
        return super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        look, first = theme.current(), max(self.rowAt(0), 0)
        beyond = first + self.height() // px(24) + 2
        with QPainter(self.viewport()) as painter:
            for lines, opacity in ((self._selected, 0.07), (self._lit, 0.16)):
                for line in lines[slice(*np.searchsorted(lines, (first, beyond)))].tolist():
                    band = QRect(0, self.rowViewportPosition(line), self.width(), px(24))
                    painter.fillRect(band, look.color("accent", opacity))
        super().paintEvent(event)

    def _select(self, lines: Ints) -> None:
        runs, last = QItemSelection(), self.rows.columnCount() - 1
        breaks = np.flatnonzero(np.diff(lines) > 1) + 1
        if len(lines) and len(breaks) < _MAX_RUNS:
            for run in np.split(lines, breaks):
                runs.select(self.rows.index(int(run[0]), 0), self.rows.index(int(run[-1]), last))
        self._mirroring = True
        self.selectionModel().select(runs, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._mirroring = False
