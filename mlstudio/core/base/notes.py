"""Trouble as values: notes that accompany an answer, and errors that replace one."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from mlstudio.core.base.i18n import _


class Remedy(NamedTuple):
    """A button beside a note."""

    label: str  # marked with N_
    changes: Mapping[str, object]  # new values by path: see `changes.py`


class Note:
    """One plain sentence on what happened. It is translated when read, so it can be cached."""

    def __init__(self, code: str, template: str, /, **values: object) -> None:
        self.code, self.template, self.values = code, template, values
        self.remedies: tuple[Remedy, ...] = ()

    def with_remedy(self, *remedies: Remedy) -> "Note":
        note = Note(self.code, self.template, **self.values)
        note.remedies = (*self.remedies, *remedies)
        return note

    @property
    def text(self) -> str:
        return _(self.template, **self.values)

    def entry(self) -> dict[str, str]:
        """As a report lists it."""
        return {"code": self.code, "text": self.text}

    def renamed(self, names: Mapping[str, str]) -> "Note":
        """The same note, after the column that it names has been given another name."""
        if (old := str(self.values.get("name"))) not in names:
            return self
        note = Note(self.code, self.template, **{**self.values, "name": names[old]})
        return note.with_remedy(*self.remedies)

    def __repr__(self) -> str:
        return f"Note({self.code!r}, {self.text!r})"


def counted_note(code: str, one: str, many: str, count: int, /, **values: object) -> Note:
    """A note whose English depends on its {count}."""
    return Note(code, one if count == 1 else many, count=count, **values)


class StudioError(ValueError):
    """Input that cannot be used. The message is one translated line that names the cause."""


class Refusal(StudioError):
    """These data allow no answer, such as a classifier for one class.

    `evidence`, if given, takes the canvas's `Layout` and returns marks that show why.
    """

    def __init__(self, note: Note, evidence: Any = None) -> None:
        super().__init__(note, evidence)
        self.note, self.evidence = note, evidence

    def __str__(self) -> str:
        return self.note.text
