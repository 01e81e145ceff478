"""Predictions for rows that are no part of the table. The model is only asked, never changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlstudio.core.base.arrays import Floats, Targets
from mlstudio.core.base.notes import Note, Refusal, counted_note
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.data.matching import Matched, matched
from mlstudio.core.evaluation.estimates import failure_of
from mlstudio.core.learning.pipeline import Trained


def has_probabilities(trained: Trained) -> bool:
    fit, task = trained.fit, trained.problem.task
    return bool(fit.log_odds or fit.odds_scale) and (task.predicts_classes or task.finds_clusters)


def probabilities(trained: Trained, scores: Floats) -> Floats | None:
    """(m, K) in the order of `trained.classes`, or of the clusters."""
    if not has_probabilities(trained):
        return None
    fit = trained.fit
    scores = scores - fit.cost_terms
    with np.errstate(all="ignore"):
        if scores.ndim == 1:  # each from its own side, so that a tiny one keeps its digits
            odds = np.exp(scores * (fit.odds_scale or 1))
            found = np.array([1 / (1 + odds), 1 / (1 + 1 / odds)]).T
        else:
            odds = np.exp(scores - scores.max(axis=1, keepdims=True))
            found = odds / odds.sum(axis=1, keepdims=True)
    if fit.least_share:
        found[found <= fit.least_share] = 0
        found /= found.sum(axis=1, keepdims=True)
    return found


@dataclass(frozen=True, eq=False)
class Predictions:
    trained: Trained
    rows: Matched
    scores: Floats
    decided: Targets  # numbers, or places among the table's classes, or clusters from 0

    @property
    def classes(self) -> list[str] | None:
        """The positive one is last."""
        return list(self.trained.problem.labels) or None

    @property
    def predictions(self) -> Targets | list[str]:
        """Classes by name, numbers, or clusters from 1."""
        if self.classes:
            return np.array(self.trained.sample.labels, dtype=object)[self.decided].tolist()
        return self.decided + 1 if self.trained.problem.task.finds_clusters else self.decided

    @cached_property
    def probabilities(self) -> Floats | None:
        return probabilities(self.trained, self.scores)

    @property
    def outcomes(self) -> Sequence[str | int] | None:
        """What the columns of `probabilities` stand for: the classes, or clusters from 1."""
        if self.classes or self.probabilities is None:
            return self.classes
        return list(range(1, self.probabilities.shape[1] + 1))

    @property
    def notes(self) -> tuple[Note, ...]:
        notes = list(self.rows.notes)
        if self.trained.problem.task.predicts_numbers:
            count = int((~np.isfinite(self.scores)).sum())
            note = counted_note(
                "no-prediction",
                "{count:,} row lies so far from the training rows that it has no prediction.",
                "{count:,} rows lie so far from the training rows that they have no prediction.",
                count,
            )
            notes += [note] if count else []
        return tuple(notes)

    def report(self) -> dict[str, object]:
        """What `mlstudio predict --json` prints."""
        trained = self.trained
        return {
            "model": str(trained.spec),
            "rows": len(self.decided),
            "training_rows": len(trained.sample),
            "features": [attribute.name for attribute in trained.sample.attributes],
            "classes": self.outcomes,
            "predictions": self.predictions,
            "probabilities": self.probabilities,
            "missing_cells": self.rows.missing,
            "unseen_words": self.rows.unseen,
            "notes": [note.entry() for note in (*self.notes, *trained.notes)],
        }


def predict_new(
    data: Dataset, trained: Trained, other: Dataset, threshold: float = 0.0
) -> Predictions:
    """What `trained`, which learned from `data`, says of `other`'s rows; or a `Refusal`."""
    if not trained.scores_anywhere:
        raise Refusal(Note("no-new-rows", "This model has no answer for rows other than its own."))
    if failure := failure_of(trained):
        note = Note("fit-failed", "The solver failed, so there is no model to predict with.")
        raise Refusal(note.with_remedy(*failure.remedies))
    rows = matched(data, other, [attribute.name for attribute in trained.sample.attributes])
    scores = trained.scores(rows.X)
    return Predictions(trained, rows, scores, trained.decide(scores, threshold))
