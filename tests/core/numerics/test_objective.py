import numpy as np
import pytest
from scipy.optimize import approx_fprime

from mlstudio.core.models.glm import algorithm as glm
from mlstudio.core.models.least_squares.algorithm import squared_loss
from mlstudio.core.models.logistic.algorithm import logistic_loss, softmax_loss
from mlstudio.core.numerics.objective import Objective

rng = np.random.default_rng(0)
X, WEIGHTS, PENALTY = rng.random((30, 2)), rng.uniform(0.5, 2, 30), rng.normal(size=(2, 2))


@pytest.mark.parametrize(
    ("loss", "y", "true_curvature"),
    [
        (squared_loss, rng.normal(size=30), True),
        (logistic_loss, rng.integers(0, 2, 30).astype(float), True),
        (softmax_loss, rng.integers(0, 3, 30), True),
        (glm.binomial_logit, rng.integers(0, 4, 30) / 3, True),
        (glm.poisson_log, rng.poisson(2, 30), True),
        (glm.poisson_identity, 1 + rng.poisson(2, 30), True),
        (glm.gaussian_log, rng.normal(size=30), False),
    ],
)
@pytest.mark.parametrize("order", "CF")
def test_derivatives_agree_with_finite_differences(loss, y, true_curvature, order):
    objective = Objective(loss, np.asarray(X, order=order), y, WEIGHTS, PENALTY)
    shape = (3, 3) if loss is softmax_loss else (3,)
    beta = np.random.default_rng(1).uniform(0.2, 1, shape)
    here = objective.at(beta)
    slopes = approx_fprime(beta.ravel(), lambda b: objective.at(b.reshape(shape)).value)
    np.testing.assert_allclose(here.gradient.ravel(), slopes, rtol=1e-5, atol=1e-4)
    if true_curvature:
        bends = approx_fprime(
            beta.ravel(), lambda b: objective.at(b.reshape(shape)).gradient.ravel()
        )
        # Softmax is given curvature in the direction that moves all classes alike.
        moves = np.kron(np.eye(3) - 1 / 3, np.eye(3)) if beta.ndim == 2 else np.eye(3)
        np.testing.assert_allclose(here.hessian @ moves, bends @ moves, rtol=1e-5, atol=1e-4)


def test_logistic_loss_is_exact_for_extreme_scores():
    loss, slope, _curvature = logistic_loss(np.array([-900.0, 50, 900]), np.ones(3))
    np.testing.assert_allclose(loss, [900, np.exp(-50), 0])
    np.testing.assert_allclose(slope, [-1, -np.exp(-50), 0])
