"""Always guessing the commonest class or the mean, against scikit-learn's dummies."""

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.model_selection import cross_val_predict

from mlstudio.core.base.blocks import Text, Tiles, flattened
from mlstudio.core.data.test_sets import with_test_set
from mlstudio.core.evaluation.baseline import baseline_loss
from mlstudio.core.evaluation.estimates import evaluation_of
from mlstudio.core.files.tables import read_text
from mlstudio.core.scene.changes import change, example, scene_of
from mlstudio.core.views import registry


def scene_on(data, **changes):
    return change(example(), {"data": data, **{k.replace("_", "."): v for k, v in changes.items()}})


def shown(name, scene):
    blocks = list(flattened(registry.finished(name, scene)))
    tiles = {t.key: t.value for b in blocks if isinstance(b, Tiles) for t in b.tiles}
    return tiles, " ".join(block.text for block in blocks if isinstance(block, Text))


@pytest.mark.parametrize("method", ["holdout", "cv", "loo", "bootstrap"])
@pytest.mark.parametrize("data", ["watermelon-3a", "wine", "anscombe-3"])
def test_it_is_the_dummys_loss_on_the_same_splits(data, method):
    scene = scene_on(data, testing_method=method, testing_repeats=3, testing_folds=4)
    evaluation = evaluation_of(scene.data, scene.spec, scene.testing)
    X, y, classes = evaluation.sample.X, evaluation.sample.y, scene.task.predicts_classes
    dummy, losses = DummyClassifier() if classes else DummyRegressor(), []
    for split in evaluation.splits:
        guesses = dummy.fit(X[split.train], y[split.train]).predict(X[split.test])
        losses += list(guesses != y[split.test] if classes else (guesses - y[split.test]) ** 2)
    assert baseline_loss(evaluation) == pytest.approx(np.mean(losses))


def test_results_has_it_beside_the_errors_of_a_table_only():
    scene = scene_on("anscombe-1", testing_method="loo")
    y = scene.data.column(scene.data.target).values
    guesses = cross_val_predict(DummyRegressor(), y[:, None], y, cv=len(y))
    tiles, text = shown("results", scene)
    assert tiles["baseline"] == pytest.approx(np.mean((guesses - y) ** 2))
    assert "no better" not in text
    assert "baseline" not in shown("results", scene_on("sine", data_points=12))[0]


def test_a_model_that_only_equals_it_is_said_to_do_no_better():
    flat = "least-squares:degree=0"
    text = shown("results", scene_on("anscombe-1", model=flat))[1]
    assert "no better than always guessing the mean" in text
    text = shown("compare", scene_on("anscombe-1", models=["least-squares", flat]))[1]
    assert "Model 2 does no better" in text
    assert "Model 1 does no better" not in text


def test_with_ones_own_test_set_the_guess_comes_from_the_table_alone():
    table = read_text("x,y\n1,1.5\n2,2.5\n3,5.0", "train")
    data = with_test_set(table, read_text("x,y\n4,10.5\n5,20.5", "test"))
    scene = change(scene_of(data), {"testing.method": "own"})
    assert shown("results", scene)[0]["baseline"] == pytest.approx((7.5**2 + 17.5**2) / 2)
    assert shown("columns", scene)[0]["baseline"] == pytest.approx(np.var([1.5, 2.5, 5]))
