"""A scene's rows for Qt's table view, which asks only for the cells that are in sight."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from mlstudio.core.base.arrays import Ints
from mlstudio.core.base.i18n import _
from mlstudio.core.base.numerals import number
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.files.reading import ROLES
from mlstudio.core.scene import Scene
from mlstudio.core.views import table_edits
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


class TableModel(QAbstractTableModel):
    """A *line* is a place on the screen, and a *row* a place in the data. The last columns hold
    what the model says of each row."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self.table = session, session.scene.data
        self.sorting: tuple[int, bool] | None = None  # a column, and whether it descends
        self.results: list[Column] = []  # with none, one empty column stands in their place
        self.stale = False  # the results are for an earlier scene
        self._arrange()

    def show_table(self, table: Dataset) -> None:
        """After an edit the lines stay where they are, so that a cell does not run away."""
        before = self.table
        if table.ids is before.ids and len(table.columns) == len(before.columns):
            self.table = table
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(table.columns))
            return
        if (table.title, len(table.columns)) != (before.title, len(before.columns)):
            self.sorting = None
        self.beginResetModel()
        self.table, self.results = table, []
        self._arrange()
        self.endResetModel()

    def show_results(self, results: list[Column], stale: bool) -> bool:
        """Returns whether that changed the number of columns, and so reset the view."""
        reset = max(len(results), 1) != max(len(self.results), 1)
        self.results, self.stale = results, stale
        if reset:
            self.sort_by(self.sorting)
        return reset

    def sort_by(self, sorting: tuple[int, bool] | None) -> None:
        self.beginResetModel()
        self.sorting = sorting
        self._arrange()
        self.endResetModel()

    def column(self, j: int) -> Column | None:
        count = len(self.table.columns)
        if j < count:
            return self.table.columns[j]
        return self.results[j - count] if j - count < len(self.results) else None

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
            return True
        return False

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self._rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.table.columns) + max(len(self.results), 1)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if index.column() < len(self.table.columns) else _FIXED

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role not in _ANSWERED or (column := self.column(index.column())) is None:
            return None
        row = self._rows[index.row()]
        value, derived = column.values[row], column in self.results
        if role == Role.DisplayRole:
            if column.kind != "numeric" or np.isnan(value):
                return column.text(value)[:200]
            text = column.text(value).replace("-", "−")
            return text if len(text) <= (4 if derived else 10) else number(value, 4)
        if role == Role.TextAlignmentRole:
            return RIGHT if column.kind == "numeric" else LEFT
        if role == Role.ForegroundRole:
            return theme.current().color(self._tone(column, row))
        text = column.text(value)
        return text if role == Role.EditRole else tip(text[:500] if len(text) > 10 else "")

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        name, ids = self.table.columns[index.column()].name, self.ids_on(np.array([index.row()]))
        return self.edit(table_edits.typed, ids, name, str(value))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        if orientation == Qt.Orientation.Vertical:
            shown = role == Role.DisplayRole and section < len(self._rows)
            return str(self._rows[section] + 1) if shown else None
        if role == Role.ToolTipRole:
            return tip(self.name(section))
        return self.name(section) if role == Role.DisplayRole else None

    def name(self, j: int) -> str:
        column = self.column(j)
        return column.name if column else _("Predicted")

    def role_title(self, j: int) -> str:
        if j >= len(self.table.columns):
            return ""
        return _(ROLES[self.table.role(self.table.columns[j].name)])

    def _tone(self, column: Column, row: int) -> str:
        table = self.table
        if column not in self.results:
            return "muted" if table.role(column.name) == "ignored" else "ink"
        if self.stale:
            return "idle"
        truth = table.column(table.target).values[row] if column.levels and table.target else np.nan
        return "muted" if np.isnan(truth) or truth == column.values[row] else "bad"

    def _arrange(self) -> None:
        self._rows = np.arange(len(self.table))
        if self.sorting and (column := self.column(self.sorting[0])):
            keys = column.values
            if column.kind == "categorical" and not _spells_numbers(column):
                names = [level.casefold() for level in column.levels or ()]
                ranks = np.argsort(sorted(range(len(names)), key=names.__getitem__))
                keys = np.append(ranks, np.nan)[np.nan_to_num(keys, nan=-1).astype(int)]
            self._rows = np.argsort(-keys if self.sorting[1] else keys, kind="stable")
        self._lines = np.empty_like(self._rows)
        self._lines[self._rows] = np.arange(len(self._rows))


def _spells_numbers(column: Column) -> bool:
    """Such levels are in order of size already, and by spelling 10 would come before 2."""
    return all(level.lstrip("-").replace(".", "").isdigit() for level in column.levels or ())
