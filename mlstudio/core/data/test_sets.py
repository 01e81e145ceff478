"""A test set of one's own: a second table, or rows that are taken out of this one.

It is kept beside the table and not in it, so no fit, chart or search that reads the table sees it.
"""

from dataclasses import replace

import numpy as np

from mlstudio.core.base.arrays import Ints, distinct
from mlstudio.core.base.caches import table_cache
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import Note, Refusal, Remedy, StudioError, counted_note
from mlstudio.core.data import edits, formulas
from mlstudio.core.data.dataset import MAX_CLASSES, Column, Dataset
from mlstudio.core.data.matching import columns_like, counterparts, like, matched
from mlstudio.core.data.sample import Sample, sample_of

LOCKED = "locked"  # the code of the note that says how its rows were chosen
NO_TARGET = Note("no-target", "A test needs a target column to check predictions with.")
NO_TEST_SET = Note("no-test-set", "There is no test set yet.").with_remedy(
    Remedy(N_("Choose one"), {"view.page": "project", "view.part": "lock", "view.figure": ""})
)


def with_test_set(data: Dataset, other: Dataset) -> Dataset:
    """A `Refusal` if `other` cannot test a model of `data`."""
    tested = replace(unlocked(data), test_set=other)
    held_out(tested)
    return tested


def locked(data: Dataset, ids: Ints, how: Note) -> Dataset:
    """The rows `ids` leave the table and become its test set."""
    rest = np.setdiff1d(data.ids, ids)
    if not len(ids):
        raise StudioError(_("No row fits this choice, so the test set would be empty."))
    if not len(rest):
        raise StudioError(_("Every row fits this choice, so none would be left to train on."))
    plain = tuple(replace(c, written=None) for c in data.columns if not c.formula)
    apart = Dataset(plain, None, (), data.ids, np.zeros_like(data.strata), data.dealt, notes=(how,))
    table = edits.erase_rows(data, ids)
    # Even the list of a feature's words must not tell what the test rows hold.
    columns = tuple(c if c.name == data.target else _with_own_words(c) for c in table.columns)
    test_set = edits.erase_rows(apart, rest)
    return replace(table, columns=columns, test_set=test_set, origin=None).redealt()


def _with_own_words(column: Column) -> Column:
    if column.kind != "categorical":
        return column
    return column.with_levels([column.text(code) for code in distinct(column.values)])


def unlocked(data: Dataset) -> Dataset:
    """With no test set. Rows that were taken out of the table go back to their places."""
    if data.test_set is None:
        return data
    return merged(data) if was_taken_out(data.test_set) else replace(data, test_set=None)


def was_taken_out(test_set: Dataset) -> bool:
    return any(note.code == LOCKED for note in test_set.notes)


def merged(data: Dataset) -> Dataset:
    """The test rows join the table, as they should for the model that is delivered."""
    other = data.test_set
    if other is None:
        raise Refusal(NO_TEST_SET)
    theirs, taken_out = counterparts(data, other), was_taken_out(other)
    ids = np.append(data.ids, other.ids if taken_out else len(data.strata) + np.arange(len(other)))
    order, columns = np.argsort(ids), []
    for own in data.columns:
        gaps = Column(own.name, values=np.full(len(other), np.nan))
        theirs_now = theirs.get(own.name, gaps) if not own.formula else gaps
        added = like(own, theirs_now)
        column = replace(
            own, levels=added.levels, values=np.append(own.values, added.values)[order]
        )
        if taken_out and own.kind == "categorical" and own.name != data.target:
            same = set(column.levels or ()) == set(theirs_now.levels or ())
            column = column.with_levels(theirs_now.levels or ()) if same else column
        columns.append(column)
    strata = np.full(max(len(data.strata), ids.max(initial=-1) + 1), -1)
    whole = replace(
        data, columns=formulas.recomputed(tuple(columns)), ids=ids[order], strata=strata
    )
    return replace(whole, test_set=None, edited=True).redealt()


@table_cache(maxsize=2)
def held_out(data: Dataset) -> tuple[Sample, tuple[Note, ...]]:
    """The labelled test rows, with ids that no row of the table has, and what is odd about them."""
    if (other := data.test_set) is None:
        raise Refusal(NO_TEST_SET)
    if data.target is None:
        raise Refusal(NO_TARGET)
    unlabelled = Note(
        "no-test-labels",
        "The test set has no values of “{name}”, so predictions cannot be checked on it.",
        name=data.target,
    )
    if formulas.roots(data.columns, data.column(data.target)) - counterparts(data, other).keys():
        raise Refusal(unlabelled)
    (target,) = columns_like(data, other, [data.target])
    known = ~np.isnan(target.values)
    if not known.any():
        raise Refusal(unlabelled)
    rows = matched(
        data, other if known.all() else edits.erase_rows(other, other.ids[~known]), data.features
    )
    y = target.values[known].astype(int if data.task.predicts_classes else float)
    ids = len(data.strata) + np.flatnonzero(known)
    sample = replace(sample_of(data, data.task), X=rows.X, y=y, ids=ids, labels=target.levels or ())
    notes = [*_unseen_classes(data, sample), *_seen_before(data, other), *rows.notes]
    if count := int((~known).sum()):
        note = counted_note(
            "no-test-label",
            "{count:,} test row has no label, so it is left out.",
            "{count:,} test rows have no label, so they are left out.",
            count,
        )
        notes.append(note)
    return sample, tuple(notes)


def _seen_before(data: Dataset, other: Dataset) -> list[Note]:
    """Judged by the numbers, ids among them, and only where those tell the table's rows apart."""
    pairs = [(data.column(name), theirs) for name, theirs in counterparts(data, other).items()]
    pairs = [pair for pair in pairs if pair[0].levels is None and pair[1].levels is None]
    own, tested = np.zeros(len(data)), np.zeros(len(other))
    weights = np.random.default_rng(0).random(len(pairs))
    for weight, (mine, theirs) in zip(weights, pairs, strict=True):
        own += weight * np.nan_to_num(mine.values)  # so each row gets a number of its own
        tested += weight * np.nan_to_num(theirs.values)
    count = int(np.isin(tested, own).sum())
    if 2 * count <= len(other) or len(distinct(own)) < 0.9 * len(data):
        return []
    text = N_(
        "Of the test rows, {count:,} seem to be in the training table too. The model has seen "
        "those, so the test error flatters it."
    )
    return [Note("seen-before", text, count=count)]


def _unseen_classes(data: Dataset, test: Sample) -> list[Note]:
    if not test.task.predicts_classes:
        return []
    strange = ~np.isin(test.y, data.classes())
    if not strange.any():
        return []
    words = {"name": data.target, "word": test.labels[test.y[strange.argmax()]][:40]}
    if strange.all() or len(test.labels) > max(MAX_CLASSES, len(data.labels or ())):
        text = N_(
            "The test set’s classes of “{name}”, such as “{word}”, are not those of training."
        )
        raise Refusal(Note("other-classes", text, **words))
    note = counted_note(
        "unseen-class",
        "{count:,} test row is in class “{word}”, which training lacks, so it counts as an error.",
        "{count:,} test rows are in a class that training lacks, such as “{word}”, so they count "
        "as errors.",
        int(strange.sum()),
        **words,
    )
    return [note]


@table_cache(maxsize=2)
def with_test_rows(data: Dataset) -> Sample:
    """The table's sample, followed by the test rows."""
    own, test = sample_of(data, data.task), held_out(data)[0]
    X, y, ids = (np.concatenate([getattr(own, k), getattr(test, k)]) for k in ("X", "y", "ids"))
    unseen = np.setdiff1d(test.y, own.y).tolist() if test.task.predicts_classes else ()
    return replace(test, X=np.asfortranarray(X), y=y, ids=ids, unseen=tuple(unseen))
