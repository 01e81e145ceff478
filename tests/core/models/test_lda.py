import numpy as np
import pytest
from scipy.special import softmax
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from mlstudio.core.base.blocks import Tiles
from mlstudio.core.base.marks import Line, Points
from mlstudio.core.data.generators import generate
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.files.tables import read_table
from mlstudio.core.learning.pipeline import train
from mlstudio.core.models import spec_of
from mlstudio.core.models.lda import Discriminants
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.scene.from_arrays import sample_and_spec
from mlstudio.core.views.canvas.frame import frame_of, plane_of
from tests.course_tables import troubled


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
    assert trained.fit.found.within == pytest.approx(np.array(expected["within_scatter"]["value"]))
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


def test_no_means_or_ellipses_are_drawn_over_words():
    data = troubled("words", CLASSIFICATION)
    for x, drawn in (("age", True), ("kind", False)):
        scene = Scene(data, (spec_of("lda"),)).with_view(x=x, y="b")
        trained = analysis.trained(scene)
        assert bool(list(trained.fit.marks(plane_of(scene, trained, (0, 1, 0, 1))))) == drawn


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
    weighted = Discriminants(X, y, copies.astype(float))
    repeated = Discriminants(X.repeat(copies, axis=0), y.repeat(copies))
    assert weighted.directions == pytest.approx(repeated.directions)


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


@pytest.mark.parametrize("text", ["lda", "lda:standardize=true"])
def test_the_drawn_line_is_the_best_that_a_student_can_do(text):
    scene = Scene(generate("stretched"), (spec_of(text),))
    trained = analysis.trained(scene)
    plane, X, y = plane_of(scene, trained, (-4, 4, -3, 3)), trained.sample.X, trained.sample.y

    def scored(start, end):
        blocks, marks = trained.fit.attempt(np.array([start, end], dtype=float), plane)
        tiles = [tile for block in blocks if isinstance(block, Tiles) for tile in block.tiles]
        return {tile.key: tile.value for tile in tiles}, marks

    (line,) = (mark for mark in trained.fit.marks(plane) if isinstance(mark, Line))
    best, _marks = scored(line.start, line.end)
    assert best["own_objective"] == pytest.approx(best["best_objective"])

    level, marks = scored((0, 1), (3, 1))
    first, second = X[y == 0, 0], X[y == 1, 0]
    within = len(first) * first.var() + len(second) * second.var()
    assert level["own_objective"] == pytest.approx((first.mean() - second.mean()) ** 2 / within)
    assert level["own_between"] == pytest.approx((first.mean() - second.mean()) ** 2)
    assert level["own_within"] == pytest.approx(within)
    assert level["own_objective"] < level["best_objective"]
    (feet,) = (mark.points for mark in marks if isinstance(mark, Points))
    assert feet == pytest.approx(np.column_stack([X[:, 0], np.ones(len(y))]))


@pytest.mark.parametrize("shown", [True, False])
def test_the_means_are_drawn_once_even_while_the_answer_is_hidden(shown):
    scene = Scene(generate("stretched"), (spec_of("lda"),)).with_view(model=shown, own=(0, 1, 3, 1))
    sample, marks = analysis.sample(scene), frame_of(scene, (-4, 4, -3, 3)).marks
    centres = [mark.points[0] for mark in marks if isinstance(mark, Points) and mark.size > 1]
    means = [sample.X[sample.y == k].mean(axis=0) for k in (0, 1)]
    assert np.array(centres) == pytest.approx(np.array(means))
