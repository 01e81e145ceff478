import numpy as np
import pytest
from sklearn import metrics

from mlstudio.core.data.sample import Sample
from mlstudio.core.data.tasks import CLASSIFICATION, REGRESSION
from mlstudio.core.evaluation.measures import by_class, macro, mean_cost, measure


def rows(y, count=None, positive=None):
    y = np.asarray(y)
    task = CLASSIFICATION if count else REGRESSION
    return Sample(
        task, y[:, None], y, np.arange(len(y)), (), tuple("ABCDE"[: count or 0]), positive
    )


def guesses(count, seed):
    rng = np.random.default_rng(seed)
    y = rng.integers(count, size=80)
    return y, np.where(rng.random(80) < 0.5, y, rng.integers(count, size=80))


@pytest.mark.parametrize("positive", [0, 1])
def test_two_classes_agree_with_scikit_learn(positive):
    y, predicted = guesses(2, positive)
    found, options = measure(rows(y, 2, positive), predicted), {"pos_label": positive}
    assert found.values == pytest.approx(
        {
            "error": metrics.zero_one_loss(y, predicted),
            "precision": metrics.precision_score(y, predicted, **options),
            "recall": metrics.recall_score(y, predicted, **options),
            "f1": metrics.f1_score(y, predicted, **options),
        }
    )
    expected = metrics.confusion_matrix(y, predicted, labels=[1 - positive, positive])
    assert found.confusion.tolist() == expected.tolist()
    f_beta = metrics.fbeta_score(y, predicted, beta=3, **options)
    assert by_class(found.confusion, 3)[-1][2] == pytest.approx(f_beta)
    costs = np.where(y == positive, 5, 1) * (y != predicted)
    assert mean_cost(found.confusion, 5) == pytest.approx(costs.mean())


def test_a_mistake_between_two_other_classes_costs_one():
    confusion = np.array([[5, 2, 1], [0, 4, 0], [3, 0, 5]])
    assert mean_cost(confusion, 10) == pytest.approx((2 + 1 + 10 * 3) / 20)


@pytest.mark.parametrize("average", ["macro", "micro"])
def test_averages_agree_with_scikit_learn(average):
    y, predicted = guesses(4, 2)
    found = measure(rows(y, 4), predicted)
    ours = [found.values[f"{average}_{name}"] for name in ("precision", "recall", "f1")]
    theirs = metrics.precision_recall_fscore_support(y, predicted, average=average)
    assert ours == pytest.approx(theirs[:3])
    f_beta = metrics.fbeta_score(y, predicted, beta=0.5, average="macro")
    assert macro(found.confusion, 0.5)[2] == pytest.approx(f_beta)
    p, r = found.values["precision"], found.values["recall"]
    assert found.values["f1_of_macro"] == pytest.approx(2 * p * r / (p + r))


def test_regression_agrees_with_scikit_learn():
    y, predicted = np.random.default_rng(0).normal(size=(2, 50))
    expected = {
        "mse": metrics.mean_squared_error(y, predicted),
        "r2": metrics.r2_score(y, predicted),
    }
    assert measure(rows(y), predicted).values == pytest.approx(expected)


def test_precision_without_a_predicted_positive_is_undefined():
    found = measure(rows([1, 0, 0], 2), np.zeros(3, dtype=int))
    assert (found.values["precision"], found.values["recall"]) == (None, 0)
    assert [note.code for note in found.notes] == ["precision-undefined"]


def test_a_class_that_is_only_predicted_still_counts():
    for classes in (None, np.array([1])):
        found = measure(rows([1, 1], 2), np.array([0, 1]), classes)
        assert found.confusion.tolist() == [[0, 0], [1, 1]]
        assert found.loss == 0.5


@pytest.mark.parametrize(
    ("sample", "predicted", "key", "code"),
    [
        (rows([0.1, 0.1, 0.1]), [0.0, 0.1, 0.2], "r2", "r2-undefined"),
        (rows([1.0, 2.0]), [1e200, np.nan], "mse", "mse-undefined"),
        (rows(np.zeros(0)), [], "mse", "no-rows"),
        (rows(np.zeros(0, dtype=int), 2), [], "error", "no-rows"),
        (rows([0, 0], 2), [0, 1], "recall", "recall-undefined"),
        (rows([0, 1, 2], 3), [0, 1, 1], "macro_precision", "precision-undefined"),
    ],
)
def test_what_is_undefined_is_none_and_says_why(sample, predicted, key, code):
    found = measure(sample, np.array(predicted))
    assert found.values[key] is None
    assert [note.code for note in found.notes] == [code]
