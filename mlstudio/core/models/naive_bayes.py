"""Gaussian naive Bayes (Zhou, *Machine Learning*, §7.3): within a class, inputs are independent."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from mlstudio.core.arrays import Floats
from mlstudio.core.blocks import Block, Cell, Formula, Grid, Heading, SourceLink, Text
from mlstudio.core.i18n import N_, _
from mlstudio.core.marks import Mark
from mlstudio.core.models.adapter import Adapted, Recipe, always, from_logs
from mlstudio.core.models.base import Model, Problem
from mlstudio.core.models.explain.places import drawable, gaussian_marks
from mlstudio.core.notes import Note
from mlstudio.core.numerals import number, percent
from mlstudio.core.parameters import Settings

if TYPE_CHECKING:
    from mlstudio.core.canvas.plane import Plane
    from mlstudio.core.models.pipeline import Trained


def recipe(problem: Problem, settings: Settings) -> Recipe:
    return Recipe("sklearn.naive_bayes", "GaussianNB", {}, scale_inputs=True)


class NaiveBayes(Adapted):
    def __init__(self, problem: Problem, settings: Settings) -> None:
        super().__init__(problem, recipe(problem, settings))
        bayes, width = self.estimator, len(problem.names)
        self.means = (bayes.theta_ * self.scale + self.shift)[:, :width]
        self.variances = (bayes.var_ * self.scale**2)[:, :width]
        self.varies = np.ptp(self.inputs(problem.X), axis=0) > 0
        if (flat := np.argwhere((bayes.var_ < 2 * bayes.epsilon_) & self.varies)).size:
            text = N_(
                "“{input}” never varies within class {name}, so any other value all but rules "
                "that class out. More points would mend it."
            )
            k, j = flat[0]
            self.notes = (Note("no-spread", text, input=problem.names[j], name=problem.labels[k]),)

    def answers(self, Z: Floats) -> Floats:
        if not self.varies.any():
            return from_logs(np.tile(np.log(self.estimator.class_prior_), (len(Z), 1)))
        # An input that never varied says nothing, and its huge penalty would drown the others.
        return from_logs(
            self.estimator.predict_joint_log_proba(Z.clip(-1e100, 1e100) * self.varies)
        )

    def report(self) -> dict[str, Any]:
        priors = self.estimator.class_prior_
        return {"priors": priors, "means": self.means, "variances": self.variances}

    def marks(self, plane: "Plane") -> Iterator[Mark]:
        if drawable(plane):
            for mean, variances, color in zip(
                self.means, self.variances, self.problem.colors, strict=True
            ):
                yield from gaussian_marks(mean, np.diag(variances), color, plane)

    def maths(self, trained: "Trained") -> Iterator[Block]:
        problem = self.problem
        yield Heading(_("The rule"))
        yield Text(_("Bayes' theorem, with the inputs taken to be independent within each class:"))
        yield Formula(r"p(c \mid x) \propto p(c) \prod_j p(x_j \mid c)")
        yield Text(_("Each input has a bell curve for each class, so no ellipse can tilt."))
        yield Formula(r"p(x_j \mid c) = \mathcal{N}(x_j; \mu_{cj}, \sigma_{cj}^2)")
        yield Heading(_("With your numbers"))
        rows: list[list[Cell | str]] = [["μ ± σ", "p(c)", *problem.names[:2]]]
        for k, prior in enumerate(self.estimator.class_prior_):
            bells = zip(self.means[k, :2], np.sqrt(self.variances[k, :2]), strict=True)
            name = Cell(problem.labels[k], color=problem.colors[k])
            rows.append(
                [name, percent(prior), *(f"{number(m)} ± {number(s, 2)}" for m, s in bells)]
            )
        yield Grid(rows)
        yield SourceLink(_("Read the code"), __name__, "NaiveBayes")


MODEL = Model(
    "naive-bayes",
    N_("Naive Bayes"),
    N_("Fits a bell curve to each attribute of each class, and multiplies them."),
    ("classification",),
    NaiveBayes,
    multiclass=True,
    isolated=always,
)
