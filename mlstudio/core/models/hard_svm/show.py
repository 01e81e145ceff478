"""Convex hulls. Two classes can be separated exactly when theirs do not meet."""

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.marks import Area, Mark
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.layout import Layout


def hulls(problem: Problem, layout: Layout) -> list[Mark]:
    """Each class's hull on the canvas."""
    marks: list[Mark] = []
    for k, color in enumerate(problem.colors):
        places = layout.locate(problem.ids[problem.y == k])
        drawn = places[~np.isnan(places[:, 0] + places[:, 1])]
        if len(drawn):
            marks.append(Area(convex_hull(drawn), color=color))
    return marks


def convex_hull(points: Floats) -> Floats:
    """The corners in order, by quickhull.

    SciPy's would cost its import in the middle of a drag, and refuses points that are in line.
    """
    z = points[:, 0] + 1j * points[:, 1]  # complex numbers compare by x, and then by y
    corners, edges = [], [(z.max(), z.min(), z), (z.min(), z.max(), z)]
    while edges:
        start, end, others = edges.pop()
        heights = ((others - start) * np.conj(end - start)).imag
        outside = (heights > 0) & (others != end)
        if outside.any():
            others = others[outside]
            peak = others[heights[outside].argmax()]
            edges += [(peak, end, others), (start, peak, others)]
        else:
            corners.append((start.real, start.imag))
    return np.array(corners)
