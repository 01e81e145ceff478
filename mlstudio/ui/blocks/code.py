"""Source code, coloured, to read and to copy."""

import keyword
import re

from PySide6.QtGui import QFontDatabase, QSyntaxHighlighter
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from mlstudio.core.base.i18n import _
from mlstudio.ui import theme
from mlstudio.ui.blocks.base import BlockWidget
from mlstudio.ui.session import Session
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import column, push_button

_TOKENS = re.compile(
    r"""(?P<muted>\#.*)|(?P<good>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""
    rf"|\b(?P<accent>{'|'.join(keyword.kwlist)})\b|\b(?P<magenta>\d[\d._e]*)"
)


class _Highlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        """State 1 is "inside a docstring"."""
        look, inside, quotes = theme.current(), self.previousBlockState() == 1, text.count('"""')
        self.setCurrentBlockState(int(inside != quotes % 2))
        if inside or quotes:
            self.setFormat(0, len(text), look.color("good"))
            return
        for token in _TOKENS.finditer(text[:500]):
            self.setFormat(token.start(), len(token[0]), look.color(token.lastgroup or "ink"))


class CodeView(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True)
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        families = [
            "Consolas",
            "Menlo",
            "DejaVu Sans Mono",
            fixed,
            *theme.current().font().families(),
        ]
        names = ", ".join(f'"{family}"' for family in families)
        self.setStyleSheet(f"QPlainTextEdit {{ font-family: {names}; font-size: {px(12)}px; }}")
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setAccessibleName(_("Code"))
        self._highlighter = _Highlighter(self.document())


class CodeBlock(BlockWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.code = CodeView()
        self.copy = push_button(
            _("Copy"), lambda: QApplication.clipboard().setText(self.block.text)
        )
        self.setLayout(column(self.copy, self.code))

    def refresh(self) -> None:
        self.code.setPlainText(self.block.text)
        self.code.ensurePolished()
        lines = min(self.code.blockCount(), 60)
        self.code.setFixedHeight(lines * (self.code.fontMetrics().lineSpacing() + 1) + px(26))
