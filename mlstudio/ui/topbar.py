"""The strip along the top: pages at the left, commands at the right."""

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QFrame, QMenu

from mlstudio.core.base.i18n import LANGUAGES, _
from mlstudio.core.scene.view import PAGES
from mlstudio.ui.preferences import SCALES
from mlstudio.ui.widgets import action, label, menu_button, row, tool_button

if TYPE_CHECKING:
    from mlstudio.ui.window import Window


class TopBar(QFrame):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self.setObjectName("topbar")
        self.owner, session = window, window.session
        titles = {name: _(title) for name, title in PAGES.items()} | {"lessons": _("Lessons")}
        self.pages = {
            name: action(self, title, partial(window.show_page, name), f"Ctrl+{k + 1}")
            for k, (name, title) in enumerate(titles.items())
        }
        for page in self.pages.values():
            page.setCheckable(True)
        self.undo = action(self, _("Undo"), session.undo, "Ctrl+Z", "undo")
        self.redo = action(self, _("Redo"), session.redo, "Ctrl+Shift+Z; Ctrl+Y", "redo")
        about = _("Full screen, with large type. Esc leaves it.")
        self.present = action(self, _("Present"), window.toggle_presenting, "F5", "present", about)
        self.present.setCheckable(True)
        self.present.setChecked(window.presenting)
        self.panels = {
            "sidebar": action(
                self,
                _("Show the controls"),
                partial(window.toggle_panel, "sidebar"),
                "F6",
                "sidebar",
            ),
            "results": action(
                self,
                _("Show the results"),
                partial(window.toggle_panel, "results"),
                "F7",
                "results",
            ),
        }
        for panel in self.panels.values():
            panel.setCheckable(True)
        commands = [tool_button(self.undo), tool_button(self.redo)]
        files = [*window.documents.buttons(self), window.exports.button(self)]
        panels = [tool_button(panel) for panel in self.panels.values()] if window.presenting else []
        rest = [
            tool_button(self.present),
            menu_button(self, _("Language and appearance"), "language", self._appearance_menu()),
            menu_button(self, _("Help"), "help", self._help_menu()),
        ]
        pages = row(*(tool_button(page, "page") for page in self.pages.values()), gap=2)
        brand = [] if window.presenting else [label("ML Studio", "brand")]
        buttons = row(*commands, *files, *panels, *rest, gap=4)
        self.setLayout(row(*brand, pages, None, buttons, gap=22, pad=(14, 5)))
        session.changed.connect(self.follow)

    def follow(self) -> None:
        window = self.owner
        for name, page in self.pages.items():
            page.setChecked(name == window.page)
        for name, panel in self.panels.items():
            panel.setChecked(name not in window.folded)
        self.undo.setEnabled(bool(window.session.history.past))
        self.redo.setEnabled(bool(window.session.history.future))

    def _appearance_menu(self) -> QMenu:
        menu, chosen = QMenu(self), self.owner.preferences

        def offer(place: QMenu, text: str, key: str, value: Any) -> None:
            entry = place.addAction(text, partial(self.owner.prefer, **{key: value}))
            entry.setCheckable(True)
            entry.setChecked(getattr(chosen, key) == value)

        for code, name in LANGUAGES.items():
            offer(menu, name, "language", code)
        menu.addSeparator()
        offer(menu, _("Light"), "dark", False)
        offer(menu, _("Dark"), "dark", True)
        menu.addSeparator()
        sizes = menu.addMenu(_("Size"))
        for scale in SCALES:
            offer(sizes, f"{scale:.0%}", "scale", scale)
        menu.addActions(list(self.panels.values()))
        return menu

    def _help_menu(self) -> QMenu:
        menu = QMenu(self)
        menu.addAction(action(self, _("Keys and gestures"), partial(self._help, "keys"), "F1"))
        menu.addAction(action(self, _("Glossary"), self.owner.course.show_glossary, "Ctrl+G"))
        menu.addAction(_("About ML Studio"), partial(self._help, "about"))
        return menu

    def _help(self, topic: str) -> None:
        from mlstudio.ui.help import HelpDialog

        HelpDialog(self.owner, topic).show()
