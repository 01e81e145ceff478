"""Linear discriminant analysis (Zhou, *Machine Learning*, §3.4).

    maximise  J(w) = wᵀS_b w / wᵀS_w w

S_w (d, d) is the scatter of the points about their own class means, summed, and S_b the scatter
of those means. The best directions solve S_b w = λ S_w w; for two classes, w = S_w⁻¹(μ₁ − μ₀).
A point is given the class whose projected mean is nearest, once the commoner classes have been
favoured by their priors. With equal priors, that is the book's rule.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.blocks import Block
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Mark
from mlstudio.core.base.notes import Note, Remedy
from mlstudio.core.base.parameters import Choice, Settings
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.data.tasks import CLUSTERING as CLUSTERING
from mlstudio.core.data.tasks import DENSITY as DENSITY
from mlstudio.core.data.tasks import REGRESSION as REGRESSION
from mlstudio.core.data.tasks import Task as Task
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.model import Family, Model
from mlstudio.core.learning.recipe import EXACT_NEWTON as EXACT_NEWTON
from mlstudio.core.learning.recipe import LINEAR_MODELS as LINEAR_MODELS
from mlstudio.core.learning.recipe import (
    NoEquivalent,
    ScriptDraft,
    Source,
)
from mlstudio.core.models.lda import maths as lda_maths
from mlstudio.core.models.lda import show as explain

if TYPE_CHECKING:
    from mlstudio.core.learning.pipeline import Trained
    from mlstudio.core.learning.plane import Plane

# The scatter given to a direction that has none, where each input has variance 1.
FLOOR = 1e-6


class Discriminants:
    """The solution for points X (m, d) of classes y (m,), each of 0 … K − 1 having a point."""

    def __init__(self, X: Floats, y: Ints, weights: Floats | None = None) -> None:
        members = (y == np.arange(y.max() + 1)[:, None]).astype(float)
        weighted = members if weights is None else members * weights
        self.counts = weighted.sum(axis=1)
        m = self.counts.sum()
        # Measured from a point of the data, a constant input is exactly 0 and no digits cancel.
        residuals = (X - X[0]).T
        means = weighted @ residuals.T / self.counts[:, None]
        residuals -= np.matmul(means.T, members, out=np.empty_like(residuals))
        if weights is not None:
            residuals *= np.sqrt(weights)
        centre = self.counts @ means / m
        self.means, self.centre, self.offsets = X[0] + means, X[0] + centre, means - centre
        self.within = residuals @ residuals.T
        self.between = self.offsets.T * self.counts @ self.offsets
        self.whitening = self._whiten(residuals)

        # Where S_w is the identity, the best directions are the principal axes of the means.
        white = self.offsets @ self.whitening
        _u, roots, axes = np.linalg.svd(np.sqrt(self.counts)[:, None] * white, full_matrices=False)
        kept = np.flatnonzero(roots[: len(means) - 1] > 1e-12 * max(1, roots.max(initial=0)))
        self.eigenvalues = roots[kept] ** 2
        # Each direction gives the classes a pooled variance of 1, and the last class the + side.
        self.freedom = max(m - len(means), 1.0)
        signs = np.where(axes[kept] @ (white[-1] - white[0]) < 0, -1, 1)
        self.directions = self.whitening @ axes[kept].T * signs * np.sqrt(self.freedom)

    def _whiten(self, residuals: Floats) -> Floats:
        """T (d, d) with TᵀS_w T = I, so that S_w⁻¹ = TTᵀ."""
        m = self.counts.sum()
        spread = np.sqrt((np.diag(self.within) + np.diag(self.between)) / m)
        if (lost := spread < 1e-150).any():  # squares this small round to 0
            spread[lost] = np.abs(np.hstack([residuals[lost], self.offsets.T[lost]])).max(axis=1)
        scale = np.where(spread > 0, spread, 1)
        scatter, axes = np.linalg.eigh(self.within / scale / scale[:, None])
        self.singular = self.unbounded = False
        if scatter.min(initial=m) < 1e-7 * m:
            # Forming S_w squared away half the digits, so go back to the residuals themselves.
            _u, roots, rows = np.linalg.svd(np.linalg.qr(residuals.T / scale, mode="r"))
            scatter, axes = np.pad(roots, (0, len(scale) - len(roots))) ** 2, rows.T
            rounding = 1e-14 * (1 + np.abs(self.centre / scale)[spread > 0].max(initial=0))
            flat = scatter <= m * len(scale) * min(rounding, 1e-4) ** 2
            apart = np.abs(self.offsets / scale @ axes[:, flat]).max(initial=0)
            self.singular, self.unbounded = flat.any(), apart > max(1e-6, rounding)
            scatter[flat] = FLOOR if self.unbounded else np.inf
        return axes / scale[:, None] / np.sqrt(scatter)

    def project(self, X: Floats) -> Floats:
        return (X - self.centre) @ self.directions

    def criterion(self, w: Floats | None = None) -> float | None:
        """J along `w`, or along the best direction. None stands for no limit, or for 0 / 0."""
        if w is None:
            ratio = None if self.unbounded else self.eigenvalues.max(initial=0)
        else:
            between, within = w @ self.between @ w, w @ self.within @ w
            ratio = between / within if within > 1e-15 * between and within > 0 else None
        # For two classes the book leaves the class sizes out: S_b = (μ₁ − μ₀)(μ₁ − μ₀)ᵀ.
        sizes = (1 / self.counts).sum() if len(self.counts) == 2 else 1
        return None if ratio is None else float(ratio * sizes)


class LdaFit(Fit):
    challenge = N_("Turn the line so that the classes, projected onto it, lie far apart.")
    class_lines: tuple[Floats, Floats]

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.problem = problem
        self.found = found = Discriminants(problem.X, problem.y, problem.weights)
        self.centres = found.offsets @ found.directions  # the projected means
        self.objective = found.criterion()
        self.notes = _notes(found)
        m, equal = found.counts.sum(), settings["priors"] == "equal"
        sizes = np.ones(len(found.counts)) if equal else found.counts
        self.priors, logs = sizes / sizes.sum(), np.log(sizes / sizes.max())
        if len(found.means) == 2:
            gap = (found.offsets[1] - found.offsets[0]) * len(found.eigenvalues)
            w = found.whitening @ (gap @ found.whitening)
            # Times m, the score is the log-odds of two Gaussians with the covariance S_w / m.
            self.prior_terms = (logs[1] - logs[0]) / m
            b = -w @ found.means.mean(axis=0) + self.prior_terms
            self.linear, self.straight = (w, float(b)), True
            self.score_scale = max(3 / found.freedom, float(w @ gap) / 8)
        else:
            # This is −½‖z − centre‖² for z = project(x), less the ½‖z‖² that every class shares.
            W = self.centres @ found.directions.T
            b = -W @ found.centre - (self.centres**2).sum(axis=1) / 2
            # Priors are weighed against the most likely covariance, S_w / m, as in scikit-learn.
            precision = 1 if equal else m / found.freedom
            self.prior_terms, self.class_lines = logs, (precision * W, precision * b + logs)
            self.log_odds, self.score_scale = True, 3.0

    def scores(self, X: Floats) -> Floats:
        if self.linear:
            return X @ self.linear[0] + self.linear[1]
        W, b = self.class_lines
        return (W @ X.T + b[:, None]).T

    def report(self) -> dict[str, Any]:
        found, units = self.found, self.problem.units
        return {
            "priors": self.priors,
            "means": found.means,
            "directions": (found.directions if units is None else units @ found.directions).T,
            "eigenvalues": found.eigenvalues,
            "proportion_of_trace": found.eigenvalues / (found.eigenvalues.sum() or 1),
            "regularised": bool(found.unbounded),
        }

    def marks(self, plane: "Plane") -> Iterable[Mark]:
        return explain.marks(self, plane)

    def probe(self, x: Floats, plane: "Plane") -> tuple[Iterable[str], Iterable[Mark]]:
        return explain.probe(self, x, plane)

    def summary(self) -> Iterable[Block]:
        return lda_maths.summary(self)

    def details(self, trained: "Trained", plane: "Plane") -> Iterable[Block]:
        return explain.details(self, plane)

    def maths(self, trained: "Trained") -> Iterable[Block]:
        return lda_maths.derivation(self, trained)

    def attempt(self, ends: Floats, plane: "Plane") -> tuple[Iterable[Block], Iterable[Mark]]:
        return explain.attempt(self, ends, plane, Discriminants)


def _notes(found: Discriminants) -> tuple[Note, ...]:
    if not len(found.eigenvalues):
        text = N_(
            "The classes have the same mean, so no projection can tell them apart. "
            "Move some points, or raise the polynomial degree."
        )
        bend = Remedy(N_("Use degree 2"), {"model.degree": 2})
        return (Note("same-means", text).with_remedy(bend),)
    if found.unbounded:
        text = N_(
            "In some direction no class has any spread, so the scatter matrix has no inverse. "
            "It was regularised by adding a tiny spread there. More points would mend it."
        )
    elif found.singular:
        text = N_(
            "Some inputs are constant or follow from the others, so the scatter matrix has no "
            "inverse. The directions in which nothing varies were left out."
        )
    else:
        return ()
    return (Note("singular-scatter", text),)


def recipe(draft: ScriptDraft) -> Source:
    if draft.threshold:
        raise NoEquivalent(
            _("scikit-learn scales LDA’s scores differently, so a threshold does not carry over.")
        )
    equal = draft.take_remedy("threshold") or draft.trained.spec.settings["priors"] == "equal"
    priors = draft.equal_priors() if equal else {}
    return draft.call("sklearn.discriminant_analysis", "LinearDiscriminantAnalysis", **priors)


MODEL = Model(
    id="lda",
    title=N_("Linear discriminant (LDA)"),
    summary=N_("Projects the points so that each class is tight and the classes lie far apart."),
    recipe=recipe,
    family=Family.LINEAR,
    rank=2,
    rivals=("",),
    tasks=(CLASSIFICATION,),
    fit=LdaFit,
    parameters=(
        Choice(
            "priors",
            N_("Class priors"),
            "data",
            {"data": N_("As in the data"), "equal": N_("Equal")},
            help=N_("A commoner class gets more room. Equal priors give the textbook’s rule."),
        ),
    ),
    multiclass=True,
    coding="reference",
    stable_basis=True,
)
