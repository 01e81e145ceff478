import numpy as np
import pytest
from scipy.special import softmax
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.files.tables import read_table
from mlstudio.core.learning.pipeline import train
from mlstudio.core.models import spec_of
from mlstudio.core.models.lda.algorithm import Scatter, best_directions
from mlstudio.core.scene.from_arrays import sample_and_spec


def lda(X, y, **settings):
    return train(*sample_and_spec(np.array(X, dtype=float), y, "lda", settings)[:2])


def clouds(classes, d, seed=0):
    random = np.random.default_rng(seed)
    y = np.minimum(np.arange(90) % (classes + 1), classes - 1)  # the last class is twice the size
    return (random.normal(size=(90, d)) + random.normal(size=(classes, d))[y]) @ random.normal(
        size=(d, d)
    ), y


def from_file(path):
    trained = train(sample_of(read_table(path), CLASSIFICATION), spec_of("lda:priors=equal"))
    return trained, np.count_nonzero(trained.predict(trained.sample.X) != trained.sample.y)


def codes(trained):
    return [note.code for note in trained.notes]


def test_watermelon(reference, answers):
    expected = answers["cases"]["watermelon-lda"]["expected"]
    trained, errors = from_file(reference / "watermelon_3.0a.csv")
    assert trained.coefficients()[0] == pytest.approx(expected["w_scatter"]["value"], abs=1e-12)
    assert trained.fit.scatter.within == pytest.approx(
        np.array(expected["within_scatter"]["value"])
    )
    assert errors == expected["training_errors_midpoint"]["value"]


@pytest.mark.parametrize("case", ["iris-lda-mass", "iris-lda-uci"])
def test_iris(reference, answers, case):
    expected = answers["cases"][case]["expected"]
    trained, errors = from_file(reference / answers["cases"][case]["file"])
    report = trained.fit.report()
    for direction, key in zip(report["directions"], ("ld1", "ld2"), strict=True):
        published = np.array(expected[key]["value"])
        signed = direction * np.sign(direction @ published)
        assert signed == pytest.approx(published, abs=expected[key]["abs_tol"])
    trace = expected["proportion_of_trace"]
    assert report["proportion_of_trace"] == pytest.approx(trace["value"], abs=trace["abs_tol"])
    assert errors == expected["training_errors"]["value"]


@pytest.mark.parametrize(("classes", "d"), [(2, 1), (2, 5), (3, 2), (5, 2), (4, 6)])
def test_agrees_with_scikit_learn_given_equal_priors(classes, d):
    X, y = clouds(classes, d)
    oracle = LinearDiscriminantAnalysis(priors=np.full(classes, 1 / classes)).fit(X, y)
    places = np.random.default_rng(1).normal(size=(500, d)) * 3
    assert np.array_equal(lda(X, y, priors="equal").predict(places), oracle.predict(places))


@pytest.mark.parametrize(("classes", "d"), [(2, 1), (2, 5), (3, 2), (5, 2)])
def test_priors_from_the_data_give_scikit_learn_s_posteriors(classes, d):
    X, y = clouds(classes, d)
    places = np.random.default_rng(1).normal(size=(500, d))
    scores = lda(X, y).scores(places)
    if classes == 2:
        scores = np.column_stack([0 * scores, len(y) * scores])
    expected = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y).predict_proba(places)
    assert softmax(scores, axis=1) == pytest.approx(expected)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("scale", "shift"), [(1e9, 0), (1e-9, 0), ((1e90, 1e-90, 1), 0), (1, 1e9), (1e-200, 0)]
)
def test_units_change_nothing(classes, scale, shift):
    X, y = clouds(classes, 3)
    plain, moved = lda(X, y), lda(X * scale + shift, y)
    assert moved.scores(X * scale + shift) == pytest.approx(plain.scores(X), abs=1e-4)
    assert not moved.notes


def test_nearly_dependent_inputs_keep_their_digits():
    X, y = clouds(2, 2)
    squeezed = np.column_stack([X[:, 0], X[:, 0] + 1e-8 * X[:, 1]])
    assert lda(squeezed, y).scores(squeezed) == pytest.approx(lda(X, y).scores(X), abs=1e-7)


def test_a_weight_is_as_good_as_a_copy():
    X, y = clouds(3, 4)
    copies = 1 + np.arange(len(y)) % 3
    weighted = Scatter(X, y, copies.astype(float))
    repeated = Scatter(X.repeat(copies, axis=0), y.repeat(copies))
    assert best_directions(weighted)[1] == pytest.approx(best_directions(repeated)[1])


@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[0], [1], [1]], [0, 1, 1]),
        ([(0, 0), (1, 2)], [0, 1]),
        ([(0, 0), (1, 2), (5, 1)], [0, 1, 2]),
        ([(0.1, 0), (0.1, 50), (0.3, 1), (0.3, 90)], [0, 0, 1, 1]),
        (np.random.default_rng(0).normal(size=(8, 30)), [0, 1] * 4),
    ],
)
def test_singular_scatter_still_separates_and_says_so(X, y):
    trained = lda(X, y)
    assert trained.predict(np.array(X, dtype=float)).tolist() == y
    assert codes(trained) == ["singular-scatter"] and "regularised" in trained.notes[0].text


def test_redundant_inputs_change_nothing():
    X, y = clouds(2, 2)
    padded = np.column_stack([X, X @ (0.3, -0.7), np.full(len(y), 0.1)])
    trained = lda(padded, y)
    assert trained.scores(padded) == pytest.approx(lda(X, y).scores(X))
    assert codes(trained) == ["singular-scatter"] and not trained.fit.report()["regularised"]


def test_equal_means_give_no_line():
    trained = lda([(0.1, 0.1), (0.7, 0.7), (0.1, 0.7), (0.7, 0.1)], [0, 0, 1, 1])
    assert not trained.coefficients()[0].any() and codes(trained) == ["same-means"]
