"""Legends and grids: cells that light up their points when pointed at."""

from itertools import chain

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from mlstudio.core.base.blocks import Cell, Grid, Legend
from mlstudio.ui.blocks.base import B, PaintedBlock
from mlstudio.ui.blocks.prose import TONE_COLORS, widened
from mlstudio.ui.paint.symbols import draw_ring, draw_symbol
from mlstudio.ui.paint.text import (
    CENTRE,
    LEFT,
    RIGHT,
    draw_line,
    draw_plate,
    draw_wrapped,
    width_of,
    wrapped,
)
from mlstudio.ui.session import NO_ROWS

_LONG = 25  # a grid with more rows keeps its headings in sight as it scrolls


class _Cells(PaintedBlock[B]):
    """Pointing, by mouse or by arrow keys, at the cells that `cells` lays out."""

    def build(self) -> None:
        self.pointed: int | None = None
        self.setMouseTracking(True)

    def cells(self, width: int) -> list[tuple[Cell, QRectF]]:
        raise NotImplementedError

    def height_for(self, width: int) -> int:
        return round(max((box.bottom() for _cell, box in self.cells(width)), default=0))

    def help_at(self, place: QPointF) -> str:
        under = (cell.text for cell, box in self.cells(self.width()) if box.contains(place))
        return next(under, "")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        under = (k for k, (_cell, box) in self._live().items() if box.contains(event.position()))
        self._point(next(under, None))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._activate()

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._point(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        live, key = list(self._live()), event.key()
        forwards = key in (Qt.Key.Key_Down, Qt.Key.Key_Right)
        if live and (forwards or key in (Qt.Key.Key_Up, Qt.Key.Key_Left)):
            order = live if forwards else live[::-1]
            at = order.index(self.pointed) + 1 if self.pointed in order else 0
            self._point(order[at % len(order)])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._activate()
        else:
            super().keyPressEvent(event)

    def _live(self) -> dict[int, tuple[Cell, QRectF]]:
        cells = enumerate(self.cells(self.width()))
        return {k: (cell, box) for k, (cell, box) in cells if cell.ids is not None or cell.changes}

    def _point(self, index: int | None) -> None:
        if index != self.pointed:
            self.pointed = index
            cell = Cell("") if index is None else self._live()[index][0]
            shapes = Qt.CursorShape
            self.setCursor(shapes.PointingHandCursor if cell.changes else shapes.ArrowCursor)
            self.session.point(lit=NO_ROWS if cell.ids is None else cell.ids)
            self.update()

    def _activate(self) -> None:
        for k, (cell, _box) in self._live().items():
            if k == self.pointed and cell.changes:
                self.session.change(cell.changes)


class LegendBlock(_Cells[Legend]):
    gap = 4

    def build(self) -> None:
        super().build()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def looks(self, block: Legend) -> object:
        return [(g.label, g.detail, len(g.ids), g.ring, g.hollow, g.color) for g in block.groups]

    def spoken(self) -> str:
        return ", ".join(f"{group.label} {len(group.ids)}" for group in self.block.groups)

    def cells(self, width: int) -> list[tuple[Cell, QRectF]]:
        height = self.look.px(27)
        return [
            (Cell(f"{g.label}  {g.detail}", ids=g.ids), QRectF(0, k * height, width, height))
            for k, g in enumerate(self.block.groups)
        ]

    def paint(self, painter: QPainter) -> None:
        look, groups = self.look, self.block.groups
        body, small, bold = look.font(), look.font("small"), look.font(bold=True)
        counts = [f"{len(group.ids):,}" for group in groups]
        widest = max((width_of(text, bold) for text in counts), default=0)
        left, right = look.px(30), self.width() - widest - look.px(10)
        names = max((width_of(g.label, body) for g in groups if g.detail), default=0) + look.px(10)
        details = max((width_of(group.detail, small) for group in groups), default=0)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for k, (_cell, box) in enumerate(self.cells(self.width())):
            group = groups[k]
            if k == self.pointed:
                draw_plate(painter, box, look.color("tint"), look.px(6))
            at = QPointF(look.px(12), box.center().y())
            color = -1 if group.color is None else group.color
            draw_symbol(painter, look, at, color, look.px(4), group.hollow)
            if group.ring:
                draw_ring(painter, look.pen(group.ring, ring=True), at, look.px(9))
            line = QRectF(left, box.top(), right - left, box.height())
            draw_line(painter, line, group.label, body, look.color("ink"))
            if left + names + details <= right:
                line.setLeft(max(left + names, right - details - look.px(12)))
                draw_line(painter, line, group.detail, small, look.color("muted"))
            line.setRight(box.right() - look.px(4))
            draw_line(painter, line, counts[k], bold, look.color("ink"), RIGHT)


class GridBlock(_Cells[Grid]):
    def set_block(self, block: Grid, stale: bool = False) -> None:
        self._rows = [[Cell(c) if isinstance(c, str) else c for c in row] for row in block.rows]
        super().set_block(block, stale)

    def looks(self, block: Grid) -> object:
        return [
            [(c.text, c.tone, c.color) if isinstance(c, Cell) else c for c in r] for r in block.rows
        ]

    def refresh(self) -> None:
        self._laid: tuple[int, list[QRectF]] = (-1, [])
        super().refresh()
        live = any(cell.ids is not None or cell.changes for row in self._rows for cell in row)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if live else Qt.FocusPolicy.NoFocus)

    def spoken(self) -> str:
        return "; ".join(", ".join(cell.text for cell in row) for row in self._rows)

    def cells(self, width: int) -> list[tuple[Cell, QRectF]]:
        if self._laid[0] != width:
            self._laid = (width, self._lay_out(width))
        return list(zip(chain(*self._rows), self._laid[1], strict=True))

    def paintEvent(self, event: QPaintEvent) -> None:
        self._exposed = QRectF(event.rect())
        super().paintEvent(event)

    def paint(self, painter: QPainter) -> None:
        cells = self.cells(self.width())
        for k, (cell, box) in enumerate(cells):
            if box.intersects(self._exposed):  # most of a long grid is scrolled out of sight
                self._paint_cell(painter, k, cell, box)
        if len(self._rows) > _LONG and (top := self.visibleRegion().boundingRect().top()):
            painter.translate(0, top)
            painter.fillRect(
                QRectF(0, 0, self.width(), cells[0][1].height()), self.look.color("card")
            )
            for k, (cell, box) in enumerate(cells[: len(self._rows[0])]):
                self._paint_cell(painter, k, cell, box)

    def _paint_cell(self, painter: QPainter, k: int, cell: Cell, box: QRectF) -> None:
        look = self.look
        heading, first = box.top() == 0, box.left() == 0
        ink = look.color(TONE_COLORS.get(cell.tone, "muted" if heading else "ink"))
        if k == self.pointed or not (heading or first):
            toned = cell.tone in ("good", "bad", "note")
            plate = look.color(TONE_COLORS[cell.tone], 0.11) if toned else look.color("well")
            plate = look.color("tint") if k == self.pointed else plate
            draw_plate(painter, box.adjusted(1, 1, -1, -1), plate, look.px(4))
        font = look.font("small", cell.tone in ("strong", "good", "bad"))
        if cell.color is not None:
            content = min(box.width(), self._natural(cell) - self._pad)
            box = box.adjusted(0 if first else (box.width() - content) / 2, 0, 0, 0)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            at = QPointF(box.left() + look.px(7), box.center().y())
            draw_symbol(painter, look, at, cell.color, look.px(4.4))
            draw_line(painter, box.adjusted(look.px(17), 0, 0, 0), cell.text, font, ink)
        elif self._wraps(cell, box.width()):
            draw_wrapped(painter, box, cell.text, font, ink, LEFT if first else CENTRE)
        else:
            draw_line(painter, box, cell.text, font, ink, LEFT if first else CENTRE)

    @property
    def _pad(self) -> int:
        return self.look.px(8)

    def _natural(self, cell: Cell) -> int:
        symbol = 0 if cell.color is None else self.look.px(17 if cell.text else 14)
        return width_of(cell.text, self.look.font("small", True)) + symbol + self._pad

    def _wraps(self, cell: Cell, width: float) -> bool:
        if cell.color is not None or self._natural(cell) - self._pad <= width:
            return False
        return wrapped(cell.text, self.look.font("small", True), width).width() <= width

    def _lay_out(self, width: int) -> list[QRectF]:
        rows, font = self._rows, self.look.font("small", True)
        count = max(map(len, rows), default=0)
        sizes = [float(max(self._natural(r[j]) for r in rows if j < len(r))) for j in range(count)]
        if sum(sizes) > width:  # the widest columns give way first
            ordered = sorted(sizes)
            cap = max((width - sum(ordered[:k])) / (count - k) for k in range(count))
            sizes = [min(size, cap) for size in sizes]
        elif count > 1:
            sizes[1:] = widened(sizes[1:], width - sizes[0])
        laid, y = [], 0.0
        for row in rows:
            cells = zip(row, sizes, strict=False)
            tall = (wrapped(c.text, font, w).height() for c, w in cells if self._wraps(c, w))
            height = max(tall, default=self.look.px(16)) + self.look.px(8)
            laid += [QRectF(sum(sizes[:j]), y, sizes[j], height) for j in range(len(row))]
            y += height
        return laid
