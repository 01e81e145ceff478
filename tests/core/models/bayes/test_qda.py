"""QDA against scikit-learn and SciPy, on covariances with and without an inverse."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB

from mlstudio.core.base.blocks import Button
from mlstudio.core.base.marks import Handle
from mlstudio.core.base.notes import Refusal
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.evaluation.new_rows import probabilities
from mlstudio.core.learning.pipeline import pose, train
from mlstudio.core.lessons.facts import Facts
from mlstudio.core.models import spec_of
from mlstudio.core.models.qda.algorithm import Qda
from mlstudio.core.scene import analysis, player
from mlstudio.core.scene.changes import change, named_data, scene_of
from mlstudio.core.scene.layout import box_of
from mlstudio.core.views.canvas.frame import frame_of
from mlstudio.core.views.panes import results
from tests.course_tables import table_of, troubled

RANDOM = np.random.default_rng(2)
Y = np.repeat([0, 1, 2], [30, 20, 12])
X = np.einsum("ij,ijk->ik", RANDOM.normal(size=(62, 3)), RANDOM.normal(size=(3, 3, 3))[Y])
X += Y[:, None]


def fitted(X, y=Y, text="qda"):
    data = table_of((tuple("ABC"), y), **{f"a{j}": x for j, x in enumerate(X.T)})
    return train(sample_of(data, CLASSIFICATION), spec_of(text))


def chances(trained):
    return probabilities(trained, trained.scores(trained.sample.X))


def codes(trained):
    return [note.code for note in trained.notes]


@pytest.mark.parametrize(
    ("settings", "oracle"),
    [
        ("", QuadraticDiscriminantAnalysis()),
        ("priors=equal", QuadraticDiscriminantAnalysis(priors=[1 / 3] * 3)),
        ("priors=chosen,prior=0.75", QuadraticDiscriminantAnalysis(priors=[0.15, 0.1, 0.75])),
        ("covariance=shared", LinearDiscriminantAnalysis(solver="lsqr")),
        ("shrinkage=1", LinearDiscriminantAnalysis(solver="lsqr")),
        ("covariance=diagonal", GaussianNB(var_smoothing=0)),
    ],
)
def test_scikit_learns_probabilities_in_any_units(settings, oracle):
    expected = oracle.fit(X, Y).predict_proba(X)
    for moved in (X, X * (1e-170, 1, 1e120) + (0, 1e5, 0)):
        trained = fitted(moved, text=f"qda:{settings}")
        assert chances(trained) == pytest.approx(expected, abs=1e-7) and not trained.notes


def test_the_likelihood_is_the_density_of_the_reported_gaussians():
    wide = X * (1, 50, 0.1)
    fit = fitted(wide, text="qda:shrinkage=0.3").fit
    own = [np.cov(wide[k == Y].T, bias=True) for k in range(3)]
    report, pooled = fit.report(), np.average(own, axis=0, weights=np.bincount(Y))
    assert report["covariances"] == pytest.approx(0.7 * np.array(own) + 0.3 * pooled)
    pairs = zip(report["means"], report["covariances"], strict=True)
    expected = [multivariate_normal(*pair).logpdf(wide) for pair in pairs]
    assert fit.log_likelihoods(wide) == pytest.approx(np.array(expected))


def test_a_weight_counts_as_copies_of_a_row():
    trained, copies = fitted(X), RANDOM.integers(1, 4, len(Y))
    weighted = Qda(replace(trained.problem, weights=1.0 * copies), trained.spec.settings)
    repeated = fitted(X.repeat(copies, axis=0), Y.repeat(copies))
    assert weighted.scores(X) == pytest.approx(repeated.scores(X))


def test_constant_and_copied_columns_change_nothing():
    padded = fitted(np.column_stack([X, np.full(len(Y), 0.1), 3 * X[:, 0] - X[:, 1]]))
    assert chances(padded) == pytest.approx(chances(fitted(X)), abs=1e-8)
    assert codes(padded) == ["idle-directions"]


@pytest.mark.parametrize("rows", [51, 52, 53])
def test_a_class_with_too_few_points_for_an_inverse_still_wins_them(rows):
    apart = X[:rows] + 6 * (Y[:rows, None] == 2)
    trained = fitted(apart, Y[:rows])
    assert codes(trained) == ["singular-covariance"] and trained.notes[0].values["name"] == "C"
    assert (trained.predict(apart[50:] + 0.05) == 2).all()


def test_a_class_with_barely_enough_points_is_offered_shrinkage():
    (note,) = fitted(X[:54], Y[:54]).notes
    assert note.code == "few-points" and note.remedies[0].changes == {"model.shrinkage": 0.5}


def test_a_column_that_gives_the_class_away_is_used():
    assert (chances(fitted(np.column_stack([X, Y]))).argmax(axis=1) == Y).all()


def test_a_rare_word_does_not_take_over():
    sample = sample_of(troubled("words", CLASSIFICATION, 900), CLASSIFICATION)
    trained, test = train(sample.take(np.arange(200)), spec_of("qda")), np.arange(200, 900)
    assert codes(trained) == ["singular-covariance"]
    assert np.mean(trained.predict(sample.X[test]) != sample.y[test]) < 0.2


def test_too_many_numbers_are_refused():
    spec = spec_of("qda:degree=20")
    _features, problem = pose(fitted(X / 9).sample, spec)
    with pytest.raises(Refusal, match="too large"):
        Qda(problem, spec.settings)


def test_the_player_goes_from_the_priors_through_lda_to_the_fit():
    scene = scene_of(named_data("unequal"), spec_of("qda:priors=chosen,prior=0.2"))
    points = analysis.sample(scene).X
    first, _means, shared, _one, last = (step.fit.scores(points) for step in player.run_of(scene))
    lda = analysis.trained(change(scene, {"model": "lda:priors=chosen,prior=0.2"}))
    assert first == pytest.approx(np.full(100, np.log(0.25)))
    assert shared == pytest.approx(lda.scores(points) * lda.fit.odds_scale)
    assert np.array_equal(last, analysis.trained(scene).scores(points))


@pytest.mark.parametrize("data", ["stretched", "wine"])
def test_handles_follow_the_hand_and_no_ellipse_beats_the_learners(data):
    scene = change(scene_of(named_data("xor")), {"data": data, "model": "qda"})
    (found,) = results.details(scene)
    scene = change(scene, next(b for b in found.details if isinstance(b, Button)).changes)
    box = box_of(scene)

    def handles():
        return [mark for mark in frame_of(scene, box, (8, 8)).marks if isinstance(mark, Handle)]

    for n in range(6):
        place = RANDOM.uniform(box[::2], box[1::2])
        scene = change(scene, handles()[n].moved(*place))
        assert (handles()[n].x, handles()[n].y) == pytest.approx(place)
    own, best = (Facts(scene).get(f"tile.{who}_likelihood").value for who in ("own", "best"))
    assert own < best
