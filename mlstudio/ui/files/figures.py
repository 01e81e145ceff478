"""The canvas and charts as figures for a slide: on white, with large type, titles and a legend."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import shiboken6
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter

from mlstudio.core.base.arrays import Box
from mlstudio.core.base.blocks import Chart
from mlstudio.core.base.charts import diagram_box, main_card, whole_box
from mlstudio.core.base.i18n import _, language
from mlstudio.core.base.notes import Refusal, StudioError
from mlstudio.core.files.writing import write_atomically
from mlstudio.core.scene import Scene
from mlstudio.core.scene.layout import box_of
from mlstudio.core.views import registry
from mlstudio.core.views.canvas.figure import Panel, legend_of, panels, scenes_shown, together
from mlstudio.ui import application, theme
from mlstudio.ui.files.formats import SUFFIXES, Drawing, encoded
from mlstudio.ui.paint.canvas import axes_of, paint_scene
from mlstudio.ui.paint.chart import Page, draw_legend_entry, legend_places
from mlstudio.ui.paint.plot import Plot
from mlstudio.ui.paint.text import RIGHT, draw_line, draw_wrapped, width_of, wrapped

LOOK = theme.Theme(scale=1.35)
_MARGIN, _TITLE = 16, 32
_PLOTS = {1: (928, 580), 2: (616, 540), 3: (616, 380), 4: (616, 380)}  # by their number
_CHART_WIDTH, _LARGEST_DIAGRAM = 768, (4000, 2400)


def render(scene: Scene, path: Path) -> None:
    """Save the scene's figure, in the format that `path` ends with. It needs no window."""
    if path.suffix.lower() not in SUFFIXES:
        raise StudioError(_("“{name}” must end with .png, .svg or .pdf.", name=path.name))
    application.dress(language(), theme.current())
    write_atomically(path, encoded(_central_drawing(scene), path.suffix.lower()))


def _central_drawing(scene: Scene) -> Drawing:
    chart = registry.chart_of(scene, scene.view["figure"])
    if chart:
        return chart_drawing(chart)
    shown = next(panels(scene, box_for(scene)))
    for panel in shown:
        if panel.frame.refusal:
            raise Refusal(panel.frame.refusal)
    return canvas_drawing(scene, shown)


def box_for(scene: Scene) -> Box:
    """The part of the plane that each canvas of the figure shows."""
    page = Page(axes_of(scene), QRectF(0, 0, *_PLOTS[len(scenes_shown(scene))]), LOOK)
    with _plot_on(page, box_of(scene)) as plot:
        return plot.view.box


def chart_drawing(chart: Chart, wide: int = _CHART_WIDTH) -> Drawing:
    """All of it, whatever the zoom on screen. A diagram gets the room that it needs to be read."""
    look, box = theme.Theme(scale=1.5), whole_box(chart)
    page = Page(chart, QRectF(_MARGIN, _MARGIN, wide, 0), look)
    if main_card(chart):
        width, height = box[1] - box[0], box[3] - box[2]
        scale = min(1, _LARGEST_DIAGRAM[0] / width, _LARGEST_DIAGRAM[1] / height)
        page.rect.setWidth(max(round(scale * width), _CHART_WIDTH // 2))
        page.rect.setHeight(round(scale * height - page.room.height()))
        box = diagram_box(box, page.room.width(), page.room.height(), None)
    else:
        page.rect.setHeight(page.natural_height())
    size = page.rect.size().toSize() + QSize(2 * _MARGIN, 2 * _MARGIN)
    return Drawing(size, partial(_paint_chart, page=page, box=box), chart.title or chart.y.label)


@contextmanager
def _plot_on(page: Page, box: Box) -> Iterator[Plot]:
    plot = Plot(page.look)
    try:
        plot.arrange(page.room, page.chart, box)
        yield plot
    finally:
        shiboken6.delete(plot)  # here, and not in whichever thread next collects garbage


def _paint_chart(painter: QPainter, page: Page, box: Box) -> None:
    with _plot_on(page, box) as plot:
        page.paint(painter, plot).draw(page.chart.marks)


def canvas_drawing(scene: Scene, shown: Sequence[Panel]) -> Drawing:
    (wide, high), across = _PLOTS[len(shown)], min(len(shown), 2)
    scenes, font = scenes_shown(scene), LOOK.font("small")
    width = across * (wide + _MARGIN) - _MARGIN
    foot = math.ceil(len(shown) / across) * (high + _TITLE + _MARGIN // 2) + _MARGIN
    samples = [m for s, p in zip(scenes, shown, strict=True) for m in legend_of(s, p)]
    legend = list(legend_places(samples, width, LOOK))
    words = "\n".join(dict.fromkeys(line for panel in shown for line in _captions(panel)))
    top = foot + (legend[-1][1].bottom() + 2 if legend else 0)
    captions = QRectF(_MARGIN, top, width, wrapped(words, font, width).height() if words else 0)

    def cell(k: int) -> QRectF:
        x, y = k % across * (wide + _MARGIN), k // across * (high + _TITLE + _MARGIN // 2)
        return QRectF(x + _MARGIN, y + _MARGIN + _TITLE, wide, high)

    def paint(painter: QPainter) -> None:
        for k, panel in enumerate(shown):
            _paint_panel(painter, cell(k), scenes[k], panel)
        if len(shown) == 3:
            chart = together(scene, [panel.frame for panel in shown])
            _paint_chart(
                painter, Page(chart, cell(3).adjusted(0, -_TITLE, 0, 0), LOOK), box_of(scene)
            )
        for mark, box in legend:
            draw_legend_entry(painter, box.translated(_MARGIN, foot), mark, LOOK)
        draw_wrapped(painter, captions, words, font, LOOK.color("muted"))

    size = QSize(width + 2 * _MARGIN, round(captions.bottom()) + _MARGIN - 4)
    parts = (*(panel.title for panel in shown), *(mark.label for mark, _box in legend))
    return Drawing(size, paint, "; ".join(parts))


def _paint_panel(painter: QPainter, rect: QRectF, scene: Scene, panel: Panel) -> None:
    heading, font = QRectF(rect.left(), rect.top() - _TITLE, rect.width(), _TITLE), LOOK.font()
    if panel.frame.training:
        score = f"{panel.frame.training.label}  {panel.frame.training.text}"
        draw_line(painter, heading, score, font, LOOK.color("muted"), RIGHT)
        heading.setWidth(heading.width() - width_of(score, font) - _MARGIN)
    draw_line(painter, heading, panel.title, LOOK.font(bold=True), LOOK.color("ink"))
    page = Page(axes_of(scene), rect, LOOK)
    with _plot_on(page, box_of(scene)) as plot:
        page.paint(painter, plot)
        paint_scene(painter, plot, scene, panel.frame, panel.layers)


def _captions(panel: Panel) -> list[str]:
    frame, step = panel.frame, panel.frame.playback
    lines = [*frame.captions, *(note.text for note in frame.messages)]
    if step and step.index >= 0:
        place = _("Step {number:,} of {last:,}", number=step.number, last=step.last)
        lines.insert(0, f"{place}  ·  {step.sentence}")
    return lines
