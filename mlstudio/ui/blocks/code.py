"""Source code, coloured, to read and to copy."""

import inspect
import keyword
import re
from importlib import import_module
from operator import attrgetter

from PySide6.QtGui import QFontDatabase, QSyntaxHighlighter
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from mlstudio.core.base.blocks import Code
from mlstudio.core.base.i18n import _
from mlstudio.ui import theme
from mlstudio.ui.blocks.base import BlockWidget
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import Dialog, column, push_button

_TOKENS = re.compile(
    r"""(?P<muted>\#.*)|(?P<good>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""
    rf"|\b(?P<accent>{'|'.join(keyword.kwlist)})\b|\b(?P<magenta>\d[\d._e]*)"
)


class _Highlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        """State 1 is "inside a docstring"."""
        look, inside, quotes = theme.current(), self.previousBlockState() == 1, text.count('"""')
        self.setCurrentBlockState(int(not inside if quotes % 2 else inside))
        if inside or quotes:
            self.setFormat(0, len(text), look.color("good"))
            return
        for token in _TOKENS.finditer(text[:500]):
            self.setFormat(token.start(), len(token[0]), look.color(token.lastgroup or "ink"))


class CodeView(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True)
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        families = ["Consolas", "Menlo", "DejaVu Sans Mono", fixed]
        names = ", ".join(f'"{name}"' for name in families + theme.current().font().families())
        self.setStyleSheet(f"QPlainTextEdit {{ font-family: {names}; font-size: {px(12)}px; }}")
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setAccessibleName(_("Code"))
        self._highlighter = _Highlighter(self.document())


class CodeBlock(BlockWidget[Code]):
    def build(self) -> None:
        self.code, clipboard = CodeView(), QApplication.clipboard()
        self.copy = push_button(_("Copy"), lambda: clipboard.setText(self.block.text))
        self.setLayout(column(self.copy, self.code))

    def refresh(self) -> None:
        self.code.setPlainText(self.block.text)
        self.code.ensurePolished()
        lines = min(self.code.blockCount(), 60)
        self.code.setFixedHeight(lines * (self.code.fontMetrics().lineSpacing() + 1) + px(26))


class SourceDialog(Dialog):
    """A window on the program's own source."""

    def __init__(self, parent: QWidget, module_name: str, name: str) -> None:
        super().__init__(parent, module_name.replace(".", "/") + ".py")
        module, self.code = import_module(module_name), CodeView()
        self.setLayout(column(self.code, pad=(8, 8)))
        self.resize(min(px(800), parent.width()), parent.height() * 9 // 10)
        self.code.setPlainText(inspect.getsource(module))
        if name:
            line = inspect.getsourcelines(attrgetter(name)(module))[1]
            self.code.verticalScrollBar().setValue(line - 1)
