import numpy as np
import pytest
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.svm import SVC

from mlstudio.core.base.notes import Refusal
from mlstudio.core.data.generators import generate
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.learning.pipeline import train
from mlstudio.core.numerics.kernels import Gaussian, Polynomial, low_rank_features
from mlstudio.core.numerics.lattice import Lattice
from mlstudio.core.scene.from_arrays import sample_and_spec


def fitted(X, y, **settings):
    return train(*sample_and_spec(X, y, "svm", settings)[:2]).fit


def drawn(data, m):
    sample = sample_of(generate(data, {"points": m}), CLASSIFICATION)
    return sample.X, 2 * sample.y - 1


def wide(m, d):
    X = np.random.default_rng(0).normal(size=(m, d))
    return X, np.where(X[:, 0] * X[:, 1] + X[:, 2] > 0, 1, -1)


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (drawn("moons", 120), {"kernel": "rbf", "gamma": 0.5, "C": 10}),
        (drawn("overlapping", 1500), {"kernel": "rbf", "gamma": 0.3, "C": 1}),
        (drawn("spirals", 300), {"kernel": "rbf", "gamma": 300, "C": 1}),
        (wide(500, 8), {"kernel": "rbf", "gamma": 0.2, "C": 3}),
        (drawn("rings", 120), {"kernel": "poly", "gamma": 0.5, "C": 1}),
        (wide(60, 14), {"kernel": "poly", "gamma": 0.1, "C": 1}),
        (wide(450, 14), {"kernel": "poly", "gamma": 0.1, "C": 1}),
    ],
)
def test_agrees_with_libsvm(data, settings):
    X, y = data
    fit, peer = fitted(X, y, **settings), SVC(coef0=1, tol=1e-8, **settings).fit(X, y)
    assert fit.converged
    for places in (X, X[:50] + 0.1):
        assert fit.scores(places) == pytest.approx(peer.decision_function(places), abs=3e-4)
    assert fit.objective == pytest.approx(fit.report()["dual_objective"], rel=1e-4)


@pytest.mark.parametrize("C", [1e-3, 1, 1e3, 1e6])
def test_rbf_meets_the_kkt_conditions_of_the_true_kernel(C):
    X, y = drawn("overlapping", 500)
    fit = fitted(X, y, kernel="rbf", gamma=0.4, C=C)
    alpha, b = fit.report()["alpha"], fit.report()["bias"]
    margins = y * (rbf_kernel(X, gamma=0.4) @ (alpha * y) + b)
    assert fit.converged
    assert abs(alpha @ y) < 1e-6 * C
    assert margins[alpha > 0].max() < 1 + 1e-4
    assert margins[alpha < C].min(initial=1) > 1 - 1e-4
    on_margin = fit.cases["support"]
    assert set(np.flatnonzero((alpha > 0) & (alpha < C))) <= set(on_margin)


@pytest.mark.parametrize("kernel", ["rbf", "poly"])
@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_automatic_gamma_ignores_the_units(kernel, scale):
    X, y = drawn("rings", 80)
    plain, scaled = (fitted(X * s, y, kernel=kernel, standardize=False) for s in (1, scale))
    assert plain.report()["gamma"] == pytest.approx(1 / X.var(axis=0).sum())
    assert scaled.scores(X * scale) == pytest.approx(plain.scores(X), abs=1e-4)
    assert np.mean(np.sign(plain.scores(X)) == y) > 0.95


def test_lattice_shortcut_changes_nothing():
    fit = fitted(*wide(80, 4), kernel="rbf")
    lattice = Lattice(np.arange(4) / 4, 2, np.linspace(-3, 3, 7), 0, np.linspace(-2, 2, 5))
    assert fit.lattice_scores(lattice) == pytest.approx(fit.scores(lattice.points()), abs=1e-12)


def test_features_reproduce_their_kernels():
    X = drawn("moons", 600)[0]
    Phi = low_rank_features(Gaussian(0.5), X, 1e-9, 400)
    assert Phi.shape[1] < 250
    assert np.abs(Phi @ Phi.T - rbf_kernel(X, gamma=0.5)).max() < 2e-9
    assert low_rank_features(Gaussian(50), X, 1e-9, 100) is None
    Phi = Polynomial(0.3, 4).features(X[:30])
    assert Phi @ Phi.T + 1 == pytest.approx(polynomial_kernel(X[:30], degree=4, gamma=0.3))


def test_overflowing_polynomial_is_refused():
    X, y = drawn("rings", 20)
    with pytest.raises(Refusal, match="too large"):
        fitted(X * 1e9, y, kernel="poly", gamma=1, standardize=False)
