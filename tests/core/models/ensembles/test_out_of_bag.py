"""What bagging and the forest show, checked by plain loops over their members."""

from dataclasses import replace

import numpy as np
import pytest

from mlstudio.core.base.blocks import Chart, Grid, Tiles, flattened
from mlstudio.core.base.charts import cards_of
from mlstudio.core.base.marks import Handle, Weights
from mlstudio.core.data import edits
from mlstudio.core.data.generators import generate, points_table
from mlstudio.core.data.sample import sample_of
from mlstudio.core.learning.ensembles.diagnosis import diagnose, importances
from mlstudio.core.learning.pipeline import train
from mlstudio.core.models import spec_of
from mlstudio.core.scene import analysis, player
from mlstudio.core.scene.changes import change, scene_of
from mlstudio.core.scene.layout import box_of
from mlstudio.core.views.canvas import probe
from mlstudio.core.views.canvas.frame import frame_of
from mlstudio.core.views.panes import results
from tests.course_tables import table_of

MOONS, SINE = generate("moons", {"points": 40}), generate("sine")
BOTH = pytest.mark.parametrize("text", ["bagging:learners=5", "forest:trees=5"])


def opened(text, data=MOONS, **changes):
    return change(
        scene_of(data, spec_of(text)), {k.replace("_", "."): v for k, v in changes.items()}
    )


def framed(scene):
    return frame_of(scene, box_of(scene), (12, 12))


def details(scene):
    (found,) = results.details(scene)
    return found, {b.key: b for b in flattened(found.details) if isinstance(b, Chart | Grid)}


def answers_out_of_bag(fit):
    """For each row, what each member that missed it says."""
    said = [fit.decisions(answers) for answers in fit.answers(fit.problem.X)]
    rows = range(len(fit.problem.y))
    return [
        [s[i] for s, m in zip(said, fit.members, strict=True) if i not in m.drawn] for i in rows
    ]


@BOTH
def test_the_curves_pass_through_the_errors_of_smaller_ensembles(text):
    scene = opened(text, testing_method="holdout")
    curves = {mark.name: mark for mark in details(scene)[1]["stages"].marks}
    for size in (1, 3, 5):
        smaller = change(scene, {f"model.{scene.spec.model.members.key}": size})
        trained, test, frame = analysis.trained(smaller), analysis.test_rows(scene), framed(smaller)
        expected = {
            "training-error": frame.training.value,
            "oob-error": frame.result.oob_error,
            "test-error": np.mean(trained.predict(test.X) != test.y),
            "true-error": details(smaller)[0].true.value,
        }
        assert {key: curves[key].points[size - 1, 1] for key in expected} == pytest.approx(expected)


def test_the_disagreement_and_the_members_error():
    fit = analysis.trained(opened("forest:trees=9")).fit
    said, found = answers_out_of_bag(fit), diagnose(fit, 0.0)
    wrong = [np.mean(np.array(s) != y) for s, y in zip(said, fit.problem.y, strict=True) if s]
    pairs = [[a != b for i, a in enumerate(s) for b in s[:i]] for s in said if len(s) > 1]
    assert found.member_error == pytest.approx(np.mean(wrong))
    assert found.diversity == pytest.approx(np.mean([np.mean(row) for row in pairs]))


def test_the_ambiguity_is_the_members_variance():
    fit = analysis.trained(opened("bagging:learners=9", SINE)).fit
    variances = [np.var(said) for said in answers_out_of_bag(fit) if said]
    assert diagnose(fit, 0.0).diversity == pytest.approx(np.mean(variances))


def test_importance_is_by_whole_attribute_and_has_the_size_that_theory_gives():
    """Shuffling a term of variance v adds 2v to the squared error."""
    random = np.random.default_rng(0)
    (a, idle), word = random.normal(size=(2, 600)), random.integers(3, size=600)
    y = 2 * a + np.array([0, 3, 1])[word]
    data = table_of(y, a=a, word=(("p", "q", "r"), word), idle=idle)
    trained = train(sample_of(data, data.task), spec_of("bagging:base=least-squares,learners=12"))
    rises = importances(trained.fit, trained.sample, trained.features, 0.0)
    assert rises == pytest.approx([8 * a.var(), 2 * (y - 2 * a).var(), 0], rel=0.1, abs=1e-9)


@BOTH
def test_test_rows_have_no_say_in_the_importance(text):
    scene = opened(text, testing_method="holdout")
    test = analysis.test_rows(scene)
    spoiled = edits.set_cells(scene.data, test.ids, {"x₁": -test.X[:, 0]})
    tables = [details(each)[1]["importance"] for each in (scene, replace(scene, data=spoiled))]
    before, after = ([row[1].value for row in table.rows[1:]] for table in tables)
    assert before == after and max(before) > 0


def test_a_copy_of_a_row_is_never_out_of_bag_while_another_is_in():
    fit = analysis.trained(opened("bagging:learners=4", testing_method="bootstrap")).fit
    ids = fit.problem.ids
    assert len(set(ids)) < len(ids)
    assert not any(set(ids[m.drawn]) & set(ids[m.out_of_bag]) for m in fit.members)


def test_no_estimate_without_a_row_that_was_truly_missed():
    made_up = opened("bagging:learners=3,imbalance=smote", generate("imbalanced", {"points": 60}))
    alone = opened("forest:trees=2", points_table([(0, 1)], None))
    assert framed(made_up).result.oob_error is None is framed(alone).result.oob_error


@BOTH
def test_a_clicked_member_shows_its_sample(text):
    scene = opened(text)
    pick = details(scene)[1]["members"].marks[0].picks[2]
    frame, drawn = framed(change(scene, pick.changes)), analysis.trained(scene).fit.members[2].drawn
    (sizes,) = (mark for mark in frame.marks if isinstance(mark, Weights))
    assert np.array_equal(np.repeat(sizes.ids, sizes.weights.astype(int)), np.sort(drawn))
    assert set(frame.held_out) == set(range(40)) - set(drawn)
    names = [mark.name for mark in (*frame.marks, *framed(scene).marks)]
    assert (names.count("member"), names.count("members")) == (1, 5)


@BOTH
def test_the_player_adds_one_member_a_step_and_follows_the_chart_s_line(text):
    scene = opened(text)
    (line,) = (mark for mark in details(scene)[1]["stages"].marks if isinstance(mark, Handle))
    assert [step.fit.size for step in player.run_of(scene)] == [0, 1, 2, 3, 4, 5]
    at_two = change(scene, line.moved(2.2, 0))
    two = analysis.trained(change(scene, {f"model.{scene.spec.model.members.key}": 2}))
    assert np.array_equal(player.shown_model(at_two).scores(two.sample.X), two.scores(two.sample.X))
    assert change(at_two, line.moved(9, 0)).view["step"] == -1


def test_the_probe_counts_the_votes():
    scene, place = opened("forest:trees=9"), np.array([0.3, 0.1])
    trees = analysis.trained(scene).fit.grower.estimator.estimators_
    votes = np.bincount([int(tree.predict(place[None])[0]) for tree in trees])
    (reading,) = probe.read_place(scene, box_of(scene), place)
    assert f"Members for class {'AB'[votes.argmax()]}: {votes.max()}" in reading.facts


@pytest.mark.parametrize("data", [MOONS, SINE])
def test_the_student_s_line_is_tested_out_of_the_bag(data):
    scene = opened("bagging:learners=3", data, view_member=2, view_own=(-1, 0, 1, 0))
    trained, blocks = analysis.trained(scene), framed(scene).blocks
    missed = trained.sample.take(trained.fit.members[1].out_of_bag)
    (table,) = (block for block in blocks if isinstance(block, Grid) and block.key == "own")
    if data is SINE:
        expected = np.mean(missed.y**2)
    else:
        wrong = np.mean((missed.X[:, 1] > 0) != missed.y)
        expected = min(wrong, 1 - wrong)
    assert table.rows[1][2].value == pytest.approx(expected)
    assert table.rows[2][2].value == pytest.approx(diagnose(trained.fit, 0.0).alone[1])
    assert table.rows[2][1].value == pytest.approx(0)


def test_the_out_of_bag_error_stands_beside_the_true_one():
    scene = opened("forest:trees=5")
    frame, (known, _charts) = framed(scene), details(scene)
    head = results.results_blocks(scene, frame, known, results.SlowResults())[0]
    assert isinstance(head, Tiles)
    assert [tile.key for tile in head.tiles[-2:]] == ["true_error", "oob_error"]
    assert head.tiles[-1].value == frame.result.oob_error


def test_a_lesson_that_shows_no_estimate_is_spared_ten_more_ensembles():
    scene = opened("forest")
    assert not results.shows_estimates(scene, ["tile.oob_error", "chart.stages"])
    assert results.shows_estimates(scene, ["tile.test_error"])
    assert results.shows_estimates(opened("forest", testing_method="cv"), ["chart.splits"])


@BOTH
def test_a_chosen_tree_is_drawn_with_its_whole_sample(text):
    cards = cards_of(details(opened(text, view_member=2))[1]["member"])
    fit = analysis.trained(opened(text)).fit
    assert list(cards[0].mix) == np.bincount(fit.problem.row_colors[fit.members[1].drawn]).tolist()
