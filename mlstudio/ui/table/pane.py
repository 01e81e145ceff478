"""The table with its commands, kept in step with the session while it is in sight."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QItemSelectionModel, QObject, QPoint, Qt
from PySide6.QtGui import QActionGroup, QHideEvent, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from mlstudio.core.base.i18n import _
from mlstudio.core.data import edits
from mlstudio.core.scene.changes import with_edit
from mlstudio.core.views import table_edits
from mlstudio.core.views.panes.table import copied, result_columns
from mlstudio.core.views.registry import all_but_the_framing
from mlstudio.ui.panes import Job
from mlstudio.ui.session import Session
from mlstudio.ui.table.menu import column_menu
from mlstudio.ui.table.model import Sorting, TableModel
from mlstudio.ui.table.view import TableView
from mlstudio.ui.widgets import (
    Command,
    action,
    column,
    countdown,
    frame,
    push_button,
    row,
    tool_button,
)

Key, Held = Qt.Key, Qt.KeyboardModifier
_PLAIN = (Held.NoModifier, Held.ShiftModifier, Held.KeypadModifier)


class TablePane(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.rows = session, TableModel(session, self)
        self.view = TableView(self.rows)
        self.add = push_button(_("Add a row"), self.add_row, "link")
        self.delete = push_button(_("Delete rows"), self.delete_rows, "link")
        derive = partial(session.change, {"do": "derive"})
        self.derive = push_button(_("Derive a column…"), derive, "link")
        self.options = push_button(_("Column…"), self._open_menu_by_button)
        top = row(self._make_switch(), None, self.options, gap=4, pad=(8, 7))
        foot = row(self.add, self.delete, None, self.derive, gap=0, pad=(9, 2))
        self.setLayout(column(top, self.view, foot, gap=0))
        self._job = Job(session, result_columns, all_but_the_framing, self._show_results)
        self._fitted: list[object] = []  # the columns that the widths were chosen for
        # A drag on the canvas has first call on the processor.
        self._soon = countdown(self, 60, self.refresh)
        self._pause = countdown(self, 120, self._predict)
        header = self.view.horizontalHeader()
        header.sectionClicked.connect(self.open_menu)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(
            lambda at: self.open_menu(header.logicalIndexAt(at))
        )
        self.view.installEventFilter(self)
        self.view.doubleClicked.connect(self._explain_formula)
        session.changed.connect(self._follow)
        session.pointed.connect(self._point)

    def refresh(self) -> None:
        self._soon.stop()
        scene, rows = self.session.scene, self.rows
        if scene.data is not rows.table:
            regrouped = scene.data.ids is not rows.table.ids
            grown = len(scene.data.columns) > len(rows.table.columns)
            rows.show_table(scene.data)
            self.view.mirror(again=regrouped or grown)
            if grown and scene.data.columns[-1].formula:
                self._fit_columns()
                self.view.reveal(scene.data.columns[-1])
        self._fit_columns()
        if self._job.outdated:
            rows.stale = True
            self._pause.start()
        elif rows.stale or not rows.results:  # the scene may be back where the job last saw it
            self._show_results()
        self._point()
        self.view.viewport().update()

    def add_row(self) -> None:
        scene = self.session.scene
        data = edits.add_rows(scene.data, {scene.data.columns[0].name: np.nan})
        self.session.go(with_edit(scene, data))
        self.refresh()
        line = int(self.rows.lines_of(data.ids[-1:])[0])
        cells = (self.rows.index(line, j) for j in range(self.rows.columnCount()))
        cell = next(cell for cell in cells if cell.flags() & Qt.ItemFlag.ItemIsEditable)
        self.view.setFocus()
        self.view.setCurrentIndex(cell)
        self.view.edit(cell)

    def delete_rows(self) -> None:
        scene, top = self.session.scene, self.view.verticalScrollBar().value()
        line, j = self.view.currentIndex().row(), self.view.currentIndex().column()
        self.session.go(with_edit(scene, edits.erase_rows(scene.data, self.session.selection)))
        self.refresh()
        cell = self.rows.index(min(line, self.rows.rowCount() - 1), j)
        self.view.selectionModel().setCurrentIndex(cell, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.view.verticalScrollBar().setValue(top)

    def menu_for(self, j: int) -> QMenu:
        return column_menu(self, self.rows, j, self._sort)

    def open_menu(self, j: int) -> None:
        if j >= 0:
            header = self.view.horizontalHeader()
            corner = QPoint(max(header.sectionViewportPosition(j), 0), header.height())
            self.menu_for(j).popup(header.mapToGlobal(corner))

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause.stop()
        self._soon.stop()
        self._job.stop()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._follow_order()
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        run = self._command(event)
        # Letters choose tools elsewhere, but here they start an edit.
        typing = event.text().isprintable() and event.text().strip() and event.modifiers() in _PLAIN
        if event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(bool(run or typing or event.key() in (Key.Key_Home, Key.Key_End)))
            return event.isAccepted()
        fixed = not self.view.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable
        if not run and fixed and (typing or event.key() == Key.Key_F2):
            run = self._explain_formula  # or Qt would jump to a cell that starts with the letter
        if run:
            run()
        return bool(run)

    def _make_switch(self) -> QWidget:
        """In a wide table the model's columns would be far out of sight."""
        group = QActionGroup(self)
        about = _("Puts the target and what the model says of each row before the other columns.")
        for text, first in ((_("Data"), False), (_("Predictions"), True)):
            choose = partial(self._put_results_first, first)
            choice = action(self, text, choose, about=about if first else "", checkable=True)
            choice.setChecked(not first)
            group.addAction(choice)
        self.switch = group.actions()
        return frame("switch", row(*map(tool_button, self.switch), gap=0, pad=(2, 2)))

    def _explain_formula(self) -> bool:
        """Says why the present cell cannot be typed in, if it is a derived one."""
        own = self.rows.own_column(self.view.currentIndex().column())
        if not (own and own.formula):
            return False
        text = _(
            "“{name}” is computed from a formula. Edit the cells that it is computed from, or "
            "click its heading to change the formula.",
            name=own.name,
        )
        self.session.said.emit(text)
        return True

    def _command(self, event: QKeyEvent) -> Command | None:
        cell = self.view.currentIndex()
        if self.view.state() == TableView.State.EditingState:
            return None
        if event.matches(QKeySequence.StandardKey.Copy):
            return self._copy
        if event.matches(QKeySequence.StandardKey.Paste):
            text = QApplication.clipboard().text().strip()
            one = text and not {"\n", "\t"} & set(text)  # more cells are a table of their own
            return partial(self._fill, text) if one else None
        keys: dict[int, Command] = {
            Key.Key_Delete: self.delete_rows,
            Key.Key_Backspace: partial(self._fill, ""),
            Key.Key_Insert: self.add_row,
            Key.Key_Menu: self._open_menu_by_button,
        }
        if self.rows.own_column(cell.column()):
            enter = (Key.Key_Return, Key.Key_Enter)
            keys |= dict.fromkeys(enter, lambda: self._explain_formula() or self.view.edit(cell))
        return keys.get(event.key())

    def _fill(self, text: str) -> None:
        """Type in the present column of every selected row."""
        own = self.rows.own_column(self.view.currentIndex().column())
        if own and not self._explain_formula():
            self.rows.edit(table_edits.typed, self.session.selection, own.name, text)

    def _copy(self) -> None:
        runs, every = self.view.ranges(), range(self.rows.columnCount())
        js = sorted({j for run in runs for j in range(run.left(), run.right() + 1)})
        columns = list(filter(None, map(self.rows.column, js or every)))
        lines = self.rows.lines_of(self.session.selection)
        QApplication.clipboard().setText(copied(columns, self.rows.rows_on(lines)))

    def _open_menu_by_button(self) -> None:
        self.open_menu(max(self.view.currentIndex().column(), 0))

    def _sort(self, sorting: Sorting | None) -> None:
        self.rows.sort_by(sorting)
        self._fit_columns()
        self.view.mirror(again=True)
        self.view.horizontalHeader().viewport().update()
        self.view.verticalScrollBar().setValue(0)

    def _follow_order(self) -> None:
        """An order by a result follows each refit, but holds still while the table is in use."""
        rows, view = self.rows, self.view
        if not (rows.sorting and rows.sorting.of_result) or rows.edited is self.session.scene:
            return
        in_use = view.underMouse() or view.state() == TableView.State.EditingState
        if not in_use and rows.sort_by(rows.sorting):
            view.mirror(again=True)

    def _put_results_first(self, first: bool) -> None:
        self.rows.put_results_first(first)
        self._fit_columns()
        self.view.mirror(again=True)
        self.view.horizontalScrollBar().setValue(0)

    def _fit_columns(self) -> None:
        """Only those that are new in their place, so that the others keep a width set by hand."""
        rows, places = self.rows, range(self.rows.columnCount())
        kinds = (column and (column.kind, column.formula) for column in map(rows.column, places))
        now = [(rows.name(j), kind, rows.is_sorted_by(j)) for j, kind in enumerate(kinds)]
        self.view.fit_columns(j for j in places if self._fitted[j : j + 1] != [now[j]])
        self.view.widen_results()
        self._fitted = list(now)

    def _follow(self) -> None:
        if not self.isVisible():
            return
        in_use = self.view.hasFocus() or self.view.state() == TableView.State.EditingState
        if in_use or self.session.scene.data.ids is not self.rows.table.ids:
            self.refresh()
        elif not self._soon.isActive():
            self._soon.start()

    def _point(self) -> None:
        if self.isVisible():
            self.view.mirror()
            self.delete.setVisible(bool(len(self.session.selection)))

    def _predict(self) -> None:
        if self.session.scene.view["model"]:
            self._job.submit("live table")
        else:
            self._show_results()

    def _show_results(self) -> None:
        job, rows = self._job, self.rows
        count, rows.stale = rows.columnCount(), not job.fresh
        if not self.session.scene.view["model"]:
            rows.show_results([])
        elif job.scene and job.scene.data.ids is rows.table.ids:
            rows.show_results(job.result or [])
        self._follow_order()
        self._fit_columns()
        self.view.mirror(again=count != rows.columnCount())
        self.view.viewport().update()
        self.view.horizontalHeader().viewport().update()
