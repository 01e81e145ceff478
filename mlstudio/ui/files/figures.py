"""The canvas and charts as figures for a slide: on white, with large type, titles and a legend."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPen

from mlstudio.core.base.arrays import Box
from mlstudio.core.base.blocks import Chart
from mlstudio.core.base.i18n import _, language
from mlstudio.core.base.notes import Refusal, StudioError
from mlstudio.core.files.writing import write_atomically
from mlstudio.core.scene import Scene
from mlstudio.core.views.canvas.figure import Panel, legend_of, panels, scenes_shown
from mlstudio.ui import application, theme
from mlstudio.ui.files.formats import SUFFIXES, Drawing, encoded
from mlstudio.ui.paint.canvas import paint_canvas, viewport_of
from mlstudio.ui.paint.chart import chart_height, draw_legend_entry, legend_places, paint_chart
from mlstudio.ui.paint.text import RIGHT, draw_line, draw_wrapped, width_of, wrapped

LOOK = theme.Theme(scale=1.35)
_MARGIN, _TITLE = 16, 32
_PLOTS = {1: (928, 580), 2: (616, 540), 3: (616, 380), 4: (616, 380)}  # by their number


def render(scene: Scene, path: Path) -> None:
    """Save the scene's figure, in the format that `path` ends with. It needs no window."""
    if path.suffix.lower() not in SUFFIXES:
        raise StudioError(_("“{name}” must end with .png, .svg or .pdf.", name=path.name))
    application.dress(language(), theme.current())
    shown = next(panels(scene, box_for(scene)))
    for panel in shown:
        if panel.frame.refusal:
            raise Refusal(panel.frame.refusal)
    write_atomically(path, encoded(canvas_drawing(scene, shown), path.suffix.lower()))


def box_for(scene: Scene) -> Box:
    """The part of the plane that each canvas of the figure shows."""
    return viewport_of(scene, QRectF(0, 0, *_PLOTS[len(scenes_shown(scene))])).box


def chart_drawing(chart: Chart) -> Drawing:
    look, width = theme.Theme(scale=1.5), 800
    height = chart_height(chart, width - 2 * _MARGIN, look)
    rect = QRectF(_MARGIN, _MARGIN, width - 2 * _MARGIN, height)

    def paint(painter: QPainter) -> None:
        paint_chart(painter, rect, chart, look)

    return Drawing(QSize(width, height + 2 * _MARGIN), paint, chart.title or chart.y.label)


def canvas_drawing(scene: Scene, shown: Sequence[Panel]) -> Drawing:
    (wide, high), across = _PLOTS[len(shown)], min(len(shown), 2)
    scenes, font = scenes_shown(scene), LOOK.font("small")
    width = across * (wide + _MARGIN) - _MARGIN
    foot = -(-len(shown) // across) * (high + _TITLE + _MARGIN // 2) + _MARGIN
    samples = [m for s, p in zip(scenes, shown, strict=True) for m in legend_of(s, p)]
    legend = list(legend_places(samples, width, LOOK))
    words = "\n".join(dict.fromkeys(line for panel in shown for line in _captions(panel)))
    top = foot + (legend[-1][1].bottom() + 2 if legend else 0)
    captions = QRectF(_MARGIN, top, width, wrapped(words, font, width).height() if words else 0)

    def paint(painter: QPainter) -> None:
        for k, panel in enumerate(shown):
            x, y = k % across * (wide + _MARGIN), k // across * (high + _TITLE + _MARGIN // 2)
            _paint_panel(
                painter, QRectF(x + _MARGIN, y + _MARGIN + _TITLE, wide, high), scenes[k], panel
            )
        for mark, box in legend:
            draw_legend_entry(painter, box.translated(_MARGIN, foot), mark, LOOK)
        draw_wrapped(painter, captions, words, font, LOOK.color("muted"))

    size = QSize(width + 2 * _MARGIN, round(captions.bottom()) + _MARGIN - 4)
    parts = (*(panel.title for panel in shown), *(mark.label for mark, _box in legend))
    return Drawing(size, paint, "; ".join(parts))


def _paint_panel(painter: QPainter, plot: QRectF, scene: Scene, panel: Panel) -> None:
    heading, font = QRectF(plot.left(), plot.top() - _TITLE - 4, plot.width(), _TITLE), LOOK.font()
    if tile := panel.frame.training:
        score = f"{tile.label}  {tile.text}"
        draw_line(painter, heading, score, font, LOOK.color("muted"), RIGHT)
        heading.setWidth(heading.width() - width_of(score, font) - _MARGIN)
    draw_line(painter, heading, panel.title, LOOK.font(bold=True), LOOK.color("ink"))
    painter.save()
    painter.setClipRect(plot)
    paint_canvas(painter, viewport_of(scene, plot), scene, panel.frame, LOOK, panel.layers)
    painter.restore()
    painter.setPen(QPen(LOOK.color("idle"), 1))
    painter.drawRect(plot)


def _captions(panel: Panel) -> list[str]:
    frame, step = panel.frame, panel.frame.playback
    lines = [*frame.captions, *(note.text for note in frame.messages)]
    if step and step.index >= 0:
        place = _("Step {number:,} of {last:,}", number=step.number, last=step.last)
        lines.insert(0, f"{place}  ·  {step.sentence}")
    return lines
