"""What each row costs, as a function of its score z = wᵀx + b and its target y.

Each function returns that loss, its slope in z, and its curvature in z. Where the true curvature
can be negative, its expected value stands in, which makes Newton's method Fisher scoring.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints

Terms: TypeAlias = tuple[Floats, Floats, Floats]
Family: TypeAlias = Callable[[Floats, Floats], Terms]


def sigmoid(z: Floats) -> Floats:
    """1 / (1 + e⁻ᶻ), in a form that cannot overflow."""
    return np.exp(-np.logaddexp(0, -z))


def squared(z: Floats, y: Floats) -> Terms:
    residual = z - y
    return residual**2, 2 * residual, np.full(z.shape, 2.0)


def logistic(z: Floats, y: Floats) -> Terms:
    """−yz + ln(1 + eᶻ), p − y and p(1 − p), where p = sigmoid(z)."""
    # Working with the less likely class avoids both overflow and the rounding of 1 − p.
    odds = np.exp(-np.abs(z))
    total = 1 + odds
    unlikely, miss = odds / total, ~np.signbit(z) - y
    return np.log1p(odds) + miss * z, miss - np.copysign(unlikely, z), unlikely / total


def softmax(z: Floats, y: Ints) -> Terms:
    """For scores (K, m): −ln p of the true class, p − [k = y], and p, which gives the curvature."""
    own = y, np.arange(len(y))
    top = z.max(axis=0)
    p = np.exp(z - top)
    total = p.sum(axis=0)
    p /= total
    slope = p.copy()
    slope[own] = 0
    doubt = slope.sum(axis=0)  # 1 − p of the true class, without the rounding of a subtraction
    slope[own] = -doubt
    loss = np.where(doubt < 0.5, -np.log1p(-np.minimum(doubt, 0.5)), np.log(total) + top - z[own])
    return loss, slope, p


def binomial(z: Floats, y: Floats) -> Terms:
    """Twice the logistic loss, less the part that even p = y would leave."""
    loss, slope, curvature = logistic(z, y)
    shares = (y > 0) & (y < 1)
    p = y[shares]
    loss[shares] += p * np.log(p) + (1 - p) * np.log1p(-p)
    return 2 * loss, 2 * slope, 2 * curvature


def squared_log_link(z: Floats, y: Floats) -> Terms:
    mean = np.exp(z)
    return (mean - y) ** 2, 2 * (mean - y) * mean, 2 * mean**2


def poisson(z: Floats, y: Floats) -> Terms:
    mean = np.exp(z)
    return _poisson_deviance(mean, y), 2 * (mean - y), 2 * mean


def poisson_identity_link(z: Floats, y: Floats) -> Terms:
    loss = np.where(z > 0, _poisson_deviance(np.abs(z), y), np.inf)
    return loss, 2 * (1 - y / z), 2 * np.where(y > 0, y / z, 1e-3) / z


def _poisson_deviance(mean: Floats, y: Floats) -> Floats:
    """2(y ln(y / μ) − (y − μ)), which stays exact as μ nears y."""
    ratio = np.where(y > 0, mean / np.where(y > 0, y, 1), 1)
    return 2 * np.where(y > 0, y * (ratio - 1 - np.log(ratio)), mean)
