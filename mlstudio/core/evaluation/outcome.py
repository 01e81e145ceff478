"""A fit's outcome on its own training rows: the numbers behind `mlstudio fit`."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal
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
    predicted: Floats  # for each training row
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
                "notes": [Result(code=note.code, text=note.text) for note in notes],
                **own,
            }
        )


def outcome_of(trained: Trained, threshold: float = 0.0, unlabelled: int = 0) -> Outcome:
    """`unlabelled` counts the table's rows that were left out for lack of a target value."""
    sample = trained.sample
    # A density predicts nothing, and its value at every row would cost rows × rows.
    scores = np.zeros(len(sample)) if sample.task.estimates_density else trained.scores(sample.X)
    if sample.task.predicts_numbers and not np.isfinite(scores).all():
        raise Refusal(
            Note(
                "overflow", "The predictions are too large to compute with. Try standardising."
            ).with_remedy(STANDARDISE)
        )
    predicted = trained.decide(scores, threshold)
    measures = None
    if sample.task.supervised:
        measures = measure(sample, predicted)
    notes = list(trained.notes)
    if unlabelled:
        notes.append(
            Note("no-label", "Rows left out for lack of a label: {count}.", count=unlabelled)
        )
    notes += _notes_on_gaps(trained)
    return Outcome(trained, predicted, measures, tuple(notes))


def _notes_on_gaps(trained: Trained) -> list[Note]:
    cells = trained.features.missing
    if trained.incomplete:
        text = N_("Rows with a missing value: {count}. They are left out of training.")
        return [Note("incomplete-rows", text, count=trained.incomplete).with_remedy(KEEP_GAPS)]
    if not cells:
        return []
    if trained.features.coding == "uncoded":
        text = N_("Missing cells: {count}. They add no factor to any class’s probability.")
        return [Note("gaps-skipped", text, count=cells).with_remedy(DROP_GAPS)]
    text = N_(
        "Missing cells: {count}. Each is filled with its column’s mean or commonest value in the "
        "training rows."
    )
    return [Note("filled", text, count=cells).with_remedy(DROP_GAPS)]
