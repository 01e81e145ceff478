"""Words on top of the canvas: the card for a point, the probe's tag, and notes."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QFont, QPainter, QPen

from mlstudio.core.base.arrays import Floats, thinned
from mlstudio.core.views.canvas.probe import Readout
from mlstudio.ui.paint.pixels import inside
from mlstudio.ui.paint.text import CENTRE, draw_plate, draw_wrapped, wrapped
from mlstudio.ui.theme import Theme

_SPACER = "     "


def draw_card(
    painter: QPainter, rect: QRectF, at: QPointF, reading: Readout, rows: Floats, look: Theme
) -> None:
    """It stands clear of the `rows`' pixels, with a line to its point."""
    pad, gap, width = look.px(11), look.px(4), min(look.px(280), rect.width() - look.px(40))
    parts = filter(None, (reading.stack, reading))
    lines = [line for part in parts for line in _lines(part, look) if line[0]]
    sizes = [wrapped(text, font, width) for text, font, _opacity in lines]
    height = sum(size.height() + gap for size in sizes) - gap
    size = QSizeF(max(size.width() for size in sizes) + 2 * pad + 1, height + 2 * pad)
    box = clearest_place(size, rect, at, rows, look)
    edge = QPointF(
        min(max(at.x(), box.left() + pad), box.right() - pad),
        min(max(at.y(), box.top()), box.bottom()),
    )
    way = edge - at
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(look.color("muted"), 1))
    painter.drawLine(at + way * min(1, look.px(13) / (abs(complex(*way.toTuple())) or 1)), edge)
    draw_plate(painter, box, look.color("tip", 0.96), look.px(8))
    inner = box.adjusted(pad, pad, -pad, -pad)
    for (text, font, opacity), line in zip(lines, sizes, strict=True):
        draw_wrapped(painter, inner, text, font, look.color("tip ink", opacity))
        inner.setTop(inner.top() + line.height() + gap)


def draw_tag(
    painter: QPainter, rect: QRectF, at: QPointF, reading: Readout, rows: Floats, look: Theme
) -> None:
    """The prediction under the cursor, where it is never in the way of a click."""
    text = _SPACER.join(_unbroken(part) for part in (reading.title, *reading.facts))
    font, pad = look.font("small"), look.px(6)
    words = wrapped(text, font, rect.width() - look.px(60))
    size = QSizeF(words.width() + 2 * pad + 1, words.height() + pad)
    box = clearest_place(size, rect, at, rows, look)
    draw_plate(painter, box, look.color("tip", 0.92), look.px(6))
    draw_wrapped(painter, box.adjusted(pad, pad / 2, -pad, 0), text, font, look.color("tip ink"))


def clearest_place(size: QSizeF, rect: QRectF, at: QPointF, rows: Floats, look: Theme) -> QRectF:
    """The corner of `rect` that is away from the pointer and hides the fewest rows."""
    inset, margin = look.px(6), look.px(30)
    rows = rows[thinned(len(rows), 2_000)]

    def harm(box: QRectF) -> tuple[bool, int]:
        hidden = inside(box.adjusted(-inset, -inset, inset, inset), rows).sum()
        return box.adjusted(-margin, -margin, margin, margin).contains(at), int(hidden)

    lefts = (rect.right() - size.width() - inset, rect.left() + inset)
    tops = (rect.bottom() - size.height() - inset, rect.top() + inset)
    return min((QRectF(QPointF(left, top), size) for top in tops for left in lefts), key=harm)


def draw_notes(painter: QPainter, rect: QRectF, notes: Sequence[str], look: Theme) -> None:
    pad = look.px(8)
    for text, box in zip(notes, note_boxes(rect, notes, look), strict=True):
        draw_plate(painter, box, look.color("note", 0.92), look.px(6))
        inner = box.adjusted(pad, 0, -pad, 0)
        draw_wrapped(painter, inner, text, look.font(), look.color("note ink"), CENTRE)


def note_boxes(rect: QRectF, notes: Sequence[str], look: Theme) -> Iterator[QRectF]:
    """One under another, from the top of `rect`."""
    top, pad = rect.top() + look.px(8), look.px(8)
    for text in notes:
        size = wrapped(text, look.font(), min(rect.width() - look.px(40), look.px(520)))
        box = QRectF(0, top, size.width() + 2 * pad + 1, size.height() + 2 * pad)
        box.moveLeft(rect.center().x() - box.width() / 2)
        yield box
        top = box.bottom() + look.px(4)


def _lines(reading: Readout, look: Theme) -> list[tuple[str, QFont, float]]:
    """Each with its font and opacity."""
    small = look.font("small")
    return [
        (reading.title, look.font(bold=True), 1.0),
        (_SPACER.join(_unbroken(fact) for fact in reading.facts if _short(fact)), small, 1.0),
        ("\n".join(fact for fact in reading.facts if not _short(fact)), small, 1.0),
        (reading.remark, small, 0.75),
    ]


def _short(fact: str) -> bool:
    return len(fact.encode()) < 32  # in bytes, so that Chinese counts as wide


def _unbroken(fact: str) -> str:
    return fact.replace(" ", "\N{NO-BREAK SPACE}") if _short(fact) else fact
