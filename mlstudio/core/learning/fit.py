"""A model's algorithm turns a `Problem` into a `Fit`. Both hold numbers only."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, Targets
from mlstudio.core.base.notes import Note
from mlstudio.core.data.tasks import Task
from mlstudio.core.numerics.lattice import Lattice


@dataclass(frozen=True, eq=False)
class Problem:
    """Training rows as a model sees them: at least one, and all numbers with none missing.

    Only a model whose `coding` says so gets words, as places among their levels, or NaN for gaps.
    """

    task: Task
    X: Floats  # (m, d)
    y: Targets  # (m,) numbers; or classes 0 … K − 1, each with a row, the positive one last
    ids: Ints  # (m,) each row's id in the table, or −1 for a row that was made up
    names: tuple[str, ...]  # of the d inputs
    labels: tuple[str, ...] = ()  # of the K classes
    colors: tuple[int, ...] = ()  # of the K classes
    weights: Floats | None = None  # (m,) how much each row counts; None is 1 each
    # Only for a model with `stable_basis`: X holds powers of centred and scaled attributes, and
    # `units @ w` are the weights of the plain powers, which are what a penalty measures.
    units: Floats | None = None
    seed: int = 0
    uncoded: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # such inputs' levels
    columns: tuple[int, ...] = ()  # where in the table each of the first inputs comes from

    @property
    def in_table_order(self) -> Ints:
        """The inputs from left to right in the table, and then their powers."""
        later = np.arange(len(self.columns), self.X.shape[1])
        return np.concatenate([np.argsort(self.columns, kind="stable"), later])

    @property
    def signs(self) -> Floats:
        """y as −1 and +1, for two classes."""
        return 2.0 * self.y - 1

    @property
    def row_colors(self) -> Ints:
        """Each row's class in the table, which picks its colour."""
        return np.array(self.colors)[self.y]

    @property
    def row_weights(self) -> Floats:
        return np.ones(len(self.y)) if self.weights is None else self.weights


class Fit:
    """A fitted model. It needs `problem`, and one of `scores`, `assignments` and `transform`."""

    problem: Problem
    notes: tuple[Note, ...] = ()
    converged: bool = True
    failed: bool = False  # the solver blew up or stopped far short, so this is not the model
    objective: float | None = None
    # For clusters that exist only among the training rows: each row's, or −1 for noise.
    assignments: Ints | None = None

    # What is known about the scores.
    linear: tuple[Floats, Any] | None = None  # (w, b), if the score is wᵀx + b or a link of it
    class_lines: tuple[Floats, Floats] | None = None  # or a row of w and a b for each class
    straight: bool = False  # the score is exactly wᵀx + b, so its contours are straight lines
    log_odds: bool = False  # scores are ln(p / (1 − p)), or for K classes ln p up to a constant
    odds_scale: float | None = None  # or else they are, once multiplied by this
    least_share: float = 0.0  # what stands in the scores for a probability of 0
    prior_terms: Floats | None = None  # what the class priors add to the scores, if that is known
    cost_terms: Floats | float = 0.0  # what costs add to them, which is no part of the odds
    margins: tuple[float, ...] = ()  # scores, besides 0, that mean something to the model
    score_scale: float = 1.0  # a lead over the runner-up that counts as clear

    # What a wrapper may do with the entries of `report`.
    per_row: tuple[str, ...] = ()  # the keys that have a value for each training row
    additive: tuple[str, ...] = ()  # and those that add up over several learners

    def scores(self, X: Floats) -> Floats:
        """Regression: predictions (m,). Density: densities (m,).

        Two classes: (m,), above 0 for class 1. More classes, or clusters: (m, K), largest wins.
        """
        raise NotImplementedError

    def lattice_scores(self, lattice: Lattice) -> Floats:
        """`scores` for a whole picture. Override it where the grid allows a shortcut."""
        return self.scores(lattice.points())

    def transform(self, X: Floats) -> Floats:
        """For a projection: each row's new coordinates, (m, k)."""
        raise NotImplementedError

    def report(self) -> dict[str, Any]:
        """This model's own entries in the result, such as `alpha`."""
        return {}
