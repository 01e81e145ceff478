"""Several learners on several data sets: Friedman's test, then Nemenyi's for each pair.

With k learners, N data sets and mean ranks rᵢ (Zhou, *Machine Learning*, §2.4.4; Demšar, 2006):

    χ² = 12N / (k(k + 1)) · Σ(rᵢ − (k + 1)/2)²
    F  = (N − 1)χ² / (N(k − 1) − χ²)
    CD = q √(k(k + 1) / 6N)

Tied scores share their ranks, and as in the book χ² is not corrected for ties.
"""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.notes import Note
from mlstudio.core.evaluation.measures import ROUNDING
from mlstudio.core.evaluation.significance import TestResult

_SHUFFLES = 10_000


@dataclass(frozen=True, eq=False)
class AverageRanks:
    ranks: Floats  # (N, k); 1 is best
    chi_squared: float
    f_test: TestResult  # of F
    critical_f: float
    shuffled_p: float  # the share of tables with shuffled ranks that are at least as uneven
    q: float
    critical_difference: float
    alpha: float

    @property
    def mean_ranks(self) -> Floats:
        return self.ranks.mean(axis=0)

    @property
    def p_value(self) -> float:
        """F is an approximation that cries wolf on small tables, so shuffling has to agree."""
        return max(self.f_test.p_value or 0.0, self.shuffled_p)

    @property
    def significant(self) -> bool:
        return self.p_value < self.alpha

    def pairs(self) -> list[tuple[int, int]]:
        """The pairs that differ, the better one first. None do unless Friedman's test agrees."""
        r = self.mean_ranks
        ordered = combinations(np.argsort(r, kind="stable").tolist(), 2)
        apart = [(i, j) for i, j in ordered if r[j] - r[i] > self.critical_difference]
        return apart if self.significant else []


def friedman(losses: Floats, alpha: float) -> AverageRanks:
    """`losses` has a row for each data set and a column for each learner, at least two of each."""
    from scipy import stats

    ranks = stats.rankdata(losses, axis=1)
    N, k = ranks.shape
    chi_squared = float(12 * N / (k * (k + 1)) * ((ranks.mean(axis=0) - (k + 1) / 2) ** 2).sum())
    degrees, rest = (k - 1, (k - 1) * (N - 1)), N * (k - 1) - chi_squared
    if rest < ROUNDING:
        note = Note(
            "same-ranking",
            "Every data set gives the same ranking, so F is undefined. "
            "The p-value comes from shuffling the ranks.",
        )
        f_test = TestResult("friedman", None, None, k - 1, note)
    else:
        F = (N - 1) * chi_squared / rest
        f_test = TestResult("friedman", F, float(stats.f.sf(F, *degrees)), k - 1)
    q = float(stats.studentized_range.isf(alpha, k, np.inf)) / math.sqrt(2)
    critical_f, difference = float(stats.f.isf(alpha, *degrees)), q * math.sqrt(k * (k + 1) / 6 / N)
    return AverageRanks(
        ranks, chi_squared, f_test, critical_f, _shuffled(ranks), q, difference, alpha
    )


def _shuffled(ranks: Floats) -> float:
    rng = np.random.default_rng(0)
    totals = np.zeros((_SHUFFLES, ranks.shape[1]))
    for row in ranks:
        totals += rng.permuted(np.tile(row, (_SHUFFLES, 1)), axis=1)
    as_uneven = (totals**2).sum(axis=1) >= (ranks.sum(axis=0) ** 2).sum()
    return (int(as_uneven.sum()) + 1) / (_SHUFFLES + 1)
