import numpy as np
import pytest
from statsmodels.regression.linear_model import OLS

from mlstudio.core.base.notes import Refusal
from tests.linear_cases import fitted

rng = np.random.default_rng(3)
X = rng.uniform(0, 3, (80, 2))
MEAN = np.exp(X @ (0.6, -0.3) + 1)
DESIGN = np.column_stack([X, np.ones(80)])


def test_log_linear_is_least_squares_on_the_logarithm_and_not_the_log_link():
    y = MEAN * np.exp(np.random.default_rng(0).normal(size=80) / 2)
    trained, oracle = fitted(X, y, "log-linear"), OLS(np.log(y), DESIGN).fit()
    np.testing.assert_allclose(np.append(*trained.coefficients()), oracle.params)
    np.testing.assert_allclose(trained.scores(X), np.exp(oracle.fittedvalues))
    assert trained.fit.objective == pytest.approx(oracle.ssr)
    assert np.abs(fitted(X, y, "glm:link=log").fit.beta - oracle.params).max() > 0.05


@pytest.mark.parametrize(
    ("y", "words"),
    [([1, 0, -2], "row 2 has 0, and it is one of 2 such rows"), ([1, 3, 0], "0. Move that point")],
)
def test_targets_with_no_logarithm_are_named_and_counted(y, words):
    with pytest.raises(Refusal, match=words):
        fitted([1, 2, 3], y, "log-linear")
