"""Bayes' rule on show: the product for one case, the priors, and the score of a student's fit."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.blocks import Block, Cell, Formula, Grid, Heading, Text, Tile, Tiles
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Mark
from mlstudio.core.base.numerals import number, superscript
from mlstudio.core.base.phrases import clipped
from mlstudio.core.learning import shading
from mlstudio.core.learning.bayes.rule import BayesFit
from mlstudio.core.learning.display import Display, Step
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.plane import Plane
from mlstudio.core.learning.wrappers.costs import with_costs

MOST_CLASSES = 3  # side by side
_MOST_LISTED = 12  # classes, one under another
LARGEST_LOG = 700  # beyond this, either way, a number overflows or rounds to 0
_MOST_FACTORS, _LONGEST_NAME = 4, 16  # under the cursor
_LARGEST_POWER = 9_999  # of ten, that is still worth writing out
BayesType = TypeVar("BayesType", bound=BayesFit)


def exp_text(log: float, digits: int = 3) -> str:
    """The number whose logarithm this is, even if it is too small for the computer to hold."""
    if abs(log) < LARGEST_LOG:
        return number(np.exp(log), digits)
    power = log / np.log(10)
    if power < -_LARGEST_POWER:
        return "0" if np.isinf(log) else "≈ 0"
    return "∞" if power > _LARGEST_POWER else "10" + superscript(round(power))


def likeliest(logs: Floats) -> Ints:
    """The few classes with the largest of these `logs`, the largest first."""
    return np.argsort(-logs, kind="stable")[:MOST_CLASSES]


def class_cell(problem: Problem, k: int) -> Cell:
    return Cell(problem.labels[k], color=problem.colors[k])


def priors_grid(fit: BayesFit) -> Grid:
    rows: list[list[Cell | str]] = [[_("Class"), _("Points"), _("Prior")]]
    for k, size in enumerate(np.bincount(fit.problem.y)[:_MOST_LISTED]):
        rows.append([class_cell(fit.problem, k), Cell.count(size), Cell.percent(fit.priors[k])])
    return Grid(rows, key="priors")


class BayesDisplay(Display[BayesType]):
    def log_terms(self, x: Floats) -> Floats:
        """For each class, a row with the logarithms of its prior and of its factors for `x`."""
        return np.column_stack([np.log(self.fit.priors), self.fit.log_likelihoods(x[None])])

    def probe(self, x: Floats, plane: Plane) -> tuple[list[str], list[Mark]]:
        return list(self._products(x)), []

    def facts(self, row: int) -> Iterator[str]:
        return self._products(self.problem.X[row])

    def _products(self, x: Floats) -> Iterator[str]:
        logs = self.log_terms(x)
        for k in likeliest(logs.sum(axis=1)):
            terms = [exp_text(log, 2) for log in logs[k, : _MOST_FACTORS + 1]]
            if logs.shape[1] > len(terms):
                terms.append("…")
            name = clipped(self.problem.labels[k], _LONGEST_NAME)
            yield f"{name}:  {' × '.join(terms)} = {exp_text(logs[k].sum(), 2)}"

    def rule(self) -> Iterator[Block]:
        yield Heading(_("The rule"))
        yield Text(
            _(
                "By Bayes’ theorem, the posterior of class c is its prior times the likelihood of "
                "x, scaled so that the posteriors add up to 1."
            )
        )
        yield Formula(r"P(c \mid x) = \frac{P(c) \, p(x \mid c)}{\sum_k P(k) \, p(x \mid k)}")

    def own_boundary(self, own: BayesFit, plane: Plane) -> Iterator[Mark]:
        decided = replace(self.trained, fit=with_costs(own, self.settings))
        return shading.boundary(decided, plane, "own")

    def scoreboard(self, own: BayesFit, best: BayesFit) -> Iterator[Block]:
        """The student's fit beside the learner's."""
        about = _("How well the distributions explain the training points. Larger is better.")
        yield Tiles(
            (
                Tile("own_likelihood", _("Your log-likelihood"), own.log_likelihood(), help=about),
                Tile("best_likelihood", _("The model’s"), best.log_likelihood(), help=about),
            )
        )
        yield Tiles(
            (
                Tile("own_error", _("Your training error"), self._error(own), True),
                Tile("best_error", _("The model’s"), self._error(best), True),
            )
        )

    def _error(self, fit: BayesFit) -> float:
        problem = fit.problem
        scores = with_costs(fit, self.settings).scores(problem.X)
        return float(
            np.mean(problem.task.decide(scores, np.arange(len(fit.priors)), 0) != problem.y)
        )


class BayesStep(Step):
    """Its `fit` has learned only some of the likelihood."""

    def shown(self, trained: Trained) -> Trained:
        return replace(trained, fit=with_costs(self.fit, trained.spec.settings))


def first_sentence(fit: BayesFit) -> str:
    """What the player says before any feature is used."""
    k = int(fit.priors.argmax())
    if not np.ptp(fit.priors):
        return _("At first there are only the priors. They are equal, so they favour no class.")
    return _(
        "At first there are only the priors. They favour class {name} everywhere.",
        name=fit.problem.labels[k],
    )
