"""Whether a lesson tells the truth, and whether all that it shows can be shown."""

from collections.abc import Iterator

from mlstudio.core.base.expressions import Expression, Fact, expression
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.base.typeset import typeset
from mlstudio.core.lessons.controls import controls_named
from mlstudio.core.lessons.facts import Facts
from mlstudio.core.lessons.lesson import Lesson, LessonError, LessonStep, Passage, Setup
from mlstudio.core.lessons.scenes import applied, scenes_of
from mlstudio.core.lessons.symbols import symbols_of
from mlstudio.core.lessons.text import PLACEHOLDER, filled, formulas_in

MAX_FORMULA = 500  # characters


def check_form(lesson: Lesson) -> None:
    """Raise the first error that shows without fitting anything."""
    for step, scenes in zip(lesson.steps, scenes_of(lesson), strict=True):
        for entry in {
            *(step.shows("controls", False) or ()),
            *(step.shows("controls", True) or ()),
        }:
            with step.source.blamed(entry):
                if not [block for scene in scenes for block in controls_named(scene, entry)]:
                    raise step.source.error(_("There is no control “{name}”.", name=entry), entry)
    head = Passage(file=lesson.path.name)
    for latex in lesson.head.symbols:
        if fault := _fault_in(latex):
            raise head.error(f"{latex[:40]}: {fault}")
    if unknown := sorted(lesson.head.lights.keys() - symbols_of(lesson).keys()):
        raise head.error(_("Say under [symbols] what {symbol} means.", symbol=unknown[0][:40]))
    for wording in lesson.wordings.values():
        for passage in (passage for words in wording.steps for passage in words.passages):
            for latex in formulas_in(passage.text):
                if fault := _fault_in(latex):
                    raise passage.error(fault, latex)


def untruths(lesson: Lesson, index: int, start: Facts, answer: Facts) -> Iterator[LessonError]:
    """What is wrong with a step, given the facts at its start and after its answer."""
    step, words = lesson.steps[index], lesson.wordings[lesson.head.language].steps[index]
    script, goal = step.script, [expression(text) for text in step.script.goal]
    if goal and all(part.holds(start.values(part.names)) for part in goal):
        yield step.source.error(_("The goal is met before the student does anything."), "goal")
    for part in goal:
        yield from _unmet(part, answer, step.source, _("The answer does not meet the goal."))

    def claimed(setup: Setup, facts: Facts) -> Iterator[LessonError]:
        for claim in map(expression, setup.claims):
            yield from _unmet(claim, facts, step.source_of(setup), _("This claim is false."))

    yield from claimed(script, start)
    if script.answer:
        yield from claimed(script.answer, answer)
    for other in script.also:
        scene = applied(
            scenes_of(lesson)[index][1], other, step.source_of(other), lesson.head.format
        )
        yield from claimed(other, Facts(scene, start))
    early = [words.body, words.hint, *(option.text for option in words.options)]
    for passage in words.passages:
        facts = start if passage in early else answer
        for match in PLACEHOLDER.finditer(passage.text):
            quoted = expression(match[1])
            if quoted.of(facts.values(quoted.names)).value is None:
                yield passage.error(_("“{name}” has no value here.", name=match[1]), match[0])


def absent_from_pane(step: LessonStep, answered: bool, names: list[str]) -> Iterator[LessonError]:
    """What the step asks to `show`, but is not among the `names` that its pane has."""
    for name in sorted(set(step.shows("show", answered) or ()) - set(names)):
        yield step.source.error(_("There is no “{name}” to show here.", name=name), name)


def described(fact: Fact | None) -> str:
    if fact is None or fact.value is None:
        return "—"
    value = repr(fact.value) if isinstance(fact.value, str) else f"{fact.value:.6g}"
    return f"{value} ({fact.text})" if fact.text else value


def _unmet(test: Expression, facts: Facts, source: Passage, reason: str) -> Iterator[LessonError]:
    values = facts.values(test.names)
    if not test.holds(values):
        found = ", ".join(f"{name} = {described(values.get(name))}" for name in sorted(test.names))
        yield source.error(f"{reason} {test.text}; {found}", test.text)


def _fault_in(latex: str) -> str:
    """Why a formula cannot be shown, or nothing if it can."""
    unusable = _("This formula cannot be typeset.")
    if len(latex) > MAX_FORMULA or any(ord(character) >= 0x2E80 for character in latex):
        return unusable  # the formulas' font has no Chinese
    latex = filled(latex, None, latex=True)
    if latex.count("{") - latex.count(r"\{") != latex.count("}") - latex.count(r"\}"):
        return unusable
    try:
        return "" if typeset(latex).shapes else unusable
    except StudioError as error:
        return str(error)
    except Exception:  # the typesetter has no error of its own
        return unusable
