import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import norm

from mlstudio.core.lessons.facts import Facts
from mlstudio.core.scene import analysis
from mlstudio.core.scene.changes import change, example


def scene_with(bandwidth, points=40):
    return change(example(), {"data.points": points, "model": f"kde:bandwidth={bandwidth}"})


@pytest.mark.parametrize("bandwidth", [0.01, 0.3, 3])
def test_the_score_is_each_points_log_density_among_the_others(bandwidth):
    scene = scene_with(bandwidth)
    X = analysis.trained(scene).problem.X
    logs = norm.logpdf(X[:, None], X, bandwidth * X.std(axis=0)).sum(axis=2)
    np.fill_diagonal(logs, -np.inf)
    expected = logsumexp(logs, axis=1).mean() - np.log(len(X) - 1)
    facts = Facts(scene)
    assert facts.get("tile.score").value == pytest.approx(expected)
    assert facts.get("tile.best_score").value >= expected - 1e-9


def test_a_large_table_is_not_scored():
    assert Facts(scene_with(0.3, points=1001)).get("tile.score") is None
