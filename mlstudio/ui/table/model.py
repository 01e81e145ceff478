"""A scene's rows for Qt's table view, which asks only for the cells that are in sight."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from mlstudio.core.base.arrays import Ints
from mlstudio.core.base.i18n import _
from mlstudio.core.base.numerals import number
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.files.reading import ROLES
from mlstudio.core.scene import Scene
from mlstudio.core.views import table_edits
from mlstudio.core.views.panes.table import ResultColumn, carried_over
from mlstudio.ui import theme
from mlstudio.ui.paint.text import LEFT, RIGHT
from mlstudio.ui.session import Session
from mlstudio.ui.widgets import tip

Role = Qt.ItemDataRole
_TOP = QModelIndex()
Index: TypeAlias = QModelIndex | QPersistentModelIndex
_TEXTS = {Role.DisplayRole, Role.EditRole, Role.ToolTipRole}
_ANSWERED = _TEXTS | {Role.TextAlignmentRole, Role.ForegroundRole}
_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable


class Sorting(NamedTuple):
    name: str  # a column's, so that it holds wherever the column moves to
    of_result: bool  # the table may have a column of the same name
    order: str  # "ascending", "descending" or "size", which is the largest first whatever its sign


class TableModel(QAbstractTableModel):
    """A *line* is a place on the screen, and a *row* a place in the data. What the model says of
    each row stands after the table's columns, or else with the target before them."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self.table = session, session.scene.data
        self.sorting: Sorting | None = None
        self.results: list[ResultColumn] = []  # with none, one empty column stands in their place
        self.results_first = False
        self.stale = False  # the results are for an earlier scene
        self.edited: Scene | None = None  # what the last edit in the table led to
        self._place_columns()
        self._arrange(self._sorted_rows())

    def show_table(self, table: Dataset) -> None:
        """After an edit the lines stay where they are, so that a cell does not run away."""
        before = self.table
        if table.ids is before.ids and len(table.columns) == len(before.columns):
            self.table = table
            self._place_columns()
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self._columns) - 1)
            return
        self.beginResetModel()
        if (table.title, table.source) != (before.title, before.source):
            self.sorting, self.results = None, []
        self.table, self.results = table, carried_over(self.results, before, table)
        self._place_columns()
        self._arrange(self._sorted_rows())
        self.endResetModel()

    def show_results(self, results: list[ResultColumn]) -> None:
        """Columns come and go with no reset, which would close a cell that is being typed in."""
        start = self.result_places.start
        old, new = max(len(self.results), 1), max(len(results), 1)
        if new > old:
            self.beginInsertColumns(_TOP, start + old, start + new - 1)
        elif new < old:
            self.beginRemoveColumns(_TOP, start + new, start + old - 1)
        self.results = results
        self._place_columns()
        if new > old:
            self.endInsertColumns()
        elif new < old:
            self.endRemoveColumns()

    def put_results_first(self, first: bool) -> None:
        self.beginResetModel()
        self.results_first = first
        self._place_columns()
        self.endResetModel()

    def sort_by(self, sorting: Sorting | None) -> bool:
        """Returns whether any row moved, which resets the view."""
        self.sorting = sorting
        if np.array_equal(rows := self._sorted_rows(), self._rows):
            return False
        self.beginResetModel()
        self._arrange(rows)
        self.endResetModel()
        return True

    def column(self, j: int) -> Column | None:
        return self._columns[j] if 0 <= j < len(self._columns) else None

    def own_column(self, j: int) -> Column | None:
        """The column at `j` if it is one of the table's, and not of the results."""
        column = self.column(j)
        return None if isinstance(column, ResultColumn) else column

    def sorting_by(self, j: int, order: str) -> Sorting:
        return Sorting(self.name(j), self.own_column(j) is None, order)

    def is_sorted_by(self, j: int) -> bool:
        return self.sorting is not None and self.sorting == self.sorting_by(j, self.sorting.order)

    def rows_on(self, lines: Ints) -> Ints:
        return self._rows[lines]

    def ids_on(self, lines: Ints) -> Ints:
        return self.table.ids[np.sort(self._rows[lines])]

    def lines_of(self, ids: Ints) -> Ints:
        return np.sort(self._lines[self.table.rows(ids)])

    def edit(self, change: Callable[..., Scene], *arguments: object) -> bool:
        """Go to `change(scene, *arguments)`, or say why not."""
        with self.session.reporting():
            self.session.go(change(self.session.scene, *arguments))
            self.edited = self.session.scene
            return True
        return False

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self._rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self._columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        column = self.own_column(index.column())
        return _EDITABLE if column and not column.formula else _FIXED

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role not in _ANSWERED or (column := self.column(index.column())) is None:
            return None
        row = self._rows[index.row()]
        value = column.values[row]
        if role == Role.DisplayRole:
            return shown_text(column, value)
        if role == Role.TextAlignmentRole:
            return RIGHT if column.kind == "numeric" else LEFT
        if role == Role.ForegroundRole:
            return theme.current().color(self._tone(column, row))
        text = column.text(value)
        return text if role == Role.EditRole else tip(text[:500] if len(text) > 10 else "")

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        name, ids = self.name(index.column()), self.ids_on(np.array([index.row()]))
        return self.edit(table_edits.typed, ids, name, str(value))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        if orientation == Qt.Orientation.Vertical:
            shown = role == Role.DisplayRole and section < len(self._rows)
            return str(self._rows[section] + 1) if shown else None
        if role == Role.ToolTipRole:
            return "".join(map(tip, self._about(section).splitlines()))
        return self.name(section) if role == Role.DisplayRole else None

    def name(self, j: int) -> str:
        column = self.column(j)
        return column.name if column else _("Predicted")

    def extremes(self, j: int) -> list[str]:
        """A result's lowest and highest cells, which are as wide as most of its others."""
        column = self.column(j)
        if not isinstance(column, ResultColumn) or column.levels:
            return []
        return [
            shown_text(column, end.reduce(column.values, initial=np.nan))
            for end in (np.fmin, np.fmax)
        ]

    def caption(self, j: int) -> str:
        """What stands under its name."""
        column = self.column(j)
        if column is None or isinstance(column, ResultColumn):
            return column.caption if column else ""
        role = _(ROLES[self.table.role(column.name)])
        return _("{role} · derived", role=role) if column.formula else role

    def _about(self, j: int) -> str:
        column, name = self.column(j), self.name(j)
        if isinstance(column, ResultColumn):
            return f"{name}\n{column.help}"
        return f"{name} = {column.formula}" if column and column.formula not in ("", name) else name

    def _tone(self, column: Column, row: int) -> str:
        if not isinstance(column, ResultColumn):
            return "muted" if self.table.role(column.name) == "ignored" else "ink"
        if self.stale:
            return "idle"
        if not (column.levels and self._target and column.levels == self._target.levels):
            return "muted"
        truth = self._target.values[row]
        return "muted" if np.isnan(truth) or truth == column.values[row] else "bad"

    def _place_columns(self) -> None:
        own = self.table.columns
        self._target = next((c for c in own if c.name == self.table.target), None)
        before = [c for c in own if c is self._target or not self.results_first]
        after = [c for c in own if c is not self._target and self.results_first]
        results: list[Column | None] = [*self.results] or [None]
        self._columns = [*before, *results, *after]
        self.result_places = range(len(before), len(self._columns) - len(after))

    def _sorted_rows(self) -> Ints:
        """Gaps come last in every order."""
        places = filter(self.is_sorted_by, range(len(self._columns)))
        if self.sorting is None or (column := self.column(next(places, -1))) is None:
            return np.arange(len(self.table))
        keys = np.abs(column.values) if self.sorting.order == "size" else column.values
        if column.kind == "categorical" and not _spells_numbers(column):
            names = [level.casefold() for level in column.levels or ()]
            keys = column.by_level(np.argsort(sorted(range(len(names)), key=names.__getitem__)))
        return np.argsort(keys if self.sorting.order == "ascending" else -keys, kind="stable")

    def _arrange(self, rows: Ints) -> None:
        self._rows, self._lines = rows, np.empty_like(rows)
        self._lines[rows] = np.arange(len(rows))


def shown_text(column: Column, value: float) -> str:
    """A cell, with a long number rounded."""
    if column.kind != "numeric" or np.isnan(value):
        return column.text(value)[:200]
    if isinstance(column, ResultColumn):
        return column.shown(value)
    text = column.text(value).replace("-", "−")
    return text if len(text) <= 10 else number(value, 4)


def _spells_numbers(column: Column) -> bool:
    """Such levels are in order of size already, and by spelling 10 would come before 2."""
    return all(level.lstrip("-").replace(".", "").isdigit() for level in column.levels or ())
