"""A random forest (Zhou, *Machine Learning*, §8.3): trees on bootstrap samples, averaged."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Block, Cell, Formula, Grid, Heading, SourceLink, Text
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Mark
from mlstudio.core.base.numerals import number, percent
from mlstudio.core.base.parameters import Integer, Settings
from mlstudio.core.data.tasks import CLASSIFICATION, REGRESSION
from mlstudio.core.data.tasks import CLUSTERING as CLUSTERING
from mlstudio.core.data.tasks import DENSITY as DENSITY
from mlstudio.core.data.tasks import Task as Task
from mlstudio.core.learning.adapter import Adapted, Estimator, from_shares, kind
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.model import Family, Model, always
from mlstudio.core.learning.recipe import recipe_of
from mlstudio.core.learning.seeds import SEED, seed_of
from mlstudio.core.models import tree
from mlstudio.core.numerics.lattice import Lattice

if TYPE_CHECKING:
    from mlstudio.core.learning.pipeline import Trained
    from mlstudio.core.learning.plane import Plane


def estimator(problem: Problem, settings: Settings) -> Estimator:
    single = tree.estimator(problem, settings)
    arguments = {
        "n_estimators": settings["trees"],
        **single.arguments,
        "random_state": seed_of(problem, settings),
    }
    name = f"RandomForest{kind(problem)}"
    return replace(single, module="sklearn.ensemble", name=name, arguments=arguments)


class Forest(Adapted):
    def __init__(self, problem: Problem, settings: Settings) -> None:
        super().__init__(problem, estimator(problem, settings))
        self.trees = [member.tree_ for member in self.estimator.estimators_]

    def lattice_scores(self, lattice: Lattice) -> Floats:
        """A tree is constant between its cuts, so it is asked once for each box that they make."""
        if self.problem.task.predicts_numbers or self.recipe.scale_inputs:
            return super().lattice_scores(lattice)
        total = np.zeros((len(lattice.ys), len(lattice.xs), len(self.problem.labels)))
        for nodes in self.trees:
            xs, columns = _between_cuts(nodes, lattice.across, lattice.xs)
            ys, rows = _between_cuts(nodes, lattice.up, lattice.ys)
            points = self.inputs(replace(lattice, xs=xs, ys=ys).points()).astype(np.float32)
            shares = nodes.predict(points).reshape(len(ys), len(xs), -1)
            total += shares.take(columns, axis=1).take(rows, axis=0)
        return from_shares(total.reshape(-1, total.shape[2]) / len(self.trees))

    def probe(self, x: Floats, plane: "Plane") -> tuple[Iterable[str], Iterable[Mark]]:
        point = self.inputs(x[None]).astype(np.float32)
        answers = np.array([nodes.predict(point).ravel() for nodes in self.trees])
        if self.problem.task.predicts_numbers:
            low, high = (
                number(end * self.y_scale + self.y_shift) for end in (answers.min(), answers.max())
            )
            return [_("The trees answer from {low} to {high}.", low=low, high=high)], ()
        votes = np.bincount(answers.argmax(axis=1))
        return [
            _("Trees for class {name}: {count}", name=self.problem.labels[k], count=votes[k])
            for k in np.argsort(-votes, kind="stable")[: min(4, np.count_nonzero(votes))]
        ], ()

    def report(self) -> dict[str, Any]:
        return {"importances": self.estimator.feature_importances_[: len(self.problem.names)]}

    def details(self, trained: "Trained", plane: "Plane") -> Iterator[Block]:
        shares = self.report()["importances"]
        if len(shares) > 1:
            rows: list[list[Cell | str]] = [[_("Input"), _("Share of the impurity removed")]]
            order = np.argsort(-shares, kind="stable")[:8]
            yield Grid(rows + [[self.problem.names[j], percent(shares[j])] for j in order])

    def maths(self, trained: "Trained") -> Iterator[Block]:
        count = len(self.trees)
        yield Heading(_("The rule"))
        yield Text(_("Each tree h learns from its own bootstrap sample of the training points."))
        if self.problem.task.predicts_classes:
            yield Text(_("Each of its nodes chooses among a few inputs, drawn at random."))
        yield Text(_("The trees make different mistakes, so their mean varies less than any one."))
        yield Formula(rf"H(x) = \frac{{1}}{{{count}}} \sum_{{t=1}}^{{{count}}} h_t(x)")
        yield SourceLink(_("Read the code"), __name__, "estimator")


def _between_cuts(nodes: Any, j: int, values: Floats) -> tuple[Floats, Floats]:
    """One of `values` from each gap between the cuts on input j, and each value's gap."""
    gaps = np.sort(nodes.threshold[nodes.feature == j]).searchsorted(values.astype(np.float32))
    _gaps, first, which = np.unique(gaps, return_index=True, return_inverse=True)
    return values[first], which


MODEL = Model(
    id="forest",
    title=N_("Random forest"),
    summary=N_("Averages many trees, each grown on its own random sample."),
    family=Family.TREES,
    rank=2,
    tasks=(CLASSIFICATION, REGRESSION),
    fit=Forest,
    parameters=(
        Integer(
            "trees", N_("Trees"), 50, 1, 300, log=True, help=N_("More trees, steadier answer.")
        ),
        tree.DEPTH,
        tree.LEAF,
        SEED,
    ),
    multiclass=True,
    recipe=recipe_of(estimator, weighted=True),
    isolated=always,
)
