"""Training from start to finish: attributes become inputs, then the wrapped model is fitted.

Every fit goes through `train`, and `train` sees only the rows that it is given. That is why
nothing can leak from a test row.
"""

from dataclasses import dataclass

import numpy as np

from mlstudio.core.arrays import Floats, Ints
from mlstudio.core.data.sample import Sample
from mlstudio.core.models import wrappers
from mlstudio.core.models.base import Fit, Problem
from mlstudio.core.models.features import Features, powers_too_large
from mlstudio.core.models.spec import Spec
from mlstudio.core.notes import Note, Refusal

_CELLS_AT_ONCE = 4_000_000


@dataclass(frozen=True, eq=False)
class Trained:
    """A fit that takes attributes in the table's units and answers in the table's classes."""

    spec: Spec
    sample: Sample
    features: Features
    problem: Problem
    fit: Fit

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

    def decide(self, scores: Floats, threshold: float = 0.0) -> Floats:
        """The prediction that goes with each score: a class, a cluster or the number itself."""
        if self.problem.task == "classification":
            winners = scores > threshold if scores.ndim == 1 else scores.argmax(axis=1)
            return self.classes[winners.astype(int)]
        return scores.argmax(axis=1) if self.problem.task == "clustering" else scores

    def predict(self, X: Floats, threshold: float = 0.0) -> Floats:
        return self.decide(self.scores(X), threshold)

    def coefficients(self) -> tuple[Floats, float] | None:
        """w and b in the table's own units, for a model that has them."""
        lines = self.fit.linear or self.fit.class_lines
        with np.errstate(all="ignore"):
            return lines and self.features.in_table_units(*lines)


def train(sample: Sample, spec: Spec, seed: int = 0) -> Trained:
    """Fit `spec` to `sample`, or raise a `Refusal` that says why no fit exists."""
    # Overflow is judged by its outcome, below and in each model, and not by a warning.
    with np.errstate(all="ignore"):
        features, problem = pose(sample, spec, seed)
        fit = wrappers.fit(spec.model, problem, spec.settings)
    return Trained(spec, sample, features, problem, fit)


def pose(sample: Sample, spec: Spec, seed: int = 0) -> tuple[Features, Problem]:
    """The problem that `spec`'s model is to solve, and the mapping that made its inputs."""
    if not len(sample):
        raise Refusal(Note("no-points", "There are no points yet. Click to place some."))
    if not sample.attributes:
        raise Refusal(Note("no-attributes", "Choose at least one attribute to learn from."))
    y, classes = sample.y, np.zeros(0, dtype=int)
    if sample.task == "classification":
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
    settings = spec.settings
    features = Features(
        sample, settings["degree"], settings["standardize"], spec.model.stable_basis
    )
    X = features(sample.X)
    if not features.linear and (features.swamped or not np.abs(X).max(initial=0) < 1e150):
        raise powers_too_large()
    labels, colors = tuple(sample.labels[k] for k in classes), tuple(classes.tolist())
    problem = Problem(
        sample.task, X, y, sample.ids, features.names, labels, colors, None, features.units, seed
    )
    return features, problem
