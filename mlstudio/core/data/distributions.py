"""True distributions: they can be sampled, and any model's true error on them can be computed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlstudio.core.base.arrays import Box, Floats, Ints, Targets

Predict = Callable[[Floats], Targets]
_GOLDEN = (5**0.5 - 1) / 2
_NEGLIGIBLE = 1e-5  # of the highest density; thinner places could not move an error by 0.1%
_PAIRS_AT_ONCE = 15_000  # of a point and a centre: few enough to stay in the processor's cache
_TOO_SMALL_TO_COUNT = -50  # an exponent; exp is slow where it underflows


@dataclass(frozen=True, eq=False)
class Cloud:
    """One class: an equal mixture of Gaussians that differ only in their centres."""

    centres: Floats  # (n, 2)
    spread: Floats  # (2, 2): a point is a centre plus a standard normal pair times this
    share: float = 1.0  # of all points, relative to the other classes
    reach: float = np.inf  # no point lies more than this many standard deviations out

    def draw(self, count: int, rng: np.random.Generator) -> Floats:
        # One row of random numbers per point, so a larger sample extends a smaller one.
        pick, turn, out = rng.random((count, 3)).T
        radius = np.sqrt(-2 * np.log1p(-out * self._mass))
        noise = radius * np.array([np.cos(2 * np.pi * turn), np.sin(2 * np.pi * turn)])
        return self.centres[(pick * len(self.centres)).astype(int)] + noise.T @ self.spread

    def log_density(self, X: Floats) -> Floats:
        """Ignoring `reach`, which keeps the best boundary defined where there are no points."""
        nearest, total = self._nearness(X)
        return np.log(total / self._volume) - nearest / 2

    def density(self, X: Floats) -> Floats:
        nearest, total = self._nearness(X)
        return np.where(nearest > self.reach**2, 0, total / self._volume * np.exp(-nearest / 2))

    def _nearness(self, X: Floats) -> Floats:
        """Each point's squared distance d² from its nearest centre, in standard deviations, and
        Σ exp(−d²/2) over all centres in units of that one's term, as far points would underflow.
        """
        whiten = np.linalg.inv(self.spread)
        centres, pieces = self.centres @ whiten, []
        halves = (centres**2).sum(axis=1, keepdims=True) / 2
        for Z in np.array_split(X @ whiten, 1 + len(X) * len(centres) // _PAIRS_AT_ONCE):
            exponents = centres @ Z.T - halves  # −‖z − c‖²/2, but for the −‖z‖²/2 that all share
            top = exponents.max(axis=0)
            terms = np.exp(np.maximum(exponents - top, _TOO_SMALL_TO_COUNT))
            pieces.append((Z[:, 0] ** 2 + Z[:, 1] ** 2 - 2 * top, terms.sum(axis=0)))
        return np.concatenate(pieces, axis=1)

    @property
    def _volume(self) -> float:
        """Under Σ exp(−d²/2)."""
        return len(self.centres) * 2 * np.pi * abs(np.linalg.det(self.spread)) * self._mass

    @property
    def _mass(self) -> float:
        return float(-np.expm1(-(self.reach**2) / 2))


@dataclass(frozen=True, eq=False)
class Classes:
    """Labelled points in the plane."""

    clouds: tuple[Cloud, ...]
    nodes: int = 28_657  # of the quadrature; a Fibonacci number spreads them most evenly

    @property
    def priors(self) -> Floats:
        shares = np.array([cloud.share for cloud in self.clouds])
        return shares / shares.sum()

    def draw(self, count: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        """X and y. The classes get their exact shares."""
        turns = (np.arange(count)[:, None] + 0.5) / self.priors
        y = np.argsort(turns, axis=None, kind="stable")[:count] % len(self.clouds)
        X = np.empty((count, 2))
        for k, stream in enumerate(rng.spawn(len(self.clouds))):
            X[y == k] = self.clouds[k].draw(int((y == k).sum()), stream)
        return X, y

    def box(self, deviations: float = 2.8) -> Box:
        pads = [min(deviations, c.reach) * np.linalg.norm(c.spread, axis=0) for c in self.clouds]
        pairs = list(zip(self.clouds, pads, strict=True))
        left, bottom = np.min([c.centres.min(axis=0) - pad for c, pad in pairs], axis=0)
        right, top = np.max([c.centres.max(axis=0) + pad for c, pad in pairs], axis=0)
        return left, right, bottom, top

    def best_scores(self, X: Floats) -> Floats:
        """ln p(x, k) for each class k. The best possible classifier takes the largest."""
        return np.array([cloud.log_density(X) for cloud in self.clouds]).T + np.log(self.priors)

    @cached_property
    def quadrature(self) -> tuple[Floats, Floats]:
        """Points X that cover the plane, and the probability (n, classes) that each stands for.

        A Fibonacci lattice has no two points in a row or a column, so unlike a grid it is as
        accurate for boundaries along the axes as for any other.
        """
        left, right, bottom, top = self.box(4.5)
        steps = np.arange(self.nodes) + 0.5
        unit = np.array([steps / self.nodes, steps * _GOLDEN % 1]).T
        X = unit * (right - left, top - bottom) + (left, bottom)
        joint = np.array([cloud.density(X) for cloud in self.clouds]).T
        kept = joint.sum(axis=1) > _NEGLIGIBLE * joint.max()
        return X[kept], joint[kept] / joint[kept].sum(axis=0) * self.priors

    def error(self, predict: Predict) -> float:
        X, joint = self.quadrature
        predicted = predict(X)
        # A class that was added by hand is no part of the distribution, so it is never right.
        right = sum(joint[:, k] @ (predicted == k) for k in range(len(self.clouds)))
        return max(0.0, float(1 - right))

    def lowest_error(self) -> float:
        return self.error(lambda X: self.quadrature[1].argmax(axis=1))


@dataclass(frozen=True, eq=False)
class Curve:
    """y = function(x) + noise, with x uniform on an interval and Gaussian noise."""

    function: Callable[[Floats], Floats]
    low: float
    high: float
    noise: float
    relative: bool = False  # the noise is a log-normal factor of mean 1, so y stays positive
    nodes: int = 2_000

    def draw(self, count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        places, errors = rng.spawn(2)
        x = places.uniform(self.low, self.high, count)
        noise = self.noise * errors.standard_normal(count)
        if self.relative:
            return x[:, None], self.function(x) * np.exp(noise - self.noise**2 / 2)
        return x[:, None], self.function(x) + noise

    def box(self, deviations: float = 2.0) -> Box:
        x = self.quadrature[:, 0]
        mean, pad = self.function(x), deviations * np.sqrt(self.variance(x))
        return self.low, self.high, (mean - pad).min(), (mean + pad).max()

    def variance(self, x: Floats) -> Floats:
        if self.relative:
            return self.function(x) ** 2 * np.expm1(self.noise**2)
        return np.full(len(x), self.noise**2)

    @cached_property
    def quadrature(self) -> Floats:
        """Equally likely points X, of shape (n, 1)."""
        steps = np.arange(self.nodes)[:, None] + 0.5
        return self.low + (self.high - self.low) * steps / self.nodes

    def error(self, predict: Predict) -> float:
        """The mean squared error on fresh points."""
        X = self.quadrature
        return float(np.mean((predict(X) - self.function(X[:, 0])) ** 2)) + self.lowest_error()

    def lowest_error(self) -> float:
        return float(self.variance(self.quadrature[:, 0]).mean())
