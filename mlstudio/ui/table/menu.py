"""The menu under a column's heading."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from mlstudio.core.base.i18n import _
from mlstudio.core.data.dataset import Column
from mlstudio.core.files.reading import KINDS, ROLES
from mlstudio.core.views import table_edits
from mlstudio.core.views.panes.table import ResultColumn
from mlstudio.ui.table.deriving import ask_for_formula
from mlstudio.ui.table.model import Sorting, TableModel
from mlstudio.ui.table.naming import NamingDialog, title_for
from mlstudio.ui.widgets import add_option


def column_menu(
    owner: QWidget, rows: TableModel, j: int, sort: Callable[[Sorting | None], None]
) -> QMenu:
    menu, shown = QMenu(owner), rows.column(j)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    orders = {"ascending": _("Sort ascending"), "descending": _("Sort descending")}
    if isinstance(shown, ResultColumn) and shown.key in ("residual", "score"):
        orders["size"] = _("Sort by absolute value")
    for order, text in orders.items():
        sorting = rows.sorting_by(j, order)
        add_option(menu, text, rows.sorting == sorting, partial(sort, sorting))
    add_option(menu, _("Original order"), rows.sorting is None, partial(sort, None))
    if own := rows.own_column(j):
        _add_edits(menu, owner, rows, own)
    return menu


def _add_edits(menu: QMenu, owner: QWidget, rows: TableModel, column: Column) -> None:
    session, name = rows.session, column.name
    for titles, now, change in (
        (ROLES, rows.table.role(name), table_edits.with_role),
        (KINDS, column.kind, table_edits.with_kind),
    ):
        menu.addSeparator()
        for key, title in titles.items():
            add_option(menu, _(title), key == now, partial(rows.edit, change, name, key))
    menu.addSeparator()
    title = title_for(rows.table, name) + "…"
    menu.addAction(title, lambda: NamingDialog(owner, session, name).show())
    if column.formula:
        menu.addAction(_("Change the formula…"), lambda: ask_for_formula(owner, session, name))
        menu.addAction(_("Remove this column"), lambda: session.change({"data.underive": name}))
