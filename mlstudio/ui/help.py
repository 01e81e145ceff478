"""The list of keys, and the About box."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence

from mlstudio.core.base.blocks import Block, Grid, Heading, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.version import __version__
from mlstudio.ui.blocks.view import BlockPane
from mlstudio.ui.canvas.keyboard import KEYS
from mlstudio.ui.canvas.tools import TOOLS
from mlstudio.ui.shell import Shell
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import Dialog, column, frame


def show_keys(window: Shell) -> None:
    header, tool_keys = [_("Key"), _("Does")], {key for _name, key, _about in TOOLS.values()}
    commands = {
        entry.shortcut().toString(QKeySequence.SequenceFormat.NativeText): entry.text()
        for entry in window.findChildren(QAction)
        if entry.text() and not entry.shortcut().isEmpty()
    }
    blocks = [
        Heading(_("Tools")),
        *(Text(f"{_(name)} ({key}):  {_(about)}") for name, key, about in TOOLS.values()),
        Heading(_("On the canvas")),
        Grid([header, *([_(keys), _(text)] for keys, text in KEYS.items())]),
        Heading(_("Anywhere")),
        Grid([header, *([keys, text] for keys, text in commands.items() if keys not in tool_keys)]),
    ]
    _show(window, _("Keys and gestures"), blocks)


def show_about(window: Shell) -> None:
    credit = _(
        "Free software under the MIT licence. It is built on Qt (LGPL), NumPy, SciPy, "
        "scikit-learn, pyqtgraph and ziamath, and set in Inter, Noto Sans CJK and STIX Two. "
        "The Chinese translations are model-written."
    )
    blocks = [
        Text(f"ML Studio {__version__}", "strong"),
        Text(_("Learn machine learning by touching it. It never uses the network.")),
        Text(_("The course follows chapters 1 to 3 and 6 of Zhou Zhihua’s Machine Learning.")),
        Text(credit, "muted"),
    ]
    _show(window, _("About ML Studio"), blocks)


def _show(window: Shell, title: str, blocks: Sequence[Block]) -> None:
    dialog, pane = Dialog(window, title), BlockPane(window.session, 18)
    pane.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    dialog.setLayout(column(frame("card", column(pane)), pad=(8, 8)))
    pane.set_blocks(blocks)
    width = min(px(560), window.width())
    dialog.resize(width, min(pane.height_for(width - px(18)) + px(30), window.height() * 9 // 10))
    dialog.show()
