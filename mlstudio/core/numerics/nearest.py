"""Each row's nearest centre, by one matrix product. The origin should lie among the rows."""

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints


def nearness(X: Floats, centres: Floats) -> Floats:
    """(k, m): −½‖x − μ‖², less the ½‖x‖² that every centre shares."""
    near = centres @ X.T
    near -= (centres**2).sum(axis=1, keepdims=True) / 2
    return near


def nearest_centres(X: Floats, centres: Floats) -> Ints:
    """`argmax` is ten times slower down short columns, so count the centres before the best."""
    near = nearness(X, centres)
    best, passed = near.max(axis=0), np.zeros(len(X), dtype=np.int8)
    searching = np.ones(len(X), dtype=bool)
    for row in near[:-1]:
        searching &= row < best
        passed += searching
    return passed
