"""The losses of classification as functions of the functional margin y·f(x)."""

from collections.abc import Callable

import numpy as np

from mlstudio.core.base.arrays import TINY, Floats, thinned
from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Mark, Path, Points, Style
from mlstudio.core.learning.fit import Problem

FEW_POINTS, MAX_POINTS = 50, 1_000
_REACH = 8.0  # the chart never shows margins beyond this, so that the bends stay visible

LOSSES: dict[str, tuple[str, Callable[[Floats], Floats]]] = {
    "zero-one": (N_("0/1 loss"), lambda z: np.where(z <= 0, 1.0, 0.0)),
    "hinge": (N_("Hinge loss"), lambda z: np.maximum(0, 1 - z)),
    "logistic": (N_("Logistic loss"), lambda z: np.logaddexp(0, -z)),
    "exponential": (N_("Exponential loss"), lambda z: np.exp(-z)),
    "perceptron": (N_("Perceptron loss"), lambda z: np.maximum(0, -z)),
}


def margin_losses(problem: Problem, margins: Floats, emphasis: str) -> Chart:
    """The loss curves, with the problem's rows on the one that `emphasis` names among `LOSSES`."""
    left = float(np.clip(margins.min(initial=0) - 0.3, -_REACH, -2))
    right = float(np.clip(margins.max(initial=0) + 0.3, 3, _REACH))
    z = np.sort(np.append(np.linspace(left, right, 120), (0, TINY, 1)))  # with the losses' corners
    marks: list[Mark] = []
    styles: dict[str, Style] = {"zero-one": "wrong", "hinge": "margin", "logistic": "margin"}
    if emphasis == "perceptron":
        del styles["logistic"]
    styles[emphasis] = "accent"
    for name, style in styles.items():
        label, loss = LOSSES[name]
        marks.append(Path(np.column_stack([z, loss(z)]), style=style, label=_(label), name=name))
    shown = np.flatnonzero((left <= margins) & (margins <= right))
    shown = shown[thinned(len(shown), MAX_POINTS)]
    places = np.column_stack([margins[shown], LOSSES[emphasis][1](margins[shown])])
    size = 1.3 if len(shown) <= FEW_POINTS else 0.8
    marks.append(Points(places, problem.row_colors[shown], problem.ids[shown], size=size))
    x = Axis(_("Functional margin y·f(x)"), (left, right))
    return Chart(marks, x, Axis(_("Loss"), (-0.2, 1.1 - left)), aspect=0.75, key="losses")
