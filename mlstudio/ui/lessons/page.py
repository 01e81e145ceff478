"""The Lessons page: every lesson by part, with what the student has done."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QMenu, QWidget

from mlstudio.core.base.blocks import Block, Heading, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.lessons.catalogue import bundled_lessons, is_bundled, matches, number_of
from mlstudio.core.lessons.lesson import PARTS, Lesson
from mlstudio.core.lessons.progress import LessonRecord
from mlstudio.ui.blocks.base import BlockWidget
from mlstudio.ui.blocks.view import WIDGETS, BlockPane, place_in_grid
from mlstudio.ui.lessons import files
from mlstudio.ui.lessons.blocks import CardButton, draw_verdict
from mlstudio.ui.lessons.course import Course
from mlstudio.ui.lessons.dots import draw_dots
from mlstudio.ui.paint.text import CENTRE, draw_line, draw_plate, draw_wrapped, wrapped
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import (
    action,
    column,
    push_button,
    row,
    search_box,
    set_count,
    set_tab_order,
)


@dataclass(frozen=True, eq=False)
class Shelf(Block):
    entries: list[tuple[Lesson, LessonRecord]]
    running: Lesson | None
    begin: Callable[[Lesson], None]


class ShelfBlock(BlockWidget[Shelf]):
    gap = 7

    def build(self) -> None:
        self.cards: list[CardButton] = []

    def refresh(self) -> None:
        entries = self.block.entries
        set_count(self.cards, len(entries), self._new_card)
        for card, (lesson, record) in zip(self.cards, entries, strict=True):
            done = _("Steps done: {done} of {count}", done=record.done, count=len(lesson.steps))
            card.tone = "accent" if lesson is self.block.running else ""
            card.setAccessibleName(lesson.wording.title)
            card.setAccessibleDescription(f"{lesson.wording.summary} {done}")
            card.update()

    def height_for(self, width: int) -> int:
        def height_of(card: CardButton, size: int) -> int:
            return sum(self._heights(self.cards.index(card), size)) + px(48)

        gap = px(8)
        return place_in_grid(self.cards, (width + gap) // px(300), width, (gap, gap), height_of)

    def _new_card(self, k: int) -> CardButton:
        card = CardButton(self, partial(self._paint, k))
        card.clicked.connect(lambda: self.block.begin(self.block.entries[k][0]))
        return card

    def _heights(self, k: int, width: int) -> tuple[int, int]:
        wording, room = self.block.entries[k][0].wording, width - px(66)
        title = wrapped(wording.title, self.look.font("body", True), room)
        return title.height(), wrapped(wording.summary, self.look.font("small"), room).height()

    def _paint(self, k: int, painter: QPainter) -> None:
        (lesson, record), look, card = self.block.entries[k], self.look, self.cards[k]
        disc, finished = QRectF(px(13), px(12), px(28), px(28)), record.done == len(lesson.steps)
        draw_plate(painter, disc, look.color("good" if finished else "tint"), px(14))
        if finished:
            draw_verdict(painter, disc, True)
        else:
            text, font = str(number_of(lesson) or "•"), look.font("small", True)
            draw_line(painter, disc, text, font, look.color("accent"), CENTRE)
        box = QRectF(card.rect()).adjusted(px(52), px(13), -px(14), -px(9))
        muted = look.color("muted")
        draw_wrapped(painter, box, lesson.wording.title, look.font("body", True), look.color("ink"))
        box.setTop(box.top() + self._heights(k, card.width())[0] + px(3))
        draw_wrapped(painter, box, lesson.wording.summary, look.font("small"), muted)
        box.setTop(box.bottom() - px(18))
        dots = min(px(12) * len(lesson.steps), box.width() / 2)
        sections = ", ".join(f"§{section}" for section in lesson.head.sections)
        about = _("In progress") if lesson is self.block.running else sections or lesson.path.name
        draw_line(painter, box.adjusted(0, 0, -dots, 0), about, look.font("small"), muted)
        draw_dots(painter, box.adjusted(box.width() - dots, 0, 0, 0), record)


WIDGETS[Shelf] = ShelfBlock


class LessonsPage(QWidget):
    def __init__(self, course: Course) -> None:
        super().__init__()
        self.course, self.entries = course, list[tuple[Lesson, LessonRecord]]()
        self.search = search_box(_("Search the lessons"))
        self.search.setFixedWidth(px(260))
        self.search.textChanged.connect(self._list)
        self.search.returnPressed.connect(self._begin_first)
        action(self, _("Search the lessons"), self.search.setFocus, "Ctrl+F")
        self.more, menu = push_button(_("More…"), lambda: None), QMenu(self)
        menu.addAction(_("Open a lesson file…"), partial(files.ask_to_open, course))
        menu.addAction(_("Save the scene as a lesson step…"), partial(files.ask_to_append, course))
        menu.addSeparator()
        menu.addAction(_("Forget my progress…"), partial(files.ask_to_forget, course))
        self.more.setMenu(menu)
        self.export = push_button(_("Export my answers…"), partial(files.ask_to_export, course))
        glossary = push_button(_("Glossary"), course.show_glossary)
        self.pane = BlockPane(course.session, 24)
        bar = row(self.search, None, glossary, self.export, self.more, gap=8)
        bar.setContentsMargins(px(25), px(14), px(25), px(4))
        self.setLayout(column(bar, self.pane, gap=0))

    @property
    def cards(self) -> list[QWidget]:
        return self.pane.view.tab_stops()

    def refresh(self) -> None:
        runs, progress, self.entries = self.course.runs, self.course.progress, []
        for lesson in (*bundled_lessons(), *progress.own_lessons()):
            run = runs.get(lesson.path)
            entry = (run.lesson, run.record) if run else (lesson, progress.record(lesson))
            self.entries.append(entry)
        self.export.setEnabled(any(record.done for _lesson, record in self.entries))
        self._list()
        self.search.setFocus(Qt.FocusReason.OtherFocusReason)

    def _list(self) -> None:
        nothing = Text(_("No lesson mentions that. Try the glossary."), "muted")
        self.pane.set_blocks(list(self._blocks()) or [nothing])
        set_tab_order(self.more, *self.cards)

    def _blocks(self) -> Iterator[Block]:
        found = [entry for entry in self.entries if matches(entry[0], self.search.text())]
        running = self.course.run.lesson if self.course.run else None
        for part, title in PARTS.items():
            entries = [e for e in found if (e[0].head.part if is_bundled(e[0]) else "own") == part]
            if entries:
                yield Heading(_(title))
                yield Shelf(entries, running, self._begin)

    def _begin(self, lesson: Lesson) -> None:
        if is_bundled(lesson) or lesson.path in self.course.runs:
            self.course.start(lesson)
        else:
            self.course.open(lesson.path)

    def _begin_first(self) -> None:
        for card in self.cards[:1]:
            assert isinstance(card, CardButton)
            card.click()
