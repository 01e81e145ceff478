import numpy as np
import pytest

from mlstudio.core import analysis
from mlstudio.core.canvas.snapping import moved, snapped
from mlstudio.core.changes import change, example, scene_of
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.history import History
from mlstudio.core.notes import StudioError


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"model.C": -1}, "C must be a number from 0.001"),
        ({"model.C": "nan"}, "C must be"),
        ({"model.degree": 2.5}, "whole number"),
        ({"model.k": 3}, "no setting “k”"),
        ({"model": "svn"}, "no model “svn”"),
        ({"model": "student"}, "only be loaded from the window"),
        ({"model": "svm:C"}, "name=value"),
        ({"models": []}, "from 1 to 4"),
        ({"data": "nothing"}, "no data set"),
        ({"data.features": ["x₁", "height"]}, "no column “height”"),
        ({"data.positive": "Z"}, "no class “Z”"),
        ({"colour.red": 1}, "no settings under “colour”"),
    ],
)
def test_a_bad_change_names_its_cause(changes, cause):
    with pytest.raises(StudioError, match=cause):
        change(example(), changes)


def test_sliders_stay_where_they_were_when_a_model_comes_back():
    scene = change(change(example(), {"model.C": 30}), {"model": "lda"})
    assert change(scene, {"model": "svm"}).spec.settings["C"] == 30


def test_a_model_and_its_data_always_suit_each_other():
    assert change(example(), {"model": "least-squares"}).data.task == "regression"
    assert change(example(), {"data": "sine"}).spec.id == "least-squares"
    assert change(example(), {"model": "kmeans"}).task == "clustering"
    comparing = change(example(), {"view.page": "compare", "data": "line"})
    assert [str(spec) for spec in comparing.models] == ["least-squares", "least-squares:degree=3"]


def test_the_attributes_follow_the_axes_until_the_model_uses_more():
    iris = change(example(), {"data": "iris"})
    names = [column.name for column in iris.data.columns[:4]]
    unused = next(name for name in names if name not in iris.data.features)
    assert change(iris, {"view.x": unused}).data.features == (unused, iris.data.features[1])
    wide = change(iris, {"data.features": names})
    assert change(wide, {"view.x": unused}).data.features == tuple(names)


def test_looking_around_never_refits():
    scene = example()
    looked = change(scene, {"view.box": [0, 1, 0, 1], "view.threshold": 2, "view.truth": True})
    assert analysis.trained(looked) is analysis.trained(scene)


def test_an_edit_restarts_a_watched_solver():
    scene = change(example(), {"view.step": 7})
    assert moved(scene, np.array([0]), np.zeros((1, 2))).view["step"] == 0
    assert moved(example(), np.array([0]), np.zeros((1, 2))).view["step"] == -1


def test_one_gesture_is_one_undo_step_and_looking_is_none():
    history, drag = History(start := example()), object()
    for C in (2, 3, 4):
        history.go(change(history.scene, {"model.C": C}), drag)
    history.go(change(history.scene, {"view.tab": "maths"}))
    history.undo()
    assert history.scene is start and not history.past
    history.redo()
    assert history.scene.spec.settings["C"] == 4


def test_a_point_snaps_onto_the_boundary_that_it_moves():
    scene = example()
    w, b = analysis.trained(scene).coefficients()
    near = np.array([-b / w[0] + 0.02, 0])
    groups = analysis.trained(snapped(scene, 0, near, 0.3)).fit.groups()
    assert [group.ring for group in groups if 0 in group.ids] == ["edge"]
    far = snapped(scene, 0, np.array([-3.0, 0]), 0.3)
    assert far.data.columns[0].values[0] == -3


def test_a_point_on_an_axis_with_no_words_has_no_value_there():
    data = Dataset.of(
        (Column("x", values=np.ones(1)), Column("y", (), values=np.full(1, np.nan))), "y", ("x",)
    )
    scene = moved(scene_of(data), np.array([0]), np.array([[2.0, -3.0]]))
    assert scene.data.column("x").values[0] == 2 and scene.data.classes()[0] == -1
