"""Estimates of a model's error from rows that it never saw, and the true error to judge them by.

A split's model is made by `train` from the split's training rows and nothing else.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, Targets
from mlstudio.core.base.caches import table_cache
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal, Remedy, counted_note
from mlstudio.core.base.parameters import Settings
from mlstudio.core.data.dataset import Dataset, Origin
from mlstudio.core.data.generators import truth_of
from mlstudio.core.data.sample import Sample
from mlstudio.core.data.tasks import CLASSIFICATION, REGRESSION
from mlstudio.core.evaluation.measures import ROUNDING, Measures, mean_loss, measure, positive_name
from mlstudio.core.evaluation.splits import Split, Splits, splits_of, tested_sample
from mlstudio.core.learning.pipeline import Trained, train
from mlstudio.core.learning.spec import Spec

OnProgress: TypeAlias = Callable[[int, int], object] | None
MAX_SCORES = 20_000_000
ONE_REPEAT = Remedy(N_("Use one repeat"), {"testing.repeats": 1})
CROSS_VALIDATE = Remedy(N_("Use k-fold cross-validation"), {"testing.method": "cv"})


@dataclass(frozen=True, eq=False)
class Scored:
    """What one model said about some rows."""

    rows: Ints  # places in the sample
    scores: Floats  # as `Fit.scores`; infinite if the model knew only one class
    classes: Ints  # those that the model knew, in the order of its scores
    log_odds: bool = False
    converged: bool = True
    number: int = 0  # of the split
    failure: Note | None = None

    @classmethod
    def by(cls, trained: Trained, sample: Sample, rows: Ints, number: int = 0) -> "Scored":
        fit, scores, failure = trained.fit, trained.scores(sample.X[rows]), failure_of(trained)
        return cls(rows, scores, trained.classes, fit.log_odds, fit.converged, number, failure)

    def predicted(self, threshold: float = 0.0) -> Targets:
        if len(self.classes) == 1:
            return self.classes.repeat(len(self.rows))
        task = CLASSIFICATION if len(self.classes) else REGRESSION
        return task.decide(self.scores, self.classes, threshold)


@dataclass(frozen=True, eq=False)
class Estimate:
    """Splits with nothing to test or to train on are left out, whatever the model is."""

    sample: Sample
    parts: tuple[Scored, ...]  # for each split, its test rows and their scores
    predictions: tuple[Targets, ...]
    losses: Floats
    measures: Measures  # of all splits' test rows together
    notes: tuple[Note, ...]
    failure: Note | None = None  # the solver failed on some split, so nothing may be concluded

    @property
    def loss(self) -> float:
        assert self.measures.loss is not None
        return self.measures.loss

    @property
    def tests(self) -> tuple[Ints, ...]:
        return tuple(part.rows for part in self.parts)


def failure_of(trained: Trained) -> Note | None:
    """Why this is not the model that was asked for, if it is not."""
    if not trained.fit.failed:
        return None
    note = Note("fit-failed", "The solver failed, so its error says nothing about the model.")
    return note.with_remedy(*(remedy for own in trained.fit.notes for remedy in own.remedies))


def sound_fit(sample: Sample, spec: Spec) -> Trained:
    """Like `train`, but a fit that failed is refused: it may not be ranked with others."""
    trained = train(sample, spec)
    if failure := failure_of(trained):
        raise Refusal(failure)
    return trained


def usable(split: Split) -> bool:
    return bool(len(split.train) and len(split.test))


class Evaluation:
    """One model on every split. Finished splits are kept, so a cancelled run resumes."""

    def __init__(self, sample: Sample, spec: Spec, splits: Sequence[Split]) -> None:
        if sample.task not in spec.model.tasks or not sample.task.supervised:
            raise Refusal(
                Note("no-predictions", "This model does not predict the target, so it has no test.")
            )
        if sample.task.predicts_classes and len(sample.classes()) < 2:
            train(sample, spec)  # its refusal asks for a second class
        self.sample, self.spec, self.splits = sample, spec, splits
        self._parts: dict[int, Scored | None] = {}
        if len(splits) * len(splits[0].test) * max(1, len(sample.labels) - 1) > MAX_SCORES:
            text = N_("These repeats would make over {limit:,} scores. Use fewer repeats.")
            raise Refusal(Note("too-many-repeats", text, limit=MAX_SCORES).with_remedy(ONE_REPEAT))

    def run(self) -> Iterator[int]:
        """Yields how many splits are done, after each."""
        for number in range(len(self.splits)):
            if number not in self._parts:
                checkpoint()
                self._parts[number] = self._test(number)
            yield number + 1

    def finish(self, threshold: float = 0.0, progress: OnProgress = None) -> Estimate:
        for done in self.run():
            if progress:
                progress(done, len(self.splits))
        return self.estimate(threshold)

    @property
    def parts(self) -> tuple[Scored, ...]:
        return tuple(part for part in list(self._parts.values()) if part is not None)

    def estimate(self, threshold: float = 0.0) -> Estimate:
        """From the splits that are done so far."""
        sample, parts = self.sample, self.parts
        if not parts:
            raise Refusal(
                Note(
                    "nothing-to-test",
                    "No split has both points to train on and points to test. Add points, "
                    "then split again.",
                )
            )
        classes = sample.classes() if sample.task.predicts_classes else None
        two = positive_name(sample) is not None
        predictions = tuple(part.predicted(threshold if two else 0.0) for part in parts)
        truths = [sample.y[part.rows] for part in parts]
        losses = [mean_loss(sample.task, *pair) for pair in zip(truths, predictions, strict=True)]
        pooled = replace(sample, y=np.concatenate(truths))  # measures read no attributes
        measures = measure(pooled, np.concatenate(predictions), classes)
        failure = next((part.failure for part in parts if part.failure), None)
        if measures.loss is None:
            raise Refusal(failure or measures.notes[0])
        notes = (failure,) if failure else (*self._notes(parts, measures.loss), *measures.notes)
        return Estimate(sample, parts, predictions, np.array(losses), measures, notes, failure)

    def sound_loss(self) -> float:
        """The loss, for ranking beside other models'. A fit that failed is refused."""
        found = self.finish()
        if found.failure:
            raise Refusal(found.failure)
        return found.loss

    def _test(self, number: int) -> Scored | None:
        split = self.splits[number]
        if not usable(split):
            return None
        sample, training = self.sample, self.sample.take(split.train)
        if sample.task.predicts_classes and (training.y == training.y[0]).all():
            # There is no model, and the one class that was seen is predicted.
            sure = np.inf if training.y[0] == sample.classes()[-1] else -np.inf
            return Scored(split.test, np.full(len(split.test), sure), training.y[:1], number=number)
        try:
            trained = train(training, self.spec)
        except Refusal as refusal:
            # Averaging only the splits that happen to work would give a biased estimate.
            note = Note(
                "split-refused",
                "There is no estimate, because split {number} has no model. {reason}",
                number=number + 1,
                reason=Refusal(refusal.note),
            )
            raise Refusal(note.with_remedy(*refusal.note.remedies)) from None
        return Scored.by(trained, sample, split.test, number)

    def _notes(self, parts: Sequence[Scored], loss: float) -> Iterator[Note]:
        method = ""
        if isinstance(self.splits, Splits):
            method = self.splits.method
            yield from self.splits.notes
        if method != "loo" and (count := len(self._parts) - len(parts)):
            yield counted_note(
                "empty-split",
                "{count} split is passed over, since it has nothing to test or to train on.",
                "{count} splits are passed over, since they have nothing to test or to train on.",
                count,
            )
        if count := sum(len(part.classes) == 1 for part in parts):
            yield counted_note(
                "one-class-fold",
                "In {count} split the training rows held only one class, so that was predicted.",
                "In {count} splits the training rows held only one class, so that was predicted.",
                count,
            )
        if count := sum(not part.converged for part in parts):
            yield counted_note(
                "split-not-converged",
                "In {count} split the solver reached no optimum, so its last model was tested.",
                "In {count} splits the solver reached no optimum, so its last model was tested.",
                count,
            )
        singly = method == "loo" or len(parts) == len(self.sample) == len(self.splits)
        if singly and self.sample.task.predicts_classes:
            guessing = 1 - np.bincount(self.sample.y).max() / len(self.sample)
            if loss > guessing + ROUNDING:
                yield Note(
                    "loo-below-chance",
                    "This is worse than always guessing the commonest class. Leaving a point out "
                    "makes its own class rarer, so a model with little else to go on votes "
                    "against it. Stratified folds do not have this fault.",
                ).with_remedy(CROSS_VALIDATE)


@table_cache(maxsize=8)
def evaluation_of(data: Dataset, spec: Spec, testing: Settings) -> Evaluation:
    splits = splits_of(data, testing)
    return Evaluation(tested_sample(data, testing), spec, splits)


def estimate(data: Dataset, spec: Spec, testing: Settings, threshold: float = 0.0) -> Estimate:
    """Test `spec` on every split, or raise a `Refusal`. A new threshold refits nothing."""
    return evaluation_of(data, spec, testing).finish(threshold)


def true_loss(origin: Origin, trained: Trained, threshold: float = 0.0) -> float:
    """The error rate, or the mean squared error, on the distribution that the rows came from."""
    with np.errstate(all="ignore"):
        loss = truth_of(origin).error(partial(trained.predict, threshold=threshold))
    return np.inf if np.isnan(loss) else loss
