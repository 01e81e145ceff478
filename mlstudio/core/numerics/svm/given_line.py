"""The least objective that a given boundary can have, and the ‖w‖ that gives it.

A boundary fixes w but for its length and sign. `distances` are the rows' geometric margins.
"""

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.numerics.svm.solution import LEAST_WIDTH


def hard_optimum(distances: Floats) -> tuple[float | None, float]:
    """The margin reaches the nearest point. There is no objective if a point is misplaced."""
    nearest = float(max(distances.min(), -distances.max()))
    return (0.5 / nearest**2, 1 / nearest) if nearest > LEAST_WIDTH else (None, 0.0)


def soft_optimum(distances: Floats, C: Floats) -> tuple[float, float]:
    """With t = ‖w‖, the objective is ½t² + Σ Cᵢ max(0, 1 − t·distanceᵢ)."""
    z = distances if C @ distances >= 0 else -distances
    # As t grows, the farthest points leave the margin first, and each then stops pulling on t.
    order = np.argsort(-z)[: np.count_nonzero(z > 0)]
    pulls = C @ z - np.append(0, np.cumsum((C * z)[order]))
    t = max(0.0, float(np.minimum(pulls, np.append(1 / z[order], np.inf)).max()))
    return t**2 / 2 + float(C @ np.maximum(0, 1 - t * z)), t
