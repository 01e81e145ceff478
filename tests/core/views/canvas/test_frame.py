import numpy as np
import pytest
from sklearn.svm import SVC

from mlstudio.core.base.marks import Field, Path
from mlstudio.core.scene import analysis
from mlstudio.core.scene.changes import change, example, scene_of
from mlstudio.core.scene.from_arrays import dataset_and_spec
from mlstudio.core.scene.layout import box_of, layout_of
from mlstudio.core.views.canvas import probe
from mlstudio.core.views.canvas.frame import frame_of, points_of


def scene_for(X, y, model, **settings):
    return scene_of(*dataset_and_spec(X, y, model, settings))


def drawn(marks, style):
    points = np.vstack([m.points for m in marks if isinstance(m, Path) and m.style == style])
    return points[~np.isnan(points).any(axis=1)]


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e9, 0), (1e-9, 0), (1, 1e9)])
def test_the_drawn_boundary_is_where_the_score_is_zero(scale, shift, standardize):
    sample = analysis.sample(example())
    scene = scene_for(sample.X * scale + shift, sample.y, "logistic", standardize=standardize)
    points = drawn(frame_of(scene, box_of(scene)).marks, "boundary")
    assert len(points) == 2
    assert analysis.trained(scene).scores(points) == pytest.approx(0, abs=1e-5)


def test_margins_and_the_ghost_agree_with_libsvm():
    scene, sample = example(), analysis.sample(example())
    oracle = SVC(kernel="linear", tol=1e-9).fit(sample.X, sample.y)
    margins = drawn(frame_of(scene, box_of(scene)).marks, "margin")
    assert sorted(oracle.decision_function(margins)) == pytest.approx([-1, -1, 1, 1], abs=1e-4)
    row = int(oracle.support_[0])
    *_first, reading = probe.read_row(scene, box_of(scene), row)
    oracle.fit(np.delete(sample.X, row, 0), np.delete(sample.y, row))
    assert oracle.decision_function(drawn(reading.marks, "ghost")) == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize("labels", [(99, 100), (-1, 1), ("否", "是"), tuple("ABCDEF")])
@pytest.mark.parametrize("model", ["logistic", "lda", "svm", "hard-svm"])
def test_a_region_has_the_colour_of_its_points(labels, model):
    angles = 2 * np.pi * np.arange(30) / len(labels)
    X = 5 * np.column_stack([np.cos(angles), np.sin(angles)])
    X += np.random.default_rng(0).normal(0, 0.2, X.shape)
    scene = scene_for(X, np.resize(labels, 30), model)
    left, right, bottom, top = box = box_of(scene)
    fields = (mark for mark in frame_of(scene, box).marks if isinstance(mark, Field))
    field = next(mark for mark in fields if mark.classes is not None)  # and not the votes' ties
    rows, columns = field.classes.shape
    i, j = np.round((X - (left, bottom)) / (right - left, top - bottom) * (columns - 1, rows - 1)).T
    assert np.array_equal(field.classes[j.astype(int), i.astype(int)], points_of(scene).classes)


@pytest.mark.parametrize("model", ["logistic", "lda", "svm", "hard-svm"])
def test_one_class_gets_a_sentence_and_no_boundary(model):
    scene = scene_for([[0, 0], [1, 1]], ["A", "A"], model)
    frame = frame_of(scene, box_of(scene))
    assert "second class" in frame.refusal.text and not frame.marks
    assert not list(probe.read_row(scene, box_of(scene), 0))


def test_a_constant_attribute_gets_an_axis_with_a_width():
    left, right, bottom, top = layout_of(scene_for([[1, 5], [2, 5]], [0, 1], "lda")).extent()
    assert left < 1 < 2 < right and bottom < 5 < top


def test_a_slice_says_so_and_marks_errors_by_the_real_prediction():
    iris = change(example(), {"data": "iris", "model": "lda"})
    scene = change(iris, {"data.features": [column.name for column in iris.data.columns[:4]]})
    frame = frame_of(scene, box_of(scene))
    assert any("slice" in caption for caption in frame.captions)
    assert [len(mark.points) for mark in frame.marks if mark.style == "wrong"] == [3]
