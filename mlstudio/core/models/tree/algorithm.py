"""A decision tree (Zhou, *Machine Learning*, §4): set validation rows aside, grow, and prune.

The growing is in `learning/trees/growth.py`, since ensembles are made of trees too.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, Mask
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal, Remedy
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.adapter import LEAST_SHARE, from_shares
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.seeds import seed_of
from mlstudio.core.learning.trees.growth import Rules, grow
from mlstudio.core.learning.trees.nodes import ROOT, TIE, Parts, Tree, verdicts
from mlstudio.core.models.tree import pruning
from mlstudio.core.models.tree.overrules import overrules_for
from mlstudio.core.models.tree.scores import NodeScores
from mlstudio.core.numerics.lattice import Lattice

_FORGET_ROWS = Remedy(N_("Clear the validation rows"), {"model.validation_rows": ()})
_FORGET_SPLITS = Remedy(N_("Let the tree choose every split"), {"model.splits": ""})


@dataclass(eq=False)
class DecisionTree(Fit):
    problem: Problem
    growing: Problem  # the same, with no weight on the validation rows
    rules: Rules
    grown: Tree  # before any pruning
    tree: Tree
    validation: pruning.Validation | None = None
    split_loss: Floats | None = None  # that pruning weighed against each node's loss as a leaf
    focus: int | None = None  # the node that the player is at
    notes: tuple[Note, ...] = ()

    least_share = LEAST_SHARE

    def __post_init__(self) -> None:
        if self.problem.labels:
            self.log_odds, self.score_scale = True, 3.0

    def scores(self, X: Floats) -> Floats:
        answers = self.tree.answers(X)
        if not self.problem.labels:
            return answers[:, 0]
        scores = from_shares(answers)
        # A tie between two classes goes to the positive one, as `verdicts` says.
        return np.where(np.abs(scores) < TIE, TIE, scores) if scores.ndim == 1 else scores

    def lattice_scores(self, lattice: Lattice) -> Floats:
        return lattice.stepwise(self.scores, self.tree.attribute, self.tree.threshold)

    @property
    def growing_loss(self) -> float:
        """The error rate or the MSE on the rows that it grew from."""
        return self._loss_on(np.flatnonzero(self.growing.row_weights > 0))

    @property
    def validation_loss(self) -> float:
        assert self.validation
        return self._loss_on(self.validation.rows)

    def _loss_on(self, rows: Ints) -> float:
        said = verdicts(self.tree.answers(self.problem.X[rows]), self.problem.task)
        return float(pruning.losses(said, self.problem.y[rows], self.problem.task).mean())

    def report(self) -> dict[str, Any]:
        report = {"leaves": self.tree.leaves, "depth": self.tree.height, "root": self._root()}
        if self.validation:
            report["validation_loss"] = self.validation_loss
        return report

    def _root(self) -> dict[str, Any]:
        rows = np.flatnonzero(self.growing.row_weights > 0)
        found, names = NodeScores(self.growing, self.rules, Parts.at_root(rows)), self.problem.names
        scores = {names[j]: found.at_best(j).score for j in found.able}
        if not self.tree.asks[ROOT]:
            return {"attribute": None, "threshold": None, "score": None, "scores": scores}
        made = found.scored(self.tree.attribute[ROOT], self.tree.threshold[ROOT])
        return {
            "attribute": names[made.attribute],
            "threshold": None if made.attribute in self.problem.uncoded else made.threshold,
            "score": made.score,
            "scores": scores,
        }


def fit(problem: Problem, settings: Settings) -> DecisionTree:
    overrules = overrules_for(problem, settings["splits"])
    rules = Rules(settings["criterion"], settings["depth"], settings["leaf"], overrules)
    held_out = _validation_rows(problem, settings)
    notes = tuple(_notes(problem, settings, rules, held_out))
    if not held_out.any():
        tree = grow(problem, rules)
        return DecisionTree(problem, problem, rules, tree, tree, notes=notes)

    growing = replace(problem, weights=problem.row_weights * ~held_out)
    grown = grow(growing, rules)
    validation = pruning.validate(grown, problem, np.flatnonzero(held_out))
    keep, split_loss = grown.asks, None
    if settings["prune"] == "pre":
        keep, split_loss = pruning.prune_before(grown, validation)
    elif settings["prune"] == "post":
        keep, split_loss = pruning.prune_after(grown, validation, settings["keep_ties"])
    tree = grown.cut_back(keep)
    return DecisionTree(problem, growing, rules, grown, tree, validation, split_loss, notes=notes)


def _validation_rows(problem: Problem, settings: Settings) -> Mask:
    """Those that the user chose; or else, for pruning, a share of the training rows."""
    chosen = np.zeros(len(problem.y), dtype=bool)
    if settings["validation_rows"]:
        chosen = np.isin(problem.ids + 1, settings["validation_rows"])
    if chosen.all():
        text = N_("Every training row is a validation row, so none is left to grow the tree from.")
        raise Refusal(Note("all-validation", text).with_remedy(_FORGET_ROWS))
    if chosen.any() or settings["prune"] == "none":
        return chosen
    return pruning.stratified_rows(problem, settings["validation"], seed_of(problem, settings))


def _notes(problem: Problem, settings: Settings, rules: Rules, held_out: Mask) -> Iterator[Note]:
    if settings["prune"] != "none" and not held_out.any():
        text = N_(
            "There are too few rows to set any aside for validation, so the tree is not pruned."
        )
        yield Note("not-pruned", text)
    if (rows := settings["validation_rows"]) and not np.isin(rows, problem.ids + 1).any():
        text = N_("None of your validation rows is a training row, so they are ignored.")
        yield Note("no-such-rows", text).with_remedy(_FORGET_ROWS)
    if len(rules.overrules) < len(settings["splits"].split()):
        text = N_("A split of yours is ignored, since the tree cannot use its column.")
        yield Note("no-such-column", text).with_remedy(_FORGET_SPLITS)
