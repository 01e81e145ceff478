"""The strip along the top: pages at the left, commands at the right."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QMenu, QToolButton, QWidget

from mlstudio.core.base.i18n import LANGUAGES, _, translate_titles
from mlstudio.core.scene.view import PAGES
from mlstudio.ui.help import show_about, show_keys
from mlstudio.ui.preferences import SCALES
from mlstudio.ui.shell import Shell
from mlstudio.ui.widgets import Command, action, add_option, label, menu_button, row, tool_button


class TopBar(QFrame):
    def __init__(self, window: Shell, files: list[QToolButton], show_glossary: Command) -> None:
        super().__init__()
        self.setObjectName("topbar")
        self.owner, session = window, window.session
        titles = translate_titles(PAGES) | {"lessons": _("Lessons")}
        titles["project"] = titles.pop("project")  # last, so that its coming moves no other
        self.pages = {
            name: action(self, title, partial(self._turn_to, name), f"Ctrl+{k}", checkable=True)
            for k, (name, title) in enumerate(titles.items(), 1)
        }
        self.undo = action(self, _("Undo"), session.undo, "Ctrl+Z", "undo")
        self.redo = action(self, _("Redo"), session.redo, "Ctrl+Shift+Z; Ctrl+Y", "redo")
        about = _("Full screen, with large type. Esc leaves it.")
        self.present = action(self, _("Present"), window.toggle_presenting, "F5", "present", about)
        self.present.setCheckable(True)
        self.present.setChecked(window.presenting)
        self.panels = {
            "sidebar": self._panel_switch("sidebar", _("Show the controls"), "F6"),
            "results": self._panel_switch("results", _("Show the results"), "F7"),
        }
        panels = map(tool_button, self.panels.values() if window.presenting else ())
        buttons = [tool_button(self.undo), tool_button(self.redo), *files, *panels]
        buttons += [
            tool_button(self.present),
            menu_button(self, _("Appearance"), "appearance", self._appearance_menu()),
            menu_button(self, _("Language"), "language", self._language_menu()),
            menu_button(self, _("Help"), "help", self._help_menu(show_glossary)),
        ]
        self.page_buttons = {name: tool_button(page, "page") for name, page in self.pages.items()}
        pages = row(*self.page_buttons.values(), gap=2)
        brand = [] if window.presenting else [label("ML Studio", "brand")]
        self.gap = QWidget()  # where the banner stands, if it fits
        left, right = row(*brand, pages, gap=22), row(*buttons, gap=4)
        self.setLayout(row(left, self.gap, right, pad=(14, 5), grow=self.gap))
        for signal in (session.changed, window.page_turned, window.panels_changed):
            signal.connect(self._follow)
        self._follow()

    def _turn_to(self, page: str) -> None:
        """With no table, the Project page is offered for the sake of its report."""
        scene = self.owner.session.scene
        if page == "project" != self.owner.page and scene.report and not scene.data.title:
            self.owner.session.change({"view.part": "report"})
        self.owner.show_page(page)

    def _follow(self) -> None:
        window = self.owner
        for name, page in self.pages.items():
            page.setChecked(name == window.page)
        scene = window.session.scene
        offered = bool(scene.data.title or scene.report) or window.page == "project"
        self.page_buttons["project"].setVisible(offered)
        for name, panel in self.panels.items():
            panel.setChecked(name not in window.folded)
        self.undo.setEnabled(bool(window.session.history.past))
        self.redo.setEnabled(bool(window.session.history.future))

    def _panel_switch(self, name: str, text: str, key: str) -> QAction:
        def toggle() -> None:
            self.owner.fold(name, name not in self.owner.folded)

        return action(self, text, toggle, key, name, checkable=True)

    def _appearance_menu(self) -> QMenu:
        menu, chosen, prefer = QMenu(self), self.owner.preferences, self.owner.prefer
        add_option(menu, _("Light"), not chosen.dark, partial(prefer, dark=False))
        add_option(menu, _("Dark"), chosen.dark, partial(prefer, dark=True))
        menu.addSeparator()
        sizes = menu.addMenu(_("Size"))
        for scale in SCALES:
            add_option(sizes, f"{scale:.0%}", scale == chosen.scale, partial(prefer, scale=scale))
        menu.addActions(list(self.panels.values()))
        return menu

    def _language_menu(self) -> QMenu:
        menu, chosen = QMenu(self), self.owner.preferences.language
        for code, name in LANGUAGES.items():
            add_option(menu, name, code == chosen, partial(self.owner.prefer, language=code))
        return menu

    def _help_menu(self, show_glossary: Command) -> QMenu:
        menu = QMenu(self)
        menu.addAction(action(self, _("Keys and gestures"), partial(show_keys, self.owner), "F1"))
        menu.addAction(action(self, _("Glossary"), show_glossary, "Ctrl+G"))
        menu.addAction(_("About ML Studio"), partial(show_about, self.owner))
        return menu
