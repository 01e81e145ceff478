"""The tools, and under them one canvas, or in Compare one for each model."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from mlstudio.core.base.arrays import Box
from mlstudio.core.base.i18n import _
from mlstudio.core.scene import Scene
from mlstudio.core.scene.layout import box_of, layout_of
from mlstudio.core.views.canvas.figure import model_titles, scenes_shown, together
from mlstudio.ui import theme
from mlstudio.ui.canvas.canvas import Canvas
from mlstudio.ui.canvas.layers import Layers
from mlstudio.ui.canvas.toolbar import Toolbar
from mlstudio.ui.figure.chart import ChartFigure
from mlstudio.ui.session import Session
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import action, column, label, literal, push_button, row, tip, tool_button


class _Slot(QWidget):
    """A canvas under the heading that, in Compare, names its model and makes it the active one."""

    def __init__(self, session: Session, index: int, layers: Layers) -> None:
        super().__init__()
        self.session, self.index, self.canvas = session, index, Canvas(session, index, layers)
        self.title = push_button("", self._activate, "option")
        self.title.setCheckable(True)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.remove = action(self, _("Remove this model"), self._remove, "", "close")
        self.heading = QWidget()
        self.heading.setLayout(row(self.title, tool_button(self.remove), gap=2, pad=(4, 2)))
        self.heading.hide()
        self._text = ""
        self.setLayout(column(self.heading, self.canvas, gap=0, grow=self.canvas))

    def show_scene(self, scene: Scene) -> None:
        comparing = scene.view["page"] == "compare"
        self.heading.setVisible(comparing)
        if comparing:
            self._text = f"{self.index + 1}  {model_titles(scene.models, scene.data)[self.index]}"
            self._write_title()
            self.title.setChecked(self.index == self.session.scene.active)
            self.remove.setEnabled(len(scene.models) > 2)
        self.canvas.show_scene(scene)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._write_title()

    def _write_title(self) -> None:
        """Cut in the middle, since what tells the models apart comes last."""
        metrics, room = QFontMetrics(theme.current().font(bold=True)), self.width() - px(56)
        text = metrics.elidedText(self._text, Qt.TextElideMode.ElideMiddle, room)
        self.title.setText(literal(text))
        self.title.setToolTip(tip(self._text))

    def _activate(self) -> None:
        self.session.change({"view.active": self.index})
        self.title.setChecked(True)

    def _remove(self) -> None:
        scene = self.session.scene
        models = tuple(spec for k, spec in enumerate(scene.models) if k != self.index)
        self.session.go(replace(scene, models=models).with_view(active=0))


class _Together(ChartFigure):
    """It fills the quarter that three models leave free, and shares their view."""

    inset = 9  # which brings its title level with theirs

    def look_at(self, box: Box | None) -> None:
        self.session.change({"view.box": box or layout_of(self.session.scene).extent()})


class Stage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.layers = session, Layers(session, self)
        self.slots: list[_Slot] = []
        self._grid, self._shape = QGridLayout(), (0, 0)
        self._grid.setSpacing(0)
        self.together: _Together | None = None
        self.caption = label(name="muted", wrap=True)  # under the plots, so it covers no points
        self.caption.setContentsMargins(px(12), 0, px(12), px(2))
        self.caption.hide()
        self._add_slot()
        self.canvas = self.slots[0].canvas
        self.toolbar = Toolbar(session, self.canvas)
        layout = column(self.toolbar, self.caption, gap=0)
        layout.insertLayout(1, self._grid, 1)
        layout.setContentsMargins(0, 0, 0, px(5))  # clear of the card's round corners
        self.setLayout(layout)
        self.setFocusProxy(self.canvas)
        self._arrange(1)
        session.changed.connect(self.follow)

    @property
    def canvases(self) -> list[Canvas]:
        return [slot.canvas for slot in self.slots[: self._shape[0]]]

    def follow(self) -> None:
        scenes = scenes_shown(self.session.scene)
        while len(self.slots) < len(scenes):
            self._add_slot()
        for slot, scene in zip(self.slots, scenes, strict=False):
            slot.show_scene(scene)
        self._arrange(len(scenes))
        self._show_frames()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange(self._shape[0])

    def _add_slot(self) -> None:
        self.slots.append(_Slot(self.session, len(self.slots), self.layers))
        self.slots[-1].canvas.loader.framed.connect(self._show_frames)
        self.slots[-1].canvas.loader.updated.connect(self._write_caption)  # as a gesture ends

    def _show_frames(self) -> None:
        scene, frames = self.session.scene, [canvas.loader.frame for canvas in self.canvases]
        if self.together and len(frames) == 3:
            self.together.show_chart(together(scene, frames), box_of(scene))
        self._write_caption()

    def _write_caption(self) -> None:
        lines = (line for canvas in self.canvases for line in canvas.loader.captions)
        text = "  ·  ".join(dict.fromkeys(lines))
        # The canvas must not change size under the hand, nor while an ensemble fills in.
        filling_in = any(c.loader.frame.preview for c in self.canvases) and self.caption.isVisible()
        held = filling_in or any(canvas.gesture for canvas in self.canvases)
        self.caption.setMinimumHeight(self.caption.height() if held else 0)
        self.caption.setMaximumHeight(self.caption.height() if held else self.maximumHeight())
        self.caption.setText(text)
        if not held:
            self.caption.setVisible(bool(text))

    def _arrange(self, count: int) -> None:
        # Two stand one above the other unless the card is wide: data are seldom tall.
        across = 1 if count == 1 or (count == 2 and self.width() < 1.3 * self.height()) else 2
        if (count, across) == self._shape:
            return
        self._shape = (count, across)
        for k, slot in enumerate(self.slots):
            self._grid.removeWidget(slot)
            if k < count:
                self._grid.addWidget(slot, k // across, k % across)
            else:
                slot.canvas.loader.stop()
            slot.setVisible(k < count)
        if count == 3 and self.together is None:
            self.together = _Together(self.session)
            self._grid.addWidget(self.together, 1, 1)
        if self.together:
            self.together.setVisible(count == 3)
        for k in range(2):
            self._grid.setColumnStretch(k, int(k < across))
            self._grid.setRowStretch(k, int(k * across < count))
