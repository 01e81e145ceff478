"""A window on the program's own source."""

import inspect
from importlib import import_module
from operator import attrgetter

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from mlstudio.ui.blocks.code import CodeView
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import column


class SourceDialog(QDialog):
    def __init__(self, parent: QWidget, module_name: str, name: str) -> None:
        super().__init__(parent)
        module, self.code = import_module(module_name), CodeView()
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(module_name.replace(".", "/") + ".py")
        self.setLayout(column(self.code, pad=(8, 8)))
        self.resize(min(px(800), parent.width()), parent.height() * 9 // 10)
        self.code.setPlainText(inspect.getsource(module))
        if name:
            line = inspect.getsourcelines(attrgetter(name)(module))[1]
            self.code.verticalScrollBar().setValue(line - 1)
