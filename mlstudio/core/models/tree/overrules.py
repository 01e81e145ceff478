"""The splits that the student has chosen, as the text of one setting.

"1:6 1.2:8:0.38" makes the root ask about the table's sixth column, and its second child about the
eighth, with the threshold 0.38. "1.2:0" makes that child a leaf. Columns go by number, since their
names follow the language.
"""

import math
import re
from dataclasses import dataclass
from typing import TypeAlias

from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Handle
from mlstudio.core.base.parameters import Words
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.trees.growth import Overrule
from mlstudio.core.learning.trees.nodes import NO_QUESTION, Address

MOST_OVERRULES = 100
_ENTRY = re.compile(r"(1(?:\.[1-9]\d{0,5}){0,50}):(\d{1,6})(?::(\S+))?", re.ASCII)
_Chosen: TypeAlias = dict[Address, tuple[int, float | None]]  # a column from 0, and a threshold


@dataclass(frozen=True)
class OwnSplits(Words):
    def parse(self, value: object) -> str:
        try:
            return _written(_read(super().parse(value)))
        except ValueError:
            raise self.refuse(value) from None

    def allowed(self) -> str:
        return _("entries such as 1.2:3 or 1.2:3:0.5, separated by spaces")


def address_from(text: str) -> Address:
    """As far as it can be read."""
    found = re.match(r"1((?:\.[1-9]\d{0,5})*)", text, re.ASCII)
    return tuple(int(k) - 1 for k in found[1].split(".")[1:]) if found else ()


def address_text(address: Address) -> str:
    return ".".join(str(branch + 1) for branch in (0, *address))


def can_be_chosen(problem: Problem, j: int) -> bool:
    """A power has no column of its own, and nor has one of a word's several indicators."""
    return j < len(problem.columns) and problem.columns.count(problem.columns[j]) == 1


def overrules_for(problem: Problem, text: str) -> dict[Address, Overrule]:
    inputs = {column: j for j, column in enumerate(problem.columns)} | {NO_QUESTION: NO_QUESTION}
    return {
        address: Overrule(inputs[column], threshold)
        for address, (column, threshold) in _read(text).items()
        if column == NO_QUESTION or problem.columns.count(column) == 1
    }


def with_choice(text: str, address: Address, column: int | None, threshold: float | None) -> str:
    """The choices below that node go, as they were about other rows. None leaves it to the rule."""
    kept = {at: choice for at, choice in _read(text).items() if at[: len(address)] != address}
    return _written(kept if column is None else {**kept, address: (column, threshold)})


def _read(text: str) -> _Chosen:
    chosen: _Chosen = {}
    for entry in text.split():
        found = _ENTRY.fullmatch(entry)
        if not found or len(chosen) == MOST_OVERRULES or not math.isfinite(float(found[3] or 0)):
            raise ValueError(entry)
        chosen[address_from(found[1])] = int(found[2]) - 1, float(found[3]) if found[3] else None
    return chosen


def _written(chosen: _Chosen) -> str:
    return " ".join(
        f"{address_text(address)}:{column + 1}" + ("" if threshold is None else f":{threshold!r}")
        for address, (column, threshold) in sorted(chosen.items())
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class ThresholdHandle(Handle):
    """Dragging it along `axis` moves one node's threshold."""

    axis: int
    own: str  # the setting as it stands
    address: Address
    column: int
    limits: tuple[float, float]  # the node's least and greatest input
    shift: float  # which, with `scale`, turns the table's units into the input's
    scale: float

    def moved(self, x: float, y: float) -> dict[str, object]:
        low, high = self.limits
        digits = 3 - math.floor(math.log10(high - low))  # finer than a hand can tell
        threshold = round((float((x, y)[self.axis]) - self.shift) / self.scale, digits)
        highest = min(high - 10.0**-digits, math.nextafter(high, low))
        threshold = max(min(threshold, highest), low)  # so that each side keeps a point
        return {self.path: with_choice(self.own, self.address, self.column, threshold)}
