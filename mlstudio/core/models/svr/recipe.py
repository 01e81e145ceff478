"""Support vector regression in scikit-learn, for the Code tab."""

from typing import cast

from mlstudio.core.learning.recipe import ScriptDraft, Source
from mlstudio.core.learning.support_vectors.recipe import kernel_arguments
from mlstudio.core.models.svr.algorithm import SvrFit
from mlstudio.core.models.svr.automatic import rounded
from mlstudio.core.numerics.kernels import Gaussian, Polynomial
from mlstudio.core.numerics.svm.kernel_svm import TOLERANCE


def recipe(draft: ScriptDraft) -> Source:
    fit = cast(SvrFit, draft.trained.fit)
    unit = fit.constraints.unit  # LIBSVM's tolerance is in the target's units too
    arguments = {"C": fit.C, "epsilon": fit.epsilon, **kernel_arguments(draft, fit.C / unit)}
    if isinstance(fit.kernel, Gaussian | Polynomial):
        arguments["gamma"] = fit.kernel.gamma
    return draft.call("sklearn.svm", "SVR", **arguments, tol=rounded(TOLERANCE * unit))
