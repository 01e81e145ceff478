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
from mlstudio.core.lessons.lesson import Lesson
from mlstudio.core.lessons.reading import read_lesson
from mlstudio.core.scene import Scene


class Attempt(msgspec.Struct):
    kind: str
    done: bool = False
    choice: int | None = None  # the first that was made
    hinted: bool = False
    shown: bool = False  # "Show me" came before the student's own solution


class LessonRecord(msgspec.Struct):
    attempts: list[Attempt]
    step: int = 0
    path: bytes = b""  # of a teacher's own lesson

    @property
    def done(self) -> int:
        return sum(attempt.done for attempt in self.attempts)


class CourseProgress:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def record(self, lesson: Lesson) -> LessonRecord:
        """What is damaged, or no longer fits the lesson's steps, starts afresh."""
        kept = _read(self._file(lesson, ".json")) or LessonRecord([])
        attempts = [Attempt(step.kind) for step in lesson.steps]
        for k, (old, words) in enumerate(zip(kept.attempts, lesson.wording.steps, strict=False)):
            if old.kind == attempts[k].kind and old.choice in (None, *range(len(words.options))):
                attempts[k] = old
        step = kept.step if 0 <= kept.step < len(attempts) else 0
        return LessonRecord(attempts, step, b"" if is_bundled(lesson) else os.fsencode(lesson.path))

    def catch_up(self, lesson: Lesson, record: LessonRecord) -> None:
        """Add to `record` what other windows have kept. The first to finish a step stands."""
        for k, kept in enumerate(self.record(lesson).attempts):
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
        write_atomically(self._new_file(lesson, ".json"), msgspec.json.encode(record))
        for step, scene in (scenes or {}).items():
            # "Show me" here never replaces the student's own solution from another window.
            if record.attempts[step].shown or not shown[step]:
                save_scene(scene, self._new_file(lesson, f".{step + 1}{SUFFIX}"))

    def scene(self, lesson: Lesson, step: int) -> Scene | None:
        with suppress(StudioError):
            return open_scene(self._file(lesson, f".{step + 1}{SUFFIX}"))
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


def _read(file: Path) -> LessonRecord | None:
    with suppress(ValueError, msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(read_bytes(file, 1_000_000), type=LessonRecord)
    return None
