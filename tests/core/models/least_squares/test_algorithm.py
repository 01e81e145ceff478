from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import ElasticNet, Ridge

import mlstudio
from mlstudio.core.base.notes import Refusal
from mlstudio.core.data.generators import GENERATORS, generate
from tests.linear_cases import assert_expected, case_data, codes, fitted, trained_on

CASES = [f"anscombe-{n}" for n in "1234"]
CASES += [f"nist-{name}" for name in ("norris", "longley", "wampler1", "filip")]


def exact_powers(x, y, degree, l2, l1=0, signs=None):
    """b and the weights of plain powers, from the normal equations in rational arithmetic.

    With `signs`, only the weights that have one are free. Also returns each one's pull 2xᵀr.
    """
    free = [0] + [k for k in range(1, degree + 1) if signs is None or signs[k - 1]]
    x, y = [Fraction(v) for v in x], [Fraction(v) for v in y]
    sums = [sum(v**k for v in x) for k in range(2 * degree + 1)]
    moments = [sum(v**k * t for v, t in zip(x, y, strict=True)) for k in range(degree + 1)]
    M = [
        [sums[i + j] + (Fraction(l2) if i == j > 0 else 0) for j in free]
        + [moments[i] - (Fraction(l1) * int(signs[i - 1]) / 2 if l1 and i else 0)]
        for i in free
    ]
    for i in range(len(M)):
        M[i] = [value / M[i][i] for value in M[i]]
        for r in set(range(len(M))) - {i}:
            M[r] = [a - M[r][i] * b for a, b in zip(M[r], M[i], strict=True)]
    beta = [Fraction(0)] * (degree + 1)
    for k, row in zip(free, M, strict=True):
        beta[k] = row[-1]
    pulls = [
        2 * (moments[k] - sum(sums[k + j] * beta[j] for j in free)) for k in range(1, degree + 1)
    ]
    return beta, pulls


def curve(beta, x):
    return np.array([float(sum(c * Fraction(v) ** k for k, c in enumerate(beta))) for v in x])


def points(count, low, high):
    """On a coarse grid, which keeps the fractions short."""
    rng = np.random.default_rng(count)
    places = np.sort(rng.choice(65, count, replace=False)) / 64
    return low + (high - low) * places, np.round(8 * (np.sin(6 * places) + rng.random(count))) / 8


@pytest.mark.parametrize("name", CASES)
def test_published_answers(reference, answers, name):
    case = answers["cases"][name]
    X, y = case_data(reference, case)
    trained = fitted(X, y, f"least-squares:degree={case['params'].get('degree', 1)}")
    w, b = trained.coefficients()
    assert_expected(case, intercept=b, coef=w, r2=1 - trained.fit.objective / (len(y) * y.var()))
    assert not trained.notes


@pytest.mark.parametrize(
    ("low", "high", "degree", "l2"),
    [
        (-3, 3, 20, 2**-10),
        (0, 4, 12, 1),
        (1000, 1010, 8, 1),
        (2**30, 2**31, 6, 1),
        (0, 2**-30, 3, 1),
    ],
)
def test_ridge_on_powers_is_exact(low, high, degree, l2):
    x, y = points(25, low, high)
    trained = fitted(x, y, f"least-squares:degree={degree},l2={l2}")
    beta = exact_powers(x, y, degree, l2)[0]
    between = (x[1:] + x[:-1]) / 2
    np.testing.assert_allclose(trained.scores(between[:, None]), curve(beta, between), atol=1e-6)
    value = np.sum((y - curve(beta, x)) ** 2) + l2 * float(sum(c * c for c in beta[1:]))
    assert trained.fit.objective == pytest.approx(value, rel=1e-7)


@pytest.mark.parametrize(("low", "high"), [(-3, 3), (0, 4), (1000, 1010), (2**-30, 2**-29)])
def test_too_few_points_give_the_smallest_plain_weights(low, high):
    x, y = points(4, low, high)
    trained = fitted(x, y, "least-squares:degree=7")
    beta = exact_powers(x, y, 7, Fraction(1, 2**700))[0]
    between = (x[1:] + x[:-1]) / 2
    np.testing.assert_allclose(trained.scores(between[:, None]), curve(beta, between), atol=1e-8)
    assert codes(trained) == ["rank-deficient"]


@pytest.mark.parametrize("penalty", ["l2=0", "l2=1e-6"])
@pytest.mark.parametrize(
    ("low", "high"), [(-3, 3), (0, 100), (-1e9, 1e9), (1e9, 1e9 + 10), (0, 1e3)]
)
def test_degree_20_passes_through_10_points(low, high, penalty):
    x, y = points(10, low, high)
    trained = fitted(x, y, f"least-squares:degree=20,{penalty}")
    np.testing.assert_allclose(
        trained.scores(x[:, None]), y, atol=1e-5 if penalty == "l2=0" else 1e-2
    )


@pytest.mark.parametrize("scale", [1, 1e9, 1e-9])
def test_dependent_columns_share_their_weight(scale):
    rng = np.random.default_rng(0)
    a, c = rng.normal(size=(2, 30))
    X = np.column_stack([a * scale, 2 * a * scale, c, np.full(30, 0.1)])
    trained = fitted(X, 5 * a + 3 * c + 1, "least-squares")
    w, b = trained.coefficients()
    np.testing.assert_allclose([*w, b], [1 / scale, 2 / scale, 3, 0, 1], rtol=1e-9)
    assert codes(trained) == ["rank-deficient"]
    w = fitted(X, 5 * a + 3 * c + rng.normal(size=30), "least-squares:l2=1e-6").coefficients()[0]
    assert w[1] == pytest.approx(2 * w[0], rel=1e-6)


@pytest.mark.parametrize("shape", [(5, 9), (40_000, 4)])
def test_minimum_norm_agrees_with_the_pseudoinverse(shape):
    rng = np.random.default_rng(1)
    X = np.column_stack([rng.normal(size=shape) + 3, np.eye(3)[rng.integers(0, 3, shape[0])]])
    y = rng.normal(size=len(X))
    expected = np.linalg.pinv(X - X.mean(axis=0), 1e-10) @ (y - y.mean())
    np.testing.assert_allclose(
        fitted(X, y, "least-squares").coefficients()[0], expected, atol=1e-10
    )


@pytest.mark.parametrize(("low", "width"), [(-3, 6), (0, 100), (2000, 20), (1e9, 10), (0, 1e-9)])
def test_the_curve_has_the_error_that_is_reported(low, width):
    rng = np.random.default_rng(0)
    for _case in range(100):
        x = low + width * rng.random(rng.integers(2, 25))
        y, l2 = rng.normal(size=len(x)), rng.choice([0, 1e-5, 1])
        trained = fitted(x, y, f"least-squares:degree={rng.integers(8, 21)},l2={l2}")
        error = np.sum((trained.scores(x[:, None]) - y) ** 2)
        assert error == pytest.approx(trained.fit.squared_error(), rel=1e-3, abs=1e-5)
        assert trained.fit.objective <= len(y) * y.var() * (1 + 1e-9)


def test_one_point_and_degree_0_give_a_level_line():
    for spec in ("", ":degree=5", ":degree=5,l1=1", ":degree=3,l2=1", ":l2=1,standardize=true"):
        assert fitted([2], [7], "least-squares" + spec).scores(np.array([[9.0]])) == [7]
    for spec in ("", ",l2=1", ",l1=1", ",standardize=true", ",solver=gd"):
        trained = fitted([1, 2, 6], [1, 2, 6], "least-squares:degree=0" + spec)
        assert trained.coefficients()[1] == pytest.approx(3, rel=1e-4)
        assert not trained.notes


def test_constant_attribute_is_named():
    X = [(1, 5), (2, 5), (3, 5)]
    trained = fitted(X, [2, 4, 6], "least-squares:standardize=true")
    np.testing.assert_allclose(trained.scores(np.array(X)), [2, 4, 6])
    assert "“x2” never varies" in trained.notes[0].text
    both = fitted([(1, 5), (1, 5)], [2, 4], "least-squares:standardize=true")
    assert "“x1, x2” never vary" in both.notes[0].text


@pytest.mark.parametrize(("l2", "l1"), [(3, 0), (0, 8), (2, 30), (0, 0.01), (0, 1e4)])
@pytest.mark.parametrize("shape", [(60, 8), (12, 30)])
def test_penalties_agree_with_scikit_learn(shape, l2, l1):
    rng = np.random.default_rng(2)
    X = rng.normal(size=shape) * rng.uniform(0.5, 3, shape[1]) + rng.normal(size=(shape[0], 1))
    y = X[:, :3] @ (2, -1, 0.5) + rng.normal(size=len(X)) + 4
    alpha = (l1 / 2 + l2) / len(y)
    oracle = ElasticNet(alpha, l1_ratio=l1 / 2 / (l1 / 2 + l2), tol=1e-13, max_iter=10**6)
    oracle = (oracle if l1 else Ridge(l2)).fit(X, y)
    trained = fitted(X, y, f"least-squares:l2={l2},l1={l1}")
    w, b = trained.coefficients()
    np.testing.assert_allclose([*w, b], [*oracle.coef_, oracle.intercept_], atol=1e-7)
    assert ((w == 0) == (oracle.coef_ == 0)).all()
    value = np.sum((y - X @ w - b) ** 2) + l2 * w @ w + l1 * np.abs(w).sum()
    assert trained.fit.objective == pytest.approx(value)


@pytest.mark.parametrize(
    ("count", "low", "high", "degree", "l1"),
    [
        (25, -3, 3, 20, 2**-7),
        (25, 0, 4, 12, 1),
        (6, -3, 3, 12, 2**-10),
        (25, 2000, 2020, 4, 2**-7),
        (25, 2000, 2020, 12, 1),
        (25, 0, 128, 16, 2**-14),
        (8, 2**30, 2**30 + 8, 9, 1),
    ],
)
def test_lasso_on_powers_meets_the_optimality_conditions_exactly(count, low, high, degree, l1):
    x, y = points(count, low, high)
    trained = fitted(x, y, f"least-squares:degree={degree},l1={l1}")
    signs = np.sign(trained.coefficients()[0])
    beta, pulls = exact_powers(x, y, degree, 0, l1, signs)
    assert [np.sign(c) for c in beta[1:]] == signs.tolist()
    assert max(map(abs, pulls)) <= l1
    np.testing.assert_allclose(trained.scores(x[:, None]), curve(beta, x), atol=1e-6)


def test_divergence_stops_at_a_finite_step():
    x = np.array([1, 2, 3, 4, 35])
    trained = fitted(x, 1 - x, "least-squares:solver=gd,rate=0.01")
    assert codes(trained) == ["diverged"]
    assert not trained.fit.converged
    assert np.isfinite([*trained.fit.beta, trained.fit.objective]).all()
    slower = fitted(x, 1 - x, "least-squares:solver=gd,rate=0.003")
    assert slower.fit.converged
    np.testing.assert_allclose(slower.fit.beta, [-1, 1], atol=1e-4)
    assert codes(fitted(x, 1 - x, "least-squares:solver=gd,rate=1e-6")) == ["step-limit"]


@pytest.mark.parametrize("name", [g.id for g in GENERATORS.values() if g.task.predicts_numbers])
@pytest.mark.parametrize("more", ["l2=0", "l2=2,degree=2"])
def test_default_rate_reaches_the_exact_solution(name, more):
    exact = trained_on(generate(name), f"least-squares:{more}").fit
    walked = trained_on(generate(name), f"least-squares:solver=gd,{more}").fit
    assert walked.converged
    np.testing.assert_allclose(walked.beta, exact.beta, atol=1e-3)


def test_numbers_past_floating_point_are_refused():
    with pytest.raises(Refusal, match="too large"):
        fitted([1, 2, 3], [1e200, 0, -3e200], "least-squares")
    with pytest.raises(Refusal, match="too large"):
        fitted([1e-30, 2e-30, 3e-30], [1, 0, 3], "least-squares:degree=20")


def test_an_exact_fit_has_no_error_but_the_faintest_noise_has():
    x, y = np.arange(1.0, 7), np.array([1, 2, 4, 8, 16, 1.15])
    exact = mlstudio.fit(x, y, "least-squares", degree=5)
    assert exact.metrics["mse"] == exact.objective == 0
    noisy = mlstudio.fit(x, x + 1e-10 * np.array([1, -1, 0, 0, -1, 1]), "least-squares")
    assert noisy.metrics["mse"] == pytest.approx(4e-20 / 6, rel=1e-3, abs=0)
