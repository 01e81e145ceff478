"""The card at the right: tabs on the model, or the comparison, with the notes at its foot."""

from functools import partial

from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from mlstudio.core.base.blocks import Block, Fold, note_blocks
from mlstudio.core.base.i18n import _, ngettext
from mlstudio.core.scene.view import TABS
from mlstudio.core.views import registry
from mlstudio.ui.blocks.view import BlockPane
from mlstudio.ui.canvas.loader import FrameLoader
from mlstudio.ui.panes import JobPane, Panes, Sieve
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
        self.panes = Panes(session, loader, self.stack)
        self.notes = BlockPane(session)
        self._noted: list[Block] = []
        self.notes.hide()
        self.notes.view.reshaped.connect(self._fit_notes)
        layout = column(self.tab_bar, self.stack, self.notes, gap=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        session.changed.connect(self._follow)
        loader.framed.connect(self._show_notes)
        self._follow()

    @property
    def pane(self) -> QWidget | None:
        return self.stack.currentWidget()

    def sift(self, name: str, sieve: Sieve | None) -> None:
        """A pane that shows only a part of itself stands alone, without the tabs."""
        self.panes.sift(name, sieve)
        self._follow()

    def resizeEvent(self, event: object) -> None:
        self._fit_notes()

    def _choose(self, name: str) -> None:
        self.session.change({"view.tab": name})
        self._follow()

    def _follow(self) -> None:
        name = registry.in_sight(self.session.scene)
        for key, tab in self.tabs.items():
            tab.setChecked(key == name)
        if not registry.pane_named(name).wide:
            self.stack.setCurrentWidget(self.panes.widget(name))
        sifted = isinstance(self.pane, JobPane) and self.pane.sieve is not None
        self.tab_bar.setVisible(name in self.tabs and not sifted)
        self._show_notes()  # turning to Compare may bring no new frame

    def _show_notes(self) -> None:
        """The first is spelled out, and the rest are one click away."""
        notes = self.loader.frame.notes if self.session.scene.view["page"] == "explore" else []
        notes = [note for note in notes if note.code not in self.session.muted]
        blocks = [block for note in notes[:1] for block in note_blocks(note)]
        if rest := tuple(block for note in notes[1:] for block in note_blocks(note)):
            title = ngettext("{count} more note", "{count} more notes", len(notes) - 1)
            blocks.append(Fold(title, rest))
        if blocks != self._noted:
            self._noted = blocks
            self.notes.setVisible(bool(notes))
            self.notes.set_blocks(blocks)

    def _fit_notes(self) -> None:
        self.notes.setFixedHeight(min(self.notes.height_for(self.width() - 2), self.height() // 3))
