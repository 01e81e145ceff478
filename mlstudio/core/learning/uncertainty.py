"""How far a fit's weights would vary from one training set to the next, where a formula tells.

The classical formulas hold for the one best fit to independent rows, with no penalty (McCullagh
and Nelder, *Generalized Linear Models*, chapter 2). Anywhere else this refuses, and says why.
"""

from dataclasses import dataclass

import numpy as np

from mlstudio.core.base.arrays import Floats, distinct
from mlstudio.core.base.caches import table_cache
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal, Remedy
from mlstudio.core.learning.linear.fit import DescentFit, LinearFit, NoiseModel
from mlstudio.core.learning.pipeline import Trained, is_penalised
from mlstudio.core.learning.wrappers.committee import Committee, Wrapped
from mlstudio.core.numerics.covariance import contrast_roots, covariance_root
from mlstudio.core.numerics.orthogonal import SumOfSquares, lengths

LEVEL = 0.95
_INVOLVED = 1e-6  # an input with a smaller share in a dependence has it only from rounding
_DEGREE_1 = Remedy(N_("Use degree 1"), {"model.degree": 1})


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """In the model's own inputs. With many classes, each but the first is set against the first."""

    noise: NoiseModel
    beta: Floats  # (functions, d + 1)
    roots: Floats  # one for each function: see `numerics/covariance.py`
    freedom: int  # the rows that are left over once the weights are fitted
    spread: float  # of the noise: estimated if it is Gaussian, and otherwise 1

    @property
    def reach(self) -> float:
        """How many standard errors an interval extends to each side."""
        from scipy.special import ndtri, stdtrit

        below = (1 + LEVEL) / 2
        return float(stdtrit(self.freedom, below) if self.noise.gaussian else ndtri(below))

    def p_values(self, statistics: Floats) -> Floats:
        """Two-sided. Having to estimate the spread turns the normal distribution into Student's."""
        from scipy.special import ndtr, stdtr

        tail = -np.abs(statistics)
        return 2 * (stdtr(self.freedom, tail) if self.noise.gaussian else ndtr(tail))

    def band(self, X: Floats, new_row: bool) -> tuple[Floats, Floats]:
        """The interval at each input for the true curve, or else for the y of a `new_row`."""
        A = np.column_stack([X, np.ones(len(X))])
        z, error = A @ self.beta[0], lengths((A @ self.roots[0]).T)
        half = self.reach * (np.hypot(error, self.spread) if new_row else error)
        return self.noise.curve(z - half), self.noise.curve(z + half)


@table_cache(maxsize=2)
def uncertainty_of(trained: Trained) -> Uncertainty:
    """For a model that declares `inference`. It raises a `Refusal` where the formulas fail."""
    fit = _best_fit(trained)
    noise, X, beta = fit.noise_model(), trained.problem.X, np.atleast_2d(fit.beta)
    freedom = len(X) - X.shape[1] - 1
    if noise.gaussian and not freedom:
        raise _too_few_rows(X)
    spread = (noise.deviance / freedom) ** 0.5 if noise.gaussian else 1.0
    try:
        if isinstance(fit, DescentFit) and len(beta) > 1:
            beta, roots = beta[1:] - beta[0], contrast_roots(fit.loss, beta, noise.information)
        else:
            roots = spread * covariance_root(X, noise.information)[None]
    except np.linalg.LinAlgError:
        raise Refusal(_FLAT) from None
    if not np.isfinite(roots).all():
        raise Refusal(_FLAT)
    return Uncertainty(noise, beta, roots, freedom, spread)


def _best_fit(trained: Trained) -> LinearFit:
    fit, X = trained.fit, trained.problem.X
    if is_penalised(trained.spec):
        zeros = {f"model.{key}": 0 for key in ("l1", "l2") if key in trained.spec.settings}
        raise Refusal(_PENALTY.with_remedy(Remedy(N_("Remove the penalty"), zeros)))
    if isinstance(fit, Wrapped | Committee):
        raise Refusal(_REBALANCED if isinstance(fit, Wrapped) else _SEVERAL_LEARNERS)
    assert isinstance(fit, LinearFit)
    if len(distinct(trained.sample.ids.astype(float))) < len(X):
        raise Refusal(_REPEATED_ROWS)
    if len(X) <= X.shape[1]:
        raise _too_few_rows(X)
    if fit.rank < X.shape[1]:
        raise _collinear(trained)
    if not fit.has_minimum:
        raise Refusal(_SEPARATION)
    if not fit.converged:
        solvers = (p for p in trained.spec.parameters if p.key == "solver")
        usual = (Remedy(N_("Use the usual solver"), {"model.solver": p.default}) for p in solvers)
        raise Refusal(_UNFINISHED.with_remedy(*usual))
    return fit


def _too_few_rows(X: Floats) -> Refusal:
    note = Note(
        "no-freedom",
        "There are no standard errors, because they need more rows ({rows:,}) than weights "
        "({count:,}, with the intercept). Add rows, or use fewer features.",
        rows=len(X),
        count=X.shape[1] + 1,
    )
    return Refusal(note.with_remedy(_DEGREE_1))


def _collinear(trained: Trained) -> Refusal:
    """It names the terms that depend on each other, and offers to drop the last of them."""
    problem, features = trained.problem, trained.features
    svd = SumOfSquares.of(problem.X, problem.y).svd
    free = lengths(svd.V[:, svd.rank :].T) > _INVOLVED
    involved = np.flatnonzero(free | ~svd.V.any(axis=1))  # and the constant ones
    if not len(involved):
        return Refusal(_FLAT)
    names = [problem.names[j] for j in involved]
    note = Note(
        "collinear",
        "There are no standard errors, because the data cannot fix the weight of a term that is "
        "constant or follows from other terms (collinearity). Here: {names}.",
        names=", ".join(names[:6]) + (", …" if len(names) > 6 else ""),
    )
    if features.coding == "indicators" and any(c.level is not None for c in features.columns):
        return Refusal(
            note.with_remedy(Remedy(N_("Use a reference value"), {"model.words": "auto"}))
        )
    if features.degree > 1 or len(features.attributes) == 1:
        return Refusal(note.with_remedy(_DEGREE_1))
    last = features.columns[involved[-1]].attribute
    kept = [attribute.name for attribute in features.attributes if attribute is not last]
    drop = Remedy(N_("Leave out the last of these features"), {"data.features": kept})
    return Refusal(note.with_remedy(drop))


_PENALTY = Note(
    "penalty",
    "There are no standard errors, because a penalty pulls the weights towards 0, and the usual "
    "formulas do not allow for that.",
)
_REBALANCED = Note(
    "rebalanced",
    "There are no standard errors, because the remedy for class imbalance changes the fit, and the "
    "usual formulas do not allow for that.",
).with_remedy(Remedy(N_("Use no remedy for imbalance"), {"model.imbalance": "none"}))
_SEVERAL_LEARNERS = Note(
    "several-learners",
    "There are no standard errors, because these are separate two-class classifiers, and not one "
    "model of all the classes.",
).with_remedy(Remedy(N_("Fit all the classes at once"), {"model.multiclass": "auto"}))
_REPEATED_ROWS = Note(
    "repeated-rows",
    "There are no standard errors, because the bootstrap repeats rows, and the usual formulas "
    "would count each copy as new evidence.",
).with_remedy(Remedy(N_("Train on all"), {"view.fold": -1}))
_SEPARATION = Note(
    "separation",
    "There are no standard errors, because the features predict some rows perfectly (separation), "
    "so some weights would grow without limit. Add rows, or use fewer features.",
)
_UNFINISHED = Note(
    "not-converged",
    "There are no standard errors, because the solver has not reached the best weights.",
)
_FLAT = Note(
    "collinear",
    "There are no standard errors, because very different weights fit these rows almost equally "
    "well. Add rows, or use fewer features.",
).with_remedy(_DEGREE_1)
