"""Generalised linear models (Zhou, *Machine Learning*, §3.2; McCullagh and Nelder, 1989).

The mean of y is μ = g⁻¹(wᵀx + b), where g is the link. The family says how y scatters round μ,
and Newton's method minimises its deviance: twice the log-likelihood lost against a perfect fit.
"""

from dataclasses import replace

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal, Remedy
from mlstudio.core.base.parameters import Choice, Settings
from mlstudio.core.data.tasks import CLASSIFICATION as CLASSIFICATION
from mlstudio.core.data.tasks import CLUSTERING as CLUSTERING
from mlstudio.core.data.tasks import DENSITY as DENSITY
from mlstudio.core.data.tasks import REGRESSION
from mlstudio.core.data.tasks import Task as Task
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.model import Family, Model
from mlstudio.core.models.glm.recipe import recipe
from mlstudio.core.models.glm.show import LINKS, GlmFit, require
from mlstudio.core.models.least_squares import SumOfSquares
from mlstudio.core.numerics import families
from mlstudio.core.numerics.likelihood import LikelihoodMaximum, estimate, moderate
from mlstudio.core.numerics.objective import Objective

# Each family's deviance with each link that suits it. The usual link comes first.
DEVIANCES = {
    "gaussian": {"identity": families.squared, "log": families.squared_log_link},
    "poisson": {"log": families.poisson, "identity": families.poisson_identity_link},
    "binomial": {"logit": families.binomial},
}
_GAUSSIAN = Remedy(
    N_("Use the Gaussian family"), {"model.family": "gaussian", "model.link": "auto"}
)


def fit(problem: Problem, settings: Settings) -> Fit:
    family, y = settings["family"], problem.y
    link = next(iter(DEVIANCES[family])) if settings["link"] == "auto" else settings["link"]
    _check(problem, family, link)
    if (family, link) == ("gaussian", "identity"):
        return GlmFit(problem, family, link, _least_squares(problem))
    objective = Objective(DEVIANCES[family][link], problem.X, y)
    level = np.array(LINKS[link].forward(np.maximum(y, 0).mean()))
    # With only 0s and 1s, a row on the wrong side of ½ has a deviance of at least 2 ln 2.
    two_valued = family == "binomial" and np.isin(y, (0, 1)).all()
    found = estimate(objective, level, perfect=2 * np.log(2) if two_valued else 0)
    if family == "binomial" and found.verdict in ("separable", "unbounded"):
        beta = moderate(objective, level, found, slack=0.8)
        found = replace(found, beta=beta, value=objective.at(beta, curved=False).value)
    return GlmFit(problem, family, link, found)


def _least_squares(problem: Problem) -> LikelihoodMaximum:
    squares = SumOfSquares.of(replace(problem, units=None))
    w: Floats = squares.solve(l2=0, l1=0)[0]
    beta = np.append(w, squares.reduced.intercept(w))
    return LikelihoodMaximum(beta, squares.reduced.squares(w), "optimum", squares.spectrum.rank)


def _check(problem: Problem, family: str, link: str) -> None:
    y = problem.y
    if link not in DEVIANCES[family]:
        raise Refusal(
            Note(
                "unsuitable-link",
                "The {link} link does not suit the {family} family. Try: {known}.",
                link=link,
                family=family,
                known=", ".join(DEVIANCES[family]),
            ).with_remedy(Remedy(N_("Use the family’s usual link"), {"model.link": "auto"}))
        )
    if family == "poisson":
        sentence = N_(
            "A Poisson count cannot be negative, but row {row} has {value} (such rows: {count}). "
            "Move those points, or choose the Gaussian family."
        )
        require(problem, y >= 0, sentence, _GAUSSIAN)
    if family == "binomial":
        sentence = N_(
            "A binomial y lies from 0 to 1, but row {row} has {value} (such rows: {count}). "
            "Move those points, or choose another family."
        )
        require(problem, (y >= 0) & (y <= 1), sentence, _GAUSSIAN)
    if (family, link) != ("gaussian", "identity") and y.max() <= 0:
        raise Refusal(
            Note(
                "impossible-target",
                "This model’s curve stays above 0, so it needs a point with y above 0.",
            )
        )
    if family == "binomial" and y.min() >= 1:
        raise Refusal(
            Note(
                "impossible-target",
                "This model’s curve stays below 1, so it needs a point with y below 1.",
            )
        )


# fmt: off
MODEL = Model(
    id="glm",
    title=N_("Generalised linear model"),
    summary=N_("A straight line, bent by a link function to suit counts, shares or growth."),
    recipe=recipe,
    family=Family.LINEAR,
    rank=5,
    tasks=(REGRESSION,),
    fit=fit,
    parameters=(
        Choice("family", N_("Family"), "gaussian",
               {"gaussian": N_("Gaussian"), "poisson": N_("Poisson"), "binomial": N_("Binomial")},
               help=N_("How y scatters: Gaussian for measurements, Poisson for counts, and "
                       "binomial for 0 or 1.")),
        Choice("link", N_("Link"), "auto",
               {"auto": N_("The family’s usual link"), "identity": N_("Identity"),
                "log": N_("Log"), "logit": N_("Logit")},
               help=N_("The function g that turns the mean of y into a straight line.")),
    ),
    coding="reference",
    stable_basis=True,
)
# fmt: on
