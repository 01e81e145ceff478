"""Samples straight from a true distribution, for whatever needs very many of them."""

import numpy as np

from mlstudio.core.base.arrays import Floats, Targets
from mlstudio.core.base.parameters import resolve
from mlstudio.core.data.dataset import Attribute, Origin
from mlstudio.core.data.distributions import Classes, Curve
from mlstudio.core.data.generators import GENERATORS, truth_of
from mlstudio.core.data.sample import Sample
from mlstudio.core.data.tasks import CLASSIFICATION, REGRESSION

_PLANE, _LINE = (Attribute("x₁"), Attribute("x₂")), (Attribute("x"),)


def world(generator: str, **given: float) -> Classes | Curve:
    return truth_of(Origin(generator, resolve(GENERATORS[generator].parameters, given)))


def sample_from(X: Floats, y: Targets) -> Sample:
    """Points (m, 2) with their class numbers, or places (m, 1) with the numbers to predict."""
    ids = np.arange(len(y))
    if X.shape[1] == 1:
        return Sample(REGRESSION, X, y, ids, _LINE, drawn=True)
    labels = tuple("ABCDEF"[: y.max() + 1])
    return Sample(CLASSIFICATION, X, y.astype(int), ids, _PLANE, labels, drawn=True)


def draw(truth: Classes | Curve, count: int, rng: np.random.Generator) -> Sample:
    return sample_from(*truth.draw(count, rng))
