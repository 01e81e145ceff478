"""The table with its commands, kept in step with the session while it is in sight."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QItemSelectionModel, QObject, QPoint, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from mlstudio.core.base.i18n import _
from mlstudio.core.data import edits
from mlstudio.core.files.reading import KINDS, ROLES
from mlstudio.core.scene.changes import with_edit
from mlstudio.core.views import table_edits
from mlstudio.core.views.panes.table import copied, result_columns
from mlstudio.core.views.registry import all_but_the_framing
from mlstudio.ui.panes import Job
from mlstudio.ui.session import Session
from mlstudio.ui.table.model import TableModel
from mlstudio.ui.table.naming import NamingDialog, title_for
from mlstudio.ui.table.view import TableView
from mlstudio.ui.widgets import Command, add_option, column, countdown, push_button, row

Key, Held = Qt.Key, Qt.KeyboardModifier
_PLAIN = (Held.NoModifier, Held.ShiftModifier, Held.KeypadModifier)


class TablePane(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.rows = session, TableModel(session, self)
        self.view = TableView(self.rows)
        self.add = push_button(_("Add a row"), self.add_row)
        self.delete = push_button(_("Delete rows"), self.delete_rows)
        self.options = push_button(_("Column…"), self._open_menu_by_button)
        commands = row(self.add, self.delete, None, self.options, gap=4, pad=(8, 7))
        self.setLayout(column(commands, self.view, gap=0))
        self.setContentsMargins(0, 0, 0, 6)  # clear of the card's round corners
        self._job = Job(session, result_columns, all_but_the_framing, self._show_results)
        self._fitted: object = None  # the columns that the widths were chosen for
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
        session.changed.connect(self._follow)
        session.pointed.connect(self._point)

    def refresh(self) -> None:
        self._soon.stop()
        scene, rows = self.session.scene, self.rows
        if scene.data is not rows.table:
            regrouped = scene.data.ids is not rows.table.ids
            rows.show_table(scene.data)
            self.view.mirror(again=regrouped)
        if (names := [(c.name, c.kind) for c in rows.table.columns]) != self._fitted:
            self._fitted = names
            self.view.fit_columns()
        if self._job.outdated:
            rows.stale = True
            self._pause.start()
        self._point()
        self.view.viewport().update()

    def add_row(self) -> None:
        scene = self.session.scene
        data = edits.add_rows(scene.data, {scene.data.columns[0].name: np.nan})
        self.session.go(with_edit(scene, data))
        self.refresh()
        cell = self.rows.index(int(self.rows.lines_of(data.ids[-1:])[0]), 0)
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
        menu, rows = QMenu(self), self.rows
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text, sorting in (
            (_("Sort ascending"), (j, False)),
            (_("Sort descending"), (j, True)),
            (_("Original order"), None),
        ):
            add_option(menu, text, rows.sorting == sorting, partial(self._sort, sorting))
        if j < len(rows.table.columns):
            name = rows.table.columns[j].name
            for titles, now, change in (
                (ROLES, rows.table.role(name), table_edits.with_role),
                (KINDS, rows.table.columns[j].kind, table_edits.with_kind),
            ):
                menu.addSeparator()
                for key, title in titles.items():
                    add_option(menu, _(title), key == now, partial(rows.edit, change, name, key))
            menu.addSeparator()
            title = title_for(rows.table, name) + "…"
            menu.addAction(title, lambda: NamingDialog(self, self.session, name).show())
        return menu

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
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        run = self._command(event)
        # Letters choose tools elsewhere, but here they start an edit.
        typing = event.text().isprintable() and event.text().strip() and event.modifiers() in _PLAIN
        if event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(bool(run or typing or event.key() in (Key.Key_Home, Key.Key_End)))
            return event.isAccepted()
        if run:
            run()
        return bool(run)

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
        if cell.isValid() and cell.column() < len(self.rows.table.columns):
            keys |= dict.fromkeys((Key.Key_Return, Key.Key_Enter), lambda: self.view.edit(cell))
        return keys.get(event.key())

    def _fill(self, text: str) -> None:
        """Type in the present column of every selected row."""
        if 0 <= (j := self.view.currentIndex().column()) < len(self.rows.table.columns):
            name = self.rows.table.columns[j].name
            self.rows.edit(table_edits.typed, self.session.selection, name, text)

    def _copy(self) -> None:
        table, runs = self.rows.table, self.view.ranges()
        js = sorted({j for run in runs for j in range(run.left(), run.right() + 1)})
        columns = list(filter(None, map(self.rows.column, js or range(len(table.columns)))))
        lines = self.rows.lines_of(self.session.selection)
        QApplication.clipboard().setText(copied(columns, self.rows.rows_on(lines)))

    def _open_menu_by_button(self) -> None:
        self.open_menu(max(self.view.currentIndex().column(), 0))

    def _sort(self, sorting: tuple[int, bool] | None) -> None:
        self.rows.sort_by(sorting)
        self.view.mirror(again=True)
        self.view.verticalScrollBar().setValue(0)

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
            self.delete.setEnabled(bool(len(self.session.selection)))

    def _predict(self) -> None:
        if self.session.scene.view["model"]:
            self._job.submit("live table")
        else:
            self._show_results()

    def _show_results(self) -> None:
        job, rows = self._job, self.rows
        same_rows = job.scene and job.scene.data.ids is rows.table.ids
        results = job.result if same_rows and self.session.scene.view["model"] else None
        if rows.show_results(results or [], stale=not job.fresh):
            self.view.mirror(again=True)
            self.view.fit_columns()
        self.view.viewport().update()
        self.view.horizontalHeader().viewport().update()
