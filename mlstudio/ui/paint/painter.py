"""Draws marks. Where there are too many of one kind to read, it leaves them out until zoomed in."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QRegion

from mlstudio.core.base import marks as m
from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.stacks import stack_radii
from mlstudio.ui.paint import batches, diagrams, pies, symbols
from mlstudio.ui.paint.pixels import PixelMap
from mlstudio.ui.theme import Theme

FEW, MANY, TOO_MANY = 20, 150, 1_000
_LEVELS = 64  # of a field's strength
_UNLABELLED = 0.62  # the size of points with no class, among points that have one
_FEW = 10  # so few of them hide nothing, and keep their size
# From the bottom up. Whatever is not listed goes where `Path` does.
_LAYERS = (m.Field, m.Path, m.Cards, m.Stacks, m.Points, m.Rings, m.Labels, m.Handle)
# How far past the plot's edge each may reach, so that what stands on the edge is drawn whole.
_SPILL = {m.Stacks: 8, m.Points: 8, m.Rings: 8, m.Labels: 80, m.Handle: 8}


def _kind(mark: m.Mark) -> type[m.Mark]:
    return next((kind for kind in _LAYERS if isinstance(mark, kind)), m.Path)


@dataclass(frozen=True, eq=False)
class Sizes:
    """How large points were drawn, for whatever goes round them or is aimed at them."""

    radius: float  # of the most crowded single points
    # The pixels of stacks and heavy points as x + iy, which can be searched, and their radii.
    stacks: NDArray[np.complexfloating] = field(default_factory=lambda: np.zeros(0, complex))
    stack_radii: Floats = field(default_factory=lambda: np.zeros(0))

    def at(self, pixels: Floats) -> Floats:
        """The radius of what was drawn at each of these pixels."""
        if not len(self.stacks):
            return np.full(len(pixels), self.radius)
        places = pixels @ (1, 1j)
        found = np.searchsorted(self.stacks, places).clip(max=len(self.stacks) - 1)
        return np.where(self.stacks[found] == places, self.stack_radii[found], self.radius)

    def including(self, pixels: Floats, radii: Floats) -> "Sizes":
        places = np.append(self.stacks, pixels @ (1, 1j))
        order = np.argsort(places)
        return Sizes(self.radius, places[order], np.append(self.stack_radii, radii)[order])


class MarkPainter:
    def __init__(self, painter: QPainter, view: PixelMap, look: Theme, size: float = 1.0) -> None:
        self.painter, self.view, self.look, self.size = painter, view, look, size
        self.sizes = Sizes(symbols.RADIUS * size * look.scale)
        self._written = QRegion()  # where labels stand

    def draw(self, marks: Iterable[m.Mark]) -> None:
        for mark in sorted(marks, key=lambda mark: _LAYERS.index(_kind(mark))):
            self.painter.save()
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            spill = self.look.px(_SPILL.get(_kind(mark), 0))
            clip = self.view.rect.adjusted(-spill, -spill, spill, spill)
            self.painter.setClipRect(clip.toAlignedRect(), Qt.ClipOperation.IntersectClip)
            self.painter.setPen(self.look.pen(mark.style, mark.color))
            try:
                self._draw(mark)
            finally:
                self.painter.restore()

    def _draw(self, mark: m.Mark) -> None:
        view = self.view
        match mark:
            case m.Path():
                self._path(view.pixels(mark.points))
            case m.Line():
                self._line(np.asarray(mark.start, float), np.asarray(mark.end, float))
            case m.Rule():
                self._rule(mark.x, mark.y)
            case m.Links():
                diagrams.draw_links(self.painter, view, self.look, mark)
            case m.Cards():
                diagrams.draw_cards(self.painter, view, self.look, mark)
            case m.Segments() if self._hopeless(mark.starts):
                pass
            case m.Rings() if not mark.halo and self._hopeless(mark.points):
                pass
            case m.Squares():
                self._squares(mark)
            case m.Arrows():
                self._arrows(view.pixels(mark.starts), view.pixels(mark.ends))
            case m.Segments():
                if mark.style == "own":  # residuals must not outweigh the line that they hang from
                    self._thin()
                self._segments(view.pixels(mark.starts), view.pixels(mark.ends))
            case m.Area():
                self._area(mark)
            case m.Boxes():
                self._boxes(mark)
            case m.Field():
                self._field(mark)
            case m.Points():
                self._points(mark)
            case m.Stacks():
                self._stacks(mark)
            case m.Rings():
                self._rings(mark)
            case m.Labels():
                self._labels(mark)
            case m.Handle():
                self._handle(mark)

    def _arrows(self, starts: Floats, ends: Floats) -> None:
        """A head has one size on the screen, unless its arrow is too short for that."""
        lengths = np.hypot(*(ends - starts).T)[:, None]
        heads = np.minimum(self.look.px(6) + 2 * self.painter.pen().widthF(), 0.7 * lengths)
        with np.errstate(invalid="ignore"):  # an arrow with no length is not drawn
            back = (starts - ends) / lengths * heads
        self._segments(starts, ends + 0.9 * back)
        self.painter.setBrush(self.painter.pen().color())
        self.painter.setPen(Qt.PenStyle.NoPen)
        across = 0.4 * back[:, ::-1] * (1, -1)
        triangles = np.stack([ends, ends + back + across, ends + back - across], axis=1)
        for corners in triangles[self.view.visible(ends) & np.isfinite(back).all(axis=1)]:
            self.painter.drawPolygon([QPointF(x, y) for x, y in corners])

    def _hopeless(self, points: Floats) -> bool:
        """Whether a glance at a few shows that far too many are in view."""
        stride = len(points) // TOO_MANY
        if stride < 2:
            return False
        return self.view.visible(self.view.pixels(points[::stride])).sum() * stride > 2 * TOO_MANY

    def _path(self, pixels: Floats) -> None:
        pen = self.painter.pen()
        solid = pen.style() == Qt.PenStyle.SolidLine and pen.color().alpha() == 255
        if len(pixels) > 24 and solid and pen.widthF() > 1 and symbols.is_raster(self.painter):
            # Qt strokes a long thick path far more slowly than it does the pieces.
            pen.setCapStyle(Qt.PenCapStyle.SquareCap)
            self.painter.setPen(pen)
            batches.draw_lines(self.painter, np.hstack([pixels[:-1], pixels[1:]]))
        elif len(pixels) > 1 and not np.isnan(pixels).any(axis=1).all():
            self.painter.drawPath(batches.path_through(pixels))

    def _line(self, start: Floats, end: Floats) -> None:
        left, right, bottom, top = self.view.box
        span = np.array([right - left, top - bottom])
        if length := np.hypot(*((end - start) / span)):
            along = (end - start) / length
            middle = np.array([left + right, bottom + top]) / 2
            nearest = start + along * ((middle - start) / span @ (along / span))
            self._path(self.view.pixels(np.array([nearest - along, nearest + along])))

    def _rule(self, x: float | None, y: float | None) -> None:
        left, right, bottom, top = self.view.box
        ends = [(left, y), (right, y)] if x is None else [(x, bottom), (x, top)]
        self._path(self.view.pixels(np.array(ends, dtype=float)))

    def _segments(self, starts: Floats, ends: Floats) -> None:
        pairs = np.hstack([starts, ends])[self.view.visible(starts, ends)]
        if len(pairs) > TOO_MANY:
            return
        if len(pairs) > MANY:
            color = self.painter.pen().color()
            color.setAlphaF(0.4 * color.alphaF())
            self.painter.setPen(QPen(color, 0 if symbols.is_raster(self.painter) else 0.6))
        batches.draw_lines(self.painter, pairs)

    def _squares(self, mark: m.Squares) -> None:
        starts, ends = self.view.pixels(mark.starts), self.view.pixels(mark.ends)
        self._segments(starts, ends)
        if len(starts) <= MANY:
            self.painter.setPen(QPen(self._ink(mark, 0.35), 1))
            self.painter.setBrush(self._ink(mark, 0.1))
            ends[:, 0] += ends[:, 1] - starts[:, 1]
            batches.draw_rectangles(self.painter, starts, ends)

    def _area(self, mark: m.Area) -> None:
        pixels = self.view.pixels(mark.points)
        pixels = pixels[~np.isnan(pixels).any(axis=1)]
        if len(pixels) > 1:
            path = batches.path_through(pixels)
            path.closeSubpath()
            self.painter.fillPath(path, self._ink(mark, 0.16))
            if mark.outline:
                self._thin()
                self.painter.strokePath(path, self.painter.pen())

    def _thin(self) -> None:
        pen = self.painter.pen()
        pen.setWidthF(min(pen.widthF(), 1.5 * self.look.scale))
        self.painter.setPen(pen)

    def _boxes(self, mark: m.Boxes) -> None:
        starts, ends = self.view.pixels(mark.starts), self.view.pixels(mark.ends)
        colors = _per_item(mark.colors, mark.color, len(starts))
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(starts) > MANY)
        for color in np.unique(colors).tolist():
            self.painter.setBrush(self._ink(replace(mark, color=color), mark.opacity))
            batches.draw_rectangles(self.painter, starts[colors == color], ends[colors == color])

    def _field(self, mark: m.Field) -> None:
        rows, columns = mark.strength.shape
        classes = _per_item(mark.classes, mark.color, 1) + 1
        levels = (np.nan_to_num(mark.strength).clip(0, 1) * (_LEVELS - 1) + 0.5).astype(int)
        tints = _tints(self.look, mark.style, mark.opacity, int(classes.max()))
        argb = tints[(classes * _LEVELS + levels)[::-1]]
        left, right, bottom, top = mark.box
        box = QRectF(self.view.pixel(left, top), self.view.pixel(right, bottom))
        # Each sample is the middle of its own pixel.
        dx, dy = box.width() / max(2 * columns - 2, 1), box.height() / max(2 * rows - 2, 1)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, mark.smooth)
        batches.draw_image(self.painter, box.adjusted(-dx, -dy, dx, dy), argb)

    def _points(self, mark: m.Points, stacks: int = 0) -> None:
        """`stacks` counts the other places in view, which crowd them too."""
        pixels = self.view.pixels(mark.points)
        classes = _per_item(mark.classes, mark.color, len(pixels))
        hollow = np.zeros(len(pixels), dtype=bool) if mark.hollow is None else mark.hollow
        seen = self.view.visible(pixels)
        if not seen.all():
            pixels, classes, hollow = pixels.T[:, seen].T, classes[seen], hollow[seen]
        radius = symbols.radius_for(len(pixels) + stacks) * self.size * self.look.scale
        self.sizes = replace(self.sizes, radius=min(self.sizes.radius, radius))
        draw, size = partial(symbols.draw_points, self.painter, self.look), radius * mark.size
        if mark.weights is not None:
            radii = size * symbols.growth_for(mark.weights[seen])
            self.sizes = self.sizes.including(pixels[radii > size], radii[radii > size])
            for each in sorted(set(radii.tolist()), reverse=True):  # the small ones on top
                alike = radii == each
                draw(pixels[alike], classes[alike], hollow[alike], each, mark.style)
            return
        grey = classes < 0
        if grey.any() and not grey.all():  # underneath, and if many, small and pale
            few = grey.sum() <= _FEW
            grey_size = size if few else _UNLABELLED * size
            draw(pixels[grey], classes[grey], hollow[grey], grey_size, "series" if few else "guide")
            pixels, classes, hollow = pixels[~grey], classes[~grey], hollow[~grey]
        draw(pixels, classes, hollow, size, mark.style)

    def _stacks(self, mark: m.Stacks) -> None:
        pixels, singles = self.view.pixels(mark.points), self.view.pixels(mark.singles.points)
        seen, singles = self.view.visible(pixels), singles[self.view.visible(singles)]
        if seen.any():
            pixels, tally = pixels[seen], mark.tally[seen]
            scale, counts = self.size * self.look.scale, tally.sum(axis=1)
            single = symbols.radius_for(len(singles) + len(pixels)) * scale
            radii = stack_radii(pixels, counts, single, pies.LARGEST * scale)
            if mark.weights is not None:
                radii = radii * symbols.growth_for(mark.weights[seen])
                radii = radii.clip(max=2 * pies.LARGEST * scale)
            pies.draw_pies(self.painter, self.look, mark, pixels, tally, radii)
            if len(pixels) <= pies.MAX_COUNTS and len(singles) <= TOO_MANY:
                pies.draw_counts(self.painter, self.look, pixels, counts, radii, singles)
            self.sizes = self.sizes.including(pixels, radii)
        self._points(mark.singles, int(seen.sum()))

    def _rings(self, mark: m.Rings) -> None:
        pixels = self.view.pixels(mark.points)
        pixels = pixels[self.view.visible(pixels)]
        if len(self.sizes.stacks):  # one ring to a place
            pixels = pixels[np.unique(pixels @ (1, 1j), return_index=True)[1]]
        if len(pixels) <= (TOO_MANY if mark.halo else 3 * MANY):
            if len(pixels) > MANY and not mark.halo:  # or they would bury the points
                self.painter.setOpacity(0.35)
            halo = symbols.HALO if len(pixels) <= FEW else symbols.TIGHT_HALO
            usual = self.sizes.radius * (halo if mark.halo else symbols.RING)
            usual, drawn = usual / symbols.RADIUS, self.sizes.at(pixels)
            clear = 2 * np.ceil(drawn / 2) + self.look.px(7 if mark.halo else 3)  # of a stack
            radii = np.where(drawn > self.sizes.radius, np.maximum(usual, clear), usual)
            for radius in set(radii.tolist()):
                ringed = pixels[radii == radius]
                symbols.draw_rings(
                    self.painter, self.look, ringed, radius, mark.style, mark.color, mark.halo
                )
        elif mark.halo:
            self._points(m.Points(mark.points, style=mark.style))

    def _labels(self, mark: m.Labels) -> None:
        painter, look = self.painter, self.look
        painter.setFont(look.font("small"))
        plain = mark.style == "series" and mark.color is None
        ink, metrics = look.color("ink") if plain else self._ink(mark, 1), painter.fontMetrics()
        pixels = self.view.pixels(mark.points)
        for k in np.flatnonzero(self.view.visible(pixels)).tolist():
            size = metrics.size(0, mark.texts[k])
            box = QRectF(0, 0, size.width() + look.px(8), size.height() + look.px(2))
            if mark.boxed:
                box.setWidth(max(box.width(), box.height()))
            if not self._place(box, QPointF(*pixels[k]), mark):
                continue
            if mark.boxed:
                painter.setPen(QPen(look.color("idle") if plain else ink, 1))
                painter.setBrush(look.color("card"))
                painter.drawRoundedRect(box, look.px(4), look.px(4))
            painter.setPen(ink)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, mark.texts[k])

    def _place(self, box: QRectF, at: QPointF, mark: m.Labels) -> bool:
        """Move a label's `box` to a free side of `at`. Returns whether there is one."""
        right, up = mark.side
        gap, inset = self.look.px(1), 0 if mark.boxed else self.look.px(3)
        turned = np.sign(up), np.sign(right)
        for x, y in ((right, up), (right, -up), (-right, up), (-right, -up), turned):
            box.moveCenter(at + QPointF(x * (box.width() / 2 + gap), -y * (box.height() / 2 + gap)))
            letters = box.adjusted(inset, inset, -inset, -inset).toRect()
            if not self._written.intersects(letters):
                self._written += letters
                return True
        return False

    def _handle(self, mark: m.Handle) -> None:
        look = self.look
        if mark.y is None:
            self.painter.setPen(look.pen("margin"))
            self._rule(float(np.clip(mark.x, *self.view.box[:2])), None)
        plain = mark.style == "series" and mark.color is None
        self.painter.setPen(QPen(look.color("accent") if plain else self._ink(mark, 1), look.px(2)))
        self.painter.setBrush(look.color("card", 0.85))
        radius = look.px(5 if mark.y is None else 6.5)
        self.painter.drawEllipse(handle_pixel(mark, self.view), radius, radius)

    def _ink(self, mark: m.Mark, opacity: float) -> QColor:
        ink = self.look.ink(mark.style, mark.color)
        ink.setAlphaF(opacity)
        return ink


def handle_pixel(handle: m.Handle, view: PixelMap) -> QPointF:
    """Where its knob is: at the edge, if its value lies beyond."""
    return view.nearest(view.pixel(handle.x, view.box[3] if handle.y is None else handle.y))


def _per_item(each: Ints | None, shared: int | None, count: int) -> Ints:
    if each is not None:
        return np.asarray(each, dtype=int)
    return np.full(count, -1 if shared is None else shared)


@lru_cache(maxsize=32)
def _tints(look: Theme, style: m.Style, opacity: float, last: int) -> Ints:
    """Premultiplied pixels: the style's own colour and then each class's, at every strength."""
    inks = [look.ink(style, number) for number in range(-1, last)]
    channels = np.array([(255, ink.red(), ink.green(), ink.blue()) for ink in inks])
    scaled = channels[:, None] * np.linspace(0, opacity, _LEVELS)[:, None]
    shifted = np.round(scaled).astype(np.uint32) << np.array([24, 16, 8, 0], np.uint32)
    return shifted.sum(axis=2, dtype=np.uint32).ravel()
