"""The cards and links of a diagram. Unlike other marks, they grow with the zoom."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPen

from mlstudio.core.base import marks as m
from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.charts import LEGIBLE
from mlstudio.ui.paint import batches, symbols
from mlstudio.ui.paint.pixels import PixelMap
from mlstudio.ui.paint.text import CENTRE, RIGHT, draw_line, width_of
from mlstudio.ui.theme import Theme

_CORNER, _BAR_HEIGHT, _SYMBOL_RADIUS, _GAP = 7, 7, 3.6, 4
_MOST_CURVES = 300  # beyond that, links are straight hairlines


def draw_links(painter: QPainter, view: PixelMap, look: Theme, mark: m.Links) -> None:
    starts, ends = view.pixels(mark.starts), view.pixels(mark.ends)
    seen, ink = view.visible(starts, ends), look.ink(mark.style, mark.color)
    ink.setAlphaF(0.7)
    pairs = np.hstack([starts, ends])[seen]
    if len(pairs) > _MOST_CURVES:
        painter.setPen(QPen(ink, 1))
        batches.draw_lines(painter, pairs)
        return
    widths = np.maximum(mark.widths[seen] * view.scale[0], 1)
    for (x0, y0, x1, y1), width in zip(pairs.tolist(), widths.tolist(), strict=True):
        curve, x, y = QPainterPath(QPointF(x0, y0)), (x0 + x1) / 2, (y0 + y1) / 2
        if mark.sideways:
            curve.cubicTo(x, y0, x, y1, x1, y1)
        else:
            curve.cubicTo(x0, y, x1, y, x1, y1)
        painter.strokePath(curve, QPen(ink, width, c=Qt.PenCapStyle.FlatCap))


def draw_cards(painter: QPainter, view: PixelMap, look: Theme, mark: m.Cards) -> None:
    starts, ends, scale = view.pixels(mark.starts), view.pixels(mark.ends), float(view.scale[0])
    seen = np.flatnonzero(view.visible(starts, ends))
    cards = [mark.cards[k] for k in seen.tolist()]
    if scale < LEGIBLE and symbols.is_raster(painter):  # a vector file can be zoomed later
        if mark.framed:
            _draw_patches(painter, look, cards, starts[seen], ends[seen])
        return
    dots: list[tuple[float, float, int]] = []  # in units, and with their classes
    painter.save()
    painter.scale(scale, scale)
    for card, start, end in zip(cards, starts[seen] / scale, ends[seen] / scale, strict=True):
        box = QRectF(QPointF(*start), QPointF(*end)).normalized()
        if mark.framed:
            dots += _draw_card(painter, look, card, box)
        else:
            draw_line(painter, box, card.title, _font(look, 13), look.color("muted"), CENTRE)
    painter.restore()
    if dots:
        table, radius = np.array(dots), round(4 * _SYMBOL_RADIUS * scale) / 4
        classes, hollow = table[:, 2].astype(int), np.zeros(len(dots), dtype=bool)
        symbols.draw_points(painter, look, table[:, :2] * scale, classes, hollow, radius, "series")


def _draw_patches(
    painter: QPainter, look: Theme, cards: list[m.Card], starts: Floats, ends: Floats
) -> None:
    inks: list[tuple[m.Style, int | None]]
    inks = [("accent", None) if card.selected else ("guide", card.color) for card in cards]
    for ink in dict.fromkeys(inks):
        chosen = [each == ink for each in inks]
        painter.setPen(QPen(look.ink(*ink), 1))
        painter.setBrush(_tint(look.ink(*ink)))
        batches.draw_rectangles(painter, starts[chosen], ends[chosen])


def _draw_card(
    painter: QPainter, look: Theme, card: m.Card, box: QRectF
) -> list[tuple[float, float, int]]:
    """It returns its symbols, which are quicker to draw all at once."""
    if card.selected:
        painter.setPen(QPen(look.color("accent"), 2.4))
    else:
        painter.setPen(QPen(look.color("idle"), 1) if card.color is None else Qt.PenStyle.NoPen)
    tinted = card.color is not None
    painter.setBrush(_tint(look.ink("series", card.color)) if tinted else look.color("card"))
    painter.drawRoundedRect(box, _CORNER, _CORNER)
    texts = [(card.title, m.TITLE_SIZE, "ink"), (card.detail, m.DETAIL_SIZE, "muted")]
    texts, rows = [text for text in texts if text[0]], sum(card.mix)
    line = box.adjusted(m.CARD_PADDING, 4, -m.CARD_PADDING, -4)
    line.setHeight(line.height() / max(len(texts) + (rows > 0), 1))
    for text, size, ink in texts:
        draw_line(painter, line, text, _font(look, size), look.color(ink), CENTRE)
        line.translate(0, line.height())
    x, y = line.center().x(), line.center().y()
    whole = all(count == round(count) for count in card.mix)
    if whole and rows <= min(m.MOST_SYMBOLS, round(line.width() / m.SYMBOL_PITCH)):
        classes = [number for number, count in enumerate(card.mix) for _row in range(round(count))]
        return [(x + (k - (rows - 1) / 2) * m.SYMBOL_PITCH, y, c) for k, c in enumerate(classes)]
    total, font = f"{rows:,.{0 if whole else 2 if rows < 100 else 1}f}", _font(look, m.DETAIL_SIZE)
    draw_line(painter, line, total, font, look.color("muted"), RIGHT)
    length = line.width() - width_of(total, font) - _GAP
    bar = QRectF(line.left(), y - _BAR_HEIGHT / 2, 0, _BAR_HEIGHT)
    for number, count in enumerate(card.mix):
        bar.setRect(bar.right(), bar.top(), length * count / rows, _BAR_HEIGHT)
        painter.fillRect(bar, look.ink("series", number))
    return []


def _tint(ink: QColor) -> QColor:
    ink.setAlphaF(0.16)
    return ink


def _font(look: Theme, size: int) -> QFont:
    font = QFont(look.font())
    font.setPixelSize(size)
    return font
