"""What is left to fit, with the tree that is fitted to it."""

from dataclasses import replace

import numpy as np

from mlstudio.core.base.arrays import Floats, thinned
from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Field, Mark, Path, Points, Rule
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.places import places_of
from mlstudio.core.learning.plane import Plane
from mlstudio.core.learning.shading import curve_xs
from mlstudio.core.learning.trees.nodes import Tree
from mlstudio.core.numerics.lattice import Lattice

MOST_PLOTTED = 1_000
_ASPECT = 0.75
_FINE = (200, 150)  # samples of a tree's boxes


class OneTree(Fit):
    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    def scores(self, X: Floats) -> Floats:
        return self.tree.answers(X)[:, 0]

    def lattice_scores(self, lattice: Lattice) -> Floats:
        return lattice.stepwise(self.scores, self.tree.attribute, self.tree.threshold)


def areas(residuals: Floats) -> Floats:
    """For a classifier's points: the usual size stands for a residual of ¼."""
    return 4 * np.abs(residuals)


def along_x(
    problem: Problem, plane: Plane, residuals: Floats, fitted: list[Mark], title: str
) -> Chart:
    """A regression's residuals. The axis is the same in every round, so they are seen to shrink."""
    rows = thinned(len(residuals), MOST_PLOTTED)
    places = xy(places_of(problem, plane, rows)[:, 0], residuals[rows])
    points = Points(places, ids=problem.ids[rows], style="residual", size=0.8, name="residual")
    reach = 1.1 * max(np.abs(problem.y - problem.y.mean()).max(), np.abs(residuals).max()) or 1.0
    across, up = _over(plane, 0), Axis(_("Residual"), (-reach, reach))
    marks = [Rule(y=0, style="guide"), points, *fitted]
    return Chart(marks, across, up, title, aspect=_ASPECT, key="residuals")


def tree_along_x(tree: Tree, problem: Problem, plane: Plane) -> Mark:
    """Its steps; or its answer for each row, if it may ask about features that are not plotted."""
    label = _("the tree")
    if len(plane.features.attributes) == 1 and plane.layout.directions[0].any():
        xs = curve_xs(plane.box)
        steps = xy(xs, OneTree(tree).scores(plane.inputs(xy(xs, 0))))
        return Path(steps, style="accent", label=label, name="member")
    rows = thinned(len(problem.y), MOST_PLOTTED)
    places = xy(places_of(problem, plane, rows)[:, 0], OneTree(tree).scores(problem.X[rows]))
    return Points(places, style="accent", size=0.6, label=label, name="member")


def on_the_plane(
    problem: Problem, plane: Plane, residuals: Floats, tree: Tree, output: int, title: str
) -> Chart:
    """A classifier's residuals as areas, over the tree's boxes in the colour that each favours."""
    two = len(problem.labels) == 2
    lowered, raised = problem.colors if two else (-1, problem.colors[output])
    answers, largest = plane.scores(OneTree(tree), _FINE), np.abs(tree.answer[~tree.asks]).max()
    boxes = Field(
        plane.box, np.abs(answers) / (largest or 1), np.where(answers > 0, raised, lowered),
        opacity=0.4, smooth=False, name="member",
    )  # fmt: skip
    rows = thinned(len(residuals), MOST_PLOTTED)
    points = Points(
        places_of(problem, plane, rows), problem.row_colors[rows], problem.ids[rows],
        size=0.65, weights=areas(residuals[rows]), name="residual",
    )  # fmt: skip
    across, up = _over(plane, 0), _over(plane, 1)
    return Chart([boxes, points], across, up, title, aspect=_ASPECT, key="residuals")


def _over(plane: Plane, axis: int) -> Axis:
    """One of the canvas's axes."""
    low, high = plane.box[2 * axis : 2 * axis + 2]
    return replace((plane.layout.x, plane.layout.y)[axis], range=(low, high))
