"""One model under many settings: which values are worth trying, and the error of each.

Errors are remembered one setting at a time, so dragging the swept parameter refits nothing, and a
cancelled sweep resumes where it stopped. A setting with no error, yet or at all, has NaN: a gap.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import comb

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.caches import table_cache
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal
from mlstudio.core.base.parameters import Integer, Number, Settings
from mlstudio.core.data.dataset import Dataset, Origin
from mlstudio.core.data.sample import Sample, sample_of
from mlstudio.core.evaluation.estimates import Evaluation, sound_fit, true_loss, usable
from mlstudio.core.evaluation.measures import mean_loss
from mlstudio.core.evaluation.splits import DEFAULT_FOLDS, Split, splits_of
from mlstudio.core.learning.amounts import Amount, suited
from mlstudio.core.learning.bayes.rule import PRIOR
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.spec import Spec
from mlstudio.core.learning.wrappers.costs import MISS

MAX_SPLITS = 100
MAX_ROWS_FITTED = 200_000  # for one point of a curve, over all its splits
MAX_TERMS = 70  # of a polynomial, unless the whole range is asked for
MAX_DEGREE = 15
_MAX_REMEMBERED = 20_000


def sweepable(spec: Spec, data: Dataset) -> list[Number]:
    """The numeric parameters that are in force, with the one that matters most first."""
    numbers = [
        replace(suited(p, data), default=0) if isinstance(p, Amount) else p  # numbers only
        for p in spec.in_force(data)
        if isinstance(p, Number) and p.key != "seed"
    ]
    # Bending is what makes a fitted curve over-fit, where there is room for enough degrees.
    bends = data.task.predicts_numbers and spec.model.stable_basis and _top_degree(data) > 3

    def turn(p: Number) -> tuple[bool, ...]:
        only_moves_the_decision = p in (PRIOR, MISS)
        return only_moves_the_decision, "solver" in p.when, bends and p.key != "degree"

    return sorted(numbers, key=turn)


def values_of(parameter: Number, data: Dataset, count: int, whole: bool = False) -> list[float]:
    """Up to `count` values, evenly spaced as on its slider. They ignore its present value."""
    low, high = parameter.low, parameter.high
    if parameter.key == "degree":
        low = 1 if data.task.predicts_classes else 0
        high = high if whole else _top_degree(data)
    elif isinstance(parameter, Integer) and not whole:
        high = min(high, max(len(data) // 2, 2 * parameter.default, low + 1))
    elif parameter.log and parameter.default and not whole:
        low, high = max(low, parameter.default / 1000), min(high, parameter.default * 1000)
        if not parameter.low and low <= parameter.floor:  # the slider has no stop between them
            low = 0
    # For these, 0 is the limit of small values. Elsewhere a 0 on a log scale means "automatic".
    if parameter.log and not low and parameter.key not in ("l1", "l2", "smoothing"):
        low = parameter.floor
    if isinstance(parameter, Integer) and high - low < count:
        return list(range(int(low), int(high) + 1))
    places = np.linspace(parameter.position(low), parameter.position(high), count)
    values = [parameter.nearest(low), *map(parameter.at, places[1:].tolist())]
    return list(dict.fromkeys(values))


def terms(data: Dataset, degree: int) -> int:
    """About how many inputs a model of this degree has."""
    width = sum(max(1, len(data.column(name).levels or ()) - 1) for name in data.features)
    return comb(width + degree, degree) - 1


def _top_degree(data: Dataset) -> int:
    return max(n for n in range(2, MAX_DEGREE + 1) if n == 2 or terms(data, n) <= MAX_TERMS)


def affordable(
    data: Dataset, testing: Settings, most: int = MAX_SPLITS
) -> tuple[list[Split], list[Note]]:
    """The splits that a curve is tested on: all if that is quick, and else notes that say which."""
    notes = []
    if testing["method"] == "own":
        text = N_(
            "This curve uses cross-validation, so that the test set has no say in any choice."
        )
        testing, notes = testing.but(method="none"), [Note("curve-not-on-test", text)]
    splits = splits_of(data, testing)
    most = max(1, min(most, MAX_ROWS_FITTED // len(data)))
    if splits.folds > max(most, DEFAULT_FOLDS):
        splits = splits_of(data, testing.but(method="none"))
        notes.append(
            Note("curve-folds", "So many folds would be slow, so this curve uses 10-fold instead.")
        )
    if len(splits) > most:
        most -= most % splits.folds if most > splits.folds else 0  # whole repeats
        text = N_("To stay quick, this curve uses only the first {count} of {total} splits.")
        notes.append(Note("curve-splits", text, count=most, total=len(splits)))
    return [split for split in splits[:most] if usable(split)] or splits[:1], notes


class Losses:
    """The errors of whichever specs have been run."""

    def __init__(self) -> None:
        self._known: dict[Spec, tuple[float, ...] | Note] = {}

    def run(self, specs: Sequence[Spec]) -> Iterator[int]:
        """Yields how many of `specs` are done, at least once for every fit."""
        if len(self._known) > _MAX_REMEMBERED:
            self._known.clear()
        for done, spec in enumerate(specs):
            if spec not in self._known:
                checkpoint()
                try:
                    for _step in self._learn(spec):
                        yield done
                except Refusal as refusal:
                    self._known[spec] = refusal.note

    def finish(self, specs: Sequence[Spec]) -> None:
        for _done in self.run(specs):
            pass

    def of(self, specs: Sequence[Spec], column: int = 0) -> Floats:
        found = map(self._known.get, specs)
        return np.array([row[column] if isinstance(row, tuple) else np.nan for row in found])

    def refusal(self, specs: Sequence[Spec]) -> Note | None:
        """Why the first gap is there."""
        return next((row for row in map(self._known.get, specs) if isinstance(row, Note)), None)

    def _learn(self, spec: Spec) -> Iterator[object]:
        raise NotImplementedError


class HeldOutLosses(Losses):
    """Each spec's error on the test rows of all `splits`."""

    def __init__(self, sample: Sample, splits: Sequence[Split], notes: Sequence[Note] = ()) -> None:
        super().__init__()
        self.sample, self.splits, self.notes = sample, splits, notes

    def _learn(self, spec: Spec) -> Iterator[object]:
        evaluation = Evaluation(self.sample, spec, self.splits)
        yield from evaluation.run()
        self._known[spec] = (evaluation.sound_loss(),)


class FittedLosses(Losses):
    """Each spec, fitted to all of `sample`: column 0 is its training error, 1 its true error."""

    def __init__(self, sample: Sample, origin: Origin | None) -> None:
        super().__init__()
        self.sample, self.origin = sample, origin

    def _learn(self, spec: Spec) -> Iterator[object]:
        self._known[spec] = training_and_true(sound_fit(self.sample, spec), self.origin)
        yield None


def training_and_true(trained: Trained, origin: Origin | None) -> tuple[float, float]:
    rows = trained.sample
    training = mean_loss(rows.task, rows.y, trained.predict(rows.X))
    return training, true_loss(origin, trained) if origin else np.nan


@table_cache(maxsize=2)
def held_out_losses(data: Dataset, testing: Settings) -> HeldOutLosses:
    return HeldOutLosses(sample_of(data, data.task), *affordable(data, testing))


@table_cache(maxsize=2)
def fitted_losses(sample: Sample, origin: Origin | None) -> FittedLosses:
    return FittedLosses(sample, origin)


def variants(spec: Spec, key: str, values: Sequence[float]) -> list[Spec]:
    return [spec.but(**{key: value}) for value in values]
