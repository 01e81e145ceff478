import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mlstudio.core.base import cancel
from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.parameters import resolve
from mlstudio.core.data import edits
from mlstudio.core.data.generators import generate, points_table
from mlstudio.core.data.sample import sample_of
from mlstudio.core.evaluation import estimates
from mlstudio.core.evaluation.estimates import estimate, true_loss
from mlstudio.core.evaluation.evaluate_report import evaluate_report
from mlstudio.core.evaluation.splits import splits_of
from mlstudio.core.evaluation.testing import PARAMETERS
from mlstudio.core.learning.pipeline import train
from mlstudio.core.models import spec_of

LOGISTIC = spec_of("logistic")


def how(method, **values):
    return resolve(PARAMETERS, {"method": method, **values})


def codes(found):
    return [note.code for note in found.notes]


@pytest.fixture
def fits(monkeypatch):
    """The samples that were fitted to."""
    seen = []
    monkeypatch.setattr(
        estimates, "train", lambda rows, spec: seen.append(rows) or train(rows, spec)
    )
    return seen


@pytest.mark.parametrize("method", ["holdout", "cv", "loo", "bootstrap"])
def test_errors_agree_with_scikit_learn_on_the_same_splits(method):
    data, testing = generate("overlapping", {"points": 30, "overlap": 2}), how(method, repeats=2)
    sample, pairs = (
        sample_of(data, data.task),
        [(s.train, s.test) for s in splits_of(data, testing)],
    )
    theirs = make_pipeline(StandardScaler(), LogisticRegression(C=0.5, tol=1e-10))
    accuracies = cross_val_score(theirs, sample.X, sample.y, cv=pairs)
    found = estimate(data, spec_of("logistic:l2=2,standardize=true"), testing)
    assert found.losses == pytest.approx(1 - accuracies)
    assert found.loss == pytest.approx(
        1 - np.average(accuracies, weights=[len(p[1]) for p in pairs])
    )


def test_squared_error_agrees_with_scikit_learn():
    data = generate("line")
    sample, pairs = (
        sample_of(data, data.task),
        [(s.train, s.test) for s in splits_of(data, how("cv"))],
    )
    predicted = cross_val_predict(LinearRegression(), sample.X, sample.y, cv=pairs)
    found = estimate(data, spec_of("least-squares"), how("cv"))
    assert found.loss == pytest.approx(np.mean((predicted - sample.y) ** 2))


@pytest.mark.parametrize("method", ["holdout", "cv", "bootstrap"])
@pytest.mark.parametrize("remedy", ["smote", "oversample", "undersample", "easy-ensemble"])
def test_no_preprocessing_or_resampling_sees_a_test_row(method, remedy):
    """Wrecking all test rows but one must leave that one's score exactly as it was."""
    data = generate("imbalanced", {"points": 60, "minority": 0.3})
    data = edits.set_cells(data, np.arange(0, 60, 5), {"x₂": np.nan})
    spec = spec_of(f"logistic:l2=1,standardize=true,degree=2,imbalance={remedy}")
    testing = how(method, folds=3)
    split = splits_of(data, testing)[0]

    def score(wrecked):
        cells = {"x₁": 1e3, "x₂": -1e3, "y": 1 - data.classes()[wrecked]}
        return estimate(edits.set_cells(data, wrecked, cells), spec, testing).parts[0].scores[0]

    untouched = estimate(data, spec, testing).parts[0].scores[0]
    assert score(split.test[1:]) == untouched
    assert score(np.unique(split.train)[:3]) != untouched


@pytest.mark.parametrize("method", ["holdout", "cv", "bootstrap"])
@pytest.mark.parametrize("model", ["logistic:l2=1,degree=3,standardize=true", "knn:k=1"])
def test_estimates_stay_near_chance_on_noise(method, model):
    testing = how(method, folds=3, share=0.3)
    sets = (generate("noise", {"seed": seed, "points": 400}) for seed in range(20))
    losses = [estimate(data, spec_of(model), testing).loss for data in sets]
    assert np.mean(losses) == pytest.approx(0.5, abs=0.03)  # three standard errors


def test_leave_one_out_explains_its_failure_on_noise():
    data, majority = generate("noise"), spec_of("logistic:l2=1000000")
    found = estimate(data, majority, how("loo"))
    assert (found.loss, "loo-below-chance" in codes(found)) == (1, True)
    assert estimate(data, majority, how("cv")).loss == pytest.approx(0.5, abs=0.2)
    assert codes(estimate(generate("overlapping"), LOGISTIC, how("loo"))) == []


def test_a_fold_that_trains_on_one_class_predicts_it():
    data = points_table([(0, 0), (1, 1), (2, 0), (9, 9)], [0, 0, 0, 1])
    found = estimate(data, spec_of("svm"), how("loo"), threshold=-0.1)
    assert found.predictions[-1].tolist() == [0]
    assert found.loss == 0.25
    assert "one-class-fold" in codes(found)


def test_an_emptied_fold_is_passed_over():
    data = generate("overlapping")
    data = edits.erase_rows(data, splits_of(data, how("cv"))[3].test)
    found = estimate(data, LOGISTIC, how("cv"))
    assert [part.number for part in found.parts] == [0, 1, 2, 4, 5, 6, 7, 8, 9]
    assert codes(found) == ["empty-split"]


@pytest.mark.parametrize(
    ("data", "model", "method", "code"),
    [
        (generate("noise"), "hard-svm", "cv", "split-refused"),
        (generate("noise"), "kmeans", "cv", "no-predictions"),
        (points_table([(0, 0), (1, 1)], [0, 0]), "svm", "cv", "too-many-folds"),
        (points_table([(0, 0), (1, 1)], [0, 0]), "svm", "none", "one-class"),
        (points_table([(0, 0), (1, 1)], [0, 1]), "svm", "holdout", "nothing-to-test"),
        (points_table([(0, 0), (1, 1)], [0, 1]), "svm", "bootstrap", "nothing-to-test"),
        (generate("noise", {"points": 50_000}), "svm", "cv", "too-many-repeats"),
    ],
)
def test_no_estimate_is_one_sentence(data, model, method, code):
    with pytest.raises(Refusal) as caught:
        estimate(data, spec_of(model), how(method, repeats=1000))
    assert caught.value.note.code == code
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_threshold_refits_nothing(fits):
    data = generate("overlapping")
    plain, eager = (estimate(data, LOGISTIC, how("cv"), t).measures.values for t in (0, -50))
    assert plain["recall"] < eager["recall"] == 1
    assert len(fits) == 10


def test_a_cancelled_estimate_stops_at_once_and_resumes(fits):
    data, steps = generate("overlapping"), []
    token = cancel.unwanted.set(lambda: len(steps) == 4)
    with pytest.raises(cancel.Cancelled):
        evaluate_report(data, LOGISTIC, how("cv"), progress=lambda *step: steps.append(step))
    cancel.unwanted.reset(token)
    assert (steps[-1], len(fits)) == ((4, 10), 4)
    resumed = estimate(data, LOGISTIC, how("cv"))
    assert len(fits) == 10
    assert resumed.loss == estimate(replace(data), LOGISTIC, how("cv")).loss


def test_the_true_error_of_a_line_is_as_in_closed_form():
    data = generate("overlapping")
    trained = train(sample_of(data, data.task), LOGISTIC)
    w, b = trained.coefficients()
    along, size = w @ (1.2, 0.6), np.linalg.norm(w)
    expected = (norm.cdf((0.7 - b - along) / size) + norm.cdf((b - 0.7 - along) / size)) / 2
    assert true_loss(data.origin, trained, 0.7) == pytest.approx(expected, abs=3e-4)


def test_a_class_added_by_hand_is_never_truly_right():
    data = edits.add_class(generate("overlapping"))
    data = edits.set_cells(data, data.ids[data.classes() == 1], {"y": 2.0})
    assert true_loss(data.origin, train(sample_of(data, data.task), LOGISTIC)) > 0.5


def test_the_report_has_the_estimates_numbers():
    data, testing = generate("overlapping"), how("cv", folds=4, repeats=2)
    report, found = evaluate_report(data, LOGISTIC, testing), estimate(data, LOGISTIC, testing)
    assert (report["method"], report["metrics"]) == ("cv", found.measures.values)
    assert [entry["metrics"]["error"] for entry in report["splits"]] == found.losses.tolist()
    last = report["splits"][-1]
    assert (last["repeat"], last["fold"], last["train_rows"], last["test_rows"]) == (2, 4, 45, 15)
