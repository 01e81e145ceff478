"""A table with roles. Drawn points are a table too: two attributes and a label."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, distinct
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import Note, StudioError
from mlstudio.core.base.parameters import Settings
from mlstudio.core.data.tasks import CLASSIFICATION, CLUSTERING, REGRESSION, Task

MAX_CLASSES = 50
MAX_MAGNITUDE = 1e100  # so that squares and sums of squares stay finite
EPOCH = datetime(1970, 1, 1)
SECONDS_A_DAY = 86_400


def date_text(days: float) -> str:
    """2020-01-05, with the time of day unless that is midnight."""
    try:
        moment = EPOCH + timedelta(milliseconds=round(days * (1000 * SECONDS_A_DAY)))
    except OverflowError:  # a point was dragged, or a line drawn, beyond the calendar
        return f"{days:g}"
    return moment.isoformat(" ", "milliseconds").removesuffix(".000").removesuffix(" 00:00:00")


def is_number(word: str) -> bool:
    try:
        return math.isfinite(float(word))
    except ValueError:
        return False


class OriginalCells(NamedTuple):
    """Cells as their file had them, where `Column.text` may differ: 007, $5, “unknown”."""

    ids: Ints
    values: Floats  # that they were read as; a cell with another value has been edited since
    texts: tuple[str, ...]


@dataclass(frozen=True)
class Notation:
    """How a file wrote a column, so that a few rows of another are read alike."""

    unit: str = ""  # such as kg or %; or how times are written, such as m:s
    example: str = ""  # a cell with that unit
    first: Literal["day", "month", "year"] | None = None  # in dates such as 01/02/03
    decimal_comma: bool = False
    name: str = ""  # if the column has been renamed since
    words: tuple[tuple[str, str], ...] = ()  # and each value that has, before and after

    def renamed(self, old: str, new: str, words: Mapping[str, str]) -> "Notation":
        """After the column `old` has become `new`, and these of its values have new names."""
        origins = {now: then for then, now in self.words}
        since = dict(self.words) | {origins.get(word, word): now for word, now in words.items()}
        changed = tuple((then, now) for then, now in since.items() if then != now)
        return replace(self, name=self.name or (old if old != new else ""), words=changed)


@dataclass(frozen=True, eq=False)
class Attribute:
    name: str
    levels: tuple[str, ...] | None = None  # the possible values, unless they are numbers
    ordered: bool = False
    time: bool = False  # its numbers are days since 1970-01-01

    @property
    def kind(self) -> str:
        if self.time:
            return "time"
        if self.levels is None:
            return "numeric"
        return "ordinal" if self.ordered else "categorical"


@dataclass(frozen=True, eq=False)
class Column(Attribute):
    values: Floats = field(kw_only=True)  # numbers, or positions in `levels`; NaN where missing
    written: OriginalCells | None = field(default=None, kw_only=True, repr=False)
    formula: str = field(default="", kw_only=True)  # if it is derived from the row's other cells
    notation: Notation = field(default=Notation(), kw_only=True, repr=False)

    def text(self, value: float) -> str:
        """One of its values as it would be typed."""
        if np.isnan(value):
            return ""
        if self.levels is not None:
            return self.levels[int(value)]
        if self.time:
            return date_text(value)
        return repr(float(value) + 0.0).removesuffix(".0")

    def as_categories(self) -> "Column":
        """Each distinct number becomes a level, in order of size."""
        if self.levels is not None:
            return self
        numbers = distinct(self.values)
        codes = np.where(np.isnan(self.values), np.nan, np.searchsorted(numbers, self.values))
        return Column(self.name, tuple(map(self.text, numbers)), values=codes, formula=self.formula)

    def as_numbers(self) -> "Column":
        """The numbers that its levels spell."""
        if self.levels is None:
            return replace(self, time=False) if self.time else self
        numbers = np.full(len(self.levels), np.nan)
        for code in distinct(self.values).astype(int):
            if not is_number(word := self.levels[code]):
                text = _(
                    "“{name}” holds “{word}”, which is not a number.", name=self.name, word=word
                )
                raise StudioError(text)
            numbers[code] = float(word)
        return Column(self.name, values=self.by_level(numbers), formula=self.formula)

    def by_level(self, numbers: Iterable[float | None]) -> Floats:
        """For each cell, the number that stands for its level. A gap stays a gap."""
        codes = np.nan_to_num(self.values, nan=-1).astype(int)
        return np.array([*numbers, np.nan], dtype=float)[codes]

    def with_levels(self, levels: Sequence[str]) -> "Column":
        """The same words, with their places among these `levels`. Any other becomes a gap."""
        places = {level: k for k, level in enumerate(levels)}
        values = self.by_level(map(places.get, self.levels or ()))
        return replace(self, levels=tuple(levels), values=values)


@dataclass(frozen=True)
class Origin:
    """The generator that the rows were drawn from, which is how the truth is known."""

    generator: str
    settings: Settings


@dataclass(frozen=True, eq=False)
class Dataset:
    """Never changed in place. Make one with `Dataset.of`, and others from it with `edits.py`.

    Splits must survive edits, so they are dealt not from the present rows but from `strata`: the
    class that each id had when it was dealt or born (0 if there are no classes, −1 for a row that
    was gone or unlabelled). Ids from `dealt` on were added after the last shuffle.
    """

    columns: tuple[Column, ...]  # their names are distinct
    target: str | None
    features: tuple[str, ...]
    ids: Ints  # ascending; a row keeps its id for life
    strata: Ints
    dealt: int
    positive: str | None = None  # by default, the last class present
    title: str = ""  # a file's name
    encoding: str = ""  # that the file's text was read in; empty if it has only ASCII
    source: str = ""  # the id of the generator or the bundled table, if it is one
    origin: Origin | None = None
    edited: bool = False
    notes: tuple[Note, ...] = ()  # on how it was read
    # Rows that are locked away. They are no part of the table, so nothing can learn from them.
    test_set: "Dataset | None" = None
    # Stands for the contents in cache keys, in other processes too.
    token: bytes = field(init=False, repr=False, default_factory=lambda: os.urandom(12))

    @classmethod
    def of(
        cls, columns: tuple[Column, ...], target: str | None, features: tuple[str, ...]
    ) -> "Dataset":
        ids = np.arange(len(columns[0].values))
        return cls(columns, target, features, ids, ids, len(ids)).redealt()

    def __len__(self) -> int:
        return len(self.ids)

    def __hash__(self) -> int:
        return hash(self.token)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dataset) and self.token == other.token

    def column(self, name: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        known = ", ".join(column.name for column in self.columns[:20])
        raise StudioError(_("There is no column “{name}”. Try: {known}.", name=name, known=known))

    def role(self, name: str) -> str:
        if name == self.target:
            return "target"
        return "feature" if name in self.features else "ignored"

    def as_written(self, column: Column) -> dict[int, str]:
        """By row, the file's own text of cells that were set aside or could not be read."""
        if column.written is None:
            return {}
        ids, values, texts = column.written
        kept = np.flatnonzero(np.isin(ids, self.ids))
        rows = self.rows(ids[kept])
        now, then = column.values[rows], values[kept]
        same = np.isnan(now) & np.isnan(then)
        if self.role(column.name) == "ignored":
            same |= now == then
        return {int(row): texts[k] for row, k in zip(rows[same], kept[same], strict=True)}

    @property
    def task(self) -> Task:
        if self.target is None:
            return CLUSTERING
        return REGRESSION if self.labels is None else CLASSIFICATION

    @property
    def labels(self) -> tuple[str, ...] | None:
        """Every class's name, emptied ones too. A class's place here picks its colour."""
        return None if self.target is None else self.column(self.target).levels

    def class_named(self, name: object) -> int:
        if name not in (labels := self.labels or ()):
            known = ", ".join(labels)
            raise StudioError(
                _("There is no class “{name}”. Try: {known}.", name=name, known=known)
            )
        return labels.index(name)

    def classes(self) -> Ints:
        """Each row's place in `labels`: −1 with no target value, 0 where there are no classes."""
        if self.target is None:
            return np.zeros(len(self), dtype=int)
        values = self.column(self.target).values
        if self.labels is None:
            return np.where(np.isnan(values), -1, 0)
        return np.fmax(values, -1).astype(int)  # fmax passes over NaN

    def rows(self, ids: Ints) -> Ints:
        """Where the rows with these ids are now. Ids that are gone are passed over."""
        ids = np.atleast_1d(np.asarray(ids, dtype=int))
        places = np.searchsorted(self.ids, ids)
        inside = places < len(self)
        return places[inside][self.ids[places[inside]] == ids[inside]]

    def redealt(self) -> "Dataset":
        """The same rows, with splits to be dealt afresh from their present classes."""
        strata = classes = self.classes()
        if len(self) < len(self.strata):
            strata = np.full(len(self.strata), -1)
            strata[self.ids] = classes
        return replace(self, strata=strata, dealt=len(strata))
