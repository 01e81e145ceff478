"""The canvas's picture: a chart of the scene's points, over a frame's marks."""

from collections.abc import Sequence

from PySide6.QtGui import QPainter

from mlstudio.core.base.blocks import Chart
from mlstudio.core.base.marks import Mark, Weights
from mlstudio.core.base.stacks import stacked
from mlstudio.core.scene import Scene
from mlstudio.core.scene.layout import layout_of
from mlstudio.core.views.canvas.frame import Frame, own_line, points_of
from mlstudio.core.views.canvas.test_points import stacked_together
from mlstudio.ui.paint.painter import MarkPainter, Sizes
from mlstudio.ui.paint.plot import Plot

_CRAMPED = 320  # pixels across or up, below which points are smaller


def axes_of(scene: Scene) -> Chart:
    layout = layout_of(scene)
    return Chart((), layout.x, layout.y, equal=layout.equal)


def canvas_painter(painter: QPainter, plot: Plot) -> MarkPainter:
    cramped = min(plot.width(), plot.height()) < plot.look.px(_CRAMPED)
    return MarkPainter(painter, plot.view, plot.look, 0.8 if cramped else 1)


def rows_of(scene: Scene, frame: Frame) -> Mark:
    points = points_of(scene, frame)
    if frame.to_stack:
        return stacked_together(points, frame.to_stack)
    for mark in frame.marks:
        if isinstance(mark, Weights):
            points = mark.applied(points)
    return stacked(points, layout_of(scene).stacks)


def paint_scene(
    painter: QPainter, plot: Plot, scene: Scene, frame: Frame,
    layers: Sequence[Mark] = (), stale: bool = False,
) -> Sizes:  # fmt: skip
    """Draw `scene`'s points with `frame`'s marks, faded if `stale`."""
    artist = canvas_painter(painter, plot)
    fitted = [*frame.marks, *layers]
    if stale:
        artist.draw(fitted)
        painter.fillRect(plot.view.rect, plot.look.color("card", 0.65))
        fitted = []
    artist.draw([*fitted, rows_of(scene, frame), *own_line(scene)])
    return artist.sizes
