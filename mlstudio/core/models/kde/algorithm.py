"""Kernel density estimation (Bishop, *Pattern Recognition and Machine Learning*, §2.5.1).

A Gaussian bump stands on each row of X (m, d), and the density is their mean:

    p(x) = (1/m) Σᵢ Πⱼ N(xⱼ; xᵢⱼ, hⱼ²),   where hⱼ is the bandwidth times input j's spread
"""

from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.adapter import Adapted, Estimator
from mlstudio.core.learning.fit import Problem
from mlstudio.core.numerics.lattice import Lattice

LEAST_EXPONENT = -200  # keeps products of bells clear of the tiny numbers on which processors crawl
LARGEST_LOG = 600  # of a bump's height, or of its inverse: sums of them must not overflow
_PAIRS_AT_ONCE = 200_000


def bell(squares: Floats) -> Floats:
    return np.exp(np.maximum(squares / -2, LEAST_EXPONENT))


def estimator(problem: Problem, settings: Settings) -> Estimator:
    """Its density is that of the standardised inputs."""
    arguments = {"bandwidth": settings["bandwidth"]}
    return Estimator("sklearn.neighbors", "KernelDensity", arguments, scale_inputs=True)


class Density(Adapted):
    """The estimator's own search is too slow for a picture, so its bumps are summed here."""

    def __init__(self, problem: Problem, settings: Settings) -> None:
        super().__init__(problem, estimator(problem, settings))
        self.h = self.estimator.bandwidth_
        self.widths = self.h * self.scale  # of a bump, along each input
        self.bumps = np.asarray(self.estimator.tree_.data) / self.h  # in units of those widths
        log_height = -np.log(np.sqrt(2 * np.pi) * self.widths).sum() - np.log(len(self.bumps))
        self.height = np.exp(np.clip(log_height, -LARGEST_LOG, LARGEST_LOG))

    def answers(self, Z: Floats) -> Floats:
        from scipy.spatial.distance import cdist

        sums, step = np.empty(len(Z)), 1 + _PAIRS_AT_ONCE // len(self.bumps)
        for at in range(0, len(Z), step):
            checkpoint()
            squares = cdist(Z[at : at + step] / self.h, self.bumps, "sqeuclidean")
            sums[at : at + step] = bell(squares).sum(axis=1)
        return self.height * sums

    def lattice_scores(self, lattice: Lattice) -> Floats:
        """A bump is a product of one bell for each input, so the grid is one matrix product."""
        i, j = lattice.across, lattice.up
        xs = (lattice.xs - self.shift[i]) / self.widths[i]
        ys = (lattice.ys - self.shift[j]) / self.widths[j]
        base = (lattice.base - self.shift) / self.widths
        total = np.zeros((len(ys), len(xs)))
        for bumps in np.array_split(self.bumps, 1 + len(self.bumps) // 1_000):
            checkpoint()
            rest = bell(np.delete((bumps - base) ** 2, [i, j], axis=1).sum(axis=1))
            across, up = (xs - bumps[:, [i]]) ** 2, (ys - bumps[:, [j]]) ** 2
            total += bell(up).T * rest @ bell(across)
        return self.height * total.ravel()

    def left_out_scores(self, bandwidths: Floats) -> Floats:
        """For each bandwidth, the mean of ln p(xᵢ), where p is built from all the other points."""
        from scipy.spatial.distance import cdist

        (m, d), Z = self.bumps.shape, self.h * self.bumps
        squares = cdist(Z, Z, "sqeuclidean")
        np.fill_diagonal(squares, np.inf)
        # Taking out the nearest bump keeps a sum of tiny numbers from rounding to 0.
        nearest = squares.min(axis=1)
        squares -= nearest[:, None]
        scores = []
        for h in bandwidths:
            checkpoint()
            logs = np.log(bell(squares / h**2).sum(axis=1) / (m - 1)) - nearest / (2 * h**2)
            scores.append(logs.mean() - d * np.log(np.sqrt(2 * np.pi) * h))
        return np.array(scores) - np.log(self.scale).sum()

    def report(self) -> dict[str, Any]:
        return {"bandwidths": self.widths}
