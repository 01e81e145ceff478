"""With more than two classes, or in an ensemble, the player takes the learners in turn."""

from itertools import combinations, groupby

import numpy as np
import pytest
from sklearn.svm import SVC

from mlstudio.core.base.marks import Rings
from mlstudio.core.scene import analysis, player
from mlstudio.core.scene.changes import change, example
from mlstudio.core.scene.layout import box_of
from mlstudio.core.views.canvas.frame import frame_of, points_of


def last_steps_of_learners(scene):
    numbered = list(enumerate(player.run_of(scene)))[:-1]
    return [list(steps)[-1][0] for _n, steps in groupby(numbered, lambda pair: pair[1].learner)]


def test_each_pair_of_classes_is_watched_on_its_own_points_up_to_its_optimum():
    scene = change(example(), {"data": "several", "model": "svm", "testing.method": "cv"})
    sample = analysis.training_sample(scene)
    pairs = list(combinations(range(len(sample.labels)), 2))
    for (a, b), step in zip(pairs, last_steps_of_learners(scene), strict=True):
        watched, own = scene.with_view(step=step), np.isin(sample.y, (a, b))
        oracle = SVC(kernel="linear", tol=1e-8).fit(sample.X[own], sample.y[own])
        frame = frame_of(watched, box_of(scene))
        assert frame.result.coefficients == pytest.approx(oracle.coef_[0], abs=1e-2)
        assert frame.training.value == pytest.approx(1 - oracle.score(sample.X[own], sample.y[own]))
        assert f"tells {sample.labels[b]} from {sample.labels[a]}" in frame.playback.sentence
        grey = scene.data.ids[points_of(watched, frame).classes < 0]
        assert list(grey) == list(np.setdiff1d(scene.data.ids, sample.ids[own]))


def test_one_vs_rest_counts_no_point_of_the_rest_as_wrong_for_being_in_another_class():
    scene = change(example(), {"data": "several", "model": "logistic:multiclass=ovr,l2=1"})
    sample = analysis.sample(scene)
    for k, step in enumerate(last_steps_of_learners(scene)):
        frame = frame_of(scene.with_view(step=step), box_of(scene))
        said = sample.X @ frame.result.coefficients + frame.result.intercept > 0
        wrong = np.count_nonzero(said != (sample.y == k))
        rings = [m for m in frame.marks if isinstance(m, Rings) and m.style == "wrong"]
        assert sum(len(mark.points) for mark in rings) == wrong < len(sample) / 3


@pytest.mark.parametrize(
    "model",
    ["perceptron:multiclass=ecoc", "svm:imbalance=easy-ensemble,members=2", "svm:imbalance=smote"],
)
def test_the_run_ends_on_the_model_itself(model):
    scene = change(example(), {"data": "several", "data.points": 30, "model": model})
    X, end = analysis.sample(scene).X, scene.with_view(step=10**6)
    assert len(player.run_of(scene)) > 10
    assert frame_of(end, box_of(end)).training == frame_of(scene, box_of(scene)).training
    assert np.array_equal(player.shown_model(end).scores(X), analysis.trained(scene).scores(X))
