"""Threshold moving in pictures: the scores, the rescaled probability and the expected costs."""

import numpy as np

from mlstudio.core.base.arrays import thinned
from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Arrows, Labels, Mark, Path, Points, Rule
from mlstudio.core.base.numerals import number, percent
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.wrappers.threshold import Moved

_MOST_DRAWN = 400  # of each class
_GOLDEN = 0.618  # its multiples spread points evenly over a strip's height


def scores(fit: Moved) -> Chart:
    """Each class's training scores before the move, between the old threshold and the new."""
    problem, moved = fit.problem, float(fit.shift)
    marks: list[Mark] = []
    for k, color in enumerate(problem.colors):
        rows = np.flatnonzero(problem.y == k)
        rows = rows[thinned(len(rows), _MOST_DRAWN)]
        heights = k + 0.6 * (np.arange(len(rows)) * _GOLDEN % 1 - 0.5)
        places = xy(fit.inner.scores(problem.X[rows]), heights)
        name = "positives" if k else "negatives"
        marks.append(Points(places, ids=problem.ids[rows], color=color, name=name))
    marks += [
        Rule(x=0, style="dashed", label=_("old threshold")),
        Rule(x=moved, style="boundary", label=_("new threshold"), name="threshold"),
        Arrows(xy(0, 1.55), xy(moved, 1.55), style="accent", name="threshold"),
    ]
    up = Axis(range=(-0.5, 1.75), names=problem.labels)
    return Chart(marks, Axis(_("Score")), up, _("Moving the threshold"), key="threshold")


def rescaling(problem: Problem) -> Chart:
    """The rescaled probability p′ against p. It passes ½ where p is the positive class's share."""
    negatives, positives = np.bincount(problem.y)
    share = positives / len(problem.y)
    # Even steps along either axis, so that the curve is smooth however steep it is.
    steps = np.linspace(0, 1, 101)
    p = np.union1d(steps, steps * positives / (steps * positives + (1 - steps) * negatives))
    rescaled = p * negatives / (p * negatives + (1 - p) * positives)
    text = f"p = {percent(share)},  p′ = {percent(0.5)}"
    marks = [
        Path(xy([0, 1], [0, 1]), style="dashed", label=_("before rescaling"), name="probability"),
        Path(xy(p, rescaled), style="accent", label=_("after rescaling"), name="rescaled"),
        Path(xy([0, share, share], [0.5, 0.5, 0]), style="margin", name="threshold"),
        Points(xy(share, 0.5), style="boundary", name="threshold"),
        Labels(xy(share, 0.5), [text], (1, -1) if share < 0.5 else (-1, 1), name="threshold"),
    ]
    x = Axis(_("The model’s probability p"), (0, 1), share=True)
    y = Axis(_("Rescaled probability p′"), (0, 1.02), share=True)
    return Chart(marks, x, y, _("Rescaling"), aspect=0.8, key="rescaling")


def expected_costs(problem: Problem, miss: float) -> Chart:
    """Of each prediction against p, if a false negative costs `miss` and a false positive 1."""
    share = 1 / (1 + miss)
    p = np.array([0, min(1, 3 * share)])  # the lines cross at `share`
    near_end = 0.7 * p[1]
    names = [_("predict “{name}”", name=label) for label in problem.labels]
    marks = [
        Path(xy(p, p * miss), color=problem.colors[0], label=names[0], name="miss"),
        Path(xy(p, 1 - p), color=problem.colors[1], label=names[1], name="false-alarm"),
        Labels(xy(near_end, near_end * miss), [f"{number(miss)} × p"], (-1, 1), name="miss"),
        Labels(xy(near_end, 1 - near_end), ["1 × (1 − p)"], (1, 1), name="false-alarm"),
        Rule(x=share, style="margin", name="threshold"),
        Points(xy(share, 1 - share), style="boundary", name="threshold"),
        Labels(xy(share, 0), [f"p = {percent(share)}"], (1, 1), name="threshold"),
    ]
    title = _("Costs of {ratio} to 1", ratio=number(miss))
    x = Axis(_("The model’s probability p"), (0, p[1]), share=True)
    return Chart(marks, x, Axis(_("Expected cost")), title, aspect=0.8, key="costs")
