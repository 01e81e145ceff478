import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

import mlstudio


def test_lists_arrays_and_frames_give_scikit_learns_answer():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 3))
    y = np.where(X @ (1, -2, 0.5) + rng.logistic(size=80) > 0, "yes", "no")
    oracle = LogisticRegression(C=0.5, tol=1e-12).fit(X, y)
    for given in ((X, y), (X.tolist(), list(y)), (pd.DataFrame(X, columns=[*"abc"]), pd.Series(y))):
        result = mlstudio.fit(*given, "logistic", l2=2)
        assert result.coefficients == pytest.approx(oracle.coef_[0], abs=1e-6)
        assert result.metrics["error"] == pytest.approx(1 - oracle.score(X, y))
    assert (result.features, result.classes, result.rows) == (["a", "b", "c"], ["no", "yes"], 80)


def test_classes_sort_by_value_and_gaps_are_counted():
    result = mlstudio.fit([0, 1, np.nan, 3, 4, 5], ["9", "9", "9", "10", "10", None], "lda")
    assert (result.classes, result.rows) == (["9", "10"], 5)
    assert {"no-label", "filled"} <= {note["code"] for note in result.notes}


@pytest.mark.parametrize(
    "y",
    [
        ["a", np.nan, "b", "b"],
        pd.Series(["a", pd.NA, "b", "b"], dtype="string"),
        np.ma.masked_equal(["a", "?", "b", "b"], "?"),
    ],
)
def test_a_missing_label_is_never_a_class(y):
    result = mlstudio.fit([0, 1, 2, 3], y, "svm")
    assert (result.classes, result.rows) == (["a", "b"], 3)


def test_a_masked_attribute_is_missing():
    result = mlstudio.fit(np.ma.masked_equal([1, -999, 3], -999), [2, 4, 6], "least-squares")
    assert result.coefficients == pytest.approx([2])


@pytest.mark.parametrize("standardize", [False, True])
def test_lda_has_coefficients_for_each_of_many_classes(standardize):
    y = np.arange(60) % 3
    X = np.random.default_rng(0).normal(size=(60, 2)) * (5, 1) + np.c_[y + 10, y**2]
    result = mlstudio.fit(X, y, "lda", standardize=standardize)
    oracle = LinearDiscriminantAnalysis().fit(X, y)
    ours, theirs = X @ result.coefficients.T + result.intercept, oracle.decision_function(X)
    # The pooled variance may be over 57 degrees of freedom or over all 60 rows.
    ratio = np.diff(ours) / np.diff(theirs)
    assert ratio == pytest.approx(ratio[0, 0]) and 0.949 < ratio[0, 0] < 1.001


def test_a_kernel_svm_has_an_intercept():
    X, y = [[0, 0], [1, 1], [0, 1], [2, 0], [3, 3]], [0, 0, 1, 1, 0]
    oracle = SVC(C=10, gamma=0.5, tol=1e-9).fit(X, y)
    result = mlstudio.fit(X, y, "svm", C=10, kernel="rbf", gamma=0.5)
    assert result.intercept == pytest.approx(oracle.intercept_[0], abs=1e-4)


@pytest.mark.parametrize(
    ("y", "model"), [([0, 1, 0, 1], "logistic"), ([2, 4, 6, 9], "least-squares"), (None, "kmeans")]
)
def test_the_model_may_be_left_out(y, model):
    assert mlstudio.fit([1, 2, 3, 4], y).model == model


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([[1, 2], [3]], [0, 1], "table of numbers"),
        ([[1], [np.inf]], [0, 1], "infinite"),
        ([[1], [2]], [0, 1, 1], "2 rows"),
        ([[1], [2]], [1, 1], "second class"),
        (np.empty((0, 2)), [], "no points"),
        ([[1], [2]], None, "needs a target"),
        (np.arange(60), np.arange(60), "at most 50"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(X, y, cause):
    with pytest.raises(ValueError, match=cause):
        mlstudio.fit(X, y, "svm")


def test_fitting_imports_neither_qt_nor_the_big_libraries():
    script = (
        "import sys, mlstudio\n"
        "for model in ('svm', 'logistic', 'lda', 'least-squares'):\n"
        "    mlstudio.fit([[0, 1], [1, 0], [2, 2], [3, 1]], [0, 1, 0, 1], model)\n"
        "print([name for name in ('PySide6', 'scipy', 'sklearn') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_a_many_class_svm_reports_each_learners_multipliers():
    X, y = np.random.default_rng(1).normal(size=(30, 2)), np.arange(30) % 3
    result = mlstudio.fit(X + y[:, None], y, "svm", multiclass="ovo")
    signs = result.code[y].T
    assert (result.alpha * signs) @ (X + y[:, None]) == pytest.approx(result.coefficients)
    assert result.dual_objective == pytest.approx(result.objective)
