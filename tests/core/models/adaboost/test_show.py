import numpy as np
import pytest

from mlstudio.core.base.blocks import Button, Control, flattened
from mlstudio.core.base.marks import Handle, Rings, Weights
from mlstudio.core.data import bundled
from mlstudio.core.data.generators import generate
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.lessons.facts import Facts
from mlstudio.core.models import spec_of
from mlstudio.core.scene import analysis, changes
from mlstudio.core.scene.layout import box_of
from mlstudio.core.views.canvas.frame import frame_of
from mlstudio.core.views.panes import results
from mlstudio.core.views.script import method_of
from tests.core.views.test_script import check, run, table
from tests.course_tables import table_of, troubled

LI_HANG = table_of((("no", "yes"), [1, 1, 1, 0, 0, 0, 1, 1, 1, 0]), x=np.arange(10))


def scene_of(data, settings="rounds=3", **view):
    return changes.scene_of(data, spec_of(f"adaboost:{settings}")).with_view(**view)


def marks(scene, kind):
    return [mark for mark in frame_of(scene, box_of(scene)).marks if isinstance(mark, kind)]


def details(scene, kind):
    blocks = flattened(next(results.details(scene)).details)
    return [block for block in blocks if isinstance(block, kind)]


def tile(scene, key):
    return Facts(scene).get(f"tile.{key}").value


def test_a_step_shows_the_weights_that_its_stump_grew_on_and_rings_its_mistakes():
    scene = scene_of(LI_HANG, step=2)
    ((weights,), (rings,)) = marks(scene, Weights), marks(scene, Rings)
    assert weights.weights / 10 == pytest.approx([1 / 14] * 6 + [1 / 6] * 3 + [1 / 14])
    assert rings.points[:, 0].tolist() == [3, 4, 5]
    assert "2.33" in frame_of(scene, box_of(scene)).playback.sentence  # from 1/14 to 1/6


@pytest.mark.parametrize("settings", ["rounds=3", "rounds=3,standardize=true"])
def test_the_students_stump_is_judged_on_the_next_rounds_weights(settings):
    scene = scene_of(LI_HANG, settings, step=1)
    scene = changes.change(scene, details(scene, Button)[0].changes)
    (handle,) = marks(scene, Handle)
    scene = changes.change(scene, handle.moved(5.5, 0.5))
    assert tile(scene, "own_error") == pytest.approx(4 / 14)
    assert tile(scene, "own_alpha") == pytest.approx(np.log(10 / 4) / 2)
    assert tile(scene, "best_error") == pytest.approx(3 / 14)
    assert marks(scene, Rings)[0].points[:, 0].tolist() == [0, 1, 2, 9]
    assert not details(scene, Control)  # the other axis is the target, which it may not ask about


def test_the_students_stump_may_ask_about_a_word():
    scene = scene_of(bundled.load("watermelon-2"), step=0, own_stump=(0.0,))
    (menu,) = details(scene, Control)
    texture = {name: key for key, name in menu.parameter.options.items()}["纹理"]
    assert tile(changes.change(scene, {menu.path: texture}), "own_error") == pytest.approx(3 / 17)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_script_gives_the_same_answers(classes):
    check(scene_of(table(classes), "rounds=6"))


def test_the_script_gives_the_same_answers_far_from_zero():
    x = np.random.default_rng(0).normal(size=40)
    check(scene_of(table_of((("a", "b"), np.abs(x) < 0.7), time=1.7e9 + 10 * x)))


@pytest.mark.parametrize(
    ("trouble", "settings", "threshold"),
    [("gaps", "", 0), ("a rare class", ",imbalance=threshold", 0), ("mixed units", "", 0.8)],
)
def test_the_script_has_the_same_error_with_gaps_or_a_moved_threshold(trouble, settings, threshold):
    data = troubled(trouble, CLASSIFICATION, 400)
    scene = scene_of(data, f"rounds=6{settings}", threshold=threshold)
    trained = analysis.trained(scene)
    ours = np.mean((trained.fit.scores(trained.problem.X) > threshold) != trained.problem.y)
    assert run(scene)[0]["training error"] == pytest.approx(ours)


def test_the_script_runs_on_words_and_says_that_it_differs():
    scene = scene_of(troubled("words", CLASSIFICATION, 80), "rounds=6")
    trained = analysis.trained(scene)
    ours = np.mean(trained.predict(trained.sample.X) != trained.sample.y)
    assert method_of(scene).caveats
    assert run(scene)[0]["training error"] == pytest.approx(ours, abs=0.1)


def test_the_bound_is_charted_above_the_training_error():
    scene = scene_of(generate("moons"), "rounds=8")
    chart = next(b for b in next(results.details(scene)).details if getattr(b, "main", False))
    curves = {mark.name: getattr(mark, "points", None) for mark in chart.marks}
    assert (curves["bound"][:, 1] > curves["training-error"][:, 1]).all()
