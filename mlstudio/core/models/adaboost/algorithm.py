"""AdaBoost (Zhou, *Machine Learning*, figure 8.3): small trees, each on the last one's mistakes.

Every row starts with the same weight D(i). Round t then does three things:

    grow a tree hₜ on the weighted rows, and let εₜ be the weight of the rows that it gets wrong
    give it a vote of αₜ = ½ ln((1 − εₜ)/εₜ)
    multiply the wrong rows' weights by e^αₜ and the others' by e^−αₜ, and rescale them to sum to 1

The class with the most votes wins. With K > 2 classes αₜ gains ½ ln(K − 1), so that a tree need
only beat a guess among K. That is SAMME (Zhu, Zou, Rosset and Hastie, 2009).
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from math import log
from typing import Any

import numpy as np

from mlstudio.core.base.arrays import TINY, Floats, Ints, Mask
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Remedy
from mlstudio.core.base.parameters import Settings
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.learning.ensembles.staged import Staged
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.trees.growth import Rules, grow
from mlstudio.core.learning.trees.nodes import TIE, Tree, verdicts
from mlstudio.core.learning.trees.splits import ranks_of
from mlstudio.core.numerics.lattice import Lattice

MOST_DEPTH = 8


@dataclass(frozen=True, eq=False)
class Round:
    tree: Tree
    wrong: Mask  # the training rows that the tree gets wrong
    error: float  # ε
    alpha: float  # α


def boost(problem: Problem, rules: Rules) -> Iterator[Round]:
    """The textbook's loop. It goes on for as long as it is asked, or until a tree is useless."""
    K, ranks = len(problem.labels), ranks_of(problem.X)
    D = problem.row_weights / problem.row_weights.sum()
    while True:
        checkpoint()
        tree = grow(replace(problem, weights=D), rules, ranks)
        wrong = predictions(tree, problem.X) != problem.y
        error = float(D[wrong].sum())
        if not beats_a_guess(error, K):
            return
        alpha = alpha_for(error, K)
        yield Round(tree, wrong, error, alpha)
        D = reweighted(D, wrong, alpha)


def beats_a_guess(error: float, classes: int) -> bool:
    return error < 1 - 1 / classes - TIE


def alpha_for(error: float, classes: int) -> float:
    return (log((1 - error) / error) + log(classes - 1)) / 2 if error else np.inf


def reweighted(D: Floats, wrong: Mask, alpha: float) -> Floats:
    # A weight that rounded to 0 could never grow again.
    D = np.maximum(D * np.where(wrong, np.exp(alpha), np.exp(-alpha)), TINY)
    return D / D.sum()


def predictions(tree: Tree, X: Floats) -> Ints:
    return verdicts(tree.answers(X), CLASSIFICATION)


def rules_of(classes: int, settings: Settings) -> Rules:
    """A stump names two classes at most, so by default the trees grow with the classes."""
    return Rules("gini", settings["depth"] or classes.bit_length() - 1)


def fit(problem: Problem, settings: Settings) -> "AdaBoost":
    rules, rounds = rules_of(len(problem.labels), settings), list[Round]()
    for latest in boost(problem, rules):
        if not latest.error:  # α would be infinite; one that outvotes all the rest does the same
            rounds.append(replace(latest, alpha=1 + sum(each.alpha for each in rounds)))
            return AdaBoost(problem, rounds, _perfect(len(rounds)))
        rounds.append(latest)
        if len(rounds) == settings["rounds"]:
            return AdaBoost(problem, rounds)
    return AdaBoost(problem, rounds, _useless(len(rounds) + 1, len(problem.labels), rules.depth))


class AdaBoost(Staged):
    per_row = ("weights",)

    def __init__(self, problem: Problem, rounds: list[Round], *notes: Note) -> None:
        self.problem, self.rounds, self.size, self.notes = problem, rounds, len(rounds), notes
        self.alphas = np.array([each.alpha for each in rounds])
        self.errors = np.array([each.error for each in rounds])
        self.score_scale = 2 * float(np.linalg.norm(self.alphas)) or 1.0

    def staged_votes(self, X: Floats) -> Iterator[Floats]:
        """Each class's votes (m, K), before the first round and after each one."""
        votes, rows = np.zeros((len(X), len(self.problem.labels))), np.arange(len(X))
        yield votes
        for each in self.rounds:
            checkpoint()
            votes[rows, predictions(each.tree, X)] += each.alpha
            yield votes

    def votes(self, X: Floats) -> Floats:
        *_earlier, votes = self.staged_votes(X)
        return votes

    def scores(self, X: Floats) -> Floats:
        return _scores(self.training_votes if X is self.problem.X else self.votes(X))

    def staged_scores(self, X: Floats) -> Iterator[Floats]:
        stages = self.staged_votes(X)
        next(stages)
        return map(_scores, stages)

    def lattice_scores(self, lattice: Lattice) -> Floats:
        inputs = np.concatenate([[], *(each.tree.attribute for each in self.rounds)])
        cuts = np.concatenate([[], *(each.tree.threshold for each in self.rounds)])
        return lattice.stepwise(self.scores, inputs.astype(int), cuts)

    @cached_property
    def training_votes(self) -> Floats:
        return self.votes(self.problem.X)

    def staged_weights(self) -> Iterator[Floats]:
        """D before the first round and after each one. A tree with no mistakes changes nothing."""
        D = self.problem.row_weights / self.problem.row_weights.sum()
        yield D
        for each in self.rounds:
            D = reweighted(D, each.wrong, each.alpha) if each.error else D
            yield D

    def weights_after(self, count: int) -> Floats:
        return next(islice(self.staged_weights(), count, None))

    @cached_property
    def weights(self) -> Floats:
        """Those that one more round would start from."""
        return self.weights_after(self.size)

    @cached_property
    def margins_of_rows(self) -> Floats:
        """The votes for each row's own class, less those for its strongest rival."""
        rivals, own = self.training_votes.copy(), (np.arange(len(self.problem.y)), self.problem.y)
        rivals[own] = 0
        return self.training_votes[own] - rivals.max(axis=1)

    @property
    def bounds(self) -> Floats:
        """With two classes, the training error after each round is at most Π 2√(ε(1 − ε))."""
        return np.cumprod(2 * np.sqrt(self.errors * (1 - self.errors)))

    def report(self) -> dict[str, Any]:
        return {"alphas": self.alphas, "errors": self.errors, "weights": self.weights}


def _scores(votes: Floats) -> Floats:
    """For two classes this is f(x) = Σ αₜhₜ(x), with hₜ(x) = ±1."""
    return votes[:, 1] - votes[:, 0] if votes.shape[1] == 2 else votes.copy()


def _perfect(number: int) -> Note:
    text = N_(
        "The tree of round {number} makes no mistakes, so boosting stops there. With ε = 0 its α "
        "would be infinite; it gets enough votes to decide alone."
    )
    return Note("perfect-member", text, number=number)


def _useless(number: int, classes: int, depth: int) -> Note:
    text = N_(
        "The tree of round {number} is no better than guessing (ε ≥ {limit}), so it is left out "
        "and boosting stops."
    )
    limit = f"{classes - 1}/{classes}"
    note = Note("useless-member", text, number=number, limit=limit)
    deeper = Remedy(N_("Use deeper trees"), {"model.depth": depth + 1})
    return note.with_remedy(deeper) if depth < MOST_DEPTH else note
