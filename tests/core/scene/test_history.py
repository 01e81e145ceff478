import weakref

import numpy as np
import pytest

from mlstudio.core.base import caches
from mlstudio.core.data import edits
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.scene import changes, history
from mlstudio.core.scene.history import History

ROWS, COLUMNS = 10_000, 10
COLUMN = 8 * ROWS  # bytes


@pytest.fixture
def steps(monkeypatch):
    monkeypatch.setattr(history, "MAX_BYTES", 40 * COLUMN)
    values = np.random.default_rng(0).normal(size=(COLUMNS, ROWS))
    columns = tuple(Column(f"x{j}", values=values[j].copy()) for j in range(COLUMNS))
    return History(changes.scene_of(Dataset.of(columns, "x9", ("x0", "x1"))))


def erase(steps):
    data = steps.scene.data
    steps.go(changes.with_edit(steps.scene, edits.erase_rows(data, data.ids[:1])))


def test_erasures_hold_a_bounded_number_of_bytes_through_undo_and_redo(steps):
    columns = []
    for turn in range(30):
        erase(steps)
        columns += [weakref.ref(column.values) for column in steps.scene.data.columns]
        for move in [steps.undo, steps.undo, steps.undo, steps.redo] if turn % 7 == 6 else []:
            move()
        assert sum(alive() is not None for alive in columns) <= 40 + COLUMNS
    assert len(steps.past) >= 2


def test_what_scenes_share_is_counted_once(steps):
    for k in range(30):  # each copies one column
        data = edits.set_cells(steps.scene.data, np.array([k]), {"x0": 0.0})
        steps.go(changes.with_edit(steps.scene, data))
    for k in range(100):  # these copy none
        steps.go(changes.change(steps.scene, {"model.l2": k + 1}))
    assert len(steps.past) == 130


def test_the_last_step_can_be_undone_however_large(steps, monkeypatch):
    monkeypatch.setattr(history, "MAX_BYTES", 1)
    erase(steps)
    before = steps.scene
    erase(steps)
    assert list(steps.past) == [before]
    steps.undo()
    steps.redo()
    assert len(steps.scene.data) == ROWS - 2


@pytest.mark.parametrize(("large", "kept"), [(ROWS, False), (ROWS * COLUMNS, True)])
def test_caches_keep_an_earlier_table_only_if_it_is_small(steps, monkeypatch, large, kept):
    monkeypatch.setattr(caches, "LARGE", large)
    first_column = caches.table_cache(4)(lambda data: data.columns[0].values.copy())
    caches.turn_to_table(steps.scene.data)
    result = weakref.ref(first_column(steps.scene.data))
    caches.turn_to_table(steps.scene.data)
    assert result() is not None
    erase(steps)
    caches.turn_to_table(steps.scene.data)
    assert (result() is not None) == kept
