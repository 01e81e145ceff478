"""The one question that must be answered before the window goes."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from mlstudio.core.base.i18n import _
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import column, label, push_button, row


class ClosingDialog(QDialog):
    def __init__(
        self, window: QWidget, name: str, others: int, answers: dict[str, Callable[[], None]]
    ) -> None:
        """`answers` says what to do for "save", "discard" and "discard all"."""
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(_("Unsaved work"))
        titles = {
            "discard": _("Don’t save"),
            "discard all": _("Discard all {count}", count=others + 1),
            "save": _("Save"),
        }
        self.buttons = {key: push_button(title, self.accept) for key, title in titles.items()}
        for key, button in self.buttons.items():
            button.clicked.connect(lambda _checked=False, key=key: answers[key]())
        self.buttons["cancel"] = push_button(_("Cancel"), self.reject)
        detail = _("Your changes will be lost if you do not.")
        if others:
            detail = _(
                "Your changes will be lost if you do not. Earlier work is unsaved too.",
            )
        question = label(_("Save “{name}” before closing?", name=name[:80]), "strong", wrap=True)
        discard, none, save, cancel = self.buttons.values()
        words = column(question, label(detail, wrap=True))
        self.setLayout(column(words, row(discard, none, None, cancel, save), gap=20, pad=(20, 18)))
        self.setMinimumWidth(px(440))
        none.setVisible(bool(others))
        save.setDefault(True)
        save.setFocus()
