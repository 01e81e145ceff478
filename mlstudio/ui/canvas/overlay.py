"""Words on top of the canvas: the card for a point, and the tag for a place."""

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QFont, QPainter, QPen

from mlstudio.core.base.arrays import Floats, thinned
from mlstudio.core.views.canvas.probe import Readout
from mlstudio.ui.paint.pixels import inside
from mlstudio.ui.paint.text import draw_plate, draw_wrapped, wrapped
from mlstudio.ui.theme import Theme

_SPACER = "     "
_FACTS_IN_A_LINE = 2
Line = tuple[str, QFont, float]  # with its opacity


def draw_card(
    painter: QPainter, rect: QRectF, at: QPointF, reading: Readout, rows: Floats, look: Theme
) -> None:
    """A row's facts, clear of the `rows`' pixels, with a line to its point."""
    parts = filter(None, (reading.stack, reading))
    lines = [line for part in parts for line in _lines(part, look)]
    box = _draw_lines(painter, rect, at, lines, rows, look, look.px(11))
    edge = QPointF(
        min(max(at.x(), box.left() + look.px(11)), box.right() - look.px(11)),
        min(max(at.y(), box.top()), box.bottom()),
    )
    leader = QLineF(edge, at)
    leader.setLength(max(leader.length() - look.px(13), 0))
    painter.setPen(QPen(look.color("muted"), 1))
    painter.drawLine(leader)


def draw_tag(
    painter: QPainter, rect: QRectF, at: QPointF, reading: Readout, rows: Floats, look: Theme
) -> None:
    """The cursor's prediction and coordinates, where they are never in the way of a click."""
    text = _SPACER.join(_unbroken(part) for part in (reading.title, *reading.facts))
    lines = [(text, look.font("small"), 1.0)] if text else []
    if len(reading.facts) > _FACTS_IN_A_LINE:
        lines = _lines(reading, look)
    if reading.place:
        lines.append((_SPACER.join(map(_unbroken, reading.place)), look.font("small"), 0.75))
    _draw_lines(painter, rect, at, lines, rows, look, look.px(5))


def _draw_lines(
    painter: QPainter, rect: QRectF, at: QPointF, lines: list[Line], rows: Floats,
    look: Theme, pad: int,
) -> QRectF:  # fmt: skip
    gap, width = look.px(4), min(look.px(280), rect.width() - look.px(40))
    sizes = [wrapped(text, font, width) for text, font, _opacity in lines]
    height = sum(size.height() + gap for size in sizes) - gap
    size = QSizeF(max(size.width() for size in sizes) + 2 * pad + 1, height + 2 * pad)
    box = clearest_place(size, rect, at, rows, look)
    draw_plate(painter, box, look.color("tip", 0.95), look.px(7))
    inner = box.adjusted(pad, pad, -pad, -pad)
    for (text, font, opacity), line in zip(lines, sizes, strict=True):
        draw_wrapped(painter, inner, text, font, look.color("tip ink", opacity))
        inner.setTop(inner.top() + line.height() + gap)
    return box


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


def _lines(reading: Readout, look: Theme) -> list[Line]:
    small = look.font("small")
    lines = [
        (reading.title, look.font(bold=True), 1.0),
        (_SPACER.join(_unbroken(fact) for fact in reading.facts if _short(fact)), small, 1.0),
        ("\n".join(fact for fact in reading.facts if not _short(fact)), small, 1.0),
        (reading.remark, small, 0.75),
    ]
    return [line for line in lines if line[0]]


def _short(fact: str) -> bool:
    return len(fact.encode()) < 32  # in bytes, so that Chinese counts as wide


def _unbroken(fact: str) -> str:
    joined = fact.replace(" ", "\N{NO-BREAK SPACE}").replace("-", "-\N{WORD JOINER}")
    return joined if _short(fact) else fact
