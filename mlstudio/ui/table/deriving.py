"""The dialog that derives a column from a formula, or changes the formula of one."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QHeaderView,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from mlstudio.core.base.expressions import MAX_LENGTH
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import Note, Remedy, StudioError
from mlstudio.core.data.derived import FUNCTIONS
from mlstudio.core.data.formulas import quoted
from mlstudio.core.data.targets import GIVEAWAY
from mlstudio.core.views import deriving
from mlstudio.ui import theme
from mlstudio.ui.paint.text import RIGHT, width_of
from mlstudio.ui.session import Session
from mlstudio.ui.table.model import shown_text
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import (
    Dialog,
    column,
    countdown,
    label,
    push_button,
    restyle,
    row,
    tip,
)

_WIDTH = 700
_INSERTS = Qt.ItemDataRole.UserRole
_ABOUT = {
    "ln": N_("natural logarithm"),
    "log10": N_("base 10"),
    "sqrt": N_("square root"),
    "abs": N_("absolute value"),
    "floor": N_("rounds down"),
    "year": N_("of a date"),
    "month": N_("of a date"),
    "weekday": N_("Monday is 1"),
    "missing": N_("1 for a gap, else 0"),
}


def ask_for_formula(owner: QWidget, session: Session, name: str = "") -> None:
    """For a new column, or for the derived one called `name`."""
    window = owner.window()
    for dialog in window.findChildren(DeriveDialog):
        if dialog.isVisible() and dialog.old == name:  # it may hold a half-written formula
            dialog.raise_()
            dialog.activateWindow()
            return
    DeriveDialog(window, session, name).show()


class DeriveDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, old: str = "") -> None:
        super().__init__(parent, _("Change the formula") if old else _("Derive a column"))
        self.session, self.old = session, old
        formula = session.scene.data.column(old).formula if old else ""
        self.formula = QLineEdit(formula, maxLength=MAX_LENGTH + 1)
        self.name = QLineEdit("" if old == formula else old)
        self.columns, self.functions, self.table = self._list(), self._list(), _preview_table()
        for name in FUNCTIONS:
            about = f"   {_(_ABOUT[name])}" if name in _ABOUT else ""
            _add_item(self.functions, f"{name}( ){about}", f"{name}()")
        self.remark, self._examples = label(wrap=True), row(gap=4)
        self.remark.setMargin(px(6))
        self.remark.setMinimumHeight(px(48))
        self.ok = push_button(_("Apply") if old else _("Add the column"), self._apply)
        self.setLayout(self._arrangement())
        self.ok.setDefault(True)
        self.resize(px(_WIDTH), px(430))
        self._listed: list[str] = []
        self._pause = countdown(self, 150, self.try_formula)
        for box in (self.formula, self.name):
            box.setTextMargins(px(3), px(3), px(3), px(3))
            box.textChanged.connect(self._try_soon)
        session.changed.connect(self._try_soon)  # the window behind it is still in use
        self.try_formula()
        self.formula.setFocus()

    def insert(self, text: str) -> None:
        """At the cursor. A function goes round the selection, or else waits for its argument."""
        box, function = self.formula, text.endswith("()")
        inside = box.selectedText() if function else ""
        box.insert(f"{text[:-1]}{inside})" if function else text)
        if function and not inside:
            box.cursorBackward(False)
        box.setFocus()

    def try_formula(self) -> None:
        data, formula = self.session.scene.data, self._formula()
        self._pause.stop()
        if self.old and not any(c.name == self.old and c.formula for c in data.columns):
            self.reject()
            return
        self._list_columns()
        self.name.setPlaceholderText(formula)
        self.table.setRowCount(0)
        self.table.setColumnCount(0)
        self.ok.setEnabled(False)
        if not formula:
            hint = _("Use + - * / ^ and brackets. A comparison, such as > or ==, gives 1 or 0.")
            self._say(hint, "muted")
            return
        try:
            name = deriving.chosen_name(data, self.name.text(), formula, self.old)
            self._show(deriving.preview(data, self.old or name, formula), name)
        except StudioError as error:
            self._say(str(error), "warning")

    def _formula(self) -> str:
        return self.formula.text().strip().lstrip("=＝").strip()  # a spreadsheet's habit

    def _try_soon(self) -> None:
        self.ok.setEnabled(True)  # or Enter would be lost straight after the last letter
        self._pause.start()

    def _arrangement(self) -> QBoxLayout:
        boxes = row(gap=10)
        boxes.addLayout(_titled(_("Formula"), self.formula), 5)
        boxes.addLayout(_titled(_("Name (optional)"), self.name), 2)
        lists = row(gap=10)
        lists.addLayout(_titled(_("Click to insert a column"), self.columns), 11)
        lists.addLayout(_titled(_("Functions"), self.functions), 12)
        lists.addLayout(_titled(_("Preview"), self.table), 20)
        cancel = push_button(_("Cancel"), self.reject)
        cancel.setAutoDefault(False)
        foot = row(None, cancel, self.ok)
        layout = column(boxes, self._examples, lists, self.remark, foot, gap=8, pad=(18, 16))
        layout.setStretch(2, 1)
        return layout

    def _list(self) -> QListWidget:
        made = QListWidget()
        made.setMinimumWidth(px(80))
        made.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the formula keeps its cursor and selection
        made.itemClicked.connect(lambda item: self.insert(item.data(_INSERTS)))
        return made

    def _list_columns(self) -> None:
        data = self.session.scene.data
        if (names := [c.name for c in data.columns if c.name != self.old]) == self._listed:
            return
        self._listed = names
        self.columns.clear()
        for name in names:
            _add_item(self.columns, name, quoted(name))
        while item := self._examples.takeAt(0):
            if widget := item.widget():
                widget.deleteLater()
        self._examples.addWidget(label(_("For example:"), "muted"))
        room, font = px(_WIDTH - 130), theme.current().font()
        for example in deriving.examples(data):
            if (width := width_of(example, font) + px(16)) <= room:
                room -= width
                button = push_button(example, partial(self.formula.setText, example), "link")
                button.setAutoDefault(False)
                self._examples.addWidget(button)
        self._examples.addStretch(1)

    def _show(self, preview: deriving.FormulaPreview, name: str) -> None:
        table, names = self.table, [*(each.name for each in preview.columns[:-1]), name]
        table.setColumnCount(len(names))
        table.setRowCount(len(preview.rows))
        table.setHorizontalHeaderLabels(names)
        table.setVerticalHeaderLabels([str(place + 1) for place in preview.rows])
        for j, shown in enumerate(preview.columns):
            for i, value in enumerate(shown.values[preview.rows]):
                cell = QTableWidgetItem(shown_text(shown, value))
                cell.setTextAlignment(Qt.AlignmentFlag(RIGHT))
                if shown is preview.columns[-1]:
                    cell.setBackground(theme.current().color("tint"))
                table.setItem(i, j, cell)
        self._say(preview.remark, "muted")
        self.ok.setEnabled(True)

    def _say(self, text: str, style: str) -> None:
        self.remark.setText(text)
        restyle(self.remark, style)

    def _apply(self) -> None:
        scene, formula = self.session.scene, self._formula()
        try:
            name = deriving.chosen_name(scene.data, self.name.text(), formula, self.old)
            scene = deriving.applied(scene, self.old or name, name, formula)
        except StudioError:
            self.try_formula()  # which says why
            return
        self.accept()
        self.session.go(scene)
        if not self.old and name in scene.data.features:
            text = _("The model now learns from “{name}” too.", name=name)
            self.session.confirmed.emit(text)
        elif not self.old:
            instead = Remedy(N_("Predict it instead"), {"data.target": name})
            self.session.ask(Note("target-copy", GIVEAWAY, name=name).with_remedy(instead))


def _titled(title: str, widget: QWidget) -> QBoxLayout:
    widget.setAccessibleName(title)
    return column(label(title, "muted"), widget, gap=4)


def _add_item(items: QListWidget, text: str, inserted: str) -> None:
    item = QListWidgetItem(text, items)
    item.setData(_INSERTS, inserted)
    item.setToolTip(tip(text))


def _preview_table() -> QTableWidget:
    table = QTableWidget()
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
    table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    table.setWordWrap(False)
    table.setCornerButtonEnabled(False)
    table.setObjectName("table")
    header = table.horizontalHeader()
    header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    header.setTextElideMode(Qt.TextElideMode.ElideRight)
    table.verticalHeader().setDefaultSectionSize(px(24))
    return table
