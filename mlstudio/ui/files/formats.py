"""A drawing as PNG, SVG or PDF."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QImage,
    QPageSize,
    QPainter,
    QPainterPath,
    QPdfWriter,
    QTextLayout,
    QTextOption,
)
from PySide6.QtSvg import QSvgGenerator

SUFFIXES = (".png", ".svg", ".pdf")


@dataclass(frozen=True)
class Drawing:
    size: QSize
    paint: Callable[[QPainter], None]
    description: str = ""


def image_of(drawing: Drawing, ratio: float = 2) -> QImage:
    image = QImage(drawing.size * ratio, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    _draw(drawing, QPainter(image))
    image.setDevicePixelRatio(1)
    return image


def png_of(image: QImage) -> bytes:
    """This is the slow part of a PNG, and any thread may do it."""
    out = QBuffer()
    image.save(out, "PNG")  # type: ignore[call-overload]
    return bytes(out.data().data())


def encoded(drawing: Drawing, suffix: str, ratio: float = 2) -> bytes:
    if suffix == ".png":
        return png_of(image_of(drawing, ratio))
    out = QBuffer()
    out.open(QBuffer.OpenModeFlag.WriteOnly)
    if suffix == ".svg":
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default version cannot clip
        svg.setOutputDevice(out)
        svg.setResolution(96)
        svg.setSize(drawing.size)
        svg.setViewBox(QRect(0, 0, *drawing.size.toTuple()))
        svg.setTitle("".join(filter(str.isprintable, drawing.description)))
        _draw(drawing, _Outliner(svg))
    else:
        pdf = QPdfWriter(out)
        pdf.setResolution(96)
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        pdf.setPageSize(QPageSize(QSizeF(drawing.size) * 0.75, QPageSize.Unit.Point, "", exactly))
        pdf.setPageMargins(QMarginsF())
        pdf.setCreator("ML Studio")
        _draw(drawing, QPainter(pdf))
    return bytes(out.data().data())


def _draw(drawing: Drawing, painter: QPainter) -> None:
    with painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.fillRect(QRect(0, 0, *drawing.size.toTuple()), Qt.GlobalColor.white)
        drawing.paint(painter)


class _Outliner(QPainter):
    """Draws text as shapes. An SVG file can only name a font, which its reader may not have."""

    def drawText(self, box: QRectF, flags: int, text: str) -> None:  # type: ignore[override]
        align = Qt.AlignmentFlag
        text = text.replace("\n", " " if flags & Qt.TextFlag.TextSingleLine else "\u2028")
        layout, option = QTextLayout(text, self.font()), QTextOption(align(flags & 0x1F))
        wraps = flags & Qt.TextFlag.TextWordWrap
        option.setWrapMode(option.WrapMode.WordWrap if wraps else option.WrapMode.ManualWrap)
        layout.setTextOption(option)
        layout.beginLayout()
        height = 0.0
        while (line := layout.createLine()).isValid():
            line.setLineWidth(box.width())
            line.setPosition(QPointF(0, height))
            height += line.height()
        layout.endLayout()
        shapes = QPainterPath()
        shapes.setFillRule(Qt.FillRule.WindingFill)
        for run in layout.glyphRuns():
            for glyph, place in zip(run.glyphIndexes(), run.positions(), strict=True):
                shapes.addPath(run.rawFont().pathForGlyph(glyph).translated(place))
        drop = (box.height() - height) / 2 if flags & align.AlignVCenter else 0
        if not shapes.isEmpty():
            self.fillPath(shapes.translated(box.left(), box.top() + drop), self.pen().color())
