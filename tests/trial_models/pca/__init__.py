"""A trial of a projection, which predicts nothing."""

import numpy as np

from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.core.base.marks import Points
from mlstudio.core.data.tasks import PROJECTION
from mlstudio.core.learning.display import Display
from mlstudio.core.learning.fit import Fit
from mlstudio.core.learning.model import Family, Model


class Components(Fit):
    def __init__(self, problem, settings):
        self.problem, self.mean = problem, problem.X.mean(axis=0)
        self.axes = np.linalg.svd(problem.X - self.mean, full_matrices=False)[2][:2]

    def transform(self, X):
        return (X - self.mean) @ self.axes.T


class EmbeddingDisplay(Display):
    def details(self, plane):
        if len(self.fit.axes) == 2:
            points = Points(self.fit.transform(self.problem.X), ids=self.problem.ids)
            yield Chart([points], Axis("PC1"), Axis("PC2"), "Embedding", equal=True)


MODEL = Model(
    id="pca",
    title="PCA",
    summary="Finds the directions of greatest variance.",
    family=Family.UNSUPERVISED,
    tasks=(PROJECTION,),
    fit=Components,
    display=EmbeddingDisplay,
)
