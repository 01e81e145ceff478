"""Headings, sentences, formulas and headline numbers."""

from collections.abc import Iterator, Sequence
from math import ceil

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QPainter

from mlstudio.core.base.blocks import Formula, Heading, Text, Tile, Tiles
from mlstudio.core.base.typeset import MARGIN, SIZE, Typeset, displayed, typeset_if_quick
from mlstudio.ui.blocks.base import DIMMED, B, PaintedBlock
from mlstudio.ui.paint.text import (
    PlacedFormula,
    draw_line,
    draw_plate,
    draw_wrapped,
    formula_image,
    width_of,
    wrapped,
)

TONE_COLORS = {"muted": "muted", "good": "good", "bad": "bad", "note": "note ink"}


class WordsBlock(PaintedBlock[B]):
    """Plain words that wrap. A subclass's `refresh` calls `write`."""

    def write(self, text: str, font: QFont, ink: str, pad: int = 0) -> None:
        """With `pad`, they stand on a note's plate."""
        self._text, self._font, self._ink, self._pad = text, font, self.look.color(ink), pad
        super().refresh()

    def spoken(self) -> str:
        return self._text

    def height_for(self, width: int) -> int:
        return wrapped(self._text, self._font, width - 2 * self._pad).height() + 2 * self._pad

    def paint(self, painter: QPainter) -> None:
        box, pad = QRectF(self.rect()), self._pad
        if pad:
            draw_plate(painter, box, self.look.color("note"), self.look.px(6))
        draw_wrapped(painter, box.adjusted(pad, pad, -pad, -pad), self._text, self._font, self._ink)


class HeadingBlock(WordsBlock[Heading]):
    gap = 16

    def refresh(self) -> None:
        """In capitals, unless they would turn a symbol such as α or w into another."""
        text = self.block.text
        greek = any("α" <= letter <= "ω" for letter in text)
        lone = any(len(word) == 1 and word.islower() and word != "a" for word in text.split())
        font = self.look.font("heading", True)
        self.write(text if greek or lone else text.upper(), font, "muted")
        self.setAccessibleName(text)


class TextBlock(WordsBlock[Text]):
    gap = 6

    def refresh(self) -> None:
        tone = self.block.tone
        font = self.look.font("small" if tone in ("muted", "note") else "body", tone == "strong")
        pad = self.look.px(8) if tone == "note" else 0
        self.write(self.block.text, font, TONE_COLORS.get(tone, "ink"), pad)


class FormulaBlock(PaintedBlock[Formula]):
    """Until new parts are typeset, it goes on showing the last ones."""

    gap = 6

    def build(self) -> None:
        self.drawings: dict[str, Typeset] = {}
        self._parts: tuple[str, ...] = ()
        self._waiting = False
        self.session.typeset.connect(self._retry)

    def refresh(self) -> None:
        parts = tuple(map(displayed, self.block.pieces))
        ready = {part: drawing for part in parts if (drawing := typeset_if_quick(part))}
        self._waiting = len(ready) < len(set(parts))
        if self._waiting:
            self.session.ask_typesetting(set(parts) - set(ready))
        else:
            self._parts, self.drawings = parts, ready
            super().refresh()

    def spoken(self) -> str:
        return " ".join(self._parts)

    def height_for(self, width: int) -> int:
        bottoms = (box.bottom() for *_rest, box in self._places(width))
        return round(max(bottoms, default=self.look.px(22))) + 1

    def paint(self, painter: QPainter) -> None:
        ink, ratio = self.look.color("ink").name(), self.devicePixelRatioF()
        for part, scale, box in self._places(self.width()):
            painter.drawImage(box.topLeft().toPoint(), formula_image(part, ink, scale, ratio))

    def placed_formulas(self) -> Iterator[PlacedFormula]:
        for part, scale, box in self._places(self.width()):
            baseline = QPointF(0, self.drawings[part].ascent * scale)
            yield PlacedFormula(part, box.topLeft() + baseline, scale)

    def _retry(self) -> None:
        if self._waiting:
            self.refresh()
            self.reshape()

    def _places(self, width: int) -> Iterator[tuple[str, float, QRectF]]:
        """Parts fill lines, on one baseline. A part too wide for a line shrinks them all."""
        drawings, indent = [self.drawings[part] for part in self._parts], self.look.px(14)
        widest = max((d.width + (SIZE if k else 0) for k, d in enumerate(drawings)), default=1)
        scale = min(17 * self.look.scale / SIZE, max(width, 50) / widest)
        lines: list[list[tuple[str, Typeset, float]]] = []
        x = float(width)
        for part, drawing in zip(self._parts, drawings, strict=True):
            if not lines or x + drawing.width * scale > width:
                x = indent if lines else 0
                lines.append([])
            lines[-1].append((part, drawing, x))
            x += (drawing.width - 2 * MARGIN) * scale
        top = 0.0
        for line in lines:
            # A floor on each line's height keeps the blocks below still while digits change.
            baseline = round(top + scale * max(0.9 * SIZE, *(d.ascent for _p, d, _x in line)))
            top = baseline + scale * max(0.36 * SIZE, *(d.descent for _p, d, _x in line))
            for part, drawing, x in line:
                y = baseline - drawing.ascent * scale
                yield part, scale, QRectF(x, y, drawing.width * scale, top - y)
            top += self.look.px(4)


class TilesBlock(PaintedBlock[Tiles]):
    def set_block(self, block: Tiles, stale: bool = False) -> None:
        super().set_block(block, stale or any(tile.stale for tile in block.tiles))

    def spoken(self) -> str:
        return ", ".join(f"{tile.label} {tile.text}" for tile in self.block.tiles)

    def height_for(self, width: int) -> int:
        return round(max((box.bottom() for box in self._boxes(width)), default=0))

    def help_at(self, place: QPointF) -> str:
        pairs = zip(self.block.tiles, self._boxes(self.width()), strict=True)
        return next((tile.help or tile.label for tile, box in pairs if box.contains(place)), "")

    def paint(self, painter: QPainter) -> None:
        look, pad, tiles = self.look, self.look.px(8), self.block.tiles
        some_stale = any(tile.stale for tile in tiles)
        placed = list(zip(tiles, self._boxes(self.width()), strict=True))
        numbers = [(tile, box) for tile, box in placed if not tile.word]  # they share one size
        for tile, box in placed:
            painter.setOpacity(DIMMED if self.overdue and (tile.stale or not some_stale) else 1)
            draw_plate(painter, box, look.color("well"), look.px(7))
            inner = box.adjusted(pad, pad, -pad / 2, -pad / 2)
            top = QRectF(inner.left(), inner.top(), inner.width(), look.px(15))
            draw_line(painter, top, tile.label, look.font("small"), look.color("muted"))
            text = "…" if tile.stale and tile.value is None else tile.text
            font = self._largest_font([(tile, box)] if tile.word else numbers)
            inner.setTop(inner.bottom() - look.px(30))
            draw_line(painter, inner, text, font, look.color("ink"))

    def _largest_font(self, placed: Sequence[tuple[Tile, QRectF]]) -> QFont:
        margins = 1.5 * self.look.px(8)
        for role in ("figure", "title", "body"):
            font = self.look.font(role, True)
            if all(width_of(tile.text, font) <= box.width() - margins for tile, box in placed):
                return font
        return self.look.font("heading", True)

    def _boxes(self, width: int) -> list[QRectF]:
        """In as few rows as leave every label one line to itself."""
        look, gap, height = self.look, self.look.px(6), self.look.px(59)
        labels = [width_of(tile.label, look.font("small")) for tile in self.block.tiles]
        needs = [max(label + look.px(14), look.px(72)) + gap for label in labels]
        columns: list[int] = []
        for rows in range(1, len(needs) + 1):
            across = ceil(len(needs) / rows)
            columns = [max(needs[j::across]) for j in range(across)]
            if sum(columns) <= width + gap:
                break
        sizes = widened(columns, width + gap)
        places = (divmod(k, len(sizes)) for k in range(len(needs)))
        return [
            QRectF(sum(sizes[:j]), i * (height + gap), sizes[j] - gap, height) for i, j in places
        ]


def widened(needs: Sequence[float], room: float) -> list[float]:
    """Widths that fill `room`: equal if that meets every need, or else each with an equal extra."""
    if all(need * len(needs) <= room for need in needs):
        return [room / len(needs) for _need in needs]
    return [need + (room - sum(needs)) / len(needs) for need in needs]
