"""Points for marks, from their coordinates."""

import numpy as np
from numpy.typing import ArrayLike

from mlstudio.core.base.arrays import Floats


def xy(x: ArrayLike, y: ArrayLike) -> Floats:
    """Points (n, 2) from their coordinates, either of which may be one number for all."""
    return np.stack(np.broadcast_arrays(np.atleast_1d(x), y), axis=-1).astype(float)


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike) -> Floats:
    """The outline of the area between two curves."""
    return np.vstack([xy(x, low), xy(x, high)[::-1]])


def rectangle(low: Floats, high: Floats) -> Floats:
    """The closed outline between the lower left corner and the upper right."""
    (left, bottom), (right, top) = low, high
    return xy([left, right, right, left, left], [bottom, bottom, top, top, bottom])
