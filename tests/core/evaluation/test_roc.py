from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn import metrics

from mlstudio.core.data.generators import generate
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.evaluation.estimates import Scored
from mlstudio.core.evaluation.roc import Ranking, against_the_rest

tied_rows = st.lists(st.tuples(st.integers(-4, 4), st.booleans()), min_size=2, max_size=40)
both_kinds = tied_rows.filter(lambda rows: len({positive for _score, positive in rows}) == 2)


def ranked(rows):
    scores, y = np.array(rows, dtype=float).T
    return Ranking(scores, y == 1), scores, y == 1


@given(both_kinds)
def test_curves_with_ties_agree_with_scikit_learn(rows):
    ranking, scores, y = ranked(rows)
    fpr, tpr, _thresholds = metrics.roc_curve(y, scores, drop_intermediate=False)
    assert (ranking.fpr, ranking.tpr) == (pytest.approx(fpr), pytest.approx(tpr))
    assert ranking.auc == pytest.approx(metrics.roc_auc_score(y, scores))
    theirs = np.array(metrics.precision_recall_curve(y, scores)[:2])[:, -2::-1]
    assert np.array(ranking.precision_recall(ranking.called[1:])) == pytest.approx(theirs)


@given(both_kinds)
def test_each_threshold_gives_its_stop(rows):
    ranking, scores, y = ranked(rows)
    for stop, threshold in enumerate(ranking.thresholds):
        assert ranking.stop_at(threshold) == stop
        cells = np.bincount(2 * y + (scores > threshold), minlength=4)
        assert ranking.confusion(stop).ravel().tolist() == cells.tolist()
    assert ranking.thresholds[ranking.stop_at(0)] == 0


@given(both_kinds)
def test_the_cost_curve_is_the_lowest_of_all_lines(rows):
    ranking, shares = ranked(rows)[0], np.linspace(0, 1, 2001)
    lowest = (np.outer(1 - ranking.tpr, shares) + np.outer(ranking.fpr, 1 - shares)).min(axis=0)
    assert np.allclose(ranking.cost(ranking.cheapest(shares), shares), lowest)
    assert ranking.expected_cost == pytest.approx(np.trapezoid(lowest, shares), abs=1e-5)


def test_the_break_even_point_averages_over_ways_to_break_a_tie():
    rows = [(3, True), (2, True), (2, False), (2, False), (2, True), (2, False), (1, True)]
    orders = permutations(positive for score, positive in rows if score == 2)
    expected = np.mean([(1 + sum(order[:3])) / 4 for order in orders])
    assert ranked(rows)[0].break_even == pytest.approx(expected)


def test_infinite_and_adjacent_scores_have_finite_thresholds():
    scores = np.array([np.inf, np.nextafter(1.0, 2), 1.0, -np.inf])
    ranking = Ranking(scores, np.array([True, True, False, False]))
    assert np.isfinite(ranking.thresholds).all()
    assert [ranking.stop_at(t) for t in ranking.thresholds[1:-1]] == [1, 2, 3]
    assert ranking.auc == 1


def test_a_long_curve_is_drawn_from_few_stops():
    rng = np.random.default_rng(0)
    y = rng.random(20_000) < 0.05
    ranking = Ranking(y + rng.normal(size=len(y)), y)
    stops = ranking.landmarks(1000)
    assert len(stops) <= 1000
    assert (stops[0], stops[-1]) == (0, len(y))
    area = np.trapezoid(ranking.tpr[stops], ranking.fpr[stops])
    assert area == pytest.approx(ranking.auc, abs=2e-4)


def test_one_against_the_rest_agrees_with_scikit_learn():
    sample, rng = sample_of(generate("several"), CLASSIFICATION), np.random.default_rng(0)
    scores = np.eye(3)[sample.y] + rng.normal(size=(90, 3)) + 9 * rng.normal(size=(90, 1))
    rankings = against_the_rest(sample, [Scored(np.arange(90), scores, np.arange(3), True)])
    theirs = metrics.roc_auc_score(sample.y, softmax(scores, 1), multi_class="ovr", average=None)
    assert [rankings[k].auc for k in range(3)] == pytest.approx(theirs)
