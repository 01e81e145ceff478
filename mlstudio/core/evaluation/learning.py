"""The learning curve: error against the number of training rows (Zhou, §2.1).

Each run takes a split, puts its training rows in a random order, and fits ever longer beginnings
of that order. All are tested on the split's own test rows, and the runs are averaged.
"""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.caches import table_cache
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.notes import Note, Refusal
from mlstudio.core.base.parameters import Settings
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.data.sample import sample_of
from mlstudio.core.evaluation.estimates import Evaluation, sound_fit
from mlstudio.core.evaluation.measures import mean_loss
from mlstudio.core.evaluation.splits import Split
from mlstudio.core.evaluation.sweeps import MAX_ROWS_FITTED, affordable, training_and_true
from mlstudio.core.learning.spec import Spec

RUNS = 10
SIZES = 12


def mixed_order(strata: Ints, rng: np.random.Generator) -> Ints:
    """A random order that opens with one row of each class, then keeps the classes' shares."""
    places = np.empty(len(strata))
    for k in np.unique(strata):
        members = rng.permutation(np.flatnonzero(strata == k))
        places[members] = np.arange(len(members)) / len(members)
    return np.argsort(places, kind="stable")


class LearningCurve:
    def __init__(self, data: Dataset, spec: Spec, testing: Settings) -> None:
        self._sample, self._spec, self._origin = sample_of(data, data.task), spec, data.origin
        splits, self.notes = affordable(data, testing, most=2 * RUNS)
        Evaluation(self._sample, spec, splits)  # refuses what cannot be tested at all
        classes = data.task.predicts_classes
        strata = self._sample.y if classes else np.zeros(len(self._sample), dtype=int)
        rng, self._runs = np.random.default_rng(testing["seed"]), []
        # A lone split is run in several orders, since small samples differ a great deal.
        for split in splits * max(1, min(RUNS, MAX_ROWS_FITTED // len(data)) // len(splits)):
            order = mixed_order(strata[split.train], rng)
            self._runs.append(Split(split.train[order], split.test))
        fewest, most = 2 * len(np.unique(strata)), min(len(split.train) for split in splits)
        if most <= fewest or not len(splits[0].test):
            raise Refusal(
                Note("too-few-to-learn", "A learning curve needs more points. Add some more.")
            )
        self.sizes: Ints = np.unique(np.geomspace(fewest, most, SIZES).round().astype(int))
        # For each size: training, held-out and true error. NaN is a gap.
        self.losses: Floats = np.full((len(self.sizes), 3), np.nan)
        self.refusal: Note | None = None
        self._done = 0

    def run(self) -> Iterator[int]:
        """Yields how many sizes are done, after every fit."""
        for done in range(self._done, len(self.sizes)):
            found = []
            try:
                for split in self._runs:
                    checkpoint()
                    found.append(self._losses(split, self.sizes[done]))
                    yield done
                self.losses[done] = np.mean(found, axis=0)
            except Refusal as refusal:
                self.refusal = refusal.note
            self._done = done + 1

    def _losses(self, split: Split, size: int) -> tuple[float, float, float]:
        trained = sound_fit(self._sample.take(np.sort(split.train[:size])), self._spec)
        training, true = training_and_true(trained, self._origin)
        test = self._sample.take(split.test)
        return training, mean_loss(test.task, test.y, trained.predict(test.X)), true


@table_cache(maxsize=4)
def learning_curve(data: Dataset, spec: Spec, testing: Settings) -> LearningCurve:
    return LearningCurve(data, spec, testing)
