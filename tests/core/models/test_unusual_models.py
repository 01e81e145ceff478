"""Models that are no classifiers at all fit the contract too: one with noise, and a projection."""

import numpy as np
import pytest
from sklearn.cluster import DBSCAN
from sklearn.decomposition import PCA

import mlstudio
from mlstudio.core.base.marks import Field
from mlstudio.core.base.marks import Path as Curve
from mlstudio.core.scene import analysis
from mlstudio.core.scene.changes import change, example
from mlstudio.core.scene.layout import box_of
from mlstudio.core.views.canvas.frame import frame_of, points_of
from mlstudio.core.views.canvas.probe import read_place, read_row

pytestmark = pytest.mark.usefixtures("trial_models")


def test_noise_is_drawn_grey_and_no_region_is_invented():
    scene = change(example(), {"data": "moons", "model": "dbscan:eps=0.4"})
    expected = DBSCAN(0.4).fit_predict(analysis.sample(scene).X)
    assert expected.min() == -1 and expected.max() > 0
    box = box_of(scene)
    frame = frame_of(scene, box)
    assert np.array_equal(points_of(scene, frame).classes, expected)
    assert not any(isinstance(mark, Field | Curve) for mark in frame.marks)
    answers = analysis.trained(scene).predict_rows(analysis.sample(scene))
    assert np.array_equal(np.nan_to_num(answers, nan=-1), expected)
    noise, member = scene.data.ids[[expected.argmin(), expected.argmax()]].tolist()
    assert [r.title for r in read_row(scene, box, noise)] == ["Noise"]
    assert [r.title for r in read_row(scene, box, member)] == [f"Cluster {expected.max() + 1}"]
    assert next(read_place(scene, box, np.array([99.0, 99.0]))).title == "0 within reach"


def test_a_projection_gets_no_boundary_and_keeps_the_classes_colours():
    scene = change(example(), {"data": "iris", "model": "pca"})
    X, frame = analysis.sample(scene).X, frame_of(scene, box_of(scene))
    assert frame.marks == [] and frame.training is None and not frame.refusal
    assert np.array_equal(points_of(scene, frame).classes, scene.data.classes())
    expected = np.abs(PCA(2).fit_transform(X))
    assert np.abs(analysis.trained(scene).transform(X)) == pytest.approx(expected)
    assert mlstudio.fit(X, model="pca").rows == 150
