import numpy as np
import pytest
from scipy.stats import norm

from mlstudio.core.data.distributions import Classes
from mlstudio.core.data.generators import GENERATORS, generate, truth_of


@pytest.mark.parametrize("name", GENERATORS)
def test_a_seed_fixes_the_points_and_more_points_extend_them(name):
    small, again, large, other = (
        generate(name, {"points": points, "seed": seed}).columns[0].values
        for points, seed in ((30, 4), (30, 4), (90, 4), (30, 5))
    )
    assert np.array_equal(small, again)
    assert np.array_equal(small, large[:30])
    assert not np.array_equal(small, other)


@pytest.mark.parametrize("name", GENERATORS)
def test_the_true_error_is_the_error_on_fresh_points(name):
    truth = truth_of(generate(name).origin)
    X, y = truth.draw(200_000, np.random.default_rng(0))
    if isinstance(truth, Classes):
        rule = lambda X: (X @ (1, 0.3) > 0.2).astype(int)  # noqa: E731
        assert truth.error(rule) == pytest.approx(np.mean(rule(X) != y), abs=0.004)
        best = truth.best_scores(X[:30_000]).argmax(axis=1)
        assert truth.lowest_error() == pytest.approx(np.mean(best != y[:30_000]), abs=0.005)
    else:
        rule = lambda X: 0.4 * X[:, 0]  # noqa: E731
        assert truth.error(rule) == pytest.approx(np.mean((rule(X) - y) ** 2), rel=0.02)


@pytest.mark.parametrize("overlap", [0.5, 1, 2.5])
def test_two_gaussians_have_the_textbook_errors(overlap):
    truth = truth_of(generate("overlapping", {"overlap": overlap}).origin)
    assert truth.lowest_error() == pytest.approx(norm.cdf(-np.hypot(1.2, 0.6) / overlap), abs=1e-4)
    upright = truth.error(lambda X: (X[:, 0] > 0.5).astype(int))
    expected = (norm.sf(1.7 / overlap) + norm.cdf(-0.7 / overlap)) / 2
    assert upright == pytest.approx(expected, abs=3e-4)


def test_separable_clouds_keep_their_gap_and_rare_classes_their_share():
    x, y, label = (c.values for c in generate("separable", {"points": 5000, "gap": 0.1}).columns)
    along = 0.89 * x + 0.456 * y
    assert along[label == 1].min() - along[label == 0].max() > 0.099
    assert generate("imbalanced", {"points": 200, "minority": 0.05}).classes().sum() == 10
