"""Who trains and who tests: hold-out, k-fold, leave-one-out and the bootstrap (Zhou, §2.2).

Roles are dealt to row ids, class by class, from the classes that the rows had at the last shuffle.
So adding, moving, relabelling or erasing a point never changes the role of another. The price is
that edits can leave a split with nothing to test; it keeps its number, and estimates pass it over.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import overload

import numpy as np

from mlstudio.core.base.arrays import Ints
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal, Remedy, counted_note
from mlstudio.core.base.parameters import Settings, resolve
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.data.sample import Sample, sample_of
from mlstudio.core.data.test_sets import NO_TARGET, held_out, with_test_rows
from mlstudio.core.evaluation.testing import PARAMETERS

DEFAULT_FOLDS = 10


@dataclass(frozen=True, eq=False)
class Split:
    train: Ints  # places in the sample, ascending; under the bootstrap, as often as each was drawn
    test: Ints
    repeat: int = 0
    fold: int = 0


class Splits(Sequence[Split]):
    """Each split is made when it is asked for.

    `strata` and `dealt` are as in `Dataset`, and `ids` are the rows that are there now.
    """

    def __init__(
        self, strata: Ints, dealt: int, ids: Ints, testing: Settings, labels: Sequence[str] = ()
    ) -> None:
        self._strata, self._dealt, self._ids, self._labels = strata, dealt, ids, labels
        self._seed, self._share = testing["seed"], testing["share"]
        self._last_deal: tuple[int, Ints] | None = None
        self.method, self.folds, self.repeats = testing["method"], 1, testing["repeats"]
        if len(ids) < 2:
            raise Refusal(
                Note("too-few-rows", "A test needs at least two rows: one to train, one to test.")
            )
        if self.method == "none":
            self.method, self.folds, self.repeats = "cv", min(DEFAULT_FOLDS, len(ids)), 1
        elif self.method == "cv":
            self.folds = testing["folds"]
        elif self.method == "loo":
            known = strata >= 0
            known[ids] = True
            self._turns = np.flatnonzero(known)
            self.folds, self.repeats = len(self._turns), 1
        if self.method == "cv" and self.folds > len(ids):
            raise Refusal(
                Note(
                    "too-many-folds",
                    "{folds} folds need at least {folds} rows, and there are {rows}. "
                    "Use at most {rows} folds.",
                    folds=self.folds,
                    rows=len(ids),
                ).with_remedy(Remedy(N_("Use one fold for each row"), {"testing.folds": len(ids)}))
            )

    def __len__(self) -> int:
        return self.folds * self.repeats

    @overload
    def __getitem__(self, number: int) -> Split: ...
    @overload
    def __getitem__(self, number: slice) -> list[Split]: ...
    def __getitem__(self, number: int | slice) -> Split | list[Split]:
        if isinstance(number, slice):
            return [self[each] for each in range(len(self))[number]]
        repeat, fold = divmod(range(len(self))[number], self.folds)
        deal = self._deal(repeat)
        if self.method == "bootstrap":
            return Split(np.arange(len(deal)).repeat(deal), np.flatnonzero(deal == 0), repeat)
        tested = deal == fold
        return Split(np.flatnonzero(~tested), np.flatnonzero(tested), repeat, fold)

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        if not self._labels or self.method == "loo" or self.folds == len(self._ids):
            return ()
        strata = self._strata[self._ids]
        counts = np.bincount(strata[strata >= 0], minlength=len(self._labels))
        if self.method == "cv":
            small = np.flatnonzero((counts > 0) & (counts < self.folds))
            return tuple(
                counted_note(
                    "small-class",
                    "Class {name} has only {count} row, so all but one of the {folds} folds test "
                    "none of it.",
                    "Class {name} has only {count} rows for {folds} folds. They went to different "
                    "folds, and the other folds test none of it.",
                    int(counts[k]),
                    name=self._labels[k],
                    folds=self.folds,
                )
                for k in small[np.argsort(counts[small], kind="stable")][:3]
            )
        text = N_("Class {name} has only one row. It always trains, so it is never tested.")
        lone = np.flatnonzero(counts == 1)[:3]
        return tuple(Note("small-class", text, name=self._labels[k]) for k in lone)

    def _deal(self, repeat: int) -> Ints:
        """For each row, the fold that tests it, or −1; for the bootstrap, how often it is drawn."""
        last = self._last_deal
        if last is None or last[0] != repeat:
            if self.method == "loo":
                return self._own_turns
            deal = {"holdout": self._hold_out, "cv": self._k_fold, "bootstrap": self._bootstrap}
            by_id = deal[self.method](np.random.default_rng([self._seed, repeat]))
            last = self._last_deal = repeat, by_id[self._ids]
        return last[1]

    @cached_property
    def _own_turns(self) -> Ints:
        return np.searchsorted(self._turns, self._ids)

    @cached_property
    def _members(self) -> dict[int, Ints]:
        """The ids that took part in the shuffle, by class."""
        strata = self._strata[: self._dealt]
        classes = np.flatnonzero(np.bincount(strata + 1)[1:])
        return {int(k): np.flatnonzero(strata == k) for k in classes}

    def _hold_out(self, rng: np.random.Generator) -> Ints:
        folds = np.full(len(self._strata), -1)
        if not self._members:
            return folds
        # Each class queues in random order, evenly spaced from 0 to 1, and the test set is the
        # front of the merged queue. The last of each class stays out of it, so that it trains.
        groups = [rng.permutation(ids) for ids in self._members.values()]
        groups = [groups[k] for k in rng.permutation(len(groups))]  # who wins a tie
        queue = np.concatenate([ids[:-1] for ids in groups])
        places = np.concatenate([np.arange(0.5, len(ids) - 1) / len(ids) for ids in groups])
        count = max(1, int(self._share * sum(map(len, groups)) + 0.5))
        folds[queue[np.argsort(places, kind="stable")[:count]]] = 0
        return folds

    def _k_fold(self, rng: np.random.Generator) -> Ints:
        k, later = self.folds, self._strata[self._dealt :]
        folds = np.arange(len(self._strata)) % k  # for rows that were given a label only later
        # Like cards: each class is shuffled and dealt round, from where the last one stopped.
        position, unfinished = 0, {}
        for label, ids in self._members.items():
            folds[rng.permutation(ids)] = np.arange(position, position + len(ids)) % k
            position += len(ids)
            unfinished[label] = np.arange(position, position + -len(ids) % k) % k
        # Added rows finish their class's round, then go on in rounds of random order.
        entropy = int(rng.integers(2**63))
        for label in np.flatnonzero(np.bincount(later + 1)[1:]).tolist():
            ids = self._dealt + np.flatnonzero(later == label)
            rounds = np.random.default_rng([entropy, label]).random((len(ids) // k + 1, k))
            turns = np.append(unfinished.get(label, ids[:0]), rounds.argsort(axis=1))
            folds[ids] = turns[: len(ids)]
        return folds

    def _bootstrap(self, rng: np.random.Generator) -> Ints:
        counts = np.ones(len(self._strata), dtype=int)
        groups = [ids for ids in self._members.values() if len(ids) > 1]
        while groups and counts.all():  # a few rows may all be drawn, which leaves no test
            for ids in groups:
                counts[ids] = np.bincount(rng.integers(len(ids), size=len(ids)), minlength=len(ids))
        return counts


class GivenSplit(Splits):
    """The table's rows all train, and the test set's, which follow them, are all tested."""

    def __init__(self, training: int, tested: int, notes: tuple[Note, ...]) -> None:
        self.method, self.folds, self.repeats, self.notes = "own", 1, 1, notes
        self._last_deal = 0, np.repeat([-1, 0], [training, tested])


def tested_sample(data: Dataset, testing: Settings) -> Sample:
    """The rows that `splits_of` splits."""
    return with_test_rows(data) if testing["method"] == "own" else sample_of(data, data.task)


def splits_of(data: Dataset, testing: Settings) -> Splits:
    """The method "none" gives 10-fold's."""
    if data.target is None:
        raise Refusal(NO_TARGET)
    ids = sample_of(data, data.task).ids
    if testing["method"] == "own":
        test, notes = held_out(data)
        return GivenSplit(len(ids), len(test), notes)
    return Splits(data.strata, data.dealt, ids, testing, data.labels or ())


def splits_for(strata: Ints, **how: object) -> Splits:
    """The splits of rows whose class numbers are `strata`: all 0 where there are no classes."""
    return Splits(strata, len(strata), np.arange(len(strata)), resolve(PARAMETERS, how))
