import warnings

import numpy as np
import pytest
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM

from mlstudio.core.base.notes import Refusal
from tests.linear_cases import codes, fitted

rng = np.random.default_rng(3)
X = rng.uniform(0, 3, (80, 2))
MEAN = np.exp(X @ (0.6, -0.3) + 1)
CHANCE = 1 / (1 + np.exp(1 - X @ (1.5, -0.8)))
DESIGN = np.column_stack([X, np.ones(80)])
links = families.links


@pytest.mark.parametrize(
    ("settings", "family", "link", "y"),
    [
        ("family=gaussian", families.Gaussian, links.Identity, MEAN + rng.normal(size=80)),
        ("link=log", families.Gaussian, links.Log, MEAN + 3 * rng.normal(size=80)),
        ("family=poisson", families.Poisson, links.Log, rng.poisson(MEAN)),
        (
            "family=poisson,link=identity",
            families.Poisson,
            links.Identity,
            rng.poisson(3 + X[:, 0]),
        ),
        ("family=binomial", families.Binomial, links.Logit, rng.binomial(1, CHANCE)),
        ("family=binomial", families.Binomial, links.Logit, rng.binomial(5, CHANCE) / 5),
    ],
)
def test_agrees_with_statsmodels(settings, family, link, y):
    with warnings.catch_warnings(action="ignore"):  # it frowns on an identity link for counts
        oracle = GLM(y, DESIGN, family(link())).fit([0.1, 0.1, 1], tol=1e-13)
    trained = fitted(X, y, f"glm:{settings}")
    np.testing.assert_allclose(np.append(*trained.coefficients()), oracle.params, atol=1e-5)
    np.testing.assert_allclose(trained.scores(X), oracle.mu, rtol=1e-5)
    assert trained.fit.objective == pytest.approx(oracle.deviance, rel=1e-9)
    assert trained.fit.converged


@pytest.mark.parametrize("spec", ["log-linear", "glm:link=log", "glm:family=poisson"])
@pytest.mark.parametrize(("unit", "size"), [(1, 1), (1e9, 1e-9), (1e-9, 1e9)])
def test_an_exact_exponential_is_recovered(spec, unit, size):
    x = np.arange(6.0)
    trained = fitted(x * unit, size * np.exp(0.7 * x), spec)
    assert trained.coefficients()[0] == pytest.approx(0.7 / unit, rel=1e-7)
    assert trained.fit.converged


@pytest.mark.parametrize(
    ("spec", "y", "words"),
    [
        ("glm:family=poisson", [1, 0, -2], "row 3 has −2"),
        ("glm:family=binomial", [1, 0, 1.5], "row 3 has 1.5"),
        ("glm:family=poisson", [0, 0, 0], "above 0"),
        ("glm:family=binomial", [1, 1, 1], "below 1"),
        ("glm:family=poisson,link=logit", [1, 2, 3], "Try: log, identity"),
    ],
)
def test_impossible_targets_are_named(spec, y, words):
    with pytest.raises(Refusal, match=words):
        fitted([1, 2, 3], y, spec)


@pytest.mark.parametrize(
    ("spec", "y", "code"),
    [
        ("glm:family=binomial", [0, 0, 1, 1], "separable"),
        ("glm:family=poisson", [0, 0, 0, 5], "separable"),
        ("glm:link=log", [-1, 0, -1, 5], "separable"),
        ("glm:family=poisson,link=identity", [0, 0, 1, 9], "not-converged"),
    ],
)
def test_no_optimum_is_reported(spec, y, code):
    trained = fitted([0, 1, 2, 3], y, spec)
    assert (codes(trained), trained.fit.converged) == ([code], False)
    assert np.isfinite(trained.scores(trained.sample.X)).all()
