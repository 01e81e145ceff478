"""Words on top of the canvas: the card for a point, the probe's tag, captions and refusals."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QPainter, QPen

from mlstudio.core.views.canvas.probe import Readout
from mlstudio.ui.paint.text import CENTRE, draw_plate, draw_wrapped, wrapped
from mlstudio.ui.theme import Theme

_SPACER = "     "


def draw_card(painter: QPainter, rect: QRectF, at: QPointF, reading: Readout, look: Theme) -> None:
    """It stands in a lower corner, away from the point, so that it hides nothing near it."""
    box = _card(painter, rect, reading, look, None)
    inset = rect.adjusted(look.px(24), 0, -look.px(10), -look.px(24))
    box.moveBottomLeft(inset.bottomLeft())
    if box.adjusted(0, -look.px(50), look.px(50), look.px(30)).contains(at) or at.x() < box.left():
        box.moveTopRight(inset.topRight() + QPointF(0, look.px(36)))
    edge = QPointF(
        min(max(at.x(), box.left() + 12), box.right() - 12),
        min(max(at.y(), box.top()), box.bottom()),
    )
    way = edge - at
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(look.color("muted"), 1))
    painter.drawLine(at + way * min(1, look.px(13) / (abs(complex(*way.toTuple())) or 1)), edge)
    _card(painter, rect, reading, look, box.topLeft())


def draw_tag(painter: QPainter, rect: QRectF, at: QPointF, reading: Readout, look: Theme) -> None:
    """The prediction under the cursor, in a corner where it is never in the way of a click."""
    text = _SPACER.join(_unbroken(part) for part in (reading.title, *reading.facts))
    font, pad = look.font("small"), look.px(6)
    size = wrapped(text, font, rect.width() - look.px(110))
    box = QRectF(0, 0, size.width() + 2 * pad + 1, size.height() + pad)
    box.moveBottomRight(rect.bottomRight() - QPointF(look.px(8), look.px(24)))
    if box.adjusted(-20, -20, 20, 30).contains(at):
        box.moveTop(rect.top() + look.px(36))
    draw_plate(painter, box, look.color("tip", 0.92), look.px(6))
    draw_wrapped(painter, box.adjusted(pad, pad / 2, -pad, 0), text, font, look.color("tip ink"))


def draw_captions(
    painter: QPainter, rect: QRectF, captions: Sequence[str], notes: Sequence[str], look: Theme
) -> None:
    pad = look.px(8)
    for text, box in zip(
        (*captions, *notes), caption_boxes(rect, captions, notes, look), strict=True
    ):
        plate, ink, role = (
            ("note", "note ink", "body") if text in notes else ("card", "muted", "small")
        )
        draw_plate(painter, box, look.color(plate, 0.92), look.px(6))
        inner = box.adjusted(pad, 0, -pad, 0)
        draw_wrapped(painter, inner, text, look.font(role), look.color(ink), CENTRE)


def caption_boxes(
    rect: QRectF, captions: Sequence[str], notes: Sequence[str], look: Theme
) -> Iterator[QRectF]:
    """One under another, from the top of `rect`."""
    top, pad = rect.top() + look.px(8), look.px(8)
    for text in (*captions, *notes):
        role, spare, widest = ("body", 2 * pad, 520) if text in notes else ("small", pad, 800)
        size = wrapped(text, look.font(role), min(rect.width() - look.px(120), look.px(widest)))
        box = QRectF(0, top, size.width() + 2 * pad + 1, size.height() + spare)
        box.moveLeft(rect.center().x() - box.width() / 2)
        yield box
        top = box.bottom() + look.px(4)


def _card(
    painter: QPainter, rect: QRectF, reading: Readout, look: Theme, corner: QPointF | None
) -> QRectF:
    """Measure the card and, given its `corner`, draw it."""
    pad, width = look.px(11), min(look.px(280), rect.width() - look.px(60))
    lines = [*(_lines(reading.stack, look) if reading.stack else ()), *_lines(reading, look)]
    sizes = [wrapped(text, font, width) for text, font, _opacity in lines if text]
    height = sum(size.height() + look.px(4) for size in sizes) - look.px(4)
    box = QRectF(0, 0, max(size.width() for size in sizes) + 2 * pad + 1, height + 2 * pad)
    if corner is not None:
        box.moveTopLeft(corner)
        draw_plate(painter, box, look.color("tip", 0.96), look.px(8))
        inner = box.adjusted(pad, pad, -pad, -pad)
        for (text, font, opacity), size in zip((x for x in lines if x[0]), sizes, strict=True):
            draw_wrapped(painter, inner, text, font, look.color("tip ink", opacity))
            inner.setTop(inner.top() + size.height() + look.px(4))
    return box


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
