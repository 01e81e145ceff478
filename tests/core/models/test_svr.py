"""Support vector regression: its optimum, and what “auto” chooses."""

import json
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from sklearn.svm import SVR

import mlstudio
from mlstudio.core.base.notes import Refusal, StudioError
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import REGRESSION
from mlstudio.core.files.tables import read_table
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.pipeline import train
from mlstudio.core.models import spec_of
from mlstudio.core.models.svr import algorithm
from tests.course_tables import table_of
from tests.displays import display_of


def wave(rows, width=1, seed=0):
    random = np.random.default_rng(seed)
    X = random.uniform(-2, 2, (rows, width))
    return X, np.sin(X).sum(axis=1) + random.normal(size=rows) / 4


def problem_of(X, y):
    return Problem(REGRESSION, X, y, np.arange(len(y)), ("x",) * X.shape[1])


def fitted(X, y, weights=None, **settings):
    problem = replace(problem_of(X, y), weights=weights)
    return algorithm.fit(problem, spec_of("svr", settings).settings)


def primal_and_dual(fit, terms, b):
    """Straight from the textbook's formulas, for any α̂ − α and b."""
    X, y = fit.problem.X, fit.problem.y
    projections = X @ (terms @ X) if fit.kernel.linear else fit.kernel(X, X) @ terms
    slack = np.maximum(np.abs(y - projections - b) - fit.epsilon, 0)
    half_norm = terms @ projections / 2
    return half_norm + fit.bounds @ slack, y @ terms - fit.epsilon * np.abs(terms).sum() - half_norm


def test_exercise_6_8(reference):
    book = json.loads((reference / "book-answers.json").read_text(encoding="utf-8"))
    case = book["support vector regression, exercise 6.8"]
    data = read_table(reference / case["file"])
    x, y = (data.column(case[axis]).values for axis in "xy")
    result = mlstudio.fit(x[:, None], y, "svr", C=case["C"], epsilon=case["epsilon"])
    assert result.coefficients == pytest.approx([case["w"]], abs=1e-5)
    assert result.intercept == pytest.approx(case["b"], abs=1e-5)
    assert case["objective"] - 1e-4 < result.objective <= case["objective"] + 1e-9


@pytest.mark.parametrize(
    ("rows", "width", "settings"),
    [
        (60, 1, {}),
        (60, 3, {"epsilon": 0}),
        (8, 20, {}),  # solved in the rows' span
        (1_500, 2, {"C": 0.1}),  # by a working set
        (150, 1, {"kernel": "rbf", "gamma": 2}),
        (80, 2, {"kernel": "poly", "gamma": 0.3}),
        (450, 6, {"kernel": "rbf", "gamma": 0.5}),  # by LIBSVM
    ],
)
def test_it_is_at_least_as_good_as_scikit_learn(rows, width, settings):
    (X, y), settings = wave(rows, width), {"kernel": "linear", "C": 3, "epsilon": 0.2, **settings}
    weights = 1.0 + np.arange(rows) % 3
    ours, theirs = fitted(X, 5 + y, weights, **settings), SVR(**settings, coef0=1, tol=1e-6)
    theirs.fit(X, 5 + y, sample_weight=weights)
    terms = np.zeros(rows)
    terms[theirs.support_] = theirs.dual_coef_[0]
    assert ours.converged
    assert ours.objective <= primal_and_dual(ours, terms, theirs.intercept_[0])[0] * (1 + 1e-6)
    assert ours.scores(X + 0.1) == pytest.approx(theirs.predict(X + 0.1), abs=2e-3)


@pytest.mark.parametrize("seed", range(40))
def test_the_kkt_conditions_hold_on_ties_and_outliers_in_any_unit(seed):
    random = np.random.default_rng(seed)
    X, y = wave(random.choice([3, 20, 100]), random.choice([1, 3]), seed)
    if seed % 2:
        X, y = X.round(), y.round()
    y[0] += random.choice([0, 1e4])
    unit = 10.0 ** random.integers(-6, 7)
    C, epsilon = unit * 10.0 ** random.integers(-2, 3), unit * random.choice([0, 0.1, 0.5])
    fit = fitted(X, unit * y, C=C, epsilon=epsilon, kernel="linear" if seed % 3 else "rbf")
    both = pytest.approx([fit.objective] * 2, rel=1e-4, abs=1e-9 * C * unit)
    assert fit.converged and primal_and_dual(fit, fit.row_terms, fit.b) == both
    assert fit.row_terms.sum() == pytest.approx(0, abs=1e-5 * C)
    assert not (fit.alpha * fit.alpha_hat).any() and not fit.row_terms[fit.cases["inside"]].any()
    assert (fit.alpha_hat[fit.cases["above"]] == C).all()
    assert (fit.alpha[fit.cases["below"]] == C).all()
    assert sorted(np.concatenate(list(fit.cases.values()))) == list(range(len(y)))


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("unit", [1e-3, 1e6])
def test_smo_climbs_to_the_same_optimum(kernel, unit):
    X, y = wave(20)
    sample = sample_of(table_of(unit * (y + 100), x=X[:, 0]), REGRESSION)
    trained = train(sample, spec_of("svr", {"kernel": kernel}))
    answer, steps = trained.fit, list(display_of(trained).steps())
    for before, step in pairwise(steps):
        primal, dual = step.objectives
        assert np.count_nonzero(step.state.alpha != before.state.alpha) == 2
        assert before.objectives[1] * (1 - 1e-9) <= dual <= primal * (1 + 1e-7)
    end = steps[-1].fit
    assert end.converged and end.objective == pytest.approx(answer.objective, rel=1e-5)
    assert end.scores(X + 0.1) == pytest.approx(answer.scores(X + 0.1), abs=1e-4 * unit)


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
def test_auto_gives_the_same_fit_in_any_units(kernel):
    X, y = wave(100)
    usual = fitted(X, y, kernel=kernel)
    assert 0.2 < len(usual.cases["inside"]) / len(y) < 0.6 and np.ptp(usual.fitted) > 1.5
    for across, up in ((1, 1e5), (1, 1e-3), (1e4, 1), (1e-2, 1e9)):
        other = fitted(across * X, up * y, kernel=kernel)
        assert other.fitted / up == pytest.approx(usual.fitted, abs=1e-4)
    typed = fitted(X, y, kernel=kernel, C=usual.C, epsilon=usual.epsilon)
    assert typed.objective == usual.objective


def test_on_auto_too_a_far_outlier_pulls_no_harder_than_a_near_one():
    X, y = wave(30)
    near, far = (fitted(X, np.append(height, y[1:])) for height in (10, 1e6))
    assert far.fitted == pytest.approx(near.fitted, abs=1e-6)


def test_house_prices_on_auto_and_with_the_books_numbers(cases):
    sample = sample_of(read_table(cases / "house_prices.csv"), REGRESSION)
    auto, given = (train(sample, spec_of(text)).fit for text in ("svr", "svr:C=10,epsilon=0.05"))
    least_squares = train(sample, spec_of("least-squares")).coefficients()[0]
    assert auto.linear[0] == pytest.approx(least_squares, rel=0.1)
    assert 0.4 < len(auto.cases["inside"]) / len(sample) < 0.6
    w, b = given.linear
    slack = np.maximum(np.abs(sample.y - sample.X @ w - b) - 0.05, 0)
    assert given.objective == pytest.approx(w @ w / 2 + 10 * slack.sum())


@pytest.mark.parametrize(
    ("settings", "code"), [({"epsilon": 9}, "tube-holds-all"), ({"C": 1e-6}, "level")]
)
def test_a_level_line_is_explained_and_its_remedy_works(settings, code):
    X, y = wave(30)
    [note] = fitted(X, y, **settings).notes
    mended = {
        path.removeprefix("model."): value for path, value in note.remedies[0].changes.items()
    }
    assert note.code == code and np.ptp(fitted(X, y, **(settings | mended)).fitted) > 1


def test_a_penalty_beyond_all_precision_is_not_called_solved():
    fit = fitted(*wave(30), kernel="rbf", C=1e18, epsilon=0.01)
    assert [note.code for note in fit.notes] == ["not-converged"]


def test_limits():
    for text in ("svr:epsilon=-1", "svr:C=0", "svr:C=much"):
        with pytest.raises(StudioError, match="must be auto, or a number"):
            spec_of(text)
    with pytest.raises(Refusal, match="at most 50,000 rows"):
        fitted(*wave(50_001), kernel="rbf")
