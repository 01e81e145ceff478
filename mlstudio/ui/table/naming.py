"""Renaming a column and its values, and putting the values in order."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget

from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.views import table_edits
from mlstudio.ui.session import Session
from mlstudio.ui.table.view import MAX_LISTED
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import Dialog, action, column, label, push_button, row

_OLD = Qt.ItemDataRole.UserRole


def title_for(data: Dataset, name: str) -> str:
    orderable = name != data.target and 0 < len(data.column(name).levels or ()) <= MAX_LISTED
    return _("Names and order") if orderable else _("Rename")


class NamingDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, name: str) -> None:
        data = session.scene.data
        super().__init__(parent, title_for(data, name))
        self.session, self._old = session, name
        self._before, self._of_target = data.column(name).levels, name == data.target
        self.name, self.values = QLineEdit(name), QListWidget()
        self.name.setAccessibleName(_("The column’s name"))
        self.name.selectAll()
        self.complaint = label(name="warning", wrap=True)
        self.complaint.setMargin(px(8))
        layout = column(label(_("The column’s name"), "muted"), self.name, pad=(18, 16))
        if 0 < len(self._before or ()) <= MAX_LISTED:
            layout.addSpacing(px(8))
            layout.addLayout(self._list(movable=not self._of_target))
        self.ok = push_button(_("Apply"), self._apply)
        layout.addWidget(self.complaint)
        layout.addSpacing(px(10))
        layout.addLayout(row(None, push_button(_("Cancel"), self.reject), self.ok))
        self.setLayout(layout)
        self.complaint.hide()
        self.setMinimumWidth(px(360))
        self.ok.setDefault(True)
        session.changed.connect(self._check)

    def shift(self, by: int) -> None:
        at = self.values.currentRow()
        if 0 <= at + by < self.values.count():
            self.values.insertItem(at + by, self.values.takeItem(at))
            self.values.setCurrentRow(at + by)

    def _list(self, movable: bool) -> QBoxLayout:
        title = _("Values, from lowest to highest") if movable else _("Classes")
        self.values.setAccessibleName(title)
        for level in self._before or ():
            item = QListWidgetItem(level, self.values)
            item.setData(_OLD, level)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        self.values.setCurrentRow(0)
        self.values.setMinimumHeight(px(120))
        rename = push_button(_("Rename"), lambda: self.values.editItem(self.values.currentItem()))
        buttons = [rename]
        hint = _("Double-click a class to rename it.")
        if movable:
            self.values.setDragDropMode(QListWidget.DragDropMode.InternalMove)
            for text, keys, by in ((_("Move up"), "Alt+Up", -1), (_("Move down"), "Alt+Down", 1)):
                move = action(self, text, partial(self.shift, by), keys)
                buttons.append(push_button(text, move.trigger))
            hint = _("Once you move a value, the model reads them as 0, 1, 2, … in this order.")
        for button in buttons:
            button.setAutoDefault(False)
        body = row(self.values, column(*buttons, None))
        return column(label(title, "muted"), body, label(hint, "muted", wrap=True))

    def _apply(self) -> None:
        scene, items = self.session.scene, map(self.values.item, range(self.values.count()))
        try:
            if levels := [(item.data(_OLD), item.text()) for item in items]:
                scene = table_edits.with_levels(scene, self._old, levels)
            scene = table_edits.renamed(scene, self._old, self.name.text())
        except StudioError as error:
            self.complaint.setText(str(error))
            self.complaint.show()
            return
        self.accept()
        self.session.go(scene)

    def _check(self) -> None:
        """The window behind it is still in use, and its column may have gone."""
        data = self.session.scene.data
        now = [c.levels for c in data.columns if c.name == self._old]
        if now != [self._before] or (self._old == data.target) != self._of_target:
            self.reject()
