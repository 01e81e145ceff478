"""Things to draw, in data coordinates. Each names a style, and the theme says how that looks.

Points are arrays of shape (n, 2). The canvas, every chart and every exported figure are made of
these marks and drawn by one painter.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias
from unicodedata import east_asian_width

import numpy as np

from mlstudio.core.base.arrays import Box, Floats, Ints, Mask

Style: TypeAlias = Literal[
    "boundary",  # strong ink: a decision boundary or a fitted curve
    "margin",  # dashed ink
    "guide",  # thin grey: construction lines, contours, reference lines
    "faint",  # one of many translucent lines
    "member",  # one of an ensemble's few lines
    "series",  # a curve in a chart
    "dashed",  # its dashed companion
    "accent",  # what the present step is about
    "truth",  # the true function or the best possible boundary
    "own",  # the student's own attempt
    "ghost",  # what would be, without the point under the cursor
    "support",  # on the margin
    "slack",  # inside the margin
    "edge",  # exactly on the boundary
    "wrong",  # misclassified
    "residual",
]


# A diagram's unit is one pixel at its natural size, which is when its text is as large as ours.
CARD_HEIGHT = 48  # with a title and one more line
TITLE_SIZE, DETAIL_SIZE, SYMBOL_PITCH, CARD_PADDING = 14, 11, 11, 9
MOST_SYMBOLS = 20  # a card with more rows than this shows their mix as a bar


@dataclass(frozen=True, eq=False)
class Pick:
    """What pointing at one item of a mark, or clicking it, does."""

    key: str  # the same from one drawing to the next, and never translated
    ids: Ints | None = None  # the rows that light up everywhere
    tip: str = ""
    changes: Mapping[str, object] | None = None  # made by a click, such as {"view.node": "1.2"}


@dataclass(frozen=True, eq=False)
class Mark:
    _keywords: KW_ONLY
    style: Style = "series"
    color: int | None = None  # a class's or a series' number, in place of the style's own colour
    label: str = ""  # puts the mark in its chart's legend
    name: str = ""  # never translated; pointing at a symbol in a lesson lights up marks by it
    picks: Sequence[Pick] = ()  # none, or one for each of its points, boxes or cards

    def goes_by(self, names: Collection[str]) -> bool:
        """A mark with no name of its own goes by its style."""
        return (self.name or self.style) in names


@dataclass(frozen=True, eq=False)
class Path(Mark):
    """A line through `points`, lifted wherever one is NaN."""

    points: Floats


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """The endless straight line through two points."""

    start: Sequence[float] | Floats
    end: Sequence[float] | Floats


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A vertical line at `x`, or a horizontal one at `y`."""

    x: float | None = None
    y: float | None = None


AXES: tuple[Mark, ...] = (Rule(x=0, style="guide"), Rule(y=0, style="guide"))  # through the origin


@dataclass(frozen=True, eq=False)
class Segments(Mark):
    starts: Floats
    ends: Floats


@dataclass(frozen=True, eq=False)
class Squares(Segments):
    """Upright segments, each drawn as one side of a square on the screen."""


@dataclass(frozen=True, eq=False)
class Arrows(Segments):
    """Vectors: each has a head at its end."""


@dataclass(frozen=True, eq=False)
class Links(Segments):
    """A diagram's S-shaped curves. They leave and arrive upright, or else level if `sideways`."""

    widths: Floats  # in the diagram's units
    sideways: bool = False


@dataclass(frozen=True, eq=False)
class Area(Mark):
    """A polygon with a translucent fill: a hull, an ellipse or a band."""

    points: Floats
    outline: bool = True


@dataclass(frozen=True, eq=False)
class Boxes(Mark):
    """Filled rectangles between opposite corners: bars, cells or squares."""

    starts: Floats
    ends: Floats
    opacity: float = 0.75
    colors: Ints | None = None


@dataclass(frozen=True)
class Card:
    """A node of a diagram. Its lines share its height equally, and are cut to its width."""

    box: Box
    title: str
    detail: str = ""  # a smaller second line
    mix: tuple[int, ...] = ()  # how many rows of each class it holds, by the class's number
    color: int | None = None  # the class that tints it
    selected: bool = False


def card_width(title: str, detail: str = "", rows: int = 0) -> float:
    """About the width that a card needs. The core has no fonts, so it errs on the wide side."""

    def ems(text: str) -> float:
        return sum(1 if east_asian_width(letter) in "WF" else 0.6 for letter in text)

    symbols = rows if rows <= MOST_SYMBOLS else 0
    widest = max(TITLE_SIZE * ems(title), DETAIL_SIZE * ems(detail), SYMBOL_PITCH * symbols)
    return widest + 2 * CARD_PADDING


@dataclass(frozen=True, eq=False)
class Cards(Mark):
    """Rounded boxes that grow with the zoom, text and all, so that they never come to overlap.

    A diagram that is too large to read whole opens at the selected card, or else near the first.
    """

    cards: Sequence[Card]
    framed: bool = True  # or else just small grey words, such as a branch's

    @cached_property
    def starts(self) -> Floats:
        return np.reshape([card.box[::2] for card in self.cards], (-1, 2))

    @cached_property
    def ends(self) -> Floats:
        return np.reshape([card.box[1::2] for card in self.cards], (-1, 2))


@dataclass(frozen=True, eq=False)
class Points(Mark):
    """Symbols whose colour and shape tell their class; class −1 is a grey dot."""

    points: Floats
    classes: Ints | None = None
    ids: Ints | None = None  # the rows that these stand for, so that pointing lights them up
    hollow: Mask | None = None
    size: float = 1.0
    weights: Floats | None = None  # each one's area, where 1 is the usual


@dataclass(frozen=True, eq=False)
class Weights(Mark):
    """Draws nothing itself: the canvas gives the rows `ids` these areas, where 1 is the usual."""

    ids: Ints
    weights: Floats

    def applied(self, points: Points) -> Points:
        """A row that is listed twice gets the sum, and one that is not listed stays as it is."""
        assert points.ids is not None
        real, room = self.ids >= 0, points.ids.max(initial=0) + 1
        listed = np.bincount(self.ids[real], minlength=room) > 0
        totals = np.bincount(self.ids[real], self.weights[real], room)
        return replace(points, weights=np.where(listed, totals, 1)[points.ids])


@dataclass(frozen=True, eq=False)
class Stacks(Mark):
    """Places that hold several rows each, to be shown with their count and their mix."""

    points: Floats
    tally: Ints  # (n, k): how many rows of each kind a place holds
    classes: Ints  # (k,) of each kind
    hollow: Mask  # (k,)
    singles: Points  # the rows that are alone
    weights: Floats | None = None  # (n,) the mean of its rows' weights


@dataclass(frozen=True, eq=False)
class Rings(Mark):
    """Circles round points, of a fixed size on screen."""

    points: Floats
    halo: bool = False  # wider and filled, so that it shows round another ring


@dataclass(frozen=True, eq=False)
class Field(Mark):
    """Shading. Sample [j, i] is the i-th from the left and the j-th from the bottom of `box`.

    The outermost samples lie on the box's edges.
    """

    box: Box
    strength: Floats  # 0 is clear and 1 is the full tint
    classes: Ints | None = None  # whose colour each sample takes; by default the mark's own
    opacity: float = 0.15
    smooth: bool = True


@dataclass(frozen=True, eq=False)
class Labels(Mark):
    """Plain text at points. `side` is where it stands from its point: (1, 0) is to the right.

    A label that would cover an earlier one takes another side, or else is left out.
    """

    points: Floats
    texts: Sequence[str]
    side: tuple[int, int] = (0, 0)
    boxed: bool = False


@dataclass(frozen=True, eq=False)
class Handle(Mark):
    """Something to drag. With no `y` it is a vertical line whose `x` is the setting at `path`."""

    path: str
    x: float
    y: float | None = None

    def moved(self, x: float, y: float) -> dict[str, object]:
        """The changes to the scene that dragging it to (x, y) asks for."""
        return {self.path: x}


@dataclass(frozen=True, eq=False, kw_only=True)
class PairHandle(Handle):
    """A point whose x is the setting at `path` and whose y is the one at `y_path`."""

    y_path: str

    def moved(self, x: float, y: float) -> dict[str, object]:
        return {self.path: x, self.y_path: y}


@dataclass(frozen=True, eq=False, kw_only=True)
class PointHandle(Handle):
    """Point number `index` of a setting that lists points as x, y, x, y, …"""

    values: tuple[float, ...]
    index: int

    def moved(self, x: float, y: float) -> dict[str, object]:
        at = 2 * self.index
        return {self.path: (*self.values[:at], x, y, *self.values[at + 2 :])}


@dataclass(frozen=True, eq=False, kw_only=True)
class TrackHandle(Handle):
    """A point that rides along `track`, each stop of which has its own value of the setting."""

    track: Floats
    values: Floats

    def moved(self, x: float, y: float) -> dict[str, object]:
        nearest = np.nanargmin(((self.track - (x, y)) ** 2).sum(axis=1))
        return {self.path: float(self.values[nearest])}
