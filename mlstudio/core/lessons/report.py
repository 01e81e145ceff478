"""A student's answers and final scenes, as one web page to hand in."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date

from mlstudio.core.base.arrays import Box
from mlstudio.core.base.blocks import Block
from mlstudio.core.base.expressions import Values
from mlstudio.core.base.i18n import _
from mlstudio.core.lessons.facts import Facts
from mlstudio.core.lessons.lesson import Lesson, StepWords
from mlstudio.core.lessons.progress import Attempt, CourseProgress
from mlstudio.core.lessons.scenes import scenes_of, words_of
from mlstudio.core.lessons.text import Prose, Reason, names_in, text_blocks
from mlstudio.core.scene import Scene
from mlstudio.core.views import registry
from mlstudio.core.views.canvas.figure import Panel, panels
from mlstudio.core.views.html import blocks_html, formula_html, image_html, page, tag
from mlstudio.core.views.table_edits import translated


@dataclass(frozen=True)
class Answer:
    """One question or task, and how the student fared."""

    words: StepWords
    attempt: Attempt
    values: Values  # of the numbers in the text, in the student's final scene if there is one
    scene: Scene | None
    panels: tuple[Panel, ...]


Chapter = tuple[str, str, list[Answer]]  # a lesson's title, a line on progress, and its answers


def gather(
    progress: CourseProgress, lessons: list[Lesson], box_for: Callable[[Scene], Box]
) -> Iterator[list[Chapter]]:
    """As a job, since it fits the final scenes again."""
    chapters = []
    for lesson in lessons:
        if (record := progress.record(lesson)).done:
            asked = [k for k, attempt in enumerate(record.attempts) if attempt.kind != "explain"]
            answers = [_answer(progress, lesson, k, record.attempts[k], box_for) for k in asked]
            line = _("Steps done: {done} of {count}", done=record.done, count=len(lesson.steps))
            chapters.append((lesson.wording.title, line, answers))
    yield chapters


def report_html(chapters: list[Chapter], picture: Callable[[Answer], bytes]) -> str:
    parts = [tag("p", date.today().isoformat(), "muted")]
    for title, line, answers in chapters:
        parts += [tag("h2", title), tag("p", line, "muted")]
        for answer in answers:
            words, choice = answer.words, answer.attempt.choice
            parts += [tag("h3", words.title.text), _text(words.body.text, answer.values)]
            if choice is not None:
                chosen = _text(words.options[choice].text.text, answer.values)
                parts.append(f"<blockquote>{chosen}</blockquote>")
            parts.append(tag("p", *_outcome(answer)))
            if answer.panels:
                parts.append(image_html(picture(answer), words.title.text))
    return page(_("My answers"), "\n".join(parts))


def _answer(
    progress: CourseProgress,
    lesson: Lesson,
    index: int,
    attempt: Attempt,
    box_for: Callable[[Scene], Box],
) -> Answer:
    words, goal = lesson.wording.steps[index], lesson.steps[index].script.goal
    start = Facts(translated(scenes_of(lesson)[index][0], words_of(lesson)))
    texts = [words.body.text, *(option.text.text for option in words.options)]
    names = names_in("\n".join(texts))
    scene = progress.scene(lesson, index) if goal and attempt.done else None
    if scene is None:
        return Answer(words, attempt, start.values(names), None, ())
    wide = registry.pane_named(registry.in_sight(scene)).wide
    drawn = () if wide else next(panels(scene, box_for(scene)))
    return Answer(words, attempt, Facts(scene, start).values(names), scene, tuple(drawn))


def _outcome(answer: Answer) -> tuple[str, str]:
    attempt = answer.attempt
    if not attempt.done:
        return _("Not done."), "muted"
    if attempt.shown:
        return _("The answer was shown."), "muted"
    if attempt.choice is None:
        return _("Solved with a hint.") if attempt.hinted else _("Solved without help."), "good"
    if answer.words.options[attempt.choice].right:
        return _("The first answer was right."), "good"
    return _("The first answer was wrong."), "bad"


def _text(text: str, values: Values) -> str:
    return "\n".join(map(_html, text_blocks(text, values)))


def _html(block: Block) -> str:
    block = block.prose if isinstance(block, Reason) else block
    if isinstance(block, Prose):
        return block.with_formulas(formula_html)
    return blocks_html([block], lambda chart: b"")
