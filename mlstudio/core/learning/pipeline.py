"""Training from start to finish: attributes become inputs, then the wrapped model is fitted.

Every fit goes through `train`, and `train` sees only the rows that it is given. That is why
nothing can leak from a test row.
"""

from dataclasses import dataclass, replace

import numpy as np

from mlstudio.core.base.arrays import HUGE, Floats, Ints, Targets
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal, Remedy
from mlstudio.core.data.sample import Sample
from mlstudio.core.data.tasks import PROJECTION
from mlstudio.core.learning import wrappers
from mlstudio.core.learning.coding import Coding
from mlstudio.core.learning.features import Features, Standardized, powers_too_large
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.spec import Spec

_CELLS_AT_ONCE = 4_000_000
KEEP_GAPS = Remedy(N_("Train on those rows too"), {"model.gaps": "keep"})
DROP_GAPS = Remedy(N_("Leave those rows out"), {"model.gaps": "drop"})


@dataclass(frozen=True, eq=False)
class Trained:
    """A fit that takes attributes in the table's units and answers in the table's classes."""

    spec: Spec
    sample: Sample  # the rows that it learned from
    features: Features
    fit: Fit
    incomplete: int = 0  # further rows, which were left out for their gaps

    @property
    def problem(self) -> Problem:
        return self.fit.problem

    @property
    def scores_anywhere(self) -> bool:
        """Whether it has an answer for any place, and not only for its own rows."""
        return self.fit.assignments is None and self.problem.task != PROJECTION

    @property
    def classes(self) -> Ints:
        """The table's class for each of the fit's, so the positive one is last."""
        return np.array(self.problem.colors, dtype=int)

    @property
    def notes(self) -> tuple[Note, ...]:
        return (*self.features.notes, *self.fit.notes)

    def scores(self, X: Floats) -> Floats:
        # In pieces, since the powers of a whole picture's points can be very many numbers.
        size = len(X) if self.features.linear else _CELLS_AT_ONCE // (1 + len(self.problem.names))
        with np.errstate(all="ignore"):
            if len(X) <= size:
                return self.fit.scores(self.features(X))
            pieces = (X[start : start + size] for start in range(0, len(X), size))
            return np.concatenate([self.fit.scores(self.features(piece)) for piece in pieces])

    def decide(self, scores: Floats, threshold: float = 0.0) -> Targets:
        return self.problem.task.decide(scores, self.classes, threshold)

    def predict(self, X: Floats, threshold: float = 0.0) -> Targets:
        return self.decide(self.scores(X), threshold)

    def predict_rows(self, rows: Sample, threshold: float = 0.0) -> Floats:
        """For rows of the table. NaN is no answer: noise, a row that was left out, a projection."""
        if self.scores_anywhere:
            return self.predict(rows.X, threshold).astype(float)
        answers = np.full(max(rows.ids.max(initial=0), self.sample.ids.max()) + 1, np.nan)
        if (clusters := self.fit.assignments) is not None:
            answers[self.sample.ids] = np.where(clusters < 0, np.nan, clusters)
        return answers[rows.ids]

    def transform(self, X: Floats) -> Floats:
        return self.fit.transform(self.features(X))

    def coefficients(self) -> tuple[Floats, float] | None:
        """w and b in the table's own units, for a model that has them."""
        lines = self.fit.linear or self.fit.class_lines
        with np.errstate(all="ignore"):
            return lines and self.features.in_table_units(*lines)


def train(sample: Sample, spec: Spec, seed: int = 0) -> Trained:
    """Fit `spec` to `sample`, or raise a `Refusal` that says why no fit exists."""
    rows = usable_rows(sample, spec)
    # Overflow is judged by its outcome, below and in each model, and not by a warning.
    with np.errstate(all="ignore"):
        features, problem = pose(rows, spec, seed)
        fit = wrappers.fit(spec.model, problem, spec.settings)
    return Trained(spec, rows, features, fit, len(sample) - len(rows))


def usable_rows(sample: Sample, spec: Spec) -> Sample:
    if spec.settings["gaps"] == "keep" or not np.isnan(sample.X.sum()):
        return sample
    complete = np.flatnonzero(~np.isnan(sample.X).any(axis=1))
    if not len(complete):
        note = Note(
            "no-complete-row", "Every row has a missing value, so none is left to train on."
        )
        raise Refusal(note.with_remedy(KEEP_GAPS))
    return sample.take(complete)


def what_to_standardize(sample: Sample, spec: Spec) -> Standardized:
    if spec.settings["standardize"] == "auto":
        return "numbers" if spec.model.needs_scaling(sample, spec.settings) else "nothing"
    return "everything" if spec.settings["standardize"] == "true" else "nothing"


def is_penalised(spec: Spec) -> bool:
    return bool(spec.settings.get("l1") or spec.settings.get("l2"))


def coding_of(spec: Spec) -> Coding:
    # A penalty makes the weights unique by itself, and would treat a reference value unequally.
    if spec.model.coding == "reference" and is_penalised(spec):
        return "indicators"
    return "indicators" if spec.settings.get("words") == "indicators" else spec.model.coding


def pose(sample: Sample, spec: Spec, seed: int = 0) -> tuple[Features, Problem]:
    """The problem that `spec`'s model is to solve, and the mapping that made its inputs."""
    if not len(sample):
        raise Refusal(Note("no-points", "There are no points yet. Click to place some."))
    if not sample.attributes:
        raise Refusal(Note("no-attributes", "Choose at least one feature to learn from."))
    y, classes = sample.y, np.zeros(0, dtype=int)
    if sample.task.predicts_classes:
        classes = sample.classes()
        if len(classes) < 2:
            raise Refusal(
                Note(
                    "one-class",
                    "Every training point is in class {name}. A classifier needs a second class.",
                    name=sample.labels[classes[0]],
                )
            )
        places = np.zeros(len(sample.labels), dtype=int)
        places[classes] = np.arange(len(classes))
        y = places[y]
    features = Features(
        sample,
        spec.settings["degree"],
        what_to_standardize(sample, spec),
        spec.model.stable_basis,
        coding_of(spec),
    )
    X = features(sample.X)
    if not features.linear and (features.swamped or (np.abs(X) >= HUGE).any()):
        raise powers_too_large()
    labels, colors = tuple(sample.labels[k] for k in classes), tuple(classes.tolist())
    problem = Problem(sample.task, X, y, sample.ids, features.names, labels, colors)
    if sample.columns and features.degree:
        problem = replace(
            problem, columns=tuple(sample.columns[c.source] for c in features.columns)
        )
    return features, replace(problem, units=features.units, seed=seed, uncoded=features.uncoded)
