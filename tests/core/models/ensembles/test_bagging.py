"""Bagging round each kind of model, with scikit-learn as the judge."""

import pickle

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import BaggingClassifier, BaggingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeRegressor

from mlstudio.core.base.blocks import Control
from mlstudio.core.base.notes import Refusal, StudioError
from mlstudio.core.data.generators import generate, points_table
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.evaluation.new_rows import probabilities
from mlstudio.core.files.scenes import restored_scene, saved_scene
from mlstudio.core.learning.pipeline import train
from mlstudio.core.learning.wrappers.multiclass import Scheme
from mlstudio.core.models import all_models, model_named, spec_of
from mlstudio.core.models.bagging import algorithm
from mlstudio.core.scene import analysis
from mlstudio.core.scene.changes import change, scene_of
from mlstudio.core.views.panes import sidebar
from mlstudio.core.views.script import whole_script
from tests.course_tables import troubled

MOONS, THREE, SINE = generate("moons"), generate("several", {"overlap": 2}), generate("sine")
PLACES = np.random.default_rng(0).uniform(-3, 3, (200, 2))


def bagged(settings, data):
    return train(sample_of(data, data.task), spec_of(f"bagging:{settings}"))


def theirs(kind, member, trained):
    ensemble = kind(member, trained.fit.size, oob_score=True, random_state=3)
    return ensemble.fit(trained.sample.X, trained.sample.y)


@pytest.mark.parametrize(
    ("settings", "member", "data"),
    [
        ("base=knn,k=1", KNeighborsClassifier(1), THREE),
        ("base=logistic,l2=2", LogisticRegression(C=0.5, tol=1e-10), MOONS),
        ("base=lda", LinearDiscriminantAnalysis(solver="lsqr"), MOONS),
        ("base=svm,C=3", SVC(C=3, kernel="linear", tol=1e-8), MOONS),
    ],
)
def test_classes_and_the_out_of_bag_error_are_scikit_learn_s(settings, member, data):
    trained = bagged(f"{settings},learners=19,seed=3", data)
    peer = theirs(BaggingClassifier, member, trained)
    found = probabilities(trained, trained.scores(PLACES))
    assert found == pytest.approx(peer.predict_proba(PLACES), abs=2e-4)
    assert trained.fit.report()["oob_error"] == pytest.approx(1 - peer.oob_score_)


@pytest.mark.parametrize(
    ("settings", "member"),
    [
        ("base=least-squares", LinearRegression()),
        ("base=knn,k=3", KNeighborsRegressor(3)),
        ("depth=2", DecisionTreeRegressor(max_depth=2)),
    ],
)
def test_numbers_and_the_out_of_bag_error_are_scikit_learn_s(settings, member):
    trained = bagged(f"{settings},learners=19,seed=3", SINE)
    peer, xs = theirs(BaggingRegressor, member, trained), PLACES[:, :1]
    assert trained.predict(xs) == pytest.approx(peer.predict(xs))
    error = np.mean((peer.oob_prediction_ - trained.sample.y) ** 2)
    assert trained.fit.report()["oob_error"] == pytest.approx(error)


def test_bagged_lines_are_one_line_close_to_the_plain_one():
    data = generate("line", {"points": 60})
    trained = bagged("base=least-squares,learners=100", data)
    w, b = trained.coefficients()
    assert trained.predict(PLACES[:, :1]) == pytest.approx(PLACES[:, 0] * w + b)
    assert [*w, b] == pytest.approx(np.polyfit(trained.sample.X[:, 0], trained.sample.y, 1), 0.03)
    first = trained.fit.part(0, 1)
    assert first.linear[0] == trained.fit.members[0].fit.linear[0] != w


def test_every_other_supervised_model_is_a_base_with_its_own_settings():
    others = [model for model in all_models() if model.supervised and model.id != "bagging"]
    assert list(spec_of("bagging").parameters[0].options) == [model.id for model in others]
    for model in others:
        spec = spec_of(f"bagging:base={model.id}")
        assert {p.key for p in model.parameters if not (p.hidden or p.of_table)} < {*spec.settings}
        assert len({p.key for p in spec.parameters}) == len(spec.parameters)
        assert spec_of(str(spec)) == spec == pickle.loads(pickle.dumps(spec))


def test_a_base_s_settings_are_saved_and_leave_with_it():
    scene = scene_of(MOONS, spec_of("bagging:solver=smo,BASE=svm,learners=3"))
    assert restored_scene(saved_scene(scene)).spec == scene.spec
    changed = change(scene, {"model.base": "logistic", "model.l2": 2})
    assert str(changed.spec) == "bagging:base=logistic,learners=3,l2=2"
    with pytest.raises(StudioError, match="no setting “C”"):
        change(changed, {"model.C": 1})


@pytest.mark.parametrize("base", ["tree", "knn", "lda", "svm:kernel=rbf"])
def test_the_base_s_coding_scaling_and_isolation_hold(base):
    alone, around = spec_of(base), spec_of(f"bagging:learners=1,base={base.replace(':', ',')}")
    assert around.model.isolated(around.settings) == alone.model.isolated(alone.settings)
    for trouble in ("mixed units", "words", "gaps"):
        sample = sample_of(troubled(trouble, CLASSIFICATION, 60), CLASSIFICATION)
        inputs = [train(sample, spec).problem.X for spec in (alone, around)]
        assert np.array_equal(*inputs, equal_nan=True)


def test_each_member_splits_many_classes_in_the_base_s_way():
    member = bagged("base=svm,learners=1", THREE).fit.members[0].fit
    assert isinstance(member, Scheme) and member.kind == model_named("svm").scheme


def test_a_member_gives_nothing_to_a_class_that_its_sample_lacks():
    data = points_table([(0, 0), (1, 0), (5, 5)], [0, 1, 2], 3)
    fit = bagged("base=logistic,l2=1,learners=40", data).fit
    assert {len(member.classes) for member in fit.members} == {1, 2, 3}
    for member in fit.members:
        answers = member.answers(PLACES)
        assert answers.sum(axis=1) == pytest.approx(1)
        assert np.array_equal(answers.any(axis=0), ~member.out_of_bag)


def test_the_members_notes_are_counted_and_their_remedies_work():
    scene = scene_of(generate("separable"), spec_of("bagging:base=logistic,learners=3"))
    (note,) = analysis.trained(scene).notes
    assert note.text.startswith("In 3 of the 3 members: ")
    assert not analysis.trained(change(scene, note.remedies[0].changes)).notes


def test_refusals(monkeypatch):
    with pytest.raises(Refusal, match="predicts numbers, but the target holds classes"):
        bagged("base=least-squares", MOONS)
    monkeypatch.setattr(algorithm, "MAX_CELLS", 120 * 10 * 4)
    with pytest.raises(Refusal, match="room for 4") as refused:
        bagged("base=lda", MOONS)
    assert refused.value.note.remedies[0].changes == {"model.learners": 4}


@pytest.mark.parametrize(
    ("settings", "data"),
    [
        ("depth=2", MOONS),
        ("base=svm", THREE),
        ("base=knn,k=1,standardize=true", THREE),
        ("base=least-squares,degree=3", SINE),
    ],
)
def test_the_script_answers_as_the_studio_does(settings, data):
    scene = scene_of(data, spec_of(f"bagging:{settings},learners=5"))
    trained, names = analysis.trained(scene), {"print": lambda *said: None}
    exec(whole_script(scene), names)
    places = PLACES[:, : len(data.features)]
    assert np.isclose(names["model"].predict(places), trained.predict(places)).mean() > 0.97


def test_the_sidebar_lists_it_once_with_the_bases_that_suit_and_their_settings():
    blocks = sidebar.blocks(scene_of(SINE, spec_of("bagging:base=knn")))
    (picker,) = (block for block in blocks if isinstance(block, sidebar.ModelPicker))
    assert [option[0] for option in picker.options].count("bagging") == 1
    controls = {block.path: block for block in blocks if isinstance(block, Control)}
    assert {"model.learners", "model.k"} < controls.keys()
    offered = controls["model.base"].parameter.options
    assert "least-squares" in offered and "svm" not in offered
