"""The lessons that come with the studio, in the order of their files' names."""

from functools import cache
from pathlib import Path

from mlstudio.core.base.paths import RESOURCES
from mlstudio.core.lessons.lesson import Lesson
from mlstudio.core.lessons.reading import read_lesson

FOLDER = RESOURCES / "lessons"


def lesson_paths() -> list[Path]:
    return sorted(path for path in FOLDER.glob("*.md") if "." not in path.stem)


@cache
def bundled_lessons() -> tuple[Lesson, ...]:
    return tuple(map(read_lesson, lesson_paths()))


def is_bundled(lesson: Lesson) -> bool:
    return lesson.path.parent == FOLDER


def number_of(lesson: Lesson) -> int | None:
    return int(lesson.id.partition("-")[0]) if is_bundled(lesson) else None


def matches(lesson: Lesson, query: str) -> bool:
    """Whether each word is somewhere in the lesson, in any of its languages."""
    texts = [lesson.id, *(f"§{section}" for section in lesson.head.sections)]
    for wording in lesson.wordings.values():
        texts += [wording.title, wording.summary]
        texts += [p.text for words in wording.steps for p in (words.title, words.body, words.then)]
    whole = " ".join(texts).casefold()
    return all(word in whole for word in query.casefold().split())


def lessons_report() -> list[dict[str, object]]:
    return [
        {
            "id": lesson.id,
            "title": lesson.wording.title,
            "summary": lesson.wording.summary,
            "part": lesson.head.part,
            "sections": lesson.head.sections,
            "steps": len(lesson.steps),
            "languages": list(lesson.wordings),
        }
        for lesson in bundled_lessons()
    ]
