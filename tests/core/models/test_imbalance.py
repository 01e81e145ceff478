from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.naive_bayes import GaussianNB

from mlstudio.core.base.marks import Points
from mlstudio.core.data.generators import generate, points_table
from mlstudio.core.learning.display import groups_of
from mlstudio.core.learning.pipeline import train
from mlstudio.core.learning.wrappers.threshold import balanced_cut
from mlstudio.core.models import spec_of
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.scene.changes import change
from mlstudio.core.views.canvas.frame import plane_of
from tests.displays import display_of, displays_of

RARE = generate("imbalanced", {"minority": 0.1, "overlap": 0.9, "seed": 2})
REMEDIES = ["threshold", "weights", "undersample", "easy-ensemble", "oversample", "smote"]
SAMPLE = analysis.sample(Scene(RARE, (spec_of("lda"),)))
X, Y = SAMPLE.X, SAMPLE.y
COMMON, FEW = np.bincount(Y)


def fitted(text, sample=SAMPLE):
    return train(sample, spec_of(text))


@pytest.mark.parametrize("model", ["logistic:l2=0", "svm:C=1", "knn:k=15"])
@pytest.mark.parametrize("remedy", REMEDIES)
def test_every_remedy_finds_more_of_the_rare_class(model, remedy):
    fresh = analysis.sample(Scene(generate("imbalanced", {"points": 2000}), (spec_of("lda"),)))
    plain, mended = (
        fitted(text).predict(fresh.X[fresh.y == 1]).mean()
        for text in (model, f"{model},imbalance={remedy}")
    )
    assert plain < 0.6 and mended > plain + 0.15


def test_class_weights_agree_with_scikit_learn():
    oracle = LogisticRegression(class_weight="balanced", solver="newton-cholesky", tol=1e-12)
    scores = fitted("logistic:l2=1,imbalance=weights").scores(X)
    assert scores == pytest.approx(oracle.fit(X, Y).decision_function(X), abs=1e-6)


def test_the_threshold_rescales_the_odds():
    plain, moved = fitted("logistic"), fitted("logistic:imbalance=threshold")
    assert np.exp(moved.scores(X)) == pytest.approx(np.exp(plain.scores(X)) * COMMON / FEW)
    w, b = moved.coefficients()
    assert X @ w + b == pytest.approx(moved.scores(X))


def test_rescaling_many_classes_is_using_equal_priors():
    y = np.where(np.arange(len(Y)) % 5 == 0, 2, Y)
    moved = fitted(
        "naive-bayes:imbalance=threshold,variance=likeliest",
        replace(SAMPLE, y=y, labels=("A", "B", "C")),
    )
    assert np.array_equal(moved.predict(X), GaussianNB(priors=[1 / 3] * 3).fit(X, y).predict(X))


def test_without_odds_the_threshold_has_the_best_balanced_accuracy():
    scores = (X[:, 0] * 2).round()  # with many ties
    best = max(balanced_accuracy_score(Y, scores > cut) for cut in np.unique(scores))
    assert balanced_accuracy_score(Y, scores > balanced_cut(scores, Y)) == pytest.approx(best)
    assert balanced_cut(np.array([-1.0, 3.0]), np.array([0, 1])) == 0


def test_a_moved_threshold_leaves_the_margins_where_they_were():
    moved = fitted("svm:imbalance=threshold")
    on_margin = next(group.ids for group in display_of(moved).groups() if group.key == "support")
    distances = np.abs(moved.scores(X[on_margin])[:, None] - moved.fit.margins).min(axis=1)
    assert len(on_margin) and distances.max() < 1e-6 and moved.fit.report()["threshold"] != 0


def test_no_threshold_is_read_into_the_rounding_noise_of_a_flat_fit():
    data = points_table([(0, 0), (2, 0), (0, 2), (2, 2), (1, 1)], [0, 0, 0, 0, 1])
    trained = analysis.trained(Scene(data, (spec_of("svm:imbalance=threshold"),)))
    assert trained.notes[-1].code == "threshold-unmoved" and not trained.predict(X).any()


def test_lda_s_threshold_is_not_moved_twice():
    equal = fitted("lda:priors=equal").scores(X)
    assert fitted("lda:imbalance=threshold").scores(X) == pytest.approx(equal)
    moved = fitted("lda:imbalance=threshold,priors=equal")
    assert np.array_equal(moved.scores(X), equal)
    assert [note.code for note in moved.notes] == ["threshold-unmoved"]


def test_undersampling_is_a_fit_to_the_kept_rows():
    trained = fitted("svm:imbalance=undersample")
    groups = {group.key: group.ids for group in groups_of(displays_of(trained))}
    kept = ~np.isin(SAMPLE.ids, groups["dropped"])
    direct = fitted("svm", SAMPLE.take(kept))
    assert np.bincount(Y[kept]).tolist() == [FEW, FEW]
    assert trained.scores(X) == pytest.approx(direct.scores(X))
    assert sorted(np.concatenate(list(groups.values()))) == SAMPLE.ids.tolist()
    alpha = trained.fit.report()["alpha"]
    assert (alpha * (2 * Y - 1)) @ X == pytest.approx(trained.coefficients()[0], abs=1e-6)


def test_erasing_a_dropped_row_does_not_deal_the_others_anew():
    trained = fitted("lda:imbalance=undersample")
    without = SAMPLE.take(np.arange(len(Y)) != trained.fit.dropped[0])
    assert np.array_equal(fitted("lda:imbalance=undersample", without).scores(X), trained.scores(X))


def test_an_ensemble_of_lines_is_their_mean_and_wastes_fewer_rows():
    trained = fitted("svm:imbalance=easy-ensemble,members=5")
    report, (w, b) = trained.fit.report(), trained.coefficients()
    lines = np.array([part.linear[0] for part in trained.fit.inner.parts])
    assert len(np.unique(lines, axis=0)) == 5 and w == pytest.approx(lines.mean(axis=0))
    assert trained.scores(X) == pytest.approx(X @ w + b) and trained.fit.margins == (-1, 1)
    assert 0 < report["dropped"] < COMMON - 2 * FEW


def test_oversampling_copies_rare_rows_only():
    fit = fitted("lda:imbalance=oversample").fit
    added = fit.inner.problem.X[fit.inner.problem.ids < 0]
    assert len(added) == COMMON - FEW == fit.report()["added"]
    assert set(map(tuple, added)) <= set(map(tuple, X[Y == 1]))


@pytest.mark.parametrize("degree", [1, 3])
def test_smote_s_points_lie_between_near_neighbours_and_are_drawn_there(degree):
    scene = Scene(RARE, (spec_of(f"knn:imbalance=smote,degree={degree}"),))
    trained = analysis.trained(scene)
    fit, inputs = trained.fit, trained.problem.X
    first, second = fit.draw.parents
    assert (Y[fit.draw.parents] == 1).all() and (first != second).all()
    distances = np.linalg.norm(inputs[first, None] - inputs[Y == 1], axis=2)
    span = np.linalg.norm(inputs[first] - inputs[second], axis=1)
    assert (span <= np.sort(distances, axis=1)[:, 5] + 1e-12).all()
    added = fit.inner.problem.X[len(Y) :]
    legs = sum(np.linalg.norm(added - inputs[rows], axis=1) for rows in (first, second))
    assert legs == pytest.approx(span)
    marks = displays_of(trained)[-1].marks(plane_of(scene, trained, (-4, 4, -3, 3)))
    (drawn,) = (mark.points for mark in marks if isinstance(mark, Points))
    assert drawn == pytest.approx(added[:, :2])


@pytest.mark.parametrize("remedy", REMEDIES[2:])
def test_the_seed_decides(remedy):
    same, again, other = (fitted(f"lda:imbalance={remedy},seed={s}").scores(X) for s in (1, 1, 2))
    assert np.array_equal(same, again) and not np.array_equal(same, other)


def test_test_rows_are_never_touched():
    scene = Scene(RARE, (spec_of("lda:imbalance=smote"),))
    scene = change(scene, {"testing.method": "holdout"})
    held_out, fit = analysis.shown_split(scene).test, analysis.trained(scene).fit
    assert len(held_out) and not np.isin(held_out, fit.inner.problem.ids).any()
    assert not np.isin(held_out, fit.problem.ids[fit.draw.parents]).any()


@pytest.mark.parametrize(
    ("classes", "code"), [([0, 0, 0, 1], "smote-alone"), ([0, 0, 1, 1], "already-balanced")]
)
def test_where_smote_can_do_little_it_says_so(classes, code):
    data = points_table([(0, 0), (1, 0), (0, 1), (3, 3)], classes)
    trained = analysis.trained(Scene(data, (spec_of("lda:imbalance=smote"),)))
    assert [note.code for note in trained.notes] == [code]
