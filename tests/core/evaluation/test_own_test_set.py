"""A test set of one's own and new rows: scikit-learn's answers, and nothing learned from them."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from mlstudio.core.base.blocks import Chart, flattened
from mlstudio.core.base.notes import Refusal, StudioError
from mlstudio.core.data import test_sets
from mlstudio.core.evaluation.estimates import estimate
from mlstudio.core.files import scenes
from mlstudio.core.files.predictions import new_predictions, new_predictions_csv
from mlstudio.core.files.second_table import read_like
from mlstudio.core.files.tables import read_text
from mlstudio.core.lessons.facts import block_facts
from mlstudio.core.models import all_models, spec_of
from mlstudio.core.scene import analysis, changes
from mlstudio.core.scene.layout import box_of
from mlstudio.core.views import registry, table_edits
from mlstudio.core.views.canvas import test_points
from mlstudio.core.views.canvas.frame import frame_of, points_of
from mlstudio.core.views.panes.positive import swap_button
from mlstudio.core.views.script import whole_script
from tests.course_tables import passengers

CLASSIFIERS = [m.id for m in all_models() if any(task.predicts_classes for task in m.tasks)]


def scene_of(frame, model="logistic"):
    return changes.scene_of(read_text(frame.to_csv(index=False), "train.csv"), spec_of(model))


def other(frame, scene):
    return read_like(frame.to_csv(index=False), scene.data)


def with_test(scene, frame, method="own"):
    data = test_sets.with_test_set(scene.data, other(frame, scene))
    return changes.change(changes.with_test_choice(scene, data), {"testing.method": method})


def scores(scene):
    return estimate(scene.data, scene.spec, scene.testing).parts[0].scores


def spoiled(frame):
    """All but the first ten rows get wild numbers, new words, gaps and other labels."""
    frame, rest = frame.copy(), frame.index[10:]
    frame.loc[rest, ["age", "fare"]] = [1e4, np.nan]
    frame.loc[rest, ["sex", "port", "survived"]] = ["unknown", "Z", "no"]
    return frame


TRAIN, TEST = passengers(120, 1), passengers(50, 2)
WORDS_ONLY = {"data.features": ["sex", "port"], "view.x": "sex", "view.y": "port"}


def test_predictions_and_the_test_error_are_scikit_learns():
    words = make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder(drop="first"))
    numbers = ["year", "age", "fare"]
    coded = make_column_transformer((SimpleImputer(), numbers), (words, ["sex", "port"]))
    peer = make_pipeline(coded, LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12))
    peer.fit(TRAIN, TRAIN.survived)
    scene = scene_of(TRAIN)
    shuffled = TEST.drop(columns="survived").iloc[:, ::-1].rename(columns=str.upper)
    found = new_predictions(scene, other(shuffled, scene))
    assert found.classes == ["no", "yes"]
    assert found.predictions == peer.predict(TEST).tolist()
    np.testing.assert_allclose(found.probabilities, peer.predict_proba(TEST), atol=1e-6)
    assert found.rows.missing == TEST.isna().sum().sum()
    scene = with_test(scene, TEST)
    loss = estimate(scene.data, scene.spec, scene.testing).loss
    assert loss == pytest.approx(1 - peer.score(TEST, TEST.survived))


@pytest.mark.parametrize("model", [*sorted(set(CLASSIFIERS) - {"hard-svm"}), "svm:imbalance=smote"])
def test_nothing_is_learned_from_test_rows_or_new_rows(model):
    scene = changes.change(scene_of(TRAIN, model), {"data.derive": "cheap=ln(fare)*age"})
    alone = new_predictions(scene, other(TEST[:10], scene)).scores
    same = {"rtol": 1e-7, "atol": 1e-9}
    for rows in (TEST, spoiled(TEST)):
        among = new_predictions(scene, other(rows, scene)).scores
        np.testing.assert_allclose(among[:10], alone, **same)
        np.testing.assert_allclose(scores(with_test(scene, rows))[:10], alone, **same)
    # The same rows in one file, and locked away by a column, leave no trace either.
    both = pd.concat([TRAIN.assign(split="train"), spoiled(TEST).assign(split="test")])
    joint = changes.change(scene_of(both, model), {"data.derive": "cheap=ln(fare)*age"})
    joint = changes.change(joint, {"data.test": 'split == "test"', "testing.method": "own"})
    np.testing.assert_allclose(scores(joint)[:10], alone, **same)


def shown(scene, pane):
    blocks = registry.finished(pane, scene)
    marks = [mark for b in flattened(blocks) if isinstance(b, Chart) for mark in b.marks]
    drawn = [np.nan_to_num(mark.points).tolist() for mark in marks if hasattr(mark, "points")]
    return block_facts(blocks), drawn


@pytest.mark.parametrize(
    ("pane", "settings"),
    [
        ("results", {}),
        ("results", {"testing.method": "holdout"}),
        ("columns", {}),
        ("pairs", {}),
        ("weights", {"testing.method": "own"}),
        ("curves", {"curves.kind": "parameter", "testing.method": "own"}),
        ("curves", {"curves.kind": "learning", "testing.method": "own"}),
        ("curves", {"curves.kind": "tuning"}),
    ],
)
def test_no_pane_that_guides_a_choice_sees_the_test_set(pane, settings):
    scene = scene_of(TRAIN)
    first, second = (
        shown(changes.change(with_test(scene, rows, "none"), settings), pane)
        for rows in (TEST, spoiled(TEST))
    )
    assert any(first)
    assert first == second


def test_tuning_chooses_without_the_test_set_and_then_tests_on_it():
    scene = changes.change(scene_of(TRAIN), {"curves.kind": "tuning"})
    first, second = (shown(with_test(scene, rows), "curves")[0] for rows in (TEST, spoiled(TEST)))
    assert first["tile.tuned_value"] == second["tile.tuned_value"]
    assert first["tile.tuned_test"] != second["tile.tuned_test"]


def test_the_opening_features_are_chosen_again_without_the_test_rows():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(400, 4)), columns=list("abcd"))
    frame["late"] = np.arange(400) >= 100
    frame["y"] = np.where(frame.late, 9 * frame.d, 3 * frame.b) + rng.normal(size=400)
    scene = changes.first_picture(scene_of(frame, "least-squares"))
    assert scene.data.features == ("d",)
    assert changes.change(scene, {"data.test": 'late == "True"'}).data.features == ("b",)


@pytest.mark.parametrize("choice", [0.25, "year >= 2005", 'port == "Q"', "year in (2001, 2004)"])
def test_rows_that_are_put_back_give_the_table_as_it_was(choice):
    before = scene_of(TRAIN)
    locked = changes.change(before, {"data.test": choice})
    locked = scenes.decode(scenes.encode(locked), "saved")
    expected = 30 if choice == 0.25 else len(TRAIN.query(choice))
    assert (len(locked.data.test_set), len(locked.data)) == (expected, 120 - expected)
    after = changes.change(locked, {"data.test": ""}).data
    assert after.test_set is None
    assert after.ids.tolist() == before.data.ids.tolist()
    for old, new in zip(before.data.columns, after.columns, strict=True):
        assert list(map(new.text, new.values)) == list(map(old.text, old.values))


def test_a_test_file_can_join_the_table():
    merged = changes.change(with_test(scene_of(TRAIN), TEST), {"data.test": "merge"})
    whole = scene_of(pd.concat([TRAIN, TEST]))
    assert merged.testing["method"] == "none"
    np.testing.assert_allclose(*(analysis.trained(s).coefficients()[0] for s in (merged, whole)))


def test_an_unseen_word_is_a_gap_and_is_counted():
    scene = changes.change(scene_of(TRAIN), {"data.derive": "no port=missing(port)"})
    rows = TEST[:3].assign(age=30, sex=["MALE", " male", "male"])
    unseen = new_predictions(scene, other(rows.assign(port=["Z", "Y", "c"]), scene))
    gaps = new_predictions(scene, other(rows.assign(port=[None, None, "C"]), scene))
    assert (unseen.rows.unseen, unseen.rows.missing, gaps.rows.missing) == (2, 0, 2)
    assert "2 rows" in unseen.notes[0].text
    np.testing.assert_array_equal(unseen.rows.X[:, :-1], gaps.rows.X[:, :-1])
    assert unseen.rows.X[:, -1].tolist() == [0, 0, 0]  # a port was given, if an unknown one


def test_what_a_second_file_lacks_is_named():
    scene = scene_of(TRAIN)
    with pytest.raises(Refusal, match="lacks 2 columns: “age”, “port”"):
        new_predictions(scene, other(TEST.drop(columns=["port", "age"]), scene))
    for unlabelled in (TEST.drop(columns="survived"), TEST.assign(survived="?")):
        with pytest.raises(Refusal, match="no values of “survived”"):
            with_test(scene, unlabelled)
    with pytest.raises(Refusal, match="not those of training"):
        with_test(scene, TEST.assign(survived=TEST.survived + "!"))
    for choice, cause in (("year > 3000", "No row"), ("year > 0", "Every row"), ("age", "not a c")):
        with pytest.raises(StudioError, match=cause):
            changes.change(scene, {"data.test": choice})


def test_a_class_that_training_lacks_counts_as_an_error():
    plain, rows = with_test(scene_of(TRAIN), TEST[5:]), TEST.copy()
    rows.loc[:2, "survived"], rows.loc[3:4, "survived"] = "maybe", None
    odd = with_test(scene_of(TRAIN), rows)
    before, after = (estimate(s.data, s.spec, s.testing) for s in (plain, odd))
    assert after.loss * 48 == pytest.approx(before.loss * 45 + 3)
    assert {"unseen-class", "no-test-label"} <= {note.code for note in after.notes}
    assert swap_button(after.sample).changes == {"data.positive": "no"}


@pytest.mark.parametrize(
    ("train", "new", "X"),
    [
        ("a,b,y\nu,p,1\nv,q,0\nu,q,1\nv,p,0", "b,a\nq,u", [[0, 1]]),
        ("a,y\nu,1\nv,0\nu,1\nv,0", "a\nv\nu", [[1], [0]]),
        ("1.5,2,no\n2.5,3,yes\n3.5,1,no", "7.5,8\n9.5,1", [[7.5, 8], [9.5, 1]]),
        ("+1 1:0.5 3:2\n-1 2:1 3:1\n", "0 1:4\n0 2:5\n", [[4, 0, 0], [0, 5, 0]]),
        ("r,y\nEU,1\nNA,0\nAPAC,1\nNA,0", "r,z\nNA,1", [[2]]),
        ("h,y\n170cm,1\n182cm,0\n165cm,1", "h,z\n175cm,1", [[175]]),
        ("g,y\n1,1\n2,0\nmore,1\nmore,0\nfew,1", "g,z\n2,1", [[1]]),
        ("day,y\n2020-01-05,1.5\n2020-01-09,2.5", "day,z\n2020/1/6,1", [[18267]]),
    ],
)
def test_a_few_rows_are_read_as_the_training_table_was(train, new, X):
    scene = changes.scene_of(read_text(train, "train"))
    assert new_predictions(scene, read_like(new, scene.data)).rows.X.tolist() == X


def test_the_other_tables_follow_renaming_and_are_saved():
    scene = with_test(scene_of(TRAIN), TEST)
    scene = replace(scene, new=other(TEST.assign(sex=TEST.sex.str.upper()), scene))
    before = scores(scene)
    scene = table_edits.renamed(scene, "age", "年龄")
    scene = table_edits.with_levels(scene, "sex", [("female", "女"), ("male", "男")])
    scene = table_edits.with_levels(scene, "survived", [("no", "否"), ("yes", "是")])
    scene = scenes.decode(scenes.encode(scene), "saved")
    np.testing.assert_allclose(scores(scene), before)
    np.testing.assert_allclose(new_predictions(scene, scene.new).scores, before)


def test_the_export_keeps_each_id_as_it_was_written():
    scene = scene_of(TRAIN)
    new = other(TEST.assign(port="=1+1").drop(columns="survived"), scene)
    found = new_predictions(scene, new)
    short, whole = (
        pd.read_csv(io.BytesIO(new_predictions_csv(scene.data, new, found, only)), dtype=str)
        for only in ("ids", "rows")
    )
    assert short.id.tolist() == whole.id.tolist() == TEST.id.tolist()
    assert short["survived → predicted"].tolist() == found.predictions
    assert (short.shape[1], whole.shape[1], whole.port[0]) == (4, 9, "'=1+1")


def test_the_script_tests_on_the_test_set(capsys):
    scene = with_test(scene_of(TRAIN, "lda"), TEST.assign(fare=[np.nan, *TEST.fare[1:]]))
    exec(whole_script(scene), {})
    printed = float(capsys.readouterr().out.split("test error")[1])
    assert printed == pytest.approx(estimate(scene.data, scene.spec, scene.testing).loss)


def test_a_file_that_is_opened_after_renaming_still_matches():
    scene = scene_of(TRAIN)
    before = new_predictions(scene, other(TEST, scene)).scores
    scene = table_edits.renamed(table_edits.renamed(scene, "age", "years"), "years", "年龄")
    scene = table_edits.with_levels(scene, "sex", [("female", "male"), ("male", "female")])
    scene = table_edits.with_levels(scene, "port", [("C", "甲"), ("Q", "Q"), ("S", "丙")])
    scene = scenes.decode(scenes.encode(scene), "saved")
    for rows in (TEST, TEST.rename(columns={"age": "年龄"}).replace({"C": "甲"})):
        found = new_predictions(scene, other(rows, scene))
        assert found.rows.unseen == 0
        np.testing.assert_allclose(found.scores, before)


@pytest.mark.parametrize(("rows", "seen"), [(TRAIN[:60], True), (TEST, False)])
def test_testing_on_the_training_file_is_noticed(rows, seen):
    scene = with_test(scene_of(TRAIN), rows)
    notes = estimate(scene.data, scene.spec, scene.testing).notes
    assert any(note.code == "seen-before" for note in notes) == seen


def test_an_empty_cell_is_counted_once_however_many_formulas_read_it():
    scene = changes.change(scene_of(TRAIN), {"data.derive": "both=age*ln(fare)"})
    rows = TEST[:3].assign(age=[None, 30, 30], fare=[5, 0, 5], port="C")
    assert new_predictions(scene, other(rows, scene)).rows.missing == 2  # an age, and ln(0)


def test_the_answers_alone_are_in_a_competitions_form():
    scene = scene_of(TRAIN)
    new = other(TEST.drop(columns="survived"), scene)
    found = new_predictions(scene, new)
    lines = new_predictions_csv(scene.data, new, found, "answers").decode("ascii").splitlines()
    assert lines == ["id,survived", *map(",".join, zip(TEST.id, found.predictions, strict=True))]


def test_a_new_target_keeps_the_features_that_were_chosen():
    scene = changes.change(scene_of(TRAIN), {"data.features": ["year", "age", "sex", "port"]})
    assert changes.change(scene, {"data.target": "sex"}).data.features == ("year", "age", "port")


def test_test_rows_are_counted_in_the_stacks_of_a_crowded_canvas():
    scene = with_test(changes.change(scene_of(TRAIN.dropna()), WORDS_ONLY), TEST.dropna())
    frame = frame_of(scene, box_of(scene), (32, 32))
    drawn = test_points.stacked_together(points_of(scene, frame), frame.to_stack)
    everyone = pd.concat([TRAIN, TEST]).dropna()
    assert sorted(drawn.tally.sum(axis=1)) == sorted(everyone.groupby(["sex", "port"]).size())
