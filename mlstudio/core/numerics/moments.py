"""Each class's mean and variance in many columns at once, with gaps and in any units."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlstudio.core.base.arrays import TINY, Floats, Ints

_CELLS_AT_ONCE = 40_000  # few enough to stay in the processor's cache


class Moments(NamedTuple):
    """Of one column. A class that has no value there gets those of all classes together."""

    counts: Floats  # (K,) of the rows that have a value
    means: Floats  # (K,)
    variances: Floats  # (K,) as shares of the whole column's
    spread: float  # the whole column's standard deviation; 0 if it is constant


def class_moments(
    X: Floats, columns: list[int], y: Ints, weights: Floats | None
) -> Iterator[Moments]:
    """For each of these `columns` of X. Every class 0 … K − 1 must have a row."""
    order, sizes = np.argsort(y.astype(np.uint16), kind="stable"), np.bincount(y)
    weights, step = None if weights is None else weights[order], 1 + _CELLS_AT_ONCE // len(y)
    for start in range(0, len(columns), step):
        block = X.T[columns[start : start + step]].take(order, axis=1)
        yield from map(Moments, *_of_block(block, sizes, weights))


def _of_block(Z: Floats, sizes: Ints, weights: Floats | None) -> tuple[Floats, ...]:
    """`Z` holds some columns, each sorted by class. It is overwritten."""
    starts = sizes.cumsum() - sizes

    def sums(values: Floats) -> Floats:
        return np.add.reduceat(values if weights is None else values * weights, starts, axis=1)

    low = np.fmin.reduce(Z, axis=1, keepdims=True)
    span = np.fmax.reduce(Z, axis=1, keepdims=True) - low
    span[~(span > 0)] = 1
    Z -= low
    Z /= span  # from 0 to 1, so that the squares neither overflow nor vanish
    gaps = np.isnan(Z)
    known = 1.0 - gaps if gaps.any() else np.ones((1, Z.shape[1]))
    counts, totals = np.add.reduceat(known, starts, axis=1), sums(known)
    shares = totals / np.maximum(totals.sum(axis=1, keepdims=True), TINY)
    totals[counts == 0] = 1
    Z[gaps] = 0
    means = sums(Z) / totals
    Z -= means.repeat(sizes, axis=1)
    Z[gaps] = 0
    variances = sums(np.square(Z, out=Z)) / totals
    centre = (shares * means).sum(axis=1, keepdims=True)
    whole = (shares * (variances + (means - centre) ** 2)).sum(axis=1, keepdims=True)
    means = np.where(counts > 0, means, centre)
    variances = np.where(counts > 0, variances / np.where(whole > 0, whole, 1), 1)
    spreads = (span * np.sqrt(whole))[:, 0]
    return np.broadcast_to(counts, means.shape), low + span * means, variances, spreads
