"""Rows that lie at exactly one place. Drawn one over another, the last would hide the rest."""

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.marks import Points, Stacks

_IRRATIONAL = 0.6180339887498949  # no two places on a grid have the same x + this × y
_HEAVY = 0.25  # of the largest stack's count: such stacks must not overlap it
_LEAST_GROWTH = 1.5  # of the largest stack's radius over a point's, however crowded they are


def stack_numbers(places: Floats) -> Ints | None:
    """For each place, which stack it is in, or −1 if it is alone. None if all are alone."""
    x, y = places.T
    with np.errstate(all="ignore"):
        key = _spanned(x) + _IRRATIONAL * _spanned(y)  # one sort then puts equal places together
    if not (np.diff(np.sort(key)) == 0).any():
        return None
    order = np.argsort(key)
    repeats = np.append(False, (np.diff(x[order]) == 0) & (np.diff(y[order]) == 0))
    firsts = np.append(repeats[1:], False) & ~repeats
    numbers = np.empty(len(places), dtype=int)
    numbers[order] = np.where(firsts | repeats, np.cumsum(firsts) - 1, -1)
    return numbers if firsts.any() else None


def stacked(points: Points, numbers: Ints | None) -> Points | Stacks:
    """The same rows, with those that share a place counted together."""
    if numbers is None:
        return points
    assert points.classes is not None
    hollow = np.zeros(len(numbers), dtype=bool) if points.hollow is None else points.hollow
    alone, rows = np.flatnonzero(numbers < 0), np.flatnonzero(numbers >= 0)
    numbers, count = numbers[rows], int(numbers.max()) + 1
    own_weights = mean_weights = None
    if points.weights is not None:
        own_weights = points.weights[alone]
        mean_weights = np.bincount(numbers, points.weights[rows]) / np.bincount(numbers)
    kinds = 2 * (points.classes[rows] + 1) + hollow[rows]
    width = int(kinds.max()) + 1
    tally = np.bincount(numbers * width + kinds, minlength=count * width).reshape(count, width)
    present = np.flatnonzero(np.bincount(kinds))
    example = np.empty(count, dtype=int)
    example[numbers] = rows
    singles = Points(
        points.points[alone], points.classes[alone], hollow=hollow[alone], weights=own_weights
    )
    places = points.points[example]
    classes, hollow = present // 2 - 1, present % 2 == 1
    return Stacks(
        places, tally[:, present], classes, hollow, singles, mean_weights, name=points.name
    )


def stack_radii(pixels: Floats, counts: Ints, single: float, limit: float) -> Floats:
    """Area grows with the count, from a `single` point's radius up to what there is room for."""
    most, heaviest = counts.max(), pixels[counts.argmax()]
    distances = np.hypot(*(pixels[counts >= _HEAVY * most] - heaviest).T)
    room = 0.48 * distances[distances > 0].min(initial=np.inf)
    largest = min(limit, single * np.sqrt(most), max(room, _LEAST_GROWTH * single))
    return np.sqrt(single**2 + (largest**2 - single**2) * (counts - 1) / (most - 1))


def _spanned(values: Floats) -> Floats:
    """In units of their own range, so that neither axis is lost in rounding beside the other."""
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    return (values - low) / (high - low or 1)
