import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.parameters import resolve
from mlstudio.core.data import edits
from mlstudio.core.data.generators import generate, points_table
from mlstudio.core.data.sample import sample_of
from mlstudio.core.evaluation.splits import splits_for, splits_of
from mlstudio.core.evaluation.testing import PARAMETERS

METHODS = ["holdout", "cv", "loo", "bootstrap"]
class_sizes = st.lists(st.integers(2, 30), min_size=1, max_size=4)


def how(method, **values):
    return resolve(PARAMETERS, {"method": method, **values})


def strata_of(sizes):
    return np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))


def roles(data, testing, count=None):
    """For each id, how often it trains and whether it tests, in each split."""
    ids, splits = sample_of(data, data.task).ids, splits_of(data, testing)[:count]
    return {
        int(row_id): [((s.train == at).sum(), at in s.test) for s in splits]
        for at, row_id in enumerate(ids)
    }


def drawn(data, classes):
    places = np.arange(len(classes), dtype=float)
    return edits.add_rows(data, {"x₁": places, "x₂": places, "y": classes})


@given(class_sizes, st.integers(2, 12), st.integers(0, 99))
def test_folds_test_every_row_once_and_share_out_each_class(sizes, folds, seed):
    y, folds = strata_of(sizes), min(folds, sum(sizes))
    splits = splits_for(y, **how("cv", folds=folds, seed=seed))
    assert sorted(np.concatenate([s.test for s in splits])) == list(range(len(y)))
    assert all(sorted([*s.train, *s.test]) == list(range(len(y))) for s in splits)
    counts = np.array([np.bincount(y[s.test], minlength=len(sizes)) for s in splits])
    assert np.ptp(counts, axis=0).max() <= 1
    assert np.ptp(counts.sum(axis=1)) <= 1


@given(class_sizes, st.floats(0.05, 0.95), st.integers(0, 99))
def test_hold_out_is_disjoint_and_every_class_trains(sizes, share, seed):
    y = strata_of(sizes)
    (split,) = splits_for(y, **how("holdout", share=share, seed=seed))
    assert sorted([*split.train, *split.test]) == list(range(len(y)))
    assert set(y[split.train]) == set(y)
    assert len(split.test) == min(max(1, int(share * len(y) + 0.5)), len(y) - len(sizes))


def test_hold_out_keeps_the_class_shares():
    y = strata_of([70, 20, 10])
    for split in splits_for(y, **how("holdout", repeats=5)):
        assert np.bincount(y[split.test]).tolist() == [14, 4, 2]


@given(class_sizes, st.integers(0, 99))
def test_the_bootstrap_keeps_class_sizes_and_tests_what_it_did_not_draw(sizes, seed):
    y = strata_of(sizes)
    (split,) = splits_for(y, **how("bootstrap", seed=seed))
    assert np.bincount(y[split.train]).tolist() == sizes
    assert split.test.tolist() == sorted(set(range(len(y))) - set(split.train)) != []


def test_the_out_of_bag_share_is_as_in_theory():
    splits = splits_for(np.zeros(200, dtype=int), **how("bootstrap", repeats=300))
    share = np.mean([len(split.test) for split in splits]) / 200
    assert share == pytest.approx((1 - 1 / 200) ** 200, abs=0.004)


def test_leave_one_out_is_lazy():
    splits = splits_for(np.zeros(200_000, dtype=int), **how("loo"))
    assert len(splits) == 200_000
    assert splits[-1].test.tolist() == [199_999]
    assert len(splits[-1].train) == 199_999


def test_no_method_is_ten_fold_with_fewer_folds_for_few_rows():
    data = generate("several")
    assert roles(data, how("none", seed=4, folds=3, repeats=2)) == roles(data, how("cv", seed=4))
    assert len(splits_of(generate("line", {"points": 6}), how("none"))) == 6


@pytest.mark.parametrize("method", ["holdout", "cv", "bootstrap"])
def test_a_seed_or_a_repeat_gives_another_split(method):
    data = generate("overlapping")
    splits = splits_of(data, how(method, repeats=2))
    other = splits_of(data, how(method, seed=1))[0]
    assert len({tuple(s.test) for s in (splits[0], splits[len(splits) // 2], other)}) == 3
    assert splits[0].test.tolist() == splits_of(data, how(method))[0].test.tolist()


@pytest.mark.parametrize("method", METHODS)
def test_edits_never_change_the_role_of_another_row(method):
    data, testing = generate("overlapping", {"points": 23}), how(method, repeats=2, folds=4)
    steps = [
        lambda d: drawn(d, [0, 1, 1]),
        lambda d: edits.set_cells(d, np.array([3]), {"x₁": 9.0}),
        lambda d: edits.set_cells(d, np.array([4, 23]), {"y": 1.0}),
        lambda d: edits.erase_rows(d, np.array([0, 7, 24])),
        lambda d: edits.set_cells(d, np.array([5]), {"y": np.nan}),
        lambda d: drawn(d, [1] * 9),
    ]
    for step in steps:
        before = roles(data, testing)
        data = step(data)
        after = roles(data, testing, len(before[1]))
        assert all(after[row_id] == before[row_id] for row_id in before.keys() & after.keys())


@pytest.mark.parametrize("method", ["holdout", "bootstrap"])
def test_added_rows_train(method):
    found = roles(drawn(generate("overlapping"), [0, 1]), how(method, repeats=3))
    assert found[60] == found[61] == [(1, False)] * 3


@pytest.mark.parametrize("dealt", [0, 7])
def test_drawn_rows_are_dealt_round_the_folds_class_by_class(dealt):
    data = points_table(np.zeros((dealt, 2)), np.arange(dealt) % 2)
    data = drawn(drawn(data, [0] * 33), [1] * 14)
    splits, y = splits_of(data, how("cv", folds=5, repeats=2)), data.classes()
    counts = np.array([np.bincount(y[split.test]) for split in splits])
    assert np.ptp(counts, axis=0).max() <= 1
    assert counts.sum() == 2 * len(y)
    assert not {tuple(s.test) for s in splits[:5]} & {tuple(s.test) for s in splits[5:]}


def test_too_many_folds():
    data = points_table(np.zeros((12, 2)), [0] * 10 + [1] * 2)
    splits = splits_of(data, how("cv", folds=5))
    assert [note.code for note in splits.notes] == ["small-class"]
    assert "Class B" in splits.notes[0].text
    assert all(1 in data.classes()[split.train] for split in splits)
    with pytest.raises(Refusal, match="at most 12 folds"):
        splits_of(data, how("cv", folds=20))


@pytest.mark.parametrize("method", ["none", *METHODS])
def test_one_row_cannot_be_split(method):
    with pytest.raises(Refusal, match="at least two rows"):
        splits_of(points_table(np.zeros((1, 2)), [0]), how(method))
