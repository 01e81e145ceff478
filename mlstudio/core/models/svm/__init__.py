"""The soft-margin support vector machine (Zhou, §6.4). With labels y = ±1 and f(x) = wᵀφ(x) + b:

    minimise ½‖w‖² + C Σᵢ ξᵢ   subject to   yᵢf(xᵢ) ≥ 1 − ξᵢ,   ξᵢ ≥ 0

The slack ξᵢ is how far point i falls short of its margin. Without a kernel, φ(x) = x.
"""

from collections import deque

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal
from mlstudio.core.base.parameters import Choice, Integer, Number, Settings
from mlstudio.core.data.sample import Sample
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.data.tasks import CLUSTERING as CLUSTERING
from mlstudio.core.data.tasks import DENSITY as DENSITY
from mlstudio.core.data.tasks import REGRESSION as REGRESSION
from mlstudio.core.data.tasks import Task as Task
from mlstudio.core.learning import scaling
from mlstudio.core.learning.features import STANDARDISE
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.model import Family, Model
from mlstudio.core.models.svm import algorithm as smo
from mlstudio.core.models.svm.recipe import recipe
from mlstudio.core.models.svm.show import LARGEST_C, SvmFit
from mlstudio.core.numerics.kernels import Gaussian, Kernel, Polynomial, automatic_gamma
from mlstudio.core.numerics.svm import kernel_svm, linear_svm


def fit(problem: Problem, settings: Settings) -> Fit:
    X, y = problem.X, 2.0 * problem.y - 1
    C = settings["C"] * (np.ones(len(y)) if problem.weights is None else problem.weights)
    kernel = kernel_for(X, settings)
    if settings["solver"] == "smo":
        [state] = deque(smo.states(kernel, X, y, C), maxlen=1)
        solution = smo.solution(state, kernel, X, y, C)
    elif isinstance(kernel, Gaussian | Polynomial):
        solution = kernel_svm.solve(kernel, X, y, C)
    else:
        solution = linear_svm.solve(X, y, C)
    return SvmFit(problem, kernel, settings["C"], solution, settings["solver"] == "smo")


def kernel_for(X: Floats, settings: Settings) -> Kernel:
    if settings["kernel"] == "linear":
        return Kernel()
    gamma = settings["gamma"] or automatic_gamma(X)
    if settings["kernel"] == "rbf":
        return Gaussian(gamma)
    kernel = Polynomial(gamma, settings["kernel_degree"])
    if not kernel.diagonal(X).max() < 1e30:
        raise Refusal(
            Note(
                "overflow",
                "This kernel’s values are too large to compute with. "
                "Lower γ or the degree, or standardise.",
            ).with_remedy(STANDARDISE)
        )
    return kernel


def needs_scaling(sample: Sample, settings: Settings) -> bool:
    rules = {
        "linear": scaling.one_is_tiny,
        "poly": scaling.sizes_differ,
        "rbf": scaling.spreads_differ,
    }
    return rules[settings["kernel"]](sample)


PARAMETERS = (
    Number(
        "C",
        N_("Penalty C"),
        1.0,
        1e-3,
        LARGEST_C,
        log=True,
        help=N_("Larger C: fewer violations, narrower margin."),
    ),
    Choice(
        "kernel",
        N_("Kernel"),
        "linear",
        {"linear": N_("Linear"), "poly": N_("Polynomial"), "rbf": N_("Gaussian (RBF)")},
        help=N_("A kernel lets the boundary bend."),
    ),
    Number(
        "gamma",
        N_("Kernel scale γ"),
        0.0,
        0,
        1e3,
        log=True,
        floor=1e-3,
        zero=N_("auto"),
        when={"kernel": ("poly", "rbf")},
        help=N_("Larger γ: tighter bends. At 0, or auto, it suits the spread of the data."),
    ),
    Integer(
        "kernel_degree",
        N_("Kernel degree"),
        3,
        1,
        10,
        when={"kernel": ("poly",)},
        help=N_("The power p in the kernel (γ xᵀz + 1)ᵖ."),
    ),
    Choice(
        "solver",
        N_("Solver"),
        "interior-point",
        {"interior-point": N_("Fastest"), "smo": N_("SMO")},
        help=N_("Both head for the same optimum. SMO needs very many steps when C is large."),
    ),
)

MODEL = Model(
    id="svm",
    title=N_("Soft-margin SVM"),
    summary=N_("The widest margin between two classes, where points may break it at a price."),
    recipe=recipe,
    family=Family.SUPPORT_VECTORS,
    rank=1,
    rivals=("",),
    tasks=(CLASSIFICATION,),
    fit=fit,
    parameters=PARAMETERS,
    scheme="ovo",
    needs_scaling=needs_scaling,
    isolated=lambda settings: settings["kernel"] != "linear" and settings["solver"] != "smo",
)
