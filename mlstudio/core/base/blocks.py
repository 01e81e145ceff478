"""What a pane shows, as plain data. A pane is a function from a scene to a list of blocks.

All text in a block is already translated, and is shown as it is: never as markup.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from typing import Any, Literal, SupportsInt, TypeAlias

from mlstudio.core.base.arrays import Ints
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Mark, Style
from mlstudio.core.base.notes import Note
from mlstudio.core.base.numerals import number, percent
from mlstudio.core.base.parameters import Parameter

Tone: TypeAlias = Literal["plain", "muted", "strong", "good", "bad", "note"]
Changes: TypeAlias = Mapping[str, Any]  # new values by path: see `changes.py`


class Block:
    pass


@dataclass(frozen=True)
class Heading(Block):
    text: str


@dataclass(frozen=True)
class Text(Block):
    text: str
    tone: Tone = "plain"
    hint: bool = False  # it speaks to whoever is at the window, so a report leaves it out


@dataclass(frozen=True)
class Formula(Block):
    """One typeset formula. It holds symbols and numbers only, so no words and no user's text.

    Several `parts` stand on one line where they fit, and wrap between parts where they do not.
    """

    parts: str | tuple[str, ...]

    @property
    def pieces(self) -> tuple[str, ...]:
        """The parts, each typeset alone. An empty group spaces a leading sign as an operator."""
        parts = (self.parts,) if isinstance(self.parts, str) else self.parts
        return (*parts[:1], *("{}" + part if part[:1] in "+-=" else part for part in parts[1:]))


@dataclass(frozen=True)
class Tile:
    """A headline number. Lessons quote it and test it by its `key`."""

    key: str
    label: str
    value: float | None
    share: bool = False  # shown as a percentage
    help: str = ""  # what it means, or why it is undefined
    stale: bool = False  # a fresh value is on its way
    word: str = ""  # shown in place of the value, such as a class's name

    @property
    def text(self) -> str:
        return self.word or (percent(self.value) if self.share else number(self.value))


@dataclass(frozen=True)
class Tiles(Block):
    tiles: tuple[Tile, ...]


@dataclass(frozen=True, eq=False)
class Group:
    """Rows that share a role. Lessons find their count by `key`."""

    key: str
    label: str
    ids: Ints
    detail: str = ""
    ring: Style | None = None  # drawn round each of them on the canvas
    hollow: bool = False
    color: int | None = None  # the class or cluster that they all belong to


@dataclass(frozen=True, eq=False)
class Legend(Block):
    """Counts each group, and lights up its points when pointed at."""

    groups: tuple[Group, ...]


@dataclass(frozen=True, eq=False)
class Cell:
    """A cell that shows a number also carries it, unrounded, as its `value`. Lessons read that."""

    text: str
    tone: Tone = "plain"
    color: int | None = None  # a class whose symbol precedes the text
    ids: Ints | None = None  # lit up when pointed at
    changes: Changes | None = None  # made when clicked
    value: float | None = None
    share: bool = False  # the value is shown as a percentage
    digits: int = 3  # or else to so many significant digits

    @property
    def rounded(self) -> float | None:
        """The value, with only the digits that are shown."""
        if not self.value or not math.isfinite(self.value):
            return self.value
        before_the_point = math.floor(math.log10(abs(self.value))) + 1
        return round(self.value, 3 if self.share else max(0, self.digits - before_the_point))

    @classmethod
    def number(
        cls, value: float | None, tone: Tone = "plain", ids: Ints | None = None, digits: int = 3
    ) -> "Cell":
        return cls(number(value, digits), tone, ids=ids, value=value, digits=digits)

    @classmethod
    def percent(cls, value: float | None, tone: Tone = "plain") -> "Cell":
        return cls(percent(value), tone, value=value, share=True)

    @classmethod
    def count(cls, value: SupportsInt, tone: Tone = "plain", ids: Ints | None = None) -> "Cell":
        return cls(str(int(value)), tone, ids=ids, value=int(value))


@dataclass(frozen=True, eq=False)
class Grid(Block):
    """A small table. The first row and the first column are its headings."""

    rows: Sequence[Sequence[Cell | str]]
    key: str = ""  # lessons find it by this, as well as by its place among the pane's grids


@dataclass(frozen=True)
class Axis:
    label: str = ""
    range: tuple[float, float] | None = None  # by default, whatever holds the marks
    log: bool = False
    share: bool = False  # ticks are percentages
    whole: bool = False  # ticks only at whole numbers
    time: bool = False  # its numbers are days since 1970-01-01, and its ticks are dates
    names: tuple[str, ...] | None = None  # ticks at 0, 1, 2, … bear these names
    hidden: bool = False
    ruled: bool = True  # a faint line crosses the plot at each tick


@dataclass(frozen=True, eq=False)
class Chart(Block):
    marks: Sequence[Mark]
    x: Axis
    y: Axis
    title: str = ""
    equal: bool = False  # one unit is as long on both axes
    aspect: float = 0.62  # height over width
    # Untranslated, and the same from one fit to the next. `keyed` puts its pane's name in front.
    key: str = ""
    main: bool = False  # the model's own figure: it widens the pane, and is offered by the canvas
    heading: str = ""  # that it stands under; `keyed` fills this in
    hint: str = ""  # what to try, said while it is in the centre
    small: bool = False  # one of many, so its buttons show only under the mouse


@dataclass(frozen=True)
class Control(Block):
    """The slider, menu or switch for the setting at `path`."""

    path: str
    parameter: Parameter
    value: Any
    explained: bool = False  # its help stands under it, and not only in its tooltip
    title: str = ""  # in place of the parameter's label, such as a column's name


@dataclass(frozen=True)
class Picker(Block):
    """A short list to choose from at a glance."""

    path: str
    value: str
    options: tuple[tuple[str, str, str], ...]  # value, label, help


@dataclass(frozen=True)
class Checklist(Block):
    path: str
    label: str
    options: tuple[str, ...]
    value: tuple[str, ...]


@dataclass(frozen=True)
class Fold(Block):
    """Blocks that stay out of sight until asked for, or until `open` says that they matter."""

    title: str
    blocks: tuple[Block, ...]
    open: bool = False


@dataclass(frozen=True)
class Button(Block):
    label: str
    changes: Changes
    help: str = ""
    corner: bool = False  # small, at the right of the heading just before it
    key: str = ""  # lessons find it by this


@dataclass(frozen=True)
class SourceLink(Block):
    """Opens the source of `name` in `module`, which does the work being described."""

    label: str
    module: str
    name: str = ""

    @classmethod
    def to(cls, code: Callable[..., object], label: str) -> "SourceLink":
        """A link to a function or a class, which stays right when that moves."""
        return cls(label, code.__module__, code.__name__)


@dataclass(frozen=True)
class Code(Block):
    text: str


@dataclass(frozen=True)
class Progress(Block):
    """Present in a partial result only. It comes with a button that cancels the job."""

    done: int
    total: int


@dataclass(frozen=True, eq=False)
class Row(Block):
    """Blocks side by side, in equal widths."""

    blocks: tuple[Block, ...]


@dataclass(frozen=True, eq=False)
class Gallery(Row):
    """As many blocks to a line as leave each at least `narrowest` pixels."""

    narrowest: int


@dataclass(frozen=True, eq=False)
class Pile(Row):
    """Blocks one under another, which take a single place in a row or a gallery."""


@dataclass(frozen=True, eq=False)
class Stale(Block):
    """A block from an earlier scene, which is shown dimmed until its successor arrives."""

    block: Block


def note_blocks(note: Note, tone: Tone = "note") -> list[Block]:
    """Its sentence, and a button for each of its remedies."""
    buttons = (Button(_(remedy.label), remedy.changes) for remedy in note.remedies)
    return [Text(note.text, tone), *buttons]


def flattened(blocks: Iterable[Block]) -> Iterator[Block]:
    """Every block in reading order, with those in rows and folds, and those that are stale."""
    for block in blocks:
        if isinstance(block, Row | Fold):
            yield from flattened(block.blocks)
        elif isinstance(block, Stale):
            yield from flattened([block.block])
        else:
            yield block


def keyed(blocks: Iterable[Block], pane: str) -> list[Block]:
    """With each chart's full key, such as "results.tree", or "maths.2" for one that had none."""
    places, heading = count(1), ""

    def with_key(block: Block) -> Block:
        nonlocal heading
        if isinstance(block, Row | Fold):
            return replace(block, blocks=tuple(map(with_key, block.blocks)))
        if isinstance(block, Stale):
            return Stale(with_key(block.block))
        above, heading = heading, block.text if isinstance(block, Heading) else ""
        if isinstance(block, Chart):
            return _with_key(block, f"{pane}.{block.key or next(places)}", above)
        return block

    return [with_key(block) for block in blocks]


@lru_cache(maxsize=64)  # the same chart stays the same object, and so is not painted again
def _with_key(chart: Chart, key: str, heading: str) -> Chart:
    return replace(chart, key=key, heading=heading or chart.heading)
