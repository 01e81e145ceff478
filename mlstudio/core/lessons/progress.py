"""What the student has done, kept in a folder: one small file for each lesson, and final scenes."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import msgspec

from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.files.scenes import SUFFIX, open_scene, save_scene
from mlstudio.core.files.source import read_bytes
from mlstudio.core.files.writing import write_atomically
from mlstudio.core.lessons.catalogue import is_bundled
from mlstudio.core.lessons.lesson import Lesson, LessonStep, StepWords
from mlstudio.core.lessons.reading import read_lesson
from mlstudio.core.scene import Scene


class Attempt(msgspec.Struct):
    kind: str
    done: bool = False
    choice: int | None = None  # the first that was made
    hinted: bool = False
    shown: bool = False  # "Show me" came before the student's own solution
    right: bool = False  # the question was answered correctly, at the first try or a later one
    id: str = ""  # its step's; release 0.1.0 went by the step's number

    @property
    def missed(self) -> bool:
        return self.kind == "predict" and self.done and not self.right


class LessonRecord(msgspec.Struct):
    attempts: list[Attempt]
    step: int = 0
    path: bytes = b""  # of a teacher's own lesson

    @property
    def done(self) -> int:
        return sum(attempt.done for attempt in self.attempts)

    @property
    def outstanding(self) -> list[int]:
        """The steps that stand between the student and the lesson's tick.

        Of the questions only the last two must be right: earlier ones are guesses before teaching.
        """
        closing = [k for k, attempt in enumerate(self.attempts) if attempt.kind == "predict"][-2:]
        return [
            k
            for k, attempt in enumerate(self.attempts)
            if not attempt.done or (attempt.missed and k in closing)
        ]


class CourseProgress:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def record(self, lesson: Lesson) -> LessonRecord:
        """What is damaged, or no longer fits the lesson's steps, starts afresh."""
        kept = _read(self._file(lesson, ".json")) or LessonRecord([])
        saved = {old.id or str(k): old for k, old in enumerate(kept.attempts, 1)}
        place = dict(enumerate(saved)).get(kept.step)
        attempts = [
            _carried_over(saved.get(step.id), step, words)
            for step, words in zip(lesson.steps, lesson.wording.steps, strict=True)
        ]
        step = next((k for k, attempt in enumerate(attempts) if attempt.id == place), 0)
        return LessonRecord(attempts, step, b"" if is_bundled(lesson) else os.fsencode(lesson.path))

    def catch_up(self, lesson: Lesson, record: LessonRecord) -> None:
        """Add to `record` what other windows have kept. The first to finish a step stands."""
        for k, kept in enumerate(self.record(lesson).attempts):
            kept.right |= record.attempts[k].right
            if kept.done:
                record.attempts[k] = kept
            else:
                record.attempts[k].hinted |= kept.hinted
                record.attempts[k].shown |= kept.shown

    def keep(
        self, lesson: Lesson, record: LessonRecord, scenes: dict[int, Scene] | None = None
    ) -> None:
        """`scenes` are, by step, the latest ones that met a goal."""
        shown = [attempt.shown for attempt in record.attempts]
        self.catch_up(lesson, record)
        if record != _read(file := self._new_file(lesson, ".json")):  # a write waits for the disk
            write_atomically(file, msgspec.json.encode(record))
        for step, scene in (scenes or {}).items():
            # "Show me" here never replaces the student's own solution from another window.
            if record.attempts[step].shown or not shown[step]:
                save_scene(scene, self._new_file(lesson, f".{lesson.steps[step].id}{SUFFIX}"))

    def scene(self, lesson: Lesson, step: int) -> Scene | None:
        with suppress(StudioError):
            return open_scene(self._file(lesson, f".{lesson.steps[step].id}{SUFFIX}"))
        return None

    def own_lessons(self) -> list[Lesson]:
        """The teachers' lessons that were opened here and can still be read."""
        lessons = []
        for file in sorted(self.folder.glob("own-*.json")):
            if record := _read(file):
                with suppress(ValueError, OSError):
                    lessons.append(read_lesson(Path(os.fsdecode(record.path))))
        return lessons

    def forget(self) -> None:
        try:
            for file in (*self.folder.glob("*.json"), *self.folder.glob(f"*{SUFFIX}")):
                file.unlink()
        except OSError as error:
            raise StudioError(_("The system says: {reason}.", reason=error.strerror)) from None

    def _file(self, lesson: Lesson, ending: str) -> Path:
        digest = hashlib.sha256(os.fsencode(lesson.path)).hexdigest()[:16]
        return self.folder / ((lesson.id if is_bundled(lesson) else f"own-{digest}") + ending)

    def _new_file(self, lesson: Lesson, ending: str) -> Path:
        with suppress(OSError):  # writing the file says what is wrong
            self.folder.mkdir(parents=True, exist_ok=True)
        return self._file(lesson, ending)


def _carried_over(old: Attempt | None, step: LessonStep, words: StepWords) -> Attempt:
    if old is None or old.kind != step.kind or old.choice not in (None, *range(len(words.options))):
        return Attempt(step.kind, id=step.id)
    right = old.right or (old.choice is not None and words.options[old.choice].right)
    return msgspec.structs.replace(old, right=right, id=step.id)


def _read(file: Path) -> LessonRecord | None:
    with suppress(ValueError, msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(read_bytes(file, 1_000_000), type=LessonRecord)
    return None
