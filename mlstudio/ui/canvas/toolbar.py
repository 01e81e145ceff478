"""The strip above the canvas: tools, classes, layers."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu, QWidget

from mlstudio.core.base.i18n import N_, _
from mlstudio.core.data.edits import erase_rows
from mlstudio.core.scene.changes import with_edit, with_rival
from mlstudio.core.scene.layout import box_of
from mlstudio.core.scene.view import MAX_MODELS
from mlstudio.core.views.canvas import layers
from mlstudio.ui.canvas.canvas import Canvas
from mlstudio.ui.canvas.chips import ClassChips, choose_class
from mlstudio.ui.canvas.tools import TOOLS
from mlstudio.ui.session import Session
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import (
    action,
    add_option,
    describe,
    menu_button,
    push_button,
    row,
    rule,
    tool_button,
)

_OWN_LINE = N_("Drag a line of your own, and see how it compares with the best one.")


class Toolbar(QWidget):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__()
        self.session, self.loader = session, canvas.loader
        self.tools: dict[str, QAction] = {}
        for name, (text, key, about) in TOOLS.items():
            choose = partial(session.point, tool=name)
            self.tools[name] = action(self, _(text), choose, key, name, _(about), checkable=True)
        self.own = action(self, _("Be the learner"), self._toggle_own, "O", "line", checkable=True)
        self.rival = action(self, _("Add a model"), self._add_model, "", "plus")
        self.clear = push_button(_("Erase every point"), self._clear)
        for number in range(9):
            action(self, "", partial(choose_class, session, number), str(number + 1))
        self.chips, self.menu = ClassChips(session), QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.layers = menu_button(self, _("Layers"), "layers", self.menu, "L")
        self._rival_button = tool_button(self.rival)
        fit = action(self, _("Fit to view"), partial(canvas.look_at, None), "F", "frame")
        self._buttons = {name: tool_button(tool) for name, tool in self.tools.items()}
        buttons = [*self._buttons.values(), tool_button(self.own)]
        right = (self.clear, self._rival_button, self.layers, tool_button(fit))
        self.setLayout(
            row(row(*buttons, gap=0), rule(True), self.chips, row(*right, gap=0), pad=(6, 6))
        )
        self.setMinimumWidth(px(330))
        session.pointed.connect(self._follow)
        session.changed.connect(self._follow)
        self.loader.framed.connect(self._follow)
        self._follow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._follow()
        styles = Qt.ToolButtonStyle
        for button, room in ((self.layers, 620), (self._rival_button, 720)):
            wide = self.width() > px(room)
            button.setToolButtonStyle(
                styles.ToolButtonTextBesideIcon if wide else styles.ToolButtonIconOnly
            )

    def _follow(self) -> None:
        scene = self.session.scene
        for name, tool in self.tools.items():
            tool.setChecked(name == self.session.tool)
        for name in ("spray", "relabel", "pan"):  # they give way to the classes; their keys stay
            self._buttons[name].setVisible(self.width() > px(470) or name == self.session.tool)
        self.clear.setVisible(self.session.tool == "erase")
        self.tools["relabel"].setEnabled(scene.data.labels is not None)
        frame, line = self.loader.frame, bool(scene.view["own"])
        self.own.setChecked(line or bool(frame.turn and frame.turn.taken))
        self.own.setEnabled(line or bool(frame.turn or frame.challenge))
        describe(self.own, _("Be the learner"), frame.turn.about if frame.turn else _(_OWN_LINE))
        self.rival.setEnabled(len(scene.models) < MAX_MODELS)
        self._rival_button.setVisible(scene.view["page"] == "compare")

    def _fill_menu(self) -> None:
        scene = self.session.scene
        self.menu.clear()
        for layer in (*layers.offered(scene), *self.loader.frame.layers):
            flipped = {f"view.{layer.key}": not scene.view[layer.key]}
            flip = partial(self.session.change, flipped)
            add_option(self.menu, _(layer.label), scene.view[layer.key], flip)

    def _toggle_own(self) -> None:
        if (turn := self.loader.frame.turn) and not self.session.scene.view["own"]:
            self.session.change(turn.changes)
            return
        left, right, bottom, top = box_of(self.session.scene)
        width, height = right - left, top - bottom
        ends = (left + width / 4, bottom + 0.6 * height, right - width / 4, top - 0.55 * height)
        self.session.change({"view.own": () if self.session.scene.view["own"] else ends})

    def _add_model(self) -> None:
        scene = self.session.scene
        self.session.go(with_rival(scene).with_view(active=len(scene.models)))

    def _clear(self) -> None:
        """What is drawn next has nothing to do with the generator, so its truth goes too."""
        scene = self.session.scene
        data = erase_rows(scene.data, scene.data.ids)
        if data.origin:
            data = replace(data, origin=None, source="blank" if data.labels else "blank-regression")
        self.session.go(with_edit(scene, data))
