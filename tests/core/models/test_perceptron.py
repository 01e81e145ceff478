from itertools import pairwise

import numpy as np
import pytest
from sklearn.linear_model import Perceptron

from mlstudio.core.data.generators import generate
from mlstudio.core.learning.pipeline import train
from mlstudio.core.models import spec_of
from mlstudio.core.models.perceptron import algorithm
from mlstudio.core.scene import Scene, analysis, player
from mlstudio.core.scene.from_arrays import sample_and_spec
from mlstudio.core.views.canvas.frame import plane_of
from tests.displays import display_of


def fitted(X, y, **settings):
    return train(*sample_and_spec(np.array(X, dtype=float), y, "perceptron", settings)[:2]).fit


def scene_of(data, **settings):
    return Scene(generate(data, settings), (spec_of("perceptron"),))


def test_li_hangs_example():
    fit = fitted([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    assert (fit.linear[0].tolist(), fit.linear[1], fit.report()["updates"]) == ([1, 1], -3, 7)


@pytest.mark.parametrize("m", [30, 700])
def test_agrees_with_scikit_learn_far_from_the_origin(m):
    sample = analysis.sample(scene_of("separable", points=m, gap=0.1))
    X = sample.X + 9
    fit = fitted(X, sample.y)
    peer = Perceptron(shuffle=False, tol=None, max_iter=3000).fit(X, sample.y)
    assert fit.converged and not fit.notes
    assert [*fit.linear[0], fit.linear[1]] == pytest.approx([*peer.coef_[0], *peer.intercept_])


def test_it_says_why_it_did_not_finish(monkeypatch):
    fit = analysis.trained(scene_of("xor")).fit
    assert (fit.converged, [note.code for note in fit.notes]) == (False, ["not-separable"])
    monkeypatch.setattr(algorithm, "MAX_UPDATES", 600)
    fit = fitted([[1000], [1001]], [0, 1], standardize=False)
    assert (fit.converged, [note.code for note in fit.notes]) == (False, ["step-limit"])


def test_each_step_answers_a_mistake_and_the_last_is_the_fit():
    scene = scene_of("outlier", outlier=0.4)
    trained, run = analysis.trained(scene), player.run_of(scene)
    plane = plane_of(scene, trained, (-4, 4, -3, 3))
    assert len(run) == trained.fit.report()["updates"] + 2
    for before, step in pairwise(run[:-1]):
        row = step.state.row
        assert before.fit.functional[row] <= 0
        assert step.fit.functional[row] > before.fit.functional[row]
        assert list(step.marks(plane))[-1].points[0] == pytest.approx(plane.layout.points[row])
    assert run[-1].fit.linear[0].tolist() == trained.fit.linear[0].tolist()
    [tiles] = display_of(trained).details(plane)
    own, widest = (tile.value for tile in tiles.tiles)
    assert 0 < own < widest
