"""The glossary's window."""

from html import escape

from PySide6.QtWidgets import QTextBrowser, QWidget

from mlstudio.core.base.i18n import _, language
from mlstudio.core.lessons.glossary import Term, search
from mlstudio.ui import theme
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import Dialog, column, search_box

_FAMILIES = {"en": "Studio Sans", "zh_CN": "Studio Hans", "zh_TW": "Studio Hant"}


class GlossaryDialog(Dialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window, _("Glossary"))
        self.search = search_box(_("Search in English or Chinese"))
        self.list = QTextBrowser()
        self.list.setObjectName("card")
        self.list.setAccessibleName(_("Glossary"))
        self.list.document().setDocumentMargin(px(12))
        self.setLayout(column(self.search, self.list, gap=8, pad=(10, 10)))
        self.resize(min(px(680), window.width()), min(px(600), window.height() * 9 // 10))
        self.search.textChanged.connect(self._show)
        self._show("")

    def _show(self, query: str) -> None:
        rows = "".join(map(_rows, search(query)))
        table = f'<table width="100%" cellspacing="0">{rows}</table>'
        self.list.setHtml(table if rows else "<p>" + escape(_("No term matches that.")) + "</p>")


def _rows(term: Term) -> str:
    look, ours = theme.current(), term[language()]
    names = "".join(
        f'<td width="33%" style="font-size: {px(14)}px; font-family: \'{_FAMILIES[code]}\';'
        f' color: {look.color("accent" if entry is ours else "ink").name()}">'
        f"{escape(entry.name)}</td>"
        for code, entry in term.items()
    )
    known = {entry.name for entry in term.values()}
    others = dict.fromkeys(n for entry in term.values() for n in entry.others if n not in known)
    lines = [ours.meaning, *([_("Also: {names}", names=", ".join(others))] if others else [])]
    style = f"color: {look.color('muted').name()}; padding: {px(3)}px 0 {px(16)}px 0"
    meaning = "<br>".join(map(escape, lines))
    return f'<tr>{names}</tr><tr><td colspan="3" style="{style}">{meaning}</td></tr>'
