"""A fit's outcome on its own training rows: the numbers behind `mlstudio fit`."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Targets
from mlstudio.core.base.notes import Note, Refusal, counted_note
from mlstudio.core.evaluation.measures import Measures, measure
from mlstudio.core.learning.features import STANDARDISE
from mlstudio.core.learning.pipeline import DROP_GAPS, KEEP_GAPS, Trained


class Result(dict[str, Any]):
    """A dictionary whose entries are attributes too."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


@dataclass(frozen=True, eq=False)
class Outcome:
    trained: Trained
    predicted: Targets  # for each training row; −1 is no cluster
    measures: Measures | None  # None for a model that has no target
    notes: tuple[Note, ...]

    def report(self) -> Result:
        trained, fit = self.trained, self.trained.fit
        own = fit.report()
        w, b = trained.coefficients() or (None, None)
        if b is None and "bias" in own:  # a kernel leaves no w to show, but there is still a b
            b = float(own["bias"] - own.get("threshold", 0))
        labels = list(trained.problem.labels)
        notes = (*self.notes, *(self.measures.notes if self.measures else ()))
        return Result(
            {
                "model": str(trained.spec),
                "rows": len(trained.sample),
                "features": [attribute.name for attribute in trained.sample.attributes],
                "terms": list(trained.problem.names),
                "standardized": trained.features.standardized != "nothing",
                "classes": labels or None,
                "positive": labels[-1] if len(labels) == 2 else None,
                "intercept": b,
                "coefficients": w,
                "objective": fit.objective,
                "converged": bool(fit.converged),
                "metrics": Result(self.measures.values if self.measures else {}),
                "notes": [Result(note.entry()) for note in notes],
                **own,
            }
        )


def outcome_of(trained: Trained, threshold: float = 0.0, unlabelled: int = 0) -> Outcome:
    """`unlabelled` counts the table's rows that were left out for lack of a target value."""
    sample = trained.sample
    predicted = _predicted(trained, threshold)
    measures = None
    if sample.task.supervised:
        measures = measure(sample, predicted)
    notes = list(trained.notes)
    if unlabelled:
        note = counted_note(
            "no-label",
            "{count:,} row has no label, so it is left out.",
            "{count:,} rows have no label, so they are left out.",
            unlabelled,
        )
        notes.append(note)
    notes += _notes_on_gaps(trained)
    return Outcome(trained, predicted, measures, tuple(notes))


def _predicted(trained: Trained, threshold: float) -> Targets:
    sample = trained.sample
    if trained.fit.assignments is not None:
        return trained.fit.assignments
    if not (sample.task.supervised or sample.task.finds_clusters):
        return np.zeros(len(sample))  # and a density at every row would cost rows × rows
    predicted = trained.predict(sample.X, threshold)
    if sample.task.predicts_numbers and not np.isfinite(predicted).all():
        note = Note("overflow", "The predictions are too large to compute with. Try standardising.")
        raise Refusal(note.with_remedy(STANDARDISE))
    return predicted


def _notes_on_gaps(trained: Trained) -> list[Note]:
    if trained.incomplete:
        note = counted_note(
            "incomplete-rows",
            "{count:,} row has a missing value, so it is left out of training.",
            "{count:,} rows have a missing value, so they are left out of training.",
            trained.incomplete,
        )
        return [note.with_remedy(KEEP_GAPS)]
    if not trained.features.missing:
        return []
    if trained.features.coding == "uncoded":
        note = counted_note(
            "gaps-skipped",
            "{count:,} cell is missing. It is not filled in: the model uses the cells that are "
            "there.",
            "{count:,} cells are missing. They are not filled in: the model uses the cells that "
            "are there.",
            trained.features.missing,
        )
    else:
        note = counted_note(
            "filled",
            "{count:,} cell is missing. It is filled with its column’s mean or commonest value in "
            "the training rows.",
            "{count:,} cells are missing. Each is filled with its column’s mean or commonest value "
            "in the training rows.",
            trained.features.missing,
        )
    return [note.with_remedy(DROP_GAPS)]
