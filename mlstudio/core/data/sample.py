"""The rows that a model may learn from, as the matrix X and the vector y."""

from dataclasses import dataclass, replace

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, Mask, Targets
from mlstudio.core.base.caches import table_cache
from mlstudio.core.data.dataset import Attribute, Dataset
from mlstudio.core.data.tasks import Task


@dataclass(frozen=True, eq=False)
class Sample:
    task: Task
    X: Floats  # (m, d) in the table's own units: NaN where missing, and a level's place for a word
    y: Targets  # (m,) numbers, or whole places in `labels`; zeros without a target
    ids: Ints
    attributes: tuple[Attribute, ...]
    labels: tuple[str, ...] = ()
    positive: int | None = None
    drawn: bool = False  # the rows are points on a plane whose axes share one unit
    unseen: tuple[int, ...] = ()  # classes that only the rows of one's own test set have
    columns: tuple[int, ...] = ()  # each attribute's place in the table

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Ints | Mask) -> "Sample":
        return replace(self, X=self.X[rows], y=self.y[rows], ids=self.ids[rows])

    def classes(self) -> Ints:
        """The classes that have rows, in order, with the positive one last."""
        present = np.flatnonzero(np.bincount(self.y))
        ranks = [-1 if k in self.unseen else k == self.positive for k in present.tolist()]
        return present[np.argsort(ranks, kind="stable")]


def make_sample(data: Dataset, task: Task) -> Sample:
    """Rows without a target value are left out, unless the task needs none."""
    attributes = tuple(data.column(name) for name in data.features)
    # Column by column in memory: sums over rows are several times faster that way.
    X = np.array([column.values for column in attributes]).reshape(len(attributes), len(data)).T
    drawn = is_drawn(data)
    if task != data.task or data.target is None:
        return Sample(task, X, np.zeros(len(data), dtype=int), data.ids, attributes, drawn=drawn)
    labels, classes = data.labels or (), data.classes()
    y = classes if task.predicts_classes else data.column(data.target).values
    positive = labels.index(data.positive) if data.positive in labels else None
    places = {column.name: place for place, column in enumerate(data.columns)}
    columns = tuple(places[name] for name in data.features)
    sample = Sample(task, X, y, data.ids, attributes, labels, positive, drawn, columns=columns)
    return sample if (classes >= 0).all() else sample.take(classes >= 0)


sample_of = table_cache(maxsize=4)(make_sample)


def is_drawn(data: Dataset) -> bool:
    """Whether these are a generator's or a blank canvas's points, and not a table."""
    return bool(data.source) and not data.title
