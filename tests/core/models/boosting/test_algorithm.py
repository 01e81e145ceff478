import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.metrics import log_loss

from mlstudio.core.data.generators import generate
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLASSIFICATION, REGRESSION
from mlstudio.core.learning.pipeline import train
from mlstudio.core.models import spec_of
from mlstudio.core.models.boosting.algorithm import mean_loss, residuals
from tests.course_tables import table_of, troubled

TABLES = {
    "sine": lambda: generate("sine"),
    "moons": lambda: generate("moons"),
    "several": lambda: generate("several"),
    "words": lambda: troubled("words", REGRESSION, 80),
    "extreme units": lambda: table_of(1e-40 * np.sin(np.arange(30)), x=1e40 * np.arange(30.0)),
}


def trained(data, settings=""):
    return train(sample_of(data, data.task), spec_of(f"boosting:{settings}"))


def test_li_hangs_boosting_tree():
    """Example 8.2, whose hand calculation rounds to two decimals as it goes."""
    y = [5.56, 5.70, 5.91, 6.40, 6.80, 7.05, 8.90, 8.70, 9.00, 9.05]
    fit = trained(table_of(y, x=np.arange(1, 11)), "rounds=6,rate=1,depth=1,leaf=1").fit
    assert [fit.tree(t).threshold[0] for t in range(1, 7)] == [6.5, 3.5, 6.5, 4.5, 6.5, 2.5]
    printed = [5.63, 5.63, 5.82, 6.56, 6.83, 6.83, 8.95, 8.95, 8.95, 8.95]
    assert fit.scores(fit.problem.X) == pytest.approx(printed, abs=0.015)


def test_on_a_small_table_it_is_friedmans_algorithm_with_every_cut_tried():
    ours = trained(generate("sine", {"points": 60}), "rounds=15,depth=2,leaf=3")
    theirs = GradientBoostingRegressor(
        n_estimators=15, learning_rate=0.2, max_depth=2, min_samples_leaf=3
    ).fit(ours.sample.X, ours.sample.y)
    assert ours.predict(ours.sample.X) == pytest.approx(theirs.predict(ours.sample.X), abs=1e-5)


@pytest.mark.parametrize("name", TABLES)
def test_the_start_and_the_trees_on_show_add_up_to_each_stage(name):
    fit = trained(TABLES[name](), "rounds=5").fit
    X = fit.problem.X
    total = fit.scores_after(0, X).reshape(len(X), -1)
    for t in range(1, 6):
        total = total + 0.2 * np.hstack([fit.tree(t, k).answers(X) for k in range(total.shape[1])])
        stage = fit.scores_after(t, X).reshape(total.shape)
        assert np.abs(total - stage).max() < 1e-9 * np.abs(stage).max()
    assert np.array_equal(fit.scores_after(5, X), fit.scores(X))


@pytest.mark.parametrize("name", ["sine", "moons", "several"])
def test_a_leaf_answers_as_the_maths_tab_says(name):
    fit = trained(TABLES[name](), "rounds=3").fit
    problem, tree = fit.problem, fit.tree(3)
    left = residuals(problem, fit.scores_after(2, problem.X))[:, 0]
    rows, leaves, _shares = tree.ends(problem.X)
    for leaf in set(leaves.tolist()):
        r = left[rows[leaves == leaf]]
        below = len(r) if name == "sine" else np.abs(r) @ (1 - np.abs(r)) + 1
        assert tree.answer[leaf, 0] == pytest.approx(r.sum() / below, abs=1e-6)


@pytest.mark.parametrize("name", ["moons", "several"])
def test_the_loss_is_the_cross_entropy(name):
    fit = trained(TABLES[name](), "rounds=4").fit
    X, y = fit.problem.X, fit.problem.y
    expected = log_loss(y, fit.estimator.predict_proba(X))
    assert mean_loss(fit.problem, fit.scores(X)) == pytest.approx(expected)


def test_a_large_table_keeps_all_its_rows_and_rounds():
    fit = trained(generate("noise", {"points": 10_500}), "rounds=14,depth=1").fit
    assert fit.tree(14).points[0] == 10_500


def test_a_rare_class_makes_no_score_explode():
    fit = trained(troubled("a rare class", CLASSIFICATION, 300), "rounds=20,rate=1,leaf=1").fit
    assert np.abs(fit.scores(fit.problem.X)).max() < 15


def test_too_few_rows_to_split_are_explained():
    data = table_of([1, 1, 5, 5], x=[0, 1, 2, 3])
    (note,) = trained(data, "rounds=2").notes
    assert note.remedies[0].changes == {"model.leaf": 1}
    mended = trained(data, "rounds=1,rate=1,leaf=1")
    assert not mended.notes and mended.predict(mended.sample.X) == pytest.approx([1, 1, 5, 5])
