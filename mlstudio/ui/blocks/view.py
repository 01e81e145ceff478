"""A column of blocks. It keeps its widgets from one list of blocks to the next."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from mlstudio.core.base import blocks as b
from mlstudio.core.views.panes.summary import Summary
from mlstudio.ui.blocks import choosers, prose, tables
from mlstudio.ui.blocks.base import BlockWidget
from mlstudio.ui.blocks.chart import ChartBlock
from mlstudio.ui.blocks.code import CodeBlock
from mlstudio.ui.blocks.controls import control_for
from mlstudio.ui.session import Session
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import icon, literal, push_button


class BlockView(QWidget):
    reshaped = Signal()  # it may need another height

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.session = session
        self.widgets: list[BlockWidget] = []

    def set_blocks(self, blocks: Sequence[b.Block]) -> None:
        # A widget is matched by what it stands for, so one that is being dragged stays in the hand.
        spare: dict[Any, list[BlockWidget]] = defaultdict(list)
        for widget in self.widgets:
            spare[_identity(widget.block)].append(widget)
        earlier, self.widgets = self.widgets, []
        for entry in blocks:
            block = entry.block if isinstance(entry, b.Stale) else entry
            kept = spare[_identity(block)]
            widget = kept.pop(0) if kept else self._new_widget(block)
            widget.set_block(block, stale=block is not entry)
            self.widgets.append(widget)
        for widget in (widget for left in spare.values() for widget in left):
            widget.hide()
            widget.deleteLater()
        self.reshaped.emit()
        if self.widgets != earlier:
            self._show_in_order()

    def arrange(self, width: int) -> int:
        """Stack the widgets at this width, and return their height."""
        y = 0
        for k, widget in enumerate(self.widgets):
            height = widget.known_height(width)
            if k and isinstance(self.widgets[k - 1].block, b.Heading) and _in_corner(widget.block):
                size, middle = (
                    widget.sizeHint().width(),
                    self.widgets[k - 1].geometry().center().y(),
                )
                widget.setGeometry(width - size, max(0, middle - height // 2), size, height)
                continue
            y += px(widget.gap) if k else 0
            widget.setGeometry(0, y, width, height)
            y += height
        return y

    def _new_widget(self, block: b.Block) -> BlockWidget:
        widget = _widget_for(block)(self.session)
        widget.setParent(self)
        widget.ensurePolished()
        return widget

    def _show_in_order(self) -> None:
        for widget in self.widgets:
            widget.show()
        inputs = [w for widget in self.widgets for w in (widget, *widget.findChildren(QWidget))]
        tabbed = [
            w
            for w in inputs
            if w.focusPolicy() & Qt.FocusPolicy.TabFocus and w.window() is self.window()
        ]
        for first, second in pairwise(tabbed):
            QWidget.setTabOrder(first, second)


class FoldBlock(BlockWidget):
    gap = 4

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.opened, self._asked = False, False
        self.button = push_button("", self._toggle, "quiet")
        self.button.setParent(self)
        self.inner = BlockView(session, self)

    def refresh(self) -> None:
        self.opened |= self.block.open and not self._asked
        self._asked = self.block.open
        self.button.setText(literal(self.block.title))
        self.button.setIcon(icon("down" if self.opened else "forward", "muted"))
        self.inner.set_blocks(self.block.blocks if self.opened else ())

    def height_for(self, width: int) -> int:
        top, height = self.button.sizeHint().height(), self.inner.arrange(width)
        self.button.setGeometry(0, 0, width, top)
        self.inner.setGeometry(0, top + px(4), width, height)
        return top + (height + px(4) if self.opened else 0)

    def _toggle(self) -> None:
        self.opened = not self.opened
        self.refresh()
        self.reshape()


class RowBlock(BlockWidget):
    gap = 10

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.views: list[BlockView] = []

    def set_block(self, block: Any, stale: bool = False) -> None:
        self.block, self._height = block, (0, 0)
        while len(self.views) < len(block.blocks):
            self.views.append(BlockView(self.session, self))
            self.views[-1].show()
        for k, view in enumerate(self.views):
            view.set_blocks(
                [b.Stale(inner) if stale else inner for inner in block.blocks[k : k + 1]]
            )

    def height_for(self, width: int) -> int:
        """Charts stand side by side only while each has room to be read."""
        blocks, y = self.block.blocks, 0
        charts = any(isinstance(block, b.Chart | b.Grid) for block in blocks)
        gap = px(18 if charts else 6)
        across = max(1, min(len(blocks), (width + gap) // px(270 if charts else 100)))
        size = (width + gap) // across - gap
        for first in range(0, len(self.views), across):
            line = self.views[first : first + across]
            height = max(view.arrange(size) for view in line)
            for k, view in enumerate(line):
                view.setGeometry(k * (size + gap), y, size, height)
            y += height and height + gap // 2
        return max(0, y - gap // 2)


class BlockPane(QScrollArea):
    """A `BlockView` that scrolls. Its scroll bar lies in its right margin."""

    def __init__(self, session: Session, margin: int = 14) -> None:
        super().__init__()
        self.view, self._margin = BlockView(session), px(margin)
        self.view.reshaped.connect(self._fit)
        self.setWidget(self.view)
        self.setViewportMargins(self._margin, px(10), max(0, self._margin - px(10)), px(4))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)

    def set_blocks(self, blocks: Sequence[b.Block]) -> None:
        self.view.set_blocks(blocks)

    def height_for(self, width: int) -> int:
        """The height at which it would not scroll."""
        margins = self.viewportMargins()
        inner = width - margins.left() - margins.right() - px(10)
        return self.view.arrange(inner) + px(6) + margins.top() + margins.bottom()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        width = max(self.viewport().width(), px(120))
        self.view.resize(width, self.view.arrange(width) + px(6))
        bar = self.verticalScrollBar()
        bar.setEnabled(bar.maximum() > 0)


class ControlPane(BlockPane):
    """When a choice brings further controls with it, this scrolls to show them."""

    def set_blocks(self, blocks: Sequence[b.Block]) -> None:
        before = self.view.size()
        super().set_blocks(blocks)
        growth, used = self.view.height() - before.height(), self.view.focusWidget()
        if growth > 0 and self.view.width() == before.width() and used and used.hasFocus():
            bottom = used.mapTo(self.view, used.rect().bottomLeft()).y()
            self.ensureVisible(0, bottom + growth, 0, px(6))
            self.ensureWidgetVisible(used, 0, px(30))


def _widget_for(block: b.Block) -> type[BlockWidget]:
    if isinstance(block, Summary):
        from mlstudio.ui.blocks.summary import SummaryBlock  # which builds on this file

        return SummaryBlock
    return control_for(block.parameter) if isinstance(block, b.Control) else _WIDGETS[type(block)]


def _in_corner(block: b.Block) -> bool:
    return isinstance(block, b.Button) and block.corner


def _identity(block: b.Block) -> Any:
    match block:
        case b.Button():
            return b.Button, block.corner
        case b.Control():
            return block.path, type(block.parameter)
        case b.Chart():
            return block.x.label, block.y.label
        case b.Fold():
            return b.Fold, block.title.partition(":")[0]
    return type(block)


_WIDGETS: dict[type, type[BlockWidget]] = {
    b.Heading: prose.HeadingBlock,
    b.Text: prose.TextBlock,
    b.Formula: prose.FormulaBlock,
    b.Tiles: prose.TilesBlock,
    b.Legend: tables.LegendBlock,
    b.Grid: tables.GridBlock,
    b.Chart: ChartBlock,
    b.Button: choosers.ButtonBlock,
    b.SourceLink: choosers.SourceLinkBlock,
    b.Progress: choosers.ProgressBlock,
    b.Picker: choosers.PickerBlock,
    b.Checklist: choosers.ChecklistBlock,
    b.Fold: FoldBlock,
    b.Row: RowBlock,
    b.Code: CodeBlock,
}
