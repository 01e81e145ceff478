"""A Gaussian mixture, fitted by EM (Zhou, *Machine Learning*, §9.4.3): clusters with soft edges."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Block, Formula, Group, Heading, SourceLink, Text
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Mark
from mlstudio.core.base.notes import Note, Refusal, Remedy
from mlstudio.core.base.numerals import tex
from mlstudio.core.base.parameters import Settings
from mlstudio.core.data.tasks import CLASSIFICATION as CLASSIFICATION
from mlstudio.core.data.tasks import CLUSTERING
from mlstudio.core.data.tasks import DENSITY as DENSITY
from mlstudio.core.data.tasks import REGRESSION as REGRESSION
from mlstudio.core.data.tasks import Task as Task
from mlstudio.core.learning import places
from mlstudio.core.learning.adapter import Adapted, Estimator
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.listing import listed
from mlstudio.core.learning.model import Family, Model, always
from mlstudio.core.learning.recipe import recipe_of
from mlstudio.core.learning.seeds import SEED, seed_of
from mlstudio.core.models.kmeans import CLUSTERS, usable_count
from mlstudio.core.models.kmeans.show import cluster_groups

if TYPE_CHECKING:
    from mlstudio.core.learning.pipeline import Trained
    from mlstudio.core.learning.plane import Plane

LIKELIHOOD = r"\sum_i \ln p(x_i)"


def estimator(problem: Problem, settings: Settings) -> Estimator:
    arguments = {
        "n_components": usable_count(problem.X, settings["k"])[0],
        "tol": 1e-4,
        "max_iter": 500,
        "random_state": seed_of(problem, settings),
    }
    return Estimator("sklearn.mixture", "GaussianMixture", arguments, scale_inputs=True)


class Mixture(Adapted):
    log_odds = True
    score_scale = 3.0

    def __init__(self, problem: Problem, settings: Settings) -> None:
        if len(problem.X) < 2:
            raise Refusal(Note("one-point", "One point has no spread to measure. Place some more."))
        fewer = Remedy(N_("Use one cluster fewer"), {"model.k": settings["k"] - 1})
        try:
            super().__init__(problem, estimator(problem, settings))
        except ValueError:
            text = N_("A cluster has too few points for this many inputs. Lower k or the degree.")
            raise Refusal(Note("collapsed-cluster", text).with_remedy(fewer)) from None
        mixture, Z = self.estimator, self.inputs(problem.X)
        self.means = mixture.means_ * self.scale + self.shift
        self.covariances = mixture.covariances_ * self.scale * self.scale[:, None]
        self.shares = mixture.predict_proba(Z)
        self.objective = float(len(Z) * (mixture.score(Z) - np.log(self.scale).sum()))
        self.notes += usable_count(problem.X, settings["k"])[1]
        if np.linalg.eigvalsh(mixture.covariances_).min() < 2 * mixture.reg_covar:
            text = N_(
                "A cluster has no spread in some direction, where its likelihood has no limit. "
                "It was given a tiny spread. Try a lower k, or more points."
            )
            self.notes += (Note("collapsed-cluster", text).with_remedy(fewer),)

    def answers(self, Z: Floats) -> Floats:
        """ln α + ln p(x | cluster), which stays exact where `predict_proba` rounds to 0."""
        mixture = self.estimator
        parts = zip(mixture.weights_, mixture.means_, mixture.precisions_cholesky_, strict=True)
        return np.array(
            [
                np.log(share)
                + np.log(np.diag(root)).sum()
                - ((root.T @ (Z - mean).T) ** 2).sum(0) / 2
                for share, mean, root in parts
            ]
        ).T

    def report(self) -> dict[str, Any]:
        return {
            "shares": self.estimator.weights_,
            "centres": self.means,
            "covariances": self.covariances,
            "clusters": self.shares.argmax(axis=1),
        }

    def groups(self) -> Iterable[Group]:
        return cluster_groups(self.problem, self.shares.argmax(axis=1), len(self.means))

    def marks(self, plane: "Plane") -> Iterator[Mark]:
        if places.drawable(plane):
            for j, mean in enumerate(self.means):
                yield from places.gaussian_marks(mean, self.covariances[j], j, plane)
            return
        seen = places.places_of(self.problem, plane)
        for j, shares in enumerate(self.shares.T):
            yield from places.cloud_marks(seen, shares, j, plane)

    def summary(self) -> Iterator[Block]:
        yield Formula((LIKELIHOOD, f"= {tex(self.objective, 4)}"))

    def maths(self, trained: "Trained") -> Iterator[Block]:
        yield Heading(_("Objective"))
        yield Text(_("Each point is taken to come from one of k Gaussians, with the shares α."))
        yield Formula(r"p(x) = \sum_j \alpha_j \, \mathcal{N}(x; \mu_j, \Sigma_j)")
        yield Text(_("EM raises the log-likelihood by two moves in turn."))
        yield from self.summary()
        yield Text(_("The E step shares each point out among the clusters."))
        yield Formula(r"\gamma_{ij} = \alpha_j \, \mathcal{N}(x_i; \mu_j, \Sigma_j) / p(x_i)")
        yield Text(_("The M step fits each Gaussian to its share of the points."))
        yield Formula(r"\mu_j = \frac{\sum_i \gamma_{ij} x_i}{\sum_i \gamma_{ij}}")
        yield Heading(_("With your numbers"))
        shares = enumerate(self.estimator.weights_, 1)
        yield listed(rf"\alpha_{{{j}}} = {tex(share)}" for j, share in shares)
        yield SourceLink(_("Read the code"), __name__, "Mixture")


MODEL = Model(
    id="mixture",
    title=N_("Gaussian mixture"),
    summary=N_("Finds k overlapping ellipses of points, without labels."),
    family=Family.UNSUPERVISED,
    rank=2,
    rivals=("", "k=4"),
    tasks=(CLUSTERING,),
    fit=Mixture,
    parameters=(CLUSTERS, SEED),
    recipe=recipe_of(estimator),
    isolated=always,
)
