"""What a model is asked to do. A task says what follows from it, so nothing compares names."""

from dataclasses import dataclass

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, Targets


@dataclass(frozen=True)
class Task:
    id: str
    predicts_classes: bool = False
    predicts_numbers: bool = False
    finds_clusters: bool = False
    estimates_density: bool = False

    @property
    def supervised(self) -> bool:
        """Whether it learns from a target, and so has an error to measure."""
        return self.predicts_classes or self.predicts_numbers

    @property
    def has_regions(self) -> bool:
        """Whether the scores divide the plane among classes or clusters."""
        return self.predicts_classes or self.finds_clusters

    def decide(self, scores: Floats, classes: Ints, threshold: float) -> Targets:
        """The prediction that goes with each score: a class, a cluster or the number itself."""
        if not self.has_regions:
            return scores
        winners = np.where(scores > threshold, 1, 0) if scores.ndim == 1 else scores.argmax(axis=1)
        return classes[winners] if self.predicts_classes else winners


CLASSIFICATION = Task("classification", predicts_classes=True)
REGRESSION = Task("regression", predicts_numbers=True)
CLUSTERING = Task("clustering", finds_clusters=True)  # also the task of a table with no target
DENSITY = Task("density", estimates_density=True)
PROJECTION = Task("projection")  # it predicts nothing, but gives each row a new place
