from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression

from mlstudio.core.data.generators import generate
from mlstudio.core.models.logistic import MODEL
from tests.linear_cases import assert_expected, case_data, codes, fitted, trained_on


def clouds(m, d, classes=2):
    rng = np.random.default_rng(m + d)
    y = np.arange(m) % classes
    return rng.normal(size=(m, d)) + rng.normal(size=(classes, d))[y] / d**0.5, y


def verdict_by_linear_programming(X, y):
    unit, A = np.eye(y.max() + 1), np.column_stack([X, np.ones(len(y))])
    leads = [np.kron(unit[k] - other, a) for a, k in zip(A, y, strict=True) for other in unit]
    M = np.array([lead for lead in leads if lead.any()])
    zeros, ones = np.zeros(M.shape[1]), np.ones(len(M))
    if linprog(zeros, -M, -ones, bounds=(None, None)).success:
        return "complete"
    return (
        None if linprog(ones, A_eq=M.T, b_eq=zeros, bounds=(1, None)).success else "quasi-complete"
    )


@pytest.mark.parametrize("name", ["watermelon-logistic", "spector-logistic"])
def test_published_answers(reference, answers, name):
    case = answers["cases"][name]
    X, y = case_data(reference, case)
    trained = fitted(X, y, "logistic")
    (w, b), errors = trained.coefficients(), np.sum(trained.predict(X) != y)
    likelihood = trained.fit.report()["log_likelihood"]
    assert_expected(case, intercept=b, coef=w, log_likelihood=likelihood, training_errors=errors)
    assert trained.fit.converged
    assert not trained.notes


@pytest.mark.parametrize(("l2", "weighted"), [(0, False), (2.5, False), (0, True), (40, True)])
@pytest.mark.parametrize(
    "size", [(80, 3, 2), (90, 2, 4), (30_000, 2, 2), (4_000, 30, 2), (6_000, 4, 3)]
)
def test_agrees_with_scikit_learn(size, l2, weighted):
    X, y = clouds(*size)
    weights = np.random.default_rng(0).uniform(0.2, 3, len(y)) if weighted else None
    trained = fitted(X, y, f"logistic:l2={l2}")
    fit = MODEL.fit(replace(trained.problem, X=X, weights=weights), trained.spec.settings)
    oracle = LogisticRegression(C=1 / l2 if l2 else np.inf, solver="newton-cholesky", tol=1e-11)
    oracle.fit(X, y, weights)
    np.testing.assert_allclose(fit.scores(X), oracle.decision_function(X), atol=1e-5)
    losses = -oracle.predict_log_proba(X)[np.arange(len(y)), y] * (weights if weighted else 1)
    assert fit.objective == pytest.approx(
        losses.sum() + l2 / 2 * np.sum(oracle.coef_**2), rel=1e-10
    )
    assert fit.converged


def test_separable_classes_still_get_a_boundary():
    trained = fitted([0, 1, 2, 3], [0, 0, 1, 1], "logistic")
    w, b = trained.coefficients()
    assert (codes(trained), trained.fit.converged) == (["separable"], False)
    assert -b / w[0] == pytest.approx(1.5, abs=0.01)
    assert 0.8 < 1 / (1 + np.exp(-2 * w[0] - b)) < 0.99
    assert fitted([0, 1, 2, 3], [0, 0, 1, 1], "logistic:l2=1e-6").fit.converged


@pytest.mark.parametrize("strays", [0, 1])
def test_one_stray_among_many_separable_points_makes_an_optimum(strays):
    X = np.random.default_rng(0).normal(size=(20_000, 2))
    y = X[:, 0] > 0
    X[:, 0] += np.where(y, 0.3, -0.3)
    y[7] ^= bool(strays)
    fit = fitted(X, y, "logistic").fit
    assert fit.converged == bool(strays)
    assert np.sum((fit.scores(X) > 0) != y) == strays
    assert not strays or np.abs(fit.loss.at(fit.beta).gradient).max() < 1e-6


def test_quasi_complete_separation():
    trained = fitted([0, 0, 1, 1], [0, 1, 1, 1], "logistic")
    assert (codes(trained), trained.fit.converged) == (["quasi-separable"], False)
    low, high = trained.scores(np.array([[0.0], [1.0]]))
    assert abs(low) < 0.5 < 1.5 < high


def test_one_pure_category_among_many_rows_is_found():
    X, y = clouds(20_000, 3)
    rare = np.zeros(len(y))
    rare[[1, 3]] = 1
    assert codes(fitted(np.column_stack([X, rare]), y, "logistic")) == ["quasi-separable"]
    rare[2] = 1
    assert fitted(np.column_stack([X, rare]), y, "logistic").fit.converged


@pytest.mark.parametrize("seed", range(60))
def test_separation_agrees_with_linear_programming(seed):
    rng = np.random.default_rng(seed)
    m, d, classes = rng.integers(6, 30), rng.integers(1, 4), rng.choice([2, 2, 3])
    X = rng.integers(0, rng.choice([2, 3, 100]), (m, d)).astype(float)
    scores = (X - X.mean(axis=0)) / X.max() @ rng.normal(size=(d, classes)) * rng.choice([2, 30])
    y = np.argmax(scores + rng.gumbel(size=scores.shape), axis=1)
    y[:classes] = range(classes)
    disguised = [X, X * 1e9, X * 2.0**-30, X + 1e9, np.column_stack([X, X, np.ones(m)])][seed % 5]
    trained, expected = fitted(disguised, y, "logistic"), verdict_by_linear_programming(X, y)
    assert trained.fit.report()["separation"] == expected
    assert expected != "complete" or (trained.predict(disguised) == y).all()


@pytest.mark.parametrize("name", ["overlapping", "spirals", "several"])
def test_high_powers_separate_what_can_be_separated(name):
    trained = trained_on(generate(name), "logistic:degree=10")
    assert codes(trained) == ["separable"]
    assert (trained.predict(trained.sample.X) == trained.sample.y).all()


def test_units_copies_and_far_points_change_nothing():
    X, y = clouds(60, 2)
    plain = fitted(X, y, "logistic")
    for changed in (X * 1e9, X * 1e-9, X * (1e-150, 1e150), X + 1e9):
        np.testing.assert_allclose(
            fitted(changed, y, "logistic").scores(changed), plain.scores(X), atol=1e-5
        )
    copied = fitted(np.column_stack([X, X[:, 0], np.full(60, 7)]), y, "logistic")
    w = plain.coefficients()[0]
    np.testing.assert_allclose(copied.coefficients()[0], [w[0] / 2, w[1], w[0] / 2, 0], atol=1e-8)
    assert codes(copied) == ["rank-deficient"]
    far = fitted(np.vstack([X, 1e9 * w]), [*y, 1], "logistic")
    assert far.fit.converged
    np.testing.assert_allclose(far.fit.beta, plain.fit.beta, atol=1e-7)


def test_same_point_with_both_labels():
    trained = fitted([(0, 0), (0, 0)], [0, 1], "logistic")
    assert trained.fit.beta.tolist() == [0, 0, 0]
    assert trained.fit.objective == pytest.approx(2 * np.log(2))


@pytest.mark.parametrize("name", ["overlapping", "imbalanced", "stretched", "moons"])
def test_default_rate_reaches_newtons_optimum(name):
    walked = trained_on(generate(name), "logistic:solver=gd").fit
    assert walked.converged
    np.testing.assert_allclose(
        walked.beta, trained_on(generate(name), "logistic").fit.beta, atol=1e-3
    )


def test_gradient_descent_says_why_it_did_not_arrive():
    data = generate("moons")
    assert codes(trained_on(data, "logistic:solver=gd,rate=100")) == ["never-settles"]
    first, again = (trained_on(data, "logistic:solver=gd,batch=30,rate=0.2") for _run in range(2))
    assert codes(first) == ["step-limit"]
    assert first.fit.objective == again.fit.objective < 1.02 * first.fit.lowest
