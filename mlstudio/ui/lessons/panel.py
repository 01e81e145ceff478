"""One step of a lesson, beside the live studio."""

import re
from collections.abc import Iterator
from functools import partial
from html import escape

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from mlstudio.core.base.blocks import Block, Text
from mlstudio.core.base.expressions import Values
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.lessons.catalogue import is_bundled, next_lessons, number_of
from mlstudio.core.lessons.controls import controls_named
from mlstudio.core.lessons.reading import MAX_TEXT
from mlstudio.core.lessons.run import Run
from mlstudio.core.lessons.symbols import symbols_of
from mlstudio.core.lessons.text import Prose, Reason, folded, prose, text_blocks
from mlstudio.core.scene import Scene
from mlstudio.core.views.registry import side_controls
from mlstudio.ui.blocks.view import BlockPane
from mlstudio.ui.lessons.blocks import Aside, Commands, LinkCommands, Offer, Title, Verdict
from mlstudio.ui.lessons.closing import closing_blocks
from mlstudio.ui.lessons.course import Course
from mlstudio.ui.lessons.dots import Dots
from mlstudio.ui.lessons.explainer import Explainer, formulas_of
from mlstudio.ui.lessons.staging import Staging
from mlstudio.ui.lessons.tracker import Tracker
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import (
    action,
    column,
    discard,
    frame,
    label,
    push_button,
    restyle,
    row,
    rule,
    set_tab_order,
    tool_button,
)

WIDTH, WIDEST = 380, 480  # the second is for a derivation or a table, with no results beside it
_LINKS = 72  # the height of the links that end a step
NARROWEST = 264  # for when the canvas and the results need the room


class LessonPanel(QWidget):
    def __init__(self, course: Course, run: Run) -> None:
        super().__init__()
        self.course, self.run, self.session = course, run, course.session
        self.values: Values | None = None  # the latest facts; None until the first arrive
        self._shown: list[Block] = []
        self._folded = self._listing_symbols = False
        self.tracker = Tracker(course.window.workspace, run.visit.start, run.names, self)
        self.staging = Staging(course.window, run, self)
        self.pane, self.dots = BlockPane(self.session, 16), Dots(run.record, self.turn)
        self.explainer = Explainer(self.pane.view, symbols_of(run.lesson), course.show_glossary)
        self.back = push_button(_("Back"), self.go_back)
        self.next = push_button("", self.go_on)
        about = _("Your own scene comes back. The lesson keeps your place.")
        leave = action(self, _("Leave the lesson"), course.leave, "", "close", about)
        self.leave = tool_button(leave)
        action(self, _("Lesson: onwards"), self.page_down, "PgDown")
        action(self, _("Lesson: back"), self.page_up, "PgUp")
        number, title = number_of(run.lesson), run.lesson.wording.title
        name = label(f"{number} · {title}" if number else title, "muted", wrap=True)
        name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        head = row(name, self.leave, grow=name)
        # At the left, Next stays under the pointer when the panel's width changes.
        foot = row(self.back, self.next, self.dots, pad=(10, 8))
        head.setContentsMargins(px(16), px(6), px(6), px(6))
        card = column(head, rule(), self.pane, rule(), foot, gap=0, grow=self.pane)
        self.setLayout(outer := column(frame("card", card)))
        outer.setContentsMargins(px(9), px(9), px(5), px(9))
        self.setMinimumWidth(px(NARROWEST))
        self.tracker.found.connect(self._receive)
        self.session.changed.connect(self._follow)
        self.session.pointed.connect(self.staging.light)

    @property
    def everything(self) -> bool:
        return self.staging.everything

    def set_stage(self, tools: bool = True) -> None:
        """Arrange the studio as the step asks, at its start or after its answer."""
        self.staging.arrange(tools)
        self._follow()

    def turn(self, index: int) -> None:
        on_back, on_next = self.back.hasFocus(), self.next.hasFocus()
        if index >= 0:
            self.course.turn_to(index)
            if (panel := self.course.panel) and (on_back or on_next):
                (panel.back if on_back and index else panel.next).setFocus()

    def go_on(self) -> None:
        """To the derivation's next line, the next step, the last page, or the next lesson."""
        if self._folded:
            self.unfold(1)
        elif self.run.closing:
            self.course.finish(*next_lessons(self.run.lesson, self.course.beginner)[:1])
        elif self.run.index + 1 < len(self.run.lesson.steps):
            self.turn(self.run.index + 1)
        else:
            self.run.closing = True
            self.staging.show_everything(False)
            self._redraw()
            self.pane.verticalScrollBar().setValue(0)

    def go_back(self) -> None:
        self.turn(self.run.index if self.run.closing else self.run.index - 1)

    def unfold(self, lines: int) -> None:
        before = sum(isinstance(block, Reason) for block in self._shown)
        self.run.visit.lines += lines
        self._redraw()
        # The line before stays in sight, since the new one follows from it.
        reasons = [block for block in self._shown if isinstance(block, Reason)]
        for reason in reasons[max(before - 1, 0) :][:1]:
            self._scroll_to(reason)

    def unfold_all(self) -> None:
        self.unfold(MAX_TEXT)  # no step has room for more lines

    def retry(self, index: int) -> None:
        self.run.turn_to(index)
        self.run.reset()
        visit = self.run.visit
        visit.history.go(visit.keeping_report(visit.start))  # undo brings the student's work back
        self.turn(index)

    def page_down(self) -> None:
        """A clicker's one button: read on, then show the answer, then turn to the next step."""
        bar, visit = self.pane.verticalScrollBar(), self.run.visit
        settled = self.run.step.kind == "explain" or visit.answered or visit.shown
        if bar.maximum() - bar.value() > px(_LINKS):
            bar.setValue(bar.value() + bar.pageStep() * 3 // 4)
        elif settled or self._folded or self.run.closing:
            self.go_on()
        else:
            self.show_me()

    def page_up(self) -> None:
        bar = self.pane.verticalScrollBar()
        if bar.value() > px(48):
            bar.setValue(bar.value() - bar.pageStep() * 3 // 4)
        else:
            self.go_back()

    def choose(self, choice: int) -> None:
        first = not self.run.visit.answered
        self.run.choose(choice)
        if first:
            self._go_to_answer()
            self.values = self.values if self.tracker.fresh else None
            self.set_stage()
            self.course.keep()
        self._redraw()
        self._scroll_to(next(b for b in self._shown if isinstance(b, Offer) and b.verdict))

    def show_hint(self) -> None:
        self.run.take_hint()
        self._redraw()
        self._scroll_to(next(block for block in self._shown if isinstance(block, Aside)))

    def show_me(self) -> None:
        if self.everything:  # a clicker can ask while the controls hide the step
            self.toggle_controls()
        self.run.give_up()
        if options := self.run.words.options:
            self.choose([option.right for option in options].index(True))
        else:
            self._go_to_answer()

    def reset(self) -> None:
        self.retry(self.run.index)

    def toggle_symbols(self) -> None:
        self._listing_symbols = not self._listing_symbols
        self._redraw()
        self._scroll_to(next(b for b in self._shown if isinstance(b, LinkCommands)), px(130))

    def toggle_controls(self) -> None:
        self.staging.show_everything(not self.everything)
        self._redraw()
        self.pane.verticalScrollBar().setValue(0)

    def retire(self) -> None:
        self.session.changed.disconnect(self._follow)
        self.session.pointed.disconnect(self.staging.light)
        self.tracker.stop()
        self.explainer.clear()
        if self.isAncestorOf(QApplication.focusWidget() or self.course.window):
            self.course.window.workspace.canvas.setFocus()
        discard(self)

    def sizeHint(self) -> QSize:
        text = f"{self.run.words.body.text}\n{self.run.words.then.text}"
        alone = not self.run.step.shows("results", True)
        width = px(WIDEST if alone and re.search(r"(?m)^[>|]", text) else WIDTH)
        return QSize(width if alone else min(width, self.course.window.width() * 3 // 10), 0)

    def _go_to_answer(self) -> None:
        self.session.go(self.run.visit.keeping_report(self.run.visit.answer))

    def _follow(self) -> None:
        self.tracker.request()
        self._redraw()

    def _receive(self, scene: Scene, values: Values) -> None:
        before, self.values = self.run.visit.answered, values
        self.run.judge(scene, values)
        self._redraw()
        if self.run.visit.answered and not before:
            if self.run.step.restages:
                self.set_stage(tools=False)
            self.course.keep()
            if not self.everything:
                for news in [block for block in self._shown if isinstance(block, Aside)][:1]:
                    self._scroll_to(news, px(130))
        self.staging.light()

    def _redraw(self) -> None:
        blocks, self._folded = folded(list(self._blocks()), self.run.visit.lines)
        if self._folded:
            runs = partial(self.unfold, 1), self.unfold_all
            blocks.append(Commands((_("Next line"), _("Show all lines")), runs))
        if not (self.everything or self.run.closing):
            blocks += self._links(blocks)
        if blocks == self._shown:
            return
        earlier, self._shown = list(self.pane.view.widgets), blocks
        self.pane.set_blocks(blocks)
        self.dots.update()
        self._label_buttons()
        if self.pane.view.widgets != earlier:
            stops, canvas = self.pane.view.tab_stops(), self.course.window.workspace.canvas
            set_tab_order(self.leave, *stops, self.back, self.next, canvas)

    def _label_buttons(self) -> None:
        run = self.run
        if self._folded:
            onwards = _("Next line")
        elif not self.run.closing:
            onwards = _("Next") if run.index + 1 < len(run.lesson.steps) else _("Finish")
        elif next_lessons(run.lesson, self.course.beginner):
            onwards = _("Next lesson")
        else:
            onwards = _("All lessons")
        self.next.setText(onwards)
        ready = run.step.kind == "explain" or run.visit.answered or self._folded or self.run.closing
        restyle(self.next, "primary" if ready else "")
        self.back.setEnabled(run.index > 0 or self.run.closing)

    def _scroll_to(self, block: Block, above: int = 0) -> None:
        """Show as much as fits of what follows `block`, which stays in sight."""
        widget = self.pane.view.widgets[self._shown.index(block)]
        bar = self.pane.verticalScrollBar()
        if bar.maximum() > px(_LINKS):  # the title is worth more than they are
            bar.setValue(widget.y() - above)

    def _blocks(self) -> Iterator[Block]:
        words, visit, values = self.run.words, self.run.visit, self.values
        if self.everything:
            yield LinkCommands((_("Back to the step"),), (self.toggle_controls,))
            yield from side_controls(self.session.scene)
            return
        if self.run.closing:
            yield from closing_blocks(self.course, self.run, self.retry)
            return
        yield Title(words.title.text)
        yield from text_blocks(words.body.text, values)
        if words.options:
            yield from self._offers()
            if visit.answered:
                yield from text_blocks(words.then.text, values)
        yield from self._controls()
        if visit.met is not None:
            news = _("This is one way to do it.") if visit.shown else _("You did it.")
            yield Aside(Prose(f"<p><b>{escape(news)}</b></p>"), "good")
            yield from text_blocks(words.then.text, visit.met)
        elif not visit.answered:
            yield from self._help()
        if values is not None and self.tracker.fresh and not is_bundled(self.run.lesson):
            for name in sorted(self.run.names() - values.keys())[:3]:
                yield Text(_("“{name}” has no value here.", name=name), "muted")

    def _links(self, above: list[Block]) -> list[Block]:
        blocks: list[Block] = []
        if self.explainer.symbols and (formulas := formulas_of(above)):
            label = _("Hide the symbols") if self._listing_symbols else _("What the symbols mean")
            blocks.append(LinkCommands((label,), (self.toggle_symbols,)))
            if self._listing_symbols:
                blocks.append(self.explainer.table(formulas))
        labels = _("Reset this step"), _("All controls")
        return [*blocks, LinkCommands(labels, (self.reset, self.toggle_controls))]

    def _offers(self) -> Iterator[Block]:
        choice = self.run.visit.choice
        for k, option in enumerate(self.run.words.options):
            text, take = prose(option.text.text, self.values), partial(self.choose, k)
            judged = choice is not None and (option.right or k == choice)
            why = prose(option.why.text, self.values) if judged and option.why.text else None
            verdict: Verdict = "good" if option.right else "bad"
            yield Offer("ABCDEFGH"[k], text, verdict if judged else "", why, take)

    def _controls(self) -> Iterator[Block]:
        for entry in self.run.step.shows("controls", self.run.visit.answered) or ():
            try:
                yield from controls_named(self.session.scene, entry, self.run.table_words)
            except StudioError:  # the student has chosen a model whose ranges are different
                yield from controls_named(self.session.scene, entry.partition(":")[0])

    def _help(self) -> Iterator[Block]:
        hint, hinted = self.run.words.hint.text, self.run.visit.hinted
        commands = {_("Hint"): self.show_hint} if hint and not hinted else {}
        commands |= {_("Show me"): self.show_me} if self.run.step.kind == "task" else {}
        if hinted:
            yield Aside(prose(hint, self.values), "note")
        if commands:
            yield Commands(tuple(commands), tuple(commands.values()))
