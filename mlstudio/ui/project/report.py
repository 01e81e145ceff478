"""The Report tab. Every keystroke goes into the scene, so it is autosaved like any other edit."""

import math
from dataclasses import replace
from functools import partial
from html import escape

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QImage, QKeySequence, QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QPlainTextEdit,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.jobs.runner import Request
from mlstudio.core.scene import Scene
from mlstudio.core.scene.report import Report, ReportEntry, back_to, changed, checked, legible
from mlstudio.core.views.pins import Glance, glance
from mlstudio.ui.files import figures
from mlstudio.ui.jobs import place_for
from mlstudio.ui.project.report_cards import (
    TOOLS_WIDTH,
    EntryCard,
    ParagraphCard,
    PinCard,
    heading_box,
    headline,
    show_text,
    thumbnail,
)
from mlstudio.ui.session import Session
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import (
    column,
    countdown,
    discard,
    label,
    push_button,
    row,
    rule,
    set_tab_order,
)

_WIDEST = 800


class ReportPane(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.cards = session, list[EntryCard]()
        self._seen: dict[Scene, tuple[QImage | None, str]] = {}  # each pin's picture and numbers
        self._working = False
        self._gesture = object()  # all that is typed in one visit to a box is undone together
        self._chase = countdown(self, 30, self._show_cursor)
        self.title, self.name = heading_box(_("Title")), heading_box(_("Your name"))
        self.title.setObjectName("brand")
        self.title.textEdited.connect(lambda text: self._name("title", text))
        self.name.textEdited.connect(lambda text: self._name("name", text))
        self.hint = label(name="muted", wrap=True)
        self.hint.setText(
            _(
                "On any page, choose Export › Pin to the report, or press {keys}. A pinned result "
                "stays as it was, whatever you change later. With nothing pinned, the web page "
                "shows the present model.",
                keys=QKeySequence("Ctrl+P").toString(QKeySequence.SequenceFormat.NativeText),
            )
        )
        self._list, sheet, self._page = column(gap=10), QWidget(), QWidget()
        names = row(self.title, self.name, gap=8, grow=self.title)
        self.name.setFixedWidth(px(200))
        self.name.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        names.setContentsMargins(0, 0, px(TOOLS_WIDTH), 0)
        sheet.setLayout(column(names, self._list, self.hint, None, gap=12))
        self._page.setLayout(_centred(sheet, (16, 16)))
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.setWidget(self._page)
        self._page.setAutoFillBackground(False)
        self.add = push_button(_("Add a paragraph"), self._add_paragraph)
        self.pin = push_button(_("Pin the present model"), self._pin)
        self.clear = push_button(_("Start a new report"), self._clear, "quiet")
        save = partial(session.commanded.emit, "save-report")
        self.save = push_button(_("Save as a web page…"), save, "primary")
        foot = QWidget()
        foot.setLayout(row(self.add, self.pin, None, self.clear, self.save))
        foot.setContentsMargins(0, 0, px(TOOLS_WIDTH), 0)
        bottom = _centred(foot, (16, 10))
        self.setLayout(column(self._scroller, rule(), bottom, gap=0, grow=self._scroller))
        session.changed.connect(self.follow)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._end_gesture)

    @property
    def report(self) -> Report:
        return self.session.scene.report

    def follow(self) -> None:
        report = self.report
        self._seen = {pin: self._seen[pin] for pin in report.pins if pin in self._seen}
        if not self.isVisible():
            return
        show_text(self.title, report.title)
        show_text(self.name, report.name)
        self.hint.setVisible(len(report.pins) < 2)
        self.clear.setVisible(bool(report.entries))
        self._match_cards()
        number = 0
        for at, (card, entry) in enumerate(zip(self.cards, report.entries, strict=True)):
            number += entry.scene is not None
            card.show_entry(entry, number)
            card.up.setEnabled(at > 0)
            card.down.setEnabled(at < len(self.cards) - 1)
            if isinstance(card, PinCard) and entry.scene:
                card.show_result(*self._seen.get(entry.scene, (QImage(), "…")))
        self._work_on()

    def showEvent(self, event: QShowEvent) -> None:
        self.follow()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._working and "pins" in self.session.runners:
            self.session.runner("pins").cancel()
        self._working = False

    def _match_cards(self) -> None:
        kinds = [PinCard if entry.scene else ParagraphCard for entry in self.report.entries]
        if kinds == list(map(type, self.cards)):
            return
        spare, self.cards = self.cards, []
        for card in spare:
            self._list.removeWidget(card)
        for kind in kinds:
            card = next((card for card in spare if isinstance(card, kind)), None) or self._card(
                kind
            )
            spare = [other for other in spare if other is not card]
            self.cards.append(card)
            self._list.addWidget(card)
            card.show()
        for card in spare:
            discard(card)
        parts = (part for card in self.cards for part in card.findChildren(QWidget))
        stops = [part for part in parts if part.focusPolicy() & Qt.FocusPolicy.TabFocus]
        set_tab_order(self.title, self.name, *stops, self.add, self.pin, self.clear, self.save)

    def _card(self, kind: type[EntryCard]) -> EntryCard:
        card = kind()
        card.typed.connect(partial(self._type, card))
        card.moved.connect(partial(self._move, card))
        card.removed.connect(partial(self._remove, card))
        card.extended.connect(partial(self._add_paragraph, card))
        if isinstance(card, PinCard):
            card.revisited.connect(partial(self._revisit, card))
        elif isinstance(card, ParagraphCard):
            card.box.cursorPositionChanged.connect(self._chase.start)
        return card

    def _name(self, key: str, text: str) -> None:
        self._propose(changed(self.session.scene, key, text).report, self._gesture)

    def _type(self, card: EntryCard, text: str) -> None:
        at = self.cards.index(card)
        entry = replace(self.report.entries[at], text=legible(text))
        self._propose(self.report.spliced(at, at + 1, entry), self._gesture)

    def _move(self, card: EntryCard, by: int) -> None:
        at = self.cards.index(card)
        first = min(at, at + by)
        upper, lower = self.report.entries[first : first + 2]
        self._propose(self.report.spliced(first, first + 2, lower, upper))
        self._bring_into_sight(at + by)

    def _remove(self, card: EntryCard) -> None:
        at = self.cards.index(card)
        self._propose(self.report.spliced(at, at + 1))
        self.session.confirmed.emit(_("Removed. Undo brings it back."))

    def _clear(self) -> None:
        self._propose(Report(name=self.report.name))
        self.session.confirmed.emit(_("Removed. Undo brings it back."))

    def _add_paragraph(self, after: EntryCard | None = None) -> None:
        at = self.cards.index(after) + 1 if after else len(self.cards)
        if self._propose(self.report.spliced(at, at, ReportEntry())):
            self.cards[at].setFocus()
            self._bring_into_sight(at)

    def _pin(self) -> None:
        with self.session.reporting():
            self._propose(changed(self.session.scene, "pin", True).report)
            self._bring_into_sight(len(self.cards) - 1)

    def _revisit(self, card: PinCard) -> None:
        pin = self.report.entries[self.cards.index(card)].scene
        assert pin
        with self.session.reporting():
            scene = back_to(pin, self.session.scene)
            self.session.go(scene)
            if scene.data.columns != pin.data.columns:
                text = _("The table has changed since this was pinned, so the numbers may differ.")
                self.session.confirmed.emit(text)

    def _propose(self, report: Report, gesture: object = None) -> bool:
        if gesture is None:  # or Ctrl+Z would undo the typing in some box, and not this
            self._scroller.setFocus()
        try:
            self.session.go(replace(self.session.scene, report=checked(report)), gesture)
        except StudioError as error:
            self.session.report(error)
            self.follow()  # the box goes back to the scene's text
            return False
        return True

    def _end_gesture(self) -> None:
        self._gesture = object()

    def _bring_into_sight(self, at: int) -> None:
        def scroll() -> None:
            if at < len(self.cards):
                self._scroller.ensureWidgetVisible(self.cards[at], 0, px(60))

        QTimer.singleShot(30, self, scroll)  # once the cards have been laid out

    def _show_cursor(self) -> None:
        box = self.focusWidget()
        if isinstance(box, QPlainTextEdit) and box.hasFocus():
            place = box.mapTo(self._page, box.cursorRect().center())
            self._scroller.ensureVisible(0, place.y(), 0, px(30))

    def _work_on(self) -> None:
        """The next pin that has no picture yet."""
        pin = next((pin for pin in self.report.pins if pin not in self._seen), None)
        if pin is None or self._working:
            return

        def receive(found: Glance) -> None:
            self._seen[pin] = thumbnail(pin, found, self.devicePixelRatioF()), headline(found.tiles)

        def end(error: Exception | None) -> None:
            self._working = False
            reason = escape(str(error)) if isinstance(error, StudioError) else ""
            self._seen.setdefault(pin, (None, reason))
            if not reason:
                self.session.report(error)
            self.follow()

        self._working, job = True, partial(glance, pin, figures.box_for(pin))
        request = Request(job, receive, end, place_for(pin, "process"), patience=math.inf)
        self.session.runner("pins").submit(request)


def _centred(widget: QWidget, pad: tuple[int, int]) -> QBoxLayout:
    widget.setMaximumWidth(px(_WIDEST))
    layout = row(None, widget, None, gap=0, pad=pad)
    layout.setStretch(1, 1000)
    return layout
