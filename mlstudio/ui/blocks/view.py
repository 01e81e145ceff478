"""A column of blocks. It keeps its widgets from one list of blocks to the next."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from importlib import import_module
from itertools import chain
from typing import TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from mlstudio.core.base import blocks as b
from mlstudio.core.views.panes.sidebar import ModelPicker
from mlstudio.ui.blocks import choosers, prose, tables
from mlstudio.ui.blocks.base import BlockWidget
from mlstudio.ui.blocks.chart import ChartBlock
from mlstudio.ui.blocks.code import CodeBlock
from mlstudio.ui.blocks.controls import ChoiceControl, control_for
from mlstudio.ui.blocks.picker import PickerBlock
from mlstudio.ui.session import Session
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import discard, icon, literal, push_button, set_count, set_tab_order

F = TypeVar("F", bound=b.Fold)
R = TypeVar("R", bound=b.Row)
W = TypeVar("W", bound=QWidget)


class BlockView(QWidget):
    reshaped = Signal()  # it may need another height

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.session = session
        self.widgets: list[BlockWidget] = []

    def set_blocks(self, blocks: Sequence[b.Block]) -> None:
        # A widget is matched by what it stands for, so one that is being dragged stays in the hand.
        spare: dict[object, list[BlockWidget]] = defaultdict(list)
        for widget in self.widgets:
            spare[_identity(widget.block)].append(widget)
        earlier, self.widgets = self.widgets, []
        for entry in blocks:
            block = entry.block if isinstance(entry, b.Stale) else entry
            kept = spare[_identity(block)]
            widget = kept.pop(0) if kept else self._new_widget(block)
            widget.set_block(block, stale=block is not entry)
            self.widgets.append(widget)
        for widget in chain(*spare.values()):
            discard(widget)
        self.reshaped.emit()
        if self.widgets != earlier:
            for widget in self.widgets:
                widget.show()
            set_tab_order(*self.tab_stops())

    def tab_stops(self) -> list[QWidget]:
        parts = [part for w in self.widgets for part in (w, *w.findChildren(QWidget))]
        tabbed = (part for part in parts if part.focusPolicy() & Qt.FocusPolicy.TabFocus)
        return [part for part in tabbed if part.window() is self.window()]

    def arrange(self, width: int, room: int = 0) -> int:
        """Stack the widgets, and return their height. A last chart flattens to end in `room`."""
        y = 0
        for k, widget in enumerate(self.widgets):
            height = widget.known_height(width)
            if k and _placed_beside(widget, self.widgets[k - 1], width, height):
                continue
            y += px(widget.gap) if k else 0
            last_chart = widget is self.widgets[-1] and isinstance(widget, ChartBlock)
            if last_chart and not widget.block.main and room - y >= max(0.55 * height, px(130)):
                height = min(height, room - y)
            widget.setGeometry(0, y, width, height)
            y += height
        return y

    def _new_widget(self, block: b.Block) -> BlockWidget:
        if isinstance(block, b.Control):
            widget: BlockWidget = control_for(block.parameter)(self.session)
        else:
            if type(block) not in WIDGETS:  # these add their own, and are kept out of the start
                import_module("mlstudio.ui.blocks.gallery")
                import_module("mlstudio.ui.blocks.sheet")
            widget = WIDGETS[type(block)](self.session)
        widget.setParent(self)
        widget.ensurePolished()
        return widget


class FoldBlock(BlockWidget[F]):
    gap = 4

    def build(self) -> None:
        self.opened, self._asked = False, False
        self.button = push_button("", self._toggle, "quiet")
        self.button.setParent(self)
        self.inner = BlockView(self.session, self)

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


class RowBlock(BlockWidget[R]):
    gap = 10

    def build(self) -> None:
        self.views: list[BlockView] = []

    def set_block(self, block: R, stale: bool = False) -> None:
        super().set_block(block)
        set_count(self.views, len(block.blocks), lambda k: BlockView(self.session, self))
        for view, inner in zip(self.views, block.blocks, strict=True):
            view.set_blocks([b.Stale(inner) if stale else inner])

    def height_for(self, width: int) -> int:
        """Charts stand side by side only while each has room to be read."""
        charts = any(isinstance(block, b.Chart | b.Grid) for block in self.block.blocks)
        gap, narrowest = (px(18), px(270)) if charts else (px(6), px(100))
        across = min(len(self.views), (width + gap) // narrowest)
        return place_in_grid(self.views, across, width, (gap, gap // 2), BlockView.arrange)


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
        room = self.viewport().height() - px(6)
        self.view.resize(width, self.view.arrange(width, room) + px(6))
        bar = self.verticalScrollBar()
        bar.setEnabled(bar.maximum() > 0)


class ControlPane(BlockPane):
    """When a choice brings further controls with it, this scrolls to show them."""

    def set_blocks(self, blocks: Sequence[b.Block]) -> None:
        # Buttons take no focus, so the control that has it need not be the one that was used.
        focused = [(w, w.block) for w in self.findChildren(ChoiceControl) if w.menu.hasFocus()]
        height = self.view.height()
        super().set_blocks(blocks)
        for control, before in focused:
            if control.block.value != before.value and self.view.height() > height:
                bottom = control.mapTo(self.view, control.rect().bottomLeft()).y()
                self.ensureVisible(0, bottom + self.view.height() - height, 0, px(6))
                self.ensureWidgetVisible(control, 0, px(10))


def place_in_grid(
    widgets: Sequence[W],
    across: int,
    width: int,
    gaps: tuple[int, int],
    height_of: Callable[[W, int], int],
) -> int:
    """Lay the widgets out in equal columns, and return their height."""
    across, y = max(1, across), 0
    size = (width + gaps[0]) // across - gaps[0]
    for first in range(0, len(widgets), across):
        line = widgets[first : first + across]
        height = max(height_of(widget, size) for widget in line)
        for k, widget in enumerate(line):
            widget.setGeometry(k * (size + gaps[0]), y, size, height)
        y += height + gaps[1]
    return max(0, y - gaps[1])


def _placed_beside(widget: BlockWidget, above: BlockWidget, width: int, height: int) -> bool:
    """A button goes in a heading's corner, or shares a line with another that has room for it."""
    if not isinstance(widget.block, b.Button):
        return False
    size, half = widget.sizeHint().width(), (width - px(6)) // 2
    if widget.block.corner and isinstance(above.block, b.Heading):
        top = max(0, above.geometry().center().y() - height // 2)
        widget.setGeometry(width - size, top, size, height)
        return True
    alone = isinstance(above.block, b.Button) and above.x() == 0
    if alone and max(size, above.sizeHint().width()) <= half:
        above.resize(half, height)
        widget.setGeometry(width - half, above.y(), half, height)
        return True
    return False


def _identity(block: b.Block) -> object:
    match block:
        case b.Button():
            return b.Button, block.corner
        case b.Control():
            return block.path, type(block.parameter)
        case b.Chart():
            return block.key or (block.x.label, block.y.label)
        case b.Fold():
            return b.Fold, block.title.partition(":")[0]
    return type(block)


# The widget for each kind of block. A file that builds on this one adds its own kinds.
WIDGETS: dict[type[b.Block], type[BlockWidget]] = {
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
    b.Picker: PickerBlock,
    ModelPicker: PickerBlock,
    b.Checklist: choosers.ChecklistBlock,
    b.Fold: FoldBlock,
    b.Row: RowBlock,
    b.Code: CodeBlock,
}
