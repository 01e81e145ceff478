"""The SVM in scikit-learn, for the Code tab."""

import numpy as np

from mlstudio.core.learning.recipe import ScriptDraft, Source
from mlstudio.core.numerics.kernels import automatic_gamma
from mlstudio.core.numerics.svm.kernel_svm import TOLERANCE

# A very wide input is narrowed until its penalty is this small beside the loss, which is still too
# small to matter. Beyond it LIBSVM loses speed and digits.
LEAST_PENALTY = 1e-2
_SPREAD_SVC = '''class SpreadSVC(SVC):
    """γ suits the spread of the two classes that it is given."""

    def fit(self, X, y):
        self.gamma = 1 / X.var(axis=0).sum()
        return super().fit(X, y)'''


def recipe(draft: ScriptDraft) -> Source:
    settings = draft.trained.spec.settings
    kernel, draft.same_scores = settings["kernel"], True
    arguments = {"C": settings["C"], "kernel": kernel, "tol": TOLERANCE, **draft.class_weight()}
    if kernel == "linear":
        draft.shows_weights, draft.widest_input = True, (settings["C"] * LEAST_PENALTY) ** -0.5
        draft.narrowing_matters = draft.trained.fit.report().get("total_slack") == 0
        return draft.call("sklearn.svm", "SVC", **arguments)
    if kernel == "poly":  # whose answer depends on where 0 is, so its inputs stay there
        arguments |= {"degree": settings["kernel_degree"], "coef0": 1}
    else:
        draft.widest_input = np.inf
    if not settings["gamma"] and draft.scheme == "ovo":
        draft.imports.add("from sklearn.svm import SVC")
        draft.definitions.append(_SPREAD_SVC)
        return draft.call("", "SpreadSVC", **arguments)
    gamma = settings["gamma"] or automatic_gamma(draft.trained.problem.X)
    return draft.call("sklearn.svm", "SVC", **arguments, gamma=gamma)
