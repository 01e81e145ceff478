"""What every threshold would do: ROC, P-R and cost curves (Zhou, §2.3.2 to 2.3.4).

Lowering the threshold calls rows positive in order of score. Rows with equal scores turn together,
so they make one step, along which every count is what breaking the tie at random gives on average.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from mlstudio.core.base.arrays import TINY, Floats, Ints, Mask
from mlstudio.core.data.sample import Sample
from mlstudio.core.evaluation.estimates import Scored


class Ranking:
    """Stop 0 calls no row positive, and the last stop all. It needs rows of both kinds."""

    def __init__(self, scores: Floats, positive: Mask) -> None:
        lowered, step = np.unique(-np.where(np.isnan(scores), -np.inf, scores), return_inverse=True)
        self.levels = -lowered  # the distinct scores, highest first
        self.tp: Ints = np.append(0, np.bincount(step[positive], minlength=len(lowered)).cumsum())
        self.fp: Ints = np.append(0, np.bincount(step[~positive], minlength=len(lowered)).cumsum())
        self.positives, self.negatives = int(self.tp[-1]), int(self.fp[-1])
        self.called = self.tp + self.fp
        self.tpr, self.fpr = self.tp / self.positives, self.fp / self.negatives

    def stop_at(self, threshold: float) -> int:
        return int(np.count_nonzero(self.levels > threshold))

    def confusion(self, stop: int) -> Ints:
        tp, fp = self.tp[stop], self.fp[stop]
        return np.array([[self.negatives - fp, fp], [self.positives - tp, tp]])

    @cached_property
    def thresholds(self) -> Floats:
        """A finite threshold for each stop: 0 if that will do, or else midway between scores."""
        finite = self.levels[np.isfinite(self.levels)]
        low, high = finite.min(initial=0), finite.max(initial=0)
        pad = 0.1 * (high - low) or 1.0
        edges = np.concatenate([[np.inf], self.levels, [-np.inf]]).clip(low - pad, high + pad)
        above, below = edges[:-1], edges[1:]
        middle = above / 2 + below / 2
        middle = np.where(middle < above, middle, below)  # adjacent floats have no middle
        return np.where((below <= 0) & (above > 0), 0.0, middle)

    @property
    def auc(self) -> float:
        """The chance that a positive row outscores a negative one, where a tie counts half."""
        return float(np.trapezoid(self.tpr, self.fpr))

    def precision_recall(self, called: Floats | Ints) -> tuple[Floats, Floats]:
        """Both, when the best `called` rows are called positive. With none, their limits."""
        hits = np.interp(called, self.called, self.tp)
        first = self.tp[1] / self.called[1]
        return np.where(called > 0, hits / np.maximum(called, TINY), first), hits / self.positives

    @property
    def break_even(self) -> float:
        """Precision equals recall when as many rows are called positive as are positive."""
        return float(np.interp(self.positives, self.called, self.tpr))

    def cost(self, stop: int | Ints, share: float | Floats) -> Floats:
        """The normalised cost of a stop, where positives carry this `share` of all that is at risk.

        With p the share of positive rows: share = p·miss / (p·miss + (1 − p)·alarm).
        """
        return (1 - self.tpr[stop]) * share + self.fpr[stop] * (1 - share)

    def cost_share(self, miss: float) -> float:
        """The `share` of these rows, if a miss costs as much as `miss` false alarms."""
        return self.positives * miss / (self.positives * miss + self.negatives)

    @cached_property
    def hull(self) -> Ints:
        """The stops on the ROC curve's convex hull. Only they can be cheapest."""
        stops = np.arange(len(self.tp))
        while True:
            across, up = np.diff(self.fp[stops]), np.diff(self.tp[stops])
            dents = up[:-1] * across[1:] <= up[1:] * across[:-1]
            if not dents.any():
                return stops
            stops = np.delete(stops, 1 + np.flatnonzero(dents))

    @cached_property
    def takeovers(self) -> Floats:
        """Stop `hull[i]` is cheapest for shares from entry i to entry i + 1."""
        across, up = np.diff(self.fpr[self.hull]), np.diff(self.tpr[self.hull])
        return np.concatenate([[0], across / (across + up), [1]])

    def cheapest(self, share: float | Floats) -> Ints:
        return self.hull[np.searchsorted(self.takeovers[1:-1], share)]

    @property
    def expected_cost(self) -> float:
        """The area under the cost curve."""
        shares = self.takeovers
        return float(np.trapezoid(self.cost(self.cheapest(shares), shares), shares))

    def landmarks(self, most: int = 1000) -> Ints:
        """At most about `most` stops, spread evenly along the ROC curve, for drawing it."""
        if len(self.tp) <= most:
            return np.arange(len(self.tp))
        after = np.searchsorted(self.tpr + self.fpr, np.linspace(0, 2, most // 2))
        return np.union1d(after, (after - 1).clip(0))


def lead(part: Scored, k: int) -> Floats:
    """How much class `k` is preferred to the rest. With probabilities, its log-odds."""
    own = part.classes == k
    if own.all() or not own.any():
        return np.full(len(part.rows), np.inf if own.any() else -np.inf)
    if part.scores.ndim == 1:
        return part.scores if own[1] else -part.scores
    with np.errstate(all="ignore"):
        rest = (np.logaddexp if part.log_odds else np.maximum).reduce(part.scores[:, ~own], axis=1)
        return part.scores[:, own.argmax()] - rest


def against_the_rest(sample: Sample, parts: Sequence[Scored]) -> dict[int, Ranking]:
    """A ranking of all parts' rows for each class that has one: of two, only for the positive."""
    y, classes = sample.y[np.concatenate([part.rows for part in parts])], sample.classes().tolist()
    return {
        k: Ranking(np.concatenate([lead(part, k) for part in parts]), y == k)
        for k in (classes if len(classes) > 2 else classes[-1:])
        if 0 < np.count_nonzero(y == k) < len(y)
    }
