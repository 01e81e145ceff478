"""Names for the kinds of array that are passed around, and small tools for them."""

from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating]
Ints: TypeAlias = NDArray[np.integer]
Mask: TypeAlias = NDArray[np.bool_]
Targets: TypeAlias = NDArray[Any]  # `Ints` for classes and clusters, or else `Floats`
Box: TypeAlias = tuple[float, float, float, float]  # left, right, bottom, top

TINY = 1e-300  # stands for “just above 0”
HUGE = 1e150  # the largest size whose square is still a number
_GOLDEN_RATIO = 0.6180339887
_SQUARED_ROUNDING = 1e-26  # the last three of a number's sixteen digits are not trusted


@lru_cache(maxsize=32)
def thinned(count: int, most: int) -> Ints:
    """At most `most` of `count` rows. The same count always gives the same ones."""
    chosen = np.full(count, count <= most)
    # Stepping by the golden ratio cannot fall in step with classes that take turns.
    chosen[(np.arange(min(count, most)) * _GOLDEN_RATIO % 1 * count).astype(int)] = True
    rows = np.flatnonzero(chosen)
    rows.flags.writeable = False  # every caller shares it
    return rows


def sum_of_squares(residuals: Floats, variation: Floats) -> float:
    """It is exactly 0 if the residuals are only the rounding of the `variation` that was fitted."""
    total = float(residuals @ residuals)
    return 0.0 if total <= _SQUARED_ROUNDING * (variation @ variation) else total


def distinct(values: Floats) -> Floats:
    """The different numbers in order, without NaN.

    Not np.unique, whose first use imports numpy.ma and takes longer than most fits.
    """
    ordered = np.sort(values)
    first = ~np.isnan(ordered)
    first[1:] &= ordered[1:] != ordered[:-1]
    return ordered[first]


def fractional(values: Floats) -> bool:
    return bool((np.floor(values) < values).any())


def varies(values: Floats) -> bool:
    """Whether those that are not missing differ."""
    return len(values) > 0 and bool(np.fmin.reduce(values) < np.fmax.reduce(values))


def mean_filled(X: Floats) -> Floats:
    """Each NaN becomes the mean of the rest of its column."""
    if not np.isnan(X.sum()):
        return X
    known = ~np.isnan(X)
    return np.where(known, X, np.nansum(X, axis=0) / np.maximum(known.sum(axis=0), 1))
