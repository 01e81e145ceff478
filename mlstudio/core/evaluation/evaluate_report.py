"""What `mlstudio evaluate` prints."""

from mlstudio.core.base.parameters import Settings
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.evaluation.baseline import baseline_loss
from mlstudio.core.evaluation.estimates import OnProgress, evaluation_of
from mlstudio.core.evaluation.measures import measure, positive_name
from mlstudio.core.evaluation.splits import splits_of
from mlstudio.core.learning.spec import Spec


def evaluate_report(
    data: Dataset, spec: Spec, testing: Settings, progress: OnProgress = None
) -> dict[str, object]:
    evaluation, splits = evaluation_of(data, spec, testing), splits_of(data, testing)
    result = evaluation.finish(progress=progress)
    sample, measures = result.sample, result.measures
    classes = None if measures.confusion is None else measures.classes
    entries = []
    for part, predicted in zip(result.parts, result.predictions, strict=True):
        split = splits[part.number]
        entries.append(
            {
                "repeat": split.repeat + 1,
                "fold": split.fold + 1,
                "train_rows": len(split.train),
                "test_rows": len(split.test),
                "metrics": measure(sample.take(split.test), predicted, classes).values,
            }
        )
    return {
        "model": str(spec),
        "method": splits.method,
        "folds": splits.folds,
        "repeats": splits.repeats,
        "seed": testing["seed"],
        "rows": len(sample),
        "classes": None if classes is None else [sample.labels[k] for k in classes],
        "positive": positive_name(sample),
        "failed": result.failure is not None,
        "metrics": measures.values,
        "baseline": baseline_loss(evaluation),
        "confusion": measures.confusion,
        "splits": entries,
        "notes": [note.entry() for note in result.notes],
    }
