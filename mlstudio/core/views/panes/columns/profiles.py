"""What a first look at one column finds: its gaps, its outliers, and whether it is a giveaway."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlstudio.core.base.arrays import Floats, varies
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.data.targets import ASIDE

_TAIL = 0.05  # at most this share of the values, at each end, can be outliers
_FAR = 1.5  # the empty stretch before an outlier, over the whole range of the other values
_FEWEST = 10  # rows, among which anything can stand out
_MANY_WORDS = 20
_TRIED_ROWS = 5_000
_GIVEAWAY = 0.04  # how much the target still varies between neighbours, where 1 is by chance


@dataclass(frozen=True, eq=False)
class Profile:
    column: Column
    numbers_rows: bool = False  # it was read as the rows' ids

    @cached_property
    def known(self) -> Floats:
        """The values that are not missing, in order of size."""
        values = np.sort(self.column.values)
        return values[: np.searchsorted(values, np.nan)]

    @property
    def missing(self) -> int:
        return len(self.column.values) - len(self.known)

    @cached_property
    def different(self) -> int:
        return int(np.count_nonzero(np.diff(self.known))) + bool(len(self.known))

    @property
    def names_rows(self) -> bool:
        """Ids and free text: nearly every row has its own value, so counting them says nothing."""
        if self.column.levels is None:
            return self.numbers_rows
        all_differ = self.different == len(self.known) > 3
        return all_differ or self.different > max(_MANY_WORDS, len(self.known) / 2)

    @cached_property
    def bulk(self) -> Floats:
        """The known values without the outliers: a few that a wide empty stretch cuts off.

        The usual 1.5 × IQR rule would call the whole tail of any income or price an outlier.
        """
        values, few = self.known, max(1, int(_TAIL * len(self.known)))
        if self.column.levels is not None or len(values) < _FEWEST:
            return values
        if values[few] == values[-few - 1]:
            return values

        def beyond(rising: Floats) -> int:
            tail = rising[-few - 1 :]
            cuts = np.flatnonzero(np.diff(tail) > _FAR * (tail[:-1] - rising[few]))
            return few - int(cuts[0]) if len(cuts) else 0

        return values[beyond(-values[::-1]) : len(values) - beyond(values)]

    @property
    def outliers(self) -> Floats:
        if len(self.bulk) == len(self.known):
            return self.known[:0]
        return self.known[(self.known < self.bulk[0]) | (self.known > self.bulk[-1])]


def profiles_of(data: Dataset) -> list[Profile]:
    """The target's comes first, and last come those that were set aside as the file was read."""
    aside = {note.values.get("name"): note.code for note in data.notes if note.code in ASIDE}
    aside.pop(data.target, None)
    columns = sorted(data.columns, key=lambda c: (c.name != data.target, c.name in aside))
    return [Profile(c, aside.get(c.name) == "row-number") for c in columns]


def giveaways(data: Dataset) -> set[str]:
    """The columns that all but tell the target by themselves.

    Sorted by such a column, each row has nearly the same target as the next. A gap counts as a
    value, since having one can tell the answer too.
    """
    if data.target is None:
        return set()
    # Shuffled, or a table that is sorted by its target would pass that order on to equal values.
    rows = np.random.default_rng(0).permutation(np.flatnonzero(data.classes() >= 0))[:_TRIED_ROWS]
    y = data.column(data.target).values[rows]
    if len(y) < 2 * _FEWEST or not varies(y):
        return set()
    if classes := bool(data.labels):
        counts = np.unique(y, return_counts=True)[1]
        by_chance = len(y) - counts @ counts / len(y)
        allowed = _GIVEAWAY * by_chance + len(counts) - 1  # each class must begin somewhere
        if by_chance < max(_FEWEST, 2 * allowed):
            return set()
    else:
        y = np.unique(y, return_inverse=True)[1]  # ranks, so that no one huge value decides
        allowed = _GIVEAWAY / 2 * len(y) * y.var()

    def roughness(column: Column) -> float:
        steps = np.diff(y[np.argsort(column.values[rows])])
        return float(np.count_nonzero(steps) if classes else steps @ steps)

    return {c.name for c in data.columns if c.name != data.target and roughness(c) <= allowed}
