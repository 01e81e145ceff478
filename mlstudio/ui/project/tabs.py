"""The Project page's row of tabs."""

from functools import partial

from PySide6.QtWidgets import QWidget

from mlstudio.core.base.i18n import _
from mlstudio.core.scene.view import PARTS
from mlstudio.ui.session import Session
from mlstudio.ui.widgets import action, column, row, rule, tool_button


class PartTabs(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.tabs = {
            name: action(self, _(title), partial(self._choose, name), f"Alt+{k}", checkable=True)
            for k, (name, title) in enumerate(PARTS.items(), 1)
        }
        buttons = (tool_button(tab, "tab") for tab in self.tabs.values())
        self.setLayout(column(row(*buttons, None, gap=14, pad=(10, 0)), rule(), gap=0))
        self.hide()
        session.changed.connect(self.follow)

    def follow(self) -> None:
        view = self.session.scene.view
        self.setVisible(view["page"] == "project")
        for name, tab in self.tabs.items():
            tab.setChecked(name == view["part"])

    def _choose(self, name: str) -> None:
        self.session.change({"view.part": name, "view.figure": ""})
        self.follow()
