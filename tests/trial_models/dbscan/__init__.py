"""A trial of a clustering that has noise, and no answer for a place between its rows."""

import numpy as np
from sklearn.cluster import DBSCAN

from mlstudio.core.base.blocks import Group
from mlstudio.core.base.parameters import Number
from mlstudio.core.data.tasks import CLUSTERING
from mlstudio.core.learning.display import Display
from mlstudio.core.learning.fit import Fit
from mlstudio.core.learning.model import Family, Model


class DenseRegions(Fit):
    def __init__(self, problem, settings):
        self.problem = problem
        X = np.column_stack([problem.X, np.zeros(len(problem.X))])  # degree 0 leaves no input
        self.assignments = DBSCAN(settings["eps"]).fit_predict(X)


class NoiseDisplay(Display):
    def groups(self):
        yield Group("noise", "Noise", self.problem.ids[self.fit.assignments < 0], ring="guide")

    def probe(self, x, plane):
        near = np.linalg.norm(self.problem.X - x, axis=1) <= self.settings["eps"]
        return [f"{near.sum()} within reach"], ()


MODEL = Model(
    id="dbscan",
    title="DBSCAN",
    summary="Joins points that lie close together.",
    family=Family.UNSUPERVISED,
    tasks=(CLUSTERING,),
    fit=DenseRegions,
    display=NoiseDisplay,
    parameters=(Number("eps", "Reach", 0.3, 0.01, 9, help="How near is near."),),
)
