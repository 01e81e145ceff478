from dataclasses import replace

import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

from mlstudio.core.base.blocks import Chart, flattened
from mlstudio.core.base.marks import Cards
from mlstudio.core.data.generators import generate
from mlstudio.core.data.tasks import CLASSIFICATION, REGRESSION
from mlstudio.core.lessons.facts import Facts
from mlstudio.core.models import spec_of
from mlstudio.core.scene import analysis, changes
from mlstudio.core.views.panes import results
from tests.core.views.test_script import check, table
from tests.course_tables import table_of, troubled

FOUR = table_of([1, 3, 7, 9], x=[1, 2, 3, 4])


def scene_of(data, settings, **view):
    return changes.scene_of(data, spec_of(f"boosting:{settings}")).with_view(**view)


def charts(scene):
    blocks = flattened(next(results.details(scene)).details)
    return {block.key: block for block in blocks if isinstance(block, Chart)}


def test_a_step_shows_its_tree_on_the_residuals_of_the_round_before():
    shown = charts(scene_of(FOUR, "rounds=3,rate=0.5,depth=1,leaf=1", step=2))
    marks = {mark.name: mark for mark in shown["residuals"].marks}
    assert marks["residual"].points[:, 1] == pytest.approx([-2.5, -0.5, 0.5, 2.5])
    assert marks["member"].points[[0, -1], 1] == pytest.approx([-1.5, 1.5])
    cards = next(mark for mark in shown["member"].marks if isinstance(mark, Cards)).cards
    assert [card.title for card in cards] == ["x?", "−1.50", "1.50"]


@pytest.mark.parametrize("task", [REGRESSION, CLASSIFICATION])
def test_the_players_charts_take_words(task):
    shown = charts(scene_of(troubled("words", task, 60), "rounds=2", step=2))
    assert list(shown) == ["residuals", "member", "stages"]


def test_each_of_several_classes_has_its_own_tree():
    scenes = [scene_of(generate("several"), "rounds=1", step=1, boosted_class=k) for k in (0, 2)]
    first, last = (charts(scene)["residuals"].marks[0].classes for scene in scenes)
    assert set(first.ravel()) == {-1, 0} and set(last.ravel()) == {-1, 2}


def test_the_students_stump_is_judged_on_what_is_left():
    scene = scene_of(generate("sine"), "rounds=2", own_stump=(0.0, 1.0, 0.0))
    trained = analysis.trained(scene)
    X, left = trained.sample.X, trained.sample.y - trained.predict(trained.sample.X)
    own = sum(side.var() * len(side) for side in (left[X[:, 0] <= 1], left[X[:, 0] > 1])) / len(X)
    best = np.mean((left - DecisionTreeRegressor(max_depth=1).fit(X, left).predict(X)) ** 2)
    found = [Facts(scene).get(f"tile.left_{key}").value for key in ("now", "own", "best")]
    assert found == pytest.approx([np.mean(left**2), own, best])


def test_rates_are_compared_without_the_test_rows():
    data = troubled("mixed units", REGRESSION, 80)
    scene = changes.change(
        scene_of(data, "rounds=4", compare_rates=True), {"testing.method": "holdout"}
    )
    y = scene.data.column("y")
    spoilt = y.values.copy()
    spoilt[analysis.shown_split(scene).test] *= 3
    columns = (*scene.data.columns[:-1], replace(y, values=spoilt))
    other = replace(scene, data=replace(scene.data, columns=columns))
    assert np.array_equal(analysis.shown_split(other).test, analysis.shown_split(scene).test)
    ours, theirs = ([mark.points for mark in charts(s)["rates"].marks] for s in (scene, other))
    assert np.array_equal(np.vstack(ours), np.vstack(theirs))
    assert ours[0][0, 1] < ours[-2][0, 1]  # after one round, the largest rate is ahead


@pytest.mark.parametrize(
    ("classes", "settings"), [(0, ""), (2, ""), (3, ""), (2, "imbalance=weights")]
)
def test_the_script_gives_the_same_answers(classes, settings):
    check(scene_of(table(classes, mixed=True), f"rounds=4,{settings}"))
