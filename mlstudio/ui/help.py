"""The list of keys, and the About box."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog

from mlstudio.core.base.blocks import Block, Grid, Heading, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.version import __version__
from mlstudio.ui.blocks.view import BlockPane
from mlstudio.ui.canvas.keyboard import KEYS
from mlstudio.ui.canvas.tools import TOOLS
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import column, frame

if TYPE_CHECKING:
    from mlstudio.ui.window import Window


class HelpDialog(QDialog):
    def __init__(self, window: "Window", topic: str) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(_("Keys and gestures") if topic == "keys" else _("About ML Studio"))
        self.pane = BlockPane(window.session, 18)
        self.pane.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setLayout(column(frame("card", column(self.pane)), pad=(8, 8)))
        self.pane.set_blocks(list(_keys(window) if topic == "keys" else _about()))
        width = min(px(560), window.width())
        self.resize(
            width, min(self.pane.height_for(width - px(18)) + px(30), window.height() * 9 // 10)
        )


def _keys(window: "Window") -> Iterator[Block]:
    yield Heading(_("Tools"))
    yield from (Text(f"{_(name)} ({key}):  {_(about)}") for name, key, about in TOOLS.values())
    header = [_("Key"), _("Does")]
    yield from (
        Heading(_("On the canvas")),
        Grid([header, *([_(k), _(v)] for k, v in KEYS.items())]),
    )
    tools = {key for _name, key, _about in TOOLS.values()}
    commands = {
        entry.shortcut().toString(QKeySequence.SequenceFormat.NativeText): entry.text()
        for entry in window.findChildren(QAction)
        if entry.text() and not entry.shortcut().isEmpty()
    }
    rows = ([keys, text] for keys, text in commands.items() if keys not in tools)
    yield from (Heading(_("Anywhere")), Grid([header, *rows]))


def _about() -> Iterator[Block]:
    yield Text(f"ML Studio {__version__}", "strong")
    yield Text(_("Learn machine learning by touching it. It never uses the network."))
    yield Text(_("The course follows chapters 1 to 3 and 6 of Zhou Zhihua’s Machine Learning."))
    yield Text(
        _(
            "Free software under the MIT licence. It is built on Qt (LGPL), NumPy, SciPy, "
            "scikit-learn, pyqtgraph and ziamath, and set in Inter, Noto Sans CJK and STIX Two. "
            "The Chinese translations are model-written."
        ),
        "muted",
    )
