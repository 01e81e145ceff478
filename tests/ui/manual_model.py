"""Run by test_adding_a_model.py, in a copy of the package that has the manual's model."""

import numpy as np
from sklearn.neighbors import NearestCentroid

from mlstudio.core.scene import analysis
from mlstudio.core.scene.changes import change, example


def test_nearest_mean_agrees_with_scikit_learn_on_three_classes():
    scene = change(example(), {"data": "several", "model": "nearest-mean:multiclass=ovo"})
    X, y = analysis.sample(scene).X, analysis.sample(scene).y
    assert np.array_equal(
        analysis.trained(scene).predict(X), NearestCentroid().fit(X, y).predict(X)
    )


def test_nearest_mean_plays_in_the_window(open_studio):
    studio = open_studio(change(example(), {"model": "nearest-mean", "view.step": 4}))
    playback = studio.window.workspace.canvas.loader.frame.playback
    assert playback.sentence.startswith("Point 5 ") and playback.count == len(studio.scene.data)
