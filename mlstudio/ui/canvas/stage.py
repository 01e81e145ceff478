"""The card in the middle: one canvas, or in Compare one for each model."""

from dataclasses import replace

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QWidget

from mlstudio.core.base.i18n import _
from mlstudio.core.scene import Scene
from mlstudio.ui.canvas.canvas import Canvas
from mlstudio.ui.canvas.layers import Layers
from mlstudio.ui.canvas.toolbar import Toolbar
from mlstudio.ui.session import Session
from mlstudio.ui.widgets import action, column, literal, push_button, row, rule, tip, tool_button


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
        layout = column(self.heading, self.canvas, gap=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_scene(self, scene: Scene) -> None:
        comparing = scene.view["page"] == "compare"
        self.heading.setVisible(comparing)
        if comparing:
            spec = scene.models[self.index]
            settings = str(spec).partition(":")[2].replace(",", ", ")
            text = f"{self.index + 1}  {_(spec.model.title)}  {settings}"
            self.title.setText(literal(text))
            self.title.setToolTip(tip(text))
            self.title.setChecked(self.index == scene.active)
            self.remove.setEnabled(len(scene.models) > 2)
            scene = scene.with_view(active=self.index, step=-1)
        self.canvas.show_scene(scene)

    def _activate(self) -> None:
        self.session.change({"view.active": self.index})
        self.title.setChecked(True)

    def _remove(self) -> None:
        scene = self.session.scene
        models = tuple(spec for k, spec in enumerate(scene.models) if k != self.index)
        self.session.go(replace(scene, models=models).with_view(active=0))


class Stage(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("card")
        self.session, self.layers = session, Layers(session, self)
        self.slots = [_Slot(session, 0, self.layers)]
        self.canvas = self.slots[0].canvas
        self.toolbar = Toolbar(session, self.canvas.loader)
        self._grid, self._shape = QGridLayout(), (0, 0)
        self._grid.setSpacing(4)
        self._grid.setContentsMargins(0, 0, 0, 5)
        layout = column(self.toolbar, rule(), gap=0)
        layout.addLayout(self._grid, 1)
        self.setLayout(layout)
        self._arrange(1)
        session.changed.connect(self.follow)

    @property
    def canvases(self) -> list[Canvas]:
        return [slot.canvas for slot in self.slots[: self._shape[0]]]

    def follow(self) -> None:
        scene = self.session.scene
        count = len(scene.models) if scene.view["page"] == "compare" else 1
        self.slots += [_Slot(self.session, k, self.layers) for k in range(len(self.slots), count)]
        for slot in self.slots[:count]:
            slot.show_scene(scene)
        self._arrange(count)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange(self._shape[0])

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
        for k in range(2):
            self._grid.setColumnStretch(k, k < across)
            self._grid.setRowStretch(k, k * across < count)
