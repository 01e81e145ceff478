"""One student's way through one lesson."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from mlstudio.core.base.expressions import Values, expression
from mlstudio.core.lessons.lesson import Lesson, LessonStep, StepWords
from mlstudio.core.lessons.progress import Attempt, LessonRecord
from mlstudio.core.lessons.scenes import scenes_of, words_of
from mlstudio.core.lessons.text import names_in
from mlstudio.core.scene import Scene
from mlstudio.core.scene.history import History
from mlstudio.core.views.table_edits import translated


@dataclass(eq=False)
class Visit:
    """A step as the student left it."""

    start: Scene
    answer: Scene
    history: History
    choice: int | None = None
    hinted: bool = False
    shown: bool = False  # the student asked for the answer
    lines: int = 1  # of the step's derivation that have been unfolded
    met: Values | None = None  # the facts of the latest scene that met the goal

    @property
    def answered(self) -> bool:
        return self.choice is not None or self.met is not None

    def keeping_report(self, scene: Scene) -> Scene:
        """The start or the answer, with the student's report, unless the step is to write one."""
        report = self.history.scene.report
        if report == scene.report or self.start.report != self.answer.report:
            return scene
        return replace(scene, report=report)


class Run:
    def __init__(self, lesson: Lesson, record: LessonRecord) -> None:
        self.lesson, self.record = lesson, record
        self.unsaved: dict[int, Scene] = {}  # by step, the latest scene that met its goal
        self.closing = False  # whether the last step has given way to the lesson's last page
        self._visits: dict[int, Visit] = {}
        self.table_words = words_of(lesson)

    @property
    def index(self) -> int:
        return self.record.step

    @property
    def step(self) -> LessonStep:
        return self.lesson.steps[self.index]

    @property
    def words(self) -> StepWords:
        return self.lesson.wording.steps[self.index]

    @property
    def attempt(self) -> Attempt:
        return self.record.attempts[self.index]

    @property
    def visit(self) -> Visit:
        if self.index not in self._visits:
            start, answer = self._scenes(self.index)
            self._visits[self.index] = Visit(start, answer, History(start))
        return self._visits[self.index]

    def names(self) -> set[str]:
        """The facts that the step needs now."""
        words = self.words
        passages = words.passages
        if self.step.kind == "predict" and not self.visit.answered:
            passages = [words.body, words.hint, *(option.text for option in words.options)]
        quoted = {name for passage in passages for name in names_in(passage.text)}
        return quoted.union(*(expression(text).names for text in self.step.script.goal))

    def turn_to(self, index: int) -> None:
        """The report that the student is writing comes along."""
        left = self._visits.get(self.index)
        self.record.step, self.closing = index, False
        self.attempt.done |= self.step.kind == "explain"
        if left and left.history.scene.report not in (left.start.report, left.answer.report):
            history = self.visit.history
            history.scene = replace(history.scene, report=left.history.scene.report)

    def reset(self) -> None:
        """As if the step had not been tried. What is recorded of it stays."""
        visit = self.visit
        self._visits[self.index] = Visit(visit.start, visit.answer, visit.history)

    def take_hint(self) -> None:
        self.visit.hinted = True
        self.attempt.hinted |= not self.attempt.done

    def give_up(self) -> None:
        self.visit.shown = True
        self.attempt.shown |= not self.attempt.done

    def choose(self, choice: int) -> None:
        """Only the first answer ever given is recorded, but the step can be reset and won."""
        if not (self.visit.answered or self.visit.shown):
            self.attempt.right |= self.words.options[choice].right
        self.visit.choice = choice
        if not (self.attempt.done or self.attempt.shown):
            self.attempt.choice = choice
        self.attempt.done = True

    def judge(self, scene: Scene, values: Values) -> None:
        goal = self.step.script.goal
        if goal and all(expression(text).holds(values) for text in goal):
            self.visit.met, self.attempt.done = values, True
            if self.attempt.shown or not self.visit.shown:  # their own solution is never replaced
                self.unsaved[self.index] = scene

    def follow_language(self) -> None:
        """Call the tables' columns and values by the present language's words."""
        old, new = self.table_words, words_of(self.lesson)
        if old != new:
            self.table_words = new
            words = {old.get(name, name): new.get(name, name) for name in (*old, *new)}
            for index, visit in self._visits.items():
                scenes = self._scenes(index)
                same = dict(zip((visit.start, visit.answer), scenes, strict=True))
                scene = visit.history.scene
                visit.history = History(same.get(scene) or _in_words(scene, words))
                visit.start, visit.answer = scenes

    def _scenes(self, index: int) -> tuple[Scene, Scene]:
        start, answer = scenes_of(self.lesson)[index]
        first = _in_words(start, self.table_words)
        return first, first if answer is start else _in_words(answer, self.table_words)


def _in_words(scene: Scene, words: Mapping[str, str]) -> Scene:
    """Translated, and so is any report that the lesson has written."""
    if report := scene.report:
        entries = tuple(
            replace(e, text=words.get(e.text, e.text), scene=e.scene and translated(e.scene, words))
            for e in report.entries
        )
        title = words.get(report.title, report.title)
        scene = replace(scene, report=replace(report, title=title, entries=entries))
    return translated(scene, words)
