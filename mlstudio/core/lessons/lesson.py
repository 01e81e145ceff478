"""A lesson as read: set-ups that are stored once, and words for each language."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias

import msgspec
from msgspec import Meta

from mlstudio.core.base.i18n import N_, _, language
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data.dataset import MAX_MAGNITUDE

PARTS = {
    "preparation": N_("Before you start"),
    "basics": N_("Basics"),
    "evaluation": N_("Evaluation"),
    "linear": N_("Linear models"),
    "svm": N_("Support vector machines"),
    "trees": N_("Decision trees"),
    "bayes": N_("Bayesian classifiers"),
    "ensembles": N_("Ensemble learning"),
    "practice": N_("Putting it all together"),
    "later": N_("For a second reading"),  # only on the beginner's route
    "own": N_("Your own lessons"),
}
RowNumber: TypeAlias = Annotated[int, Meta(ge=1, le=2**31)]
Coordinate: TypeAlias = Annotated[float, Meta(gt=-MAX_MAGNITUDE, lt=MAX_MAGNITUDE)]
Setting: TypeAlias = bool | int | float | str | list[float | str]
Tool: TypeAlias = Literal["place", "spray", "select", "relabel", "erase", "pan"]
PaneItem: TypeAlias = Annotated[
    str, Meta(pattern=r"\A(legend|controls|(tile|chart|grid|button|heading)\.[\w-]+)\Z")
]
Kind: TypeAlias = Literal["explain", "predict", "task"]


class LessonError(StudioError):
    """It names the file and the line."""


@dataclass(frozen=True)
class Passage:
    """Some lines of a file."""

    text: str = ""
    file: str = ""
    line: int = 1

    def starting(self, at: int) -> "Passage":
        """From this character on; −1 is from the start."""
        at = max(at, 0)
        return Passage(self.text[at:], self.file, self.line + self.text[:at].count("\n"))

    def error(self, reason: str, near: str = "") -> LessonError:
        """At the line where `near` first appears."""
        line = self.starting(self.text.find(near)).line
        message = _("{file}, line {line}: {reason}", file=self.file, line=line, reason=reason)
        return LessonError(" ".join(message.split()))

    @contextmanager
    def blamed(self, near: str = "") -> Iterator[None]:
        try:
            yield
        except LessonError:
            raise
        except StudioError as error:
            raise self.error(str(error), near) from None


class LessonHead(msgspec.Struct, forbid_unknown_fields=True):
    format: Literal[1, 2] = 1  # format 1 keeps the models' defaults that it was written for
    part: Literal[
        "preparation",
        "basics",
        "evaluation",
        "linear",
        "svm",
        "trees",
        "bayes",
        "ensembles",
        "practice",
        "own",
    ] = "own"
    sections: list[str] = []
    language: Literal["en", "zh_CN", "zh_TW"] = "en"
    later: bool = False  # the beginner's route puts it off
    words: dict[str, str] = {}  # what the tables' columns and values are called in this language
    quiet: list[str] = []  # the codes of notes that would give away what it teaches
    symbols: Annotated[dict[str, str], Meta(max_length=60)] = {}  # what each means, by its LaTeX
    lights: dict[str, list[str]] = {}  # the names of the marks that stand for each symbol


class Setup(msgspec.Struct, forbid_unknown_fields=True):
    """What leads from one scene to the next, and how the window shows it."""

    changes: dict[str, Setting] = {}
    scene: str = ""
    table: str = ""
    order: dict[str, list[str]] = {}
    add: list[Annotated[list[Coordinate | str], Meta(min_length=2, max_length=3)]] = []
    move: Annotated[list[tuple[RowNumber, Coordinate, Coordinate]], Meta(max_length=100)] = []
    relabel: list[tuple[RowNumber, str]] = []
    erase: list[RowNumber] = []
    controls: list[str] | None = None
    results: bool | None = None
    scroll: Annotated[str, Meta(pattern=r"\A(heading|chart|grid) [1-9][0-9]?\Z")] | None = None
    show: list[PaneItem] | None = None
    player: bool | None = None
    tool: Tool | None = None
    brush: str | None = None
    light: list[RowNumber] | None = None
    claims: list[str] = []


class StepScript(Setup):
    id: Annotated[str, Meta(pattern=r"\A([a-z][a-z0-9-]{0,39})?\Z")] = ""
    goal: list[str] = []
    answer: Setup | None = None
    also: Annotated[list[Setup], Meta(max_length=20)] = []  # other scenes, for claims alone


@dataclass(frozen=True)
class Option:
    text: Passage
    right: bool
    why: Passage


@dataclass(frozen=True)
class StepWords:
    title: Passage
    body: Passage
    options: tuple[Option, ...]
    hint: Passage
    then: Passage  # shown once the question is answered or the task is done

    @property
    def passages(self) -> list[Passage]:
        choices = [passage for option in self.options for passage in (option.text, option.why)]
        return [self.body, *choices, self.hint, self.then]


@dataclass(frozen=True)
class Wording:
    title: str
    summary: str
    steps: tuple[StepWords, ...]
    words: Mapping[str, str]
    symbols: Mapping[str, str]


@dataclass(frozen=True)
class LessonStep:
    id: str  # that progress is saved under
    kind: Kind
    script: StepScript
    source: Passage  # of the script

    def shows(self, name: str, answered: bool) -> Any:
        """A key on how the window shows it, such as `tool`. The answer may have its own."""
        late = getattr(self.script.answer, name, None) if answered else None
        value = getattr(self.script, name) if late is None else late
        if name == "results" and value is None:
            return answered or self.kind != "predict"
        return value

    @property
    def restages(self) -> bool:
        """Whether the answer rearranges the window."""
        names = ("results", "scroll", "show", "player", "light")
        return any(self.shows(name, False) != self.shows(name, True) for name in names)

    def source_of(self, setup: Setup) -> Passage:
        """The part of the script from where `setup` is written."""
        text, at = self.source.text, 0
        if setup is self.script.answer:
            at = text.find("[answer")
        elif setup is not self.script:
            for other in self.script.also:
                at = text.find("[[also]]", at + 1)
                if other is setup:
                    break
        return self.source.starting(at)


@dataclass(frozen=True, eq=False)
class Lesson:
    path: Path
    head: LessonHead
    steps: tuple[LessonStep, ...]
    wordings: Mapping[str, Wording] = field(repr=False)

    @property
    def id(self) -> str:
        return self.path.stem

    @property
    def wording(self) -> Wording:
        """In the present language, or else the nearest that there is."""
        wanted = language()
        nearest = sorted(self.wordings, key=lambda c: (c != wanted, c[:2] != wanted[:2]))
        return self.wordings[nearest[0]]
