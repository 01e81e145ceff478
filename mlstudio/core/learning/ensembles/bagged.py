"""Members that each learned from a bootstrap sample (Zhou, *Machine Learning*, §8.3).

A member's answer h(x) is a number, or a share for each of the K classes. The ensemble's is the mean

    H(x) = (1/T) Σₜ hₜ(x)

and its class is the one with the largest share. About 37% of the rows miss any one sample, so each
row can be tested by the members that never saw it. That gives the out-of-bag error.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, Mask
from mlstudio.core.base.caches import table_cache
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.learning.adapter import LEAST_SHARE, from_shares
from mlstudio.core.learning.ensembles.staged import Staged, loss_of
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.numerics.lattice import Lattice


class Member:
    def __init__(self, problem: Problem, drawn: Ints) -> None:
        self.drawn = drawn  # the rows of its bootstrap sample, with their repeats
        # By id, since the problem may itself hold several copies of one row.
        seen = np.zeros(problem.ids.max() + 2, dtype=bool)
        seen[problem.ids[drawn]] = True
        self.out_of_bag: Mask = ~seen[problem.ids]

    def answers(self, Z: Floats) -> Floats:
        """(n, K) shares or (n, 1) numbers, for what the ensemble's `inputs` gives."""
        raise NotImplementedError

    def lattice_answers(self, lattice: Lattice) -> Floats:
        raise NotImplementedError


class Bagged(Staged):
    least_share = LEAST_SHARE
    by_vote = False  # its members give a class, but no probabilities

    def __init__(self, problem: Problem, members: Sequence[Member]) -> None:
        self.problem, self.members, self.size = problem, members, len(members)
        self.whole: Bagged | None = None  # the ensemble that this is a part of, if it is
        if problem.task.predicts_classes:
            self.log_odds, self.score_scale = True, 3.0

    @property
    def has_made_up_rows(self) -> bool:
        return bool(self.problem.ids.min() < 0)

    def inputs(self, X: Floats) -> Floats:
        """X as the members take it."""
        return X

    def part(self, start: int, stop: int) -> "Bagged":
        """The ensemble of just these members."""
        part = copy(self)
        part.members, part.size, part.whole = self.members[start:stop], stop - start, self
        return part

    def alone(self, t: int) -> Fit:
        """Member number `t`, from 0, as a model by itself."""
        return self.part(t, t + 1)

    def answers(self, X: Floats) -> Iterator[Floats]:
        """Each member's in turn."""
        Z = self.inputs(X)
        return (member.answers(Z) for member in self.members)

    def scores(self, X: Floats) -> Floats:
        return self._mean(self.answers(X), len(X))

    def lattice_scores(self, lattice: Lattice) -> Floats:
        answers = (member.lattice_answers(lattice) for member in self.members)
        return self._mean(answers, len(lattice.xs) * len(lattice.ys))

    def staged_scores(self, X: Floats) -> Iterator[Floats]:
        total = self.no_answers(len(X))
        for count, answers in enumerate(self.answers(X), 1):
            total += answers
            yield self.scores_of(total / count)

    def no_answers(self, rows: int) -> Floats:
        return np.zeros((rows, len(self.problem.labels) or 1))

    def scores_of(self, mean: Floats) -> Floats:
        return from_shares(mean) if self.problem.task.predicts_classes else mean[:, 0]

    def decisions(self, mean: Floats, threshold: float = 0.0) -> Floats:
        """The problem's class, or the number, that each mean answer stands for."""
        classes = np.arange(len(self.problem.labels))
        return self.problem.task.decide(self.scores_of(mean), classes, threshold)

    def report(self) -> dict[str, Any]:
        return {"oob_error": out_of_bag(self).error()}

    def _mean(self, answers: Iterator[Floats], rows: int) -> Floats:
        total, problem = self.no_answers(rows), self.problem
        if not self.members:  # the player starts from here, knowing only the targets
            weights = problem.row_weights / problem.row_weights.sum()
            usual = np.bincount(problem.y, weights) if problem.labels else weights @ problem.y
            return self.scores_of(total + usual)
        for answer in answers:
            checkpoint()
            total += answer
        return self.scores_of(total / self.size)


class OutOfBag:
    """The answers for some `rows` of the problem, each from only the members that never saw it."""

    def __init__(self, fit: Bagged, rows: Ints) -> None:
        self.fit, self.rows, self.y = fit, rows, fit.problem.y[rows]
        self.totals, self.counts = fit.no_answers(len(rows)), np.zeros(len(rows), dtype=int)

    def ask(self, X: Floats) -> Iterator[tuple[Ints, Floats]]:
        """Add each member's answers for the rows' inputs X. Yields whom it answered, and how."""
        Z = self.fit.inputs(X)
        for member in self.fit.members:
            checkpoint()
            asked = np.flatnonzero(member.out_of_bag[self.rows])
            answers = member.answers(Z[asked]) if len(asked) else self.fit.no_answers(0)
            self.totals[asked] += answers
            self.counts[asked] += 1
            yield asked, answers

    def asked(self, X: Floats) -> "OutOfBag":
        """After all the members have answered."""
        for _answered in self.ask(X):
            pass
        return self

    def decisions(self, threshold: float = 0.0) -> tuple[Ints, Floats]:
        """The places of the rows that some member has answered, and what is decided for each."""
        judged = np.flatnonzero(self.counts)
        mean = self.totals[judged] / self.counts[judged, None]
        return judged, self.fit.decisions(mean, threshold)

    def error(self, threshold: float = 0.0) -> float | None:
        """None if every member saw every row, or may have seen it through a made-up one."""
        judged, decided = self.decisions(threshold)
        if not len(judged) or self.fit.has_made_up_rows:
            return None
        return loss_of(self.fit.problem.task, decided, self.y[judged])


@table_cache(maxsize=2)
def out_of_bag(fit: Bagged) -> OutOfBag:
    return OutOfBag(fit, np.arange(len(fit.problem.y))).asked(fit.problem.X)
