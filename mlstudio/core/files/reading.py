"""What the readers of all formats share: the user's choices, and the record of what was found."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Remedy
from mlstudio.core.data.dataset import Dataset

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "gb18030": "GBK",
    "cp950": "Big5",
    "cp1252": "Windows-1252",
}
SEPARATORS = {
    "\t": N_("Tab"),
    ";": N_("Semicolon"),
    ",": N_("Comma"),
    "，": N_("Full-width comma"),
    "；": N_("Full-width semicolon"),
    "|": N_("Vertical bar"),
    " ": N_("Spaces"),
}
DECIMALS = {".": N_("Point"), ",": N_("Comma")}
DECIMAL_COMMA = Remedy(N_("The comma marks decimals"), {"read.decimal": ","})
KINDS = {
    "numeric": N_("Numbers"),
    "categorical": N_("Categories"),
    "ordinal": N_("Ordered"),
    "time": N_("Dates"),
}
ROLES = {"feature": N_("Feature"), "target": N_("Target"), "ignored": N_("Ignored")}
SHOWN_ROWS = 30
CHUNK_ROWS = 300  # few enough to be gone before the garbage collector looks at them
PlainRow: TypeAlias = tuple[int, list[str]]  # far quicker to make than a `FileRow`


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is None or empty is worked out from the file."""

    encoding: str | None = None  # any that Python knows
    separator: str | None = None  # one character; a space stands for any run of spaces and tabs
    decimal: str | None = None
    header: bool | None = None
    first_line: int | None = None  # where the table begins, header included, counted from 1
    sheet: str | None = None
    kinds: Mapping[str, str] = field(default_factory=dict)  # one of KINDS, by column name
    roles: Mapping[str, str] = field(default_factory=dict)  # one of ROLES, by column name
    day_first: bool | None = None  # whether 01/02/2024 is the first of February
    year_first: bool = False  # whether 24/01/05 is in 2024
    like: Dataset | None = None  # the training table, if this one is to be tested or predicted


class FileRow(NamedTuple):
    line: int
    cells: list[str]


def first_lines(text: str) -> list[FileRow]:
    """Whole lines as rows of one cell, to be shown until they can be split."""
    lines = text.split("\n", SHOWN_ROWS)[:-1]
    return [FileRow(line, [cell.rstrip()[:500]]) for line, cell in enumerate(lines, 1)]


class Chunk(NamedTuple):
    """Some rows, column by column. Files are read in chunks to save memory and allow a cancel."""

    lines: Sequence[int]
    columns: Sequence[Sequence[str] | Floats]

    @classmethod
    def of(cls, rows: Sequence[PlainRow]) -> "Chunk":
        columns = zip(*[cells for _line, cells in rows], strict=True)
        return cls([line for line, _cells in rows], list(columns))


@dataclass
class DetectedFormat:
    """A reader fills this in as it goes, so a preview has something to show even if it fails."""

    options: ReadOptions
    progress: Callable[[int, int], object] = lambda done, total: None
    glance: bool = False  # only the first chunk is wanted
    format: str = "delimited"
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    day_first: bool | None = None
    header: bool | None = None
    first_line: int | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    shown: list[FileRow] = field(default_factory=list)  # the first rows, as they are written
    names: list[str] = field(default_factory=list)  # empty where a column has none
    # What the file itself declares, by column position.
    kinds: dict[int, str] = field(default_factory=dict)
    roles: dict[int, str] = field(default_factory=dict)
    levels: dict[int, list[str]] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
