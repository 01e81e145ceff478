"""What the out-of-bag rows tell of an ensemble: how its members do, and what they rely on."""

from dataclasses import dataclass

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, thinned
from mlstudio.core.base.caches import table_cache
from mlstudio.core.data.sample import Sample
from mlstudio.core.learning.ensembles.bagged import Bagged, OutOfBag
from mlstudio.core.learning.ensembles.staged import loss_of
from mlstudio.core.learning.features import Features

ROWS_SHUFFLED = 2_000  # for each attribute: a large table is thinned, and a small one repeated
MOST_SHUFFLES = 10


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """All on out-of-bag rows. NaN is where there are none."""

    stages: Floats  # the ensemble's error after each member
    alone: Floats  # each member's own error
    member_error: float  # one member's, averaged over a row's members and then over the rows
    # Classes: how often two members disagree on a row. Numbers: their variance about their mean.
    diversity: float


@table_cache(maxsize=2)
def diagnose(fit: Bagged, threshold: float) -> Diagnosis:
    task, y = fit.problem.task, fit.problem.y
    tally = OutOfBag(fit, np.arange(len(y)))
    stages, alone, losses, votes = [], [], np.zeros(len(y)), fit.no_answers(len(y))
    for rows, answers in tally.ask(fit.problem.X):
        decided = fit.decisions(answers)
        stages.append(tally.error(threshold))
        alone.append(loss_of(task, decided, y[rows]) if len(rows) else None)
        if task.predicts_classes:
            losses[rows] += decided != y[rows]
            votes[rows, decided.astype(int)] += 1
        else:
            losses[rows] += (decided - y[rows]) ** 2
    counts = tally.counts
    member_error = _mean(losses[counts > 0] / counts[counts > 0])
    if task.predicts_classes:
        pairs, agreeing = counts * (counts - 1), (votes * (votes - 1)).sum(axis=1)
        diversity = 1 - _mean(agreeing[pairs > 0] / pairs[pairs > 0])
    else:  # the error–ambiguity decomposition (Zhou, §8.5.1), read backwards
        diversity = max(member_error - (tally.error() or 0), 0)
    return Diagnosis(np.array(stages, float), np.array(alone, float), member_error, diversity)


@table_cache(maxsize=2)
def importances(fit: Bagged, sample: Sample, features: Features, threshold: float) -> Floats:
    """How far the out-of-bag error rises when each attribute's values are shuffled among the rows.

    The shuffle comes before coding, so all of a word's columns and a number's powers move together.
    """
    rows = thinned(len(fit.problem.y), ROWS_SHUFFLED)
    X = sample.X[_places(fit.problem.ids[rows], sample.ids)]
    before = OutOfBag(fit, rows).asked(features(X)).error(threshold)
    shuffles, random = min(ROWS_SHUFFLED // len(rows), MOST_SHUFFLES), np.random.default_rng(0)
    order = np.concatenate([random.permutation(len(rows)) for _turn in range(shuffles)])
    after = []
    for j in range(X.shape[1]):
        shuffled = np.tile(X, (shuffles, 1))
        shuffled[:, j] = X[order, j]
        tally = OutOfBag(fit, np.tile(rows, shuffles)).asked(features(shuffled))
        after.append(tally.error(threshold))
    errors = np.array([before, *after], float)
    rises = errors[1:] - errors[0]
    return np.where(np.isclose(errors[1:], errors[0], rtol=1e-9, atol=0), 0, rises)


def _places(ids: Ints, among: Ints) -> Ints:
    places = np.zeros(among.max() + 1, dtype=int)
    places[among] = np.arange(len(among))
    return places[ids]


def _mean(values: Floats) -> float:
    return float(values.mean()) if len(values) else np.nan
