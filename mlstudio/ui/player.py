"""The transport under the canvas, for watching a solver."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from mlstudio.core.base.blocks import Formula, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.scene.player import MAX_STEPS
from mlstudio.core.views.canvas.frame import Playback
from mlstudio.ui.blocks.controls import Menu
from mlstudio.ui.blocks.view import BlockPane
from mlstudio.ui.canvas.loader import FrameLoader
from mlstudio.ui.session import Session
from mlstudio.ui.slider import Slider
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import action, column, icon, label, row, tool_button

_SPEEDS = {"½×": 1400, "1×": 700, "2×": 350, "5×": 140, "20×": 35}  # milliseconds a step


class Player(QFrame):
    def __init__(self, session: Session, loader: FrameLoader) -> None:
        super().__init__()
        self.setObjectName("card")
        self.session, self.loader, self.playback = session, loader, Playback("")
        self.title, self.status = label(name="strong"), label(name="muted")
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.story = BlockPane(session, 0)
        self.story.setViewportMargins(px(4), 0, 0, 0)
        self.story.setFixedHeight(px(92))  # fixed, so that the canvas holds still during a run
        self.play = action(self, _("Play or pause"), self._toggle, "Space", "play")
        buttons = (
            action(self, _("Back to the start"), lambda: self._go(0), "Home", "first"),
            action(self, _("One step back"), lambda: self._step(-1), "Ctrl+,; <", "back"),
            self.play,
            action(self, _("One step forwards"), lambda: self._step(1), "Ctrl+.; >", "forward"),
            action(self, _("Skip to the answer"), lambda: self._go(-1), "End", "last"),
        )
        self.slider, self.speed, self.timer = Slider(), Menu(), QTimer(self)
        self.slider.setAccessibleName(_("Step"))
        self.slider.valueChanged.connect(self._go)
        self.speed.setAccessibleName(_("Speed"))
        self.speed.setFixedWidth(px(68))
        self.speed.addItems(list(_SPEEDS))
        self.speed.currentTextChanged.connect(lambda text: self.timer.setInterval(_SPEEDS[text]))
        self.speed.setCurrentText("1×")
        self.timer.timeout.connect(self._tick)
        transport = row(row(*map(tool_button, buttons), gap=0), self.slider, self.speed, gap=10)
        heading = row(self.title, self.status, gap=12, pad=(4, 0), grow=self.status)
        self.setLayout(column(heading, self.story, transport, gap=4, pad=(9, 8)))
        self.story.hide()
        self._offered, self._allowed, self._state = True, True, tuple[object, ...]()
        self._history = session.history
        loader.framed.connect(self._follow)
        session.changed.connect(self._follow)

    def allow(self, shown: bool) -> None:
        """A lesson may keep it out of sight, whatever the fit."""
        self._allowed = shown
        self._follow()

    def pause(self) -> None:
        self._set_playing(False)

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()

    def _follow(self) -> None:
        if self._history is not self.session.history:  # a lesson has turned, begun or ended
            self._history = self.session.history
            self.pause()
        frame, view = self.loader.frame, self.session.scene.view
        state = (frame.playback, frame.result and frame.result.converged, view, self._allowed)
        if state == self._state:
            return
        self._state = state
        # An edit that leaves no fit must not make the canvas change size under the hand.
        if frame.result is not None:
            self._offered = frame.playback is not None
        wanted = self._allowed and view["model"] and view["page"] == "explore"
        self.setVisible(self._offered and wanted)
        self.setEnabled(frame.playback is not None)
        if view["step"] < 0 or frame.playback is None:
            self.pause()
        shown = self.playback = frame.playback or Playback(self.playback.title)
        self.title.setText(shown.title)
        self.story.setVisible(view["step"] >= 0)
        if shown.index < 0:
            solved = frame.result is not None and frame.result.converged
            text = (
                _("Solved. Press play to see how.") if solved else _("Press play to watch it try.")
            )
            self.status.setText(text if frame.playback else "")
            self.story.set_blocks([])
            if not self.slider.gesture:
                self.slider.show_value(MAX_STEPS, MAX_STEPS)
            return
        words = {"number": shown.number, "last": shown.last}
        self.status.setText(_("Step {number:,} of {last:,}", **words))
        formulas = [Formula(shown.formula)] if shown.formula else []
        self.story.set_blocks([Text(shown.sentence), *formulas])
        self.slider.show_value(max(0, min(view["step"], shown.count - 1)), shown.count - 1)

    def _go(self, step: int) -> None:
        self.session.change({"view.step": step})

    def _step(self, by: int) -> None:
        self.pause()
        step, last = self.session.scene.view["step"], (self.playback.count or MAX_STEPS) - 1
        if step < 0:  # from the answer
            self._go(0 if by > 0 else last)
        else:
            self._go(min(max(min(step, last) + by, 0), last))

    def _toggle(self) -> None:
        playing = self.timer.isActive()
        if not playing and not 0 <= self.playback.index < self.playback.count - 1:
            self._go(0)
        self._set_playing(not playing)

    def _tick(self) -> None:
        if self.loader.fresh and self.playback.index < self.playback.count - 1:
            self._go(self.playback.index + 1)
        elif self.loader.fresh:
            self.pause()

    def _set_playing(self, playing: bool) -> None:
        if playing != self.timer.isActive():
            if playing:
                self.timer.start()
            else:
                self.timer.stop()
            self.play.setIcon(icon("pause" if playing else "play"))
