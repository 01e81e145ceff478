"""The forest is scikit-learn's, replayed."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from mlstudio.core.data import bundled
from mlstudio.core.data.sample import sample_of
from mlstudio.core.learning.pipeline import train
from mlstudio.core.models import spec_of
from mlstudio.core.models.forest import algorithm
from mlstudio.core.models.forest.nodes import as_tree
from mlstudio.core.numerics.lattice import Lattice
from tests.course_tables import table_of


def sample_named(name):
    data = bundled.load(name)
    return sample_of(data, data.task).take(slice(0, None, 2))


def test_classes_grown_a_few_trees_at_a_time(monkeypatch):
    sample = sample_named("wine")
    monkeypatch.setattr(algorithm, "CELLS_AT_ONCE", 7 * sample.X.size)
    trained = train(sample, spec_of("forest:trees=20,k=2,seed=4"))
    peer = RandomForestClassifier(20, max_features=2, oob_score=True, random_state=4)
    peer.fit(sample.X, sample.y)
    report, X = trained.fit.report(), sample.X * 1.1
    assert np.exp(trained.scores(X)) == pytest.approx(peer.predict_proba(X), abs=1.1e-4)
    assert report["oob_error"] == pytest.approx(1 - peer.oob_score_) and report["oob_error"] > 0
    assert report["importances"] == pytest.approx(peer.feature_importances_)


def test_numbers():
    sample = sample_named("diabetes")
    trained = train(sample, spec_of("forest:trees=20,depth=4,standardize=false"))
    X = trained.problem.X
    X = (X - trained.fit.grower.shift) / trained.fit.grower.scale
    peer = RandomForestRegressor(20, max_depth=4, oob_score=True, random_state=0).fit(X, sample.y)
    assert trained.predict(sample.X) == pytest.approx(peer.predict(X))
    error = np.mean((peer.oob_prediction_ - sample.y) ** 2)
    assert trained.fit.report()["oob_error"] == pytest.approx(error)


def test_it_draws_the_samples_that_bagging_draws():
    sample = sample_named("iris")
    forest, bagging = (
        train(sample, spec_of(s)).fit for s in ("forest:trees=3", "bagging:learners=3")
    )
    assert np.array_equal(*([member.drawn for member in fit.members] for fit in (forest, bagging)))


@pytest.mark.parametrize("shift", [0, 1e9])
def test_a_picture_is_right_even_beside_a_cut(shift):
    a, b = np.random.default_rng(0).integers(4, size=(2, 60))
    data = table_of((("no", "yes"), (a + b) % 2), a=a + shift, b=b * 1.0)
    fit = train(sample_of(data, data.task), spec_of("forest:trees=3")).fit
    steps = np.arange(0, 3.1, 0.25) + 1e-9  # which single precision rounds onto the cuts
    lattice = Lattice(np.zeros(2), 0, steps + shift, 1, steps)
    for grid in (lattice, replace(lattice, ys=steps[::-1])):
        assert np.array_equal(fit.lattice_scores(grid), fit.scores(grid.points()))


@pytest.mark.parametrize("name", ["wine", "diabetes"])
def test_the_tree_that_is_drawn_answers_as_the_member_does(name):
    sample = sample_named(name)
    fit = train(replace(sample, X=sample.X / 1e6), spec_of("forest:trees=1")).fit
    (member,), X = fit.members, fit.problem.X * 1.0123
    tree = as_tree(member, fit.grower)
    assert np.array_equal(tree.answers(X), member.answers(fit.inputs(X)))
    assert (tree.leaves, tree.height) == (member.nodes.n_leaves, member.nodes.max_depth)
    assert tree.points[0] == len(sample)
