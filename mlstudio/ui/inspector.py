"""The card at the right: tabs on the model, or the comparison, with the notes at its foot."""

from functools import partial

from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from mlstudio.core.base.blocks import Block, note_blocks
from mlstudio.core.base.i18n import _
from mlstudio.core.scene.view import TABS
from mlstudio.ui.blocks.view import BlockPane
from mlstudio.ui.canvas.loader import FrameLoader
from mlstudio.ui.panes import JobPane, ResultsPane
from mlstudio.ui.session import Session
from mlstudio.ui.widgets import action, column, row, rule, tool_button


class Inspector(QFrame):
    def __init__(self, session: Session, loader: FrameLoader) -> None:
        super().__init__()
        self.setObjectName("card")
        self.session, self.loader = session, loader
        self.tabs = {
            name: action(self, _(title), partial(self._choose, name), f"Alt+{k + 1}")
            for k, (name, title) in enumerate(TABS.items())
        }
        for tab in self.tabs.values():
            tab.setCheckable(True)
        self.tab_bar, self.stack = QWidget(), QStackedWidget()
        buttons = (tool_button(tab, "tab") for tab in self.tabs.values())
        self.tab_bar.setLayout(column(row(*buttons, None, gap=0, pad=(7, 0)), rule(), gap=0))
        self.panes: dict[str, QWidget] = {}
        self.notes = BlockPane(session)
        self._noted: list[Block] = []
        self.notes.hide()
        layout = column(self.tab_bar, self.stack, self.notes, gap=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        session.changed.connect(self._follow)
        loader.framed.connect(self._show_notes)
        self._follow()

    @property
    def pane(self) -> QWidget | None:
        return self.stack.currentWidget()

    def resizeEvent(self, event: object) -> None:
        self._fit_notes()

    def _choose(self, name: str) -> None:
        self.session.change({"view.tab": name})
        self._follow()

    def _follow(self) -> None:
        view = self.session.scene.view
        name = "compare" if view["page"] == "compare" else view["tab"]
        for key, tab in self.tabs.items():
            tab.setChecked(key == name)
        self.tab_bar.setVisible(name != "compare")
        if name not in self.panes:
            self.panes[name] = self._make(name)
            self.stack.addWidget(self.panes[name])
        self.stack.setCurrentWidget(self.panes[name])
        self._show_notes()  # turning to Compare may bring no new frame

    def _make(self, name: str) -> QWidget:
        """A pane's code is imported when it is first shown, which keeps the start quick."""
        match name:
            case "curves":
                from mlstudio.core.views.panes import curves

                return JobPane(self.session, curves.blocks, curves.controls)
            case "compare":
                from mlstudio.core.views.panes import compare

                return JobPane(self.session, compare.blocks, compare.controls)
            case "maths":
                from mlstudio.core.views.panes import maths

                return JobPane(self.session, maths.blocks)
            case "code":
                from mlstudio.core.views.panes import code

                return JobPane(self.session, code.blocks)
            case "table":
                from mlstudio.ui.table import TablePane

                return TablePane(self.session)
        return ResultsPane(self.session, self.loader)

    def _show_notes(self) -> None:
        frame = self.loader.frame
        notes = frame.notes if self.session.scene.view["page"] == "explore" else []
        blocks = [block for note in notes for block in note_blocks(note)]
        if blocks != self._noted:
            self._noted = blocks
            self.notes.set_blocks(blocks)
            self.notes.setVisible(bool(notes))
            self._fit_notes()

    def _fit_notes(self) -> None:
        self.notes.setFixedHeight(min(self.notes.height_for(self.width() - 2), self.height() // 3))
