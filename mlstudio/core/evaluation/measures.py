"""How right a set of predictions is (Zhou, §2.3). What cannot be computed is None, with a note.

    precision P = TP / (TP + FP)        recall R = TP / (TP + FN)
    Fβ = (1 + β²) P R / (β² P + R)      R² = 1 − mean squared error / variance of y

With more than two classes each in turn is the positive one. A macro average is the mean of their
measures, and a micro average is the measure of their summed counts.
"""

from dataclasses import dataclass, field

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, Targets, sum_of_squares
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note
from mlstudio.core.data.sample import Sample
from mlstudio.core.data.tasks import REGRESSION, Task

ROUNDING = 1e-9  # losses that agree to this share of their size count as equal
_UNDEFINED = {  # in the order of `by_class`
    "precision-undefined": N_("Precision is undefined, because no row was predicted to be {name}."),
    "recall-undefined": N_("Recall is undefined, because none of these rows is in class {name}."),
}
_NO_ROWS = Note("no-rows", "There are no rows to measure on.")


@dataclass(frozen=True, eq=False)
class Measures:
    values: dict[str, float | None]  # with many classes, precision, recall and f1 are macro ones
    confusion: Ints | None = None  # a row for each true class, a column for each predicted one
    classes: Ints = field(default_factory=lambda: np.zeros(0, dtype=int))  # the positive one last
    notes: tuple[Note, ...] = ()

    @property
    def loss(self) -> float | None:
        """The error rate, or the mean squared error."""
        return self.values["mse" if self.confusion is None else "error"]


def measure(sample: Sample, predicted: Targets, classes: Ints | None = None) -> Measures:
    """Compare `predicted` with `sample.y`. A class that `classes` lacks joins it at the front."""
    if not sample.task.predicts_classes:
        return _for_numbers(sample.y, predicted)
    size = len(sample.labels)
    pairs = sample.y * size + np.asarray(predicted, dtype=int)
    table = np.bincount(pairs, minlength=size * size).reshape(size, size)
    met = np.flatnonzero(table.sum(axis=0) + table.sum(axis=1)).tolist()
    if classes is None:
        order = sorted(met, key=lambda k: k == sample.positive)
    else:
        order = [k for k in met if k not in classes] + list(classes)
    classes = np.array(order, dtype=int)
    return _for_classes(table[classes][:, classes], classes, sample)


def positive_name(sample: Sample) -> str | None:
    """The class that precision and recall are about. There is one only among two classes."""
    if not sample.task.predicts_classes:
        return None
    classes = [k for k in sample.classes() if k not in sample.unseen]
    return sample.labels[classes[-1]] if len(classes) == 2 else None


def mean_loss(task: Task, y: Targets, predicted: Targets) -> float:
    """`measure(...).loss` alone, for at least one row. It is infinite where predictions are."""
    if task.predicts_classes:
        return int(np.count_nonzero(y != predicted)) / len(y)
    with np.errstate(all="ignore"):
        mse = sum_of_squares(y - predicted, y - y[0]) / len(y)
    return np.inf if np.isnan(mse) else mse


def by_class(confusion: Ints, beta: float = 1.0) -> list[tuple[float | None, ...]]:
    """Precision, recall and Fβ with each class as the positive one."""
    counts = confusion.diagonal(), confusion.sum(axis=0), confusion.sum(axis=1)
    return [
        # In this form Fβ needs no precision, so it is 0 and not undefined when nothing is found.
        (_ratio(hits, called), _ratio(hits, actual), _ratio(hits, _blend(called, actual, beta)))
        for hits, called, actual in zip(*(count.tolist() for count in counts), strict=True)
    ]


def macro(confusion: Ints, beta: float = 1.0) -> tuple[float | None, ...]:
    """The means of `by_class`. A mean is undefined if any of its terms is."""
    return tuple(
        None if None in terms else sum(terms) / len(terms)
        for terms in zip(*by_class(confusion, beta), strict=True)
    )


def f_of(precision: float | None, recall: float | None, beta: float = 1.0) -> float | None:
    """Their weighted harmonic mean. Zhou's macro-F1 is this of the two macro averages."""
    if precision is None or recall is None:
        return None
    return _ratio(precision * recall, _blend(recall, precision, beta)) or 0.0


def mean_cost(confusion: Ints, miss: float) -> float | None:
    """The cost per row, if a missed positive costs `miss` and any other mistake costs 1."""
    missed, mistakes = confusion[-1, :-1].sum(), confusion.sum() - confusion.trace()
    return _ratio(miss * missed + (mistakes - missed), confusion.sum())


def _ratio(top: float, bottom: float) -> float | None:
    return float(top / bottom) if bottom else None


def _blend(light: float, heavy: float, beta: float) -> float:
    return (light + beta**2 * heavy) / (1 + beta**2)


def _for_classes(confusion: Ints, classes: Ints, sample: Sample) -> Measures:
    names, total = ("precision", "recall", "f1"), int(confusion.sum())
    if not total:
        return Measures(dict.fromkeys(("error", *names)), confusion, classes, (_NO_ROWS,))
    # A stray label in a test file must not turn the positive class's measures into averages.
    right, many = int(confusion.trace()), len(set(classes.tolist()) - set(sample.unseen)) > 2
    each, labels = by_class(confusion), sample.labels
    headline = macro(confusion) if many else each[-1]
    values: dict[str, float | None] = {"error": (total - right) / total}
    values.update(zip(names, headline, strict=True))
    if len(classes) > 2:
        means = macro(confusion)
        values.update(zip((f"macro_{name}" for name in names), means, strict=True))
        # Each mistake is one false positive and one false negative, so all three are the accuracy.
        values.update({f"micro_{name}": right / total for name in names})
        values["f1_of_macro"] = f_of(means[0], means[1])
    judged, notes = range(len(classes)) if many else [len(classes) - 1], []
    for at, (code, text) in enumerate(_UNDEFINED.items()):
        if lacking := [labels[classes[k]] for k in judged if each[k][at] is None]:
            notes.append(Note(code, text, name=", ".join(lacking[:5])))
    return Measures(values, confusion, classes, tuple(notes))


def _for_numbers(y: Floats, predicted: Floats) -> Measures:
    if not len(y):
        return Measures({"mse": None, "r2": None}, notes=(_NO_ROWS,))
    mse = mean_loss(REGRESSION, y, predicted)
    if np.isinf(mse):
        note = Note("mse-undefined", "Some predictions are too far off to compute the error with.")
        return Measures({"mse": None, "r2": None}, notes=(note,))
    with np.errstate(all="ignore"):
        r2 = 1 - mse / y.var()
    if y.min() == y.max() or not np.isfinite(r2):
        note = Note("r2-undefined", "R² is undefined, because the target does not vary.")
        return Measures({"mse": mse, "r2": None}, notes=(note,))
    return Measures({"mse": mse, "r2": float(r2)})
