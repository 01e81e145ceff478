"""Galleries, and the columns' cards that fill one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil
from typing import TypeVar

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox

from mlstudio.core.base import blocks as b
from mlstudio.core.base.i18n import _
from mlstudio.core.views.panes.columns.cards import ColumnCard, Statistics
from mlstudio.ui.blocks.base import BlockWidget, PaintedBlock
from mlstudio.ui.blocks.prose import TONE_COLORS
from mlstudio.ui.blocks.view import WIDGETS, BlockView, RowBlock, place_in_grid
from mlstudio.ui.paint.text import draw_line, draw_plate, width_of
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import push_button, tip

_PAD, _TITLE, _LINE = 12, 22, 17
P = TypeVar("P", bound=b.Pile)


class GalleryBlock(RowBlock[b.Gallery]):
    def height_for(self, width: int) -> int:
        cards = any(isinstance(block, ColumnCard) for block in self.block.blocks)
        gap = px(10 if cards else 22)  # cards have borders to keep them apart
        across = (width + gap) // (px(self.block.narrowest) + gap)
        across = across if cards else min(across, 2)
        height = place_in_grid(self.views, across, width, (gap, gap), BlockView.arrange)
        for view in self.views:  # those in a line are equally tall
            view.widgets[0].resize(view.size())
        return height


class PileBlock(BlockWidget[P]):
    gap = 16

    def build(self) -> None:
        self.inner = BlockView(self.session, self)

    def set_block(self, block: P, stale: bool = False) -> None:
        super().set_block(block)
        self.inner.set_blocks([b.Stale(each) if stale else each for each in self.contents()])

    def contents(self) -> Sequence[b.Block]:
        return self.block.blocks

    def height_for(self, width: int) -> int:
        self.inner.resize(width, self.inner.arrange(width))
        return self.inner.height()


class ColumnCardBlock(PileBlock[ColumnCard]):
    """Its tick follows the scene itself, so that quick clicks on several cards all count."""

    def build(self) -> None:
        self.learn = QCheckBox(_("Learn from it"), self)
        self.learn.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.learn.clicked.connect(self._tick)
        self.plot = push_button("", self._show_on_canvas, "corner")
        self.plot.setParent(self)
        super().build()

    def set_block(self, block: ColumnCard, stale: bool = False) -> None:
        super().set_block(block, stale)
        data = self.session.scene.data
        self.learn.setVisible(block.name != data.target)
        self.learn.setChecked(block.name in data.features)

    def refresh(self) -> None:
        plot = self.block.plot
        self.plot.setVisible(plot is not None)
        self.plot.setText(plot.label if plot else "")
        self.plot.setToolTip(tip(plot.help if plot else ""))
        self.setToolTip(tip(self.block.name) if len(self.block.name) > 20 else "")
        self.setAccessibleName(f"{self.block.name}, {self.block.about}")
        self.update()

    def contents(self) -> Sequence[b.Block]:
        """Without what the card's head says, and with each warning on a note's plate."""
        head = b.Heading(self.block.name), b.Text(self.block.about, "muted")
        return [
            replace(each, tone="note") if isinstance(each, b.Text) and each.tone == "bad" else each
            for each in self.block.blocks
            if each not in head
        ]

    def height_for(self, width: int) -> int:
        pad = px(_PAD)
        for widget, top, height in ((self.learn, 0, _TITLE), (self.plot, _TITLE, _LINE)):
            size = widget.sizeHint().width()
            widget.setGeometry(width - pad - size, px(8 + top), size, px(height))
        self.inner.move(pad, px(14 + _TITLE + _LINE))
        return self.inner.y() + super().height_for(width - 2 * pad) + px(10)

    def paintEvent(self, event: QPaintEvent) -> None:
        look, is_target = self.look, self.learn.isHidden()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(look.color("accent" if is_target else "border"))
            painter.drawRoundedRect(
                QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), px(8), px(8)
            )
            for text, beside, font, ink in (
                (self.block.name, self.learn, look.font(bold=True), "ink"),
                (
                    self.block.about,
                    self.plot,
                    look.font("small"),
                    "accent" if is_target else "muted",
                ),
            ):
                right = self.width() - px(_PAD) if beside.isHidden() else beside.x() - px(6)
                line = QRectF(px(_PAD), beside.y(), right - px(_PAD), beside.height())
                draw_line(painter, line, text, font, look.color(ink))

    def _tick(self, learn: bool) -> None:
        others = [name for name in self.session.scene.data.features if name != self.block.name]
        self.session.change({"data.features": [*others, self.block.name] if learn else others})

    def _show_on_canvas(self) -> None:
        if self.block.plot:
            self.session.change(self.block.plot.changes)


class StatisticsBlock(PaintedBlock[Statistics]):
    gap = 6

    def spoken(self) -> str:
        return ", ".join(f"{name} {cell.text}" for name, cell, _box in self._places(self.width()))

    def height_for(self, width: int) -> int:
        return round(max(box.bottom() for _name, _cell, box in self._places(width)))

    def paint(self, painter: QPainter) -> None:
        look = self.look
        draw_plate(painter, QRectF(self.rect()), look.color("well"), px(6))
        for name, cell, box in self._places(self.width()):
            line = QRectF(box.left(), box.top() + px(3), box.width(), px(_LINE))
            draw_line(painter, line, name, look.font("small"), look.color("muted"))
            ink = look.color("bad" if cell.tone == "note" else TONE_COLORS.get(cell.tone, "ink"))
            draw_line(
                painter, line.translated(0, px(_LINE)), cell.text, look.font("small", True), ink
            )

    def _places(self, width: int) -> Iterator[tuple[str, b.Cell, QRectF]]:
        """On one line if no number is cut short there, or else on two or three."""
        names, cells = (
            [b.Cell(c) if isinstance(c, str) else c for c in row[1:]] for row in self.block.rows
        )
        small, bold, pad = self.look.font("small"), self.look.font("small", True), px(8)
        needs = [
            max(width_of(n.text, small), width_of(c.text, bold)) + px(6)
            for n, c in zip(names, cells, strict=True)
        ]
        for lines in (1, 2, 3):
            across = ceil(len(needs) / lines)
            sizes = [max(needs[j::across]) for j in range(across)]
            if (spare := width - pad - sum(sizes)) >= 0:
                break
        height = px(2 * _LINE + 6)
        for k, (name, cell) in enumerate(zip(names, cells, strict=True)):
            i, j = divmod(k, across)
            left = pad + sum(sizes[:j]) + j * spare / across
            yield name.text, cell, QRectF(left, i * height, sizes[j] + spare / across, height)


WIDGETS[b.Gallery] = GalleryBlock
WIDGETS[b.Pile] = PileBlock
WIDGETS[ColumnCard] = ColumnCardBlock
WIDGETS[Statistics] = StatisticsBlock
