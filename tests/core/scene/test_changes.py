import numpy as np
import pytest

from mlstudio.core.base.notes import Refusal, StudioError
from mlstudio.core.data import edits
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.evaluation.estimates import true_loss
from mlstudio.core.files.tables import read_text
from mlstudio.core.scene import analysis
from mlstudio.core.scene.changes import change, example, scene_of, with_edit
from mlstudio.core.scene.history import History
from mlstudio.core.scene.snapping import moved, snapped
from tests.displays import display_of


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
    assert change(example(), {"model": "least-squares"}).data.task.predicts_numbers
    assert change(example(), {"data": "sine"}).spec.id == "least-squares"
    assert change(example(), {"model": "kmeans"}).task.finds_clusters
    comparing = change(example(), {"view.page": "compare", "data": "line"})
    assert [str(spec) for spec in comparing.models] == ["least-squares", "least-squares:degree=3"]


def drawn_on():
    return moved(example(), np.array([0]), np.zeros((1, 2)))


@pytest.mark.parametrize(
    ("start", "model"),
    [
        (lambda: change(example(), {"data": "diabetes"}), "svm"),
        (lambda: change(example(), {"data": "iris"}), "least-squares"),
        (lambda: scene_of(read_text("a,b\n1,0.5\n2,0.7\n3,1.9", "mine")), "svm"),
        (drawn_on, "least-squares"),
    ],
)
def test_a_model_never_takes_the_place_of_the_data(start, model):
    scene = start()
    with pytest.raises(Refusal, match=scene.data.target) as refused:
        change(scene, {"model": model})
    on_example = change(scene, refused.value.note.remedies[0].changes)
    assert on_example.spec.id == model and on_example.data.origin


def test_the_melons_leave_c_alone():
    melons = change(example(), {"data": "watermelon-3a"})
    assert melons.spec == change(melons, {"data": "moons"}).spec == example().spec


def test_a_target_of_zeros_and_ones_is_classes_until_it_is_an_attribute_again():
    rows = "".join(f"\n{k % 2},{k}.5,{k * 7 % 5}.5" for k in range(12))
    scene = change(scene_of(read_text("sick,a,b" + rows, "mine")), {"data.target": "sick"})
    assert (scene.data.labels, scene.spec.id) == (("0", "1"), "logistic")
    assert change(scene, {"data.target": "a"}).data.column("sick").kind == "numeric"


def test_a_rare_class_stays_positive_when_it_is_no_longer_rare():
    rows = "".join(f"\n{k}.5,{'fraud' if k < 3 else 'ok'}" for k in range(30))
    scene = scene_of(read_text("a,y" + rows, "mine"))
    scene = with_edit(scene, edits.erase_rows(scene.data, np.arange(4, 30)))
    sample = analysis.sample(change(scene, {"model": "lda"}))
    assert sample.labels[sample.classes()[-1]] == "fraud"


def test_generated_points_keep_their_positive_class_and_their_truth():
    usual = change(example(), {"model": "lda", "data.seed": 9})
    turned = change(change(usual, {"data.seed": 1, "data.positive": "A"}), {"data.seed": 9})
    assert turned.data.positive == "A"
    errors = [true_loss(s.data.origin, analysis.trained(s)) for s in (usual, turned)]
    assert errors[0] == pytest.approx(errors[1]) and errors[0] < 0.3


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
    groups = display_of(analysis.trained(snapped(scene, 0, near, 0.3))).groups()
    assert [group.ring for group in groups if 0 in group.ids] == ["edge"]
    far = snapped(scene, 0, np.array([-3.0, 0]), 0.3)
    assert far.data.columns[0].values[0] == -3


def test_a_point_on_an_axis_with_no_words_has_no_value_there():
    data = Dataset.of(
        (Column("x", values=np.ones(1)), Column("y", (), values=np.full(1, np.nan))), "y", ("x",)
    )
    scene = moved(scene_of(data), np.array([0]), np.array([[2.0, -3.0]]))
    assert scene.data.column("x").values[0] == 2 and scene.data.classes()[0] == -1
